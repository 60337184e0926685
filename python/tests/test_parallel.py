import copy
import json
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import cogcade

RECITER = """
import json, sys
orders = iter(json.load(open(sys.argv[1])))
for line in sys.stdin:
    print(json.dumps({"type": "action", "id": json.loads(line)["id"], "action": next(orders)}))
"""


def test_pettingzoo_accepts_every_variant(game, variant):
    parallel_api_test(cogcade.parallel_env(game, variant=variant))
    parallel_seed_test(lambda: cogcade.parallel_env(game, variant=variant))


def test_pettingzoo_accepts_raw_control(raw_game, raw_variant):
    parallel_api_test(cogcade.parallel_env(raw_game, raw_variant, control="raw"))
    parallel_seed_test(lambda: cogcade.parallel_env(raw_game, raw_variant, control="raw"))


def test_gymnasium_accepts_a_single_seat(game):
    check_env(cogcade.GymEnv(game, seat=2), skip_render_check=True)


def assert_adds_up_and_verifies(env, steps, path):
    paid = [sum(rewards[agent] for _, _, rewards, *_ in steps) for agent in env.possible_agents]
    _, infos = copy.deepcopy(env).reset(env.episode_seed)
    start = [info["score"] for info in infos.values()]
    assert np.add(start, paid) == pytest.approx(env.results()["scores"])
    env.save_replay(path, force=True)
    replay = cogcade.read_replay(path)
    assert (replay.problem, replay.final_hash) == (None, env.state_hash)
    assert replay.results == env.results()


def test_rewards_add_up_and_the_replay_verifies(game, variant, play, tmp_path):
    env = cogcade.parallel_env(game, variant)
    assert_adds_up_and_verifies(env, play(env, 3), tmp_path / "new" / "a.replay")


def test_a_raw_step_is_one_tick(raw_game, raw_variant, play, tmp_path):
    env = cogcade.parallel_env(raw_game, raw_variant, control="raw")
    env.reset(3)
    start = env.tick
    env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    assert env.tick == start + 1
    assert_adds_up_and_verifies(env, play(env, 3), tmp_path / "a.replay")


def test_observations_are_the_features_of_the_view(game, variant):
    env = cogcade.parallel_env(game, variant)
    observations, _ = env.reset(5)
    while env.agents:
        for agent, observation in observations.items():
            assert observation in env.observation_space(agent)
            assert np.array_equal(observation, cogcade.features(game, env.view(agent)))
        observations, *_ = env.step({it: env.action_space(it).sample() for it in env.agents})


def test_the_command_reaches_the_same_hash(game, play, command, tmp_path):
    env = cogcade.parallel_env(game, opponents=cogcade.games()[game].baselines[0])
    env.reset(11)
    view = env.view("seat_0")
    orders = [cogcade.order(game, actions["seat_0"], view) for actions, *_ in play(env, 11)]
    (tmp_path / "orders.json").write_text(json.dumps(orders))
    seat = "exec:" + shlex.join([sys.executable, "-c", RECITER, str(tmp_path / "orders.json")])
    command("play", game, "--seed", 11, "--seat", seat, "--out", tmp_path)
    replay = cogcade.read_replay(tmp_path / "11.replay")
    assert replay.failures == []
    assert (replay.ticks, replay.final_hash) == (env.tick, env.state_hash)

    frame = pd.DataFrame(replay.orders)
    assert (frame["seat"] == 0).sum() >= len(orders)
    assert len(pd.DataFrame(replay.events)) > 0


def test_every_end_is_a_termination(play):
    env, endings = cogcade.parallel_env("cabinet", "quadrapong"), set()
    for seed in range(40):
        *_, terminated, truncated, _ = play(env, seed)[-1]
        assert all(terminated.values())
        assert not any(truncated.values())
        endings.add(env.results()["endRule"])
    assert "full_time" in endings


def test_the_first_reward_is_not_the_score_that_a_seat_starts_with():
    env = cogcade.GymEnv("cabinet", control="raw")
    assert env.reset(seed=1)[1]["score"] == 60
    assert env.step(env.action_space.sample())[1] == 0


@pytest.mark.parametrize("seed", [0, -1, 1734029581, 2**40, 2**63 - 1])
def test_a_seed_is_literal_and_decides_the_next(game, seed):
    env, following = cogcade.parallel_env(game), set()
    for _ in range(2):
        env.reset(seed)
        assert env.episode_seed == seed
        env.reset()
        following.add(env.episode_seed)
    assert len(following) == 1
    assert 2**20 < following.pop() < 2**53


def test_environments_with_neighbouring_seeds_share_no_episode():
    played = set()
    for index in range(8):
        env = cogcade.GymEnv("generals")
        for episode in range(50):
            env.reset(seed=None if episode else index)
            played.add(env.parallel.episode_seed)
    assert len(played) == 400


def test_a_skipping_step_is_its_ticks(raw_game, raw_variant):
    slow, fast = (
        cogcade.parallel_env(raw_game, raw_variant, control="raw", frame_skip=it) for it in (1, 4)
    )
    slow.reset(2), fast.reset(2)
    for _ in range(20):
        actions = {agent: fast.action_space(agent).sample() for agent in fast.agents}
        paid = sum(slow.step(actions)[1]["seat_1"] for _ in range(4))
        assert fast.step(actions)[1]["seat_1"] == pytest.approx(paid)
        assert fast.state_hash == slow.state_hash
    assert slow.metadata["render_fps"] == 4 * fast.metadata["render_fps"]


