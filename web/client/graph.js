// The lead graph: the game's own lines for a replay, and each seat's first counter when live.

import { colourOf, inWords, shareAt } from "./chrome.js";
import { byId, make, makeSvg, setText, tint, typed } from "./dom.js";

/** @import { Chrome, Lead } from "./chrome.js" */

/**
 * @typedef {object} Line
 * @property {string} label
 * @property {string} colour
 * @property {number[][]} rows Each is a tick, a value, and perhaps the value's error.
 *
 * @typedef {{title: string, lines: Line[], sharesScale: boolean}} Plot
 */

const SPARE_COLOURS = ["#5fd6a4", "#ff8a5c", "#8fb4ff", "#e6d06b"];
/** A long live game forgets every second point, so that the graph's cost is bounded. */
const MOST_LIVE_POINTS = 1000;
const SCALE = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** @param {number[][]} table Rows of a tick and each line's value. @param {number} line */
const columnOf = (table, line) => table.map((row) => [row[0], row[line + 1]]);

/** @param {Line[]} lines */
function rangeOf(lines) {
  const rows = lines.flatMap((line) => line.rows);
  const low = rows.reduce(
    (least, [, value, error = 0]) => Math.min(least, value - error),
    Infinity,
  );
  return [low, rows.reduce((most, [, value, error = 0]) => Math.max(most, value + error), low)];
}

/** @param {Chrome} chrome @param {Lead} lead @returns {Plot} */
function leadPlot({ seats, st, mx }, { teams, pts, places, title }) {
  // Values from before the first tick was played would only flatten the rest.
  const first = pts.findLastIndex(([tick]) => tick <= st + 1);
  const table = pts.slice(Math.max(0, first));
  table.push(...pts.slice(-1).map(([, ...values]) => [mx, ...values]));
  const lines = places.map((place, index) => ({
    label: place === null ? inWords(teams[index]) : seats[place].alias,
    colour: place === null ? SPARE_COLOURS[index % SPARE_COLOURS.length] : colourOf(seats[place]),
    rows: columnOf(table, index),
  }));
  // Lines that are not rivals measure different things, so each has a scale of its own.
  return { title, lines, sharesScale: !places.includes(null) };
}

export class Graph {
  #svg = typed("graph", SVGSVGElement);
  /** @type {Plot | undefined} A whole replay's. */
  #plot;
  /** @type {number[][]} Rows of a tick and each seat's counter. */
  #history = [];
  #isStale = true;

  reset() {
    [this.#plot, this.#history, this.#isStale] = [undefined, [], true];
  }

  /** @param {Plot} plot */
  replace(plot) {
    [this.#plot, this.#isStale] = [plot, true];
  }

  /** @param {Chrome} chrome */
  update(chrome) {
    const { lead, en, ph, t, tps, seats } = chrome;
    if (lead) this.replace(leadPlot(chrome, lead));
    const lastTick = this.#history.at(-1)?.[0] ?? -Infinity;
    if (en || ph === "lobby" || t < lastTick + tps / 2) return;
    if (this.#history.length >= MOST_LIVE_POINTS) {
      this.#history = this.#history.filter((_, index) => index % 2 === 0);
    }
    this.#history.push([t, ...seats.map(({ stats, score }) => stats[0]?.[1] ?? score)]);
    this.#isStale = true;
  }

  /** @param {Chrome} chrome */
  render(chrome) {
    if (!this.#isStale || chrome.seats.length === 0) return;
    this.#isStale = false;
    const { title, lines, sharesScale } = this.#plot ?? this.#livePlot(chrome);
    const ranges = lines.map((line) => rangeOf(sharesScale ? lines : [line]));
    const paths = lines.flatMap((line, index) => this.#pathsOf(chrome, line, ranges[index]));
    this.#svg.replaceChildren(...paths);
    const bounds = ranges.map((range) => range.filter(Number.isFinite).map(SCALE.format));
    const keys = lines.map(({ label, colour }, index) => {
      const text = sharesScale ? label : `${label} ${bounds[index].join(" to ")}`;
      return tint(make("span", {}, text), colour);
    });
    byId("legend").replaceChildren(make("b", {}, title), ...keys);
    setText(byId("low"), (sharesScale && bounds[0][0]) || "");
    setText(byId("high"), (sharesScale && bounds[0][1]) || "");
  }

  /** @param {Chrome} chrome @returns {Plot} */
  #livePlot({ seats }) {
    const lines = seats.map((seat, index) => ({
      label: seat.alias,
      colour: colourOf(seat),
      rows: columnOf(this.#history, index),
    }));
    return { title: seats[0].stats[0]?.[0] ?? "score", lines, sharesScale: true };
  }

  /** @param {Chrome} chrome @param {Line} line @param {number[]} range */
  #pathsOf(chrome, { rows, colour }, [low, high]) {
    const { width, height } = this.#svg.viewBox.baseVal;
    const x = (/** @type {number} */ tick) => (shareAt(chrome, tick) * width).toFixed(1);
    const y = (/** @type {number} */ value) =>
      (height * (1 - (value - low) / (high - low || 1))).toFixed(1);
    /** @param {string} d @param {string} kind */
    const path = (d, kind) => tint(makeSvg("path", { d, class: kind }), colour);
    if (rows[0]?.[2] === undefined) {
      const steps = rows.map(([tick, value], row) =>
        row === 0 ? `M${x(tick)} ${y(value)}` : `H${x(tick)}V${y(value)}`,
      );
      return [path(steps.join(""), "line")];
    }
    const edge = (/** @type {number} */ side) =>
      rows.map(([tick, value, error]) => `${x(tick)} ${y(value + side * error)}`);
    const band = [...edge(1), ...edge(-1).reverse()];
    return [path(`M${band.join("L")}Z`, "band"), path(`M${edge(0).join("L")}`, "line")];
  }
}
