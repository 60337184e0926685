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
  assert.equal(await page.locator(".seat .alias").count(), 4);
  assert.ok((await page.locator("#graph path").count()) >= 2);

  const beat = page.locator("#beats button").last();
  assert.match(await beat.getAttribute("aria-label"), /^[\d:]+ \S/);
  await beat.click();
  await web.atTick(page, await beat.getAttribute("data-tick"));
  await page.locator("#feed li").first().waitFor();

  await page.keyboard.press("Home");
  const firstTick = Number(await page.locator("#scrub").getAttribute("min"));
  await web.atTick(page, firstTick);
  await page.getByLabel("Speed").selectOption("16×");
  await page.keyboard.press("Space");
  await page.getByText("Playing again in").waitFor();
  assert.equal(await page.locator("#ranking li").count(), 4);
  await page.getByLabel("Speed").selectOption("¼×");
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

test("each viewer has a playhead, which links old and new and keys move", async (t) => {
  const url = await serveReplay(t, "generals");
  const [one, other] = await Promise.all(
    ["t=100", "tick=32"].map((fragment) => web.visit(t, browser, `${url}#${fragment}`)),
  );
  await web.atTick(one, 52);
  assert.equal(await one.locator("#position").innerText(), "tick 52 · orders of turn 48");
  for (const [key, times, tick] of [
    ["ArrowRight", 20, 72],
    ["ArrowLeft", 20, 52],
    ["Shift+ArrowRight", 1, 112],
  ]) {
    for (let press = 0; press < times; press++) await one.keyboard.press(key);
    await web.atTick(one, tick);
  }
  await one.keyboard.press("r");
  await one.waitForSelector('#loop[aria-pressed="false"]');
  await one.getByRole("button", { name: "Link to this tick" }).click();
  assert.equal(new URL(one.url()).hash, "#tick=112");
  await web.atTick(other, 32);
  assert.equal(await other.locator("#position").innerText(), "tick 32 · orders of turn 32");

  await other.evaluate(() => (location.hash = "tick=112"));
  await web.atTick(other, 112);
  assert.deepEqual(await web.picture(other), await web.picture(one));
});

test("a card says which policy holds which colour", async (t) => {
  const replay = await web.record(t, "generals", "--seat", "sprawl", "--seat", "crown");
  const page = await web.visit(t, browser, (await web.start(t, "replay", "view", replay)).url);
  assert.match(
    await page.locator(".seat .who", { hasText: "crown" }).innerText(),
    /^BLUE\S*\s+crown/,
  );
});

test("the end card follows the results' placements, and says why", async (t) => {
  const replay = await web.record(t, "cabinet", "--seat", "spinner", "--seat", "champion");
  const { placements, scores } = JSON.parse(
    await web.run("replay", "verify", "--json", replay),
  ).results;
  const { url } = await web.start(t, "replay", "view", replay);
  const page = await web.visit(t, browser, `${url}#tick=99999`);
  assert.match(await page.locator("#ending:visible").innerText(), /RED|BLUE|GREEN|YELLOW/);
  const expected = [1, 2, 3, 4].map((place) => scores[placements.indexOf(place)].toFixed(2));
  assert.deepEqual(await page.locator("#ranking strong").allTextContents(), expected);
});

test("a team's win is no draw, whatever teams its slots name", async (t) => {
  const slots = JSON.stringify(["red", "blue", "red", "blue"].map((team) => ({ team })));
  const replay = await web.record(t, "knights", "--set", "maxTicks=240", "--set", `slots=${slots}`);
  const { url } = await web.start(t, "replay", "view", replay);
  const page = await web.visit(t, browser, `${url}#tick=99999`);
  assert.match(await page.locator("#verdict:visible").innerText(), /^The team/);
});

test("a small frame shows the board and a play button", async (t) => {
  const page = await web.visit(t, browser, await serveReplay(t, "generals"));
  await web.assertWholeBoard(page);
  for (const [width, height] of [
    [640, 360],
    [360, 203],
  ]) {
    await page.setViewportSize({ width, height });
    for (const id of ["#board", "#play"]) await web.assertInView(page.locator(id));
    assert.ok((await page.locator("#board").boundingBox()).height > height / 2);
  }
});

test("a served replay that does not verify carries a warning", async (t) => {
  const replay = await web.record(t, "generals");
  const bytes = await readFile(replay);
  bytes[bytes.lastIndexOf('"scores":[') + '"scores":['.length] = "7".charCodeAt(0);
  await writeFile(replay, bytes);
  const page = await web.visit(t, browser, (await web.start(t, "replay", "view", replay)).url);
  await page.locator("#warning", { hasText: "value of scores" }).waitFor();
});

test("a seat's view shows nothing of what lies under its fog", async (t) => {
  // Nothing differs between these two games but what a far rival does.
  const seen = [];
  for (const rival of ["sprawl", 'order:{"intent":"expand","reserve":999}']) {
    const seats = ["sprawl", "sprawl", "sprawl", rival].flatMap((policy) => ["--seat", policy]);
    const { url } = await web.start(t, "replay", "view", await web.record(t, "generals", ...seats));
    const page = await web.visit(t, browser, `${url}#tick=6`);
    await web.atTick(page, 6);
    const whole = await web.picture(page);
    await page.getByRole("button", { name: /Show what RED/ }).click();
    await page.locator("#seer", { hasText: "RED" }).waitFor();
    seen.push({ whole, own: await web.picture(page) });
    await page.keyboard.press("Space");
    await web.pastTick(page, 6);
  }
  assert.notDeepEqual(seen[0].whole, seen[1].whole);
  assert.deepEqual(seen[0].own, seen[1].own);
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
