// A board that is being drawn. Whether it obeys the rules is for the engine to say.

/**
 * @typedef {[number, number]} Cell a row and a column
 * @typedef {{label: string, cells: Cell[], axis: string, goals: (Cell | null)[], doors?: string[]}} Piece for each goal
 *   that has the piece, the rows and columns that it must travel; and the marks of its doors
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} source
 * @property {string} metric
 * @property {number | null} max_slide
 * @property {number} rows
 * @property {number} cols
 * @property {[Cell, string][]} terrain
 * @property {Piece[]} pieces
 * @property {number} goals
 * @property {string | null} hero
 * @property {boolean} match_shape
 * @property {string[][]} alike
 * @property {[string, string][]} [marks] those that a door may have, each with its colour
 * @property {boolean} [cars] whether every straight piece is locked lengthwise, or while there is none, is to be
 * @property {Piece[]} [relabelled] pieces as they were before they got another label
 */

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** The terrain of a door is called this, and then its mark. */
export const DOOR = "door ";

/** @type {(a: Cell, b: Cell) => Cell} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Cell, b: Cell) => Cell} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(cells: Cell[], cell: Cell) => boolean} */
export const has = (cells, [row, col]) => cells.some((other) => other[0] === row && other[1] === col);
/** @type {(draft: Draft, cell: Cell) => boolean} */
export const isInside = ({ rows, cols }, [row, col]) => row >= 0 && row < rows && col >= 0 && col < cols;
/** @type {(draft: Draft, cell: Cell) => Piece | undefined} */
export const pieceAt = ({ pieces }, cell) => pieces.find(({ cells }) => has(cells, cell));
/** @type {(cells: Cell[]) => Cell} the top left of their bounding box */
const corner = (cells) => [Math.min(...cells.map(([row]) => row)), Math.min(...cells.map(([, col]) => col))];
/** @type {(piece: Piece) => string} */
const shape = ({ cells }) => `${cells.map((cell) => `${minus(cell, corner(cells))}`).sort()}`;

/**
 * @param {Piece} piece
 * @param {number} goal
 * @returns {Cell[]} the cells that it must cover, if any
 */
export function target({ cells, goals }, goal) {
  const travel = goals[goal];
  return travel ? cells.map((cell) => plus(cell, travel)) : [];
}

/**
 * @param {Piece} piece
 * @returns {string} the axis that it lies along, or `free` if it is no straight line
 */
export function lengthwise({ cells }) {
  const [isRow, isColumn] = [0, 1].map((axis) => cells.every((cell) => cell[axis] === cells[0][axis]));
  if (isRow === isColumn) return "free";
  return isRow ? "horizontal" : "vertical";
}

/**
 * @param {Draft} draft
 * @param {boolean} areCars
 */
export function setCars(draft, areCars) {
  draft.cars = areCars;
  for (const piece of draft.pieces) piece.axis = areCars ? lengthwise(piece) : "free";
}

/**
 * Makes a draft hold only what is shown: it drops what lies outside the grid, and says truly whether its pieces are cars.
 * @param {Draft} draft
 */
export function settle(draft) {
  draft.terrain = draft.terrain.filter(([cell]) => isInside(draft, cell));
  takeFromPieces(draft, draft.pieces.flatMap(({ cells }) => cells).filter((cell) => !isInside(draft, cell)));
  const straight = draft.pieces.filter((piece) => lengthwise(piece) !== "free");
  draft.cars = straight.length > 0 ? straight.every((piece) => piece.axis === lengthwise(piece)) : (draft.cars ?? false);
}

/**
 * A goal belongs to its label, so a tile that is given another's number is given its home too.
 * @param {Draft} draft
 * @param {Piece} piece
 * @param {string} label
 */
