// Messages from the page itself: a card over the board, and a warning above it.

import { byId, make, setShown, showText } from "./dom.js";

/** @typedef {[string, () => void]} Action A button's label, and what it does. */

/** The first stands out. @param {Action[]} actions */
export const buttonsFor = (actions) =>
  actions.map(([label, act], index) =>
    make("button", { className: index === 0 ? "primary" : "", onclick: () => act() }, label),
  );

/**
 * @param {string} title
 * @param {{text?: string, actions?: Action[], isFailure?: boolean, canClose?: boolean}} details
 */
export function showNotice(title, { text = "", actions = [], isFailure, canClose } = {}) {
  showText(byId("notice-title"), title);
  showText(byId("notice-text"), text);
  byId("notice-actions").replaceChildren(...buttonsFor(actions));
  byId("notice").classList.toggle("failure", isFailure === true);
  byId("close-notice").onclick = hideNotice;
  setShown(byId("close-notice"), canClose === true);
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
