// Times the static viewer on the replays named as arguments, for tools/benchmark. One JSON line each.

import { readFile } from "node:fs/promises";
import { Engine } from "../client/engine.js";
import { WASM, hostViewer, launchBrowser } from "./support.js";

const SEEKS = 200;
const LOADS = 3;
const cleanups = [];
const run = { after: (cleanup) => cleanups.push(cleanup) };

async function slowestSeek(replay) {
  const engine = new Engine((await WebAssembly.instantiate(await readFile(WASM))).instance);
  const { ticks } = engine.open(replay);
  engine.nextFrame();
  const times = Array.from({ length: SEEKS }, () => {
    const started = performance.now();
    engine.command(`s:${Math.floor(Math.random() * ticks)}`);
    engine.nextFrame();
    return performance.now() - started;
  });
  return Math.max(...times);
}

/** From the start of navigation, in a page with nothing cached. */
async function firstPicture(browser, url) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    const noteTime = () => (window.firstPicture ??= performance.now());
    new MutationObserver(noteTime).observe(document, {
      subtree: true,
      attributeFilter: ["data-tick"],
    });
  });
  await page.goto(url);
  const time = await (await page.waitForFunction(() => window.firstPicture)).jsonValue();
  await page.close();
  return time;
}

const browser = await launchBrowser();
for (const path of process.argv.slice(2)) {
  const replay = await readFile(path);
  const url = `${await hostViewer(run, { replay })}#replay=replay`;
  const loads = [];
  while (loads.length < LOADS) loads.push(await firstPicture(browser, url));
  const firstPictureMs = loads.sort((a, b) => a - b)[LOADS >> 1];
  console.log(JSON.stringify({ firstPictureMs, slowestSeekMs: await slowestSeek(replay) }));
}
await browser.close();
cleanups.forEach((cleanup) => cleanup());
