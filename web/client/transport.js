// A replay's controls: the buttons, the scrubber with its beats, and the keys.

import { linkTo, linkedTick } from "./address.js";
import { eventColour, inWords, shareAt, timeAt } from "./chrome.js";
import { byId, make, percent, setPressed, setShown, setText, tint, typed } from "./dom.js";

/** @import { Chrome, GameEvent } from "./chrome.js" */

/** Each speed's label and command. */
const SPEEDS = /** @type {const} */ ([
  [0.5, "½×", "5"],
  [1, "1×", "1"],
  [2, "2×", "2"],
  [4, "4×", "4"],
  [8, "8×", "8"],
  [16, "16×", "6"],
]);
const BUTTON_COMMANDS = { restart: ",", back: "b", play: " ", finish: "e", loop: "r", skip: "f" };
/** @type {Record<string, string>} */
const KEY_COMMANDS = { " ": " ", k: " ", home: ",", end: "e", r: "r", f: "f" };
const JUMP_SECONDS = 5;
const CONFIRMATION_MS = 2000;

export class Transport {
  #scrub = typed("scrub", HTMLInputElement);
  #send;
  #speedButtons;
  /** @type {Chrome | undefined} */
  #chrome;
  /** @type {{wasPlaying: boolean} | undefined} */
  #drag;
  /** @type {GameEvent[]} */
  beats = [];

  /** @param {(command: string) => void} send */
  constructor(send) {
    this.#send = send;
    for (const [id, command] of Object.entries(BUTTON_COMMANDS)) {
      byId(id).onclick = () => send(command);
    }
    byId("forward").onclick = () => this.#step(1);
    byId("share").onclick = () => this.#share();
    this.#speedButtons = SPEEDS.map(([, label, command]) =>
      make("button", { onclick: () => send(command) }, label),
    );
    byId("speeds").append(...this.#speedButtons);
    this.#scrub.oninput = () => this.#seek(this.#scrub.valueAsNumber);
    this.#scrub.onpointerdown = () => (this.#drag = { wasPlaying: this.#chrome?.pl ?? false });
    addEventListener("pointerup", () => this.#endDrag());
    addEventListener("pointercancel", () => this.#endDrag());
    addEventListener("hashchange", () => this.followLink());
    // After a click, Space should mean play, and not the same button again.
    byId("footer").onclick = ({ detail }) => {
      if (detail > 0 && document.activeElement instanceof HTMLButtonElement) {
        document.activeElement.blur();
      }
    };
  }

  followLink() {
    const tick = linkedTick();
    if (tick !== undefined) this.#seek(tick);
  }

  /** @param {Chrome} chrome */
  update(chrome) {
    this.#chrome = chrome;
    if (chrome.beats) this.#placeBeats(chrome, chrome.beats);
    if (chrome.lulls) this.#placeLulls(chrome, chrome.lulls);
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    const { en, t, st, mx, pl, sp, lp, sk, seats, at } = chrome;
    setShown(byId("footer"), seats.length > 0);
    for (const id of ["transport", "scrub", "beats"]) setShown(byId(id), en);
    byId("future").style.left = percent(shareAt(chrome, t));
    if (!en) return;
    if (!this.#drag) Object.assign(this.#scrub, { min: st, max: mx, value: t });
    const counts = Object.entries(at ?? {}).filter(([, count]) => count !== null);
    const time = `${timeAt(chrome, t)} / ${timeAt(chrome, mx)}`;
    setText(byId("position"), [time, ...counts.map((named) => named.join(" "))].join(" · "));
    const action = pl ? "Pause" : "Play";
    if (byId("play").ariaLabel !== action) byId("play").ariaLabel = action;
    setPressed(byId("loop"), lp);
    setPressed(byId("skip"), sk);
    SPEEDS.forEach(([speed], index) => setPressed(this.#speedButtons[index], speed === sp));
  }

  /**
   * Obeys a key, and returns whether it was one of the transport's.
   * @param {KeyboardEvent} event
   */
  press({ key, shiftKey }) {
    if (!this.#chrome?.en) return false;
    const { t, tps, sp, st, mx } = this.#chrome;
    const stride = shiftKey ? JUMP_SECONDS * tps : 1;
    const command = KEY_COMMANDS[key.toLowerCase()];
    if (command) this.#send(command);
    else if (key === "ArrowLeft") this.#step(-stride);
    else if (key === "ArrowRight") this.#step(stride);
    else if (key === "[") this.#seek(this.beats.findLast((beat) => beat.t < t)?.t ?? st);
    else if (key === "]") this.#seek(this.beats.find((beat) => beat.t > t)?.t ?? mx);
    else if (key === "-") this.#send(SPEEDS.findLast(([speed]) => speed < sp)?.[2] ?? "");
    else if ("+=".includes(key)) this.#send(SPEEDS.find(([speed]) => speed > sp)?.[2] ?? "");
    else return false;
    return true;
  }

  /** @param {number} tick */
  #seek(tick) {
    this.#send(`s:${tick}`);
  }

  /** @param {number} ticks */
  #step(ticks) {
    if (this.#chrome) this.#seek(this.#chrome.t + ticks);
  }

  #endDrag() {
    const isAtEnd = this.#scrub.value === this.#scrub.max;
    if (this.#drag?.wasPlaying && !isAtEnd) this.#send("p");
    this.#drag = undefined;
  }

  async #share() {
    const button = byId("share");
    const link = linkTo(this.#chrome?.t ?? 0);
    try {
      await navigator.clipboard.writeText(link);
      setText(button, "Link copied");
    } catch {
      // Browsers keep the clipboard from framed pages, and from those on plain HTTP.
      setText(button, "See the address bar");
    }
    setTimeout(() => setText(button, "Link to this tick"), CONFIRMATION_MS);
  }

  /** @param {Chrome} chrome @param {GameEvent[]} beats */
  #placeBeats(chrome, beats) {
    this.beats = beats.toSorted((a, b) => a.t - b.t);
    const buttons = this.beats.map((beat) => {
      const title = `${timeAt(chrome, beat.t)} ${beat.text ?? inWords(beat.k)}`;
      const button = make("button", { title, ariaLabel: title, onclick: () => this.#seek(beat.t) });
      button.dataset.tick = String(beat.t);
      button.style.left = percent(shareAt(chrome, beat.t));
      return tint(button, eventColour(chrome.seats, beat));
    });
    byId("beats").replaceChildren(...buttons);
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
