// Fetching the static viewer's files.

import { reasonOf } from "./notice.js";

/** @param {string | URL} url @param {string} what */
export async function download(url, what) {
  const response = await fetch(url).catch((error) => {
    throw new Error(`${what} could not be fetched: ${reasonOf(error)}`);
  });
  if (!response.ok) throw new Error(`${what} could not be fetched: HTTP ${response.status}`);
  return response;
}

/** @param {string} name */
export async function compile(name) {
  const response = await download(new URL(name, import.meta.url), name);
  // Not the streaming call, which fails on hosts that serve the file with another type.
  return WebAssembly.compile(await response.arrayBuffer());
}
