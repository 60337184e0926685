import numpy as np
import pytest

import cogcade


def test_the_champions_leads_are_among_the_choices(command, tmp_path):
    command("play", "cabinet", "--seat", "champion", "--seed=1", "--episodes=4", "--out", tmp_path)
    env, leads = cogcade.GymEnv("cabinet"), set()
    for replay in map(cogcade.read_replay, tmp_path.glob("*.replay")):
        env.reset(seed=replay.seed)
        # The two episodes part at the first order that another head can only come near.
        for order in (it["order"] for it in replay.orders if it["seat"] == 0):
            action = env.baseline_action("champion")
            given = cogcade.order("cabinet", action)
            assert (given["stance"], given["lead_ticks"]) == (order["stance"], order["lead_ticks"])
            leads.add(given["lead_ticks"])
            if (given["aggression"], given["post"]) != (order["aggression"], order["post"]):
                break
            if not env.step(action)[-1]["active"]:
                break
    assert len(leads) > 2


def test_a_baselines_raw_actions_score_more_than_a_constant_one(raw_game, raw_variant):
    baseline, seeds = cogcade.games()[raw_game].baselines[0], range(1, 9)
    env = cogcade.VectorEnv(
        raw_game, len(seeds), raw_variant, opponents=baseline, control="raw", autoreset="never"
    )

    def mean_score(choose):
        env.reset(seeds)
        while env.active.any():
            env.step(choose())
        return env.scores.mean()

    idle = np.zeros(env.action_shape, int)
    assert mean_score(env.baseline_actions) > mean_score(lambda: idle)


def test_demonstrations_can_be_played_again(game):
    options = {"opponents": {0: cogcade.games()[game].baselines[1]}, "shuffle_seats": True}
    shown = cogcade.demonstrations(game, seeds=[4, 9], **options)
    assert shown.terminated.sum() == 6
    env = cogcade.parallel_env(game, **options)
    observations, infos = env.reset(9)
    rows = {a: (shown.seeds == 9) & (shown.seats == it) for a, it in env.seating.items()}
    left = {agent: list(np.flatnonzero(it)) for agent, it in rows.items()}
    start = infos["seat_2"]["score"]
    while env.agents:
        now = {agent: it.pop(0) for agent, it in left.items() if it}
        for agent, row in now.items():
            assert np.array_equal(shown.observations[row], observations[agent])
            assert np.array_equal(shown.masks[row], env.action_masks(agent))
            assert shown.terminated[row] == (not left[agent])
        observations, *_, infos = env.step({a: shown.actions[row] for a, row in now.items()})
    assert start + shown.rewards[rows["seat_2"]].sum() == pytest.approx(infos["seat_2"]["score"])


def test_an_unknown_baseline_is_named():
    with pytest.raises(ValueError, match="did you mean"):
        cogcade.demonstrations("cabinet", "bulwork")
