// Direct control: keys, on-screen buttons and presses on the board, passed on to the game.

import { byId, make, setPressed, setShown, setText } from "./dom.js";
import { drawMarks, pixelAt } from "./overlay.js";
import { Trail, arrowsOf } from "./trail.js";

/** @import { Move } from "./trail.js" */

/**
 * @typedef {object} Controls
 * @property {string} help
 * @property {{name: string, keys: string[]}[]} buttons
 * @property {number | null} cell_pixels Set if the person lays a path from cell to cell.
 *
 * @typedef {object} ControlsMessage
 * @property {"controls"} type
 * @property {Controls | null} controls
 * @property {boolean} steering
 * @property {boolean} paused
 * @property {Move[]} path The moves that wait to be played.
 */

/** @type {Record<string, string>} */
const ARROWS = { Left: "←", Up: "↑", Down: "↓", Right: "→" };
const PAUSE_KEYS = ["KeyP", "Escape"];
const PATH_STEPS = [
  { keys: ["ArrowLeft", "KeyA"], offset: [-1, 0] },
  { keys: ["ArrowRight", "KeyD"], offset: [1, 0] },
  { keys: ["ArrowUp", "KeyW"], offset: [0, -1] },
  { keys: ["ArrowDown", "KeyS"], offset: [0, 1] },
];
/** More than any path holds. */
const WHOLE_PATH = 1e6;

export class Hand {
  #send;
  /** @type {ControlsMessage} */
  #state = { type: "controls", controls: null, steering: false, paused: true, path: [] };
  #isEnabled = false;
  /** @type {Map<string, string>} The button that each key or finger holds. */
  #held = new Map();
  /** @type {number[] | null} */
  #pointer = null;
  /** @type {Trail | undefined} */
  #trail;

  /** @param {(message: object) => void} send @param {AbortSignal} signal Ends its listening. */
  constructor(send, signal) {
    this.#send = send;
    const [board, options] = [byId("board"), { signal }];
    addEventListener("keydown", (event) => this.#keyDown(event), options);
    addEventListener("keyup", ({ code }) => this.#release(code), options);
    addEventListener("blur", () => this.#isActive && this.#pause(true), options);
    board.addEventListener("pointerdown", (event) => this.#point(event), options);
    board.addEventListener("pointermove", (event) => this.#point(event), options);
    board.addEventListener("lostpointercapture", () => this.#lift(), options);
    byId("pause").onclick = () => this.#pause(!this.isPaused);
    signal.addEventListener("abort", () => this.setEnabled(false));
  }

  get isOffered() {
    return this.#state.controls !== null;
  }

  get isSteering() {
    return this.#state.steering;
  }

  get isPaused() {
    return this.#state.paused;
  }

  get #isActive() {
    return this.#isEnabled && this.isSteering;
  }

  /** @param {ControlsMessage} message */
  update(message) {
    if (message.controls && !this.isOffered) this.#build(message.controls);
    this.#state = message;
    this.#render();
  }

  /** @param {boolean} isEnabled */
  setEnabled(isEnabled) {
    if (isEnabled === this.#isEnabled) return;
    this.#isEnabled = isEnabled;
    this.#render();
  }

  /** @param {Controls} controls */
  #build({ help, buttons, cell_pixels }) {
    const pad = buttons.map(({ name }) => {
      const button = make("button", { type: "button", ariaLabel: name }, ARROWS[name] ?? name);
      button.dataset.arrow = name in ARROWS ? name : "";
      button.onpointerdown = (event) => {
        event.preventDefault();
        button.setPointerCapture(event.pointerId);
        this.#hold(`finger ${event.pointerId}`, name);
      };
      button.onlostpointercapture = ({ pointerId }) => this.#release(`finger ${pointerId}`);
      button.oncontextmenu = (event) => event.preventDefault();
      return button;
    });
    if (cell_pixels) {
      this.#trail = new Trail(cell_pixels);
      pad.push(make("button", { type: "button", onclick: () => this.#undo(1) }, "Undo (E)"));
      pad.push(make("button", { type: "button", onclick: () => this.#undo() }, "Clear (Q)"));
    }
    setText(byId("steering-help"), help);
    byId("pad").replaceChildren(...pad);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const { code, repeat, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (!this.#isActive || ctrlKey || metaKey || altKey) return;
    if (document.querySelector("dialog[open]")) return;
    const button = this.#state.controls?.buttons.find(({ keys }) => keys.includes(code));
    const step = PATH_STEPS.find(({ keys }) => keys.includes(code));
    if (button) {
      this.#hold(code, button.name);
    } else if (PAUSE_KEYS.includes(code)) {
      if (!repeat) this.#pause(!this.isPaused);
    } else if (this.#trail && step) {
      const moves = this.#trail.step(step.offset);
      this.#lay(shiftKey ? [] : moves);
    } else if (this.#trail && ["KeyE", "KeyQ"].includes(code)) {
      this.#undo(code === "KeyE" ? 1 : WHOLE_PATH);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const [board, isPress] = [byId("board"), event.type === "pointerdown"];
    if (!this.#isActive || !(isPress || board.hasPointerCapture(event.pointerId))) return;
    board.setPointerCapture(event.pointerId);
    if (this.#trail) return this.#lay(isPress ? this.#trail.press(event) : this.#trail.drag(event));
    this.#pointer = pixelAt(event);
    this.#tell();
  }

  #lift() {
    if (!this.#pointer) return;
    this.#pointer = null;
    this.#tell();
  }

  /** @param {string} holder @param {string} button */
  #hold(holder, button) {
    if (this.#held.has(holder)) return;
    this.#held.set(holder, button);
    this.#tell();
  }

  /** @param {string} holder */
  #release(holder) {
    if (this.#held.delete(holder)) this.#tell();
  }

  #tell() {
    const held = [...this.#held.values()];
    this.#send({ type: "hand", held, pointer: this.#pointer });
    for (const button of byId("pad").querySelectorAll("button")) {
      button.classList.toggle("held", held.includes(button.ariaLabel ?? ""));
    }
  }

  /** @param {boolean} on */
  #pause(on) {
    [this.#held, this.#pointer] = [new Map(), null];
    this.#tell();
    this.#send({ type: "pause", on });
  }

  /** @param {Move[]} add */
  #lay(add) {
    if (add.length > 0) this.#send({ type: "path", undo: 0, add });
    this.#render();
  }

  #undo(undo = WHOLE_PATH) {
    const [first] = this.#state.path.slice(-undo);
    if (this.#trail && first) this.#trail.cursor = first.from;
    this.#send({ type: "path", undo, add: [] });
  }

  #render() {
    const { controls, path, paused } = this.#state;
    const marks = [...arrowsOf(path, controls?.cell_pixels ?? 1), ...(this.#trail?.marks() ?? [])];
    drawMarks("hand", this.#isActive ? marks : []);
    byId("board").classList.toggle("steered", this.#isActive);
    setShown(byId("steering"), this.#isActive);
    setPressed(byId("pause"), paused);
  }
}
