// Each game's replay, from a server and from the static viewer.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { after, test } from "node:test";
import * as web from "./support.js";

const browser = await web.launchBrowser();
after(() => browser.close());

const SHORT = {
  cabinet: ["--set", "maxTicks=960"],
  generals: ["--variant", "blitz"],
  knights: ["--set", "maxTicks=480"],
};

async function serveReplay(t, game) {
  const replay = await web.record(t, game, ...SHORT[game]);
  return (await web.start(t, "replay", "view", replay)).url;
}

async function bundleReplay(t, game) {
  const replay = await readFile(await web.record(t, game, ...SHORT[game]));
  return `${await web.hostViewer(t, { "a.replay": replay })}#replay=a.replay`;
}

async function assertPlaysThrough(page) {
  await web.assertBoardMoves(page);
  assert.equal(await page.locator(".seat .name").count(), 4);
  assert.ok((await page.locator("#graph path").count()) >= 2);

  const beat = page.locator("#beats button").last();
  assert.match(await beat.getAttribute("aria-label"), /^\d+:\d\d \S/);
  await beat.click();
  await web.atTick(page, await beat.getAttribute("data-tick"));
  await page.locator("#feed li").first().waitFor();

  await page.keyboard.press("Home");
  const firstTick = Number(await page.locator("#scrub").getAttribute("min"));
  await web.atTick(page, firstTick);
  await page.getByRole("button", { name: "16×" }).click();
  await page.keyboard.press("Space");
  await page.getByText("Playing again in").waitFor();
  assert.equal(await page.locator("#ranking li").count(), 4);
  await page.getByRole("button", { name: "½×" }).click();
  await page.locator("#end").waitFor({ state: "hidden" });
  assert.ok((await web.tickOf(page)) < Number(await page.locator("#scrub").getAttribute("max")));
  assert.ok(await page.locator("#warning").isHidden());
  assert.deepEqual(page.errors, []);
}

// Most of each of these is the wait before a replay loops, so they run side by side.
test("a replay plays, seeks, ends and loops", { concurrency: true }, (t) =>
  Promise.all(
    web.GAMES.flatMap((game) => [
      t.test(`${game}, from a server`, async (t) => {
        await assertPlaysThrough(await web.visit(t, browser, await serveReplay(t, game)));
      }),
      t.test(`${game}, from the bundle`, web.NEEDS_VIEWER, async (t) => {
        await assertPlaysThrough(await web.visit(t, browser, await bundleReplay(t, game)));
      }),
    ]),
  ),
);

test("each viewer has a playhead, which links and keys move", async (t) => {
  const url = await serveReplay(t, "generals");
  const [one, other] = await Promise.all(
    [100, 70].map((tick) => web.visit(t, browser, `${url}#t=${tick}`)),
  );
  await web.atTick(one, 100);
  assert.match(await one.locator("#position").innerText(), /tick 52 · turn 48$/);
  for (const [key, tick] of [
    ["ArrowRight", 101],
    ["ArrowLeft", 100],
    ["Shift+ArrowRight", 160],
  ]) {
    await one.keyboard.press(key);
    await web.atTick(one, tick);
  }
  await one.keyboard.press("r");
  await one.waitForSelector('#loop[aria-pressed="false"]');
  await one.getByRole("button", { name: "Link to this tick" }).click();
  assert.equal(new URL(one.url()).hash, "#t=160");
  await web.atTick(other, 70);

  await other.evaluate(() => (location.hash = "t=160"));
  await web.atTick(other, 160);
  assert.deepEqual(await web.picture(other), await web.picture(one));
});

test("a card says which policy holds which colour", async (t) => {
  const replay = await web.record(t, "generals", "--seat", "sprawl", "--seat", "crown");
  const page = await web.visit(t, browser, (await web.start(t, "replay", "view", replay)).url);
  assert.match(await page.locator('.seat:has([title="crown"])').innerText(), /BLUE/);
});

test("a served replay that does not verify carries a warning", async (t) => {
  const replay = await web.record(t, "generals");
  const bytes = await readFile(replay);
  bytes[bytes.lastIndexOf('"scores":[') + '"scores":['.length] = "7".charCodeAt(0);
  await writeFile(replay, bytes);
  const page = await web.visit(t, browser, (await web.start(t, "replay", "view", replay)).url);
  await page.locator("#warning", { hasText: "recorded scores" }).waitFor();
});

test("a seat's fog hides all but the cells around its own", async (t) => {
  const page = await web.visit(t, browser, `${await serveReplay(t, "generals")}#t=0`);
  await page.locator("#phase", { hasText: "Paused" }).waitFor();
  const cellColours = () =>
    page.locator("#board").evaluate((board) => {
      const side = 64;
      const { data } = board.getContext("2d").getImageData(0, 0, board.width, board.height);
      const cells = [];
      for (let y = side / 2; y < board.height; y += side) {
        for (let x = side / 2; x < board.width; x += side) {
          cells.push(new Uint32Array(data.buffer)[y * board.width + x]);
        }
      }
      return cells;
    });
  const clear = await cellColours();
  await page.getByRole("button", { name: "Show the fog of BLUE" }).click();
  await page.locator("#fog-label", { hasText: "BLUE" }).waitFor();
  const fogged = await cellColours();
  assert.equal(fogged.filter((colour, cell) => colour === clear[cell]).length, 9);
  await page.getByRole("button", { name: "Show the fog of BLUE" }).click();
  await page.locator("#fog-label").waitFor({ state: "hidden" });
  assert.deepEqual(await cellColours(), clear);
});

test("the page works under a proxy's prefix, and says when the server has gone", async (t) => {
  const server = await web.start(t, "replay", "view", await web.record(t, "generals"));
  const { hostname, port, pathname } = new URL(server.url);
  const prefix = "/league/7";
  const inner = ({ url }) => (url.startsWith(prefix) ? url.slice(prefix.length) : "/nowhere");
  const proxy = createServer((asked, response) => {
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request({ hostname, port, path: inner(asked) }, relay).end();
  }).on("upgrade", (asked, outside) => {
    const inside = connect(port, hostname);
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    inside.write(`GET ${inner(asked)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    inside.on("error", () => outside.destroy()).pipe(outside);
    outside.on("error", () => inside.destroy()).pipe(inside);
  });
  const page = await web.visit(t, browser, (await web.listen(t, proxy)) + prefix + pathname);
  await web.assertBoardMoves(page);
  assert.deepEqual(page.errors, []);
  server.stop();
  await page.getByText("No connection").waitFor();
});
