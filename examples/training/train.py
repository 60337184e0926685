"""Trains a linear policy for THE CABINET by policy gradient, and tests it against random orders.

python examples/training/train.py --out runs/trained
cogcade play cabinet --seat "exec:python examples/training/seat.py runs/trained/policy.npy"
"""

import argparse
import os
import time
from pathlib import Path
from typing import Any

# These matrices are small, so more threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from seat import GAME, HEADS, best_order, head_logits, with_bias

import cogcade

Array = NDArray[Any]

OPPONENTS = "bulwark"
ENVS, STEPS_PER_UPDATE = 256, 24
DISCOUNT, LEARNING_RATE, MOMENTUM, RIDGE = 0.8, 0.01, 0.8, 1.0
FIRST_TRAINING_SEED, TEST_SEEDS = 1_000_000, range(1, 201)
rng = np.random.default_rng(0)


def sample(weights: Array, inputs: Array) -> tuple[Array, Array]:
    """Draws an action for each row, with the gradient of its log-probability by the logits."""
    actions, slopes = [], []
    for logits in head_logits(weights, inputs):
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        choice = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
        actions.append(choice)
        slopes.append(np.eye(logits.shape[1])[choice] - odds / odds.sum(axis=1, keepdims=True))
    return np.stack(actions, axis=1), np.hstack(slopes)


def train(updates: int) -> tuple[Array, list[float]]:
    """Returns the weights, and the mean score of the episodes that ended in each update."""
    env = cogcade.VectorEnv(GAME, ENVS, opponents=OPPONENTS)
    inputs = with_bias(env.reset(FIRST_TRAINING_SEED)[:, 0])
    weights = np.zeros((inputs.shape[1], sum(HEADS)))
    critic: Array = np.zeros(inputs.shape[1])
    velocity, curve = np.zeros_like(weights), []
    for _ in range(updates):
        steps = []
        scores: list[float] = []
        for _ in range(STEPS_PER_UPDATE):
            actions, slopes = sample(weights, inputs)
            observations, rewards, terminated, truncated = env.step(actions[:, None])
            ended = (terminated | truncated)[:, 0]
            steps.append((inputs, slopes, rewards[:, 0].copy(), ended))
            scores.extend(env.scores[ended, 0])
            inputs = with_bias(observations[:, 0])
        curve.append(float(np.mean(scores)))

        returns: list[Array] = [inputs @ critic]
        for *_, reward, ended in reversed(steps):
            returns.append(reward + DISCOUNT * ~ended * returns[-1])
        targets = np.concatenate(returns[:0:-1])
        seen, all_slopes = (np.concatenate([step[part] for step in steps]) for part in (0, 1))
        critic = np.linalg.solve(seen.T @ seen + RIDGE * np.eye(len(critic)), seen.T @ targets)
        gradient = seen.T @ (all_slopes * (targets - seen @ critic)[:, None])
        velocity = MOMENTUM * velocity + gradient / gradient.std()
        weights += LEARNING_RATE * (1 - MOMENTUM) * velocity
    return weights, curve


def plot(curve: list[float], test: cogcade.Evaluation, path: Path) -> None:
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    axes.plot(np.arange(1, len(curve) + 1) * ENVS * STEPS_PER_UPDATE, curve, label="while training")
    for policy, colour in zip(test.summary["policies"], ("tab:gray", "tab:green"), strict=True):
        label = f"{policy['name']}, on unseen seeds (95% interval)"
        axes.axhspan(policy["low"], policy["high"], color=colour, alpha=0.3, label=label)
    axes.set(title=f"{GAME}, against three {OPPONENTS}", xlabel="orders given", ylabel="mean score")
    axes.legend()
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy, plot its progress and test it.")
    parser.add_argument("--updates", type=int, default=60)
    parser.add_argument("--out", type=Path, default=Path("runs/trained"))
    parser.add_argument("--force", action="store_true", help="replace an earlier policy")
    args = parser.parse_args()
    if not args.force and any((args.out / it).exists() for it in ("policy.npy", "curve.png")):
        parser.error(f"{args.out} holds an earlier run; choose another --out, or pass --force")
    if args.updates < 1:
        parser.error("--updates must be at least 1")
    args.out.mkdir(parents=True, exist_ok=True)
    print("Training...", flush=True)
    weights, curve = train(args.updates)
    np.save(args.out / "policy.npy", weights)
    test = cogcade.evaluate(
        GAME,
        [
            ("random", lambda view: cogcade.order(GAME, rng.integers(HEADS))),
            ("trained", lambda view: best_order(weights, view)),
        ],
        field=OPPONENTS,
        seeds=TEST_SEEDS,
    )
    plot(curve, test, args.out / "curve.png")
    for policy in test.summary["policies"]:
        print(f"{policy['name']}: scores {policy['mean']:.1f}, wins {policy['winRate']:.0%}")
    print(test.conclusion)
    print(f"Wrote policy.npy and curve.png to {args.out}, in {time.process_time():.0f} s of CPU.")


if __name__ == "__main__":
    main()
