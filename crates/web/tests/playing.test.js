// Playing on the page, fault by fault. `model.test.js` plays at random.

import assert from "node:assert/strict";
import { test } from "node:test";

import { holdSearches, setUp, visit } from "./support.js";

const { browser, ends } = await setUp();
const { url } = ends.server;
const linkTo = (board) => `${url}#${new URLSearchParams({ v: 1, board })}`;
const piece = (page, label) => page.getByRole("button", { name: `Piece ${label};` });
const drag = async (page, label, ...way) => page.drag(await piece(page, label).getAttribute("data-piece"), ...way);

async function solvedKlotski(t, size) {
  const page = await visit(t, browser, url, size);
  await page.click("#solve");
  await page.says(/^81 moves, the fewest/);
  return page;
}

test("hints count down, and stay proven", async (t) => {
  const page = await visit(t, browser, url);
  for (const [id, name, count] of [["fifteen", "Fifteen", 3], ["doors-2", "oors", Infinity]]) {
    await page.pick(id, name);
    await page.click("#hint");
    await page.says("From here it takes");
    const length = Number((await page.textContent("#status")).match(/takes (\d+)/)[1]);
    for (let played = 1; played < Math.min(count, length); played++) {
      await page.press("Next");
      await page.says("so far");
      await page.click("#hint");
      await page.says(new RegExp(`takes ${length - played} \\w+, the fewest possible`));
    }
  }
});

test("Undo takes back only the last drag, even of the piece that moved before", async (t) => {
  const page = await visit(t, browser, linkTo("start:\nab..\n#..#\ngoal:\n...a\n...."));
  await page.click("#solve");
  await page.says(/^2 moves/);
  await page.press("Next");
  await page.says("After move 1");
  const [offsets, list] = [await page.offsets(), await page.locator("ol li").allTextContents()];
  await drag(page, "b", 1, 0);
  await page.says("1 move so far");
  await page.click("#undo");
  await page.says("After move 1: 1 more move, the fewest possible");
  await page.shows(/^1 of 2/);
  assert.deepEqual([await page.offsets(), await page.locator("ol li").allTextContents()], [offsets, list]);
});

test("a worse solution never replaces a better, and Hint during a search takes the best so far", async (t) => {
  const page = await visit(t, browser, linkTo("start:\na...\n####\nb...\ngoal:\n...a\n....\n...."), "desktop", (page) => page.addInitScript(holdSearches));
  const find = (moves) => page.evaluate((moves) => (window.held = moves.split(" ")), moves);
  await find("b:R a:RRR");
  await page.click("#solve");
  await page.click("#cancel");
  await page.says("Cancelled. 2 moves, not proven");
  await page.selectOption("#metric", "slides");
  await page.says(/^2 slides/);
  await drag(page, "a", 1, 0);
  await page.says("1 slide so far");
  await find("b:R a:R b:R a:R");
  await page.click("#solve");
  await page.says("Best so far: 4 slides");
  await page.click("#hint");
  await page.says("From here it takes 4 slides, not proven");
  await page.click("#undo");
  await page.says(/^2 slides, not proven/);
});

test("the player's own moves outlast Start, a look along the solution and a reload", async (t) => {
  const page = await solvedKlotski(t);
  for (const [label, ...way] of [["g", 0, 1], ["h", 0, 1], ["e", 0, 1]]) await drag(page, label, ...way);
  await page.says("3 moves so far");
  const offsets = await page.offsets();
  await page.press("Start");
  await page.says("81 moves, the fewest possible. Redo plays your own moves");
  await page.press("End");
  await page.says("Solved in 81");
  await page.reload();
  await page.says("Solved in 81");
  await page.$eval("#redo", (button) => [1, 2, 3].forEach(() => button.click()));
  await page.says("3 moves so far");
  assert.deepEqual(await page.offsets(), offsets);

  await page.click("#solve");
  await page.says("the fewest possible");
  const [, total] = (await page.textContent("output")).match(/^3 of (\d+)/);
  await page.press("End");
  await page.says(`Solved in ${total} moves`);
  await page.shows(`${total} of ${total}`);
  assert.ok(await page.$eval("ol", (list) => list.scrollTop + list.clientHeight >= list.scrollHeight - 2));
});

test("a game can begin again, and Back leads to the one before", async (t) => {
  const page = await visit(t, browser, url);
  for (const beginAgain of [() => page.click("#restart"), () => page.selectOption("#boards", "klotski")]) {
    await drag(page, "j", -1, 0);
    await page.says("1 move so far");
    await beginAgain();
    await page.says("Drag a piece");
  }
  await page.goBack();
  await page.says("1 move so far");
});

test("a lock is marked, and the keys play nothing once their piece has left", async (t) => {
  const page = await visit(t, browser, linkTo("door: 1 a b\nhorizontal: a\nstart:\nb.a1"));
  assert.deepEqual([await piece(page, "a").locator(".lock").count(), await piece(page, "b").locator(".lock").count()], [2, 0]);
  await page.click("#solve");
  await page.says("2 moves");
  await piece(page, "a").focus();
  await page.keyboard.press("ArrowRight");
  await page.says("After move 1");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await page.evaluate(() => document.activeElement.id), (await page.link()).get("moves")], ["stage", "a:R"]);
});

test("Next stays where it is, and a clipboard that refuses is reported", async (t) => {
  const page = await solvedKlotski(t, "phone");
  const places = new Set();
  for (let move = 1; move <= 12; move++) {
    await page.press("Next");
    await page.says(`After move ${move}:`);
    places.add(await page.getByRole("button", { name: "Next" }).evaluate((button) => button.getBoundingClientRect().top + scrollY));
  }
  assert.equal(places.size, 1);
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new DOMException("no", "NotAllowedError"))));
  await page.press("Copy the moves");
  await page.getByRole("button", { name: "The browser refused" }).waitFor();
  await page.click("#share");
  await page.says("The browser refused to copy");
});

test("a link that is cut short anywhere says so", async (t) => {
  const page = await solvedKlotski(t);
  const link = `${url}#${await page.link()}`;
  for (const cut of [4, 9, 200, link.length - url.length - 40]) {
    await page.goto("about:blank");
    await page.goto(link.slice(0, -cut));
    await page.says("cut short");
  }
});

test("tiles that cannot reach their goal are offered one that they can", async (t) => {
  const page = await visit(t, browser, linkTo("1 2 3\n8 0 4\n7 6 5"));
  await page.click("#solve");
  await page.says("can reach another goal");
  await page.press("Aim for the tiles in a spiral");
  await page.says("This board starts solved");
});
