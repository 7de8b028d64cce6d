"""What the tests of the Python module share. They run against an installed wheel, as `release/try` shows."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
GAMES = ["battleship", "filler", "reversi", "bytebattles"]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class InFolder(unittest.TestCase):
    """A test with a scratch folder in which to run commands."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def shell(self, line):
        ran = subprocess.run(
            ["sh", "-ec", line], cwd=self.folder, capture_output=True, check=False, text=True
        )
        self.assertEqual(ran.returncode, 0, ran.stdout + ran.stderr)
        return ran.stdout
