// Solve and Hint, from where the player stands.

import * as api from "./api.js";
import { element, say } from "./dom.js";
import { stops } from "./hand.js";

/** A search that ends sooner than this many milliseconds shows no progress. */
const PATIENCE = 250;
/** @type {Record<string, string>} */
const WAYS = { U: "up", D: "down", L: "left", R: "right" };

/** @type {{stop: AbortController, moves: string} | null} */
let running = null;

/** Ends the search, which then offers the best that it has found. */
export function cancel() {
  running?.stop.abort();
}

/**
 * Ends a search whose answer would be of no use now.
 * @param {import("./game.js").Game | null} game
 */
export function abandonUnlessAt(game) {
  if (running && running.moves !== key(game)) {
    running.stop.abort();
    running = null;
    element("searching").hidden = true;
  }
}

/**
 * @param {"solve" | "hint"} kind
 * @param {import("./game.js").Game} game
 */
export async function search(kind, game) {
  game.hold();
  const { state, here } = await game.settled();
  if (running) return;
  if (state.solved) return say("It is solved already.", "success");
  const own = (running = { stop: new AbortController(), moves: key(game) });
  const { board, moves } = game.link();
  const timer = setTimeout(() => running === own && (element("searching").hidden = false), PATIENCE);
  /** @type {api.Result | undefined} */
  let best;
  let [result, cause] = [best, ""];
  say("Searching…");
  element("progress").textContent = "";
  try {
    result = await api.search(kind, kind === "solve" ? { board: here } : { board, moves }, own.stop.signal, (line) => {
      element("progress").textContent = line.progress;
      if (line.best && line.best.message !== best?.message) say(`Searching… Best so far: ${line.best.message}.`);
      best = line.best ?? best;
    });
  } catch (error) {
    [result, cause] = [best, own.stop.signal.aborted ? "Cancelled. " : `${/** @type {Error} */ (error).message} `];
  }
  clearTimeout(timer);
  if (running !== own) return;
  running = null;
  const hadFocus = element("searching").contains(document.activeElement);
  element("searching").hidden = true;
  if (hadFocus) element(kind).focus();

  if (result?.film) {
    await game.offer(result.film.map(({ text }) => text), `${cause}${moves.length > 0 ? `After move ${moves.length}: ` : ""}${result.message}.`);
    game.player.toggle.focus({ preventScroll: true });
  } else if (result?.path && result.piece !== undefined) {
    const { label } = game.board.pieces[result.piece];
    // Next then plays it, unless that would cost a solution.
    if (!game.player.solves) await game.offer([`${label}:${result.path}`], "");
    game.point({ piece: result.piece, stops: stops(game.offset(result.piece), result.path) });
    const runs = result.path.match(/(.)\1*/g) ?? [];
    const way = runs.map((run) => WAYS[run[0]] + (run.length > 1 ? ` ${run.length}` : "")).join(", then ");
    say(result.message.replace(/^Play \S+/, () => `Move ${label} ${way}.`));
  } else if (result?.status === "unsolvable") {
    say(`${result.message} If you copied the puzzle, press Edit and check its pieces, walls and goal.`, "error");
  } else {
    say(result?.message ?? `${cause}No solution had been found yet.`, own.stop.signal.aborted ? "" : "error");
  }
}

/**
 * @param {import("./game.js").Game | null} game
 * @returns {string}
 */
function key(game) {
  return `${game?.board.text}${game?.link().moves}`;
}
