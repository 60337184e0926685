import copy
import pickle

import numpy as np
import pytest

import cogcade


def play_on(env, steps):
    """Plays actions that depend on the tick alone, and gives the hash that they lead to."""
    for _ in range(steps):
        if env.agents:
            heads = env.action_space(env.agents[0]).nvec
            env.step(dict.fromkeys(env.agents, np.random.default_rng(env.tick).integers(heads)))
    return env.state_hash


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_plays_on_by_itself(game, duplicate, tmp_path):
    env = cogcade.parallel_env(game, opponents={1: cogcade.games()[game].baselines[:2]})
    env.reset(3)
    before, twin = play_on(env, 2), duplicate(env)
    end = play_on(twin, 1000)
    assert env.state_hash == before
    assert play_on(env, 1000) == end
    twin.save_replay(tmp_path / "a.replay")
    assert cogcade.read_replay(tmp_path / "a.replay").problem is None
    env.reset(), twin.reset()
    assert env.episode_seed == twin.episode_seed


def test_an_unstarted_copy_keeps_its_arguments_and_draws_its_own_seed():
    env = cogcade.parallel_env("cabinet", config={"seed": 9}, opponents={3: "spinner"})
    twin = pickle.loads(pickle.dumps(env))
    twin.reset()
    assert (twin.episode_seed, twin.agents) == (9, ["seat_0", "seat_1", "seat_2"])
    env = cogcade.VectorEnv("cabinet", 2)
    twins = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert len({seed for it in twins for seed in (it.reset(), it.seeds)[1]}) == 6
    with pytest.raises(TypeError, match="deepcopy"):
        pickle.dumps(env)


def test_a_snapshot_can_be_restored_again_and_again(game):
    env = cogcade.parallel_env(game)
    observations, _ = env.reset(3)
    snapshot, end = env.snapshot(), play_on(env, 1000)
    for it in (snapshot, snapshot, pickle.loads(pickle.dumps(snapshot))):
        assert np.array_equal(env.restore(it)[0]["seat_2"], observations["seat_2"])
        assert play_on(env, 1000) == end


def test_a_text_environment_is_restored_with_its_retry():
    env = cogcade.TextEnv("generals", opponents="sprawl")
    env.reset(1)
    retry, *_ = env.step({"seat_0": "Hmm"})
    snapshot, twin = env.snapshot(), pickle.loads(pickle.dumps(env))
    env.step({"seat_0": '{"intent": "raid"}'})
    assert env.restore(snapshot)[0] == retry
    assert all(it.step({"seat_0": ""})[-1]["seat_0"]["fallback"] for it in (env, twin))


def test_a_group_plays_out_one_position_with_chance_of_its_own(tmp_path):
    single = cogcade.parallel_env("knights", opponents="phalanx")
    single.reset(1)
    play_on(single, 1)
    group = cogcade.VectorEnv("knights", 6, opponents="phalanx", autoreset="never", record=True)

    def endings(**options):
        first = group.restore(single.snapshot(), **options)
        assert (first == first[0]).all()
        while group.active.any():
            group.step(np.zeros(group.action_shape, int))
        return [it.tobytes() for it in group.final_observations]

    assert len(set(endings())) == 1
    group.save_replay(2, tmp_path / "a.replay")
    assert cogcade.read_replay(tmp_path / "a.replay").problem is None
    assert len(set(endings(redraw=1))) == 6
    assert endings(redraw=1) == endings(redraw=1) != endings(redraw=2)
    with pytest.raises(RuntimeError, match="redrawn"):
        group.save_replay(2, tmp_path / "b.replay")
    group.reset()
    assert len(set(group.seeds)) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variant": "quadrapong"}, "config"),
        ({"opponents": "bulwark"}, "number of agents"),
        ({"control": "raw"}, "control"),
        ({"layout": 1}, "layout"),
    ],
)
def test_a_snapshot_of_another_environment_is_refused(options, message):
    env, other = cogcade.parallel_env("cabinet"), cogcade.parallel_env("cabinet", **options)
    env.reset(1), other.reset(2)
    with pytest.raises(ValueError, match=message):
        env.restore(other.snapshot())
    assert env.episode_seed == 1


def test_an_episode_that_cannot_be_played_again_is_not_unpickled_as_another():
    env = cogcade.parallel_env("cabinet", opponents=cogcade.Batched(unsteady, control="raw"))
    env.reset(1)
    play_on(env, 1)
    with pytest.raises(pickle.UnpicklingError, match="another way"):
        pickle.loads(pickle.dumps(env))


def unsteady(features):
    return np.random.default_rng().integers([9, 9, 3], size=(len(features), 3))
