// A solution is never lost, and is never said to be better than it is.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { holdSearches, setUp, visit } from "./support.js";

/** `b` must make way, and then `a` goes three cells right. `c` is not needed. */
const LANE = "name: Lane\nstart:\nab..\n#.##\n##c.\ngoal:\n...a\n....\n....";
const [A, B, C] = [0, 1, 2];
const ENDLESS = Array.from({ length: 36 }, (_, index) => (36 - index) % 36).join(" ");

const { browser, ends } = await setUp();

for (const [end, { url }] of Object.entries(ends)) {
  async function solvedLane(t, size, metric = "moves") {
    const page = await visit(t, browser, `${url}#${new URLSearchParams({ v: 1, board: `metric: ${metric}\n${LANE}` })}`, size);
    await page.click("#solve");
    await page.says("the fewest possible");
    return page;
  }

  async function searching(t) {
    const page = await visit(t, browser, `${url}#${new URLSearchParams({ v: 1, board: ENDLESS })}`, "phone");
    await page.click("#solve");
    await page.says("Best so far");
    return page;
  }

  test(`${end}: the moves are a numbered list in plain words, to tap and to copy`, async (t) => {
    const page = await solvedLane(t, "phone");
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    assert.deepEqual(await page.locator("ol li").allTextContents(), ["b down", "a right 3"]);
    await page.shows("0 of 2 · next: b down");
    await page.getByRole("button", { name: "a right 3" }).tap();
    await page.shows("1 of 2 · next: a right 3");
    await page.shoot("list");
    await page.press("Copy the moves");
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "1. b down\n2. a right 3\n");
  });

  test(`${end}: a solution that was left is back after Undo, after a reload too, or once it is rejoined by hand`, async (t) => {
    const page = await solvedLane(t, "phone");
    await page.drag(C, 1, 0);
    await page.says("Undo leads back to the solution");
    await page.reload();
    await page.click("#undo");
    await page.says(/^2 moves, the fewest possible/);
    await page.drag(C, 1, 0);
    await page.says("1 move so far");
    await page.drag(C, -1, 0);
    await page.says("After move 1: 2 more moves, the fewest possible");
  });

  test(`${end}: Hint names the move that Next plays`, async (t) => {
    const page = await visit(t, browser, url);
    for (const first of ["#hint", "#solve"]) {
      await page.click(first);
      await page.says("the fewest possible");
      await page.click("#hint");
      await page.says("From here it takes");
      const next = (await page.textContent("output")).split("next: ")[1];
      assert.ok((await page.textContent("#status")).startsWith(`Move ${next}. `));
    }
  });

  test(`${end}: in steps, a drag of two cells goes two moves along the solution`, async (t) => {
    const page = await solvedLane(t, "phone", "steps");
    await page.drag(B, 0, 1);
    await page.says("After move 1: 3 more steps, the fewest possible");
    await page.drag(A, 2, 0);
    await page.says("After move 3: 1 more step, the fewest possible");

    await page.selectOption("#metric", "moves");
    await page.says("After move 2: the rest of this move");
    await page.press("Start");
    await page.click("#solve");
    await page.says(/^2 moves, the fewest/);
    await page.press("Next");
    await page.drag(A, 1, 0);
    await page.says("After move 2: the rest of this move, the fewest possible");
  });

  test(`${end}: a reload during Play keeps the move`, async (t) => {
    const page = await visit(t, browser, url);
    await page.click("#solve");
    await page.says("81 moves");
    await page.press("Play");
    await page.shows(/^([3-9]|\d\d) of 81/);
    await page.reload();
    await page.says(/After move ([3-9]|\d\d): \d+ more moves, the fewest possible/);
  });

  test(`${end}: what is proven outlasts a reload, and is not claimed in another metric`, async (t) => {
    const page = await solvedLane(t);
    await page.reload();
    await page.says("2 moves, the fewest possible");
    await page.selectOption("#metric", "steps");
    await page.says(/^4 steps, not proven shortest/);
    await page.selectOption("#metric", "moves");
    await page.says("2 moves, the fewest possible");
  });

  test(`${end}: a link opens with its solution, but proves nothing`, async (t) => {
    const page = await solvedLane(t);
    await page.goto(`${url}#${new URLSearchParams({ v: 1, board: LANE, ahead: "c:R b:D a:RRR", found: "moves:3" })}`);
    await page.says(/^3 moves, not proven shortest/);
    await page.reload();
    await page.says(/^3 moves, not proven shortest/);
    await page.click("#solve");
    await page.says(/^2 moves, the fewest possible/);

    await page.goto(url + readFileSync("tests/link-v1-solution.txt", "utf8").trim());
    await page.says("1 move so far");
    await page.click("#undo");
    await page.says(/^2 moves, not proven shortest/);
  });

  test(`${end}: the moves of a shortest solution are not called the fewest from another position`, async (t) => {
    const board = "metric: steps\nstart:\na..#b...\ngoal:\n..a#....\ngoal:\n...#...b";
    const page = await visit(t, browser, `${url}#${new URLSearchParams({ v: 1, board })}`);
    await page.click("#solve");
    await page.says(/^2 steps, the fewest possible/);
    await page.drag(B, 2, 0);
    await page.says("2 steps so far");
    await page.drag(A, 2, 0);
    await page.says("Solved in 4 steps");
    await page.click("#undo");
    await page.says("After move 2: 2 more steps, not proven shortest");
  });

  test(`${end}: the best solution outlasts Edit and Discard, and a reload, and stays unproven`, async (t) => {
    const page = await searching(t);
    await page.click("#edit");
    await page.click("#discard");
    await page.says(/^[\d,]+ steps, not proven shortest/);
    await page.click("#edit");
    await page.showOptions();
    await page.fill("#title", "Renamed");
    await page.click("#done");
    await page.locator("h1", { hasText: "Renamed" }).waitFor();
    await page.reload();
    await page.says(/^[\d,]+ steps, not proven shortest/);
  });

  test(`${end}: Cancel offers the best so far only when there is one`, async (t) => {
    const page = await searching(t);
    assert.equal(await page.textContent("#cancel"), "Cancel, and take the best so far");
    await page.addInitScript(holdSearches);
    await page.goto(url);
    await page.evaluate(() => (window.held = []));
    await page.click("#solve");
    await page.locator("#cancel").waitFor();
    assert.equal(await page.getAttribute("#bar", "value"), "0.25");
    await page.press("Cancel");
    await page.says("Cancelled. No solution had been found yet");
  });

  test(`${end}: pieces that are alike in the goal are named`, async (t) => {
    const page = await visit(t, browser, url, "phone");
    assert.ok(await page.isHidden("#likeness"));
    await page.pick("motor-car", "Motor-Car");
    assert.match(await page.textContent("#likeness"), /1, 2 and 3; 4, 5 and 6/);
    await page.shoot("alike");
  });

  test(`${end}: a held key does not outrun a browser that limits changes of address`, async (t) => {
    const limitAsSafariDoes = (page) =>
      page.addInitScript(() => {
        let times = [];
        for (const name of ["pushState", "replaceState"]) {
          const original = history[name].bind(history);
          history[name] = (...parts) => {
            times = [...times.filter((time) => time > Date.now() - 30_000), Date.now()];
            if (times.length > 100) throw new DOMException("too many changes", "SecurityError");
            original(...parts);
          };
        }
      });
    const page = await visit(t, browser, url, "desktop", limitAsSafariDoes);
    await page.selectOption("#metric", "steps");
    await page.waitForFunction(() => document.getElementById("metric").value === "steps");
    await page.click("#solve");
    await page.says("116 steps");
    const hold = async (key) => {
      for (let repeat = 0; repeat < 110; repeat++) await page.keyboard.press(key);
    };
    await hold("ArrowRight");
    await page.reload();
    await page.says("After move 110: 6 more steps, the fewest possible");
    await hold("ArrowLeft");
    await page.pick("pennant", "Pennant");
    await page.goBack();
    await page.says(/^116 steps/);
  });
}
