// Watching a server's stream, live or of a replay.

import { socketAddress } from "./address.js";
import { reasonOf, showNotice } from "./notice.js";
import { chat } from "./sprites.js";

/** @import { Show } from "./show.js" */

const FIRST_RETRY_MS = 500;
const SLOWEST_RETRY_MS = 15_000;

/**
 * Opens the page's socket, and feeds its frames to the show.
 * @param {Show} show
 * @param {{onFrame?: () => void, onText?: (text: string) => void, onLost: () => void}} handlers
 */
export function connect(show, { onFrame, onText, onLost }) {
  const socket = new WebSocket(socketAddress());
  socket.binaryType = "arraybuffer";
  socket.onopen = () => show.tuneIn((command) => socket.send(chat(command)));
  socket.onmessage = ({ data }) => {
    try {
      if (typeof data === "string") return onText?.(data);
      for (let frames = show.receive(new Uint8Array(data)); frames > 0; frames--) onFrame?.();
    } catch (error) {
      socket.onclose = socket.onmessage = null;
      socket.close();
      showNotice("The stream cannot be read", { text: reasonOf(error), isFailure: true });
    }
  };
  socket.onclose = () => {
    // A live game's server leaves once the game is over, and its result stays on the page.
    if (show.chrome?.en || !show.chrome?.finished) onLost();
  };
  return socket;
}

/** @param {Show} show */
export function watch(show, retryMs = FIRST_RETRY_MS) {
  let hasFrame = false;
  connect(show, {
    onFrame() {
      if (!hasFrame && show.chrome?.en) show.followLink();
      [hasFrame, retryMs] = [true, FIRST_RETRY_MS];
    },
    onLost() {
      const text = "The server is not answering. This page keeps trying.";
      showNotice("No connection", { text, isFailure: true });
      setTimeout(() => watch(show, Math.min(2 * retryMs, SLOWEST_RETRY_MS)), retryMs);
    },
  });
}
