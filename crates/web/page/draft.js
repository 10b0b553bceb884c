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
 * Makes a draft say truly whether its pieces are cars.
 * @param {Draft} draft
 */
export function settle(draft) {
  const straight = draft.pieces.filter((piece) => lengthwise(piece) !== "free");
  draft.cars = straight.length > 0 ? straight.every((piece) => piece.axis === lengthwise(piece)) : (draft.cars ?? false);
}

/**
 * Gives the grid this many rows, along axis 0, or columns. A frame of walls and doors stays around it.
 * @param {Draft} draft
 * @param {0 | 1} axis
 * @param {number} size
 * @returns {string} what was cut off, in words
 */
export function resize(draft, axis, size) {
  const sizes = [draft.rows, draft.cols];
  const last = sizes[axis] - 1;
  const solid = new Set(draft.terrain.filter(([, kind]) => kind !== "gate").map(([cell]) => `${cell}`));
  const cellAt = (/** @type {number} */ line, /** @type {number} */ across) => /** @type {Cell} */ (axis === 0 ? [line, across] : [across, line]);
  const range = (/** @type {number} */ length) => Array.from({ length }, (_, index) => index);
  const ends = [0, sizes[1 - axis] - 1];
  const rim = [...range(last + 1).flatMap((line) => ends.map((across) => cellAt(line, across))), ...range(ends[1] + 1).flatMap((across) => [cellAt(0, across), cellAt(last, across)])];
  const isFramed = size > 2 && last > 1 && rim.every((cell) => solid.has(`${cell}`));
  const isFrame = (/** @type {Cell} */ cell) => isFramed && cell[axis] === last;
  const isCut = (/** @type {Cell} */ cell) => cell[axis] >= (isFramed ? size - 1 : size) && !isFrame(cell);

  const pieces = draft.pieces.filter(({ cells }) => cells.some(isCut)).map(({ label }) => `piece ${label}`);
  const openings = draft.terrain.filter(([cell, kind]) => isCut(cell) && kind !== "wall").map(([, kind]) => (kind.startsWith(DOOR) ? kind : `the ${kind}`));
  takeFromPieces(draft, draft.pieces.flatMap(({ cells }) => cells).filter(isCut));
  draft.terrain = draft.terrain.filter(([cell]) => !isCut(cell)).map(([cell, kind]) => [isFrame(cell) ? cellAt(size - 1, cell[1 - axis]) : cell, kind]);
  for (let line = last; isFramed && line < size - 1; line++) {
    for (const across of ends) draft.terrain.push([cellAt(line, across), "wall"]);
  }
  draft[axis === 0 ? "rows" : "cols"] = size;
  const lost = [...pieces, ...new Set(openings)];
  return lost.length > 0 ? `That cuts cells off ${new Intl.ListFormat("en-GB").format(lost)}. Undo brings them back.` : "";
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
 * @returns {string[] | null} the labels in reading order with 0 for the blank, if it is numbered tiles and one blank
 */
export function tileOrder(draft) {
  const { rows, cols, terrain, pieces } = draft;
  const areTiles = pieces.length > 2 && pieces.every(({ cells, label }) => cells.length === 1 && /^[1-9]\d*$/.test(label));
  if (!areTiles || terrain.length > 0 || pieces.length !== rows * cols - 1) return null;
  return Array.from({ length: rows * cols }, (_, index) => pieceAt(draft, [Math.floor(index / cols), index % cols])?.label ?? "0");
}

/**
 * Puts tiles in this order, and leaves their goals where they are.
 * @param {Draft} draft
 * @param {string[]} labels with 0 for the blank
 */
export function arrangeTiles(draft, labels) {
  const wanted = tileOrder(draft) ?? [];
  if (labels.length !== wanted.length || wanted.some((label) => !labels.includes(label))) {
    throw new Error("type each tile once, and 0 for the blank.");
  }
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
