// The JSON that rides with every frame, and the ways in which it is put into words.

/** @import { Mark } from "./overlay.js" */

/**
 * @typedef {object} Order
 * @property {string} summary
 * @property {string} note
 * @property {string} source
 * @property {string} [excuse] Why a baseline gave it.
 *
 * @typedef {object} Seat Whatever is optional may be withheld from this viewer.
 * @property {string} alias
 * @property {number[]} colour
 * @property {boolean} alive
 * @property {[string, number][]} stats
 * @property {number} score
 * @property {boolean} [win]
 * @property {number} [seat]
 * @property {number} [placement]
 * @property {string} [fate] How it came to be out.
 * @property {boolean} [awaited]
 * @property {string} [player]
 * @property {Mark[]} [marks]
 * @property {number} [fallbacks]
 * @property {Order | null} [order]
 *
 * @typedef {object} GameEvent
 * @property {number} t
 * @property {string} k
 * @property {string} [text]
 * @property {string} [flag] The kind of key moment, if it is one.
 * @property {number} [actor] An index into the seats.
 * @property {number} [loser]
 *
 * @typedef {{teams: string[], pts: number[][], places: (number | null)[], title: string}} Lead
 *
 * @typedef {object} Chrome
 * @property {string} title
 * @property {number} tps Ticks, and frames, in a second.
 * @property {number} pace The speed at which people can follow the game.
 * @property {number} t The tick, on an axis that may start before the game's own.
 * @property {number} st The first tick of play.
 * @property {number} mx The last tick.
 * @property {number} left Ticks left on the game's clock.
 * @property {"lobby" | "playing" | "gameover"} ph
 * @property {number} lob Seconds until the start.
 * @property {boolean} en Whether playback commands work.
 * @property {boolean} pl Playing.
 * @property {number} sp Speed.
 * @property {boolean} lp Looping.
 * @property {boolean} sk Skipping lulls.
 * @property {boolean} ff In a skipped lull.
 * @property {number} mm The first tick with a wrong hash, or -1.
 * @property {string} [problem] Why the replay does not verify; in its first frame only.
 * @property {Seat[]} seats
 * @property {GameEvent[]} events
 * @property {{tick: number, wave: number | null, turn: number | null}} [at] As commands number them.
 * @property {boolean} [finished]
 * @property {boolean} [restricted]
 * @property {number} [hold] Seconds until the replay starts again.
 * @property {string} [goal] In some frames only.
 * @property {string} [announcement]
 * @property {number} [awaited] How many seats a live game waits for.
 * @property {number} [eyes] The seat whose picture this is.
 * @property {{headline: string, why: string}} [result]
 * @property {GameEvent[]} [story] What a newcomer has missed.
 * @property {Lead} [lead]
 * @property {GameEvent[]} [beats]
 * @property {[number, number][]} [lulls]
 */

/** In a slower game each tick is a move, and people count those rather than seconds. */
const LEAST_REAL_TIME_RATE = 12;
const SCORE = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** @param {number} score */
export const formatScore = (score) => SCORE.format(score);

/** @param {number} seconds */
export function formatSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @param {Chrome} chrome */
export const isRealTime = ({ tps, pace }) => tps * pace >= LEAST_REAL_TIME_RATE;

/** How far the broadcast's ticks are ahead of the game's, which are the only ones shown. */
export const offsetOf = (/** @type {Chrome} */ { t, at }) => t - (at?.tick ?? t);

/** @param {Chrome} chrome @param {number} tick */
export function timeAt(chrome, tick) {
  if (!isRealTime(chrome)) return String(tick - offsetOf(chrome));
  return formatSeconds(Math.max(0, tick - chrome.st) / chrome.tps);
}

/** @param {{wave?: number | null, turn: number | null} | undefined} at */
export function turnInWords(at) {
  if (typeof at?.turn !== "number") return "";
  return `${at.wave ? `wave ${at.wave}, ` : ""}turn ${at.turn}`;
}

/**
 * How far along the timeline a tick is, from 0 to 1.
 * @param {Chrome} chrome
 * @param {number} tick
 */
export function shareAt({ st, mx }, tick) {
  return Math.min(1, Math.max(0, (tick - st) / Math.max(1, mx - st)));
}

/** @param {string} identifier */
export const inWords = (identifier) => identifier.replaceAll("_", " ");

/** @param {Seat} seat */
export const colourOf = (seat) => `rgb(${seat.colour.join(" ")})`;

/** @param {Chrome} chrome @param {number | undefined} place */
export function colourAt({ seats }, place) {
  const seat = place === undefined ? undefined : seats[place];
  return seat && colourOf(seat);
}
