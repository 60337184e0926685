"""The task set, against a model server on loopback. It runs where `verifiers` is installed."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import cogcade

vf = pytest.importorskip("verifiers.v1")

CONFIG = {"maxTurns": 24}
EXPAND = '{"intent": "expand"}'


def play(replies, monkeypatch):
    """One episode, and the messages of each request. A reply of None is an error status."""
    from verifiers.v1.utils.loaders import load_environment

    from cogcade_verifiers import GameEnvConfig

    asked = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = replies[min(len(asked), len(replies) - 1)]
            asked.append(request["messages"])
            message = {"role": "assistant", "content": reply}
            choice = {"index": 0, "finish_reason": "stop", "message": message}
            answer = {"id": "1", "object": "chat.completion", "created": 0, "model": "stand-in"}
            self.send_response(400 if reply is None else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer | {"choices": [choice]}).encode())

    monkeypatch.setenv("STAND_IN_KEY", "none")
    taskset = {"id": "cogcade-verifiers", "game": "generals", "config": CONFIG, "first_seed": 6}
    env = load_environment(GameEnvConfig.model_validate({"taskset": taskset}))

    async def run(port):
        address = f"http://127.0.0.1:{port}/v1"
        client = vf.EvalClientConfig(base_url=address, api_key_var="STAND_IN_KEY")
        async with env.serving():
            task = next(iter(env.taskset.load()))
            return await env.run_episode(task, vf.ModelContext("stand-in", client))

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            return asyncio.run(run(server.server_port)), asked
        finally:
            server.shutdown()


def test_an_episode_is_that_of_the_text_environment(monkeypatch):
    replies = ["Let me think.", EXPAND, EXPAND, EXPAND]
    episode, asked = play(replies, monkeypatch)
    env = cogcade.TextEnv("generals", config=CONFIG, opponents=dict.fromkeys([0, 1, 3], "sprawl"))
    messages, _ = env.reset(6)
    for request, reply in zip(asked, replies, strict=True):
        assert request == messages["seat_2"]
        messages, *_, infos = env.step({"seat_2": reply})
    expected = infos["seat_2"]["score"] - env.penalty
    assert [trace.reward for trace in episode.traces] == pytest.approx([expected] * 4)


def test_an_outage_is_an_error_and_no_score(monkeypatch):
    episode, _ = play([EXPAND, None], monkeypatch)
    assert episode.errors
    assert not any(trace.rewards for trace in episode.traces)
