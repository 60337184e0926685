// A person in a seat: the order that is given is the one that is played.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import * as web from "./support.js";

const browser = await web.launchBrowser();
after(() => browser.close());

const HUMAN = ["--watch", "--seed", "7", "--set", "startWaitTicks=0", "--seat", "human"];
const CELL = 64;

async function sit(t, url, viewport) {
  const page = await web.visit(t, browser, url, viewport);
  await page.getByRole("button", { name: "Take the seat" }).click();
  return page;
}

async function playAsHuman(t, game, ...args) {
  const server = await web.start(t, "play", game, ...HUMAN, ...args);
  const page = await sit(t, server.url, { width: 1366, height: 625 });
  await web.asked(page, 0);
  return { page, server };
}

const give = (page) => page.getByRole("button", { name: "Give the order" }).click();
const ownOrder = (page) => page.locator(".seat.yours .summary").textContent();

/** How to give an order in each game, and what the game then says that the seat is doing. */
const ORDERS = {
  cabinet: {
    turn: "turnTicks=24",
    async choose(page) {
      await page.getByRole("radio", { name: "camp" }).check();
      await page.getByRole("spinbutton", { name: "post" }).fill("-30");
    },
    summary: /camp.*-30/,
  },
  generals: {
    turn: "directiveEvery=2",
    // The click alone must choose an intent that uses the cell.
    choose: (page) => web.clickBoard(page, 7 * CELL + 30, 4 * CELL + 30),
    summary: /attack.*7, ?4/,
  },
  knights: {
    turn: "turnTicks=24",
    async choose(page) {
      await page.getByRole("radio", { name: "hold" }).check();
      await web.clickBoard(page, 305, 105);
    },
    summary: /hold.*30\d, ?10\d/,
  },
};

for (const game of web.GAMES) {
  test(`${game} waits for a person, keeps their draft and obeys it`, async (t) => {
    const { turn, choose, summary } = ORDERS[game];
    const { page } = await playAsHuman(t, game, "--set", turn);
    await web.assertWholeBoard(page);
    for (const part of [...(await page.locator(".seat").all()), page.locator("#give")]) {
      await web.assertInView(part);
    }
    await choose(page);
    await page.getByRole("textbox", { name: "note" }).fill("on my way");
    await page.reload();
    await web.asked(page, 0);
    await give(page);
    await page.getByText("Since your last order").waitFor();
    await page.locator("#feed li", { hasText: "on my way" }).waitFor();
    assert.match(await ownOrder(page), summary);
    assert.ok(await page.locator("#refusal").isHidden());

    const tick = await web.tickOf(page);
    await page.getByLabel("Repeat it").check();
    await give(page);
    await web.pastTick(page, game === "generals" ? tick + 4 : tick + 30);
    assert.deepEqual(page.errors, []);
  });
}

test("a target that is cleared is no longer played", async (t) => {
  const { page } = await playAsHuman(t, "generals", "--set", "directiveEvery=2");
  await ORDERS.generals.choose(page);
  await give(page);
  await web.asked(page, 2);
  await page.getByRole("button", { name: "Clear" }).click();
  await give(page);
  await web.asked(page, 4);
  assert.match(await ownOrder(page), /^attack,/);
});

test("cabinet offers neither the seat's own colour nor a ball that is not there", async (t) => {
  const { page } = await playAsHuman(t, "cabinet");
  await page.getByRole("radio", { name: "aim", exact: true }).check();
  const own = await page.locator(".seat.yours .alias").textContent();
  const offered = await page.locator("#fields .choice").allTextContents();
  assert.equal(offered.filter((it) => /^(RED|BLUE|GREEN|YELLOW)$/.test(it)).length, 3);
  assert.ok(!offered.includes(own) && !offered.includes("B3"), String(offered));
});

test("an order that is in cannot be given twice, and the page says whom it waits for", async (t) => {
  const short = ["--set", "maxTurns=8", "--seat", "human"];
  const { url, nextUrl } = await web.start(t, "play", "generals", ...HUMAN, ...short);
  const [red, blue] = [await sit(t, url), await sit(t, await nextUrl())];
  await red.getByRole("radio", { name: "scout" }).check();
  await give(red);
  await red.getByText("Waiting for BLUE").waitFor();
  await red.reload();
  await red.getByText("Your order is in").waitFor();
  assert.ok(await red.locator("#give").isHidden());
  await give(blue);
  await red.locator("#end").waitFor();
  await red.reload();
  assert.match(await red.locator("#ranking li:has(.tag:visible)").innerText(), /RED/);
  assert.match(await ownOrder(red), /^scout/);
});

test("a second page is told why it cannot have the seat", async (t) => {
  const { server } = await playAsHuman(t, "generals");
  await (await sit(t, server.url)).getByText("that seat is already connected").waitFor();
});

