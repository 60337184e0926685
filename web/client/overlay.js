// What the page draws over the board: a bot's marks, picked points and paths.

import { makeSvg, percent, tint, typed } from "./dom.js";

/**
 * @typedef {object} Mark Places are in the board's pixels.
 * @property {number[]} [at]
 * @property {number[]} [to] Makes it an arrow.
 * @property {number} [box] Makes it a square with this side.
 * @property {string} [text]
 * @property {string} [colour]
 */

const board = () => typed("board", HTMLCanvasElement);

export const boardSize = () => [board().width, board().height];

/** The board's pixel under a pointer, or the nearest. @param {MouseEvent} event */
export function pixelAt({ clientX, clientY }) {
  const { left, top, width, height } = board().getBoundingClientRect();
  const shares = [(clientX - left) / width, (clientY - top) / height];
  return boardSize().map((size, axis) =>
    Math.min(size - 1, Math.max(0, Math.floor(shares[axis] * size))),
  );
}

/** @param {number[]} cell @param {number} side */
export const centreOf = (cell, side) => cell.map((unit) => (unit + 0.5) * side);

/** Shares of the board, so that lines and letters keep their size as it is scaled. */
function placeOf(/** @type {number[]} */ pixel) {
  return boardSize().map((size, axis) => percent(pixel[axis] / size));
}

/** @param {Mark} mark @param {number[]} at */
function shapeOf({ to, box }, at) {
  const [x, y] = placeOf(at);
  if (to) {
    const [x2, y2] = placeOf(to);
    return makeSvg("line", { x1: x, y1: y, x2, y2, "marker-end": "url(#arrowhead)" });
  }
  if (!box) return makeSvg("circle", { cx: x, cy: y, r: "8" });
  const [left, top] = placeOf(at.map((middle) => middle - box / 2));
  const [width, height] = placeOf([box, box]);
  return makeSvg("rect", { x: left, y: top, width, height });
}

/** @param {Mark} mark */
function figureOf(mark) {
  const { at, text, colour } = mark;
  if (!at) return [];
  const figure = tint(makeSvg("g", {}, shapeOf(mark, at)), colour ?? "var(--accent)");
  if (text) {
    const [[x, y], [width, height]] = [placeOf(at), boardSize()];
    // Toward the middle, so that an edge does not cut it off.
    const anchor = ["start", "middle", "end"][Math.floor((3 * at[0]) / width)] ?? "middle";
    const dy = at[1] < height / 2 ? "24" : "-14";
    figure.append(makeSvg("text", { x, y, dy, "text-anchor": anchor }, text));
  }
  return [figure];
}

/** @type {Map<string, string>} */
const drawn = new Map();

/** Replaces what one layer shows. @param {"bots" | "form" | "hand"} layer @param {Mark[]} marks */
export function drawMarks(layer, marks) {
  const picture = JSON.stringify([marks, boardSize()]);
  if (drawn.get(layer) === picture) return;
  drawn.set(layer, picture);
  typed(`${layer}-marks`, SVGGElement).replaceChildren(...marks.flatMap(figureOf));
}
