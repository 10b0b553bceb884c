// The two back ends, a browser, and a player's gestures. Set SHOTS to a folder to keep screenshots.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

export const BINARY = process.env.SLIDEBOX ?? "../../target/debug/slidebox";
export const SITE = process.env.SITE ?? "../../target/web/site";
export const PACKAGE = process.env.NPM_PACKAGE ?? "../../target/web/npm";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export const SIZES = {
  desktop: { viewport: { width: 1200, height: 800 } },
  phone: { viewport: { width: 360, height: 680 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 },
};

/**
 * For `addInitScript`. While `window.held` is set, a search finds those moves, or none, and then goes on until it is cancelled.
 */
export function holdSearches() {
  const { fetch } = window;
  const { postMessage } = Worker.prototype;
  const line = () => ({ progress: "held", fraction: 0.25, best: window.held.length > 0 ? { status: "feasible", moves: window.held } : undefined });
  window.fetch = async (route, options) => {
    if (!window.held || !route.endsWith("solve")) return fetch(route, options);
    const start = (stream) => {
      stream.enqueue(new TextEncoder().encode(`${JSON.stringify(line())}\n`));
      options.signal.addEventListener("abort", () => stream.error(options.signal.reason));
    };
    return new Response(new ReadableStream({ start }));
  };
  Worker.prototype.postMessage = function (message) {
    if (window.held && message.route.endsWith("solve")) this.onmessage({ data: line() });
    else postMessage.call(this, message);
  };
}

export const launch = (args = []) => chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args });

/** A browser and both back ends, for all the tests of a file. */
export async function setUp(launcher = launch) {
  const browser = await launcher();
  const ends = { server: await serve(), site: await host() };
  after(async () => {
    await browser.close();
    Object.values(ends).forEach(({ stop }) => stop());
  });
  return { browser, ends };
}

export async function serve() {
  const server = spawn(BINARY, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  return { url, stop: () => server.kill("SIGKILL") };
}

/** A plain file server, with the files of `folder` in a subfolder. */
export async function host(folder = SITE) {
  const server = createServer(async ({ url }, response) => {
    const name = url.endsWith("/") ? "index.html" : url.slice("/some/folder/".length);
    const file = url.startsWith("/some/folder/") && (await readFile(join(folder, name)).catch(() => null));
    response.writeHead(file ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(file || "");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}/some/folder/`, stop: () => server.close() };
}

/** Opens a page for one test, which fails on any error there and on any request to another place. */
export async function visit(test, browser, url, size = "desktop", prepare = () => {}) {
  const page = await browser.newPage(SIZES[size]);
  const [faults, home] = [[], url.split("#")[0]];
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await prepare(page);
  await page.goto(url);
  await page.waitForSelector("#stage svg");
  const touch = SIZES[size].hasTouch && (await page.context().newCDPSession(page));

  const middle = async (selector) => {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  /** Goes through the points and no others, as a fast hand does. */
  const swipe = async ([first, ...rest]) => {
    if (touch) {
      for (const [index, [x, y]] of [first, ...rest].entries()) await touch.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints: [{ x, y }] });
      return touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await page.mouse.move(...first);
    await page.mouse.down();
    for (const point of rest) await page.mouse.move(...point);
    await page.mouse.up();
  };
  const toTop = () => page.evaluate(() => scrollTo(0, 0));

  /** On a phone the editor shows either its tools or its options. */
  const showOptions = async (areShown = true) => {
    if ((await page.isVisible("#options")) && (await page.getAttribute("#options", "aria-expanded")) !== `${areShown}`) await page.click("#options");
  };

  return Object.assign(page, {
    middle,
    swipe,
    showOptions,
    says: (text) =>
      page.locator("#status", { hasText: text }).waitFor().catch(async () => assert.fail(`wanted ${text}, got: ${await page.textContent("#status")}`)),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    shows: (caption) => page.locator("output", { hasText: caption }).waitFor(),
    /** The editor's grid as rows of labels, or with `goal` of the dashed goals. */
    drawing: (kind = "piece") =>
      page.$eval("#canvas", (grid, kind) => {
        const marks = [...grid.children].map(({ classList, dataset }) => (!classList.contains(kind) ? "." : kind === "goal" ? "*" : dataset.label.replace(/[↔↕]/, "")));
        const cols = Number(grid.style.getPropertyValue("--cols"));
        return marks.map((mark, index) => (index > 0 && index % cols === 0 ? `/${mark}` : mark)).join("");
      }, kind),
    isInSight: (selector) => page.$eval(selector, (part) => part.getBoundingClientRect().top >= 0 && part.getBoundingClientRect().bottom <= innerHeight),
    open: (text) => page.setInputFiles("#file", { name: "my.txt", mimeType: "text/plain", buffer: Buffer.from(text) }),
    /** Draws through cells, given as rows and columns. A fraction is off the middle. */
    async stroke(tool, ...cells) {
      await showOptions(false);
      await page.check(`#tool-${tool}`);
      await toTop();
      const { x, y, width, height } = await page.locator("#canvas div").first().boundingBox();
      await swipe(cells.map(([row, col]) => [x + (col + 0.5) * width, y + (row + 0.5) * height]));
    },
    async drag(piece, across, down) {
      await toTop();
      const [x, y] = await middle(`#stage [data-piece="${piece}"]`);
      const side = 48 * (await page.$eval("#stage svg", (svg) => svg.getScreenCTM().a));
      await swipe([[x, y], [x + across * side, y + down * side]]);
    },
    async paste(text) {
      await showOptions();
      await page.$eval("#opening", (details) => (details.open = true));
      await page.fill("#text", text);
      await page.click("#load");
    },
    async template(name, title) {
      await page.click("#new");
      await page.locator("#canvas").waitFor();
      await page.selectOption("#template", name);
      await page.waitForFunction((title) => document.getElementById("title").value === title, title);
    },
    async pick(id, name) {
      await page.selectOption("#boards", id);
      await page.locator("h1", { hasText: name }).waitFor();
    },
    /** The address may lag behind many quick changes. */
    async link() {
      const fragment = await page.evaluate(async () => (await import("./address.js")).current().fragment);
      return new URLSearchParams(fragment.slice(1));
    },
    offsets: () => page.$$eval("#stage [data-piece]", (pieces) => pieces.map(({ style }) => style.transform)),
    async shoot(name) {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SIZES[size].viewport.width);
      if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${size}-${name}.png`), fullPage: true });
    },
  });
}
