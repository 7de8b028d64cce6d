"""The module's games, against the referee's own."""

import copy
import json
import random
import subprocess

import gridref
from support import GAMES, PROJECT, InFolder, json_lines

GAMES_OF_EACH_KIND = 1000
# A player that keeps all that it is sent, and lets a built-in player answer.
RECORDER = "json:sh -c 'tee sent | referee --as-builtin {} random'"


class Agreement(InFolder):
    def replay(self, game, log):
        """Plays a log's replies in the module, and yields the state before and after each."""
        events = json_lines(log.read_text())
        state = game.new(events[0]["seed"])
        for event in events[1:-1]:
            self.assertEqual(state.to_move, event["seat"])
            before = state.copy()
            state.play(event["reply"])
            if event["event"] == "move":
                yield before, state
        self.assertEqual([state.ranks, state.scores], [events[-1]["ranks"], events[-1]["scores"]])

    def assert_agrees(self, name, games, **options):
        flags = " ".join(f"--{option.replace('_', '-')}={value}" for option, value in options.items())
        players = "builtin:random " * options.get("seats", 2)
        rounds = games // options.get("seats", 2)
        self.shell(
            f"referee tournament {name} {players} {flags} --rounds {rounds} --seed 1 --logs all --sandbox=off -q --out cup"
        )
        game, logs = gridref.load(name, **options), sorted(self.folder.glob("cup/logs/*"))
        self.assertEqual(len(logs), games)
        with subprocess.Popen(["referee", "positions", *logs], stdout=subprocess.PIPE) as positions:
            for log in logs:
                for before, after in self.replay(game, log):
                    line = json.loads(positions.stdout.readline())
                    self.assertEqual([before.view(), before.legal()], [line["view"], line["legal"]])
                    if "seats" not in options:
                        self.assertEqual(after.view(line["seat"]), line["next_view"])
            self.assertEqual(positions.stdout.read(), b"")

    def test_battleship(self):
        self.assert_agrees("battleship", GAMES_OF_EACH_KIND, map="pond")

    def test_filler(self):
        self.assert_agrees("filler", GAMES_OF_EACH_KIND)

    def test_filler_in_the_other_dialect(self):
        self.assert_agrees("filler", 20, dialect="01edu", map="rooms")

    def test_reversi(self):
        self.assert_agrees("reversi", GAMES_OF_EACH_KIND, size=4, opening=4)

    def test_bytebattles(self):
        self.assert_agrees("bytebattles", GAMES_OF_EACH_KIND, turns=80)

    def test_a_game_folder(self):
        self.assert_agrees("connect4", GAMES_OF_EACH_KIND)

    def test_a_game_folder_whose_seats_move_at_once(self):
        self.assert_agrees("lightcycles", 9, seats=3)

    def test_a_view_is_what_a_player_is_sent(self):
        for name in GAMES:
            self.shell(
                f'referee play {name} --p1 "{RECORDER.format(name)}" --legal-moves --seed 3 --log log -q'
            )
            sent = [line["view"] for line in json_lines((self.folder / "sent").read_text()) if "view" in line]
            game = gridref.load(name)
            views = [
                state.view() for state, _ in self.replay(game, self.folder / "log") if state.to_move == 1
            ]
            self.assertEqual(views, sent[: max(len(views), len(sent) - 1)])
            for view in views:
                self.assertEqual(game.from_view(view).view(), view)


class States(InFolder):
    def test_copies_of_a_state_go_their_own_ways(self):
        for name in [*GAMES, "connect4", "2048", PROJECT / "games/lightcycles"]:
            game, chance = gridref.load(name), random.Random(1)
            branches = [(game.new(seed=1), [])]
            for _ in range(60):
                state, moves = chance.choice(branches)
                if chance.random() < 0.3:
                    branches.append((chance.choice([copy.copy, copy.deepcopy])(state), list(moves)))
                elif not state.is_over:
                    moves.append(chance.choice(state.legal()))
                    state.play(moves[-1])
            for state, moves in branches:
                again = game.new(seed=1)
                for move in moves:
                    again.play(move)
                self.assertEqual([again.view(1), again.to_move], [state.view(1), state.to_move])

    def test_a_guess_does_not_depend_on_the_real_secret(self):
        game = gridref.load("battleship", map="pond")
        guesses = []
        for enemy_ships in (["1 1 right", "2 1 right", "3 1 right"], ["1 6 down", "1 5 down", "1 4 down"]):
            state = game.new(seed=1)
            for move in ["random", *enemy_ships, "6 1", "1 1"]:
                state.play(move)
            guesses.append(game.from_view(state.view(), seed=5).view(2))
        self.assertEqual(guesses[0], guesses[1])

    def test_an_array_and_a_mask_show_the_position(self):
        game = gridref.load("reversi", size=2)
        state = game.new(seed=1)
        state.play_action(3)
        self.assertEqual(state.view(2)["opponent"], "1 -2 1")
        self.assertEqual(state.array(1)[0, 0].tolist(), [0, 0, 0, 1, 0])
        self.assertEqual(state.array().sum(axis=(1, 2)).tolist(), [2, 5, 12])
        self.assertEqual(state.mask().nonzero()[0].tolist(), list(state.actions()))
        self.assertEqual(sorted(state.actions().values()), sorted(state.legal()))
        self.assertTrue((game.array(state.view(1)) == state.array(1)).all())

    def test_a_map_is_read_as_windows_saves_it(self):
        (self.folder / "map").write_bytes("O...\r\n....\r\n...X\r\n".encode("utf-16"))
        board = gridref.load("filler", map=self.folder / "map").new().view()["board"]
        self.assertEqual(board, ["O...", "....", "...X"])

    def test_each_mistake_is_named(self):
        reversi, connect4 = gridref.load("reversi"), gridref.load("connect4")
        self.shell(
            "referee new game broken && sed -i.old 's/^import json/import json; 1 + None/' broken/rules.py"
        )
        for error, words, call in [
            (ValueError, "reversi", lambda: gridref.load("reversy")),
            (ValueError, "size", lambda: gridref.load("reversi", sise=4)),
            (ValueError, "from 2 to 50", lambda: gridref.load("reversi", size=51)),
            (ValueError, "--sise", lambda: gridref.load("connect4", sise=4)),
            (ValueError, "opening", lambda: gridref.load("connect4", opening=4)),
            (ValueError, "TypeError", lambda: gridref.load(self.folder / "broken")),
            (ValueError, "64 bits", lambda: reversi.new(2**70)),
            (TypeError, "integer", lambda: reversi.new("one")),
            (ValueError, "no seat 0", lambda: reversi.new().view(0)),
            (ValueError, "not 3", lambda: reversi.new().view(3)),
            (
                ValueError,
                "not a view of reversi",
                lambda: reversi.from_view(gridref.load("filler").new().view()),
            ),
            (ValueError, "not a view of reversi", lambda: reversi.array(None)),
            (gridref.IllegalMove, "flips nothing", lambda: reversi.new().play("0 0 0")),
            (gridref.IllegalMove, "q r s", lambda: reversi.new().play("e4")),
            (gridref.IllegalMove, "action -1", lambda: reversi.new().play_action(-1)),
            (gridref.IllegalMove, "99", lambda: connect4.new().play("99")),
            (NotImplementedError, "game folder", lambda: connect4.from_view({})),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()

    def test_the_module_has_the_referees_version(self):
        self.assertEqual(self.shell("referee --version").split()[1], gridref.__version__)
