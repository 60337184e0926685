// The top of the page: the game, whether it is live, and the clock.

import { formatSeconds } from "./chrome.js";
import { byId, setText, showText } from "./dom.js";

/** @import { Chrome } from "./chrome.js" */

/** @param {Chrome} chrome */
function phaseOf({ finished, ph, lob, pl, ff }) {
  if (finished) return "Final";
  if (ph === "lobby") return lob > 0 ? `Starts in ${lob}` : "Lobby";
  if (ph === "gameover") return "Interval";
  if (!pl) return "Paused";
  return ff ? "Skipping a lull" : "Time left";
}

/** @param {Chrome} chrome */
export function renderMasthead(chrome) {
  const { title, en, finished, left, tps, seats } = chrome;
  if (byId("title").textContent !== title) document.title = `${title} · cogcade`;
  setText(byId("title"), title);
  showText(byId("badge"), en ? "Replay" : finished ? "Ended" : "Live");
  byId("badge").classList.toggle("live", !en && !finished);
  setText(byId("clock"), seats.length > 0 ? formatSeconds(Math.ceil(left / tps)) : "");
  setText(byId("phase"), phaseOf(chrome));
}
