// Watching a server's stream, live or of a replay.

import { parameter, routeAddress, socketAddress } from "./address.js";
import { overSocket } from "./link.js";
import { showNotice } from "./notice.js";

/** @import { Show, Source } from "./show.js" */

const FIRST_RETRY_MS = 500;
const SLOWEST_RETRY_MS = 15_000;

/**
 * What a replay's server can do besides stream it.
 * @param {Show} show
 * @param {() => void} leave
 * @returns {Partial<Source>}
 */
function servedReplay(show, leave) {
  return {
    hasAddress: true,
    takeOver: {
      connect: async (seat, tick) => overSocket(routeAddress("take-over", { seat, tick })),
      leave,
      comeBack: () => watch(show),
    },
  };
}

/** @param {Show} show @param {{address?: string, you?: number}} options */
export function watch(show, options = {}, retryMs = FIRST_RETRY_MS) {
  const { address = socketAddress(), you } = options;
  const link = overSocket(address)({
    onOpen: () => show.tuneIn({ ...servedReplay(show, link.close), send: link.send, you }),
    onBytes(bytes) {
      const isFirst = !show.chrome;
      show.receive(bytes);
      retryMs = FIRST_RETRY_MS;
      if (isFirst && show.chrome?.en && (parameter("replies") || parameter("review"))) {
        import("./study.js").then(({ study }) => study(show));
      }
    },
    onLost(refusal) {
      // A live game's server leaves once the game is over, and its result stays on the page.
      if (show.chrome?.finished && !show.chrome.en) return;
      if (refusal?.status === 403) {
        return showNotice("This page was refused", { text: refusal.why, isFailure: true });
      }
      const text = `${refusal?.why ?? "The server is not answering."} This page keeps trying.`;
      showNotice("No connection", { text, isFailure: true });
      setTimeout(() => watch(show, options, Math.min(2 * retryMs, SLOWEST_RETRY_MS)), retryMs);
    },
  });
}
