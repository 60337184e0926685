import ast
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import cogcade

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
SNIPPETS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def run_python(*args):
    line = [sys.executable, *map(str, args)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("number", range(len(SNIPPETS)))
def test_a_snippet_runs(number, tmp_path, monkeypatch, request):
    if "ray=True" in SNIPPETS[number]:
        request.getfixturevalue("cluster")
    monkeypatch.chdir(tmp_path)
    exec(SNIPPETS[number], {})


def test_the_tables_are_current(game):
    assert f"### {game}\n\n{cogcade.spaces(game)}\n" in PAGE


def test_the_stubs_name_what_the_native_module_has():
    def assert_declares(body, native):
        nodes = [it for it in body if isinstance(it, ast.FunctionDef | ast.ClassDef)]
        declared = {it.name: it for it in nodes if it.name not in ("__new__", "Feedback")}
        assert set(declared) == {it for it in vars(native) if it[0] != "_" and not it.isupper()}
        for name, node in declared.items():
            if isinstance(node, ast.ClassDef):
                assert_declares(node.body, getattr(native, name))

    stubs = Path(cogcade.__file__).with_name("_native.pyi").read_text()
    assert_declares(ast.parse(stubs).body, cogcade._native)


def test_the_example_learns_and_takes_a_seat(command, tmp_path):
    example = ROOT / "examples" / "training"
    assert "trained is better" in run_python(
        example / "train.py", "--updates=10", "--out", tmp_path
    )
    assert (tmp_path / "curve.png").exists()
    seat = shlex.join([sys.executable, str(example / "seat.py"), str(tmp_path / "policy.npy")])
    results = json.loads(command("play", "cabinet", "--seat", f"exec:{seat}", "--json"))
    assert results["llmTurns"][0] > 0
    assert results["fallbackTurns"][0] == 0


def test_the_benchmark_times_every_game():
    binary = Path(sys.executable).with_name("cogcade")
    options = ("--binary", binary, "--seconds=0.01", "--runs=1")
    table = run_python(ROOT / "tools" / "benchmark", "python", *options)
    timed = re.findall(r"^\| `VectorEnv`.*? \| (\w+) large \| \d", table, re.MULTILINE)
    assert set(timed) == {"cabinet", "generals", "knights"}
