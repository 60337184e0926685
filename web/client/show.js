// The broadcast: takes a stream's bytes, and keeps the board and every panel up to date.

import { Board } from "./board.js";
import { colourOf, offsetOf } from "./chrome.js";
import { byId, setShown, setText, showText, tint, typed } from "./dom.js";
import { Feed } from "./feed.js";
import { Graph } from "./graph.js";
import { renderMasthead } from "./masthead.js";
import { hideNotice, showNotice, warn } from "./notice.js";
import { drawMarks } from "./overlay.js";
import { EndCard } from "./result.js";
import { Scoreboard } from "./scoreboard.js";
import { Scene } from "./sprites.js";
import { Transport } from "./transport.js";

/** @import { Chrome } from "./chrome.js" */
/** @import { Plot } from "./graph.js" */
/** @import { Connect } from "./link.js" */
/** @import { Action } from "./notice.js" */

/**
 * @typedef {object} TakeOver
 * @property {(seat: number, tick: number) => Promise<Connect>} connect
 * @property {() => void} leave Stops the replay.
 * @property {() => void} comeBack
 *
 * @typedef {object} Source Where a stream comes from.
 * @property {(command: string) => void} send
 * @property {number} [you] The seat that the person at this page plays.
 * @property {boolean} [hasAddress] Whether a link can lead to it.
 * @property {TakeOver} [takeOver]
 * @property {Action[]} [actions] For the end card.
 * @property {() => void} [onEnd] Called when the show goes over to another.
 */

/** The most ticks that a playing replay covers in one frame. */
const LONGEST_ROLL = 64;

/**
 * Whether the playhead was moved by hand or by a loop, so that nothing in between was played.
 * @param {Chrome} before
 * @param {Chrome} after
 */
function isSeek(before, after) {
  const ticks = after.t - before.t;
  return after.en && (ticks < 0 || ticks > LONGEST_ROLL || (ticks > 0 && !after.pl));
}

/** It sends a `render` event each time that it has brought its panels up to date. */
export class Show extends EventTarget {
  /** @type {Chrome | undefined} The latest. */
  chrome;
  feed = new Feed();
  /** @type {Source} */
  #source = { send() {} };
  #tuning = new AbortController();
  #scene = new Scene();
  #board = new Board();
  #graph = new Graph();
  #endCard = new EndCard();
  #transport = new Transport((command) => this.#source.send(command));
  #scoreboard = new Scoreboard((seat) => this.#look(seat === this.chrome?.eyes ? undefined : seat));
  #awaitsYou = false;
  #isScheduled = false;
  #arePanelsStale = false;
  #isBoardStale = false;

