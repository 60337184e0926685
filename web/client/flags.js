// The key moments above the scrubber. The style sheet gives each kind its shape and its rank.

import { colourAt, inWords, offsetOf, shareAt, timeAt } from "./chrome.js";
import { byId, make, percent, tint } from "./dom.js";

/** @import { Chrome, GameEvent } from "./chrome.js" */

/** @param {Chrome} chrome @param {GameEvent[]} beats @param {(tick: number) => void} seek */
export function placeFlags(chrome, beats, seek) {
  const buttons = beats.map(({ t, k, text, flag = "gain", actor, loser }) => {
    const [title, tick] = [`${timeAt(chrome, t)} ${text ?? inWords(k)}`, t - offsetOf(chrome)];
    const button = make("button", { title, ariaLabel: title, onclick: () => seek(tick) });
    button.className = "flag";
    Object.assign(button.dataset, { tick, flag });
    button.style.left = percent(shareAt(chrome, t));
    button.style.setProperty("--loser", colourAt(chrome, loser) ?? "transparent");
    return tint(button, colourAt(chrome, actor));
  });
  byId("beats").replaceChildren(...buttons);
}
