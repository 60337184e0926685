// What a server can add to a replay: the models' replies, and a review of one seat's play.

import { parameter, routeAddress } from "./address.js";
import { colourOf, formatScore, inWords, offsetOf, turnInWords } from "./chrome.js";
import { byId, make, setShown, setText, tint } from "./dom.js";
import { download } from "./download.js";
import { reasonOf, warn } from "./notice.js";

/** @import { Chrome, Seat } from "./chrome.js" */
/** @import { Show } from "./show.js" */

/**
 * @typedef {{tick: number, wave?: number | null, turn: number}} Moment
 * @typedef {Moment & {seat: number, attempt: number, text: string | null, repairs: string[],
 *   failure: string | null}} Reply
 * @typedef {object} Review
 * @property {number} seat
 * @property {(Moment & {expected: number, error: number})[]} points
 * @property {(Moment & {drop: number, given: string, better: string})[]} worst
 */

/** @param {Reply} reply */
function replyLines({ attempt, text, repairs, failure }) {
  const remarks = [
    ...(failure ? [`Attempt ${attempt} failed: ${inWords(failure)}`] : []),
    ...repairs.map((repair) => `Repaired: ${repair}`),
  ];
  return [
    ...(text ? [make("pre", { dir: "auto", tabIndex: 0 }, text)] : []),
    ...remarks.map((remark) => make("p", { className: "remark" }, remark)),
  ];
}

/** @param {Show} show @param {Seat} seat @param {Reply[]} replies @param {boolean} open */
function replyPanel(show, seat, replies, open) {
  const [summary, body] = [make("summary"), make("div")];
  /** @type {Reply | null | undefined} */
  let shown = null;
  const render = () => {
    const latest = replies.findLast(({ tick }) => tick <= (show.chrome?.at?.tick ?? 0));
    if (latest === shown) return;
    shown = latest;
    setText(summary, `${seat.alias}'s reply${latest ? ` on ${turnInWords(latest)}` : ""}`);
    body.replaceChildren(...replies.filter((it) => it.tick === latest?.tick).flatMap(replyLines));
  };
  show.addEventListener("render", render, { signal: show.tuned });
  render();
  return tint(make("details", { open }, summary, body), colourOf(seat));
}

/** @param {Show} show @param {Chrome} chrome @param {Reply[]} replies */
function showReplies(show, { seats }, replies) {
  const wanted = Number(parameter("seat") ?? replies[0]?.seat);
  const inOrder = seats.toSorted((a, b) => Number(b.seat === wanted) - Number(a.seat === wanted));
  return inOrder.flatMap((seat) => {
    const own = replies.filter((reply) => reply.seat === seat.seat);
    return own.length > 0 ? [replyPanel(show, seat, own, seat.seat === wanted)] : [];
  });
}

/** @param {Show} show @param {Chrome} chrome @param {Review} review */
function showReview(show, chrome, { seat, points, worst }) {
  const [subject, offset] = [chrome.seats.find((it) => it.seat === seat), offsetOf(chrome)];
  if (!subject) return [];
  const rows = points.map(({ tick, expected, error }) => [tick + offset, expected, error]);
  const line = { label: subject.alias, colour: colourOf(subject), rows };
  show.plot({ title: "Expected score", lines: [line], sharesScale: true });
  const buttons = worst.map((turn) =>
    make(
      "button",
      { className: "slip", onclick: () => show.seek(turn.tick) },
      make("b", {}, `−${formatScore(Math.abs(turn.drop))} on ${turnInWords(turn)}`),
      make("span", {}, `Gave: ${turn.given}`),
      make("span", {}, `Champion: ${turn.better}`),
    ),
  );
  const title = worst.length > 0 ? "costliest orders" : "orders cost nothing that shows";
  return [make("h2", { className: "eyebrow" }, `${subject.alias}'s ${title}`), ...buttons];
}

/** @param {Show} show */
export async function study(show) {
  const [panel, { chrome, tuned }] = [byId("study"), show];
  tuned.addEventListener("abort", () => setShown(panel, false));
  panel.replaceChildren();
  for (const [name, present] of Object.entries({ review: showReview, replies: showReplies })) {
    if (!parameter(name)) continue;
    try {
      const response = await download(routeAddress(name).replace(/^ws/, "http"), `The ${name}`);
      const document = await response.json();
      if (!chrome || tuned.aborted) return;
      panel.append(...present(show, chrome, document));
      setShown(panel, panel.hasChildNodes());
    } catch (error) {
      warn(reasonOf(error));
    }
  }
}
