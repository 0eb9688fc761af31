"""`netlathe` and `python -m netlathe`: this process becomes the native command."""

import os
import signal
import sys

from ._native import PROGRAMS
from ._runtimes import runtime_places


def main() -> None:
    # Python ignores it, and a program inherits that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    places = {name: place for name, place in runtime_places().items() if place}
    os.execve(PROGRAMS / "netlathe", ["netlathe", *sys.argv[1:]], os.environ | places)


if __name__ == "__main__":
    main()
