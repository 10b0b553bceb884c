// What the page asks the engine, which holds all the rules.

import { send } from "./transport.js";

/**
 * @typedef {import("./player.js").Frame} Frame
 * @typedef {{board: string, format?: string, tile_goal?: string, red?: string, floor?: string, pair?: boolean, metric?: string, shuffle?: boolean,
 *   level?: number}} Source
 * @typedef {{text: string, svg: string, goals: string[], labels: string[], alike: string[][],
 *   solvable: boolean, note: string, draft: import("./draft.js").Draft}} Board
 * @typedef {{state: {solved: boolean, played: string}, here: string, reach: string[][], film: Frame[], at: number,
 *   solves: boolean, joins: boolean}} Position `here` is a board that starts there, and `reach` has the paths open to each
 *   piece. If the line `joins` the solution, the steps that both end with are played from the same position.
 * @typedef {{status: string, message: string, moves?: string[], next?: string, moves_left?: number}} Result
 * @typedef {{progress: string, fraction: number | null, best?: Result}} Progress
 */

/** @type {typeof send} */
async function ask(route, question, signal, report) {
  const answer = await send(route, question, signal, report);
  if (answer.status === "error") throw new Error(answer.message);
  return answer;
}

/** @returns {Promise<{id: string, name: string, text: string}[]>} */
export function builtIn() {
  return ask("/api/boards", null);
}

/**
 * @param {Source} source
 * @returns {Promise<Board>}
 */
export function open({ shuffle, level, ...source }) {
  return ask("/page/open", { source, shuffle, level });
}

/**
 * @param {Source} source
 * @returns {Promise<(string | null)[]>} the name of each board in it
 */
export function levels(source) {
  return ask("/page/levels", source);
}

/**
 * Fails if a move is illegal.
 * @param {string} board
 * @param {string[]} moves
 * @param {string[]} [ahead]
 * @param {string[]} [solution] the rest of it lies ahead if nothing else does, and the moves end on it
 * @returns {Promise<Position>}
 */
export function position(board, moves, ahead, solution) {
  return ask("/page/position", { game: { board, moves }, ahead, solution });
}

/**
 * @param {import("./draft.js").Draft} draft
 * @returns {Promise<{text?: string, solvable?: boolean, fault?: string, cells?: [number, number][]}>}
 */
export function build(draft) {
  return ask("/page/build", draft);
}

/**
 * @param {"solve" | "hint"} kind
 * @param {{board: string, moves?: string[]}} question
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} report
 * @returns {Promise<Result>}
 */
export function search(kind, question, signal, report) {
  return ask(`/api/${kind}`, question, signal, report);
}
