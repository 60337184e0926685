// Starting the program, a file host and a browser, all of which end with the test.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const GAMES = ["cabinet", "generals", "knights"];
const PROGRAM = process.env.COGCADE_BIN ?? join(ROOT, "target/release/cogcade");
export const VIEWER = process.env.COGCADE_VIEWER ?? join(ROOT, "dist/viewer");
const CLIENT = join(ROOT, "web/client");
const PATIENCE_MS = 60_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
/** What the platform allows a static viewer. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Test options that skip a test whose input is missing, except in CI, where it then fails. */
export function needs(path, reason) {
  return { skip: !existsSync(path) && !process.env.CI && `needs ${reason}` };
}

export const WASM = join(VIEWER, "cogcade.wasm");
export const NEEDS_VIEWER = needs(WASM, "tools/build_viewer.sh dist/viewer");

export async function run(...args) {
  return (await promisify(execFile)(PROGRAM, args, { maxBuffer: 1 << 26 })).stdout;
}

export async function scratchFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), "cogcade-web-"));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

/** Plays an episode, and returns the path of its replay. */
export async function record(t, game, ...args) {
  const folder = await scratchFolder(t);
  await run("play", game, "--seed", "7", "--out", folder, ...args);
  return join(folder, "7.replay");
}

/** Starts a command that serves the client in this tree, and returns the address that it prints. */
export async function start(t, ...args) {
  const env = { ...process.env, COGCADE_CLIENT_DIR: CLIENT };
  const child = spawn(PROGRAM, [...args, "--no-open"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const stop = () => child.kill();
  t.after(stop);
  await once(child, "spawn");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const nextUrl = async () => (await lines.next()).value;
  const url = await nextUrl();
  assert.ok(url, `cogcade ${args.join(" ")} printed no address`);
  return { url, nextUrl, stop, child };
}

/** Listens on a free port until the test ends, and returns the origin. */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Hosts the static viewer and some more files under a prefix, and returns the page's address. */
export async function hostViewer(t, files = {}) {
  const prefix = "/some/prefix/";
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    const name = basename(path);
    const body = files[name] ?? (await readFile(join(VIEWER, name)).catch(() => undefined));
    if (!body || path !== prefix + name) return response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-security-policy": POLICY }).end(body);
  });
  return `${await listen(t, server)}${prefix}index.html`;
}

export function launchBrowser() {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(executablePath, "these tests need chromium on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** Opens a page. `page.errors` collects what its console complains of. */
export async function visit(t, browser, url, viewport = { width: 1000, height: 700 }) {
  const page = await browser.newPage({ viewport });
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (line) => line.type() === "error" && page.errors.push(line.text()));
  await page.goto(url);
  return page;
}

export const tickOf = async (page) =>
  Number(await page.locator("#board[data-tick]").getAttribute("data-tick"));

export const atTick = (page, tick) => page.waitForSelector(`#board[data-tick="${tick}"]`);

export const pastTick = (page, tick) =>
  page.waitForFunction(
    (tick) => Number(document.querySelector("#board").dataset.tick) > tick,
    tick,
  );

export const asked = (page, turn) =>
  page.getByText(new RegExp(`^Your order for (wave 1, )?turn ${turn}$`)).waitFor();

/** Clicks the middle of one of the board's own pixels, or the nearest. */
export async function clickBoard(page, x, y) {
  const board = page.locator("#board");
  const [width, height] = await board.evaluate((it) => [it.width, it.height]);
  const scale = (await board.boundingBox()).width / width;
  const place = (pixel, size) => (Math.min(size - 9, Math.max(9, pixel)) + 0.5) * scale;
  await board.click({ position: { x: place(x, width), y: place(y, height) } });
}

export async function assertInView(locator) {
  const [box, { width, height }] = [await locator.boundingBox(), locator.page().viewportSize()];
  const isInView = box.x >= 0 && box.y >= 0 && box.x + box.width <= width;
  assert.ok(isInView && box.y + box.height <= height, `${locator} is at ${JSON.stringify(box)}`);
}

export function drop(page, bytes) {
  return page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], "a.replay"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [...bytes],
  );
}

/** What is on the board: a checksum, how many colours it has, and the share that is painted. */
export function picture(page) {
  return page.locator("#board").evaluate((board) => {
    const copy = new OffscreenCanvas(board.width, board.height).getContext("2d");
    copy.drawImage(board, 0, 0);
    const pixels = new Uint32Array(copy.getImageData(0, 0, board.width, board.height).data.buffer);
    const colours = new Set();
    let [checksum, painted] = [0, 0];
    for (let at = 0; at < pixels.length; at++) {
      checksum = (Math.imul(checksum, 31) + pixels[at]) | 0;
      if (pixels[at] >>> 24) painted++;
      if (at % 7 === 0) colours.add(pixels[at]);
    }
    return { checksum, colours: colours.size, painted: painted / pixels.length };
  });
}

export async function assertWholeBoard(page) {
  await page.waitForSelector("#board[data-tick]");
  const { colours, painted, checksum } = await picture(page);
  assert.ok(colours > 50, `the board has only ${colours} colours`);
  assert.ok(painted > 0.99, `only ${painted} of the board is painted`);
  return checksum;
}

/** Some ticks change nothing, such as those after the end, so this waits for one that does. */
export async function assertBoardMoves(page) {
  const before = await assertWholeBoard(page);
  const deadline = Date.now() + PATIENCE_MS;
  do {
    assert.ok(Date.now() < deadline, "the ticks go by, but the board stands still");
    await page.waitForSelector(`#board:not([data-tick="${await tickOf(page)}"])`);
  } while ((await assertWholeBoard(page)) === before);
}