def test_the_frame_rate_follows_the_turns_length():
    fps = [
        cogcade.parallel_env("generals", config={"directiveEvery": it}).metadata["render_fps"]
        for it in (1, 8)
    ]
    assert fps[0] == 8 * fps[1]


def test_the_state_is_every_seats_features(game):
    whole, single = cogcade.parallel_env(game), cogcade.GymEnv(game, seat=2)
    observations, _ = whole.reset(4)
    single.reset(seed=4)
    assert single.state() in single.state_space
    assert np.array_equal(single.state(), np.concatenate(list(observations.values())))


def test_wrappers_find_a_seeded_generator():
    env = cogcade.parallel_env("cabinet")
    draws = {(env.reset(5), env.unwrapped.np_random.integers(2**30))[1] for _ in range(2)}
    assert len(draws) == 1


def test_a_mask_allows_exactly_the_orders_that_need_no_repair():
    text, env = cogcade.TextEnv("cabinet", opponents="bulwark"), cogcade.GymEnv("cabinet")
    mask, outcomes = env.reset(seed=1)[1]["action_mask"], set()
    assert np.array_equal(np.concatenate(mask), env.action_masks())
    for head, allowed in enumerate(mask):
        for choice, is_allowed in enumerate(allowed):
            text.reset(1)
            order = cogcade.order("cabinet", np.eye(len(mask), dtype=int)[head] * choice)
            repairs = text.step({"seat_0": json.dumps(order)})[-1]["seat_0"]["repairs"]
            assert bool(is_allowed) == (not repairs), order
            outcomes.add(bool(is_allowed))
    assert outcomes == {True, False}


def test_pictures_follow_the_game(game):
    env = cogcade.GymEnv(game, render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    env.step(env.action_space.sample())
    assert (first.dtype, first.shape[2]) == (np.uint8, 3)
    assert not np.array_equal(first, env.render())


@pytest.mark.parametrize(
    ("game_name", "options", "message"),
    [
        ("chess", {}, "there is no game"),
        ("cabinet", {"variant": "pong"}, "has no variant"),
        ("cabinet", {"config": {"maxTick": 1}}, "did you mean"),
        ("cabinet", {"opponents": "bulwork"}, "not a policy.*bulwark"),
        ("cabinet", {"opponents": []}, "is empty"),
        ("cabinet", {"opponents": "human"}, "a human"),
        ("cabinet", {"frame_skip": 4}, "needs control"),
        ("cabinet", {"control": "raw", "frame_skip": 0}, "at least 1"),
        ("cabinet", {"layout": 3}, "layout is"),
        ("cabinet", {"opponents": {4: "bulwark"}}, "no seat 4"),
        ("cabinet", {"opponents": dict.fromkeys(range(4), "bulwark")}, "no seat to play"),
        ("cabinet", {"control": "text"}, "control is"),
        ("cabinet", {"render_mode": "human"}, "render_mode is"),
        ("generals", {"control": "raw"}, "no raw controls"),
    ],
)
def test_a_wrong_argument_is_named(game_name, options, message):
    with pytest.raises(ValueError, match=message):
        cogcade.parallel_env(game_name, **options)


def test_a_refused_call_changes_nothing(tmp_path):
    env = cogcade.parallel_env("knights", opponents="stand")
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})
    env.reset(1)
    before = env.state_hash
    for actions, error, message in [
        ({}, ValueError, "nothing for seat_0"),
        ({"seat_1": [0, 0, 0]}, ValueError, "no agent"),
        ({"seat_0": [0, 0]}, ValueError, "3 heads"),
        ({"seat_0": [6, 0, 0]}, ValueError, "intent"),
        ({"seat_0": [-1, 0, 0]}, ValueError, "-1"),
        ({"seat_0": [0.5, 0, 0]}, TypeError, "integers"),
    ]:
        with pytest.raises(error, match=message):
            env.step(actions)
    with pytest.raises(RuntimeError, match="to its end"):
        env.save_replay(tmp_path / "a.replay")
    assert env.state_hash == before


def test_what_is_not_a_replay_or_a_view_is_refused(game, tmp_path):
    with pytest.raises(OSError, match="missing"):
        cogcade.read_replay(tmp_path / "missing")
    with pytest.raises(ValueError, match="not a replay"):
        cogcade.read_replay(__file__)
    with pytest.raises(ValueError, match="not a view"):
        cogcade.features(game, {})


def test_another_replay_is_replaced_only_with_force(play, tmp_path):
    env, path = cogcade.parallel_env("generals"), tmp_path / "a.replay"
    play(env, 1)
    env.save_replay(path)
    env.save_replay(path)
    play(env, 2)
    with pytest.raises(FileExistsError, match="force=True"):
        env.save_replay(path)
    assert cogcade.read_replay(path).seed == 1
    env.save_replay(path, force=True)
    assert cogcade.read_replay(path).seed == 2