test("a steered bar moves, and Ctrl-C keeps the game as a replay that verifies", async (t) => {
  const folder = await web.scratchFolder(t);
  const { page, server } = await playAsHuman(t, "cabinet", "--out", folder);
  await page.getByRole("button", { name: "Steer" }).click();
  await page.getByText("Make a move to play").waitFor();
  for (const key of ["ArrowLeft", "ArrowUp"]) await page.keyboard.down(key);
  await web.pastTick(page, 130);
  assert.equal(await ownOrder(page), "Steered directly");
  server.child.kill("SIGINT");
  await once(server.child, "exit");
  const replay = join(folder, "7.replay");
  await web.run("replay", "verify", replay);
  const { url } = await web.start(t, "replay", "view", replay);
  const viewer = await web.visit(t, browser, `${url}#tick=130`);
  await viewer.locator(".seat", { hasText: "human" }).getByText("Steered directly").waitFor();
});

test("in skirmish an army follows the path that is laid for it", async (t) => {
  const { page } = await playAsHuman(t, "generals", "--variant", "skirmish");
  const view = JSON.parse(await page.locator("#view").textContent());
  const [x, y] = view.your_general.cell;
  await page.getByRole("button", { name: "Steer" }).click();
  await page.getByRole("button", { name: "Pause" }).click();
  await web.pastTick(page, 8);
  const land = page.locator(".seat.yours .stats span", { hasText: "land" });
  const before = await land.innerText();
  // At least one of the crown's neighbours is open.
  for (const [dx, dy] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    await web.clickBoard(page, (x + 0.5) * CELL, (y + 0.5) * CELL);
    await web.clickBoard(page, (x + dx + 0.5) * CELL, (y + dy + 0.5) * CELL);
    await web.clickBoard(page, (x + dx + 0.5) * CELL, (y + dy + 0.5) * CELL);
  }
  await land.filter({ hasNotText: new RegExp(`^${before}$`) }).waitFor();
  assert.deepEqual(page.errors, []);
});

async function saveReplay(t, page) {
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save the replay" }).click();
  const path = join(await web.scratchFolder(t), "saved.replay");
  await writeFile(path, await readFile(await (await downloading).path()));
  return path;
}

async function assertTakesOver(t, url) {
  const page = await web.visit(t, browser, url);
  await web.atTick(page, 18);
  await page.getByRole("button", { name: "Take over" }).click();
  await page.getByRole("button", { name: /^BLUE/ }).click();
  await web.asked(page, 16);
  await page.getByRole("radio", { name: "gather" }).check();
  await give(page);
  const saved = await saveReplay(t, page);
  await web.run("replay", "verify", saved);
  assert.match(await web.run("replay", "show", saved, "--seat", "1", "--turn", "16"), /gather/);
  await page.locator("#end").getByRole("button", { name: "Back to the replay" }).click();
  await page.locator("#badge", { hasText: "Replay" }).waitFor();
  await web.atTick(page, 18);
  assert.deepEqual(page.errors, []);
}

test("a served replay can be taken over", async (t) => {
  const replay = await web.record(t, "generals", "--set", "maxTurns=24");
  await assertTakesOver(t, `${(await web.start(t, "replay", "view", replay)).url}#tick=18`);
});

test("the bundle can take a replay over", web.NEEDS_VIEWER, async (t) => {
  const replay = await readFile(await web.record(t, "generals", "--set", "maxTurns=24"));
  await assertTakesOver(t, `${await web.hostViewer(t, { replay })}#replay=replay&tick=18`);
});

test(
  "the bundle plays a new game, and only then fetches that code",
  web.NEEDS_VIEWER,
  async (t) => {
    const page = await web.visit(t, browser, await web.hostViewer(t));
    const fetched = () =>
      page.evaluate(() => String(performance.getEntries().map((it) => it.name)));
    await page.getByText("Drop a replay file here").waitFor();
    assert.doesNotMatch(await fetched(), /live\.wasm|seat-panel\.js/);
    await page.getByRole("button", { name: "Play a game" }).click();
    await page.getByLabel("Game", { exact: true }).selectOption("knights");
    await page.getByLabel("Variant").selectOption("horde-short");
    await page.getByLabel("Your seat").selectOption("Archer A");
    await page.getByLabel("Ally 1").selectOption("champion");
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.getByText("Your order for wave 1, turn 0").waitFor();
    await page.getByRole("button", { name: "Steer" }).click();
    await page.getByText("Make a move to play").waitFor();
    await page.keyboard.down("ArrowRight");
    await web.assertBoardMoves(page);
    assert.match(await fetched(), /live\.wasm/);
    const downloading = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save replay" }).click();
    await web.run("replay", "verify", await (await downloading).path());
    assert.deepEqual(page.errors, []);
  },
);
