// A board that is being drawn, and what each tool does to it. Whether it obeys the rules is for the engine to say.

/**
 * @typedef {[number, number]} Cell a row and a column
 * @typedef {{label: string, cells: Cell[], axis: string, goals: (Cell | null)[], doors?: string[]}} Piece for each goal
 *   that has the piece, the rows and columns that it must travel; and the marks of its doors
 * @typedef {{name: string, source: string, metric: string, max_slide: number | null, rows: number, cols: number,
 *   terrain: [Cell, string][], pieces: Piece[], goals: number, hero: string | null, match_shape: boolean,
 *   alike: string[][], marks?: [string, string][]}} Draft `marks` are those that a door may have, each with its colour
 * @typedef {{goal: number, door: string, locksNew: boolean}} Settings the goal and the door that are being drawn, and whether new pieces are cars
 * @typedef {(draft: Draft, trail: Cell[], settings: Settings) => void} Tool changes a draft by one stroke
 */

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** The terrain of a door is called this, and then its mark. */
export const DOOR = "door ";
const AXES = ["free", "horizontal", "vertical"];

/** @type {(a: Cell, b: Cell) => Cell} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Cell, b: Cell) => Cell} */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(cells: Cell[], cell: Cell) => boolean} */
const has = (cells, [row, col]) => cells.some((other) => other[0] === row && other[1] === col);
/** @type {(draft: Draft, cell: Cell) => boolean} */
const isInside = ({ rows, cols }, [row, col]) => row >= 0 && row < rows && col >= 0 && col < cols;
/** @type {(draft: Draft, cell: Cell) => Piece | undefined} */
export const pieceAt = ({ pieces }, cell) => pieces.find(({ cells }) => has(cells, cell));

/** @type {Record<string, Tool>} */
export const TOOLS = {
  /** A stroke that begins on a piece extends it, or moves it if it is a car. Any other makes a new one. */
  piece(draft, trail, settings) {
    const { locksNew } = settings;
    if (locksNew && (pieceAt(draft, trail[0])?.cells.length ?? 0) > 1) return TOOLS.move(draft, trail, settings);
    const piece = pieceAt(draft, trail[0]) ?? { label: newLabel(draft), cells: [], axis: "free", goals: [] };
    const [isNew, added] = [piece.cells.length === 0, trail.filter((cell, index) => !has([...piece.cells, ...trail.slice(0, index)], cell))];
    takeFromPieces(draft, added);
    draft.terrain = draft.terrain.filter(([cell, kind]) => kind === "gate" || !has(added, cell));
    piece.cells.push(...added);
    if (isNew) draft.pieces.push(piece);
    if (isNew && draft.terrain.some(([, kind]) => kind === DOOR + settings.door)) Object.assign(piece, { doors: [settings.door] });
    if (locksNew && added.length > 0) {
      const [isRow, isColumn] = [0, 1].map((axis) => piece.cells.every((cell) => cell[axis] === piece.cells[0][axis]));
      piece.axis = isRow === isColumn ? "free" : isRow ? "horizontal" : "vertical";
    }
  },

  /** A piece goes as far as it fits, and changes places with one of its own shape. */
  move(draft, trail) {
    const piece = pieceAt(draft, trail[0]);
    for (const by of trail.map((cell) => minus(cell, trail[0])).reverse()) {
      const cells = piece?.cells.map((cell) => plus(cell, by)) ?? [];
      const [other, ...more] = draft.pieces.filter((other) => other !== piece && other.cells.some((cell) => has(cells, cell)));
      const swaps = other?.cells.length === cells.length && other.cells.every((cell) => has(cells, cell)) && !other.cells.some((cell) => has(piece?.cells ?? [], cell));
      if (!piece || !cells.every((cell) => isInside(draft, cell)) || (other && !swaps) || more.length > 0) continue;
      if (other) shift(other, minus([0, 0], by));
      return shift(piece, by);
    }
  },

  /** It takes a cell's piece, or else its terrain. */
  erase(draft, trail) {
    draft.terrain = draft.terrain.filter(([cell]) => !has(trail, cell) || pieceAt(draft, cell));
    takeFromPieces(draft, trail);
  },

  /** A piece is dragged to where it must end. A tap means where it stands, or takes its goal away. */
  goal(draft, trail, { goal }) {
    const piece = pieceAt(draft, trail[0]);
    const travel = trail.map((cell) => minus(cell, trail[0])).findLast((by) => piece?.cells.every((cell) => isInside(draft, plus(cell, by))));
    if (piece) piece.goals[goal] = trail.length === 1 && piece.goals[goal] ? null : (travel ?? null);
  },

  lock(draft, [cell]) {
    const piece = pieceAt(draft, cell);
    if (piece) piece.axis = AXES[(AXES.indexOf(piece.axis) + 1) % AXES.length];
  },

  hero(draft, [cell]) {
    const piece = pieceAt(draft, cell);
    if (piece) draft.hero = draft.hero === piece.label ? null : piece.label;
  },

  /** A stroke that begins on a piece gives it the door, or takes that away. Any other draws the door. */
  door(draft, trail, { door }) {
    const piece = pieceAt(draft, trail[0]);
    if (!piece) return lay(draft, trail, DOOR + door);
    const others = piece.doors?.filter((mark) => mark !== door) ?? [];
    piece.doors = piece.doors?.includes(door) ? others : [...others, door].sort();
  },

  wall: (draft, trail) => lay(draft, trail, "wall"),
  gate: (draft, trail) => lay(draft, trail, "gate"),
  exit: (draft, trail) => lay(draft, trail, "exit"),
};

