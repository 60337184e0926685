// The order form, built from the order's JSON Schema and what the game offers on this turn.

import { inWords } from "./chrome.js";
import { byId, make, setPressed, setShown, showText } from "./dom.js";
import { allows, fieldFor, isFreeText } from "./fields.js";
import { drawMarks, pixelAt } from "./overlay.js";

/** @import { Choice, Field, Schema } from "./fields.js" */

/**
 * @typedef {Record<string, unknown>} Values
 *
 * @typedef {object} Offer
 * @property {[string, Choice[]][]} choices
 * @property {[string, [number, number]][]} ranges
 * @property {{area: number[], sets: Values}[]} spots
 * @property {string[]} hidden
 *
 * @typedef {object} FormMessage
 * @property {"form"} type
 * @property {number | null} wave
 * @property {Schema} schema
 * @property {Offer} offer
 * @property {Values} start An order that can be sent as it is.
 * @property {string} view
 * @property {string} rules
 *
 * @typedef {{field: Field, schema: Schema, made: string, element: HTMLElement, pick: HTMLElement}} Row
 */

export class OrderForm {
  /** @type {Map<string, Row>} */
  #rows = new Map();
  /** @type {Offer} */
  #offer = { choices: [], ranges: [], spots: [], hidden: [] };
  #draft;
  #keep;
  /** @type {string | undefined} The field that the next click on the board is for. */
  #picked;
  #isOnBoard = false;

  /** @param {Values | undefined} draft @param {(draft: Values) => void} keep Hears each change. */
  constructor(draft, keep) {
    this.#draft = draft;
    this.#keep = keep;
    byId("fields").oninput = () => this.#refresh();
  }

  close() {
    this.showOnBoard(false);
    byId("fields").replaceChildren();
    showText(byId("hint"), "");
  }

  /**
   * Takes a new turn's offer, and returns the fields in use whose values it no longer allows.
   * @param {FormMessage} message
   */
  update({ schema, offer, start }) {
    const [before, draft, old] = [this.#draft && this.#order(), this.#draft, this.#rows];
    const entries = Object.entries(schema.properties ?? {});
    const choices = new Map(offer.choices);
    // What steers the seat comes first, and remarks last.
    const isRemark = (/** @type {[string, Schema]} */ [name, it]) =>
      isFreeText(it) && !choices.has(name);
    entries.sort((a, b) => Number(isRemark(a)) - Number(isRemark(b)));
    [this.#offer, this.#rows] = [offer, new Map()];
    for (const [name, plain] of entries) {
      if (offer.hidden.includes(name) || choices.get(name)?.length === 0) continue;
      const [minimum, maximum] = new Map(offer.ranges).get(name) ?? [plain.minimum, plain.maximum];
      const fresh = this.#makeRow(name, { ...plain, minimum, maximum }, choices.get(name));
      const row = old.get(name)?.made === fresh.made ? (old.get(name) ?? fresh) : fresh;
      // Another commander's remarks and moves are no default for a person's.
      const first = isRemark([name, plain]) || plain["x-path"] ? undefined : start[name];
      if (row === fresh) row.field.write(draft && name in draft ? draft[name] : first);
      this.#rows.set(name, row);
    }
    this.#layOut();
    this.#refresh();
    const after = this.#order();
    const hasLapsed = (/** @type {string} */ name) =>
      name in after && JSON.stringify(before?.[name]) !== JSON.stringify(after[name]);
    return Object.keys(before ?? {})
      .filter(hasLapsed)
      .map(inWords);
  }

  /** The order as it stands. Moves are played once, so they then leave the form. */
  give() {
    const order = this.#order();
    for (const { field, schema } of this.#rows.values()) if (schema["x-path"]) field.write([]);
    this.#refresh();
    return order;
  }

  /** @param {MouseEvent} click */
  takeClick(click) {
    const [x, y] = pixelAt(click);
    const spot = this.#offer.spots.find(
      ({ area: [left, top, width, height] }) =>
        x >= left && x < left + width && y >= top && y < top + height,
    );
    if (spot) {
      for (const [name, value] of Object.entries(spot.sets)) this.#write(name, value);
    } else if (this.#picked) {
      this.#rows.get(this.#picked)?.field.takeClick?.(click);
      this.#bringIntoUse(this.#picked);
    }
    this.#refresh();
  }

  /** @param {boolean} isShown */
  showOnBoard(isShown) {
    if (isShown === this.#isOnBoard) return;
    this.#isOnBoard = isShown;
    this.#draw();
  }

  /** @param {string} name @param {Schema} schema @param {Choice[]} [choices] @returns {Row} */
  #makeRow(name, schema, choices) {
    const [field, label] = [fieldFor(name, schema, choices), inWords(name)];
    const pick = make("button", { type: "button", title: "Then click the board" }, "Pick");
    pick.onclick = () => {
      this.#picked = name;
      this.#refresh();
    };
    const controls = make("div", {}, ...field.controls, ...(field.takeClick ? [pick] : []));
    const group = { className: "field", role: "group", ariaLabel: label };
    const element = make("div", group, make("span", {}, label), controls);
    const hint = choices ? "" : (schema.description ?? "");
    if (hint) element.addEventListener("focusin", () => showText(byId("hint"), hint));
    return { field, schema, made: JSON.stringify([schema, choices]), element, pick };
  }

  /** Leaves unchanged rows where they are, since somebody may be typing in one. */
  #layOut() {
    const [list, rows] = [byId("fields"), [...this.#rows.values()].map((it) => it.element)];
    const focused = document.activeElement?.closest(".field")?.ariaLabel;
    for (const child of [...list.children]) if (!rows.some((it) => it === child)) child.remove();
    rows.forEach((row, index) => {
      if (row.isConnected) return;
      list.insertBefore(row, list.children[index] ?? null);
      const input = row.querySelector(":checked, [type=number]");
      if (row.ariaLabel === focused && input instanceof HTMLElement) input.focus();
    });
  }

  /** @param {string} name @param {unknown} value */
  #write(name, value) {
    this.#rows.get(name)?.field.write(value);
  }

  /** The choices that a field depends on, with the name of the field that each belongs to. */
  #usersOf(/** @type {string} */ name) {
    return this.#offer.choices.flatMap(([owner, choices]) =>
      choices.filter(({ uses }) => uses.includes(name)).map(({ value }) => ({ owner, value })),
    );
  }

