// The games as WebAssembly. The other side of these calls is crates/wasm.

/**
 * @typedef {"verify" | "open_replay" | "command" | "next_frame" | LiveCall} Call
 * @typedef {"catalog" | "sit" | "tell" | "play"} LiveCall Only the live module has these.
 * @typedef {"answer_address" | "answer_length" | "max_replay_bytes" | "tick_milliseconds"} Query
 * @typedef {Record<Call | Query, () => number>
 *   & {memory: WebAssembly.Memory, reserve: (length: number) => number}} Exports
 * @typedef {{ticks: number, mismatch: number | null, problem: string | null, results: string}} Verdict
 */

const UTF8 = new TextDecoder();

/** @param {string} text */
const bytesOf = (text) => new TextEncoder().encode(text);

/** A table's output: each message is a flag for text, a length and its bytes. */
function messagesIn(/** @type {Uint8Array<ArrayBuffer>} */ bytes) {
  const messages = [];
  const data = new DataView(bytes.buffer);
  for (let at = 0; at < bytes.length;) {
    const [isText, start] = [bytes[at], at + 5];
    at = start + data.getUint32(at + 1, true);
    messages.push(isText ? UTF8.decode(bytes.subarray(start, at)) : bytes.subarray(start, at));
  }
  return messages;
}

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

  /** Returns a frame that shows what it did. @param {string} text */
  command(text) {
    return this.#call("command", bytesOf(text));
  }

  nextFrame() {
    return this.#call("next_frame");
  }

  catalog() {
    return JSON.parse(UTF8.decode(this.#call("catalog")));
  }

  /** Starts a game: a new one, or one that takes over the open replay. @param {object} seating */
  sit(seating) {
    this.#call("sit", bytesOf(JSON.stringify(seating)));
  }

  /** @param {string} message */
  tell(message) {
    return messagesIn(this.#call("tell", bytesOf(message)));
  }

  play() {
    return messagesIn(this.#call("play"));
  }

  get tickMs() {
    return this.#exports.tick_milliseconds();
  }

  /** @param {Call} name @param {Uint8Array} argument */
  #call(name, argument = new Uint8Array()) {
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
