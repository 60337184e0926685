import os
import subprocess
import sys
from unittest import mock

import pytest

import cogcade

# Ray reads these when it is imported. Without the second, it trades loopback for a public address.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def pytest_generate_tests(metafunc):
    games = cogcade.games().values()
    if "variant" in metafunc.fixturenames:
        metafunc.parametrize(("game", "variant"), [(g.name, v) for g in games for v in g.variants])
    elif "game" in metafunc.fixturenames:
        metafunc.parametrize("game", [game.name for game in games])
    elif "raw_game" in metafunc.fixturenames:
        metafunc.parametrize(("raw_game", "raw_variant"), [*filter(None, map(first_raw, games))])


def first_raw(game):
    """The game with its first variant that has raw control."""
    raw = (it for it in game.variants if cogcade.spaces(game.name, variant=it).raw_heads)
    return next(((game.name, variant) for variant in raw), None)


@pytest.fixture
def command():
    """Runs the package's `cogcade` command, and returns what it printed."""

    def run(*args):
        line = [sys.executable, "-m", "cogcade", *map(str, args)]
        return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture
def play():
    """Plays random actions to the end, and returns each step's actions and answer."""

    def run(env, seed):
        env.reset(seed)
        for index, agent in enumerate(env.agents):
            env.action_space(agent).seed(index)
        steps = []
        while env.agents:
            actions = {agent: env.action_space(agent).sample() for agent in env.agents}
            steps.append((actions, *env.step(actions)))
        return steps

    return run


@pytest.fixture(scope="session")
def cluster():
    """A Ray cluster that talks only on loopback."""
    import ray

    # With the dashboard and usage reports off, this server still asks cloud metadata addresses.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100 << 20)
    assert ray.util.get_node_ip_address() == "127.0.0.1"
    yield
    ray.shutdown()
