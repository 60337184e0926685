import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import cogcade

START = "Stay at home."
SMALL = {"config": {"maxTurns": 40}, "batch_seeds": 2, "ranking_seeds": 4}


class Model:
    """It hides unless its prompt says to spread out. As a writer, it gives its `rewrite`."""

    def __init__(self):
        self.calls, self.requests_to_write, self.fails_after = 0, [], None
        self.rewrite = lambda request: "<prompt>Spread out.</prompt>"

    def answer(self, text):
        if "<current>" in text:
            self.requests_to_write.append(text)
            return self.rewrite(text)
        if "Mumble." in text:
            return "Hmm."
        return json.dumps({"intent": "Expand", "reserve": 0 if "Spread out" in text else 999})


@pytest.fixture
def model(monkeypatch, tmp_path):
    model, lock = Model(), threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            with lock:
                is_refused = model.fails_after is not None and model.calls >= model.fails_after
                model.calls += not is_refused
                content = "" if is_refused else model.answer(request["messages"][-1]["content"])
            self.send_response(401 if is_refused else 200)
            self.end_headers()
            choice = {"message": {"content": content}, "finish_reason": "stop"}
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in list(os.environ):
            if name.startswith(("ANTHROPIC_", "AWS_", "COWORLD_", "OPENAI_")):
                monkeypatch.delenv(name)
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.chdir(tmp_path)
        yield model
        server.shutdown()


def improve(max_calls, prompt=START, **options):
    return cogcade.improve(
        "generals", prompt, out="run", max_calls=max_calls, model="stand-in", **SMALL | options
    )


def seeds_in(folder):
    files = folder.glob("*/episodes.jsonl")
    return {json.loads(line)["seed"] for file in files for line in file.read_text().splitlines()}


def test_a_better_prompt_is_found_and_proved_on_other_seeds(model, tmp_path):
    model.rewrite = lambda request: (
        "I must use <prompt> tags. <prompt>A draft.</prompt> Better: <prompt>Spread out.</prompt>"
    )
    found = improve(900)
    assert (found.verdict, found.prompt) == ("better", "Spread out.")
    assert (tmp_path / "run/prompt.txt").read_text() == "Spread out.\n"
    assert model.calls <= found.calls <= 900
    assert seeds_in(tmp_path / "run/verdicts").isdisjoint(seeds_in(tmp_path / "run/search"))
    request = model.requests_to_write[0]
    assert re.search(r'its order lost .*"reserve": ?999.*A strong player', request)
    assert 'A reply was repaired: intent: "Expand"' in request

    calls = model.calls
    assert (improve(900).prompt, model.calls) == ("Spread out.", calls)


@pytest.mark.parametrize(
    "rewrite",
    ["<prompt>Keep still.</prompt>", f"<prompt>Spread out{'!' * 4000}</prompt>", "Spread out."],
    ids=["no better", "too long", "not marked"],
)
def test_the_starting_prompt_stays_when_nothing_is_better(model, rewrite):
    model.rewrite = lambda request: rewrite
    found = improve(200)
    assert (found.verdict, found.prompt, found.candidate) == (None, START, None)
    assert model.requests_to_write
    assert model.calls <= 200


def test_a_prompt_gains_nothing_from_the_baseline_that_plays_its_fallbacks(model):
    model.rewrite = lambda request: "<prompt>Mumble.</prompt>"
    assert improve(300).candidate is None


def test_a_candidate_that_is_not_proved_is_not_adopted(model):
    found = improve(120)
    assert (found.verdict, found.prompt, found.candidate) == ("undecided", START, "Spread out.")
    assert model.calls <= 120


def test_a_run_that_a_provider_cut_short_resumes(model):
    model.fails_after = 45
    with pytest.raises(RuntimeError):
        improve(900)
    model.fails_after = None
    found = improve(900)
    assert (found.verdict, model.calls <= 900) == ("better", True)
    with pytest.raises(ValueError, match="differs in its prompt"):
        improve(900, "Another start.")


def test_a_writer_that_fails_ends_the_run_at_once(model):
    with pytest.raises(ZeroDivisionError):
        improve(900, writer=lambda request: 1 / 0)
    assert model.calls == (4 + 2) * 5


def test_what_cannot_work_is_refused(model):
    with pytest.raises(ValueError, match="4000 characters"):
        improve(900, "x" * 4001)
    with pytest.raises(ValueError, match="max_calls is too small"):
        improve(10)
    assert model.calls <= 10
