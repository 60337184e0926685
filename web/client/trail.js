// Laying a path on a board of cells: pick one, and then its neighbours one after another.

import { boardSize, centreOf, pixelAt } from "./overlay.js";

/** @import { Mark } from "./overlay.js" */
/** @typedef {{from: number[], to: number[]}} Move */

/** @param {Move[]} moves @param {number} side @returns {Mark[]} */
export const arrowsOf = (moves, side) =>
  moves.map(({ from, to }) => ({ at: centreOf(from, side), to: centreOf(to, side) }));

export class Trail {
  #side;
  /** @type {number[] | undefined} The cell that the next move starts from. */
  cursor;

  /** @param {number} side A cell's, in pixels. */
  constructor(side) {
    this.#side = side;
  }

  /**
   * A neighbour is moved to, the picked cell is let go, and any other is picked.
   * @param {MouseEvent} event
   */
  press(event) {
    const cell = this.#cellAt(event);
    const distance = this.#distanceTo(cell);
    if (distance === 1) return this.#moveTo(cell);
    this.cursor = distance === 0 ? undefined : cell;
    return [];
  }

  /** @param {MouseEvent} event */
  drag(event) {
    const cell = this.#cellAt(event);
    return this.#distanceTo(cell) === 1 ? this.#moveTo(cell) : [];
  }

  /** With nothing picked, it picks the middle of the board. @param {number[]} offset */
  step(offset) {
    const cells = boardSize().map((pixels) => Math.floor(pixels / this.#side));
    if (!this.cursor) {
      this.cursor = cells.map((count) => count >> 1);
      return [];
    }
    const cell = this.cursor.map((at, axis) => at + offset[axis]);
    return cell.every((at, axis) => at >= 0 && at < cells[axis]) ? this.#moveTo(cell) : [];
  }

  /** @returns {Mark[]} */
  marks() {
    return this.cursor ? [{ at: centreOf(this.cursor, this.#side), box: this.#side }] : [];
  }

  /** @param {MouseEvent} event */
  #cellAt(event) {
    return pixelAt(event).map((pixel) => Math.floor(pixel / this.#side));
  }

  /** @param {number[]} cell */
  #distanceTo([x, y]) {
    return this.cursor ? Math.abs(x - this.cursor[0]) + Math.abs(y - this.cursor[1]) : Infinity;
  }

  /** @param {number[]} to @returns {Move[]} */
  #moveTo(to) {
    const from = this.cursor ?? to;
    this.cursor = to;
    return [{ from, to }];
  }
}
