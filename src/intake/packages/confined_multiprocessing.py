"""Makes Python's multiprocessing work in the sandbox.

A sandboxed player finds this file in place of the real package. It imports the real one, and changes two things:

- New processes are forked. Python 3.14 would ask a server for them, through a socket, which the sandbox refuses.
- If the player has no /dev/shm of its own, its semaphores are named pipes in its temporary folder.
"""

from __future__ import annotations

import array
import contextlib
import fcntl
import importlib
import os
import select
import sys
import tempfile
import termios
import threading
import time
from types import ModuleType
from typing import Any

RECURSIVE_MUTEX = 0


class PipeSemaphore:
    """Stands in for _multiprocessing.SemLock. The semaphore's value is the number of bytes in a pipe."""

    SEM_VALUE_MAX = 32767
    handle: int
    name: str | None

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        os.mkfifo(path_of(name))
        self.open(kind, maxvalue, name)
        os.write(self.handle, bytes(value))
        if unlink:
            os.unlink(path_of(name))
            self.name = None

    def open(self, kind: int, maxvalue: int, name: str) -> None:
        self.kind, self.maxvalue = kind, maxvalue
        self.name = name
        self.pipe = open(os.open(path_of(name), os.O_RDWR | os.O_NONBLOCK), "rb", buffering=0)  # noqa: SIM115
        self.handle = self.pipe.fileno()
        self.count, self.owner = 0, 0

    @classmethod
    def _rebuild(cls, _handle: int, kind: int, maxvalue: int, name: str) -> PipeSemaphore:
        semaphore = cls.__new__(cls)
        semaphore.open(kind, maxvalue, name)
        return semaphore

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (self.kind == RECURSIVE_MUTEX and self._is_mine()) and not self.pipe.read(1):
            left = None if deadline is None else deadline - time.monotonic()
            if not block or (left is not None and left <= 0):
                return False
            select.select([self.pipe], [], [], left)
        self.count, self.owner = self.count + 1, threading.get_ident()
        return True

    def release(self) -> None:
        if self.kind == RECURSIVE_MUTEX:
            assert self._is_mine(), "attempt to release recursive lock not owned by thread"
        elif self._get_value() >= self.maxvalue:
            raise ValueError("semaphore or lock released too many times")
        self.count -= 1
        if self.kind != RECURSIVE_MUTEX or self.count == 0:
            os.write(self.handle, bytes(1))

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_error: object) -> None:
        self.release()

    def _get_value(self) -> int:
        waiting = array.array("i", [0])
        fcntl.ioctl(self.handle, termios.FIONREAD, waiting)
        return waiting[0]

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _is_mine(self) -> bool:
        return self.count > 0 and self.owner == threading.get_ident()

    def _count(self) -> int:
        return self.count

    def _after_fork(self) -> None:
        self.count = 0


def path_of(name: str) -> str:
    return os.path.join(tempfile.gettempdir(), name.lstrip("/"))


def unlink(name: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path_of(name))


def import_real_package() -> ModuleType:
    search_path = sys.path[:]
    sys.path[:] = [folder for folder in search_path if folder != os.path.dirname(__file__)]
    del sys.modules[__name__]
    try:
        return importlib.import_module(__name__)
    finally:
        sys.path[:] = search_path


def main() -> None:
    contexts = import_real_package().context
    contexts._default_context._default_context = contexts._concrete_contexts["fork"]
    native: Any = importlib.import_module("_multiprocessing")
    try:
        native.SemLock(1, 1, 1, f"/gridref-{os.getpid()}", True)
    except OSError:
        native.SemLock, native.sem_unlink = PipeSemaphore, unlink
        importlib.import_module("multiprocessing.heap").Arena._dir_candidates = []


main()
