// Installs the packed npm package in a new project, away from the checkout, and uses it as a game would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { build, createServer } from "vite";

import { BINARY, PACKAGE, host, launch } from "./support.js";

const project = mkdtempSync(join(tmpdir(), "slidebox-package-"));
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(project, name), text);
const node = (script) => JSON.parse(run("node", "--input-type=module", "--eval", script));
after(() => rmSync(project, { recursive: true }));

write("package.json", '{"type": "module"}');
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${run("npm", "pack", "--silent", resolve(PACKAGE)).trim()}`);

const GAME = `
  const puzzle = slidebox.Puzzle.parse("1A9BF0C00");
  const { length, moves } = slidebox.solve(puzzle);
  const { next, moves_left } = slidebox.hint(puzzle.start.play(moves?.slice(0, 1) ?? []));
  const answer = [length, moves_left, typeof next, slidebox.verify(puzzle, moves ?? []).solved];`;
const ANSWER = [81, 80, "string", true];

test("a game type-checks against it, and runs in Node", () => {
  const script = `import * as slidebox from "slidebox";${GAME}\nconsole.log(JSON.stringify(answer));`;
  write("game.ts", `${script}\n// @ts-expect-error\nslidebox.solve("1A9BF0C00");`);
  run(resolve("node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "game.ts");
  assert.deepEqual(node(script), ANSWER);
});

test("it runs in a page and in a worker: as it is, built by Vite, and in Vite's own server", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const check = async (url, stop) => {
    t.after(stop);
    const page = await browser.newPage();
    await page.goto(url);
    await page.waitForFunction(() => window.answers?.length === 2);
    assert.deepEqual(await page.evaluate(() => window.answers), [ANSWER, ANSWER]);
  };
  const writeGame = (source) => {
    const script = `import * as slidebox from "${source}";${GAME}`;
    write("index.html", '<script type="module" src="./game.js"></script>');
    write("game.js", `${script}\nwindow.answers = [answer];
      new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage = ({ data }) => answers.push(data);`);
    write("worker.js", `${script}\npostMessage(answer);`);
  };

  writeGame("./node_modules/slidebox/browser.js");
  const plain = await host(project);
  await check(plain.url, plain.stop);

  writeGame("slidebox");
  await build({ root: project, base: "./", logLevel: "error" });
  const built = await host(join(project, "dist"));
  await check(built.url, built.stop);

  const server = await (await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  await check(server.resolvedUrls.local[0], () => server.close());
});

test("it counts, lists, draws and makes what the command does", () => {
  const found = node(`import { Puzzle, count, generate, hint, sample, solutions } from "slidebox";
    const klotski = Puzzle.builtin("klotski");
    const [level] = generate(klotski, { seed: 5, length: [20, 40] });
    console.log(JSON.stringify([
      count(klotski).states,
      String(solutions(klotski, { metric: "steps" }).total),
      [...solutions(klotski, { distinct: true })].length,
      sample(klotski, { n: 3, seed: 5 }).map(({ position, length, best_moves }) => [length, hint(position).best_moves.length - best_moves.length]),
      level.puzzle.level,
      klotski.start.play("j:L j:R ".repeat(20_000)).solved,
    ]));`);
  const command = (line) => run(resolve(BINARY), ...line.split(" "), "--seed", "5", "--json").trim().split("\n").map((text) => JSON.parse(text));
  const lengths = command("sample klotski -n 3").map(({ length }) => [length, 0]);
  assert.deepEqual(found, [25955, "4112640000", 8, lengths, command("generate klotski --length 20..40")[0].level, false]);
});

test("the examples in the manual run", () => {
  const printed = [...readFileSync("../../docs/javascript.md", "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, script]) => run("node", "--input-type=module", "--eval", script));
  assert.match(printed.join(""), /true\nPar is [234]\d moves\.\nname: Level 1/);
});

test("limits are results, faults are errors, and progress can stop a search", () => {
  const found = node(`import { Puzzle, solve, verify } from "slidebox";
    const fault = (work) => { try { work(); } catch (error) { return error.message; } };
    const large = Puzzle.builtin("climb-24");
    const progress = ({ positions }) => { throw new Error(typeof positions); };
    console.log(JSON.stringify([
      solve(large, { timeout: 0.2 }).reason,
      fault(() => solve(large, { progress })),
      fault(() => Puzzle.parse("start:\\nab.\\nab")).slice(0, 6),
      fault(() => large.start.play("?:U")).includes("illegal"),
      verify(Puzzle.builtin("klotski"), "j:L b:D").illegal_move,
      Puzzle.builtin("klotski").start.legal_moves().length,
    ]));`);
  assert.deepEqual(found, ["time", "number", "line 3", true, 2, 8]);
});

test("every option is heeded", () => {
  const found = node(`import { Puzzle, hint, solve, verify } from "slidebox";
    const klotski = Puzzle.builtin("klotski");
    const length = (text, options) => solve(Puzzle.parse(text, options)).length;
    console.log(JSON.stringify([
      solve(klotski, { metric: "steps" }).length,
      hint(klotski.start, { metric: "slides", max_slide: 1 }).moves_left,
      verify(klotski, "j:LL", { metric: "steps" }).length,
      Puzzle.builtin("klotski", { metric: "slides" }).metric,
      length("1 0 2\\n3 4 5\\n6 7 8", { tile_goal: "blank-first" }),
      length("123405678\\n123045678", { pair: true }),
      length("AA...O\\nP..Q.O\\nPZZQ.O\\nP..Q..\\nB...CC\\nB.RRR.", { red: "Z" }),
    ]));`);
  assert.deepEqual(found, [116, 116, 2, "slides", 1, 1, 8]);
});

test("an unknown option or a wrong value is an error that names it", () => {
  const calls = {
    'solve(puzzle, { time_out: 1 })': /`time_out`/,
    'solve(puzzle, { metric: "leaps" })': /^metric: /,
    'solve(puzzle, { max_slide: NaN })': /^max_slide: /,
    'solve(puzzle, { timeout: true })': /`timeout`/,
    'solve(puzzle, { progress: true })': /`progress`/,
    'solve(puzzle, 5)': /an object/,
    'hint(puzzle.start, { red: "a" })': /`red`/,
    'verify(puzzle, [], { timeout: 1 })': /`timeout`/,
    'Puzzle.builtin("klotski", { pair: true })': /`pair`/,
    'Puzzle.parse("1 0 2 3", { blank_first: true })': /`blank_first`.*tile_goal/,
    'Puzzle.parse("1 0 2 3", { tile_goal: "blank_frist" })': /^tile_goal: /,
  };
  const messages = node(`import { Puzzle, hint, solve, verify } from "slidebox";
    const puzzle = Puzzle.builtin("klotski");
    const fault = (work) => { try { work(); return ""; } catch (error) { return error.message; } };
    console.log(JSON.stringify([${Object.keys(calls).map((call) => `fault(() => ${call})`)}]));`);
  Object.entries(calls).forEach(([call, words], index) => assert.match(messages[index], words, call));
});

test("the script in the guide to designing gives a hint for each level of a pack", () => {
  write("pack.jsonl", run(resolve(BINARY), "generate", "klotski", "--pack", "-n", "3", "--length", "10..39", "--json"));
  write("play.js", readFileSync("../../docs/designing.md", "utf8").match(/```js\n(.*?)```/s)[1]);
  assert.equal(run("node", "play.js").match(/^Level \d: play \S+:[UDLR]+, and \d\d moves solve it$/gm).length, 3);
});
