// Live games: watching them, and playing in them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as web from "./support.js";

const browser = await web.launchBrowser();
after(() => browser.close());

const NO_COUNTDOWN = ["--seed", "7", "--set", "startWaitTicks=0"];

async function play(t, game, ...args) {
  return (await web.start(t, "play", game, "--watch", ...NO_COUNTDOWN, ...args)).url;
}

/** Clicks the middle of one of the board's own pixels. */
async function clickBoard(page, x, y) {
  const board = page.locator("#board");
  const scale = await board.evaluate((it) => it.getBoundingClientRect().width / it.width);
  await board.click({ position: { x: (x + 0.5) * scale, y: (y + 0.5) * scale } });
}

/** How to give an order in each game, and what the game then says that the seat is doing. */
const ORDERS = {
  cabinet: {
    turn: "turnTicks=24",
    async give(page) {
      await page.getByRole("radio", { name: "camp" }).check();
      await page.getByRole("spinbutton", { name: "post" }).fill("-30");
    },
    summary: /camp.*-30/,
  },
  generals: {
    turn: "directiveEvery=8",
    async give(page) {
      await page.getByRole("radio", { name: "attack" }).check();
      await clickBoard(page, 7 * 64 + 30, 4 * 64 + 30);
    },
    summary: /attack.*7, ?4/,
  },
  knights: {
    turn: "turnTicks=24",
    async give(page) {
      await page.getByRole("radio", { name: "hold" }).check();
      await clickBoard(page, 305, 105);
    },
    summary: /hold.*30\d, ?10\d/,
  },
};

for (const game of web.GAMES) {
  test(`${game} is shown live, and whole to a late viewer`, async (t) => {
    const url = await play(t, game, ...(game === "generals" ? ["--set", "maxTurns=2000"] : []));
    const page = await web.visit(t, browser, url);
    await web.assertBoardMoves(page);
    assert.equal(await page.locator("#badge").textContent(), "Live");
    assert.deepEqual(await page.locator(".seat .policy:empty").all(), []);
    assert.ok(await page.locator("#transport").isHidden());
    assert.deepEqual(page.errors, []);
    await page.close();

    const late = await web.visit(t, browser, url);
    await web.assertBoardMoves(late);
    assert.deepEqual(late.errors, []);
  });

  test(`${game} waits for a person, and obeys their order`, async (t) => {
    const { turn, give, summary } = ORDERS[game];
    const page = await web.visit(t, browser, await play(t, game, "--seat", "human", "--set", turn));
    await page.getByRole("button", { name: "Take the seat" }).waitFor();
    assert.ok(await page.locator("#frame").isHidden());
    await page.keyboard.press("Enter");
    await page.getByText("Your order for turn 0").waitFor();
    await web.assertWholeBoard(page);
    await give(page);
    await page.getByRole("textbox", { name: "note" }).fill("on my way");
    await page.getByRole("button", { name: "Give the order" }).click();
    await page.getByText(/Your order for turn [1-9]/).waitFor();
    await page.locator(".seat .note", { hasText: "on my way" }).waitFor();
    assert.match(await page.locator(".seat.yours .summary").textContent(), summary);
    assert.ok(await page.locator(".seat.yours .fallback").isHidden());

    await page.reload();
    await page.getByRole("button", { name: "Take the seat" }).click();
    assert.equal(await page.getByRole("textbox", { name: "note" }).inputValue(), "on my way");
    const tick = await web.tickOf(page);
    await page.getByLabel("Repeat it").check();
    await page.getByRole("button", { name: "Give the order" }).click();
    await web.pastTick(page, tick + 30);
    assert.deepEqual(page.errors, []);
  });
}

test("a late viewer's picture is the one that the differences added up to", async (t) => {
  const server = await web.start(
    t,
    "play",
    "generals",
    "--watch",
    ...NO_COUNTDOWN,
    "--set",
    "maxTurns=24",
    "--set",
    "gameOverTicks=0",
  );
  const page = await web.visit(t, browser, server.url);
  await page.locator("#end").waitFor();
  const late = await web.visit(t, browser, server.url);
  await late.locator("#end").waitFor();
  assert.deepEqual(await web.picture(late), await web.picture(page));
});
