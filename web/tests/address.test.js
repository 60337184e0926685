// What a page makes of its own address. Nothing here connects to anything.

import assert from "node:assert/strict";
import { test } from "node:test";

/** The module reads the address as it loads, so each page gets its own copy. */
function pageAt(address) {
  globalThis.location = new URL(address);
  return import(`../client/address.js?${encodeURIComponent(address)}`);
}

test("a page finds its socket under any prefix, unless it is told another", async () => {
  const given = encodeURIComponent("https://b.invalid/x/player?slot=1&token=t#end");
  for (const [page, socket] of [
    ["http://a.invalid:81/client/global#t=5", "ws://a.invalid:81/global"],
    ["https://a.invalid/7/client/replay", "wss://a.invalid/7/replay"],
    ["http://a.invalid/client/player?slot=2&token=%26", "ws://a.invalid/player?slot=2&token=%26"],
    [`http://a.invalid/client/player?address=${given}`, "wss://b.invalid/x/player?slot=1&token=t"],
  ]) {
    assert.equal((await pageAt(page)).socketAddress(), socket);
  }
});

test("the fragment's replay wins over the query's", async () => {
  const page = await pageAt("http://a.invalid/index.html?replay=old#replay=new%3Fa%3D1%26b");
  assert.equal(page.parameter("replay"), "new?a=1&b");
});

test("a link that counts as the broadcast does still opens the same moment", async () => {
  for (const [fragment, tick] of [
    ["tick=72", 72],
    ["t=72", 24],
    ["t=36", 36],
    ["t=x", undefined],
  ]) {
    assert.equal((await pageAt(`http://a.invalid/#${fragment}`)).linkedTick(48), tick);
  }
});
