// The games as WebAssembly. The other side of these calls is crates/wasm.

/**
 * @typedef {"verify" | "open_replay" | "command" | "next_frame"} Call
 * @typedef {"answer_address" | "answer_length" | "max_replay_bytes"} Query
 * @typedef {Record<Call | Query, () => number>
 *   & {memory: WebAssembly.Memory, reserve: (length: number) => number}} Exports
 * @typedef {{ticks: number, mismatch: number | null, problem: string | null, results: string}} Verdict
 */

const UTF8 = new TextDecoder();

export class Engine {
  #exports;

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#exports = /** @type {Exports} */ (instance.exports);
  }

  get maxReplayBytes() {
    return this.#exports.max_replay_bytes();
  }

  /**
   * @param {Uint8Array} file
   * @returns {Verdict}
   */
  verify(file) {
    return JSON.parse(UTF8.decode(this.#call("verify", file)));
  }

  /**
   * @param {Uint8Array} file
   * @returns {Verdict}
   */
  open(file) {
    return JSON.parse(UTF8.decode(this.#call("open_replay", file)));
  }

  /** @param {string} text */
  command(text) {
    return this.#call("command", new TextEncoder().encode(text));
  }

  nextFrame() {
    return this.#call("next_frame", new Uint8Array());
  }

  /** @param {Call} name @param {Uint8Array} argument */
  #call(name, argument) {
    const { memory, reserve, answer_address, answer_length } = this.#exports;
    // Each call may grow the memory, which replaces its buffer.
    const address = reserve(argument.length);
    new Uint8Array(memory.buffer).set(argument, address);
    const succeeded = this.#exports[name]();
    const answer = new Uint8Array(memory.buffer, answer_address(), answer_length()).slice();
    if (!succeeded) throw new Error(UTF8.decode(answer));
    return answer;
  }
}
