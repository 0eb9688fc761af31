"""launch.py SECONDS COMMAND... runs a command, and prints its exit status, seconds and peak memory in bytes.

A process starts out with its parent's peak memory, so the parent is this script, which imports next to nothing.
"""

import os
import signal
import sys
import time

silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
started = time.perf_counter()
child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, file_actions=[silence])
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
_, status, usage = os.wait4(child, 0)
signal.setitimer(signal.ITIMER_REAL, 0)
unit = 1 if sys.platform == "darwin" else 1024
print(os.waitstatus_to_exitcode(status), time.perf_counter() - started, usage.ru_maxrss * unit)
