// Drives the page in Chromium, on `slidebox serve` and as the static site, and the HTML player.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { BINARY, SIZES, launch, serve, setUp, visit } from "./support.js";

const NAME = "<b>A & B</b>";
const KLOTSKI_J = 9;

const { browser, ends } = await setUp();

for (const [end, { url }] of Object.entries(ends)) {
  for (const size of Object.keys(SIZES)) {
    test(`${end}, ${size}: a Rush Hour card is drawn, played with a hint, reloaded and solved`, async (t) => {
      const page = await visit(t, browser, url, size);
      await page.shoot("start");
      await page.template("rush-hour", "My Rush Hour");
      await page.stroke("piece", [2, 0], [2, 1]);
      await page.stroke("piece", [0, 3], [2, 3]);
      await page.stroke("piece", [4, 3], [4, 4]);
      await page.showOptions();
      await page.fill("#title", NAME);
      await page.keyboard.press("Tab");
      await page.reload();
      await page.says("Press Done");
      await page.shoot("editor");
      await page.click("#done");
      await page.says("Drag a piece");
      assert.equal(await page.textContent("h1"), NAME);
      assert.match((await page.link()).get("board"), /horizontal: X b\nvertical: a\n/);

      await page.click("#hint");
      await page.says("From here it takes 3 slides");
      assert.ok(await page.getAttribute(".arrow", "d"));
      await page.shoot("hint");
      await page.drag(2, 1, 0);
      await page.says("1 slide so far");
      await page.reload();
      await page.says("1 slide so far");
      await page.dblclick("#solve");
      await page.says("After move 1: 2 more slides, the fewest possible");
      await page.shoot("solution");
      await page.getByRole("button", { name: "Next" }).click();
      await page.drag(1, 3, 0);
      await page.says("Solved in 3 slides");
      await page.shoot("solved");
    });
  }

  test(`${end}: a level with doors is drawn on a phone, played and solved`, async (t) => {
    const page = await visit(t, browser, url, "phone");
    await page.template("doors", "My doors");
    await page.selectOption("#which-door", "2");
    await page.stroke("piece", [2, 4], [3, 4]);
    await page.stroke("piece", [5, 2], [5, 3]);
    await page.stroke("door", [5, 2]);
    await page.selectOption("#which-door", "4");
    await page.stroke("door", [5, 2]);
    await page.says("Draw door 4");
    await page.stroke("door", [6, 4], [6, 5]);
    await page.says("Press Done");
    await page.shoot("doors-editor");
    await page.click("#done");
    await page.says("Drag a piece");
    assert.match((await page.link()).get("board"), /door: 1 a\ndoor: 2 b\ndoor: 3\ndoor: 4 c\n/);
    await page.shoot("doors");

    await page.drag(1, 3, 0);
    await page.says("1 move so far");
    assert.ok(await page.locator('#stage [data-piece="1"]').isHidden());
    await page.click("#solve");
    await page.says("After move 1: 2 more moves, the fewest possible");
    await page.shoot("doors-solution");
    await page.getByRole("button", { name: "End" }).click();
    await page.says("Solved in 3 moves");
    await page.getByRole("button", { name: "Start" }).click();
    assert.ok(await page.locator('#stage [data-piece="1"]').isVisible());
  });

  test(`${end}: the game outlasts a solution, another metric, a drawing and another board`, async (t) => {
    const page = await visit(t, browser, url);
    await page.drag(KLOTSKI_J, -2, 0);
    await page.says("1 move so far");
    const offsets = await page.offsets();
    await page.selectOption("#metric", "steps");
    await page.says("2 steps so far");
    await page.click("#solve");
    await page.says("After move 2:");
    await page.template("empty", "My board");
    await page.click("#discard");
    await page.says("To get the drawing back");
    await page.pick("pennant", "Pennant");
    await page.goBack();
    await page.says("After move 2:");
    assert.deepEqual([await page.offsets(), (await page.link()).get("moves")], [offsets, "j:LL"]);
    await page.click("#undo");
    await page.says(/^\d+ steps, not proven/);
  });

  test(`${end}: a long search leaves the page alive, and when cancelled offers its best`, async (t) => {
    const page = await visit(t, browser, url, "phone");
    await page.paste(Array.from({ length: 36 }, (_, index) => (36 - index) % 36).join(" "));
    await page.locator("#goals svg").waitFor();
    await page.click("#solve");
    await page.says("Best so far");
    await page.locator("#cancel").waitFor();
    await page.shoot("searching");
    await page.click("#cancel");
    await page.says(/Cancelled\. [\d,]+ steps, not proven shortest/);
    await page.getByRole("button", { name: "End" }).click();
    await page.says("Solved in");
  });

  test(`${end}: a link of version 1 opens, and a broken one is explained`, async (t) => {
    const page = await visit(t, browser, url + readFileSync("tests/link-v1.txt", "utf8").trim());
    await page.says("After move 2: 1 more slide, not proven");
    assert.equal(await page.textContent("h1"), "A <b>link</b>");
    await page.getByRole("button", { name: "Next" }).click();
    await page.says("Solved in 3 slides");
    for (const [fragment, cause] of [["v=2&board=a", "newer"], ["v=1&board=a.&moves=a:U", "illegal"], ["v=1", "cut short"]]) {
      await page.goto(`${url}#${fragment}`);
      await page.says(cause);
    }
  });
}

