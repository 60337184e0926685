"""The adapter's contract needs no PyTorch. The rest runs where the libraries are installed."""

import importlib
import json
import shlex
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import cogcade

EXAMPLE = Path(__file__).parents[2] / "examples" / "training"


class StandInBase:
    """The part of SB3's `VecEnv` that the adapter leans on."""

    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs, self.action_space, self.metadata = num_envs, action_space, {}
        self._reset_seeds()

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _reset_options(self):
        pass

    def _get_indices(self, indices):
        return range(self.num_envs) if indices is None else indices

    def seed(self, seed):
        self._seeds = list(range(seed, seed + self.num_envs))

    def step(self, actions):
        self.step_async(actions)
        return self.step_wait()


@pytest.fixture
def adapter(monkeypatch):
    if importlib.util.find_spec("stable_baselines3") is None:
        stand_in = types.SimpleNamespace(VecEnv=StandInBase)
        monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env", stand_in)
    return importlib.import_module("cogcade.sb3").VecEnv


def test_each_agent_is_an_environment_that_reports_whole_episodes(adapter):
    env = adapter("generals", 2, opponents={0: "sprawl", 3: "crown"})
    single = cogcade.parallel_env("generals", opponents={0: "sprawl", 3: "crown"})
    env.seed(10)
    observations, (seen, start) = env.reset(), single.reset(12)
    assert np.array_equal(observations[3], seen["seat_2"])
    assert np.array_equal(env.env_method("action_masks")[3], single.action_masks("seat_2"))
    steps = 0
    while single.agents:
        actions = np.array([env.action_space.sample() for _ in range(4)])
        observations, rewards, dones, infos = env.step(actions)
        seen, paid, *_, final = single.step({"seat_1": actions[2], "seat_2": actions[3]})
        assert (rewards[3], dones[3]) == (pytest.approx(paid["seat_2"]), not single.agents)
        steps += 1
    gained = final["seat_2"]["score"] - start["seat_2"]["score"]
    assert (infos[3]["episode"]["r"], infos[3]["episode"]["l"]) == (pytest.approx(gained), steps)
    assert infos[3]["TimeLimit.truncated"] is False
    assert np.array_equal(infos[3]["terminal_observation"], seen["seat_2"])
    assert np.array_equal(observations[3], single.reset()[0]["seat_2"])


def test_maskable_ppo_trains_on_it(adapter):
    maskable = pytest.importorskip("sb3_contrib").MaskablePPO
    maskable("MlpPolicy", adapter("cabinet", 4), n_steps=8, batch_size=64, n_epochs=1).learn(256)


def test_supersuit_skips_frames():
    supersuit = pytest.importorskip("supersuit")
    env = supersuit.frame_skip_v0(cogcade.parallel_env("knights", control="raw"), 4)
    env.reset(seed=1)
    start = env.unwrapped.tick
    env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    assert env.unwrapped.tick == start + 4


def test_the_example_trains_and_takes_a_seat(command, tmp_path):
    pytest.importorskip("stable_baselines3")
    line = [sys.executable, EXAMPLE / "train.py", "generals", "--steps=8000", "--test-seeds=5"]
    subprocess.run([*line, "--out", tmp_path], check=True)
    assert (tmp_path / "curve.png").exists()
    seat = shlex.join(
        map(str, [sys.executable, EXAMPLE / "seat.py", "generals", tmp_path / "policy.zip"])
    )
    config = "--set=turnBudgetMs=60000"
    results = json.loads(command("play", "generals", config, "--seat", f"exec:{seat}", "--json"))
    assert results["llmTurns"][0] > 0
