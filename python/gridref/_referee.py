"""Runs the `referee` program that was installed with this module, and reads its JSON lines."""

from __future__ import annotations

import json
import queue
import re
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

Json = dict[str, Any]


class RefereeEnded(Exception):
    """The program has exited. The text is its error message."""


def find_referee() -> str:
    """Returns the program in the nearest `bin` folder above this module, which is where pip puts it."""
    programs = (folder / "bin" / "referee" for folder in Path(__file__).resolve().parents)
    return next((str(program) for program in programs if program.is_file()), "referee")


def flags(options: Mapping[str, Any]) -> list[str]:
    """Writes a game's options as the command line has them."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, (list, tuple)):
            words.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


class Referee:
    """One run of the program. It is stopped by `close`, or once nothing refers to it."""

    def __init__(self, words: list[str]) -> None:
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self.process = subprocess.Popen(
            [find_referee(), *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            bufsize=0,
        )
        self.lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=_pass_lines, args=(self.process.stdout, self.lines), daemon=True).start()
        self.close = weakref.finalize(self, _stop, self.process, self.errors)

    def send(self, request: Json) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
        except BrokenPipeError:
            pass  # `receive` says why the program has ended.

    def receive(self, seconds: float | None = None) -> Json:
        """Returns the next line. Raises RefereeEnded if there is none, and queue.Empty after `seconds`."""
        line = self.lines.get(timeout=seconds)
        if line:
            answer: Json = json.loads(line)
            return answer
        self.lines.put(line)
        self.process.wait()
        self.errors.seek(0)
        message = self.errors.read().decode(errors="replace")
        problem = re.split(r"\n(?:Usage:|For more information)", message.removeprefix("error: "))[0]
        raise RefereeEnded(problem.strip())


def _pass_lines(output: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with output, open(output.fileno(), "rb", closefd=False) as buffered:
        for line in buffered:
            lines.put(line)
    lines.put(b"")


def _stop(process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
    assert process.stdin
    process.stdin.close()
    process.terminate()
    process.wait()
    errors.close()
