// The editor's grid: it shows a draft, and turns the mouse, touches and keys into strokes.

import { DOOR, minus, plus, target } from "./draft.js";

/**
 * @typedef {import("./draft.js").Cell} Cell
 * @typedef {{trail: Cell[], cutsCorners: boolean}} Stroke the cells that it has crossed, each beside the last, and
 *   whether it has turned anywhere without going through the middle of the cell
 * @typedef {(stroke: Stroke | null, isOver: boolean) => void} OnStroke hears the stroke so far, or null if it is called off
 */

/** @type {Record<string, Cell | undefined>} */
const KEYS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };
const SIDES = /** @type {Cell[]} */ (Object.values(KEYS));
/** @type {Record<string, string | undefined>} */
const LOCKS = { horizontal: "↔", vertical: "↕" };
/** A finger that runs this many pixels above or below the grid was not drawing. */
const RUN_OFF = 32;
/** Nor was one that comes this near the top or the bottom of the screen. */
const EDGE = 8;
/** A tap moves no more pixels than this. */
const TAP = 16;
/** A stroke is in another cell once it is this far into it, so that a wobble does not count. */
const SLACK = 0.25;
/** It has gone through the middle of a cell if it came this near. */
const MIDDLE = 0.4;

export class Canvas {
  /**
   * @param {HTMLElement} grid
   * @param {OnStroke} onstroke
   * @param {(cell: Cell) => "tap" | "drag"} gesture what the tool in hand takes there
   */
  constructor(grid, onstroke, gesture) {
    this.grid = grid;
    this.onstroke = onstroke;
    this.gesture = gesture;
    this.size = [1, 1];
    /** @type {Cell} */
    this.cursor = [0, 0];
    /** @type {Cell[] | null} */
    this.trail = null;
    /** @type {Set<string>} the cells whose middles the stroke has gone through */
    this.middles = new Set();
    grid.onpointerdown = (event) => this.press(event);
    grid.onkeydown = (event) => this.type(event);
    grid.onblur = () => this.end(true);
  }

  /**
   * @param {import("./draft.js").Draft} draft
   * @param {number} goal
   * @param {Cell[]} faults
   */
  draw({ rows, cols, terrain, pieces, hero, marks }, goal, faults) {
    // A touch stays with the element that it began on, so those are kept.
    if (this.grid.children.length !== rows * cols) this.grid.replaceChildren(...Array.from({ length: rows * cols }, () => document.createElement("div")));
    this.size = [rows, cols];
    this.grid.style.setProperty("--rows", `${rows}`);
    this.grid.style.setProperty("--cols", `${cols}`);
    for (const cell of this.grid.children) {
      cell.removeAttribute("style");
      for (const name of ["class", "data-label", "data-goal", "data-doors"]) cell.removeAttribute(name);
    }
    const colours = new Map(marks);
    for (const [cell, kind] of terrain) {
      const isDoor = kind.startsWith(DOOR);
      this.at(cell)?.classList.add(isDoor ? "door" : kind);
      if (isDoor) this.colour([cell], [kind.slice(DOOR.length)], colours);
    }
    const hasDoors = terrain.some(([, kind]) => kind.startsWith(DOOR));
    for (const piece of pieces) {
      const { label, cells, axis, doors = [] } = piece;
      if (hasDoors || doors.length > 0) this.colour(cells, doors, colours);
      const home = target(piece, goal);
      this.outline(cells, "--edges", home.length > 0 || label === hero ? ["piece", "aimed"] : ["piece"]);
      cells.forEach((cell) => this.at(cell)?.setAttribute("data-label", label + (LOCKS[axis] ?? "")));
      this.outline(home, "--goal-edges", ["goal"]);
      home.slice(0, 1).forEach((cell) => this.at(cell)?.setAttribute("data-goal", label));
    }
    faults.forEach((cell) => this.at(cell)?.classList.add("fault"));
    this.point(this.cursor);
  }

  /**
   * Gives the cells the colour of the first of these doors, and the first cell all their marks.
   * @param {Cell[]} cells
   * @param {string[]} doors
   * @param {Map<string, string>} colours
   */
  colour(cells, doors, colours) {
    cells.forEach((cell) => this.at(cell)?.style.setProperty("background-color", colours.get(doors[0]) ?? "var(--no-door)"));
    if (doors.length > 0) this.at(cells[0])?.setAttribute("data-doors", doors.join(" "));
  }

  /**
   * @param {Cell[]} cells
   * @param {string} property gets the width of each side, which is 0 towards the other cells
   * @param {string[]} classes
   */
  outline(cells, property, classes) {
    const own = new Set(cells.map(String));
    for (const cell of cells) {
      this.at(cell)?.classList.add(...classes);
      this.at(cell)?.style.setProperty(property, SIDES.map((side) => (own.has(`${plus(cell, side)}`) ? "0" : "2px")).join(" "));
    }
  }

