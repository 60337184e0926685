// A two-way link to a game. This is the one over a WebSocket; table.js has the one to WebAssembly.

import { reasonOf, showNotice } from "./notice.js";
import { chat } from "./sprites.js";

/**
 * @typedef {{status: number, why: string}} Refusal
 *
 * @typedef {object} Listener
 * @property {() => void} onOpen
 * @property {(bytes: Uint8Array<ArrayBuffer>) => void} onBytes
 * @property {(text: string) => void} [onText]
 * @property {(refusal?: Refusal) => void} onLost
 *
 * @typedef {{send: (text: string) => void, close: () => void}} Link
 * @typedef {(listener: Listener) => Link} Connect The listener is first called after it returns.
 */

/** Forbidden, taken, over, impossible and full. */
const REFUSALS = [403, 409, 410, 422, 503];

/**
 * A browser is not told why a socket was refused, but a plain request to its address is.
 * @param {string} address
 * @returns {Promise<Refusal | undefined>}
 */
async function refusalAt(address) {
  const response = await fetch(address.replace(/^ws/, "http")).catch(() => undefined);
  const isOurs = response?.headers.get("content-type")?.startsWith("text/plain");
  if (!response || !isOurs || !REFUSALS.includes(response.status)) return undefined;
  return { status: response.status, why: `The server says: ${(await response.text()).trim()}.` };
}

/** @param {string} address @returns {Connect} */
export const overSocket = (address) => (listener) => {
  const socket = new WebSocket(address);
  const close = () => {
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  };
  socket.binaryType = "arraybuffer";
  socket.onclose = async () => listener.onLost(await refusalAt(address));
  socket.onopen = () => {
    socket.onclose = () => listener.onLost();
    listener.onOpen();
  };
  socket.onmessage = ({ data }) => {
    try {
      if (typeof data === "string") listener.onText?.(data);
      else listener.onBytes(new Uint8Array(data));
    } catch (error) {
      close();
      showNotice("The stream cannot be read", { text: reasonOf(error), isFailure: true });
    }
  };
  /** @param {string} text */
  const send = (text) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(chat(text));
  };
  return { send, close };
};