export function relabel(draft, piece, label) {
  const old = structuredClone(piece);
  const hasGoal = (/** @type {Piece} */ { goals }) => goals.some(Boolean);
  const known = [...draft.pieces, ...(draft.relabelled ?? [])];
  const namesake = known.find((other) => other.label === label && hasGoal(other) && shape(other) === shape(piece));
  if (namesake && hasGoal(piece)) {
    const apart = minus(corner(namesake.cells), corner(piece.cells));
    piece.goals = namesake.goals.map((travel) => travel && plus(travel, apart));
  }
  piece.label = label;
  draft.relabelled = [old, ...(draft.relabelled ?? []).filter((other) => other.label !== old.label)];
  if (draft.pieces.some((other) => other.label === old.label)) return;
  const renamed = (/** @type {string} */ own) => (own === old.label ? label : own);
  draft.hero &&= renamed(draft.hero);
  draft.alike = draft.alike.map((group) => group.map(renamed));
}

/**
 * @param {Draft} draft
 * @returns {string[] | null} the labels in reading order with 0 for the blank, if it is tiles and one blank
 */
export function tileOrder(draft) {
  const { rows, cols, terrain, pieces } = draft;
  const areTiles = pieces.length > 2 && pieces.every(({ cells, label }) => cells.length === 1 && label !== "0");
  if (!areTiles || terrain.length > 0 || pieces.length !== rows * cols - 1) return null;
  return Array.from({ length: rows * cols }, (_, index) => pieceAt(draft, [Math.floor(index / cols), index % cols])?.label ?? "0");
}

/**
 * Puts tiles in the order that was typed, and leaves their goals where they are.
 * @param {Draft} draft
 * @param {string} text
 */
export function arrangeTiles(draft, text) {
  const words = text.split(/[\s,;/]+/).filter(Boolean);
  const labels = (words.length === 1 ? [...words[0]] : words).map((label) => (/^[._-]$/.test(label) ? "0" : label));
  const wanted = tileOrder(draft) ?? [];
  const missing = wanted.find((label) => !labels.includes(label));
  if (missing) throw new Error(`${missing === "0" ? "The blank, 0," : `Tile ${missing}`} is missing from what you typed.`);
  if (labels.length !== wanted.length) throw new Error(`Type each of the ${wanted.length - 1} tiles once, and 0 for the blank.`);
  for (const piece of draft.pieces) {
    const index = labels.indexOf(piece.label);
    shift(piece, minus([Math.floor(index / draft.cols), index % draft.cols], piece.cells[0]));
  }
}

/**
 * @param {Draft} draft
 * @param {Cell[]} cells
 */
export function takeFromPieces(draft, cells) {
  draft.pieces.forEach((piece) => (piece.cells = piece.cells.filter((cell) => !has(cells, cell))));
  const gone = draft.pieces.filter((piece) => piece.cells.length === 0).map(({ label }) => label);
  draft.pieces = draft.pieces.filter((piece) => piece.cells.length > 0);
  draft.alike = draft.alike.map((group) => group.filter((label) => !gone.includes(label)));
  if (gone.includes(draft.hero ?? "")) draft.hero = null;
}

/**
 * Moves a piece, and leaves its goals where they are.
 * @param {Piece} piece
 * @param {Cell} by
 */
export function shift(piece, by) {
  piece.cells = piece.cells.map((cell) => plus(cell, by));
  piece.goals = piece.goals.map((goal) => goal && minus(goal, by));
}

/**
 * @param {Draft} draft
 * @returns {string}
 */
export function newLabel({ pieces, terrain }) {
  const numbers = Array.from({ length: pieces.length + 1 }, (_, number) => `${number + 1}`);
  const isNumbered = pieces.length > 0 && pieces.every(({ label }) => /^\d+$/.test(label));
  const isFree = (/** @type {string} */ label) => pieces.every((piece) => piece.label !== label) && terrain.every(([, kind]) => kind !== DOOR + label);
  return [...(isNumbered ? [] : LETTERS), ...numbers].find(isFree) ?? "";
}
