"""The guide's commands, and bots that import the module where their own Python does not have it."""

import json
import os
import re
import shutil
import sys
import unittest

from support import PROJECT, InFolder


@unittest.skipUnless(sys.platform == "linux", "the guide uses the sandbox")
class Guide(InFolder):
    def test_every_command_runs_and_prints_what_the_guide_says(self):
        guide, printed = (PROJECT / "docs/search-and-learn.md").read_text(), ""
        for kind, text in re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL):
            if kind == "sh":
                printed = self.shell(text)
            elif kind == "text":
                self.assertIn(text.strip(), printed)
            if kind == "sh" and "compare" in text:
                self.assertGreaterEqual(float(re.search(r"in 20 games.* ([\d.]+)%", printed)[1]), 80)
        self.assertLess(len((self.folder / "searcher/bot.py").read_text().splitlines()), 40)

    def test_a_bot_imports_the_module_with_another_python_in_the_sandbox_and_on_a_ladder(self):
        # As with pipx, only the programs are on the PATH.
        (self.folder / "bin").mkdir()
        os.symlink(shutil.which("referee"), self.folder / "bin/referee")
        self.shell("mkdir bot && echo gridref > bot/requirements.txt")
        (self.folder / "bot/bot.toml").write_text('command = "python3 bot.py"\nprotocol = "json"')
        (self.folder / "bot/bot.py").write_text(
            "import json, sys, gridref\n"
            "for message in map(json.loads, sys.stdin):\n"
            "    if 'view' in message:\n"
            "        print(gridref.load('reversi').from_view(message['view']).legal()[0], flush=True)\n"
        )
        setup = "export PATH=$PWD/bin:/usr/bin:/bin; python3 -c 'import gridref' && exit 1;"
        for player in ["bot", "bot --sandbox", "'json:python3 bot/bot.py'"]:
            log = self.shell(f"{setup} referee play reversi --size 2 --p1 {player}")
            self.assertNotIn('"fault"', log)
        self.shell(f"{setup} referee ladder init league reversi --size 2 && referee ladder add league bot")
        self.shell(f"{setup} referee ladder run league --games 12")
        rows = json.loads(self.shell("referee ladder show league --json"))
        self.assertEqual(
            [(row["games"] > 0, row["faults"]) for row in rows if row["id"] == "bot"], [(True, 0)]
        )
