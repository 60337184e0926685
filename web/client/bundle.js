// The static viewer: no server, so the replay is simulated and checked in the page.

import { parameter } from "./address.js";
import { byId, setShown, typed } from "./dom.js";
import { compile, download } from "./download.js";
import { Engine } from "./engine.js";
import { reasonOf, showNotice } from "./notice.js";

/** @import { Action } from "./notice.js" */
/** @import { Show, TakeOver } from "./show.js" */

const GZIP_FIRST_BYTE = 0x1f;
/** The low half of the first byte, whatever the window's size. */
const ZLIB_METHOD = 8;
/** After a longer stall, such as a hidden tab, play goes on from where it stopped. */
const MOST_FRAMES_AT_ONCE = 4;

/**
 * Keeps a page that frames this one informed.
 * @param {"loading" | "phase" | "ready" | "error"} type
 */
function tellHost(type, details = {}) {
  if (parent !== window) parent.postMessage({ src: "coworld-replay", type, ...details }, "*");
}

async function compileGames() {
  const games = await compile("cogcade.wasm");
  tellHost("phase", { phase: "bundle_ready" });
  return games;
}

/**
 * Stops as soon as the file proves too large.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>> | null} stream
 * @param {number} limit
 */
async function readUpTo(stream, limit) {
  let size = 0;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  const sink = new WritableStream({
    write(chunk) {
      size += chunk.length;
      if (size > limit) throw new Error(`a replay may not be larger than ${limit >> 20} MiB`);
      chunks.push(chunk);
    },
  });
  await stream?.pipeTo(sink);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export class Projector {
  #show;
  #games;
  #picker = typed("file", HTMLInputElement);
  /** @type {string | undefined} */
  #url;
  /** Counts the replays asked for, so that only the latest one plays. */
  #loading = 0;
  /** Stops the replay that is playing. */
  #stop = () => {};

  /** @param {Show} show */
  constructor(show) {
    tellHost("loading");
    this.#show = show;
    this.#games = compileGames();
    this.#games.catch((error) => this.#fail(error));
    for (const id of ["open", "new-game"]) setShown(byId(id), parent === window);
    byId("new-game").onclick = () => this.#newGame();
    byId("open").onclick = () => this.#picker.click();
    this.#picker.onchange = () => {
      this.#openFile(this.#picker.files?.[0]);
      this.#picker.value = "";
    };
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#openFile(event.dataTransfer?.files[0]);
    });
    addEventListener("hashchange", () => this.#followAddress());
  }

  start() {
    if (parameter("replay")) return this.#followAddress();
    showNotice("Play a game, or watch one", {
      text: "Drop a replay file here to watch it.",
      actions: [["Play a game", () => this.#newGame()], this.#choose],
    });
    tellHost("error", { message: "the address names no replay" });
  }

  /** @returns {Action} */
  get #choose() {
    return ["Choose a file", () => this.#picker.click()];
  }

  async #newGame() {
    (await import("./solo.js")).newGame(this.#show, () => {
      this.#stop();
      this.#forgetAddress();
    });
  }

  /** It named another replay, and perhaps a tick of it. */
  #forgetAddress() {
    history.replaceState(null, "", location.pathname);
    this.#url = undefined;
  }

  #followAddress() {
    const url = parameter("replay");
    if (!url || url === this.#url) return;
    this.#url = url;
    tellHost("phase", { phase: "replay_fetch_start" });
    this.#load(
      download(url, "the replay").then((response) => response.body),
      true,
    );
  }

  /** @param {File | undefined} file */
  #openFile(file) {
    if (file) this.#load(Promise.resolve(file.stream()), false);
  }

  /**
   * What is on the page stays until the new replay has opened.
   * @param {Promise<ReadableStream<Uint8Array<ArrayBuffer>> | null>} source
   * @param {boolean} hasAddress
   */
  async #load(source, hasAddress) {
    const loading = ++this.#loading;
    showNotice("Loading the replay…");
    try {
      const [games, stream] = await Promise.all([this.#games, source]);
      const engine = new Engine(await WebAssembly.instantiate(games));
      const file = await readUpTo(stream, engine.maxReplayBytes);
      if (loading !== this.#loading) return;
      const compressed = file[0] === GZIP_FIRST_BYTE || (file[0] & 0x0f) === ZLIB_METHOD;
      tellHost("phase", { phase: "replay_fetch_end", bytes: file.length, compressed });
      engine.open(file);
      tellHost("phase", { phase: "replay_parsed" });
      if (!hasAddress) this.#forgetAddress();
      this.#play(engine, file, hasAddress);
      setTimeout(() => tellHost("ready"));
    } catch (error) {
      if (loading === this.#loading) this.#fail(error);
    }
  }

  /** @param {Engine} engine @param {Uint8Array} file @param {boolean} hasAddress */
  #play(engine, file, hasAddress) {
    const show = this.#show;
    /** @type {TakeOver} */
    const takeOver = {
      connect: async (seat, tick) => (await import("./solo.js")).tableFromReplay(file, seat, tick),
      leave: () => this.#stop(),
      comeBack: () => {
        engine.open(file);
        this.#play(engine, file, hasAddress);
      },
    };
    this.#stop();
    show.tuneIn({ send: (command) => show.receive(engine.command(command)), hasAddress, takeOver });
    show.receive(engine.nextFrame());
    show.render();
    const frameMs = 1000 / (show.chrome?.tps ?? 1);
    let due = performance.now() + frameMs;
    /** @param {number} now */
    const roll = (now) => {
      try {
        due = Math.max(due, now - (MOST_FRAMES_AT_ONCE - 1) * frameMs);
        for (; due <= now; due += frameMs) if (show.chrome?.pl) show.receive(engine.nextFrame());
        frame = requestAnimationFrame(roll);
      } catch (error) {
        this.#fail(error);
      }
    };
    let frame = requestAnimationFrame(roll);
    this.#stop = () => cancelAnimationFrame(frame);
  }

  /** @param {unknown} error */
  #fail(error) {
    const [text, canClose] = [reasonOf(error), this.#show.chrome !== undefined];
    const details = { text, actions: [this.#choose], isFailure: true, canClose };
    showNotice("This replay cannot be shown", details);
    tellHost("error", { message: text });
  }
}
