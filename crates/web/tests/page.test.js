// Drives the page and the HTML player in Chromium. Set SHOTS to a folder to keep screenshots.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const BINARY = process.env.SLIDEBOX ?? "../../target/debug/slidebox";
const NAME = "<b>A & B</b>";

const server = spawn(BINARY, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const folder = mkdtempSync(join(tmpdir(), "slidebox-"));
after(async () => {
  server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(address, viewport = { width: 1200, height: 800 }) {
  const page = await browser.newPage({ viewport });
  page.on("pageerror", (error) => assert.fail(error));
  page.on("request", (request) => assert.ok(request.url().startsWith(address), request.url()));
  await page.goto(address);
  await page.waitForSelector("#stage svg");
  return page;
}

async function shoot(page, name) {
  if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage: true });
}

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function stroke(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 6 });
  await page.mouse.up();
}

const says = (page, text) => page.locator("#status", { hasText: text }).waitFor();

test("a drawn board is solved, watched, played with a hint, and saved", async () => {
  const page = await open(url);
  await page.click("#new");
  const cell = (row, col) => middle(page.locator("#canvas div").nth(row * 4 + col));
  await stroke(page, await cell(0, 0), await cell(1, 0));
  await stroke(page, await cell(2, 0), await cell(2, 1));
  await page.getByRole("radio", { name: "Wall" }).check();
  await stroke(page, await cell(0, 1), await cell(1, 1));
  await page.getByRole("radio", { name: "Goal" }).check();
  await stroke(page, await cell(0, 0), await cell(3, 0));
  await page.fill("#title", NAME);
  await shoot(page, "editor");
  await page.click("#done");
  await says(page, "Drag a piece");
  assert.equal(await page.textContent("h1"), NAME);

  await page.click("#solve");
  await says(page, "2 moves, the fewest possible");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.locator("output", { hasText: "solved" }).waitFor();
  assert.equal(await page.locator("[data-piece='0']").evaluate((piece) => piece.style.transform), "translate(0px, 144px)");

  await page.click("#restart");
  await page.click("#hint");
  await says(page, "From here it takes 2 moves");
  const [tall, flat] = [await middle(page.locator("[data-piece='0']")), await middle(page.locator("[data-piece='1']"))];
  const side = (flat[1] - tall[1]) / 1.5;
  await stroke(page, flat, [flat[0] + side, flat[1]]);
  await says(page, "1 move so far");
  await page.click("#hint");
  await says(page, "Play a:DDD. From here it takes 1 move");
  await stroke(page, tall, [tall[0], tall[1] + 3 * side]);
  await says(page, "Solved in 2 moves");

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.match(readFileSync(await download.path(), "utf8"), /^name: <b>A & B<\/b>\n[^]*start:\na#\.\.\na#\.\.\nbb\.\./);
});

test("a pasted board loads, a bad one is explained, and a long search is cancelled", async () => {
  const page = await open(url);
  await page.click("#solve");
  await says(page, "81 moves");
  await shoot(page, "desktop");
  await page.click("summary");
  for (const [text, said] of [["start:\nab\n.", "line 3"], ["1A9BF0C00", "Drag a piece"]]) {
    await page.fill("#text", text);
    await page.click("#load");
    await says(page, said);
  }
  await page.selectOption("#boards", "climb-24");
  await page.locator("h1", { hasText: "Climb" }).waitFor();
  // Only two searches may run at once, so the third starts only if cancelling stopped the others.
  for (let round = 0; round < 3; round++) {
    await page.click("#solve");
    await says(page, "positions");
    await page.click("#cancel");
    await says(page, "Cancelled");
  }
});

test("the page fits a phone", async () => {
  const page = await open(url, { width: 360, height: 740 });
  await page.click("#hint");
  await says(page, "81 moves");
  await shoot(page, "phone");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the HTML file plays offline, by keyboard and by scrubber", async () => {
  const file = join(folder, "solution.html");
  execFileSync(BINARY, ["solve", "-", "--output", file], { input: readFileSync("boards/klotski.board", "utf8").replace("name: Klotski", `name: ${NAME}`) });
  const page = await open(pathToFileURL(file).href);
  assert.deepEqual([await page.title(), await page.textContent("h1")], [NAME, NAME]);
  for (const [key, caption] of [["ArrowRight", /^1 of 81/], ["End", /solved$/], ["ArrowLeft", /^80 of/], ["Home", /^0 of/]]) {
    await page.keyboard.press(key);
    assert.match(await page.textContent("output"), caption);
  }
  await page.getByRole("slider").fill("79");
  await page.keyboard.press(" ");
  await page.locator("output", { hasText: "solved" }).waitFor();
  await shoot(page, "player");
});
