// The end card.

import { colourOf, formatScore } from "./chrome.js";
import { byId, make, percent, setShown, setText, tint } from "./dom.js";
import { buttonsFor } from "./notice.js";

/** @import { Chrome, Seat } from "./chrome.js" */
/** @import { Action } from "./notice.js" */

/** @param {Seat} seat @param {{best: number, isRanked: boolean, isYours: boolean}} context */
function rankingRow(seat, { best, isRanked, isYours }) {
  const row = make(
    "li",
    {},
    make("span", { className: "placement", hidden: !isRanked }, String(seat.placement)),
    make("b", { className: "alias" }, seat.alias),
    make("span", { className: "tag", hidden: !isYours }, "You"),
    make("bdi", { className: "player" }, seat.player ?? ""),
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

  /** @param {Chrome} chrome @param {Seat | undefined} yours @param {Action[]} actions */
  render({ result, seats, hold }, yours, actions) {
    if (!result) return this.reset();
    setText(byId("again"), hold ? `Playing again in ${hold}` : "");
    if (this.#wasFinished) return;
    this.#wasFinished = true;
    const ranked = seats.toSorted((a, b) => (a.placement ?? 0) - (b.placement ?? 0));
    const best = Math.max(...seats.map((seat) => seat.score));
    const isRanked = seats.some(({ placement }) => placement !== 1);
    const winners = seats.filter((seat) => seat.win);
    tint(this.#card, winners.length === 1 ? colourOf(winners[0]) : undefined);
    setText(byId("verdict"), result.headline);
    setText(byId("ending"), result.why);
    byId("ranking").replaceChildren(
      ...ranked.map((seat) => rankingRow(seat, { best, isRanked, isYours: seat === yours })),
    );
    byId("end-actions").replaceChildren(...buttonsFor(actions));
    setShown(this.#card, true);
  }
}
