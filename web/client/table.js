// A link to a game that is played in this page, by the module that is loaded on demand.

import { compile } from "./download.js";
import { Engine } from "./engine.js";
import { reasonOf } from "./notice.js";

/** @import { Connect } from "./link.js" */

/** After a longer stall, play goes on from where it stopped. */
const LONGEST_CATCH_UP_MS = 100;

/** @type {Promise<WebAssembly.Module> | undefined} */
let module;

export async function liveEngine() {
  module ??= compile("live.wasm");
  // A download that failed is tried again the next time.
  module.catch(() => (module = undefined));
  return new Engine(await WebAssembly.instantiate(await module));
}

/** @param {Engine} engine It has been told to sit. @returns {Connect} */
export const atTable = (engine) => (listener) => {
  /** @type {string[]} Passed on between ticks, so that no listener is called from within itself. */
  const said = [];
  /** @param {(string | Uint8Array<ArrayBuffer>)[]} output */
  const deliver = (output) => {
    for (const message of output) {
      if (typeof message === "string") listener.onText?.(message);
      else listener.onBytes(message);
    }
  };
  let due = 0;
  /** @param {number} now */
  const roll = (now) => {
    frame = requestAnimationFrame(roll);
    try {
      for (const text of said.splice(0)) deliver(engine.tell(text));
      due = Math.max(due, now - LONGEST_CATCH_UP_MS);
      for (; due <= now; due += engine.tickMs) deliver(engine.play());
    } catch (error) {
      close();
      listener.onLost({ status: 0, why: reasonOf(error) });
    }
  };
  let frame = requestAnimationFrame((now) => {
    listener.onOpen();
    due = now;
    roll(now);
  });
  const close = () => cancelAnimationFrame(frame);
  return { send: (text) => void said.push(text), close };
};
