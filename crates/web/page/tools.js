// What one stroke of each tool does to a draft. Only Erase takes anything from a piece that the stroke merely crosses.

import { DOOR, has, isInside, lengthwise, minus, newLabel, pieceAt, plus, shift, takeFromPieces, target } from "./draft.js";

/**
 * @typedef {import("./draft.js").Cell} Cell
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {import("./draft.js").Piece} Piece
 * @typedef {import("./canvas.js").Stroke} Stroke
 * @typedef {{goal: number, door: string, addsDoor: boolean}} Settings the goal and the door that are being drawn, and
 *   whether a piece keeps its other doors
 * @typedef {(draft: Draft, stroke: Stroke, settings: Settings) => void} Tool
 */

const AXES = ["free", "horizontal", "vertical"];
/** A stroke that runs on past this many cells has overshot. */
const LONGEST_CAR = 3;

/** @type {Record<string, Tool>} */
export const TOOLS = {
  /** A stroke that begins on a piece extends it, or moves it if it is a car. Any other makes a new one. */
  piece(draft, stroke, settings) {
    const piece = pieceAt(draft, stroke.trail[0]) ?? { label: newLabel(draft), cells: [], axis: "free", goals: [] };
    if (draft.cars && piece.cells.length > 1) return TOOLS.move(draft, stroke, settings);
    const isFloor = (/** @type {Cell} */ cell) => draft.terrain.every(([own, kind]) => kind === "gate" || !has([own], cell));
    const isFree = (/** @type {Cell} */ cell) => (pieceAt(draft, cell) ?? piece) === piece && isFloor(cell);
    const cells = shapesOf(stroke, draft.cars).findLast((cells) => cells.every(isFree));
    if (!cells || goesThrough(stroke.trail, isFree)) return;
    if (piece.cells.length === 0) {
      draft.pieces.push(piece);
      if (draft.terrain.some(([, kind]) => kind.startsWith(DOOR))) piece.doors = [settings.door];
    }
    for (const cell of cells) if (!has(piece.cells, cell)) piece.cells.push(cell);
    if (draft.cars) piece.axis = lengthwise(piece);
  },

  /** A piece goes as far as it fits, and changes places with one of its own shape. With none there, a goal goes. */
  move(draft, stroke, settings) {
    const { trail } = stroke;
    const piece = pieceAt(draft, trail[0]);
    if (!piece) return trail.length > 1 ? TOOLS.goal(draft, stroke, settings) : undefined;
    for (const by of travels(trail).reverse()) {
      const cells = piece.cells.map((cell) => plus(cell, by));
      const [other, ...more] = draft.pieces.filter((other) => other !== piece && other.cells.some((cell) => has(cells, cell)));
      const swaps = other?.cells.length === cells.length && other.cells.every((cell) => has(cells, cell) && !has(piece.cells, cell));
      if (!cells.every((cell) => isInside(draft, cell)) || (other && !swaps) || more.length > 0) continue;
      if (other) shift(other, minus([0, 0], by));
      return shift(piece, by);
    }
  },

  /** It takes each cell's piece, or else its terrain. If it begins on a goal with no piece there, it takes only that. */
  erase(draft, { trail }, { goal }) {
    const aimed = aimedAt(draft, trail[0], goal);
    if (aimed && !pieceAt(draft, trail[0])) return void (aimed.goals[goal] = null);
    draft.terrain = draft.terrain.filter(([cell]) => !has(trail, cell) || pieceAt(draft, cell));
    takeFromPieces(draft, trail);
    for (const piece of draft.pieces) if (draft.cars && lengthwise(piece) !== "free") piece.axis = lengthwise(piece);
  },

  /** A goal, or else a piece, is dragged to where the piece must end. A tap means where it stands, or takes its goal away. */
  goal(draft, { trail }, { goal }) {
    const aimed = aimedAt(draft, trail[0], goal);
    const piece = aimed ?? pieceAt(draft, trail[0]);
    if (!piece) return;
    const from = aimed?.goals[goal] ?? [0, 0];
    const fits = (/** @type {Cell} */ by) => piece.cells.every((cell) => isInside(draft, plus(cell, by)));
    const travel = travels(trail).map((by) => plus(from, by)).findLast(fits);
    piece.goals[goal] = trail.length === 1 && piece.goals[goal] ? null : (travel ?? piece.goals[goal] ?? null);
  },

  lock(draft, { trail }) {
    const piece = pieceAt(draft, trail[0]);
    if (piece) piece.axis = AXES[(AXES.indexOf(piece.axis) + 1) % AXES.length];
  },

  hero(draft, { trail }) {
    const piece = pieceAt(draft, trail[0]);
    if (piece) draft.hero = draft.hero === piece.label ? null : piece.label;
  },

  /** A tap on a piece gives it the door, or takes that away. Any other stroke draws the door. */
  door(draft, { trail }, { door, addsDoor }) {
    const piece = pieceAt(draft, trail[0]);
    if (!piece) return lay(draft, trail, DOOR + door);
    const others = piece.doors?.filter((mark) => mark !== door) ?? [];
    piece.doors = piece.doors?.includes(door) ? others : [...(addsDoor ? others : []), door].sort();
  },

  wall: (draft, { trail }) => lay(draft, trail, "wall"),
  gate: (draft, { trail }) => lay(draft, trail, "gate"),
  exit: (draft, { trail }) => lay(draft, trail, "exit"),
};

