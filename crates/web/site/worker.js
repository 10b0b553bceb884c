// Runs the JavaScript package, which `scripts/site` puts in `engine`.

/** The page can cancel a search at any time, so this many seconds only end one that has been forgotten. */
const TIMEOUT = 300;

/** @type {Promise<typeof import("../package/library.js")>} */
const loading = import(new URL("engine/browser.js", import.meta.url).href);

onmessage = async ({ data: { route, question, memory } }) => {
  const engine = await loading.catch(() => null);
  if (!engine) return postMessage({ failure: "The solver could not be loaded. Check the connection, and that the browser is up to date." });
  try {
    postMessage(engine.request(route, question, { timeout: TIMEOUT, memory, progress: (line) => postMessage(line) }));
  } catch {
    postMessage({ failure: "The solver had to stop, most likely because this browser has no more memory for it." });
  }
};
