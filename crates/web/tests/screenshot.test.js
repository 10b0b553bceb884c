// From a screenshot to a solution.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { setUp, visit } from "./support.js";

const { browser, ends } = await setUp();
const FILE = "../cli/tests/fixtures/screenshot.jpg";
const BOARD = "BB...C/D..E.C/DAAE.C/D..E../F...GG/F.HHH.";

/** Drops or pastes the screenshot, drawn at this share of its size on a grey screen. */
function hand(page, event, scale = 1) {
  return page.evaluate(async ([event, scale, bytes]) => {
    const canvas = new OffscreenCanvas(scale < 1 ? 1400 : 360, scale < 1 ? 1400 : 640);
    const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#556" });
    context.fillRect(0, 0, 1400, 1400);
    context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0, 360 * scale, 640 * scale);
    const data = new DataTransfer();
    data.items.add(new File([await canvas.convertToBlob()], "shot.png", { type: "image/png" }));
    const options = { bubbles: true, dataTransfer: data, clipboardData: data };
    document.body.dispatchEvent(event === "drop" ? new DragEvent(event, options) : new ClipboardEvent(event, options));
  }, [event, scale, [...readFileSync(FILE)]]);
}

const captions = (page, text) => page.locator("#shot-caption", { hasText: text }).waitFor();

for (const [end, size, way] of [["site", "desktop", "drop"], ["server", "desktop", "paste"], ["site", "phone", "pick"]]) {
  test(`${end}, ${size}: ${way} a screenshot, confirm it and solve it`, async (t) => {
    const page = await visit(t, browser, ends[end].url, size);
    await (way === "pick" ? page.setInputFiles("#screenshot", FILE) : hand(page, way));
    await captions(page, "A, was taken to leave by the right");
    assert.equal(await page.drawing(), BOARD);
    assert.ok((await page.isInSight("#shot")) && (await page.isInSight("#done")));
    await page.shoot("screenshot");
    await page.press("Done");
    await page.press("Solve");
    await page.says(/8 slides/);
    assert.ok(await page.isHidden("#shot"));
  });
}

test("a board that is too small to be found is read once its corners are marked", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  await hand(page, "drop", 0.7);
  await captions(page, "No board was found. Tap one corner");
  await page.shoot("marking");
  const { x, y, width } = await page.locator("#shot").boundingBox();
  for (const corner of [[338, 172], [22, 488]]) await page.mouse.click(...corner.map((at, axis) => [x, y][axis] + (at * 0.7 * width) / 1400));
  await captions(page, "was taken to leave");
  assert.equal(await page.drawing(), BOARD);
});

test("a damaged picture leaves the game as it is", async (t) => {
  const page = await visit(t, browser, ends.site.url);
  await page.setInputFiles("#screenshot", { name: "shot.png", mimeType: "image/png", buffer: Buffer.from("no picture") });
  await page.says("That picture cannot be decoded.");
  assert.ok(await page.isVisible("#solve"));
});

test("a server on another device is never sent the picture", async (t) => {
  const asked = [];
  const page = await visit(t, browser, ends.server.url, "desktop", async (page) => {
    page.on("request", (request) => asked.push(request.url()));
    await page.route("**/transport.js", async (route) => route.fulfill({ contentType: "text/javascript", body: readFileSync("page/transport.js", "utf8").replace("location.hostname", '"10.0.0.7"') }));
  });
  await hand(page, "drop");
  await captions(page, "was not sent");
  assert.deepEqual(asked.filter((url) => url.includes("/page/picture")), []);
});
