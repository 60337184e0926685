// The static viewer's contract with its host, and the WebAssembly behind it.

import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { Engine } from "../client/engine.js";
import * as web from "./support.js";

const browser = await web.launchBrowser();
after(() => browser.close());

const VECTORS = join(web.ROOT, "../shared/vectors");
const BUDGET_BYTES = 700_000;

async function newEngine() {
  return new Engine((await WebAssembly.instantiate(await readFile(web.WASM))).instance);
}

/** Frames the viewer, and returns the frame and what it said until it was ready or had failed. */
async function embed(t, files, address) {
  const host = `<!doctype html><link rel="icon" href="icon.svg"><script src="host.js"></script>
    <iframe src="index.html${address}" width="900" height="600"></iframe>`;
  const listener = "window.said = []; onmessage = ({ data }) => said.push(data);";
  const url = await web.hostViewer(t, { ...files, "host.html": host, "host.js": listener });
  const page = await web.visit(t, browser, new URL("host.html", url).href);
  await page.waitForFunction(() => window.said.some(({ type }) => /ready|error/.test(type)));
  return { frame: page.frames()[1], said: await page.evaluate(() => window.said) };
}

test(
  "WebAssembly verifies every vector as the native build does",
  { skip: web.NEEDS_VIEWER.skip || web.needs(VECTORS, "../shared").skip },
  async () => {
    const names = await readdir(VECTORS, { recursive: true });
    const files = names.filter((name) => name.endsWith(".replay")).map((it) => join(VECTORS, it));
    assert.ok(files.length >= web.GAMES.length);
    const native = (await web.run("replay", "verify", "--json", ...files)).trim().split("\n");
    assert.equal(native.length, files.length);
    const engine = await newEngine();
    for (const { file, ticks, results } of native.map((line) => JSON.parse(line))) {
      const verdict = engine.verify(await readFile(file));
      const expected = { ticks, results, mismatch: null, problem: null };
      assert.deepEqual({ ...verdict, results: JSON.parse(verdict.results) }, expected, file);
    }
  },
);

test("what a replay needs of the bundle is within its size", web.NEEDS_VIEWER, async () => {
  let bytes = 0;
  const page = await readFile(join(web.VIEWER, "index.html"), "utf8");
  const isNeededToWatch = (name) => name === "index.html" || page.includes(`"${name}"`);
  for (const name of (await readdir(web.VIEWER)).filter(isNeededToWatch)) {
    bytes += gzipSync(await readFile(join(web.VIEWER, name))).length;
  }
  assert.ok(bytes <= BUDGET_BYTES, `it is ${bytes} bytes gzipped`);
});

for (const [form, pack] of Object.entries({
  raw: Buffer.from,
  gzip: gzipSync,
  zlib: deflateSync,
})) {
  test(`a host hears how a ${form} replay loads`, web.NEEDS_VIEWER, async (t) => {
    const file = pack(await readFile(await web.record(t, "generals")));
    const { frame, said } = await embed(t, { "a.bin": file }, "?replay=a.bin%3Fsigned%3D1%26x%3D2");
    assert.ok(said.every(({ src }) => src === "coworld-replay"));
    assert.deepEqual(
      said.map(({ type, phase }) => phase ?? type),
      [
        "loading",
        "replay_fetch_start",
        "bundle_ready",
        "replay_fetch_end",
        "replay_parsed",
        "ready",
      ],
    );
    assert.deepEqual([said[3].bytes, said[3].compressed], [file.length, form !== "raw"]);
    await web.assertWholeBoard(frame);
  });
}

test("a failure is shown, and told to the host", web.NEEDS_VIEWER, async (t) => {
  for (const [name, reason] of [
    ["missing", /HTTP 404/],
    ["junk", /not a replay/],
  ]) {
    const { frame, said } = await embed(t, { junk: "<html>" }, `#replay=${name}`);
    assert.match(said.find(({ type }) => type === "error").message, reason);
    assert.match(await frame.locator("#notice").innerText(), reason);
  }
});

test("a dropped file plays, and a wrong hash is pointed out", web.NEEDS_VIEWER, async (t) => {
  const replay = await readFile(await web.record(t, "cabinet", "--set", "maxTicks=240"));
  // A hash record is the type 1, a tick and the hash.
  const hashAtTick100 = replay.indexOf(Buffer.of(1, 100, 0, 0, 0)) + 5;
  replay[hashAtTick100] ^= 1;
  assert.equal((await newEngine()).verify(replay).mismatch, 100);

  const page = await web.visit(t, browser, await web.hostViewer(t));
  await page.getByText("Drop a replay file here").waitFor();
  await web.drop(page, replay);
  await page.getByText("Hash mismatch at tick 100").waitFor();
  assert.ok(await page.locator("#share").isHidden());

  await web.drop(page, Buffer.from("<html>"));
  await page.getByRole("button", { name: "Close the message" }).click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Space");
  await web.assertBoardMoves(page);
  assert.deepEqual(page.errors, []);
});
