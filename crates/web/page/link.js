// A game as the fragment of an address. People keep these links, so every version must always open.
//
// Version 1 is a query string. `board` is a board file. `moves` have been played and `ahead` go on from them, each
// with spaces between. The other fields may be missing: `solution` is one that the player has left, and `found` is
// the metric in which a search found that one, or else `moves` and `ahead`. Anyone can write a link, so it proves
// nothing: a count of proven moves after the metric, as in `moves:81`, is passed over.

const VERSION = 1;

/**
 * @typedef {{moves: string[], metric: string, proven: number}} Solution From the start. If a search found it, `metric` is the
 *   one that it searched in, and the last `proven` moves are the fewest possible.
 * @typedef {{board: string, moves: string[], ahead: string[], solution: Solution | null}} Link
 */

/**
 * @param {Link} link
 * @returns {string}
 */
export function write({ board, moves, ahead, solution }) {
  const isFollowed = `${solution?.moves}` === `${[...moves, ...ahead]}`;
  const fields = {
    v: `${VERSION}`,
    board,
    moves: moves.join(" "),
    ahead: ahead.join(" "),
    solution: solution && !isFollowed ? solution.moves.join(" ") : "",
    found: solution?.metric ?? "",
  };
  // Chat programs cut a final full stop from an address, but never a full stop's escape.
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`.replace(/\.$/, "%2E");
}

/**
 * @param {string} fragment
 * @param {number} proven how many of its solution's last moves this page has proven to be the fewest
 * @returns {Link | null}
 */
export function read(fragment, proven) {
  if (fragment.length <= 1) return null;
  const fields = new URLSearchParams(fragment.slice(1));
  const version = Number(fields.get("v"));
  const board = fields.get("board");
  if (version > VERSION) throw new Error("it was made by a newer Slidebox than this one");
  if (version !== VERSION || !board) throw new Error("it holds no board; perhaps it was cut short");
  const words = (/** @type {string} */ name) => fields.get(name)?.split(" ").filter(Boolean) ?? [];
  const moves = words("moves");
  const ahead = words("ahead");
  const [, metric = ""] = fields.get("found")?.match(/^(steps|slides|moves)(:\d+)?$/) ?? [];
  const solving = fields.has("solution") ? words("solution") : [...moves, ...ahead];
  const solution = metric || fields.has("solution") ? { moves: solving, metric, proven } : null;
  return { board, moves, ahead, solution };
}
