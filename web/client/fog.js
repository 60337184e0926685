// One seat's fog, laid over the whole board. It is worked out here, and costs the stream nothing.

/** @import { Chrome } from "./chrome.js" */

const FOG = "rgb(9 13 21 / 0.9)";

export class Fog {
  /** @type {number | undefined} The seat whose eyes are borrowed. */
  seat;
  /** @type {number[]} */
  #owners = [];
  #columns = 0;
  #rows = 0;

  get isAvailable() {
    return this.#columns > 0;
  }

  /**
   * Must see every frame, since `cells` lists only what changed.
   * @param {Chrome} chrome
   */
  update({ cells, w = 0, h = 0 }) {
    [this.#columns, this.#rows] = cells ? [w, h] : [0, 0];
    for (const { i, o } of cells ?? []) this.#owners[i] = o;
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    if (this.seat === undefined) return;
    const side = context.canvas.width / this.#columns;
    context.fillStyle = FOG;
    for (let row = 0; row < this.#rows; row++) {
      for (let column = 0; column < this.#columns; column++) {
        if (!this.#sees(column, row)) context.fillRect(column * side, row * side, side, side);
      }
    }
  }

  /**
   * A seat sees its own cells and the eight around each.
   * @param {number} column
   * @param {number} row
   */
  #sees(column, row) {
    for (let y = Math.max(0, row - 1); y <= Math.min(this.#rows - 1, row + 1); y++) {
      for (let x = Math.max(0, column - 1); x <= Math.min(this.#columns - 1, column + 1); x++) {
        if (this.#owners[y * this.#columns + x] === this.seat) return true;
      }
    }
    return false;
  }
}
