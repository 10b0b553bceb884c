// Runs the engine, which posts its own lines of progress.

/** @type {Promise<(route: string, body: string, megabytes: number) => string>} */
const loading = import(new URL("slidebox.js", import.meta.url).href).then(async (engine) => {
  await engine.default();
  return engine.ask;
});

onmessage = async ({ data: { route, body, megabytes } }) => {
  const ask = await loading.catch(() => null);
  if (!ask) return postMessage(JSON.stringify({ failure: "The solver could not be loaded. Check the connection, and that the browser is up to date." }));
  try {
    postMessage(ask(route, body, megabytes));
  } catch {
    postMessage(JSON.stringify({ failure: "The solver had to stop, most likely because this browser has no more memory for it." }));
  }
};
