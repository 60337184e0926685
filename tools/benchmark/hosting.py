"""`serve`, over real sockets on loopback."""

import itertools
import json
import os
import selectors
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from harness import Bench, Input, row

VIEWERS = 500
WATCHING_SECONDS = 6
UPGRADE = (
    b"GET /global HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Server:
    def __init__(self, process: subprocess.Popen[str], started: float) -> None:
        self.process = process
        self.port = int(self.await_log("listening on").rsplit(":", 1)[1])
        with self.connect(b"GET /healthz HTTP/1.0\r\n\r\n") as probe:
            probe.recv(1)
        self.start_seconds = time.perf_counter() - started

    def await_log(self, text: str) -> str:
        return next(line for line in self.process.stderr or () if text in line)

    def connect(self, request: bytes) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port))
        connection.sendall(request)
        return connection

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9


@contextmanager
def running(command: list[str], **variables: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def serve(bench: Bench, stack: ExitStack, on: Input, fast: bool) -> Server:
    variants = json.loads(bench.once("manifest", on.game).output)["variants"]
    config = next(it["game_config"] for it in variants if it["id"] == on.variant)
    config |= on.changes() | {"tokens": list("0123"), "seed": bench.seed, "fastMode": fast}
    (bench.scratch / "config.json").write_text(json.dumps(config))
    files = {"CONFIG": "config.json", "RESULTS": "results.json", "SAVE_REPLAY": "replay"}
    variables = {f"COGAME_{stem}_URI": str(bench.scratch / name) for stem, name in files.items()}
    variables |= {"COGAME_HOST": "127.0.0.1", "COGAME_PORT": "0"}
    started = time.perf_counter()
    process = stack.enter_context(running([str(bench.binary), "serve", on.game], **variables))
    return Server(process, started)


def seat_players(bench: Bench, stack: ExitStack, server: Server) -> None:
    for seat in range(4):
        url = f"ws://127.0.0.1:{server.port}/player?slot={seat}&token={seat}"
        stack.enter_context(running([str(bench.binary), "player"], COWORLD_PLAYER_WS_URL=url))


def episodes(bench: Bench) -> None:
    for on in bench.inputs():
        runs = []
        for _ in range(bench.runs):
            with ExitStack() as stack:
                server = serve(bench, stack, on, fast=True)
                stack.enter_context(server.connect(UPGRADE))
                started = time.perf_counter()
                seat_players(bench, stack, server)
                server.await_log("artifacts are written")
                runs.append((server.start_seconds, time.perf_counter() - started, server.peak_mb()))
        start, episode, peak_mb = map(median, zip(*runs, strict=True))
        if on.is_default:
            row("`serve`, to `/healthz`", on, f"{start * 1e3:.0f} ms", "10 ms")
        target = "" if on.is_large else "0.5 s; 20 MB"
        row("Hosted, four players and a viewer", on, f"{episode:.2f} s", target, peak_mb)


def viewers(bench: Bench) -> None:
    # A hosted game of generals is never paced, so it is over before it can be watched.
    for on in filter(lambda it: it.game != "generals", bench.inputs()):
        with ExitStack() as stack, selectors.DefaultSelector() as crowd:
            server = serve(bench, stack, on, fast=False)
            sockets = [stack.enter_context(server.connect(UPGRADE)) for _ in range(VIEWERS)]
            for viewer in sockets:
                crowd.register(viewer, selectors.EVENT_READ)
            seat_players(bench, stack, server)
            watch(crowd, sockets[-1], WATCHING_SECONDS)
            before = server.cpu_seconds()
            frames = watch(crowd, sockets[-1], WATCHING_SECONDS)
            share = (server.cpu_seconds() - before) / WATCHING_SECONDS
            gap = max(later - earlier for earlier, later in itertools.pairwise(frames))
            pace = (len(frames) - 1) / (frames[-1] - frames[0])
            measured = f"{share:.2f} core; {pace:.1f} frames/s, {gap * 1e3:.0f} ms apart at most"
            row(f"{VIEWERS} live viewers", on, measured, "0.25 core; 24 frames/s", server.peak_mb())


def watch(crowd: selectors.BaseSelector, timed: socket.socket, seconds: float) -> list[float]:
    """Reads every socket for a while, and returns when each frame reached one of them."""
    frames, end = [], time.perf_counter() + seconds
    while time.perf_counter() < end:
        for key, _ in crowd.select(0.1):
            received = os.read(key.fd, 1 << 20)
            if key.fileobj is timed:
                frames += [time.perf_counter()] * received.count(b'"tps":')
    return frames
