// The broadcast: takes a stream's bytes, and keeps the board and every panel up to date.

import { Board } from "./board.js";
import { colourOf } from "./chrome.js";
import { byId, showText, tint, typed } from "./dom.js";
import { Feed } from "./feed.js";
import { Fog } from "./fog.js";
import { Graph } from "./graph.js";
import { renderMasthead } from "./masthead.js";
import { hideNotice, showNotice, warn } from "./notice.js";
import { EndCard } from "./result.js";
import { Scoreboard } from "./scoreboard.js";
import { Scene } from "./sprites.js";
import { Transport } from "./transport.js";

/** @import { Chrome } from "./chrome.js" */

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

export class Show {
  /** @type {Chrome | undefined} The latest. */
  chrome;
  /** @type {(command: string) => void} */
  #send = () => {};
  #scene = new Scene();
  #board = new Board();
  #fog = new Fog();
  #feed = new Feed();
  #graph = new Graph();
  #endCard = new EndCard();
  #transport = new Transport((command) => this.#send(command));
  #scoreboard = new Scoreboard((seat) => this.#setFog(seat === this.#fog.seat ? undefined : seat));
  #isScheduled = false;
  #arePanelsStale = false;
  #isBoardStale = false;

  constructor() {
    const keys = typed("keys", HTMLDialogElement);
    byId("show-keys").onclick = () => keys.showModal();
    addEventListener("keydown", (event) => {
      if (!keys.open && this.#press(event)) event.preventDefault();
    });
  }

  /**
   * Starts afresh on a new stream.
   * @param {(command: string) => void} send Takes its playback commands.
   */
  tuneIn(send) {
    [this.#send, this.#scene, this.#fog, this.chrome] = [send, new Scene(), new Fog(), undefined];
    this.#feed.restart([]);
    this.#graph.reset();
    this.#endCard.reset();
    warn("");
  }

  /** Goes to the tick that the page's address names, if it names one. */
  followLink() {
    this.#transport.followLink();
  }

  /**
   * Returns how many frames the bytes completed.
   * @param {Uint8Array} bytes
   */
  receive(bytes) {
    let frames = 0;
    for (const chrome of this.#scene.apply(bytes)) {
      this.#take(chrome);
      frames++;
    }
    return frames;
  }

  /** Brings the page up to date now. It otherwise follows at the screen's own rate. */
  render() {
    const { chrome } = this;
    if (!chrome) return;
    if (this.#arePanelsStale) this.#renderPanels(chrome);
    this.#arePanelsStale = false;
    if (!this.#isBoardStale) return;
    this.#isBoardStale = this.#board.draw();
    this.#fog.draw(this.#board.context);
    if (this.#isBoardStale) this.#schedule();
  }

  /** @param {Chrome} chrome */
  #take(chrome) {
    const before = this.chrome;
    this.chrome = chrome;
    this.#transport.update(chrome);
    this.#fog.update(chrome);
    this.#graph.update(chrome);
    const hasJumped = !before || isSeek(before, chrome);
    if (hasJumped) this.#feed.restart(this.#transport.beats.filter((beat) => beat.t <= chrome.t));
    else this.#feed.add(chrome.events);
    const tickMs = 1000 / chrome.tps / Math.min(1, chrome.sp);
    this.#board.update(this.#scene, hasJumped ? 0 : chrome.t - before.t, tickMs);
    if (chrome.seats.length === 0) showNotice("Waiting for the players");
    else if (!before?.seats.length) hideNotice();
    if (!before && chrome.mm >= 0) {
      warn(`Hash mismatch at tick ${chrome.mm}: from there on, this may not be what was played.`);
    } else if (chrome.problem) {
      warn(`This replay does not verify: ${chrome.problem}.`);
    }
    // A paused replay repeats itself, and need not keep the processor busy.
    const isStill = chrome.en && !hasJumped && chrome.t === before.t;
    this.#isBoardStale ||= !isStill;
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
    renderMasthead(chrome);
    this.#scoreboard.render(chrome, this.#fog);
    for (const panel of [this.#feed, this.#graph, this.#transport, this.#endCard]) {
      panel.render(chrome);
    }
    const seer = chrome.seats.find(({ seat }) => seat !== undefined && seat === this.#fog.seat);
    showText(tint(byId("fog-label"), seer && colourOf(seer)), seer ? `${seer.alias} sees` : "");
    byId("board").dataset.tick = String(chrome.t);
  }

  /** @param {number | undefined} seat */
  #setFog(seat) {
    this.#fog.seat = seat;
    this.#arePanelsStale = this.#isBoardStale = true;
    this.#schedule();
  }

  /**
   * Obeys a key, and returns whether it was one of the show's.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    const { key, target } = event;
    const owner = key === " " ? "form, button" : "form";
    if (target instanceof Element && target.closest(owner)) return false;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (key === "?") {
      byId("show-keys").click();
    } else if (key.toLowerCase() === "v" && this.#fog.isAvailable) {
      const seats = this.chrome?.seats.map(({ seat }) => seat) ?? [];
      this.#setFog(seats[seats.indexOf(this.#fog.seat) + 1]);
    } else {
      return this.#transport.press(event);
    }
    return true;
  }
}
