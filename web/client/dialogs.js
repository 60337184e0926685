// The questions that come before a game of one's own.

import { colourOf, turnInWords } from "./chrome.js";
import { byId, make, setText, tint, typed } from "./dom.js";

/** @import { Chrome } from "./chrome.js" */

/**
 * @typedef {{id: string, name?: string, description?: string}} Option
 * @typedef {Option & {seats: {name: string}[]}} Variant
 * @typedef {Option & {variants: Variant[], baselines: Option[], cooperative: boolean}} Game
 */

const SEATS = [0, 1, 2, 3];

/**
 * Resolves to the value of the button that closed it, which is empty for Cancel and Escape.
 * @param {string} title
 * @param {HTMLElement[]} content
 * @returns {Promise<string>}
 */
function ask(title, content) {
  const dialog = typed("question", HTMLDialogElement);
  setText(byId("question-title"), title);
  byId("question-body").replaceChildren(...content);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** A labelled list, with the chosen option's description under it. */
class Chooser {
  select = make("select");
  #about = make("small");
  #title = make("span");
  /** @type {Option[]} */
  #options = [];
  element = make("div", { className: "chooser" });

  constructor() {
    this.element.append(make("label", {}, this.#title, this.select), this.#about);
  }

  /** Keeps the choice if it is still on offer. @param {string} title @param {Option[]} options */
  offer(title, options) {
    const chosen = this.select.value;
    this.#options = options;
    this.select.ariaLabel = title;
    setText(this.#title, title);
    this.select.replaceChildren(
      ...options.map(({ id, name }) => new Option(name ?? id, id, false, id === chosen)),
    );
    setText(this.#about, this.#options[this.select.selectedIndex].description ?? "");
    return this.select.selectedIndex;
  }
}

/** They last from game to game, so that playing again takes one click. */
const [game, variant, seat] = [new Chooser(), new Chooser(), new Chooser()];
const baselines = SEATS.map(() => new Chooser());

/** @param {Game[]} games */
export async function askForGame(games) {
  const refresh = () => {
    const chosen = games[game.offer("Game", games)];
    const { seats } = chosen.variants[variant.offer("Variant", chosen.variants)];
    const options = seats.map(({ name }, index) => ({ id: String(index), name }));
    const you = seat.offer("Your seat", options);
    baselines.forEach((chooser, index) => {
      const rank = index + Number(index < you);
      chooser.offer(`${chosen.cooperative ? "Ally" : "Rival"} ${rank}`, chosen.baselines);
      chooser.element.hidden = index === you;
    });
  };
  const choosers = [game, variant, seat, ...baselines];
  for (const { select } of choosers) select.onchange = refresh;
  refresh();
  const limits = { min: "0", max: String(Number.MAX_SAFE_INTEGER), placeholder: "any" };
  const seed = make("input", { type: "number", ...limits });
  const seedLabel = make("label", {}, make("span", {}, "Seed"), seed);
  const answer = await ask("New game", [
    ...choosers.map(({ element }) => element),
    make("div", { className: "chooser" }, seedLabel),
    make("button", { className: "primary", value: "play", autofocus: true }, "Play"),
  ]);
  if (!answer) return undefined;
  return {
    game: game.select.value,
    variant: variant.select.value,
    seed: seed.value ? seed.valueAsNumber : crypto.getRandomValues(new Uint32Array(1))[0],
    seat: Number(seat.select.value),
    baselines: baselines.map(({ select }) => select.value),
  };
}

/** @param {Chrome} chrome */
export async function askForSeat(chrome) {
  const buttons = chrome.seats.map((it) => {
    const name = make("b", { className: "alias" }, it.alias);
    const player = make("bdi", { className: "player" }, it.fate ?? it.player ?? "");
    const button = make("button", { className: "taker", value: String(it.seat) }, name, player);
    return tint(button, colourOf(it));
  });
  const text =
    "Choose a seat, and play on from there. Baselines keep their seats, and the strongest " +
    "baseline stands in for any other player. The replay itself is not changed.";
  const title = `Take over at ${turnInWords(chrome.at) || "the start"}`;
  const answer = await ask(title, [make("p", {}, text), ...buttons]);
  return answer ? Number(answer) : undefined;
}