  /** @param {string} name */
  #isInUse(name) {
    const users = this.#usersOf(name);
    const isChosen = (/** @type {(typeof users)[0]} */ { owner, value }) =>
      this.#rows.get(owner)?.field.read() === value;
    return users.length === 0 || users.some(isChosen);
  }

  /** @param {string} name */
  #bringIntoUse(name) {
    const [first] = this.#usersOf(name);
    if (!this.#isInUse(name)) this.#write(first.owner, first.value);
  }

  /** @returns {Values} */
  #order() {
    const entries = [...this.#rows].flatMap(([name, { field, schema }]) => {
      if (this.#isInUse(name)) return [[name, field.read()]];
      // A game may read a missing key as "as before", so it is told "none" where that can be said.
      if (!schema["x-point"]) return [[name, schema.default]];
      return [[name, allows(schema, "null") ? null : field.read()]];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  #refresh() {
    const rows = [...this.#rows];
    const pickable = rows.filter(([, { field }]) => field.takeClick).map(([name]) => name);
    if (!pickable.some((name) => name === this.#picked)) this.#picked = pickable[0];
    for (const [name, { element, pick }] of rows) {
      setShown(element, this.#isInUse(name));
      // A hidden control must not hold the form back.
      for (const input of element.querySelectorAll("input")) input.disabled = element.hidden;
      setShown(pick, pickable.length > 1);
      setPressed(pick, name === this.#picked);
    }
    this.#draft = Object.fromEntries(rows.map(([name, { field }]) => [name, field.read()]));
    this.#keep(this.#draft);
    this.#draw();
  }

  #draw() {
    const rows = [...this.#rows].filter(([name]) => this.#isOnBoard && this.#isInUse(name));
    const marks = rows.flatMap(([, { field }]) => field.marks?.() ?? []);
    drawMarks("form", marks);
    const takesClicks = this.#picked !== undefined || this.#offer.spots.length > 0;
    byId("board").classList.toggle("pickable", this.#isOnBoard && takesClicks);
  }
}
