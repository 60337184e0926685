import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

import cogcade


def test_every_variant_has_an_id(game, variant):
    env = gymnasium.make(f"cogcade:cogcade/{game}-{variant}-v0", seat=1, render_mode="rgb_array")
    expected = cogcade.GymEnv(game, variant, seat=1).reset(seed=3)[0]
    assert np.array_equal(env.reset(seed=3)[0], expected)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_entry_point_plays_as_gymnasiums_own(mode):
    name = "cogcade/generals-v0"
    ours = gymnasium.make_vec(name, 3, autoreset_mode=mode)
    theirs = gymnasium.make_vec(name, 3, "sync", vector_kwargs={"autoreset_mode": mode})
    assert isinstance(ours, cogcade.GymVectorEnv)
    assert np.array_equal(ours.reset(seed=4)[0], theirs.reset(seed=4)[0])
    endings = 0
    for _ in range(100):
        actions = ours.action_space.sample()
        got, expected = ours.step(actions)[:4], theirs.step(actions)[:4]
        assert all(map(np.array_equal, got, expected))
        endings += got[2].sum()
        if mode == AutoresetMode.DISABLED and got[2].any():
            resets = [it.reset(options={"reset_mask": got[2]})[0] for it in (ours, theirs)]
            assert np.array_equal(*resets)
    assert endings > 3


def test_gymnasium_wrappers_see_whole_episodes():
    env = RecordEpisodeStatistics(NormalizeObservation(cogcade.GymVectorEnv("generals", 4, seat=3)))
    _, infos = env.reset(seed=[1, 5, None, 2])
    start = env.unwrapped.batch.scores[:, 0].copy()
    while "episode" not in infos:
        *_, infos = env.step(env.action_space.sample())
    ended = infos["_episode"]
    assert (start + infos["episode"]["r"])[ended] == pytest.approx(infos["score"][ended])
