// The main path in a second browser. Playwright needs a Firefox of its own build, and Puppeteer drives any.

import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { setUp } from "./support.js";

const executablePath = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
const { browser, ends } = await setUp(() => puppeteer.launch({ browser: "firefox", executablePath, timeout: 90_000 }));

for (const [end, { url }] of Object.entries(ends)) {
  test(`${end}, Firefox: a hint, a solution and a reload`, async () => {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.setDefaultTimeout(90_000);
    const says = (text) => page.waitForFunction((text) => document.getElementById("status").textContent.includes(text), {}, text);
    const press = (name) => page.locator(`button::-p-text(${name})`).click();

    await page.goto(url);
    await says("Drag a piece");
    await press("Hint");
    await says("From here it takes 81 moves");
    await press("Next");
    await says("1 move so far");
    await press("Solve");
    await says("After move 1: 80 more moves, the fewest possible");
    await page.reload();
    await says("After move 1: 80 more moves, the fewest possible");
    await press("End");
    await says("Solved in 81 moves");
    assert.deepEqual(faults, []);
  });
}
