// The control for each kind of value in an order.

import { inWords } from "./chrome.js";
import { make, setText } from "./dom.js";
import { centreOf, pixelAt } from "./overlay.js";
import { Trail, arrowsOf } from "./trail.js";

/** @import { Mark } from "./overlay.js" */
/** @import { Move } from "./trail.js" */

/**
 * @typedef {{
 *   type?: string | string[], description?: string, default?: unknown, enum?: unknown[],
 *   minimum?: number, maximum?: number, maxLength?: number, maxItems?: number,
 *   prefixItems?: Schema[], properties?: Record<string, Schema>,
 *   "x-point"?: number, "x-path"?: number,
 * }} Schema
 * @typedef {{value: unknown, sentence: string, uses: string[]}} Choice
 *
 * @typedef {object} Field
 * @property {HTMLElement[]} controls
 * @property {() => unknown} read
 * @property {(value: any) => void} write Takes the nearest value that the field can hold.
 * @property {(click: MouseEvent) => void} [takeClick] For a value that is picked on the board.
 * @property {() => Mark[]} [marks]
 */

const SLIDER_STEPS = 100;

/** @param {Schema} schema @param {string} type */
export const allows = (schema, type) => [schema.type].flat().includes(type);

/** @param {Schema} schema */
export const isFreeText = (schema) => allows(schema, "string") && !schema.enum;

/**
 * A button that changes its field, which the form hears as it hears typing.
 * @param {string} label
 * @param {() => void} change
 */
function changeButton(label, change) {
  const button = make("button", { type: "button" }, label);
  button.onclick = () => {
    change();
    button.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return button;
}

/** @param {string} name @param {Choice[]} choices @returns {Field} */
function choiceField(name, choices) {
  const sentence = make("p", { className: "sentence" });
  const radios = choices.map(({ value }, index) =>
    make("input", { type: "radio", name, value: `${value ?? "none"}`, oninput: () => pick(index) }),
  );
  /** @param {number} index */
  const pick = (index) => {
    radios[index].checked = true;
    setText(sentence, choices[index].sentence);
  };
  const labels = radios.map((it) => make("label", { className: "choice" }, it, inWords(it.value)));
  return {
    controls: [...labels, sentence],
    read: () => choices[radios.findIndex((radio) => radio.checked)].value,
    write(value) {
      const index = choices.findIndex((choice) => choice.value === value);
      pick(Math.max(0, index));
    },
  };
}

/** @param {string} name @param {Schema} schema @param {boolean} required */
function numberInput(name, { minimum, maximum }, required) {
  const limits = { min: String(minimum ?? ""), max: String(maximum ?? "") };
  return make("input", { type: "number", name, ariaLabel: inWords(name), required, ...limits });
}

/** @param {string} name @param {Schema} schema @returns {Field} */
function numberField(name, schema) {
  const { minimum = -Infinity, maximum = Infinity } = schema;
  const isWhole = allows(schema, "integer");
  const input = numberInput(name, schema, true);
  input.step = isWhole ? "1" : "any";
  const step = isWhole ? 1 : 10 ** Math.round(Math.log10((maximum - minimum) / SLIDER_STEPS));
  const range = { min: input.min, max: input.max, step: String(step) };
  // The number beside it serves the keyboard.
  const slider = make("input", { type: "range", ...range, tabIndex: -1, ariaHidden: "true" });
  slider.oninput = () => (input.value = slider.value);
  input.oninput = () => (slider.value = input.value);
  return {
    controls: Number.isFinite(maximum - minimum) ? [slider, input] : [input],
    read: () => input.valueAsNumber,
    write(value) {
      slider.value = input.value = String(Math.min(maximum, Math.max(minimum, value ?? 0)));
    },
  };
}

/** @param {string} name @param {Schema} schema @returns {Field} */
function textField(name, { maxLength }) {
  const input = make("input", { name, ariaLabel: inWords(name), autocomplete: "off" });
  if (maxLength !== undefined) input.maxLength = maxLength;
  return { controls: [input], read: () => input.value, write: (it) => (input.value = it ?? "") };
}

/** For whatever has no better control. @param {string} name @returns {Field} */
function jsonField(name) {
  const input = make("input", { name, ariaLabel: inWords(name), placeholder: "JSON" });
  const read = () => {
    input.setCustomValidity("");
    try {
      return input.value ? JSON.parse(input.value) : undefined;
    } catch {
      input.setCustomValidity("This must be JSON.");
    }
  };
  return { controls: [input], read, write: (it) => (input.value = JSON.stringify(it) ?? "") };
}

/** An [x, y] that is picked on the board, or typed. @param {string} name @param {Schema} schema */
function pointField(name, schema) {
  const [side, isRequired] = [schema["x-point"] ?? 1, !allows(schema, "null")];
  const inputs = ["x", "y"].map((placeholder, axis) => {
    const limits = schema.prefixItems?.[axis] ?? {};
    return Object.assign(numberInput(`${name}_${placeholder}`, limits, true), { placeholder });
  });
  /** Null says "none". Leaving the key out would say "as before". */
  const read = () => {
    const point = inputs.map((input) => input.valueAsNumber);
    for (const input of inputs) input.required = isRequired || !point.every(Number.isNaN);
    return point.some(Number.isNaN) ? null : point;
  };
  /** @param {number[] | null} point */
  const write = (point) => inputs.forEach((it, axis) => (it.value = String(point?.[axis] ?? "")));
  /** @type {Field} */
  const field = {
    controls: [...inputs, ...(isRequired ? [] : [changeButton("Clear", () => write(null))])],
    read,
    write,
    takeClick: (click) => write(pixelAt(click).map((pixel) => Math.floor(pixel / side))),
    marks() {
      const point = read();
      return point ? [{ at: centreOf(point, side), text: inWords(name) }] : [];
    },
  };
  return field;
}

/** Moves from cell to cell, clicked out on the board. @param {Schema} schema @returns {Field} */
function pathField({ "x-path": side = 1, maxItems = Infinity }) {
  const [trail, count] = [new Trail(side), make("span", { className: "count" })];
  /** @type {Move[]} */
  let moves = [];
  /** @param {Move[] | undefined} value */
  const keep = (value) => {
    moves = (value ?? []).slice(0, maxItems);
    setText(count, moves.length > 0 ? `${moves.length} laid` : "none laid");
  };
  /** @param {Move[] | undefined} value */
  const write = (value) => {
    keep(value);
    trail.cursor = moves.at(-1)?.to;
  };
  const undo = changeButton("Undo", () => write(moves.slice(0, -1)));
  return {
    controls: [count, undo, changeButton("Clear", () => write([]))],
    read: () => moves,
    write,
    takeClick: (click) => keep([...moves, ...trail.press(click)]),
    marks: () => [...arrowsOf(moves, side), ...trail.marks()],
  };
}

/** @param {string} name @param {Schema} schema @param {Choice[] | undefined} offered */
export function fieldFor(name, schema, offered) {
  const values = schema.enum ?? (allows(schema, "boolean") ? [false, true] : undefined);
  const choices = offered ?? values?.map((value) => ({ value, sentence: "", uses: [] }));
  if (choices) return choiceField(name, choices);
  if (schema["x-point"]) return pointField(name, schema);
  if (schema["x-path"]) return pathField(schema);
  if (allows(schema, "integer") || allows(schema, "number")) return numberField(name, schema);
  return isFreeText(schema) ? textField(name, schema) : jsonField(name);
}
