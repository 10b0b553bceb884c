// The editor makes the puzzle that was meant, and files open as they are.

import assert from "node:assert/strict";
import { test } from "node:test";

import { setUp, visit } from "./support.js";

/** Its red car is not one that is known, so it opens as a bare grid. */
const CARD = "AA...O\nP..Q.O\nPZZQ.O\nP..Q..\nB...CC\nB.RRR.";
const PACK = ["One", "Two", "Three"].map((name, index) => `name: ${name}\nstart:\na${".".repeat(index + 1)}`).join("\n---\n");

const { browser, ends } = await setUp();

for (const [end, { url }] of Object.entries(ends)) {
  async function drawing(t, template, title, size = "phone") {
    const page = await visit(t, browser, url, size);
    await page.template(template, title);
    return page;
  }

  async function type(page, selector, text) {
    await page.showOptions();
    await page.fill(selector, text);
    await page.keyboard.press("Tab");
  }

  test(`${end}: the box for cars and the pieces agree, through Undo too`, async (t) => {
    const page = await drawing(t, "empty", "My board");
    await page.paste(CARD);
    await page.says("give a piece a goal");
    await page.stroke("goal", [2, 1], [2, 4]);
    const locks = async () => [await page.isChecked("#cars"), await page.locator('#canvas [data-label$="↔"]').count()];
    await page.showOptions();
    await page.check("#cars");
    assert.deepEqual(await locks(), [true, 9]);
    await page.click("#undo-edit");
    assert.deepEqual(await locks(), [false, 0]);
    await page.click("#redo-edit");
    await page.stroke("lock", [0, 0]);
    assert.deepEqual(await locks(), [false, 7]);
    await page.showOptions();
    await page.check("#cars");
    await page.click("#done");
    await page.says("Drag a piece");
    await page.click("#solve");
    await page.says("8 moves, the fewest possible");
  });

  test(`${end}: on a phone the board and its tools fit one screen, and a swipe spoils nothing`, async (t) => {
    const page = await drawing(t, "doors", "My doors");
    for (const [template, title] of [["doors", "My doors"], ["tiles-4", "My tiles"], ["klotski", "My Klotski"]]) {
      await page.selectOption("#template", template);
      await page.waitForFunction((title) => document.getElementById("title").value === title, title);
      for (const part of ["#canvas", "#tools", "#done", "#status"]) assert.ok(await page.isInSight(part), `${template} ${part}`);
      assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight), template);
    }
    await page.stroke("piece", [3, 1], [3, 2]);
    const before = await page.drawing();
    await page.stroke("piece", [4, 0], [2, 0], [-1.3, 0]);
    assert.equal(await page.drawing(), before);
    await page.stroke("piece", [4, 1], [0, 1]);
    assert.equal(await page.drawing(), before);
    await page.stroke("piece", [4, 1], [3, 1]);
    assert.equal(await page.drawing(), ".aa./.aa./..../.bb./.c..");
  });

  test(`${end}: a stroke draws the piece that was meant`, async (t) => {
    const page = await drawing(t, "empty", "My board");
    await page.stroke("piece", [0, 0], [0.4, 0.6], [1, 1]);
    await page.stroke("piece", [0, 3], [1, 3], [1, 4]);
    await page.stroke("piece", [3, 0], [3.6, 1], [3, 2], [3, 3], [3, 2]);
    assert.equal(await page.drawing(), "aa.b./aa.bb/...../ccc../.....");

    await page.selectOption("#template", "rush-hour");
    await page.says("Press Done");
    await page.waitForFunction(() => document.getElementById("cars").checked);
    await page.stroke("piece", [0, 0], [0, 1], [1, 1], [1, 2]);
    await page.stroke("piece", [4, 0], [4, 3]);
    await page.stroke("piece", [0, 5], [1.6, 5]);
    assert.equal(await page.drawing(), "aaa..c/.....c/XX..../....../bbb.../......");
    await page.shoot("cars");
  });

  test(`${end}: a label changes on one piece, and a toy's tiles are typed in order`, async (t) => {
    const page = await drawing(t, "tiles-3", "My tiles");
    for (const [cell, label, row] of [[[0, 0], "2", "223"], [[0, 1], "3", "233"], [[0, 2], "1", "231"]]) {
      page.once("dialog", (dialog) => dialog.accept(label));
      await page.stroke("label", cell);
      await page.locator(`#canvas div:nth-child(${cell[1] + 1})[data-label="${label}"]`).waitFor();
      assert.equal(await page.drawing(), `${row}/456/78.`);
    }
    assert.deepEqual(await page.$$eval("#canvas [data-goal]", (cells) => cells.map(({ dataset }) => dataset.goal).join("")), "12345678");
    await type(page, "#order", "8 6 7 2 5 4 3 0");
    await page.click("#done");
    await page.says("Those are not the 8 tiles");
    assert.ok(await page.isVisible("#canvas"));
    await type(page, "#order", "724/5_6/831");
    await page.locator('#canvas div:first-child[data-label="7"]').waitFor();
    assert.equal(await page.drawing(), "724/5.6/831");
    await type(page, "#order", "867254301");
    await page.shoot("order");
    await page.click("#done");
    await page.says("Drag a piece");
    await page.click("#solve");
    await page.says("31 steps, the fewest possible");
  });

  test(`${end}: the dashed goal is dragged whatever is under it, and is erased only where no piece is`, async (t) => {
    const page = await drawing(t, "klotski", "My Klotski");
    await page.stroke("piece", [3, 1], [4, 1]);
    await page.stroke("goal", [3, 1], [2, 0]);
    assert.equal(await page.drawing("goal"), "..../..../**../**../....");
    await page.stroke("erase", [3, 1], [4, 1]);
    assert.deepEqual([await page.drawing("goal"), await page.drawing()], ["..../..../**../**../....", ".aa./.aa./..../..../...."]);
    await page.stroke("erase", [3, 1]);
    assert.equal(await page.drawing("goal"), "..../..../..../..../....");
  });

  test(`${end}: cells that a smaller grid cuts off are gone`, async (t) => {
    const page = await drawing(t, "empty", "My board");
    await page.stroke("piece", [2, 0], [4, 0]);
    await type(page, "#rows", "4");
    await page.says("That cuts cells off piece a");
    await page.stroke("move", [2, 0], [0, 0]);
    await type(page, "#rows", "5");
    assert.equal(await page.drawing(), "a..../a..../...../...../.....");
  });

  test(`${end}: keys that are meant for a field leave the drawing alone`, async (t) => {
    const page = await drawing(t, "empty", "My board", "desktop");
    await page.stroke("piece", [0, 0], [0, 1]);
    const before = await page.drawing();
    await page.click("#opening summary");
    await page.locator("#text").press("Control+z");
    await page.locator("#template").press("ArrowDown");
    await page.keyboard.press("Escape");
    await page.click("#done");
    await page.says("has no goal");
    await page.click("#edit");
    assert.equal(await page.drawing(), before);
  });

  test(`${end}: Back leads from the editor to the board that was left, and Forward to the drawing`, async (t) => {
    const page = await visit(t, browser, url, "phone");
    await page.pick("pennant", "Pennant");
    await page.template("empty", "My board");
    await page.stroke("piece", [0, 0]);
    await page.goBack();
    await page.locator("h1", { hasText: "Pennant" }).waitFor();
    await page.goForward();
    await page.locator("#canvas .piece").waitFor();
    await page.goBack();
    await page.click("#new");
    await page.locator("#canvas .piece").waitFor();
    await page.click("#done");
    await page.locator("h1", { hasText: "My board" }).waitFor();
    await page.goBack();
    await page.locator("h1", { hasText: "Pennant" }).waitFor();
  });

  test(`${end}: the fault of a file is in sight, and the next file is detected afresh`, async (t) => {
    const page = await visit(t, browser, url, "phone");
    await page.open("6 6\n3 1 2 1 h");
    await page.locator("#open-fault", { hasText: "no known format" }).waitFor();
    assert.ok(await page.isInSight("#open-fault"));
    await page.shoot("bad-file");
    await page.selectOption("#format", "gnome");
    await page.open("Eight tiles\n\n1 2 3\n4 5 6\n7 0 8");
    await page.locator("h1", { hasText: "Eight tiles" }).waitFor();
  });

  test(`${end}: the red car can be named, and a second line be made the goal`, async (t) => {
    const page = await visit(t, browser, url);
    await page.click("#opening summary");
    await page.fill("#red", "Z");
    await page.paste(`The card\n\n${CARD}`);
    await page.locator("h1", { hasText: "The card" }).waitFor();
    await page.click("#solve");
    await page.says("8 slides");
    await page.fill("#text", "123405678\n123045678");
    assert.equal(await page.inputValue("#red"), "");
    await page.check("#pair");
    await page.says("Drag a piece");
    await page.click("#solve");
    await page.says("1 step, the fewest");
  });

  test(`${end}: a file of several boards is a list of levels`, async (t) => {
    const page = await visit(t, browser, url, "phone");
    await page.open(`${PACK}\n---\nstart:`);
    await page.locator("h1", { hasText: "One" }).waitFor();
    assert.deepEqual(await page.locator("#level option").allTextContents(), ["1 of 4: One", "2 of 4: Two", "3 of 4: Three", "4 of 4"]);
    assert.ok(await page.isInSight("#level"));
    await page.selectOption("#level", "2");
    await page.locator("h1", { hasText: "Three" }).waitFor();
    await page.shoot("pack");
    await page.click("#edit");
    await page.stroke("wall", [0, 3]);
    await page.click("#done");
    await page.locator("#level").waitFor();
    await page.goBack();
    await page.pick("pennant", "Pennant");
    await page.locator("#level").waitFor({ state: "hidden" });
    await page.goBack();
    await page.reload();
    await page.locator("h1", { hasText: "Three" }).waitFor();
    await page.goBack();
    await page.locator("h1", { hasText: "One" }).waitFor();
    await page.selectOption("#level", "3");
    await page.locator("#open-fault", { hasText: "Level 4 cannot be read" }).waitFor();
    assert.equal(await page.inputValue("#level"), "0");
  });
}

