import numpy as np
import pytest

import cogcade


def test_a_policy_cannot_take_one_layout_for_the_other(game, variant):
    sizes = {
        cogcade.GymEnv(game, variant, layout=layout).observation_space.shape for layout in (1, 2)
    }
    assert len(sizes) == 2


def test_an_order_of_generals_needs_the_view_unless_it_is_in_layout_1():
    action = [2, 1, 3, 1, 0, 0, 0]
    assert cogcade.order("generals", action, layout=1)["target"] == [3, 1]
    with pytest.raises(ValueError, match="layout 1"):
        cogcade.order("generals", action)


def test_every_seat_of_generals_starts_with_the_same_features():
    observations, _ = cogcade.parallel_env("generals").reset(5)
    assert all(np.array_equal(it, observations["seat_0"]) for it in observations.values())


@pytest.mark.parametrize("seat", range(4))
def test_a_move_is_allowed_exactly_if_it_is_no_pass(seat):
    env = cogcade.GymEnv("generals", "skirmish", seat=seat, control="raw")
    env.reset(seed=2)
    for _ in range(60):
        env.step(env.baseline_action())
    allowed, snapshot = env.action_masks()[:-2], env.snapshot()

    def seen_after(choice):
        env.restore(snapshot)
        return env.step([choice, 0])[0]

    passed = seen_after(0)
    moves = [not np.array_equal(seen_after(it), passed) for it in range(1, len(allowed))]
    assert any(moves)
    assert moves == allowed[1:].tolist()
