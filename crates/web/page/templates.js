// The boards that a drawing can start from.

/**
 * @param {number} side
 * @returns {Template}
 */
function tiles(side) {
  const numbers = Array.from({ length: side * side }, (_, index) => (index + 1) % (side * side));
  return { board: `My tiles\n\n${numbers.join(" ")}`, format: "tiles", tool: "move" };
}

/** @typedef {import("./api.js").Source & {tool?: string, isEmpty?: boolean}} Template `tool` is put in hand with it */

/** @type {Record<string, Template>} */
export const TEMPLATES = {
  klotski: { board: "name: My Klotski\nstart:\n.aa.\n.aa.\n....\n....\n....\ngoal:\n....\n....\n....\n.aa.\n.aa." },
  "rush-hour": { board: "My Rush Hour\n\n......\n......\nXX....\n......\n......\n......" },
  "tiles-3": tiles(3),
  "tiles-4": tiles(4),
  "tiles-5": tiles(5),
  doors: { board: "name: My doors\ndoor: 1 a\ndoor: 2\ndoor: 3\nstart:\n##11####\n#aa....#\n#......2\n3......2\n3......#\n#......#\n########" },
  // A board must have a piece, and a drawing need not.
  empty: { board: "name: My board\nstart:\na....\n.....\n.....\n.....\n.....", isEmpty: true },
};
