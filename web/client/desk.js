// A person's seat: the game asks for an order, and a form gives it.

import { formatSeconds } from "./chrome.js";
import { byId, setShown, setText, showText, typed } from "./dom.js";
import { OrderForm } from "./form.js";
import { showNotice } from "./notice.js";
import { READY, chat } from "./sprites.js";
import { connect } from "./watch.js";

/** @import { Schema } from "./form.js" */
/** @import { Show } from "./show.js" */

/**
 * @typedef {object} Decision
 * @property {number} id
 * @property {number} turn
 * @property {number} deadline_ms 0 if the game waits for ever.
 * @property {unknown} view
 * @property {string} system
 * @property {Schema} schema
 * @property {string} [error] Why the last answer was refused.
 */

const REGISTRATION = { type: "register", kind: "external", policy: "human", broadcast: true };
const COUNTDOWN_MS = 250;

export class Desk {
  #show;
  #desk = typed("desk", HTMLFormElement);
  #repeat = typed("repeat", HTMLInputElement);
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {OrderForm | undefined} It lasts from turn to turn, so it starts from the last order. */
  #form;
  /** @type {{id: number, turn: number, deadline: number} | undefined} */
  #asked;

  /** @param {Show} show */
  constructor(show) {
    this.#show = show;
    this.#desk.onsubmit = (event) => {
      event.preventDefault();
      this.#answer();
    };
    setInterval(() => this.#render(), COUNTDOWN_MS);
  }

  offerSeat() {
    const text = "You give this seat's orders, and see only what it sees.";
    showNotice("Play it yourself", { text, action: ["Take the seat", () => this.#sit()] });
    byId("notice-action").focus();
  }

  #sit() {
    /** @type {Decision | undefined} */
    let pending;
    // The form starts from the last order and points at the board, so it waits for the picture.
    const askOnceSeen = () => {
      if (!pending || !this.#show.chrome?.seats.length) return;
      this.#ask(pending);
      pending = undefined;
    };
    const socket = connect(this.#show, {
      onFrame: () => {
        socket.send(READY);
        askOnceSeen();
      },
      onText: (text) => {
        const message = JSON.parse(text);
        if (message.type === "decision") pending = message;
        askOnceSeen();
      },
      onLost: () => {
        this.#asked = undefined;
        showNotice("The seat is not connected", {
          text: "The game may be over, or another page may hold the seat.",
          action: ["Take the seat", () => this.#sit()],
          isFailure: true,
        });
      },
    });
    socket.addEventListener("open", () => socket.send(chat(JSON.stringify(REGISTRATION))));
    this.#socket = socket;
    showNotice("Taking the seat…");
  }

  /** @param {Decision} decision */
  #ask({ id, turn, deadline_ms, view, system, schema, error }) {
    const standing = this.#show.chrome?.seats.find(({ order }) => order)?.order?.order;
    this.#form ??= new OrderForm(schema, standing ?? {});
    this.#asked = { id, turn, deadline: deadline_ms ? performance.now() + deadline_ms : Infinity };
    setText(byId("view"), JSON.stringify(view, null, 1));
    setText(byId("rules"), system);
    showText(byId("refusal"), error ? `That order was refused: ${error}` : "");
    this.#render();
    if (this.#repeat.checked && !error) this.#desk.requestSubmit();
  }

  #answer() {
    if (!this.#asked || !this.#form) return;
    const answer = { type: "action", id: this.#asked.id, action: this.#form.read() };
    this.#socket?.send(JSON.stringify(answer));
    this.#asked = undefined;
    this.#render();
  }

  #render() {
    const msLeft = (this.#asked?.deadline ?? 0) - performance.now();
    if (msLeft <= 0) this.#asked = undefined;
    const limit = msLeft === Infinity ? "" : ` · ${formatSeconds(Math.ceil(msLeft / 1000))}`;
    const prompt = this.#asked && `Your order for turn ${this.#asked.turn}${limit}`;
    setText(byId("prompt"), prompt ?? "Playing until your next turn…");
    setShown(this.#desk, this.#form !== undefined && !this.#show.chrome?.finished);
    this.#desk.classList.toggle("asked", prompt !== undefined);
    // Not `disabled`, which would take the keyboard's focus away at every turn.
    byId("give").ariaDisabled = String(!prompt);
  }
}
