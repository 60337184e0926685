// The play by play, newest first.

import { eventColour, timeAt } from "./chrome.js";
import { byId, make, setShown, tint } from "./dom.js";

/** @import { Chrome, GameEvent } from "./chrome.js" */

const MOST_LINES = 40;

export class Feed {
  #list = byId("feed");
  /** @type {GameEvent[]} Those not yet on the page. */
  #pending = [];

  /** @param {GameEvent[]} events */
  add(events) {
    this.#pending = [...this.#pending, ...events.filter(({ text }) => text)].slice(-MOST_LINES);
  }

  /** @param {GameEvent[]} events */
  restart(events) {
    this.#list.replaceChildren();
    this.#pending = [];
    this.add(events);
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    setShown(byId("commentary"), chrome.seats.length > 0 && !chrome.restricted);
    for (const event of this.#pending.splice(0)) {
      const time = make("time", {}, timeAt(chrome, event.t));
      const line = make("li", {}, time, make("bdi", {}, event.text ?? ""));
      this.#list.prepend(tint(line, eventColour(chrome.seats, event)));
    }
    while (this.#list.children.length > MOST_LINES) this.#list.lastElementChild?.remove();
  }
}
