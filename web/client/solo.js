// A game of one's own against baselines: a new one, or a replay that is taken over.

import { askForGame, askForSeat } from "./dialogs.js";
import { byId, make, setShown } from "./dom.js";
import { Memory } from "./memory.js";
import { hideNotice, reasonOf, showNotice } from "./notice.js";
import { SeatPanel } from "./seat-panel.js";
import { atTable, liveEngine } from "./table.js";

/** @import { Connect } from "./link.js" */
/** @import { Action } from "./notice.js" */
/** @import { Show, TakeOver } from "./show.js" */

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
function saveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} error */
const explain = (error) =>
  showNotice("The game cannot start", { text: reasonOf(error), isFailure: true, canClose: true });

/**
 * @param {Show} show
 * @param {Connect} connect
 * @param {{you: number, leave: () => void, next: Action}} plan `leave` stops what is on now.
 */
function play(show, connect, { you, leave, next }) {
  /** @type {SeatPanel | undefined} */
  let panel;
  /** @type {string | undefined} The name of the file that the next bytes are. */
  let fileName;
  let isSaved = false;
  const save = () => link.send(JSON.stringify({ type: "save" }));
  /** @param {BeforeUnloadEvent} event */
  const askFirst = (event) => !isSaved && !show.chrome?.finished && event.preventDefault();
  const onEnd = () => {
    link.close();
    panel?.close();
    removeEventListener("beforeunload", askFirst);
    setShown(byId("save"), false);
  };
  const link = connect({
    onOpen() {
      leave();
      show.tuneIn({ send: link.send, you, actions: [["Save the replay", save], next], onEnd });
      panel = new SeatPanel(show, new Memory());
      panel.attend(link);
      byId("save").onclick = save;
      setShown(byId("save"), true);
      addEventListener("beforeunload", askFirst);
    },
    onText(text) {
      const message = JSON.parse(text);
      if (message.type === "replay") fileName = message.name;
      else panel?.hear(message);
    },
    onBytes(bytes) {
      isSaved = fileName !== undefined;
      if (fileName) saveFile(fileName, bytes);
      else show.receive(bytes);
      fileName = undefined;
    },
    onLost(refusal) {
      const text = refusal?.why ?? "The server is not answering.";
      if (!panel) return explain(text);
      panel.lose();
      showNotice("The game is cut off", { text, actions: [next], isFailure: true, canClose: true });
    },
  });
}

/** @param {Show} show @param {() => void} leave Stops what is on now. */
export async function newGame(show, leave) {
  try {
    const engine = await liveEngine();
    const deal = await askForGame(engine.catalog());
    if (!deal) return;
    engine.sit({ type: "deal", ...deal });
    /** @type {Action} */
    const next = ["New game", () => newGame(show, leave)];
    play(show, atTable(engine), { you: deal.seat, leave, next });
  } catch (error) {
    explain(error);
  }
}

/** @param {Show} show @param {TakeOver} replay */
export async function takeOver(show, { connect, leave, comeBack }) {
  const { chrome } = show;
  const you = chrome && (await askForSeat(chrome));
  if (you === undefined) return;
  try {
    showNotice("Taking over…");
    const table = await connect(you, chrome?.at?.tick ?? 0);
    hideNotice();
    const back = () => {
      show.tuneIn({ send() {} });
      comeBack();
    };
    play(show, table, { you, leave, next: ["Back to the replay", back] });
  } catch (error) {
    explain(error);
  }
}

/** @param {Uint8Array} file @param {number} seat @param {number} tick */
export async function tableFromReplay(file, seat, tick) {
  const engine = await liveEngine();
  engine.open(file);
  engine.sit({ type: "take_over", seat, tick });
  return atTable(engine);
}