  constructor() {
    super();
    byId("show-help").onclick = () => typed("help", HTMLDialogElement).showModal();
    byId("take-over").onclick = () => this.#takeOver();
    addEventListener("keydown", (event) => {
      if (!document.querySelector("dialog[open]") && this.#press(event)) event.preventDefault();
    });
    // After a click, Space should mean play, and not the same button again.
    addEventListener("click", ({ detail, target }) => {
      const button = target instanceof Element && target.closest("button, summary");
      if (detail > 0 && button instanceof HTMLElement && !button.closest("form")) button.blur();
    });
  }

  /** The row of the person at this page. */
  get yours() {
    return this.chrome?.seats.find(({ seat }) => seat !== undefined && seat === this.#source.you);
  }

  /** Is aborted when the show goes over to another stream. */
  get tuned() {
    return this.#tuning.signal;
  }

  /** Starts afresh on a new stream. @param {Source} source */
  tuneIn(source) {
    this.#source.onEnd?.();
    this.#tuning.abort();
    [this.#source, this.#tuning, this.#scene] = [source, new AbortController(), new Scene()];
    [this.chrome, this.#awaitsYou] = [undefined, false];
    this.feed.restart([]);
    this.#graph.reset();
    this.#endCard.reset();
    warn("");
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    const isFirst = !this.chrome;
    for (const chrome of this.#scene.apply(bytes)) this.#take(chrome);
    if (isFirst && this.chrome?.en) this.#transport.begin(this.chrome);
  }

  /** @param {number} tick As the game counts. */
  seek(tick) {
    this.#transport.seek(tick);
  }

  /** Puts other lines in place of the lead graph. @param {Plot} plot */
  plot(plot) {
    this.#graph.replace(plot);
    this.#refresh();
  }

  /** @param {boolean} awaitsYou Whether the game waits for the person at this page. */
  awaitYou(awaitsYou) {
    if (awaitsYou !== this.#awaitsYou) this.#refresh();
    this.#awaitsYou = awaitsYou;
  }

  /** Brings the page up to date now. It otherwise follows at the screen's own rate. */
  render() {
    const { chrome } = this;
    if (!chrome) return;
    if (this.#arePanelsStale) this.#renderPanels(chrome);
    if (!this.#isBoardStale) return;
    this.#isBoardStale = this.#board.draw();
    if (this.#isBoardStale) this.#schedule();
  }

  /** @param {Chrome} chrome */
  #take(chrome) {
    const before = this.chrome;
    this.chrome = chrome;
    this.#transport.update(chrome);
    this.#graph.update(chrome);
    const hasJumped = !before || isSeek(before, chrome);
    if (hasJumped) this.feed.restart(this.#transport.beatsUpTo(chrome));
    this.feed.update(chrome, hasJumped);
    const isRedrawn = hasJumped || chrome.eyes !== before.eyes;
    const tickMs = 1000 / chrome.tps / Math.min(1, chrome.en ? chrome.sp : chrome.pace);
    this.#board.update(this.#scene, isRedrawn ? 0 : chrome.t - before.t, tickMs);
    if (chrome.goal) for (const id of ["goal", "help-goal"]) showText(byId(id), chrome.goal);
    if (chrome.seats.length === 0) showNotice("Waiting for the players");
    else if (!before?.seats.length) hideNotice();
    if (!before && chrome.mm >= 0) {
      const tick = chrome.mm - offsetOf(chrome);
      warn(`Hash mismatch at tick ${tick}: from there on, this may not be what was played.`);
    } else if (chrome.problem) {
      warn(`This replay does not verify: ${chrome.problem}.`);
    }
    // A paused replay repeats itself, and need not keep the processor busy.
    this.#isBoardStale ||= !chrome.en || isRedrawn || chrome.t !== before.t;
    this.#refresh();
  }

  #refresh() {
    this.#arePanelsStale = true;
    this.#schedule();
  }

  #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      this.#isScheduled = false;
      this.render();
    });
  }

  /** @param {Chrome} chrome */
  #renderPanels(chrome) {
    const [{ yours }, { hasAddress, takeOver, actions }] = [this, this.#source];
    this.#arePanelsStale = false;
    renderMasthead(chrome, yours, this.#awaitsYou);
    this.#scoreboard.render(chrome, yours);
    this.#endCard.render(chrome, yours, actions ?? []);
    for (const panel of [this.feed, this.#graph, this.#transport]) panel.render(chrome);
    setShown(byId("share"), hasAddress === true);
    setShown(byId("take-over"), takeOver !== undefined);
    setShown(byId("restricted"), chrome.restricted === true && !yours);
    this.#renderOverBoard(chrome);
    setText(byId("leave"), chrome.en ? "" : (actions?.at(-1)?.[0] ?? ""));
    byId("leave").onclick = actions?.at(-1)?.[1] ?? null;
    byId("board").dataset.tick = String(chrome.at?.tick ?? 0);
    this.dispatchEvent(new Event("render"));
  }

  /** @param {Chrome} chrome */
  #renderOverBoard({ seats, eyes, announcement, finished }) {
    const seer = seats.find(({ seat }) => seat !== undefined && seat === eyes);
    showText(tint(byId("seer"), seer && colourOf(seer)), seer ? `${seer.alias} sees` : "");
    const fate = this.yours?.fate && `You are out. ${this.yours.fate}.`;
    showText(byId("announcement"), finished ? "" : (announcement ?? fate ?? ""));
    const marks = (seer ? [seer] : seats).flatMap((seat) =>
      (seat.marks ?? []).map((mark) => ({ colour: colourOf(seat), ...mark })),
    );
    drawMarks("bots", marks);
  }

  /** @param {number | undefined} seat Whose picture to show. */
  #look(seat) {
    this.#source.send(`a:${seat ?? -1}`);
  }

  async #takeOver() {
    const replay = this.#source.takeOver;
    if (!replay) return;
    this.#transport.pauseAndKeepPlace();
    (await import("./solo.js")).takeOver(this, replay);
  }

  /**
   * Obeys a key, and returns whether it was one of the show's.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    const { key, target } = event;
    const owner = key === " " ? "form, select, button, summary" : "form, select";
    if (target instanceof Element && target.closest(owner)) return false;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (key === "?") {
      byId("show-help").click();
    } else if (key.toLowerCase() === "v" && this.chrome && !this.chrome.restricted) {
      const seats = this.chrome.seats.map(({ seat }) => seat);
      this.#look(seats[seats.indexOf(this.chrome.eyes) + 1]);
    } else {
      return this.#transport.press(event);
    }
    return true;
  }
}
