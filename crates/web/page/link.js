// A game as the fragment of an address. People keep these links, so every version must always open.
//
// Version 1 is a query string. `board` is a board file. `moves` have been played and `ahead` go on from them, each
// with spaces between.

const VERSION = 1;

/** @typedef {{board: string, moves: string[], ahead: string[]}} Link */

/**
 * @param {Link} link
 * @returns {string}
 */
export function write({ board, moves, ahead }) {
  const fields = Object.entries({ v: `${VERSION}`, board, moves: moves.join(" "), ahead: ahead.join(" ") });
  // Chat programs cut a final full stop from an address, but never a full stop's escape.
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`.replace(/\.$/, "%2E");
}

/**
 * @param {string} fragment
 * @returns {Link | null}
 */
export function read(fragment) {
  if (fragment.length <= 1) return null;
  const fields = new URLSearchParams(fragment.slice(1));
  const [version, board] = [Number(fields.get("v")), fields.get("board")];
  if (version > VERSION) throw new Error("it was made by a newer Slidebox than this one");
  if (version !== VERSION || !board) throw new Error("it holds no board; perhaps it was cut short");
  const words = (/** @type {string} */ name) => fields.get(name)?.split(" ").filter(Boolean) ?? [];
  return { board, moves: words("moves"), ahead: words("ahead") };
}