  /**
   * @param {Cell} cell
   * @returns {HTMLElement | undefined}
   */
  at([row, col]) {
    return col >= 0 && col < this.size[1] ? /** @type {HTMLElement} */ (this.grid.children[row * this.size[1] + col]) : undefined;
  }

  /** @param {number[]} cell the cursor goes to the nearest one on the grid */
  point(cell) {
    this.at(this.cursor)?.classList.remove("cursor");
    this.cursor = /** @type {Cell} */ (cell.map((index, axis) => Math.max(0, Math.min(this.size[axis] - 1, Math.floor(index)))));
    this.at(this.cursor)?.classList.add("cursor");
    const held = this.at(this.cursor);
    this.grid.ariaLabel = `The board: row ${this.cursor[0] + 1}, column ${this.cursor[1] + 1}, ${held?.dataset.label ?? (held?.classList.length === 1 ? "floor" : held?.classList[0])} ${held?.dataset.doors ?? ""}`.trimEnd();
  }

  /** @param {PointerEvent} event */
  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.grid.children[0].getBoundingClientRect();
    const place = [(clientY - top) / height, (clientX - left) / width];
    const fromMiddle = () => place.map((part, axis) => part - this.cursor[axis] - 0.5);
    const slack = this.trail ? SLACK : 0;
    this.point(fromMiddle().map((far, axis) => place[axis] - Math.max(-slack, Math.min(slack, far))));
    if (Math.hypot(...fromMiddle()) < MIDDLE) this.middles.add(`${this.cursor}`);
  }

  /** @param {PointerEvent} event */
  press(event) {
    // A second finger means a scroll or a zoom.
    if (!event.isPrimary || event.button !== 0) return this.end(false);
    // A size that is still being typed takes effect now, and the press then lies on another grid than was meant.
    const size = `${this.size}`;
    this.grid.focus({ preventScroll: true });
    if (size !== `${this.size}`) return;
    this.grid.setPointerCapture(event.pointerId);
    this.pointAt(event);
    const isTap = this.gesture(this.cursor) === "tap";
    this.begin();
    this.grid.onpointermove = (moved) => {
      const { top, bottom } = this.grid.getBoundingClientRect();
      const hasRunOff = moved.clientY < Math.max(top - RUN_OFF, EDGE) || moved.clientY > Math.min(bottom + RUN_OFF, innerHeight - EDGE);
      if (isTap && Math.hypot(moved.clientX - event.clientX, moved.clientY - event.clientY) > TAP) this.end(false);
      if (moved.pointerType === "touch" && hasRunOff) this.end(false);
      for (const point of this.trail ? [...(moved.getCoalescedEvents?.() ?? []), moved] : []) {
        this.pointAt(point);
        this.extend();
      }
    };
    this.grid.onpointerup = this.grid.onpointercancel = ({ type }) => {
      this.grid.onpointermove = null;
      this.end(type === "pointerup");
    };
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const step = KEYS[event.key];
    if (step) {
      this.point(plus(this.cursor, step));
      this.middles.add(`${this.cursor}`);
      this.extend();
    } else if (event.key === "Escape") {
      this.end(false);
    } else if (event.key !== " " && event.key !== "Enter") {
      return;
    } else if (this.trail) {
      this.end(true);
    } else {
      this.begin();
      if (this.gesture(this.cursor) === "tap") this.end(true);
    }
    event.preventDefault();
  }

  begin() {
    this.trail = [this.cursor];
    this.middles.clear();
    this.onstroke(this.stroke(), false);
  }

  /** @returns {Stroke | null} */
  stroke() {
    const { trail } = this;
    if (!trail) return null;
    const turns = trail.slice(1, -1).filter((_, index) => minus(trail[index + 2], trail[index]).every(Boolean));
    return { trail, cutsCorners: turns.some((cell) => !this.middles.has(`${cell}`)) };
  }

  /** Joins the stroke to the cursor, through every cell between. */
  extend() {
    /** @type {Cell[]} */
    const trail = this.trail ?? [];
    const { length } = trail;
    for (let last = trail.at(-1); last && `${last}` !== `${this.cursor}`; last = trail.at(-1)) {
      const [down, across] = [this.cursor[0] - last[0], this.cursor[1] - last[1]];
      trail.push(plus(last, Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)]));
    }
    if (this.trail && trail.length !== length) this.onstroke(this.stroke(), false);
  }

  /** @param {boolean} isKept */
  end(isKept) {
    const stroke = this.stroke();
    this.trail = null;
    if (stroke) this.onstroke(isKept ? stroke : null, true);
  }
}
