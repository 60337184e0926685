import json
import shlex
import sys
from collections import Counter

import numpy as np
import pytest

import cogcade

RAID = {"intent": "raid", "scouts": 0, "reserve": 0, "cities": "never"}
RAIDER = f"""
import json, sys
for line in sys.stdin:
    print(json.dumps(dict(type="action", id=json.loads(line)["id"], action={RAID})), flush=True)
"""


def by_features(heads):
    """A policy whose every choice depends on all that it is shown."""

    def act(features):
        digest = np.ascontiguousarray(features).view(np.uint32).sum(axis=-1, dtype=np.int64)
        return (digest[..., None] // np.arange(1, len(heads) + 1)) % heads

    return act


def final_hash(env, seed):
    observations, _ = env.reset(seed)
    act = by_features(env.action_space("seat_0").nvec)
    while env.agents:
        observations, *_ = env.step({agent: act(it) for agent, it in observations.items()})
    return env.state_hash


def test_every_kind_of_policy_can_be_an_opponent():
    kinds = [
        "order:" + json.dumps(RAID),
        "exec:" + shlex.join([sys.executable, "-c", RAIDER]),
        lambda view: RAID,
        cogcade.Batched(lambda features: [[5, 0, 0, 0, 0, 0, 0]] * len(features)),
    ]
    boards = []
    for opponents in [*kinds, "sprawl"]:
        env = cogcade.parallel_env("generals", opponents=opponents)
        final_hash(env, 2)
        boards.append(env.view("seat_0"))
    assert all(it == boards[0] for it in boards[:-1])
    assert boards[-1] != boards[0]


def test_a_batched_opponent_plays_as_an_agent_would(raw_game, raw_variant):
    for steering in ({}, {"control": "raw", "frame_skip": 5}):
        agents = cogcade.parallel_env(raw_game, raw_variant, **steering)
        policy = cogcade.Batched(by_features(agents.action_space("seat_0").nvec), **steering)
        mixed = cogcade.parallel_env(raw_game, raw_variant, opponents=policy, **steering)
        assert final_hash(mixed, 6) == final_hash(agents, 6)


def test_a_batched_opponent_is_called_once_for_all_its_seats():
    shapes = []

    def still(features, masks):
        shapes.append((len(features), *masks.shape))
        return np.tile([4, 4, 0], (len(features), 1))

    opponents = cogcade.Batched(still, control="raw", frame_skip=2, masks=True)
    env = cogcade.VectorEnv("cabinet", 40, opponents=opponents, control="raw", frame_skip=4)
    env.reset(1)
    env.step(np.zeros(env.action_shape, int))
    assert shapes == [(120, 120, 21)] * 2


def test_the_seed_draws_the_opponents_and_the_seat():
    options = {"opponents": ["sprawl", "sprawl", "crown"], "shuffle_seats": True}
    env, single = (
        cogcade.VectorEnv("generals", 300, **options),
        cogcade.GymEnv("generals", **options),
    )
    observations = env.reset(1)
    tables = [env.table(index) for index in range(300)]
    assert [it.index("python") for it in tables] == env.seating[:, 0].tolist()
    assert min(Counter(env.seating[:, 0]).values()) > 50
    assert 250 < sum(it.count("crown") for it in tables) < 350
    assert np.array_equal(single.reset(seed=18)[0], observations[17, 0])
    assert single.parallel.table == tables[17]
    assert np.array_equal(env.state()[:, : observations.shape[-1]], observations[:, 0])


def test_new_opponents_wait_for_the_next_episode():
    env = cogcade.VectorEnv("generals", 2, opponents="sprawl")
    env.reset(1)
    env.set_opponents("crown")
    env.reset(mask=[False, True])
    assert [env.table(index)[1] for index in range(2)] == ["sprawl", "crown"]
    with pytest.raises(ValueError, match="same seats"):
        env.set_opponents({1: "crown"})


@pytest.mark.parametrize(
    ("opponent", "error", "message"),
    [
        (lambda view: 1 / 0, ZeroDivisionError, "division"),
        (cogcade.Batched(lambda it: it @ np.zeros((678, 7), int)), ValueError, "needs layout=1"),
        (cogcade.Batched(lambda it: np.zeros((len(it), 7))), TypeError, "integers"),
        (cogcade.Batched(lambda it: [[0] * 7]), ValueError, "shape"),
        (cogcade.Batched(lambda it: [[9] * 7] * len(it), name="nine"), ValueError, "nine.*intent"),
    ],
)
def test_an_opponents_failure_is_raised_and_needs_a_reset(opponent, error, message):
    env = cogcade.VectorEnv("generals", 40, opponents=opponent, threads=2)
    env.reset(1)
    with pytest.raises(error, match=message):
        env.step(np.zeros(env.action_shape, int))
    with pytest.raises(RuntimeError, match="reset"):
        env.step(np.zeros(env.action_shape, int))


def test_a_batched_policy_is_evaluated_as_its_function_of_views(game):
    act = by_features([it.choices for it in cogcade.spaces(game).heads.values()])

    def decide(view):
        return cogcade.order(game, act(cogcade.features(game, view)), view)

    rows = cogcade.evaluate(game, [decide, cogcade.Batched(act)], seeds=range(1, 4)).rows
    by_policy = [[it["score"] for it in rows if it["policy"] == name] for name in ("decide", "act")]
    assert len(by_policy[0]) == 12
    assert by_policy[0] == by_policy[1]


def test_a_raw_policy_enters_a_league_and_keeps_its_replays(raw_game, raw_variant, tmp_path):
    heads = cogcade.spaces(raw_game, variant=raw_variant).raw_heads.values()
    raw = cogcade.Batched(by_features([it.choices for it in heads]), control="raw", frame_skip=4)
    policies = [cogcade.games()[raw_game].baselines[0], ("network", raw)]
    options = {"variant": raw_variant, "schedule": "league", "seeds": range(1, 3)}
    league = cogcade.evaluate(raw_game, policies, out=tmp_path, **options)
    assert league.rows == cogcade.evaluate(raw_game, policies, jobs=1, **options).rows
    replays = [cogcade.read_replay(path) for path in tmp_path.rglob("*.replay")]
    assert replays
    assert all(it.problem is None for it in replays)
    assert {f"{it.final_hash:016x}" for it in replays} <= {it["hash"] for it in league.rows}