test("a board is drawn and played by keyboard alone", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await press("Tab Enter");
  await page.says("Press Done");
  await press("ArrowDown ArrowDown ArrowRight Space ArrowRight Space Tab Tab");
  await press("Enter");
  await page.says("Drag a piece");
  assert.match((await page.link()).get("board"), /start:\n\.aa\.\n\.aa\.\n\.bb\./);
  await press("Shift+Tab ArrowLeft ArrowDown Shift+Tab ArrowRight ArrowRight");
  await page.says("cannot go that way");
  assert.equal((await page.link()).get("moves"), "b:L b:D a:R");
});

test("an 8-puzzle has one length, drawn or pasted, and boards that start solved are shuffled", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  await page.template("tiles-3", "My tiles");
  await page.stroke("move", [0, 0], [0, 1]);
  await page.stroke("move", [1, 0], [2, 1]);
  await page.shoot("tiles-editor");
  await page.click("#done");
  await page.says("Drag a piece");
  await page.click("#solve");
  await page.says("the fewest possible");
  const drawn = await page.textContent("#status");
  await page.shoot("tiles");
  await page.paste("2 1 3\n8 5 6\n7 4 0");
  await page.says("Drag a piece");
  await page.click("#solve");
  await page.says(drawn);
  for (const id of ["2x7", "3x4"]) {
    await page.pick(`tiles-${id}`, id);
    await page.says("Drag a piece");
  }
});

test("an edit does what it shows, loses nothing, and has its fault marked", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  await page.pick("rush-hour-51", "Rush Hour");
  const before = (await page.link()).get("board");
  await page.click("#edit");
  await page.fill("#rows", "2");
  await page.keyboard.press("Tab");
  await page.click("#undo-edit");
  await page.stroke("erase", [0, 1], [0, 2]);
  await page.stroke("wall", [2, 5]);
  await page.says("The goal of piece A is on a wall");
  assert.equal(await page.locator("#canvas div:nth-child(18).fault").count(), 1);
  await page.shoot("fault");
  await page.click("#undo-edit");
  await page.stroke("move", [2, 3], [0, 1]);
  await page.click("#done");
  await page.says("Drag a piece");
  const expected = before.replace(/\nsource: .*/, ", edited").replace("B A C", "A C").replace("GBB.L.", "GAA.L.").replace("GHIAAM", "GHI..M");
  assert.equal((await page.link()).get("board"), expected);
});