const ALL_TOOLS = ["piece", "move", "erase", "goal", "lock", "wall", "gate", "exit", "hero", "door", "label"];

async function onPhone(t, template, title) {
  const page = await visit(t, browser, ends.site.url, "phone");
  await page.template(template, title);
  const looks = (cells) => cells.map(({ classList, dataset }) => [...classList, dataset.label, dataset.doors].filter((part) => part && !["cursor", "fault"].includes(part))).join("|");
  return Object.assign(page, { cells: () => page.$$eval("#canvas div", looks) });
}

test("a swipe with any tool changes nothing, on a scrolled page or off the edge of the screen", async (t) => {
  const page = await onPhone(t, "rush-hour", "My Rush Hour");
  await page.stroke("piece", [3, 3], [4, 3]);
  const before = await page.cells();
  for (const tool of ALL_TOOLS) {
    for (const from of [[3, 3], [4, 1]]) await page.stroke(tool, from, [1, from[1]], [-1.6, from[1]]);
    await page.showOptions();
    await page.evaluate(() => scrollTo(0, 90));
    const [x, y] = await page.middle("#canvas div:nth-child(28)");
    await page.swipe([[x, y], [x, y - 30], [x, 2]]);
    assert.deepEqual([await page.cells(), await page.evaluate(() => scrollY > 0)], [before, true], tool);
  }
  for (const tool of ["lock", "door", "hero"]) await page.stroke(tool, [3, 3], [2, 3]);
  assert.equal(await page.cells(), before);
});

