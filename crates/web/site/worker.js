// Runs the engine, which `scripts/site` puts in `engine`.

/** The page can cancel a search at any time, so this many seconds only end one that has been forgotten. */
const TIMEOUT = 300;

/** @param {string} name */
const file = (name) => new URL(`engine/${name}`, import.meta.url);

/** @returns {Promise<typeof import("../package/slidebox.js") & typeof import("../package/calling.js")>} */
async function load() {
  const [glue, calling] = await Promise.all([import(file("slidebox.js").href), import(file("calling.js").href)]);
  await glue.default({ module_or_path: file("slidebox_bg.wasm") });
  return { ...glue, ...calling };
}

const loading = load().catch(() => null);

onmessage = async ({ data: { route, question, memory } }) => {
  const engine = await loading;
  if (!engine) return postMessage({ failure: "The solver could not be loaded. Check the connection, and that the browser is up to date." });
  try {
    const limits = { timeout: TIMEOUT, memory, progress: (/** @type {unknown} */ line) => postMessage(line) };
    postMessage(JSON.parse(engine.within(limits, (caller) => engine.ask(route, engine.json(question), caller))));
  } catch {
    postMessage({ failure: "The solver had to stop, most likely because this browser has no more memory for it." });
  }
};
