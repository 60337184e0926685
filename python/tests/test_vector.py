import multiprocessing
import signal

import numpy as np
import pytest

import cogcade


def random_actions(env, rng):
    return rng.integers(env.single_action_space.nvec, size=env.action_shape)


def assert_matches_single_episodes(game, steps, **options):
    batch, rng = cogcade.VectorEnv(game, 3, **options), np.random.default_rng(0)
    single, endings = cogcade.parallel_env(game, **options), 0

    def stacked(by_agent):
        return np.array(list(by_agent.values()))

    assert np.array_equal(batch.reset(7)[1], stacked(single.reset(8)[0]))
    for _ in range(steps):
        actions = random_actions(batch, rng)
        observations, *rest = batch.step(actions)
        seen, *expected, _ = single.step(dict(zip(single.agents, actions[1], strict=True)))
        for array, by_agent in zip(rest, expected, strict=True):
            assert np.array_equal(array[1], stacked(by_agent))
        if not single.agents:
            endings += 1
            assert np.array_equal(batch.final_observations[1], stacked(seen))
            assert batch.scores[1] == pytest.approx(
                np.take(single.results()["scores"], batch.seats)
            )
            seen, _ = single.reset()
        assert batch.seeds[1] == single.episode_seed
        assert np.array_equal(observations[1], stacked(seen))
    assert endings > 0


def test_a_batch_is_its_single_episodes(game):
    assert_matches_single_episodes(game, 100, opponents={1: cogcade.games()[game].baselines[1]})


def test_a_raw_batch_is_its_single_episodes(raw_game, raw_variant):
    options = {"variant": raw_variant, "control": "raw", "frame_skip": 3}
    assert_matches_single_episodes(raw_game, 1000, **options)


def test_threads_change_nothing(game):
    one, many = (cogcade.VectorEnv(game, 50, threads=threads) for threads in (1, 3))
    rng, reused = np.random.default_rng(0), many.reset(1)
    one.reset(1)
    for _ in range(40):
        actions = random_actions(one, rng)
        expected, got = one.step(actions), many.step(actions.astype(np.uint8))
        assert all(map(np.array_equal, expected, got))
        assert got[0] is reused


def test_a_finished_episode_can_be_saved(game, tmp_path):
    env, rng = cogcade.VectorEnv(game, 2, record=True), np.random.default_rng(0)
    env.reset(20)
    with pytest.raises(RuntimeError, match="no episode has finished"):
        env.save_replay(1, tmp_path / "a.replay")
    while env.seeds[1] == 21:
        env.step(random_actions(env, rng))
    env.save_replay(1, tmp_path / "a.replay")
    replay = cogcade.read_replay(tmp_path / "a.replay")
    assert (replay.problem, replay.seed) == (None, 21)
    assert replay.results["scores"] == pytest.approx(env.scores[1])


def test_wrong_actions_are_named_and_change_nothing():
    env, twin = (cogcade.VectorEnv("knights", 2) for _ in range(2))
    good = np.zeros(env.action_shape, int)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(good)
    env.reset(1)
    twin.reset(1)
    with pytest.raises(ValueError, match=r"shape \(2, 4, 3\)"):
        env.step(good[0])
    with pytest.raises(TypeError, match="float64"):
        env.step(good * 1.0)
    for wrong in (-1, 6, 2**32):
        bad = good.copy()
        bad[1, 2, 0] = wrong
        with pytest.raises(ValueError, match=f"environment 1, seat 2: .*{wrong}"):
            env.step(bad)
    assert np.array_equal(env.step(good)[0], twin.step(good)[0])


@pytest.mark.parametrize("options", [{"num_envs": 0}, {"num_envs": 2**40}, {"threads": 0}])
def test_wrong_sizes_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        cogcade.VectorEnv("cabinet", **{"num_envs": 1} | options)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_cuts_a_long_step_short(threads):
    env = cogcade.VectorEnv("cabinet", 5000, opponents="champion", threads=threads)
    env.reset(1)
    actions = np.zeros(env.action_shape, int)
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    with pytest.raises(KeyboardInterrupt):
        env.step(actions)
    signal.signal(signal.SIGVTALRM, previous)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(actions)


def test_a_reset_of_chosen_environments_leaves_the_others():
    env, rng = cogcade.VectorEnv("generals", 3), np.random.default_rng(0)
    with pytest.raises(ValueError, match="every environment first"):
        env.reset(mask=[True, False, False])
    env.reset([5, 9, 2])
    before = env.step(random_actions(env, rng))[0].copy()
    after = env.reset([7, 7, None], mask=[True, False, True])
    assert env.seeds[:2].tolist() == [7, 9]
    assert [np.array_equal(*it) for it in zip(before, after, strict=True)] == [False, True, False]
    with pytest.raises(ValueError, match="a bool for each"):
        env.reset(mask=[0, 1, 2])
    with pytest.raises(ValueError, match="each of the 3"):
        env.reset([1, 2])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own():
    env = cogcade.VectorEnv("generals", 64, threads=2)
    env.reset(1)
    context, actions = multiprocessing.get_context("fork"), np.zeros(env.action_shape, int)
    env.step(actions)
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(env.step(actions)[0].sum()), daemon=True)
    child.start()
    assert ours.poll(60)
    assert ours.recv() == env.step(actions)[0].sum()
