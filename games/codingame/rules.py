"""An adapter for referees that were written with CodinGame's SDK.

Such a referee talks in blocks. A block is the line `[[NAME] COUNT]`, and then that many lines. The referee names a player,
its input, the number of lines to read and a time limit. At the end it gives the scores.
"""

from __future__ import annotations

import glob
import json
import os
import re
import shutil
import subprocess
import sys
from typing import IO, Any

Json = dict[str, Any]
HEADER = re.compile(r"\[\[(\w+)\] ?([0-9]+)\]")
# Guice 4 needs the first option on Java 17. The others make Java start sooner, and keep it to about one core.
JAVA = [
    "java",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Dfile.encoding=UTF-8",
]
LONGEST_SUMMARY = 4000


class SetupError(Exception):
    """The options are wrong, or this machine lacks something."""


class RefereeError(Exception):
    """The referee has failed in a game."""


def class_path(option: str) -> list[str]:
    """Lists the jars and folders that --jar names. A `*` stands for every jar in a folder, as it does for Java."""
    if not option:
        found = sorted(glob.glob("**/*.jar", recursive=True))
        if not found:
            raise SetupError("give the referee's jar as --jar, or put it in a copy of this game's folder")
        return found
    paths = []
    for part in filter(None, option.split(":")):
        path = os.path.join(os.environ.get("GRIDREF_CWD", ""), os.path.expanduser(part))
        if not os.path.exists(path.removesuffix("*")):
            raise SetupError(f"--jar: there is no {part}")
        paths += sorted(glob.glob(glob.escape(path[:-1]) + "*.jar")) if path.endswith("*") else [path]
    return paths


class Referee:
    """The Java process. It plays one game after another, for as long as their command line is the same."""

    def __init__(self, command: list[str]) -> None:
        if not shutil.which("java"):
            raise SetupError("Java is not installed. It needs a JDK of version 11 or later")
        self.command = command
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
        assert self.process.stdin and self.process.stdout
        self.input: IO[str] = self.process.stdin
        self.output: IO[str] = self.process.stdout
        self.waits_for_a_player = False

    def write(self, name: str, lines: list[str]) -> None:
        self.input.write("".join(f"{line}\n" for line in [f"[[{name}] {len(lines)}]", *lines]))
        self.input.flush()

    def read(self) -> tuple[str, list[str]]:
        while line := self.output.readline():
            if header := HEADER.fullmatch(line.strip()):
                return header[1], [self.output.readline().rstrip("\n") for _ in range(int(header[2]))]
        raise RefereeError(f"Java has ended, with the status {self.process.wait()}")

    def begin(self, lines: list[str]) -> None:
        if self.waits_for_a_player:
            # The last game was left unfinished. A command that the referee does not know ends it.
            self.write("STOP", [])
        self.waits_for_a_player = False
        while self.read()[0] != "READY":
            pass
        # The host takes this one character as its signal to start the referee.
        self.input.write("\x01")
        self.write("INIT", lines)


def test_case(text: str) -> list[str]:
    """A solo game's input, from one of the `config/test*.json` files or from plain lines."""
    try:
        text = json.loads(text)["testIn"]
    except (ValueError, KeyError, TypeError):
        pass
    if not text.strip():
        raise SetupError("a solo game needs a test case. Give one of its config/test*.json files as --map")
    return text.rstrip("\n").split("\n")


