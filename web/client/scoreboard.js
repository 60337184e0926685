// A card for each seat: who it is, how it stands, and what it has been told to do.

import { colourOf, formatScore, inWords, nameOf } from "./chrome.js";
import { byId, make, setPressed, setShown, setText, showText, tint } from "./dom.js";

/** @import { Chrome, Seat } from "./chrome.js" */
/** @import { Fog } from "./fog.js" */

/** @type {Record<string, string>} */
const KINDS = { scripted: "baseline", llm: "model", external: "program" };

/** @param {Seat} seat */
function policyOf({ name, policy, kind = "" }) {
  return policy && policy !== name ? policy : (KINDS[kind] ?? kind);
}

/**
 * For text that may be cut short on the card.
 * @param {HTMLElement} element
 * @param {string} text
 */
function setLongText(element, text) {
  if (element.title !== text) element.title = element.textContent = text;
}

class Card {
  #name = make("bdi", { className: "name" });
  #alias = make("span", { className: "alias" });
  #policy = make("bdi", { className: "policy" });
  #status = make("span", { className: "tag" });
  #score = make("strong", { className: "score", title: "Score" });
  #stats = make("p", { className: "stats" });
  #fallback = make("span", { className: "tag fallback" });
  #summary = make("span", { className: "summary" });
  #note = make("p", { className: "note", dir: "auto" });
  #fallbacks = make("span", { className: "fallbacks" });
  #order = make("p", { className: "order" }, this.#fallback, this.#summary, this.#fallbacks);
  #identity = [this.#name, this.#alias, this.#policy];
  #statsShown = "";
  fogButton = make("button", { className: "fog" }, "Fog");
  element = make(
    "li",
    { className: "seat panel" },
    make("p", { className: "who" }, ...this.#identity, this.#status, this.#score),
    make("div", { className: "what" }, this.#stats, this.fogButton),
    this.#order,
    this.#note,
  );

  /** @param {Seat} seat @param {boolean} isYours */
  render(seat, isYours) {
    const { order, alive, fallbacks } = seat;
    tint(this.element, colourOf(seat));
    this.element.classList.toggle("out", !alive);
    this.element.classList.toggle("yours", isYours);
    this.element.classList.toggle("terse", order === undefined);
    setLongText(this.#name, nameOf(seat));
    showText(this.#alias, seat.name ? seat.alias : "");
    setLongText(this.#policy, policyOf(seat));
    showText(this.#status, seat.win ? "Winner" : !alive ? "Out" : isYours ? "You" : "");
    setText(this.#score, formatScore(seat.score));
    this.#renderStats(seat);
    const cause = order?.cause ? `: ${inWords(order.cause)}` : "";
    showText(this.#fallback, order?.source === "fallback" ? `Fallback${cause}` : "");
    showText(this.#fallbacks, fallbacks ? `${fallbacks} fallback${fallbacks > 1 ? "s" : ""}` : "");
    setLongText(this.#summary, order?.summary ?? "No order yet");
    setLongText(this.#note, order?.note ?? "");
    this.fogButton.ariaLabel = `Show the fog of ${seat.alias}`;
  }

  /** @param {Seat} seat */
  #renderStats({ stats }) {
    if (this.#statsShown === String(stats)) return;
    this.#statsShown = String(stats);
    this.#stats.replaceChildren(
      ...stats.map(([name, value]) => make("span", {}, make("b", {}, `${value}`), ` ${name}`)),
    );
  }
}

export class Scoreboard {
  /** @type {Card[]} */
  #cards = [];
  #toggleFog;

  /** @param {(seat: number | undefined) => void} toggleFog */
  constructor(toggleFog) {
    this.#toggleFog = toggleFog;
  }

  /** @param {Chrome} chrome @param {Fog} fog */
  render({ seats, restricted = false }, fog) {
    if (this.#cards.length !== seats.length) {
      this.#cards = seats.map(() => new Card());
      byId("seats").replaceChildren(...this.#cards.map((card) => card.element));
    }
    seats.forEach((seat, place) => {
      const card = this.#cards[place];
      card.render(seat, restricted && seat.seat !== undefined);
      setShown(card.fogButton, fog.isAvailable);
      setPressed(card.fogButton, fog.seat === seat.seat);
      card.fogButton.onclick = () => this.#toggleFog(seat.seat);
    });
  }
}
