"""The cogcade games in process, for reinforcement learning and post-training."""

from cogcade import _gym
from cogcade._catalog import Feature, GameInfo, Head, Spaces, features, games, order, spaces
from cogcade._demonstrations import Demonstrations, demonstrations
from cogcade._evaluation import Evaluation, evaluate, read_evaluation, save_episode
from cogcade._gym import GymEnv, GymVectorEnv
from cogcade._improve import Improvement, improve
from cogcade._native import VERSION as __version__
from cogcade._parallel import ParallelEnv, parallel_env
from cogcade._policies import Batched
from cogcade._replay import Replay, read_replay
from cogcade._review import review
from cogcade._snapshot import Snapshot
from cogcade._text import TextEnv
from cogcade._vector import VectorEnv

__all__ = [
    "Batched",
    "Demonstrations",
    "Evaluation",
    "Feature",
    "GameInfo",
    "GymEnv",
    "GymVectorEnv",
    "Head",
    "Improvement",
    "ParallelEnv",
    "Replay",
    "Snapshot",
    "Spaces",
    "TextEnv",
    "VectorEnv",
    "__version__",
    "demonstrations",
    "evaluate",
    "features",
    "games",
    "improve",
    "order",
    "parallel_env",
    "read_evaluation",
    "read_replay",
    "review",
    "save_episode",
    "spaces",
]

_gym.register()
