"""Calls into the core. ../binding.cpp is the other side. ctypes releases the GIL during each."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ._errors import Error, UsageError

#: Takes a stage, such as "optimize" or "write", and the fraction of it that is done.
OnProgress = Callable[[str, float], None]
T = TypeVar("T")

PROGRAMS = Path(__file__).parent / "_programs"
SECONDS_BETWEEN_UPDATES = 0.1
#: Writing stops well within this, and removes its files. A search or a runtime is left to end by itself.
SECONDS_TO_STOP = 2


class Field(ctypes.Structure):
    _fields_ = (("start", ctypes.c_void_p), ("size", ctypes.c_size_t))


library = ctypes.CDLL(str(PROGRAMS / "libnetlathe_python.so"))
for name, result, parameters in (
    ("netlathe_new", ctypes.c_void_p, []),
    ("netlathe_delete", None, [ctypes.c_void_p]),
    ("netlathe_call", ctypes.POINTER(Field), [*[ctypes.c_void_p] * 2, ctypes.POINTER(Field), ctypes.c_size_t]),
    ("netlathe_progress", ctypes.c_double, [ctypes.c_void_p]),
    ("netlathe_cancel", None, [ctypes.c_void_p, ctypes.c_bool]),
):
    getattr(library, name).restype, getattr(library, name).argtypes = result, parameters


class TerminalProgress:
    """One line on standard error, for work that takes a while."""

    def __init__(self) -> None:
        self.shown_from = time.monotonic() + 0.3
        self.is_shown = False

    def __call__(self, stage: str, fraction: float) -> None:
        is_watched = threading.current_thread() is threading.main_thread() and sys.stderr and sys.stderr.isatty()
        if is_watched and time.monotonic() > self.shown_from:
            self.is_shown = True
            print(f"\r\x1b[Knetlathe: {stage} {fraction:.0%}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


class Session:
    """One model in the core."""

    def __init__(self) -> None:
        self.address = library.netlathe_new()
        #: The core reads these where they are.
        self.lent: list[bytes] = []
        self.turn = threading.RLock()
        self.release = weakref.finalize(self, library.netlathe_delete, self.address)
        self.release.atexit = False

    def call(self, *arguments: str | bytes, other: Session | None = None) -> list[bytes]:
        """The first argument names a method. Only work that is sure to be short is called directly."""
        encoded = [os.fsencode(each) if isinstance(each, str) else each for each in arguments]
        fields = (Field * len(encoded))(
            *(Field(ctypes.cast(ctypes.c_char_p(each), ctypes.c_void_p), len(each)) for each in encoded)
        )
        with self.turn:
            if not self.release.alive:
                raise UsageError("the model is closed")
            answer = library.netlathe_call(self.address, other and other.address, fields, len(fields))
            parts: list[bytes] = []
            while (field := answer[len(parts)]).start:
                parts.append(bytes((ctypes.c_char * field.size).from_address(field.start)))
        if parts[0] != b"ok":
            raise (UsageError if parts[0] == b"usage" else Error)(parts[1].decode(errors="replace"))
        return parts[1:]

    def run(self, stage: str, work: Callable[[], T], on_progress: OnProgress | None = None) -> T:
        """Does the work in another thread, so that this one can show progress and hear Ctrl-C."""
        results: list[T] = []
        failures: list[BaseException] = []
        started, cancelled, done = threading.Event(), threading.Event(), threading.Event()

        def do_work() -> None:
            with self.turn:
                try:
                    if self.release.alive:
                        library.netlathe_cancel(self.address, False)
                    started.set()
                    if not cancelled.is_set():
                        results.append(work())
                except BaseException as failure:
                    failures.append(failure)
                finally:
                    done.set()

        def is_running() -> bool:
            return started.is_set() and not done.is_set() and self.release.alive

        terminal = TerminalProgress()
        try:
            threading.Thread(target=do_work, name="netlathe", daemon=True).start()
            while not done.wait(SECONDS_BETWEEN_UPDATES):
                (on_progress or terminal)(stage, library.netlathe_progress(self.address) if is_running() else 0)
        except BaseException:
            cancelled.set()
            if is_running():
                library.netlathe_cancel(self.address, True)
                done.wait(SECONDS_TO_STOP)
            raise
        finally:
            terminal.clear()
        if failures:
            raise failures.pop()
        if on_progress:
            on_progress(stage, 1)
        return results[0]

    def close(self) -> None:
        # Work that was interrupted may still be using it. The collector then frees it.
        if self.turn.acquire(blocking=False):
            self.release()
            self.lent.clear()
            self.turn.release()