class Game:
    def __init__(self, start: Json, referee: Referee | None) -> None:
        self.options, self.seats = start["options"], start["seats"]
        if self.seats == 1:
            setup = test_case(start.get("map", ""))
        else:
            setup = [f"seed={start['seed']}", *self.options["parameters"].split()]
        mode = f"-Dgame.mode={'solo' if self.seats == 1 else 'multi'}"
        command = [
            *JAVA,
            mode,
            f"-Dleague.level={self.options['league']}",
            "Host.java",
            *class_path(self.options["jar"]),
        ]
        if referee and (referee.command != command or referee.process.poll() is not None):
            referee.process.kill()
            referee = None
        self.referee = referee or Referee(command)
        self.referee.begin([str(self.seats), *setup])
        self.wants_times = False
        self.out: set[int] = set()
        self.summary = ""
        self.caption = "" if self.seats == 1 else f"The referee was given {' '.join(setup)}."
        self.mover, self.lines = 0, 0

    def read_turn(self) -> dict[str, list[str]]:
        """Reads the referee's blocks, up to its next question or its scores."""
        self.referee.write("GET_GAME_INFO", [])
        blocks: dict[str, list[str]] = {}
        while "NEXT_PLAYER_INFO" not in blocks and "SCORES" not in blocks:
            name, lines = self.referee.read()
            if name == "FAIL":
                raise RefereeError("\n".join(lines[:12]))
            blocks[name] = lines
        self.referee.waits_for_a_player = "SCORES" not in blocks
        self.wants_times |= "MONITORING" in blocks
        if summary := blocks.get("SUMMARY") or blocks.get("INFOS"):
            # The referee writes a player as $0, and marks colours with signs such as ¤RED¤ and §RED§.
            text = re.sub(r"[¤§][A-Z]+[¤§]", "", "\n".join(summary))[:LONGEST_SUMMARY]
            self.summary = re.sub(r"\$([0-7])", lambda number: f"Player {int(number[1]) + 1}", text).strip()
        return blocks

    def answer(self, lines: list[str] | None) -> None:
        """Gives the referee a player's lines. None means that the player gave none in time."""
        self.referee.waits_for_a_player = False
        if lines is None:
            self.referee.write("SET_PLAYER_TIMEOUT", [])
        else:
            # gridref keeps the clock. The referee is told of no time, so that a log can be judged again.
            self.referee.write("SET_PLAYER_OUTPUT", ["0"] * self.wants_times + lines)

    def position(self) -> Json:
        """Runs the referee until it needs a reply from a player that is still in the game."""
        texts = [""] * self.seats
        while "SCORES" not in (blocks := self.read_turn()):
            self.mover, self.lines, time_ms = map(int, blocks["NEXT_PLAYER_INFO"][:3])
            if self.mover not in self.out:
                texts[self.mover] += "".join(f"{line}\n" for line in blocks.get("NEXT_PLAYER_INPUT", []))
            if self.lines > 0 and self.mover not in self.out:
                return {
                    "to_move": [self.mover + 1],
                    "send": [text if text or seat == self.mover else None for seat, text in enumerate(texts)],
                    "lines": self.lines,
                    "time_ms": max(1, time_ms),
                    "sample": ["\n".join([self.options["idle"].strip() or "WAIT"] * self.lines)],
                    "scores": [0] * self.seats,
                    "draw": self.picture(),
                }
            self.answer(None if self.lines > 0 else [])
        return self.ending(blocks)

    def picture(self) -> Json:
        caption, self.caption = self.caption, ""
        return {"text": self.summary or "The referee has said nothing yet.", "caption": caption}

    def ending(self, blocks: dict[str, list[str]]) -> Json:
        stated = dict(line.split() for line in blocks["SCORES"] if line.strip())
        scores: list[float] = [int(stated[str(seat)]) for seat in range(self.seats)]
        if self.seats == 1:
            scores = [self.solo_score(json.loads("".join(blocks.get("METADATA", [])) or "{}"), scores[0])]
        ranks = [1 + sum(other > own for other in scores) for own in scores]
        reason = self.summary.split("\n")[-1][:200] or "the referee ended the game"
        return {"end": {"ranks": ranks, "reason": reason}, "scores": scores, "draw": self.picture()}

    def solo_score(self, metadata: Json, passed: float) -> float:
        """An optimization game has its score in the metadata. A puzzle only says whether it was solved."""
        criterion = self.options["criterion"]
        name = criterion.removeprefix("-") or next(iter(metadata), "")
        sign = -1 if criterion.startswith("-") else 1
        try:
            return sign * float(metadata[name])
        except (KeyError, ValueError):
            # A game that was lost has no score, and must not come before one that has.
            return passed if sign > 0 else -1e15

    def play(self, step: Json) -> Json:
        reply = step["replies"][self.mover]
        if reply is None:
            self.out.add(self.mover)
            self.answer(None)
        else:
            # Java's Scanner would take any of these characters for the end of a line.
            lines = re.sub("[\r\x85\u2028\u2029]", " ", reply).split("\n")
            self.answer((lines + [""] * self.lines)[: self.lines])
        return self.position()


def main() -> None:
    referee = None
    for line in sys.stdin:
        request = json.loads(line)
        try:
            if request["type"] == "start":
                game = Game(request, referee)
                referee = game.referee
                answer = game.position()
            else:
                answer = game.play(request)
        except SetupError as error:
            answer = {"error": str(error)}
        except (RefereeError, BrokenPipeError) as error:
            if "ClassNotFoundException" in str(error) or "NoClassDefFoundError" in str(error):
                print("--jar must hold the game, CodinGame's SDK and their libraries.", file=sys.stderr)
            sys.exit(f"The referee failed: {error}")
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
