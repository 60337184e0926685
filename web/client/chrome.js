// The JSON that rides with every frame, and the ways in which it is put into words.

/**
 * @typedef {object} Order
 * @property {Record<string, unknown>} order
 * @property {string} summary
 * @property {string} note
 * @property {string} source
 * @property {string | null} cause
 *
 * @typedef {object} Seat Whatever is optional may be withheld from this viewer.
 * @property {string} alias
 * @property {string} team
 * @property {number[]} colour
 * @property {boolean} alive
 * @property {[string, number][]} stats
 * @property {number} score
 * @property {boolean} [win]
 * @property {number} [seat]
 * @property {string} [name]
 * @property {string | null} [policy]
 * @property {string} [kind]
 * @property {number} [fallbacks]
 * @property {Order | null} [order]
 *
 * @typedef {{t: number, k: string, text?: string, seat?: number, team?: string}} GameEvent
 * @typedef {{teams: string[], pts: number[][]}} Lead
 *
 * @typedef {object} Chrome
 * @property {string} title
 * @property {number} tps Ticks, and frames, in a second.
 * @property {number} t The tick.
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
 * @property {{draw: boolean, endRule?: string}} [over]
 * @property {Lead} [lead]
 * @property {GameEvent[]} [beats]
 * @property {[number, number][]} [lulls]
 * @property {{i: number, o: number}[]} [cells]
 * @property {number} [w]
 * @property {number} [h]
 */

const SCORE = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** @param {number} score */
export const formatScore = (score) => SCORE.format(score);

/** @param {number} seconds */
export function formatSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @param {Chrome} chrome @param {number} tick */
export const timeAt = ({ st, tps }, tick) => formatSeconds(Math.max(0, tick - st) / tps);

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

/** @param {Seat} seat */
export const nameOf = (seat) => seat.name || seat.alias;

/**
 * The seat that is a whole team by itself.
 * @param {Seat[]} seats
 * @param {string | undefined} team
 */
export function soleMember(seats, team) {
  const members = seats.filter((seat) => seat.team === team);
  return members.length === 1 ? members[0] : undefined;
}

/**
 * The colour of the seat that an event is about, if it is about one.
 * @param {Seat[]} seats
 * @param {GameEvent} event
 */
export function eventColour(seats, event) {
  const subject =
    seats.find(({ alias }) => event.text?.startsWith(alias)) ??
    seats.find(({ seat }) => seat !== undefined && seat === event.seat) ??
    soleMember(seats, event.team);
  return subject && colourOf(subject);
}
