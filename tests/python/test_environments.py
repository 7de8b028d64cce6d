"""The learning environments, by their libraries' own tests and against real players."""

import warnings
from functools import partial

import gridref
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from support import GAMES, InFolder


def play_out(env, seed):
    """Plays an episode with random legal actions, and returns its reward and last info."""
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    while True:
        _, reward, is_over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        if is_over:
            return reward, info


class Environments(InFolder):
    def setUp(self):
        super().setUp()
        # Both libraries warn of an observation that is not a picture.
        warnings.simplefilter("ignore", UserWarning)

    def test_pettingzoos_own_tests_pass(self):
        for name in GAMES:
            with self.subTest(name):
                api_test(gridref.env(name), num_cycles=300)
                seed_test(partial(gridref.env, name), num_cycles=300)

    def test_the_winner_is_rewarded(self):
        env, rewards = gridref.env("reversi", size=3), {}
        env.reset(seed=1)
        for agent in env.agent_iter():
            observation, rewards[agent], is_over, _, _ = env.last()
            env.step(None if is_over else observation["action_mask"].argmax())
        one, two = env.game_state.scores
        self.assertEqual(rewards, {"player_1": 1 if one > two else -1, "player_2": 1 if two > one else -1})

    def test_gymnasiums_own_check_passes(self):
        for name in GAMES:
            with self.subTest(name), gridref.gym(name) as env:
                check_env(env, skip_render_check=True)

    def test_random_play_loses_to_each_champion(self):
        for name in GAMES:
            with self.subTest(name), gridref.gym(name, opponent="builtin:champion:1") as env:
                self.assertLess(sum(play_out(env, seed)[0] for seed in range(6)), 0)

    def test_the_opponent_can_be_a_folder_and_its_fault_is_told(self):
        self.shell("referee new reversi --lang python bot")
        with gridref.gym("reversi", opponent=self.folder / "bot", seat=2, size=3) as env:
            self.assertEqual(play_out(env, 1)[1]["seat"], 2)
        with gridref.gym("reversi", opponent="printf '1 -2 1\\n9 9 9\\n'", seat=2) as env:
            reward, info = play_out(env, 1)
            self.assertEqual(reward, 1)
            self.assertIn("off the board", info["opponents_fault"])
        for seat in (1, 2):
            with self.assertRaisesRegex(RuntimeError, "before its first move"):
                play_out(gridref.gym("reversi", opponent="false", seat=seat), 1)
        with self.assertRaisesRegex(ValueError, "no-such-bot"):
            gridref.gym("reversi", opponent="no-such-bot").reset()
