import json
import os
import signal
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ray import cloudpickle

import cogcade

SEEDS = range(1, 13)


def expander(view):
    return {"intent": "expand"}


def test_the_summary_is_that_of_the_command(game, command):
    first, second = cogcade.games()[game].baselines[:2]
    printed = command(
        "eval", game, "--policy", first, "--policy", second, "--seeds=1..12", "--json"
    )
    for jobs in (1, 3):
        evaluation = cogcade.evaluate(game, [first, second], seeds=SEEDS, jobs=jobs)
        assert evaluation.summary == json.loads(printed)
        assert len(evaluation.rows) == evaluation.summary["episodes"]


def test_a_function_gives_orders_or_text():
    as_text = ("as text", lambda view: json.dumps(expander(view)))
    mute = ("mute", lambda view: "")
    with pytest.warns(RuntimeWarning, match="mute never played"):
        evaluation = cogcade.evaluate("generals", [expander, as_text, mute], seeds=range(2))
    ordering, writing, silent = evaluation.summary["policies"]
    assert (ordering["name"], ordering["mean"]) == ("expander", writing["mean"])
    assert (ordering["fallbackRate"], silent["fallbackRate"]) == (0, 1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_policys_mistake_reaches_the_caller(jobs):
    with pytest.raises(KeyError, match="nothing"):
        cogcade.evaluate("generals", [lambda view: view["nothing"]], jobs=jobs)
    with pytest.raises(TypeError, match="returns an order"):
        cogcade.evaluate("generals", [lambda view: None], jobs=jobs)


def test_a_folder_is_extended_unless_a_function_may_have_changed(tmp_path):
    cogcade.evaluate("generals", ["crown"], seeds=SEEDS[:5], out=tmp_path / "a")
    extended = cogcade.evaluate("generals", ["crown"], seeds=SEEDS, out=tmp_path / "a")
    assert extended.rows == cogcade.evaluate("generals", ["crown"], seeds=SEEDS).rows
    cogcade.evaluate("generals", [expander], seeds=range(1), out=tmp_path / "b")
    with pytest.raises(ValueError, match="may have changed"):
        cogcade.evaluate("generals", [expander], out=tmp_path / "b")


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """The requests that a stand-in model has had. `plan.txt` is a prompt for it."""
    seen = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.rfile.read(int(self.headers["content-length"])))
            choice = {"message": {"content": '{"intent":"expand"}'}, "finish_reason": "stop"}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in list(os.environ):
            if name.startswith(("ANTHROPIC_", "AWS_", "COWORLD_", "OPENAI_")):
                monkeypatch.delenv(name)
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.chdir(tmp_path)
        (tmp_path / "plan.txt").write_text("Grow.")
        yield seen
        server.shutdown()


def test_model_calls_are_limited_cached_and_resumed(requests):
    def evaluate(**options):
        policies, config = ["prompt@stand-in=plan.txt"], {"maxTurns": 16}
        return cogcade.evaluate("generals", policies, config=config, seeds=range(2), **options)

    with pytest.raises(RuntimeError, match="budget of 11"):
        evaluate(max_calls=11, out="run")
    assert (len(requests), cogcade.read_evaluation("run").summary["seeds"]) == (11, 1)
    assert evaluate(out="run").summary["calls"] == 5
    assert (evaluate().summary["calls"], len(requests)) == (0, 16)
    assert evaluate(cache=False).summary["calls"] == 16


def test_a_cost_is_forecast_and_limited(requests, capsys):
    options = {"config": {"maxTurns": 16}, "seeds": range(1), "cache": False}
    policies = ["cheap=prompt@stand-in=plan.txt"]
    with pytest.raises(RuntimeError, match="limit of"):
        cogcade.evaluate("generals", policies, price=(1, 5), max_cost=0.001, **options)
    assert (requests, "about 8 calls" in capsys.readouterr().err) == ([], True)
    summary = cogcade.evaluate("generals", policies, price={"stand-in": (1, 5)}, **options).summary
    assert (summary["policies"][0]["name"], summary["dollars"] > 0) == ("cheap", True)


