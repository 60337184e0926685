// Sprite v1, the picture protocol. Every game draws on a single layer.

/** @import { Chrome } from "./chrome.js" */

/**
 * @typedef {{width: number, height: number, snappy: Uint8Array}} Sprite
 * @typedef {{id: number, x: number, y: number, z: number, sprite: number}} Placement
 */

const [DEFINE, PLACE, DELETE, DELETE_ALL, VIEWPORT, LAYER] = [1, 2, 3, 4, 5, 6];
const CHAT = 0x81;
const CHROME_SPRITE = 4090;
const UTF8 = new TextDecoder();

/** @param {string} text */
export function chat(text) {
  const bytes = new TextEncoder().encode(text);
  return Uint8Array.of(CHAT, bytes.length & 0xff, bytes.length >> 8, ...bytes);
}

/** What one stream has said so far. */
export class Scene {
  width = 1;
  height = 1;
  /** @type {Map<number, Sprite>} */
  sprites = new Map();
  /** @type {Map<number, Placement>} */
  objects = new Map();

  /**
   * Applies some messages, and yields the chrome that closes each frame among them.
   * @param {Uint8Array} bytes
   * @returns {Generator<Chrome>}
   */
  *apply(bytes) {
    const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    let at = 0;
    /** @param {number} count */
    const pass = (count) => (at += count) - count;
    /** @param {number} count */
    const run = (count) => bytes.subarray(pass(count), at);
    const u16 = () => data.getUint16(pass(2), true);
    const i16 = () => data.getInt16(pass(2), true);
    while (at < bytes.length) {
      const type = bytes[pass(1)];
      if (type === DEFINE) {
        const [id, width, height] = [u16(), u16(), u16()];
        const snappy = run(data.getUint32(pass(4), true));
        const label = run(u16());
        if (id === CHROME_SPRITE) yield JSON.parse(UTF8.decode(label));
        else this.sprites.set(id, { width, height, snappy });
      } else if (type === PLACE) {
        const [id, x, y, z] = [u16(), i16(), i16(), i16()];
        pass(1);
        this.objects.set(id, { id, x, y, z, sprite: u16() });
      } else if (type === DELETE) {
        this.objects.delete(u16());
      } else if (type === DELETE_ALL) {
        this.objects.clear();
      } else if (type === VIEWPORT) {
        pass(1);
        [this.width, this.height] = [u16(), u16()];
      } else if (type === LAYER) {
        pass(3);
      } else {
        throw new Error(`${type} is not a Sprite v1 message type`);
      }
    }
  }
}
