// Whatever players write stays text, and stays in its place.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import * as web from "./support.js";

const browser = await web.launchBrowser();
after(() => browser.close());

const TEXTS = [
  "W".repeat(160),
  '<img src=x onerror="alert(1)"><b>bold</b>&amp;',
  "🏆👩‍👩‍👧 ".repeat(12).trim(),
  "مرحبا بالعالم </script>",
];
const SIZES = [
  [360, 640],
  [720, 500],
  [1024, 768],
  [1920, 1080],
];

/** A seat that answers every decision with the note that it is given by number. */
const BOT = `
  const note = ${JSON.stringify(TEXTS)}[process.argv[2]];
  require("readline").createInterface(process.stdin).on("line", (line) => {
    const action = { stance: "guard", note, marks: [{ at: [50, 50], text: note }] };
    console.log(JSON.stringify({ type: "action", id: JSON.parse(line).id, action }));
  });`;

/** Runs in the page, and names whatever sticks out sideways. */
function overflows() {
  const boxes = document.querySelectorAll("html, aside, .seat, #end, #ranking li, #feed");
  return [...boxes]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.id || box.className || box.localName);
}

test("markup, emoji and unbroken words break no layout", async (t) => {
  const bot = join(await web.scratchFolder(t), "bot.cjs");
  await writeFile(bot, BOT);
  const players = JSON.stringify(TEXTS.map((name) => ({ name })));
  const seats = TEXTS.flatMap((_, index) => ["--seat", `exec:node ${bot} ${index}`]);
  const replay = await web.record(t, "cabinet", "--set", `players=${players}`, ...seats);
  const { url } = await web.start(t, "replay", "view", replay);
  const page = await web.visit(t, browser, `${url}#tick=99999`);
  await page.locator("#end").waitFor();

  for (const place of [".seat .player", "#ranking .player"]) {
    const names = (await page.locator(place).allTextContents()).map((it) => it.split(" · ")[0]);
    assert.deepEqual(names.sort(), TEXTS.toSorted(), place);
  }
  await page.keyboard.press("Home");
  await page.locator("#end").waitFor({ state: "hidden" });
  assert.deepEqual((await page.locator(".seat .note").allTextContents()).sort(), TEXTS.toSorted());
  assert.equal(await page.locator("#bots-marks text").count(), TEXTS.length);
  const longest = page.locator(".note", { hasText: TEXTS[0] });
  for (const isWhole of [true, false]) {
    await page.locator(".said", { has: longest }).press("Enter");
    const isShown = (note) => note.clientHeight > 0 && note.scrollHeight <= note.clientHeight + 1;
    assert.equal(await longest.evaluate(isShown), isWhole);
  }
  await page.locator("#finish").click();
  await page.locator("#end").waitFor();
  assert.equal(await page.locator("main img, aside img").count(), 0);
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    assert.deepEqual(await page.evaluate(overflows), [], `at ${width} px`);
    for (const card of await page.locator(".seat").all()) {
      assert.ok((await card.boundingBox()).height < 160, `a card has grown at ${width} px`);
    }
  }
  assert.deepEqual(page.errors, []);
});

test("a fallback is marked, with its cause", async (t) => {
  const replay = await web.record(t, "generals", "--seat", "exec:node --eval 0");
  const { url } = await web.start(t, "replay", "view", replay);
  const page = await web.visit(t, browser, `${url}#tick=12`);
  await web.atTick(page, 12);
  assert.equal(await page.locator(".fallback:visible").count(), 1);
  await page.keyboard.press("Space");
  await page.locator("#feed").getByText("because it was not connected").first().waitFor();
});
