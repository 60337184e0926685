// Holding a seat on a server, through reloads and lost connections.

import { routeAddress, socketAddress } from "./address.js";
import { byId } from "./dom.js";
import { overSocket } from "./link.js";
import { Memory } from "./memory.js";
import { showNotice } from "./notice.js";
import { SeatPanel } from "./seat-panel.js";
import { watch } from "./watch.js";

/** @import { Refusal } from "./link.js" */
/** @import { Show } from "./show.js" */

const REGISTRATION = { type: "register", kind: "external", policy: "human", broadcast: true };
const RETRY_MS = 1500;
const [FORBIDDEN, GONE] = [403, 410];

/**
 * Merely opening the page must not take the seat from a program that is about to connect.
 * @param {Show} show
 */
export function offerSeat(show) {
  const address = socketAddress();
  const you = Number(new URL(address).searchParams.get("slot") ?? NaN);
  const memory = new Memory(address);
  const panel = new SeatPanel(show, memory);

  function sit() {
    const link = overSocket(address)({
      onOpen() {
        memory.keep("isSeated", true);
        show.tuneIn({ send: link.send, you });
        panel.attend(link);
        link.send(JSON.stringify(REGISTRATION));
      },
      onBytes: (bytes) => show.receive(bytes),
      onText: (text) => panel.hear(JSON.parse(text)),
      onLost: explainLoss,
    });
  }

  /** @param {Refusal} [refusal] */
  function explainLoss(refusal) {
    panel.lose();
    if (show.chrome?.finished) return;
    if (refusal?.status === GONE) return watch(show, { address: routeAddress("global"), you });
    if (refusal?.status === FORBIDDEN) {
      return showNotice("The seat was refused", { text: refusal.why, isFailure: true });
    }
    const text = `${refusal?.why ?? "The server is not answering."} This page keeps trying.`;
    showNotice("The seat is not connected", { text, isFailure: true });
    setTimeout(sit, RETRY_MS);
  }

  function takeSeat() {
    showNotice("Taking the seat…");
    sit();
  }

  if (memory.recall("isSeated")) return takeSeat();
  const text = "You play this seat, and see only what it sees.";
  showNotice("Play it yourself", { text, actions: [["Take the seat", takeSeat]] });
  byId("notice-actions").querySelector("button")?.focus();
}
