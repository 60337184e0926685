// A person's seat: the game asks for an order and a form gives it, or else they steer by hand.

import { formatScore, formatSeconds, turnInWords } from "./chrome.js";
import { byId, make, setPressed, setShown, setText, showText, typed } from "./dom.js";
import { OrderForm } from "./form.js";
import { Hand } from "./hand.js";

/** @import { Chrome, Seat } from "./chrome.js" */
/** @import { FormMessage } from "./form.js" */
/** @import { ControlsMessage } from "./hand.js" */
/** @import { Link } from "./link.js" */
/** @import { Memory } from "./memory.js" */
/** @import { Show } from "./show.js" */

/**
 * @typedef {object} Decision
 * @property {"decision"} type
 * @property {number} id
 * @property {number} turn
 * @property {number} deadline_ms 0 if the game waits for ever.
 * @property {string | null} [error] Why the last answer was refused.
 *
 * @typedef {Decision | FormMessage | ControlsMessage | {type: "taken", repairs: string[]}} Message
 * @typedef {{t: number, counters: [string, number][]}} Moment
 */

const COUNTDOWN_MS = 250;
const MOST_NEWS = 3;

/** @param {Seat} seat @returns {[string, number][]} */
const countersOf = ({ score, stats }) => [["score", score], ...stats];

/** @param {[string, number][]} before @param {[string, number][]} after */
function changesBetween(before, after) {
  return after.flatMap(([name, value], index) => {
    const change = value - (before[index]?.[1] ?? value);
    const size = Number.isInteger(change) ? Math.abs(change) : formatScore(Math.abs(change));
    return Number(size) === 0 ? [] : `${name} ${change > 0 ? "+" : "−"}${size}`;
  });
}

export class SeatPanel {
  #show;
  #memory;
  #panel = typed("seat-panel", HTMLFormElement);
  #repeat = typed("repeat", HTMLInputElement);
  #ended = new AbortController();
  /** @type {Link | undefined} */
  #link;
  #form;
  #hand;
  /** @type {FormMessage | undefined} */
  #offer;
  /** @type {Decision | undefined} One that waits for its picture, at which the form points. */
  #pending;
  /** @type {{id: number, title: string, deadline: number} | undefined} */
  #asked;
  /** @type {Moment | undefined} */
  #lastOrder;

  /** @param {Show} show @param {Memory} memory */
  constructor(show, memory) {
    const { signal } = this.#ended;
    this.#show = show;
    this.#memory = memory;
    this.#form = new OrderForm(memory.recall("draft"), (draft) => memory.keep("draft", draft));
    this.#hand = new Hand((message) => this.#send(message), signal);
    this.#lastOrder = memory.recall("lastOrder");
    this.#repeat.checked = false;
    showText(byId("refusal"), "");
    this.#panel.onsubmit = (event) => {
      event.preventDefault();
      this.#answer();
    };
    byId("give-orders").onclick = () => this.#send({ type: "steer", on: false });
    byId("steer").onclick = () => this.#takeControl();
    byId("board").onclick = (click) => this.#hand.isSteering || this.#form.takeClick(click);
    show.addEventListener("render", () => this.#render(), { signal });
    const countdown = setInterval(() => this.#render(), COUNTDOWN_MS);
    signal.onabort = () => clearInterval(countdown);
    document.body.classList.add("seated");
  }

  /** @param {Link} link */
  attend(link) {
    this.#link = link;
  }

  lose() {
    this.#link = this.#asked = this.#pending = undefined;
  }

  close() {
    this.#ended.abort();
    this.#form.close();
    byId("board").onclick = null;
    setShown(this.#panel, false);
    document.body.classList.remove("seated");
  }

  /** @param {Message} message */
  hear(message) {
    if (message.type === "form") this.#offer = message;
    if (message.type === "decision") this.#pending = message;
    if (message.type === "controls") this.#hand.update(message);
    if (message.type === "taken" && message.repairs.length > 0) {
      this.#complain(`The game changed your order: ${message.repairs.join("; ")}.`);
    }
    this.#render();
  }

  /** @param {object} message */
  #send(message) {
    this.#link?.send(JSON.stringify(message));
  }

  /** @param {string} text */
  #complain(text) {
    showText(byId("refusal"), text);
    this.#repeat.checked = false;
  }

