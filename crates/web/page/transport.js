// Reaches the engine through the server that sent this page. The static site has its own file of this name.

/** Whether the engine runs on the device that shows the page. */
export const isOnDevice = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/**
 * Gives the answer at `route`, and each line of progress before it to `report`.
 * @param {string} route
 * @param {object | null} question
 * @param {AbortSignal} [signal]
 * @param {(line: any) => void} [report]
 * @returns {Promise<any>}
 */
export async function send(route, question, signal, report) {
  try {
    const deadline = signal ?? AbortSignal.timeout(8000);
    const response = await fetch(`.${route}`, question ? { method: "POST", body: JSON.stringify(question), signal: deadline } : { signal: deadline });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines.map((text) => JSON.parse(text))) {
        if (!line.progress) return line;
        report?.(line);
      }
    }
    return JSON.parse(unfinished);
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error("Slidebox is not answering. Start “slidebox serve” again; this page keeps your game.", { cause });
  }
}
