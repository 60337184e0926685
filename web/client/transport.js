// A replay's controls: the buttons, the scrubber, and the keys.

import { linkTo, linkedTick } from "./address.js";
import { isRealTime, offsetOf, shareAt, timeAt, turnInWords } from "./chrome.js";
import { byId, make, percent, setPressed, setShown, setText, typed } from "./dom.js";
import { placeFlags } from "./flags.js";

/** @import { Chrome, GameEvent } from "./chrome.js" */

/** Each speed's label and command. */
const SPEEDS = /** @type {const} */ ([
  [0.25, "¼×", "7"],
  [0.5, "½×", "5"],
  [1, "1×", "1"],
  [2, "2×", "2"],
  [3, "3×", "3"],
  [4, "4×", "4"],
  [8, "8×", "8"],
  [16, "16×", "6"],
]);
// Every step is relative to the playhead, which may be ahead of the last frame that has come.
const BUTTON_COMMANDS = {
  restart: ",",
  back: "b",
  play: " ",
  forward: "n",
  finish: "e",
  loop: "r",
  skip: "f",
};
/** @type {Record<string, string>} */
const KEY_COMMANDS = {
  ...Object.fromEntries([..." rf[]-+="].map((key) => [key, key])),
  k: " ",
  home: ",",
  end: "e",
  arrowleft: "b",
  arrowright: "n",
};
/** @type {Record<string, string>} */
const SHIFTED_COMMANDS = { arrowleft: "B", arrowright: "." };
const CONFIRMATION_MS = 2000;

export class Transport {
  #scrub = typed("scrub", HTMLInputElement);
  #speed = typed("speed", HTMLSelectElement);
  #send;
  /** @type {Chrome | undefined} */
  #chrome;
  /** @type {{wasPlaying: boolean} | undefined} */
  #drag;
  /** @type {GameEvent[]} */
  #beats = [];

  /** @param {(command: string) => void} send */
  constructor(send) {
    this.#send = send;
    for (const [id, command] of Object.entries(BUTTON_COMMANDS)) {
      byId(id).onclick = () => send(command);
    }
    byId("share").onclick = () => this.#share();
    this.#speed.append(...SPEEDS.map(([, label, command]) => new Option(label, command)));
    this.#speed.onchange = () => {
      send(this.#speed.value);
      this.#speed.blur();
    };
    this.#scrub.oninput = () => this.seek(this.#scrub.valueAsNumber);
    this.#scrub.onpointerdown = () => (this.#drag = { wasPlaying: this.#chrome?.pl ?? false });
    addEventListener("pointerup", () => this.#endDrag());
    addEventListener("pointercancel", () => this.#endDrag());
    addEventListener("hashchange", () => this.#followLink());
  }

  /** Sets a replay that has just opened to its game's pace, and to the tick in the address. */
  begin(/** @type {Chrome} */ { pace, sp }) {
    const command = SPEEDS.find(([speed]) => speed === pace)?.[2];
    if (command && pace !== sp) this.#send(command);
    this.#followLink();
  }

  /** @param {number} tick As the game counts. */
  seek(tick) {
    if (this.#chrome?.en) this.#send(`s:${tick + offsetOf(this.#chrome)}`);
  }

  /** Puts the tick in the address, so that the replay opens there again. */
  pauseAndKeepPlace() {
    const tick = this.#chrome?.at?.tick ?? 0;
    this.seek(tick);
    linkTo(tick);
  }

  /** @param {Chrome} chrome */
  beatsUpTo({ t, en }) {
    return en ? this.#beats.filter((beat) => beat.t <= t) : [];
  }

  /** @param {Chrome} chrome */
  update(chrome) {
    this.#chrome = chrome;
    if (chrome.beats) {
      this.#beats = chrome.beats.toSorted((a, b) => a.t - b.t);
      placeFlags(chrome, this.#beats, (tick) => this.seek(tick));
    }
    if (chrome.lulls) this.#placeLulls(chrome, chrome.lulls);
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    const { en, t, st, mx, pl, sp, lp, sk, seats } = chrome;
    setShown(byId("footer"), seats.length > 0);
    for (const id of ["transport", "scrub", "beats", "lulls"]) setShown(byId(id), en);
    byId("future").style.left = percent(shareAt(chrome, t));
    if (!en) return;
    const [min, max, tick] = [st, mx, t].map((it) => it - offsetOf(chrome));
    if (!this.#drag) Object.assign(this.#scrub, { min, max, value: tick });
    const time = isRealTime(chrome) ? `${timeAt(chrome, t)} / ${timeAt(chrome, mx)}` : "";
    const turn = turnInWords(chrome.at);
    const parts = [time, `tick ${tick}`, turn && `orders of ${turn}`];
    setText(byId("position"), parts.filter(Boolean).join(" · "));
    const action = pl ? "Pause" : "Play";
    if (byId("play").ariaLabel !== action) byId("play").ariaLabel = action;
    setPressed(byId("loop"), lp);
    setPressed(byId("skip"), sk);
    if (document.activeElement !== this.#speed) {
      this.#speed.selectedIndex = SPEEDS.findIndex(([speed]) => speed === sp);
    }
  }

  /**
   * Obeys a key, and returns whether it was one of the transport's.
   * @param {KeyboardEvent} event
   */
  press({ key, shiftKey }) {
    const name = key.toLowerCase();
    const command = (shiftKey && SHIFTED_COMMANDS[name]) || KEY_COMMANDS[name];
    if (!command || !this.#chrome?.en) return false;
    this.#send(command);
    return true;
  }

  #followLink() {
    const tick = this.#chrome?.en ? linkedTick(offsetOf(this.#chrome)) : undefined;
    if (tick === undefined) return;
    this.seek(tick);
    linkTo(tick);
  }

  #endDrag() {
    const isAtEnd = this.#scrub.value === this.#scrub.max;
    if (this.#drag?.wasPlaying && !isAtEnd) this.#send("p");
    this.#drag = undefined;
  }

  async #share() {
    const button = byId("share");
    const link = linkTo(this.#chrome?.at?.tick ?? 0);
    try {
      await navigator.clipboard.writeText(link);
      setText(button, "Link copied");
      setTimeout(() => setText(button, "Link to this tick"), CONFIRMATION_MS);
    } catch {
      // Browsers keep the clipboard from framed pages, and from those on plain HTTP.
      const field = typed("link", HTMLInputElement);
      field.value = link;
      typed("linking", HTMLDialogElement).showModal();
      field.select();
    }
  }

  /** @param {Chrome} chrome @param {[number, number][]} lulls */
  #placeLulls(chrome, lulls) {
    const spans = lulls.map(([first, last]) => {
      const span = make("span");
      span.style.left = percent(shareAt(chrome, first));
      span.style.right = percent(1 - shareAt(chrome, last));
      return span;
    });
    byId("lulls").replaceChildren(...spans);
  }
}
