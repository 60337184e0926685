// Controls for an order, built from its JSON Schema.

import { inWords } from "./chrome.js";
import { byId, make, percent, setPressed, setShown, typed } from "./dom.js";

/**
 * @typedef {{
 *   type?: string | string[], description?: string, default?: unknown, enum?: unknown[],
 *   minimum?: number, maximum?: number, maxLength?: number, prefixItems?: Schema[],
 *   properties?: Record<string, Schema>, "x-point"?: number,
 * }} Schema
 *
 * @typedef {{controls: HTMLElement[], read: () => unknown}} Field `read` may give undefined.
 */

const SLIDER_STEPS = 100;

/** @param {Schema} schema @param {string} type */
const allows = (schema, type) => [schema.type].flat().includes(type);

/** @param {Schema} schema */
const isFreeText = (schema) => allows(schema, "string") && !schema.enum;

/** @param {string} name @param {unknown[]} choices @param {unknown} start @returns {Field} */
function choiceField(name, choices, start) {
  const chosen = Math.max(0, choices.indexOf(start));
  const radios = choices.map((choice, index) =>
    make("input", { type: "radio", name, value: String(choice), checked: index === chosen }),
  );
  return {
    controls: radios.map((it) => make("label", { className: "choice" }, it, inWords(it.value))),
    read: () => choices[radios.findIndex((radio) => radio.checked)],
  };
}

/** @param {string} name @param {Schema} schema @param {boolean} required */
function numberInput(name, { minimum, maximum }, required) {
  const limits = { min: String(minimum ?? ""), max: String(maximum ?? "") };
  return make("input", { type: "number", name, ariaLabel: inWords(name), required, ...limits });
}

/** @param {string} name @param {Schema} schema @param {unknown} start @returns {Field} */
function numberField(name, schema, start) {
  const { minimum, maximum } = schema;
  const isWhole = allows(schema, "integer");
  const input = numberInput(name, schema, true);
  input.step = isWhole ? "1" : "any";
  input.value = String(start ?? minimum ?? 0);
  const read = () => input.valueAsNumber;
  if (minimum === undefined || maximum === undefined) return { controls: [input], read };
  const step = isWhole ? 1 : 10 ** Math.round(Math.log10((maximum - minimum) / SLIDER_STEPS));
  const range = { min: input.min, max: input.max, step: String(step), value: input.value };
  // The number beside it serves the keyboard.
  const slider = make("input", { type: "range", ...range, tabIndex: -1, ariaHidden: "true" });
  slider.oninput = () => (input.value = slider.value);
  input.oninput = () => (slider.value = input.value);
  return { controls: [slider, input], read };
}

/**
 * Text, or JSON for whatever has no better control.
 * @param {string} name
 * @param {Schema} schema
 * @param {unknown} start
 * @returns {Field}
 */
function textField(name, schema, start) {
  const input = make("input", { name, ariaLabel: inWords(name), autocomplete: "off" });
  if (schema.maxLength !== undefined) input.maxLength = schema.maxLength;
  if (isFreeText(schema)) {
    input.value = String(start ?? "");
    return { controls: [input], read: () => input.value };
  }
  const read = () => (input.value ? JSON.parse(input.value) : undefined);
  input.value = JSON.stringify(start) ?? "";
  input.placeholder = "JSON";
  input.oninput = () => {
    try {
      read();
      input.setCustomValidity("");
    } catch {
      input.setCustomValidity("This must be JSON.");
    }
  };
  return { controls: [input], read };
}

/** An [x, y] that is picked on the board, or typed. */
class PointField {
  #board = typed("board", HTMLCanvasElement);
  #pixelsPerUnit;
  #inputs;
  #marker;
  pick = make("button", { type: "button", title: "Then click the board" }, "Pick");

  /** @param {string} name @param {Schema} schema @param {unknown} start */
  constructor(name, schema, start) {
    const isRequired = !allows(schema, "null");
    this.#pixelsPerUnit = schema["x-point"] ?? 1;
    this.#marker = make("span", { className: "marker" }, make("span", {}, inWords(name)));
    byId("frame").append(this.#marker);
    this.#inputs = ["x", "y"].map((axis, index) => {
      const input = numberInput(`${name}_${axis}`, schema.prefixItems?.[index] ?? {}, isRequired);
      return Object.assign(input, { placeholder: axis, oninput: () => this.#mark() });
    });
    const clear = make("button", { type: "button", onclick: () => this.#set([]) }, "Clear");
    this.controls = [...this.#inputs, this.pick, ...(isRequired ? [] : [clear])];
    this.#set(Array.isArray(start) ? start : []);
  }

  read() {
    const point = this.#inputs.map((input) => input.valueAsNumber);
    return point.some(Number.isNaN) ? undefined : point;
  }

  /** @param {MouseEvent} click */
  takeClick({ clientX, clientY }) {
    const { left, top, width, height } = this.#board.getBoundingClientRect();
    /** @param {number} share @param {number} pixels */
    const unit = (share, pixels) =>
      Math.floor(Math.min(pixels - 1, Math.max(0, share * pixels)) / this.#pixelsPerUnit);
    this.#set([
      unit((clientX - left) / width, this.#board.width),
      unit((clientY - top) / height, this.#board.height),
    ]);
  }

  /** @param {number[]} point */
  #set(point) {
    this.#inputs.forEach((input, index) => (input.value = String(point[index] ?? "")));
    this.#mark();
  }

  #mark() {
    const point = this.read();
    setShown(this.#marker, point !== undefined);
    if (!point) return;
    const [x, y] = point.map((unit) => (unit + 0.5) * this.#pixelsPerUnit);
    this.#marker.style.left = percent(x / this.#board.width);
    this.#marker.style.top = percent(y / this.#board.height);
  }
}

/** @param {string} name @param {Schema} schema @param {unknown} start @returns {Field} */
function fieldFor(name, schema, start) {
  if (schema["x-point"]) return new PointField(name, schema, start);
  if (schema.enum) return choiceField(name, schema.enum, start);
  if (allows(schema, "boolean")) return choiceField(name, [false, true], start);
  if (allows(schema, "integer") || allows(schema, "number"))
    return numberField(name, schema, start);
  return textField(name, schema, start);
}

export class OrderForm {
  /** @type {Map<string, Field>} */
  #fields = new Map();

  /** @param {Schema} schema @param {Record<string, unknown>} start */
  constructor({ properties = {} }, start) {
    // What steers the seat comes first, and remarks last.
    const entries = Object.entries(properties);
    entries.sort(([, a], [, b]) => Number(isFreeText(a)) - Number(isFreeText(b)));
    for (const [name, schema] of entries) {
      const field = fieldFor(name, schema, start[name] ?? schema.default);
      this.#fields.set(name, field);
      const label = inWords(name);
      const row = { className: "field", role: "group", ariaLabel: label };
      const title = schema.description ?? "";
      const controls = make("div", {}, ...field.controls);
      byId("fields").append(make("div", { ...row, title }, make("span", {}, label), controls));
    }
    const points = [...this.#fields.values()].filter((field) => field instanceof PointField);
    /** @param {PointField} chosen */
    const aim = (chosen) => {
      for (const point of points) setPressed(point.pick, point === chosen);
      byId("board").onclick = (click) => chosen.takeClick(click);
      byId("board").classList.add("pickable");
    };
    for (const point of points) point.pick.onclick = () => aim(point);
    if (points.length > 0) aim(points[0]);
  }

  read() {
    return Object.fromEntries([...this.#fields].map(([name, field]) => [name, field.read()]));
  }
}
