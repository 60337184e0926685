// Watching live games.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as web from "./support.js";

const browser = await web.launchBrowser();
after(() => browser.close());

const NO_COUNTDOWN = ["--seed", "7", "--set", "startWaitTicks=0"];

async function play(t, game, ...args) {
  return (await web.start(t, "play", game, "--watch", ...NO_COUNTDOWN, ...args)).url;
}

for (const game of web.GAMES) {
  test(`${game} is shown live, and whole to a late viewer`, async (t) => {
    const url = await play(t, game, ...(game === "generals" ? ["--set", "maxTurns=2000"] : []));
    const page = await web.visit(t, browser, url);
    await web.assertBoardMoves(page);
    assert.equal(await page.locator("#badge").textContent(), "Live");
    assert.deepEqual(await page.locator(".seat .player:empty").all(), []);
    assert.ok(await page.locator("#transport").isHidden());
    assert.deepEqual(page.errors, []);
    await page.close();

    const late = await web.visit(t, browser, url);
    await web.assertBoardMoves(late);
    assert.deepEqual(late.errors, []);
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
    "maxTurns=8",
  );
  const page = await web.visit(t, browser, server.url);
  await page.locator("#end").waitFor();
  const late = await web.visit(t, browser, server.url);
  await late.locator("#end").waitFor();
  assert.deepEqual(await web.picture(late), await web.picture(page));
  assert.equal(await late.locator('#feed [data-kind="beat"]').count(), 1);
});

test("a spectator can borrow a seat's eyes", async (t) => {
  const page = await web.visit(t, browser, await play(t, "generals"));
  await page.getByRole("button", { name: /Show what BLUE/ }).click();
  await page.locator("#seer", { hasText: "BLUE" }).waitFor();
});

test("a restricted view says why, and a wrong token is told so", async (t) => {
  const url = await play(t, "generals", "--seat", "human");
  const [seat, open] = [await web.visit(t, browser, url), new URL("global", url).href];
  await seat.getByRole("button", { name: "Take the seat" }).click();
  const page = await web.visit(t, browser, open);
  await page.getByText("only what every seat may know").waitFor();
  await page.getByText("Waiting for RED").waitFor();
  await page.goto(`${open}?spectator=wrong`);
  await page.getByText("wrong slot or token").waitFor();
});
