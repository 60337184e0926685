// A card for each seat: who it is, how it stands, and what it has been told to do.

import { colourOf, formatScore } from "./chrome.js";
import { byId, make, setPressed, setShown, setText, showText, tint } from "./dom.js";

/** @import { Chrome, Seat } from "./chrome.js" */

/** @param {Chrome} chrome @param {Seat} seat */
function summaryOf({ at }, { fate, order }) {
  const hasBegun = typeof at?.turn === "number";
  return fate ?? order?.summary ?? (hasBegun ? "Steered directly" : "No order yet");
}

/** The note, then whatever else the seat has to say. @param {Seat} seat */
function remarksOf({ order, marks = [], alive }) {
  const excuse = order?.excuse && `A baseline plays, because ${order.excuse}.`;
  const captions = marks.filter(({ at }) => !at).map(({ text }) => text);
  return alive ? [excuse || order?.note, ...captions].filter(Boolean).join(" · ") : "";
}

class Card {
  #alias = make("b", { className: "alias" });
  #you = make("span", { className: "tag" }, "You");
  #player = make("bdi", { className: "player" });
  #status = make("span", { className: "tag status" });
  #score = make("strong", { className: "score", title: "Score" });
  #stats = make("p", { className: "stats" });
  #fallback = make("span", { className: "tag fallback" }, "Fallback");
  #summary = make("span", { className: "summary" });
  #note = make("span", { className: "note", dir: "auto" });
  #fallbacks = make("span", { className: "fallbacks" });
  #said = make(
    "button",
    { className: "said", ariaExpanded: "false", title: "Show or hide the whole text" },
    make("span", { className: "order" }, this.#fallback, this.#summary, this.#fallbacks),
    this.#note,
  );
  #statsShown = "";
  eyesButton = make("button", { className: "eyes" }, "Its view");
  element = make(
    "li",
    { className: "seat panel" },
    make(
      "p",
      { className: "who" },
      this.#alias,
      this.#you,
      this.#player,
      this.#status,
      this.#score,
    ),
    make("div", { className: "what" }, this.#stats, this.eyesButton),
    this.#said,
  );

  constructor() {
    this.#said.onclick = () => {
      this.#said.ariaExpanded = String(this.element.classList.toggle("open"));
    };
  }

  /** @param {Chrome} chrome @param {Seat} seat @param {boolean} isYours */
  render(chrome, seat, isYours) {
    const { order, alive, fallbacks, fate, win, awaited } = seat;
    tint(this.element, colourOf(seat));
    this.element.classList.toggle("out", !alive);
    this.element.classList.toggle("yours", isYours);
    setText(this.#alias, seat.alias);
    setShown(this.#you, isYours);
    setText(this.#player, seat.player ?? "");
    const status = win ? "Winner" : !alive ? "Out" : awaited && !isYours ? "Thinking" : "";
    showText(this.#status, status);
    setText(this.#score, formatScore(seat.score));
    this.#renderStats(seat);
    setShown(this.#said, order !== undefined || fate !== undefined);
    setShown(this.#fallback, alive && order?.source === "fallback");
    showText(this.#fallbacks, fallbacks ? `fallbacks ${fallbacks}` : "");
    setText(this.#summary, summaryOf(chrome, seat));
    setText(this.#note, remarksOf(seat));
    this.eyesButton.ariaLabel = `Show what ${seat.alias} sees`;
  }

  /** The name comes first, so that it reads well with any number. @param {Seat} seat */
  #renderStats({ stats }) {
    if (this.#statsShown === String(stats)) return;
    this.#statsShown = String(stats);
    this.#stats.replaceChildren(
      ...stats.map(([name, value]) => make("span", {}, `${name} `, make("b", {}, `${value}`))),
    );
  }
}

export class Scoreboard {
  /** @type {Card[]} */
  #cards = [];
  #toggleEyes;

  /** @param {(seat: number | undefined) => void} toggleEyes */
  constructor(toggleEyes) {
    this.#toggleEyes = toggleEyes;
  }

  /** @param {Chrome} chrome @param {Seat | undefined} yours */
  render(chrome, yours) {
    const { seats, restricted, eyes } = chrome;
    if (this.#cards.length !== seats.length) {
      this.#cards = seats.map(() => new Card());
      byId("seats").replaceChildren(...this.#cards.map((card) => card.element));
    }
    seats.forEach((seat, place) => {
      const card = this.#cards[place];
      card.render(chrome, seat, seat === yours);
      setShown(card.eyesButton, !restricted && !yours);
      setPressed(card.eyesButton, eyes === seat.seat);
      card.eyesButton.onclick = () => this.#toggleEyes(seat.seat);
    });
  }
}
