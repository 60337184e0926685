// What the page's own address says. Everything is relative, so any path prefix works.

const SERVED_PAGE = /\/client\/(global|replay|player|league)$/;

/** Which of the server's pages this is. The static viewer is none of them. */
export const servedPage = SERVED_PAGE.exec(location.pathname)?.[1];

/**
 * A parameter of the fragment, or failing that of the query.
 * @param {string} name
 */
export function parameter(name) {
  /** @param {string} part */
  const from = (part) => new URLSearchParams(part.slice(1)).get(name);
  return from(location.hash) || from(location.search) || undefined;
}

export function socketAddress() {
  const given = new URLSearchParams(location.search).get("address");
  const url = new URL(given || location.href, location.href);
  const route = servedPage === "league" ? "replay" : servedPage;
  if (!given) url.pathname = url.pathname.replace(SERVED_PAGE, `/${route}`);
  url.hash = "";
  return url.href.replace(/^http/, "ws");
}

/**
 * The address of another of the server's sockets.
 * @param {string} route
 * @param {Record<string, number>} query
 */
export function routeAddress(route, query = {}) {
  const url = new URL(route, socketAddress());
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url.href;
}

/**
 * The tick that the address names, as the game counts. `t` counts as the broadcast does, from
 * `offset`, so a smaller number there can only mean the game's tick.
 * @param {number} offset
 */
export function linkedTick(offset) {
  const [own, broadcast] = ["tick", "t"].map((name) => /^\d+$/.exec(parameter(name) ?? "")?.[0]);
  if (own) return Number(own);
  if (!broadcast) return undefined;
  return Number(broadcast) - (Number(broadcast) < offset ? 0 : offset);
}

/**
 * Puts a tick in the address bar, and returns the address.
 * @param {number} tick
 */
export function linkTo(tick) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  fragment.delete("t");
  fragment.set("tick", String(tick));
  history.replaceState(null, "", `#${fragment}`);
  return location.href;
}
