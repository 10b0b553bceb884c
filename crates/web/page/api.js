// Talks to the server, which holds all the rules.

/**
 * @typedef {{label: string, goal: [number, number] | null}} Piece its goal is in rows and columns from its start
 * @typedef {{name: string | null, format: string, metric: string, text: string, svg: string, grid: string[][],
 *   pieces: Piece[], solvable: boolean}} Board
 * @typedef {{board: string, format?: string, metric?: string, moves?: string[]}} Question
 * @typedef {{status: string, message: string, film?: import("./player.js").Frame[], piece?: number, path?: string}} Result
 */

/**
 * @param {string} route
 * @param {Question} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function post(route, question, signal) {
  const response = await fetch(`api/${route}`, { method: "POST", body: JSON.stringify(question), signal });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** @returns {Promise<{id: string, name: string, text: string}[]>} */
export async function builtIn() {
  return (await fetch("api/boards")).json();
}

/**
 * @param {Question} question
 * @returns {Promise<Board>}
 */
export async function show(question) {
  return (await post("show", question)).json();
}

/**
 * Fails if a move is illegal.
 * @param {Question} question
 * @returns {Promise<{solved: boolean, played: string}>}
 */
export async function play(question) {
  return (await post("play", question)).json();
}

/**
 * @param {"solve" | "hint"} route
 * @param {Question} question
 * @param {AbortSignal} signal
 * @param {(progress: string) => void} report
 * @returns {Promise<Result>}
 */
export async function search(route, question, signal, report) {
  const reader = (await post(route, question, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.status) return line;
      report(line.progress);
    }
  }
  throw new Error("The server stopped before it had an answer.");
}
