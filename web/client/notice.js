// Messages from the page itself: a card over the board, and a warning above it.

import { byId, setShown, showText } from "./dom.js";

/**
 * @param {string} title
 * @param {{text?: string, action?: [string, () => void], isFailure?: boolean}} details
 */
export function showNotice(title, { text = "", action, isFailure = false } = {}) {
  showText(byId("notice-title"), title);
  showText(byId("notice-text"), text);
  showText(byId("notice-action"), action?.[0] ?? "");
  byId("notice-action").onclick = action?.[1] ?? null;
  byId("notice").classList.toggle("failure", isFailure);
  setShown(byId("notice"), true);
}

export function hideNotice() {
  setShown(byId("notice"), false);
}

/** @param {string} text Empty to take the warning down. */
export function warn(text) {
  showText(byId("warning"), text);
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
