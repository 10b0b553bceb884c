// A game as the fragment of an address. People keep these links, so every version must always open.
//
// Version 1 is a query string. `board` is a board file. `moves` have been played and `ahead` go on from them, each
// with spaces between. The other fields may be missing: `solution` is one from the start, if it is not those moves, and
// `size` is the length of those four together. Anyone can write a link, so it proves nothing, and `found` is passed over.

const VERSION = 1;
const CUT_SHORT = "it was cut short. Copy the whole of it";

/** @typedef {{board: string, moves: string[], ahead: string[], solution: string[]}} Link */

/**
 * @param {Link} link
 * @returns {string}
 */
export function write({ board, moves, ahead, solution }) {
  const isFollowed = `${solution}` === `${[...moves, ...ahead]}`;
  const texts = { board, moves: moves.join(" "), ahead: ahead.join(" "), solution: isFollowed ? "" : solution.join(" ") };
  const fields = { v: `${VERSION}`, size: `${Object.values(texts).join("").length}`, ...texts };
  // Chat programs cut a final full stop from an address, but never a full stop's escape.
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`.replace(/\.$/, "%2E");
}

/**
 * @param {string} fragment
 * @returns {Link | null}
 */
export function read(fragment) {
  if (fragment.length <= 1) return null;
  const fields = new URLSearchParams(fragment.slice(1));
  const version = Number(fields.get("v"));
  const texts = ["board", "moves", "ahead", "solution"].map((name) => fields.get(name) ?? "");
  if (version > VERSION) throw new Error("it was made by a newer Slidebox than this one");
  if (version !== VERSION || !texts[0]) throw new Error("it holds no board; perhaps it was cut short");
  if (texts.join("").length < Number(fields.get("size")) || /%[0-9A-F]?$/i.test(fragment)) throw new Error(CUT_SHORT);
  const [moves, ahead, solution] = texts.slice(1).map((text) => text.split(" ").filter(Boolean));
  return { board: texts[0], moves, ahead, solution };
}
