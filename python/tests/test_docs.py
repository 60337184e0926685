import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cogcade

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
TRAINING_PAGE = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
SNIPPETS = re.findall(r"```python\n(.*?)```", PAGE + TRAINING_PAGE, re.DOTALL)


def run_python(*args):
    line = [sys.executable, *map(str, args)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("number", range(len(SNIPPETS)))
def test_a_snippet_runs(number, tmp_path, monkeypatch, request):
    if "ray=True" in SNIPPETS[number]:
        request.getfixturevalue("cluster")
    if "stable_baselines3" in SNIPPETS[number]:
        pytest.importorskip("stable_baselines3")
    monkeypatch.chdir(tmp_path)
    exec(SNIPPETS[number], {})


def test_the_tables_are_current(game):
    assert f"### {game}\n\n{cogcade.spaces(game)}\n" in PAGE


def test_the_stubs_name_what_the_native_module_has():
    def assert_declares(body, native):
        nodes = [it for it in body if isinstance(it, ast.FunctionDef | ast.ClassDef)]
        declared = {it.name: it for it in nodes if it.name != "__new__"}
        assert set(declared) == {it for it in vars(native) if it[0] != "_" and not it.isupper()}
        for name, node in declared.items():
            if isinstance(node, ast.ClassDef):
                assert_declares(node.body, getattr(native, name))

    stubs = Path(cogcade.__file__).with_name("_native.pyi").read_text()
    assert_declares(ast.parse(stubs).body, cogcade._native)


def test_the_benchmark_times_every_game():
    binary = Path(sys.executable).with_name("cogcade")
    options = ("--binary", binary, "--seconds=0.01", "--runs=1")
    table = run_python(ROOT / "tools" / "benchmark", "python", *options)
    timed = re.findall(r"^\| `VectorEnv`.*? \| (\w+) large \| \d", table, re.MULTILINE)
    assert set(timed) == {"cabinet", "generals", "knights"}
