// What the page asks the engine, which holds all the rules.

import { send } from "./transport.js";

/**
 * @typedef {import("./player.js").Frame} Frame
 * @typedef {{board: string, format?: string, tile_goal?: string, red?: string, floor?: string, pair?: boolean, metric?: string, shuffle?: boolean,
 *   level?: number}} Source
 * @typedef {{text: string, svg: string, goals: string[], labels: string[], alike: string[][],
 *   solvable: boolean, note: string, other_goals: {words: string, board: string}[], draft: import("./draft.js").Draft}} Board
 * @typedef {{moves: string[], shown: boolean, found?: {metric: string, from: number, proven: boolean}}} Solution From the
 *   start. One that only gave a hint is not `shown`. If a search `found` it, that began after `from` steps.
 * @typedef {{solution: number, length: number, cost: number, continues: boolean, is_shortest: boolean, was_searched: boolean,
 *   shown: boolean}} Way The best that is known from here. Its first move costs nothing if it `continues` the last.
 * @typedef {{solved: boolean, here: string, reach: string[][], film: Frame[], at: number, solves: boolean, way: Way | null,
 *   has_left_solution: boolean}} View `here` is a board that starts where the player stands, and `reach` has the paths open to each piece.
 * @typedef {number[][]} Corners A board's left and right, and its top and bottom, as shares of a picture.
 * @typedef {{status: string, message: string, moves?: string[]}} Result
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
 * Fails if a move of the history is illegal.
 * @param {string} board
 * @param {import("./history.js").History} history
 * @param {Solution[]} solutions
 * @param {boolean} hinted
 * @returns {Promise<View>}
 */
export function view(board, { played, ahead }, solutions, hinted) {
  return ask("/page/view", { game: { board, moves: played }, ahead, solutions, hinted });
}

/**
 * @param {import("./draft.js").Draft} draft
 * @returns {Promise<{text?: string, solvable?: boolean, fault?: string, cells?: [number, number][]}>}
 */
export function build(draft) {
  return ask("/page/build", draft);
}

/**
 * @param {{width: number, rgb: string}} pixels
 * @param {Corners} [corners]
 * @returns {Promise<{board: string | null, note?: string, corners?: Corners, refusal?: string}>} A refusal may have a guess.
 */
export function picture(pixels, corners) {
  return ask("/page/picture", { ...pixels, corners });
}

/**
 * @param {string} board
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} report
 * @returns {Promise<Result>}
 */
export function solve(board, signal, report) {
  return ask("/api/solve", { board }, signal, report);
}
