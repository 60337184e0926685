// The lead graph: the game's own lines for a replay, and each seat's first counter when live.

import { colourOf, inWords, shareAt, soleMember } from "./chrome.js";
import { byId, make, tint, typed } from "./dom.js";

/** @import { Chrome, Lead } from "./chrome.js" */
/** @typedef {{label: string, colour: string}} Series */

const SPARE_COLOURS = ["#5fd6a4", "#ff8a5c", "#8fb4ff", "#e6d06b"];
/** A long live game forgets every second point, so that the graph's cost is bounded. */
const MOST_LIVE_POINTS = 1000;

export class Graph {
  #svg = typed("graph", SVGSVGElement);
  /** @type {Lead | undefined} */
  #lead;
  /** @type {number[][]} Rows of a tick and each seat's counter. */
  #history = [];
  #isStale = true;

  reset() {
    [this.#lead, this.#history, this.#isStale] = [undefined, [], true];
  }

  /** @param {Chrome} chrome */
  update({ lead, en, ph, t, st, tps, seats }) {
    if (lead) [this.#lead, this.#isStale] = [lead, true];
    const lastTick = this.#history.at(-1)?.[0] ?? st;
    if (en || ph === "lobby" || t < lastTick + tps / 2) return;
    if (this.#history.length >= MOST_LIVE_POINTS) {
      this.#history = this.#history.filter((_, index) => index % 2 === 0);
    }
    this.#history.push([t, ...seats.map(({ stats, score }) => stats[0]?.[1] ?? score)]);
    this.#isStale = true;
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    if (!this.#isStale) return;
    this.#isStale = false;
    const { seats } = chrome;
    if (!this.#lead) {
      const series = seats.map((seat) => ({ label: seat.alias, colour: colourOf(seat) }));
      return this.#plot(chrome, seats[0]?.stats[0]?.[0] ?? "score", series, this.#history, true);
    }
    const { teams, pts } = this.#lead;
    const owners = teams.map((team) => soleMember(seats, team));
    const series = owners.map((owner, index) => ({
      label: owner?.alias ?? inWords(teams[index]),
      colour: owner ? colourOf(owner) : SPARE_COLOURS[index % SPARE_COLOURS.length],
    }));
    // Values from before the first tick was played would only flatten the rest.
    const rows = pts.slice(
      Math.max(
        0,
        pts.findLastIndex(([tick]) => tick <= chrome.st + 1),
      ),
    );
    rows.push(...pts.slice(-1).map(([, ...values]) => [chrome.mx, ...values]));
    // Lines that are not rivals measure different things, so each has a scale of its own.
    const areRivals = owners.every(Boolean);
    this.#plot(chrome, areRivals ? "lead" : "", series, rows, areRivals);
  }

  /**
   * @param {Chrome} chrome
   * @param {string} title
   * @param {Series[]} series
   * @param {number[][]} rows
   * @param {boolean} shareScale
   */
  #plot(chrome, title, series, rows, shareScale) {
    const { width, height } = this.#svg.viewBox.baseVal;
    const columns = series.map((_, index) => rows.map((row) => row[index + 1]));
    const lines = series.map(({ colour }, index) => {
      const scale = shareScale ? columns.flat() : columns[index];
      const low = scale.reduce((a, b) => Math.min(a, b), Infinity);
      const span = scale.reduce((a, b) => Math.max(a, b), low) - low || 1;
      const steps = rows.map(([tick], row) => {
        const x = (shareAt(chrome, tick) * width).toFixed(1);
        const y = (height * (1 - (columns[index][row] - low) / span)).toFixed(1);
        return row === 0 ? `M${x} ${y}` : `H${x}V${y}`;
      });
      const line = document.createElementNS("http://www.w3.org/2000/svg", "path");
      line.setAttribute("d", steps.join(""));
      return tint(line, colour);
    });
    this.#svg.replaceChildren(...lines);
    const keys = series.map(({ label, colour }) => tint(make("span", {}, label), colour));
    byId("legend").replaceChildren(title, ...keys);
  }
}