test("a frame stays around a board that changes size", async (t) => {
  const page = await onPhone(t, "doors", "My doors");
  await page.showOptions();
  await page.fill("#rows", "8");
  await page.fill("#cols", "7");
  await page.keyboard.press("Tab");
  await page.click("#done");
  await page.says("Drag a piece");
  assert.match((await page.link()).get("board"), /\n##11###\n#aa...#\n#.....2\n3.....2\n3.....#\n#.....#\n#.....#\n#######\n/);
  await page.click("#edit");
  await page.showOptions();
  await page.fill("#rows", "5");
  await page.keyboard.press("Tab");
  await page.says("That cuts cells off door 3");
});

test("a size that is still being typed does not bend the next stroke", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  await page.template("empty", "My board");
  await page.fill("#rows", "3");
  await page.swipe([await page.middle("#canvas div:nth-child(6)"), await page.middle("#canvas div:nth-child(7)")]);
  assert.equal(await page.drawing(), "...../...../.....");
});

test("a piece gets the door in hand, and only that", async (t) => {
  const page = await onPhone(t, "doors", "My doors");
  const doors = () => page.$$eval("#canvas .piece[data-doors]", (cells) => cells.map(({ dataset }) => dataset.doors));
  await page.selectOption("#which-door", "4");
  await page.stroke("piece", [4, 3], [4, 4]);
  assert.deepEqual(await doors(), ["1", "4"]);
  await page.selectOption("#which-door", "2");
  await page.stroke("door", [4, 3]);
  assert.deepEqual(await doors(), ["1", "2"]);
});
