// What the line of status says of a game.

import { beginsWith } from "./history.js";

/** @import { View, Way } from "./api.js" */

/**
 * @param {number} count
 * @param {string} metric
 * @param {string} [adjective]
 * @returns {string}
 */
export function length(count, metric, adjective = "") {
  return `${count.toLocaleString("en")} ${adjective}${count === 1 ? metric.slice(0, -1) : metric}`;
}

/**
 * @param {Way} way
 * @param {string} metric
 * @param {string} [adjective]
 * @returns {string}
 */
function claim({ cost, continues, is_shortest: isShortest }, metric, adjective) {
  const parts = [continues && `the rest of this ${metric.slice(0, -1)}`, cost > 0 && length(cost, metric, adjective)];
  return `${parts.filter(Boolean).join(" and ")}, ${isShortest ? "the fewest possible" : "not proven shortest"}`;
}

/**
 * @param {View} view
 * @param {import("./game.js").Game} game
 * @returns {[string, "" | "success"]} the words and their tone
 */
export function describe({ at, film, solved, way, has_left_solution: hasLeft }, { board, history, isHinted }) {
  const { metric } = board.draft;
  if (solved) return [at > 0 ? `Solved in ${length(at, metric)}.` : "This board starts solved.", "success"];
  if (way && isHinted) return [`Move ${film[at].words}. From here it takes ${claim(way, metric)}.`, ""];
  const hasOthers = !beginsWith(film.map(({ text }) => text), history.own);
  const redo = hasOthers ? " Redo plays your own moves." : "";
  if (way?.shown) return [`${at > 0 ? `After move ${at}: ${claim(way, metric, "more ")}` : claim(way, metric)}.${redo}`, ""];
  if (at > 0) return [`${length(at, metric)} so far.${hasLeft ? " Undo leads back to the solution." : ""}`, ""];
  return [board.solvable ? "Drag a piece to play, or press Solve." : "This board has no goal. Press Edit to give it one.", ""];
}
