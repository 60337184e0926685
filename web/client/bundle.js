// The static viewer: no server, so the replay is simulated and checked in the page.

import { parameter } from "./address.js";
import { byId, setShown, typed } from "./dom.js";
import { Engine } from "./engine.js";
import { reasonOf, showNotice } from "./notice.js";

/** @import { Show } from "./show.js" */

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

/** @param {string | URL} url @param {string} what */
async function download(url, what) {
  const response = await fetch(url).catch((error) => {
    throw new Error(`${what} could not be fetched: ${reasonOf(error)}`);
  });
  if (!response.ok) throw new Error(`${what} could not be fetched: HTTP ${response.status}`);
  return response;
}

async function compileGames() {
  const response = await download(new URL("cogcade.wasm", import.meta.url), "cogcade.wasm");
  // Not the streaming call, which fails on hosts that serve the file with another type.
  const games = await WebAssembly.compile(await response.arrayBuffer());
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
  #showing = 0;

  /** @param {Show} show */
  constructor(show) {
    tellHost("loading");
    this.#show = show;
    this.#games = compileGames();
    this.#games.catch((error) => this.#fail(error));
    setShown(byId("open"), parent === window);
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
    showNotice("Watch a replay", { text: "Drop a replay file here.", action: this.#choose });
    tellHost("error", { message: "the address names no replay" });
  }

  /** @returns {[string, () => void]} */
  get #choose() {
    return ["Choose a file", () => this.#picker.click()];
  }

  #followAddress() {
    const url = parameter("replay");
    if (!url || url === this.#url) return;
    this.#url = url;
    tellHost("phase", { phase: "replay_fetch_start" });
    this.#load(download(url, "the replay").then((response) => response.body));
  }

  /** @param {File | undefined} file */
  #openFile(file) {
    if (!file) return;
    // The address named another replay, and perhaps a tick of it.
    history.replaceState(null, "", location.pathname);
    this.#url = undefined;
    this.#load(Promise.resolve(file.stream()));
  }

  /** @param {Promise<ReadableStream<Uint8Array<ArrayBuffer>> | null>} source */
  async #load(source) {
    const showing = ++this.#showing;
    showNotice("Loading the replay…");
    try {
      const [games, stream] = await Promise.all([this.#games, source]);
      const engine = new Engine(await WebAssembly.instantiate(games));
      const file = await readUpTo(stream, engine.maxReplayBytes);
      if (showing !== this.#showing) return;
      const compressed = file[0] === GZIP_FIRST_BYTE || (file[0] & 0x0f) === ZLIB_METHOD;
      tellHost("phase", { phase: "replay_fetch_end", bytes: file.length, compressed });
      engine.open(file);
      tellHost("phase", { phase: "replay_parsed" });
      this.#play(engine, showing);
      setTimeout(() => tellHost("ready"));
    } catch (error) {
      if (showing === this.#showing) this.#fail(error);
    }
  }

  /** @param {Engine} engine @param {number} showing */
  #play(engine, showing) {
    const show = this.#show;
    const advance = () => show.receive(engine.nextFrame());
    show.tuneIn((command) => show.receive(engine.command(command)));
    advance();
    show.followLink();
    show.render();
    const frameMs = 1000 / (show.chrome?.tps ?? 1);
    let due = performance.now() + frameMs;
    /** @param {number} now */
    const roll = (now) => {
      if (showing !== this.#showing) return;
      try {
        due = Math.max(due, now - (MOST_FRAMES_AT_ONCE - 1) * frameMs);
        for (; due <= now; due += frameMs) if (show.chrome?.pl) advance();
        requestAnimationFrame(roll);
      } catch (error) {
        this.#fail(error);
      }
    };
    requestAnimationFrame(roll);
  }

  /** @param {unknown} error */
  #fail(error) {
    const message = reasonOf(error);
    const details = { text: message, action: this.#choose, isFailure: true };
    showNotice("This replay cannot be shown", details);
    tellHost("error", { message });
  }
}
