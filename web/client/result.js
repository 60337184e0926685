// The end card.

import { colourOf, formatScore, inWords, nameOf } from "./chrome.js";
import { byId, make, percent, setShown, setText, showText, tint } from "./dom.js";

/** @import { Chrome, Seat } from "./chrome.js" */

/** @param {Chrome} chrome */
function verdictOf({ seats, over }) {
  const winners = seats.filter((seat) => seat.win);
  if (seats.every((seat) => seat.team === seats[0].team)) {
    return [winners.length > 0 ? "The team wins" : "The team is beaten"];
  }
  if (winners.length === 1) return [make("bdi", {}, nameOf(winners[0])), " wins"];
  return [winners.length > 0 || over?.draw ? "A draw" : "No winner"];
}

/** @param {Seat} seat @param {number} best */
function rankingRow(seat, best) {
  const row = make(
    "li",
    {},
    make("bdi", { className: "name" }, nameOf(seat)),
    make("span", { className: "alias" }, seat.name ? seat.alias : ""),
    make("strong", {}, formatScore(seat.score)),
  );
  row.style.setProperty("--share", percent(best > 0 ? Math.max(0, seat.score) / best : 0));
  return tint(row, colourOf(seat));
}

export class EndCard {
  #card = byId("end");
  #wasFinished = false;

  constructor() {
    byId("close-end").onclick = () => setShown(this.#card, false);
  }

  reset() {
    this.#wasFinished = false;
    setShown(this.#card, false);
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    if (!chrome.finished) return this.reset();
    setText(byId("again"), chrome.hold ? `Playing again in ${chrome.hold}` : "");
    if (this.#wasFinished) return;
    this.#wasFinished = true;
    const ranked = chrome.seats.toSorted(
      (a, b) => Number(b.win) - Number(a.win) || b.score - a.score,
    );
    const best = Math.max(...ranked.map((seat) => seat.score));
    const hasOneWinner = ranked.filter((seat) => seat.win).length === 1;
    tint(this.#card, hasOneWinner ? colourOf(ranked[0]) : undefined);
    byId("verdict").replaceChildren(...verdictOf(chrome));
    showText(byId("ending"), inWords(chrome.over?.endRule ?? ""));
    byId("ranking").replaceChildren(...ranked.map((seat) => rankingRow(seat, best)));
    setShown(this.#card, true);
  }
}
