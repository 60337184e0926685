// The picture. Frames come at the game's rate, and objects glide between them at the screen's.

import { byId, make, setShown, typed } from "./dom.js";
import { decompress } from "./snappy.js";

/** @import { Placement, Scene, Sprite } from "./sprites.js" */

/**
 * @typedef {object} Figure An object on its way from where it was drawn to where it belongs.
 * @property {Placement} place
 * @property {Sprite} sprite
 * @property {number} offsetX
 * @property {number} offsetY
 * @property {number} arrival
 * @property {number} duration
 */

/** A longer move is a jump: this much in any frame, or more if the frame spans many ticks. */
const GLIDE_PIXELS = 48;
const GLIDE_PIXELS_PER_TICK = 16;

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** @type {WeakMap<Sprite, HTMLCanvasElement>} */
const images = new WeakMap();

/** @param {Sprite} sprite */
function imageOf(sprite) {
  let image = images.get(sprite);
  if (!image) {
    const { width, height, snappy } = sprite;
    image = make("canvas", { width, height });
    const pixels = new ImageData(decompress(snappy, width * height * 4), width);
    contextOf(image).putImageData(pixels, 0, 0);
    images.set(sprite, image);
  }
  return image;
}

/** @param {Figure} figure @param {number} now */
function positionOf({ place, offsetX, offsetY, arrival, duration }, now) {
  const left = arrival > now ? Math.min(1, (arrival - now) / duration) : 0;
  return [place.x + offsetX * left, place.y + offsetY * left];
}

export class Board {
  #canvas = typed("board", HTMLCanvasElement);
  context = contextOf(this.#canvas);
  /** @type {Map<number, Figure>} In drawing order. */
  #figures = new Map();

  /**
   * Takes a finished frame.
   * @param {Scene} scene
   * @param {number} ticks How many were played since the last one; 0 after a seek.
   * @param {number} duration How long the moves should take, in milliseconds.
   */
  update(scene, ticks, duration) {
    this.#resize(scene);
    const now = performance.now();
    const reach = ticks && Math.max(GLIDE_PIXELS, GLIDE_PIXELS_PER_TICK * ticks);
    const places = [...scene.objects.values()];
    places.sort((a, b) => a.z - b.z || a.y - b.y || a.id - b.id);
    const before = this.#figures;
    this.#figures = new Map();
    for (const place of places) {
      const sprite = scene.sprites.get(place.sprite);
      if (!sprite) continue;
      const old = before.get(place.id);
      if (old?.place === place && old.sprite === sprite) {
        this.#figures.set(place.id, old);
        continue;
      }
      const figure = { place, sprite, offsetX: 0, offsetY: 0, arrival: 0, duration };
      // A sprite of another size has another corner, so gliding would make it lurch.
      if (old?.sprite.width === sprite.width && old.sprite.height === sprite.height) {
        const move = Math.max(Math.abs(old.place.x - place.x), Math.abs(old.place.y - place.y));
        if (move > 0 && move <= reach) {
          const [x, y] = positionOf(old, now);
          [figure.offsetX, figure.offsetY] = [x - place.x, y - place.y];
          figure.arrival = now + duration;
        }
      }
      this.#figures.set(place.id, figure);
    }
  }

  /** Returns whether anything is still on its way. */
  draw() {
    const now = performance.now();
    let isMoving = false;
    this.context.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    for (const figure of this.#figures.values()) {
      const [x, y] = positionOf(figure, now);
      this.context.drawImage(imageOf(figure.sprite), x, y);
      isMoving ||= figure.arrival > now;
    }
    return isMoving;
  }

  /** @param {Scene} scene */
  #resize({ width, height, objects }) {
    setShown(byId("frame"), objects.size > 0);
    if (this.#canvas.width === width && this.#canvas.height === height) return;
    Object.assign(this.#canvas, { width, height });
    byId("stage").style.setProperty("--ratio", String(width / height));
  }
}
