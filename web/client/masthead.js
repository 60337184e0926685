// The top of the page: the game, whether it is live, the clock, and whom it waits for.

import { formatSeconds, isRealTime } from "./chrome.js";
import { byId, setText, showText } from "./dom.js";

/** @import { Chrome, Seat } from "./chrome.js" */

const LIST = new Intl.ListFormat("en");

/** @param {Chrome} chrome @param {Seat | undefined} yours */
function awaitedIn({ seats, awaited = 0 }, yours) {
  const named = seats.filter((seat) => seat.awaited);
  const others = named.filter((seat) => seat !== yours).map(({ alias }) => alias);
  const unnamed = awaited - named.length;
  if (unnamed > 0) others.push(unnamed === 1 ? "a seat" : `${unnamed} seats`);
  return LIST.format(others);
}

/** @param {Chrome} chrome */
function phaseOf(chrome) {
  const { finished, ph, lob, pl, ff } = chrome;
  if (finished) return "Final";
  if (ph === "lobby") return lob > 0 ? `Starts in ${lob}` : "Lobby";
  if (ph === "gameover") return "Interval";
  if (!pl) return "Paused";
  if (ff) return "Skipping a lull";
  return isRealTime(chrome) ? "Time left" : "Turns left";
}

/** @param {Chrome} chrome @param {Seat | undefined} yours @param {boolean} awaitsYou */
export function renderMasthead(chrome, yours, awaitsYou) {
  const { title, en, finished, left, tps, seats } = chrome;
  if (byId("title").textContent !== title) document.title = `${title} · cogcade`;
  setText(byId("title"), title);
  showText(byId("badge"), en ? "Replay" : finished ? "Ended" : "Live");
  byId("badge").classList.toggle("live", !en && !finished);
  const clock = isRealTime(chrome) ? formatSeconds(Math.ceil(left / tps)) : String(left);
  setText(byId("clock"), seats.length > 0 ? clock : "");
  const awaited = awaitsYou ? "you" : awaitedIn(chrome, yours);
  setText(byId("phase"), awaited ? `Waiting for ${awaited}` : phaseOf(chrome));
  byId("phase").classList.toggle("waiting", awaited !== "");
}