  /** @param {Decision} decision @param {FormMessage} offer */
  #ask({ id, turn, deadline_ms, error }, offer) {
    const title = `Your order for ${turnInWords({ wave: offer.wave, turn })}`;
    this.#asked = { id, title, deadline: deadline_ms ? performance.now() + deadline_ms : Infinity };
    const lapsed = this.#form.update(offer);
    setText(byId("view"), JSON.stringify(JSON.parse(offer.view), null, 1));
    setText(byId("rules"), offer.rules);
    this.#tellNews();
    if (error) this.#complain(`That order was refused: ${error}`);
    else if (lapsed.length > 0) this.#complain(`No longer possible, so changed: ${lapsed}.`);
    if (this.#repeat.checked) this.#panel.requestSubmit();
  }

  #tellNews() {
    const [{ feed, yours }, list] = [this.#show, byId("news")];
    const then = this.#lastOrder;
    if (!then || !yours) return list.replaceChildren();
    const changes = changesBetween(then.counters, countersOf(yours)).join(", ");
    const lines = [
      `Since your last order: ${changes || "no change for you"}.`,
      ...feed.newsSince(then.t, MOST_NEWS),
    ];
    list.replaceChildren(...lines.map((line) => make("li", {}, line)));
  }

  #answer() {
    const { chrome, yours } = this.#show;
    if (!this.#asked || !chrome || !yours) return;
    const { id } = this.#asked;
    this.#asked = undefined;
    this.#lastOrder = { t: chrome.t, counters: countersOf(yours) };
    this.#memory.keep("lastOrder", this.#lastOrder);
    showText(byId("refusal"), "");
    this.#send({ type: "action", id, action: this.#form.give() });
    this.#render();
  }

  /** The open turn still needs its order, which the pilot follows if control is handed back. */
  #takeControl() {
    if (this.#asked) this.#panel.requestSubmit();
    if (!this.#asked) this.#send({ type: "steer", on: true });
    byId("steer").blur();
  }

  /** @param {Chrome} chrome */
  #prompt(chrome) {
    if (this.#hand.isSteering) return this.#hand.isPaused ? "Make a move to play" : "You steer";
    if (this.#asked) {
      const seconds = Math.ceil((this.#asked.deadline - performance.now()) / 1000);
      return this.#asked.title + (seconds === Infinity ? "" : ` · ${formatSeconds(seconds)}`);
    }
    if (chrome.ph !== "playing") return "Play is about to begin…";
    return chrome.awaited ? "Your order is in. Waiting…" : "Playing until your next turn…";
  }

  #render() {
    const { chrome, yours } = this.#show;
    if (!chrome || !yours) return;
    if (this.#pending && this.#offer) {
      const decision = this.#pending;
      this.#pending = undefined;
      this.#ask(decision, this.#offer);
    }
    if (this.#asked && this.#asked.deadline <= performance.now()) this.#asked = undefined;
    const { isSteering, isPaused, isOffered } = this.#hand;
    // The turn opened just before control was taken.
    if (isSteering && this.#asked) return this.#answer();
    // In a game that has rounds, a seat that has fallen may be waited for again.
    const isPlaying = !chrome.finished && Boolean(yours.alive || yours.awaited || this.#asked);
    const isYourMove = isPlaying && (isSteering ? isPaused : this.#asked !== undefined);
    this.#show.awaitYou(isYourMove);
    setText(byId("prompt"), this.#prompt(chrome));
    setShown(this.#panel, isPlaying);
    setShown(byId("modes"), isOffered);
    setPressed(byId("give-orders"), !isSteering);
    setPressed(byId("steer"), isSteering);
    setShown(byId("ordering"), !isSteering && this.#offer !== undefined);
    this.#form.showOnBoard(isPlaying && !isSteering);
    this.#hand.setEnabled(isPlaying);
    this.#panel.classList.toggle("asked", isYourMove);
    // Not `disabled`, which would take the keyboard's focus away at every turn.
    byId("give").ariaDisabled = String(!this.#asked);
  }
}