/**
 * A stroke that ends well beyond something in its way is a swipe, and no drawing.
 * @param {Cell[]} trail
 * @param {(cell: Cell) => boolean} isFree
 * @returns {boolean}
 */
function goesThrough(trail, isFree) {
  const blocked = trail.find((cell) => !isFree(cell));
  return blocked !== undefined && Math.hypot(...minus(trail[trail.length - 1], blocked)) >= 2;
}

/**
 * What a stroke may draw, from its first cell alone to all that it means: a car, the way that it traced, or else the
 * rectangle from corner to corner.
 * @param {Stroke} stroke
 * @param {boolean} [isCar]
 * @returns {Cell[][]}
 */
function shapesOf({ trail, cutsCorners }, isCar) {
  const [down, across] = minus(trail[trail.length - 1], trail[0]);
  if (isCar) {
    const isUpright = Math.abs(down) > Math.abs(across);
    const length = Math.min(LONGEST_CAR, Math.abs(isUpright ? down : across) + 1);
    return Array.from({ length }, (_, cells) => rectangle(trail[0], isUpright ? [cells * Math.sign(down), 0] : [0, cells * Math.sign(across)]));
  }
  if (cutsCorners) return travels(trail).map((by) => rectangle(trail[0], by));
  /** @type {Cell[]} */
  const way = [];
  for (const cell of trail) {
    const turnsBack = way.length > 1 && has([way[way.length - 2]], cell);
    if (turnsBack) way.pop();
    else way.push(cell);
  }
  return way.map((_, index) => way.slice(0, index + 1));
}

/**
 * @param {Cell} corner
 * @param {Cell} toOpposite
 * @returns {Cell[]}
 */
function rectangle(corner, [down, across]) {
  const span = (/** @type {number} */ far) => Array.from({ length: Math.abs(far) + 1 }, (_, index) => Math.min(far, 0) + index);
  return span(down).flatMap((row) => span(across).map((col) => plus(corner, [row, col])));
}

/**
 * @param {Cell[]} trail
 * @returns {Cell[]} how far each cell is from the first
 */
function travels(trail) {
  return trail.map((cell) => minus(cell, trail[0]));
}

/**
 * @param {Draft} draft
 * @param {Cell} cell
 * @param {number} goal
 * @returns {Piece | undefined} the one whose goal is drawn there
 */
function aimedAt({ pieces }, cell, goal) {
  return pieces.find((piece) => has(target(piece, goal), cell));
}

/**
 * Only a gate goes under a piece. A tap replaces the piece's cell, and a longer stroke passes over it.
 * @param {Draft} draft
 * @param {Cell[]} trail
 * @param {string} kind
 */
function lay(draft, trail, kind) {
  if (kind !== "gate" && trail.length === 1) takeFromPieces(draft, trail);
  for (const cell of trail.filter((cell) => kind === "gate" || !pieceAt(draft, cell))) {
    draft.terrain = [...draft.terrain.filter(([own]) => !has([own], cell)), [cell, kind]];
  }
}