/**
 * @param {Draft} draft
 * @param {string} label
 * @param {string} newLabel
 */
export function rename(draft, label, newLabel) {
  const renamed = (/** @type {string} */ own) => (own === label ? newLabel : own);
  draft.pieces.forEach((piece) => (piece.label = renamed(piece.label)));
  Object.assign(draft, { hero: draft.hero && renamed(draft.hero), alike: draft.alike.map((group) => group.map(renamed)) });
}

/**
 * What lies inside the grid. The draft keeps the rest, in case the grid grows again.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function cropped(draft) {
  const copy = structuredClone(draft);
  copy.terrain = copy.terrain.filter(([cell]) => isInside(copy, cell));
  takeFromPieces(copy, copy.pieces.flatMap(({ cells }) => cells).filter((cell) => !isInside(copy, cell)));
  return copy;
}

/**
 * @param {Draft} draft
 * @param {Cell[]} cells
 * @param {string} kind
 */
function lay(draft, cells, kind) {
  if (kind !== "gate") takeFromPieces(draft, cells);
  draft.terrain = draft.terrain.filter(([cell]) => !has(cells, cell));
  cells.forEach((cell, index) => has(cells.slice(0, index), cell) || draft.terrain.push([cell, kind]));
}

/**
 * @param {Draft} draft
 * @param {Cell[]} cells
 */
function takeFromPieces(draft, cells) {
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
function shift(piece, by) {
  piece.cells = piece.cells.map((cell) => plus(cell, by));
  piece.goals = piece.goals.map((goal) => goal && minus(goal, by));
}

/**
 * @param {Draft} draft
 * @returns {string}
 */
function newLabel({ pieces, terrain }) {
  const numbers = Array.from({ length: pieces.length + 1 }, (_, number) => `${number + 1}`);
  const isNumbered = pieces.length > 0 && pieces.every(({ label }) => /^\d+$/.test(label));
  const isFree = (/** @type {string} */ label) => pieces.every((piece) => piece.label !== label) && terrain.every(([, kind]) => kind !== DOOR + label);
  return [...(isNumbered ? [] : LETTERS), ...numbers].find(isFree) ?? "";
}
