// The play by play, newest first.

import { colourAt, timeAt } from "./chrome.js";
import { byId, make, setPressed, setShown, tint } from "./dom.js";

/** @import { Chrome, GameEvent, Order } from "./chrome.js" */
/** @typedef {GameEvent & {text: string, element?: HTMLElement}} Line */

/** The most that are kept of the key moments, and of all other lines. */
const MOST_LINES = 100;

/** @param {string} alias @param {Order} order */
function orderInWords(alias, { summary, note, excuse }) {
  if (excuse) return `A baseline plays for ${alias}, because ${excuse}: ${summary}`;
  return `${alias} orders ${summary}${note ? `: “${note}”` : ""}`;
}

export class Feed {
  #list = byId("feed");
  /** @type {Line[]} Oldest first. */
  #lines = [];
  /** @type {string[]} What each place was last heard to order. */
  #orders = [];
  #isStale = true;

  constructor() {
    const toggle = byId("show-orders");
    toggle.onclick = () => setPressed(toggle, !this.#list.classList.toggle("without-orders"));
  }

  /** @param {GameEvent[]} events */
  restart(events) {
    [this.#lines, this.#orders, this.#isStale] = [[], [], true];
    this.#add(events);
  }

  /** @param {Chrome} chrome @param {boolean} hasJumped Then its orders may be old ones. */
  update({ story = [], events, seats, t, st, at }, hasJumped) {
    this.#add([...story, ...events]);
    seats.forEach(({ alias, order, alive }, place) => {
      if (!order || !alive) return;
      const text = orderInWords(alias, order);
      const news = order.excuse ? `${at?.wave} ${at?.turn}` : text;
      if (news === this.#orders[place]) return;
      this.#orders[place] = news;
      if (hasJumped && t > st) return;
      this.#add([{ t, k: order.excuse ? "fallback" : "order", text, actor: place }]);
    });
  }

  /**
   * What has happened since a tick. If that is too much, key moments and the latest come first.
   * @param {number} tick
   * @param {number} most
   */
  newsSince(tick, most) {
    const news = this.#lines.filter(({ t, k }) => t > tick && k !== "order");
    const kept = news.toSorted((a, b) => Number(!!a.flag) - Number(!!b.flag)).slice(-most);
    return news.filter((line) => kept.includes(line)).map(({ text }) => text);
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    setShown(byId("commentary"), chrome.seats.length > 0);
    if (!this.#isStale) return;
    this.#isStale = false;
    for (const line of this.#lines.filter(({ element }) => !element)) {
      const time = make("time", {}, timeAt(chrome, line.t));
      const item = make("li", {}, time, make("bdi", {}, line.text));
      item.dataset.kind = line.flag ? "beat" : line.k;
      line.element = tint(item, colourAt(chrome, line.actor ?? line.loser));
    }
    this.#list.replaceChildren(...this.#lines.flatMap(({ element }) => element ?? []).reverse());
  }

  /** A story may repeat what has been heard already. @param {GameEvent[]} events */
  #add(events) {
    for (const { text, ...event } of events) {
      if (!text || this.#lines.some((line) => line.t === event.t && line.text === text)) continue;
      const place = this.#lines.findLastIndex(({ t }) => t <= event.t) + 1;
      this.#lines.splice(place, 0, { ...event, text });
      const alike = this.#lines.filter(({ flag }) => !flag === !event.flag);
      if (alike.length > MOST_LINES) this.#lines.splice(this.#lines.indexOf(alike[0]), 1);
      this.#isStale = true;
    }
  }
}
