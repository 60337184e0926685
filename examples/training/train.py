"""Trains a policy by PPO with self-play, plots its progress, and tests it on unseen seeds.

pip install ".[sb3]"
python examples/training/train.py cabinet --control raw --out runs/raw
"""

import argparse
import time
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import cogcade
from cogcade.sb3 import VecEnv

ROUNDS, LEARNERS, KEPT_SELVES = 20, 256, 2
FIRST_TRAINING_SEED, CURVE_SEEDS = 1_000_000, range(100_001, 100_021)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=cogcade.games())
    parser.add_argument("--variant")
    parser.add_argument("--control", choices=["orders", "raw"], default="orders")
    parser.add_argument("--frame-skip", type=int, default=1, help="ticks for each raw action")
    parser.add_argument("--against", help="the policy to beat; by default the default baseline")
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--test-seeds", type=int, default=200)
    parser.add_argument("--out", type=Path, default=Path("runs/trained"))
    parser.add_argument("--force", action="store_true", help="replace an earlier policy")
    args = parser.parse_args()
    if not args.force and any((args.out / it).exists() for it in ("policy.zip", "curve.png")):
        parser.error(f"{args.out} holds an earlier run; choose another --out, or pass --force")
    return args


def main() -> None:
    args = arguments()
    info = cogcade.games()[args.game]
    rival = args.against or info.baselines[0]
    steering = {"control": args.control, "frame_skip": args.frame_skip}
    torch.set_num_threads(1)  # The network is so small that more would only wait for each other.

    def freeze(model: PPO) -> cogcade.Batched:
        network = model.policy_class(model.observation_space, model.action_space, lambda _: 0)
        network.load_state_dict(model.policy.state_dict())
        return cogcade.Batched(
            lambda features: network.predict(features, deterministic=True)[0],
            name="trained",
            **steering,
        )

    def test(policies: list[Any], seeds: range) -> cogcade.Evaluation:
        seating: Any = {"schedule": "team"} if info.cooperative else {"field": rival}
        return cogcade.evaluate(args.game, policies, variant=args.variant, seeds=seeds, **seating)

    # A team learns in all four seats. Otherwise two learners meet each other and two from a pool.
    pool_seats = [] if info.cooperative else [1, 3]
    episodes = LEARNERS // (4 - len(pool_seats))
    opponents = dict.fromkeys(pool_seats, rival)
    env = VecEnv(
        args.game, episodes, args.variant, opponents=opponents, shuffle_seats=True, **steering
    )
    gamma = 0.98 if args.control == "raw" else 0.8
    model = PPO(
        "MlpPolicy",
        VecNormalize(env, norm_obs=False, gamma=gamma),
        n_steps=64 if args.control == "raw" else 16,
        batch_size=1024,
        n_epochs=3,
        gamma=gamma,
        gae_lambda=0.9,
        ent_coef=0.003,
        seed=FIRST_TRAINING_SEED,
    )

    steps, scores = [], []
    selves: list[cogcade.Batched] = []
    for done in range(ROUNDS):
        model.lr_schedule = lambda _, left=1 - done / ROUNDS: 2e-3 * left
        model.learn(
            args.steps * (done + 1) // ROUNDS - model.num_timesteps, reset_num_timesteps=False
        )
        selves = [*selves, freeze(model)][-KEPT_SELVES:]
        env.batch.set_opponents(dict.fromkeys(pool_seats, [rival] * 2 * KEPT_SELVES + selves))
        steps.append(model.num_timesteps)
        scores.append(test(selves[-1:], CURVE_SEEDS).summary["policies"][0]["mean"])
        print(
            f"{steps[-1]} steps, {time.process_time():.0f} s of CPU: {scores[-1]:.3f}", flush=True
        )

    args.out.mkdir(parents=True, exist_ok=True)
    model.save(args.out / "policy.zip")
    final = test([rival, selves[-1]], range(1, args.test_seeds + 1))
    plot(steps, scores, final, args.out / "curve.png")
    for policy in final.summary["policies"]:
        print(f"{policy['name']}: scores {policy['mean']:.3f}, wins {policy['winRate']:.0%}")
    print(final.conclusion)
    print(f"Wrote policy.zip and curve.png to {args.out}, in {time.process_time():.0f} s of CPU.")


def plot(steps: list[int], scores: list[float], final: cogcade.Evaluation, path: Path) -> None:
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    axes.plot(np.divide(steps, 1e6), scores, marker=".", label="while training")
    for policy, colour in zip(final.summary["policies"], ("tab:gray", "tab:green"), strict=True):
        label = f"{policy['name'][:30]}, on unseen seeds (95% interval)"
        axes.axhspan(policy["low"], policy["high"], color=colour, alpha=0.3, label=label)
    axes.set(xlabel="millions of steps", ylabel="mean score")
    axes.legend()
    figure.savefig(path, dpi=120)


if __name__ == "__main__":
    main()
