// What a tab remembers through a reload.

export class Memory {
  #subject;

  /** @param {string} [subject] Without one, nothing is remembered. */
  constructor(subject) {
    this.#subject = subject;
  }

  /** @param {string} name @param {unknown} value */
  keep(name, value) {
    this.#storage?.setItem(`${name} ${this.#subject}`, JSON.stringify(value));
  }

  /** @param {string} name */
  recall(name) {
    return JSON.parse(this.#storage?.getItem(`${name} ${this.#subject}`) ?? "null") ?? undefined;
  }

  get #storage() {
    try {
      return this.#subject ? sessionStorage : undefined;
    } catch {
      // A sandboxed frame has none.
      return undefined;
    }
  }
}