test("every rule of a board survives the editor, and an exit can be drawn", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  const board = "name: All\nsource: A test\nmetric: slides\nmax-slide: 2\nvertical: d\nmatch: shape\nalike: a b\n\nstart:\nab.d\nc#=.\n\ngoal:\n..ab\n.#..\n\ngoal:\n....\n.#.c\n";
  await page.setInputFiles("#file", { name: "all.board", mimeType: "text/plain", buffer: Buffer.from(`\ufeff${board}`, "utf16le") });
  await page.locator("h1", { hasText: "All" }).waitFor();
  await page.click("#edit");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(readFileSync(await download.path(), "utf8"), board);

  await page.selectOption("#template", "empty");
  await page.says("Draw at least one piece");
  await page.stroke("piece", [0, 0]);
  await page.click("#done");
  await page.says("has no goal");
  assert.equal(await page.textContent("#note"), "");
  await page.click("#edit");
  await page.stroke("exit", [4, 4]);
  await page.says("Which piece must leave");
  await page.stroke("hero", [0, 0]);
  await page.click("#done");
  await page.says("Drag a piece");
  await page.drag(0, 1, 0);
  await page.says("1 move so far");
  await page.click("#hint");
  await page.says("From here it takes the rest of this move");
  await page.getByRole("button", { name: "Next" }).click();
  await page.says("Solved in");
});

test("a bad board is explained without the command's flags", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  await page.paste("abbc\na00c\nxyzw");
  await page.locator("#open-fault", { hasText: "line 1" }).waitFor();
  assert.doesNotMatch(await page.textContent("#open-fault"), /--/);
  await page.shoot("paste");
});

test("a server that stops in mid-game leaves a message and a board that matches the moves", async (t) => {
  const server = await serve();
  const page = await visit(t, browser, server.url);
  const start = await page.offsets();
  await page.drag(KLOTSKI_J, -1, 0);
  await page.says("1 move so far");
  const moved = await page.offsets();
  server.stop();
  await page.drag(KLOTSKI_J, -1, 0);
  await page.says("not answering");
  assert.deepEqual([await page.offsets(), (await page.link()).get("moves")], [moved, "j:L"]);
  await page.click("#undo");
  await page.locator("output", { hasText: "0 of 1" }).waitFor();
  assert.deepEqual([await page.offsets(), (await page.link()).get("moves")], [start, null]);
});

test("in the browser Climb 12 is solved, and too little memory is a message", async (t) => {
  const cramped = await launch(["--js-flags=--wasm-max-mem-pages=300"]);
  for (const [own, said] of [[browser, "59 moves, the fewest possible"], [cramped, "no more memory"]]) {
    const page = await visit(t, own, ends.site.url);
    await page.pick("climb-12", "Climb 12");
    await page.click("#solve");
    await page.says(said);
    await page.pick("pennant", "Pennant");
    await page.click("#solve");
    await page.says("59 moves");
  }
  t.after(() => cramped.close());
});

test("the HTML file plays offline, by keyboard and by scrubber", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "slidebox-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "solution.html");
  execFileSync(BINARY, ["solve", "-", "--output", file], { input: readFileSync("../core/boards/klotski.board", "utf8").replace("name: Klotski", `name: ${NAME}`) });
  const page = await visit(t, browser, pathToFileURL(file).href);
  assert.deepEqual([await page.title(), await page.textContent("h1")], [NAME, NAME]);
  assert.equal(await page.locator("ol li").count(), 81);
  assert.ok(await page.getAttribute(".arrow", "d"));
  for (const [key, caption] of [["ArrowRight", /^1 of 81 · next: \w (up|down|left|right)/], ["End", /solved$/], ["ArrowLeft", /^80 of/], ["Home", /^0 of/]]) {
    await page.keyboard.press(key);
    assert.match(await page.textContent("output"), caption);
  }
  await page.getByRole("slider").fill("79");
  await page.keyboard.press(" ");
  await page.locator("output", { hasText: "solved" }).waitFor();
  await page.shoot("player");
});