def test_a_strict_run_in_a_mixed_field_keeps_every_episode(tmp_path):
    def chatty(view):
        return ("Well. " if view["turn"] == 8 else "") + json.dumps(expander(view))

    options = {"field": ["rush", "crown"], "seeds": range(3), "one_seat": True, "strict": True}
    with pytest.warns(RuntimeWarning, match="unscored"):
        evaluation = cogcade.evaluate("generals", [expander, chatty], out=tmp_path, **options)
    assert [it["refusals"]["episodeRate"] for it in evaluation.summary["policies"]] == [0, 1]
    row, path = evaluation.rows[-2], tmp_path / "one.replay"
    cogcade.save_episode(tmp_path, row["seed"], row["episode"], path)
    assert cogcade.read_replay(path).results["scores"][row["rotation"]] == row["score"]


def test_twins_stop_as_equal():
    twins = cogcade.evaluate("generals", ["a=rush", "b=rush"], until_decided=True, equal_within=0.2)
    assert twins.verdict == "equal"


@pytest.mark.parametrize(("policy", "jobs"), [("crown", 2), (expander, 1), (expander, 2)])
def test_ctrl_c_keeps_the_finished_seeds(policy, jobs, tmp_path):
    def interrupt():
        rows = tmp_path / "episodes.jsonl"
        while not (rows.exists() and rows.stat().st_size):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        cogcade.evaluate("generals", [policy], seeds=range(1_000_000), jobs=jobs, out=tmp_path)
    signal.signal(signal.SIGINT, usual)
    kept = cogcade.read_evaluation(tmp_path)
    assert kept.summary == json.loads((tmp_path / "summary.json").read_text())
    assert len(kept.rows) == kept.summary["episodes"]
    assert not list(tmp_path.rglob(".*"))


def test_it_stops_once_decided():
    evaluation = cogcade.evaluate("generals", ["sprawl", "rush"], until_decided=True)
    assert evaluation.verdict == "better"
    assert evaluation.summary["seeds"] < 50


def test_no_policy_is_asked_again_after_a_run_has_failed():
    has_begun, has_failed, has_answered = (threading.Event() for _ in range(3))
    turns = []
    first = cogcade.parallel_env("generals")
    first.reset(seed=1)
    first_view = first.view("seat_0")

    def policy(view):
        if view == first_view and has_begun.wait():
            raise KeyError
        has_begun.set()
        has_failed.wait()
        turns.append(view["turn"])
        has_answered.set()
        return expander(view)

    with pytest.raises(KeyError):
        cogcade.evaluate("generals", [policy], seeds=range(1, 3), jobs=2)
    has_failed.set()
    has_answered.wait()
    time.sleep(0.3)
    assert turns == [0]


@pytest.mark.usefixtures("cluster")
def test_ray_refuses_a_program_that_a_worker_finds_changed(tmp_path):
    script = tmp_path / "bot.sh"
    script.write_text('echo >>"$0"\n')
    with pytest.raises(RuntimeError, match="has changed"):
        cogcade.evaluate("generals", [f"exec:sh {script}"], seeds=range(2), jobs=1, ray=True)


@pytest.mark.usefixtures("cluster")
def test_ray_gives_the_same_answer_although_a_worker_is_killed(tmp_path):
    # Workers cannot import this file, so they are sent its functions whole.
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    driver, killed = os.getpid(), tmp_path / "killed"

    def fragile(view):
        if os.getpid() != driver and view["turn"] > 0 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return expander(view)

    here = cogcade.evaluate("generals", [fragile, "rush"], seeds=SEEDS, one_seat=True)
    spread = cogcade.evaluate("generals", [fragile, "rush"], seeds=SEEDS, one_seat=True, ray=True)
    assert killed.exists()
    assert spread == here
