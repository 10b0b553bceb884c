// Plays at random on the page, and after each action holds it to a model that knows every distance.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { PACKAGE, holdSearches, setUp, visit } from "./support.js";

const { Puzzle, hint, solve, verify } = await import(pathToFileURL(resolve(PACKAGE, "node.js")));
const { browser, ends } = await setUp();

const BOARDS = {
  blocks: "start:\naabc\naade\nf...\ngoal:\n....\n..aa\n..aa",
  doors: "door: 1 a c\ndoor: 2 b\nstart:\naab.#\nd.ce#\nd.ff2\n#11##",
};
const ACTIONS = 90;
const STEPS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };

const stepsOf = (moves) => moves.flatMap((move) => [...move.slice(2)].map((letter) => move.slice(0, 2) + letter));
const beginsWith = (moves, first) => `${stepsOf(moves).slice(0, stepsOf(first).length)}` === `${stepsOf(first)}`;

/** Park and Miller's generator. */
function chooser(seed) {
  let state = seed;
  return (choices) => choices[(state = (state * 48271) % 2147483647) % choices.length];
}

for (const [end, name, seed] of [["server", "blocks", 1], ["site", "blocks", 2], ["site", "doors", 3]]) {
  test(`${end}, ${name}: no move is lost, no length rises, no claim is false and all counts agree`, async (t) => {
    const choose = chooser(seed);
    const board = BOARDS[name];
    const page = await visit(t, browser, `${ends[end].url}#${new URLSearchParams({ v: 1, board })}`, "desktop", (page) => page.addInitScript(holdSearches));
    await page.emulateMedia({ reducedMotion: "reduce" });
    /** The moves to where the player stands, those that they made themselves, and the least length seen from each position. */
    let [played, own, metric] = [[], [], "moves"];
    const least = new Map();
    const position = () => Puzzle.parse(board, { metric }).start.play(played);
    const link = async () => ((await page.link()).get("moves") ?? "").split(" ").filter(Boolean);
    const idle = () => page.locator("#app:not([inert]) #status:not([aria-busy=true])", { hasNotText: "Searching" }).waitFor();
    const click = async (selector) => {
      await page.click(selector, { force: true });
      await idle();
    };
    const hasMoved = async () => {
      played = await link();
      if (beginsWith(played, own)) own = played;
    };

    const actions = {
      async move() {
        const move = choose(Puzzle.parse(board, { metric: "slides" }).start.play(played).legal_moves());
        if (!move) return;
        const index = await page.getByRole("button", { name: `Piece ${move[0]};` }).getAttribute("data-piece");
        await page.drag(index, ...STEPS[move[2]].map((part) => part * (move.length - 2)));
        await idle();
        played = [...played, move];
        if (!beginsWith(own, played)) own = played;
      },
      async undo() {
        await click("#undo");
        played = played.slice(0, -1);
      },
      async redo() {
        await click("#redo");
        await hasMoved();
        assert.ok(beginsWith(own, played));
      },
      async seek() {
        if (await page.isHidden("#controls")) return;
        await page.getByRole("slider").fill(`${choose([...Array(1 + (await page.locator("ol li").count())).keys()])}`);
        await idle();
        await hasMoved();
      },
      hint: () => click("#hint"),
      solve: () => click("#solve"),
      async cancel() {
        const detour = choose(position().legal_moves());
        const rest = detour && solve(position().play([detour]).as_puzzle()).moves;
        if (!rest || position().solved || position().play([detour]).solved) return;
        await page.evaluate((moves) => (window.held = moves), [detour, ...rest]);
        await page.click("#solve");
        await page.locator("#status:not([aria-busy=true])").waitFor();
        if ((await page.textContent("#status")).startsWith("Searching")) await page.$eval("#cancel", (button) => button.click());
        await idle();
        await page.evaluate(() => (window.held = null));
      },
      async metric() {
        metric = choose(["moves", "slides", "steps"].filter((other) => other !== metric));
        await page.selectOption("#metric", metric);
        await page.waitForFunction((metric) => document.getElementById("metric").value === metric, metric);
      },
      async reload() {
        await page.reload();
        await idle();
      },
    };

    const check = async () => {
      assert.deepEqual(stepsOf(await link()), stepsOf(played));
      const status = await page.textContent("#status");
      const length = verify(Puzzle.parse(board), played, { metric }).length;
      const [, at = 0, total = 0] = (await page.textContent("output")).match(/^(\d+) of (\d+)/).map(Number);
      const said = status.match(/(?:After move|Solved in) (\d+)|^(\d+) \w+ so far/);
      const lastNumber = await page.$$eval("ol li", (items) => items.at(-1)?.value ?? 0);
      assert.deepEqual([at, Number(said?.[1] ?? said?.[2] ?? at), lastNumber], [length, length, total], status);

      const claim = status.match(/(the rest of this \w+)?(?: and )?(?:(\d+) (?:more )?\w+)?, (the fewest possible|not proven shortest)/i);
      const key = `${metric} ${position().as_puzzle()}`;
      if (!claim) return assert.ok(!least.get(key)?.isShown || position().solved || status.includes("already"), `the way is lost: ${status}`);
      const [continues, more] = [Boolean(claim[1]), Number(claim[2] ?? 0)];
      const isShown = !status.includes("From here");
      if (isShown) assert.equal(at + more, total, status);
      // The first move of a way may be the rest of the last, so its length from here is one of these two.
      assert.ok(more <= (least.get(key)?.length ?? Infinity), `the length rose: ${status}`);
      least.set(key, { length: Math.min(more + continues, least.get(key)?.length ?? Infinity), isShown: isShown || least.get(key)?.isShown });
      if (claim[3] === "the fewest possible") assert.ok(more + continues === hint(position()).moves_left || (continues && more === hint(position()).moves_left), status);
    };

    for (let done = 0; done < ACTIONS; done++) {
      const action = choose(["move", "move", "move", "undo", "undo", "redo", "seek", "seek", "hint", "solve", "cancel", "metric", "reload"]);
      await actions[action]();
      await check().catch((error) => assert.fail(`after action ${done}, ${action}, at ${played}: ${error.message}`));
    }
    while ((await page.getAttribute("#redo", "aria-disabled")) === "false") await click("#redo");
    assert.ok(beginsWith(await link(), own), `${await link()} lacks some of ${own}`);
    assert.ok(least.size >= 4, `only ${least.size} ways were seen`);
  });
}
