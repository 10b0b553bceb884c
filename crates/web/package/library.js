// The package's classes and functions, each a call to the engine. `index.d.ts` documents them.

import { json, only, within } from "./calling.js";
import { PuzzleHandle } from "./slidebox.js";

/** @import * as types from "./index.d.ts" */
/** @import { Answer, Caller, PositionHandle } from "./slidebox.js" */

const COUNTING = ["metric", "max_slide"];
const READING = ["format", "tile_goal", "red", "floor", "pair"];
const RUNNING = ["timeout", "memory", "progress"];

/** The engine's side of each puzzle and position. It is freed when they are. @type {WeakMap<object, any>} */
const handles = new WeakMap();

/**
 * @param {types.Moves} moves
 * @returns {string}
 */
function text(moves) {
  return typeof moves === "string" ? moves : moves.map((move) => (typeof move === "string" ? move : `${move.piece}:${move.path}`)).join(" ");
}

/**
 * @param {string} moves
 * @returns {string[]}
 */
function list(moves) {
  return moves ? moves.split(" ") : [];
}

/**
 * The engine's side of a puzzle, with its moves counted as the options say.
 * @param {Puzzle} puzzle
 * @param {types.Counting} options
 * @returns {PuzzleHandle}
 */
function counted(puzzle, { metric, max_slide }) {
  if (!(puzzle instanceof Puzzle)) throw new TypeError("this takes a puzzle from `Puzzle.parse` or `Puzzle.builtin`");
  const handle = handles.get(puzzle);
  return metric === undefined && max_slide === undefined ? handle : handle.counted(json({ metric, max_slide }));
}

/**
 * Runs a search that takes these options of its own, and gives its facts and what `take` takes of the rest.
 * @param {Puzzle} puzzle
 * @param {types.Options} options
 * @param {string[]} names
 * @param {(handle: PuzzleHandle, caller: Caller) => Answer} work
 * @param {(answer: Answer, facts: any) => any} [take]
 * @returns {any}
 */
function search(puzzle, options, names, work, take) {
  const handle = counted(puzzle, only(options, [...names, ...COUNTING, ...RUNNING]));
  const answer = within(options, (caller) => work(handle, caller));
  const facts = JSON.parse(answer.facts);
  if (take) return take(answer, facts);
  answer.free();
  return facts;
}

export class Puzzle {
  /** @type {types.Level | undefined} */
  #level;

  /** @param {PuzzleHandle} handle */
  constructor(handle) {
    handles.set(this, handle);
    this.name = handle.name() ?? null;
    this.metric = handle.metric();
    this.note = handle.note() ?? null;
  }

  /**
   * @param {string | object} source
   * @param {types.Reading} options
   * @returns {Puzzle}
   */
  static parse(source, options = {}) {
    const board = typeof source === "string" ? source : JSON.stringify(source);
    return new Puzzle(PuzzleHandle.read(json({ board, ...only(options, [...READING, ...COUNTING]) })));
  }

  /**
   * @param {string} name
   * @param {types.Counting} options
   * @returns {Puzzle}
   */
  static builtin(name, options = {}) {
    return new Puzzle(PuzzleHandle.builtin(`${name}`).counted(json(only(options, COUNTING))));
  }

  /** @returns {types.Level} */
  get level() {
    return (this.#level ??= JSON.parse(handles.get(this).level()));
  }

  /** @returns {Position} */
  get start() {
    return new Position(this, handles.get(this).start());
  }

  /** @returns {string} */
  toString() {
    return handles.get(this).text();
  }

  /** @returns {object} */
  toJSON() {
    return { ...this, level: this.level };
  }
}

export class Position {
  /** @type {string | undefined} */
  #legal;

  /**
   * @param {Puzzle} puzzle
   * @param {PositionHandle} handle
   */
  constructor(puzzle, handle) {
    handles.set(this, handle);
    this.puzzle = puzzle;
    this.solved = handle.solved();
  }

  /** @returns {string[]} */
  legal_moves() {
    return list((this.#legal ??= handles.get(this).legal_moves()));
  }

  /**
   * @param {types.Moves} moves
   * @returns {Position}
   */
  play(moves) {
    return new Position(this.puzzle, handles.get(this).play(text(moves)));
  }

  /** @returns {Puzzle} */
  as_puzzle() {
    return new Puzzle(handles.get(this).as_puzzle());
  }
}

/**
 * @param {Puzzle} puzzle
 * @param {types.Options} [options]
 * @returns {types.Solution}
 */
export function solve(puzzle, options = {}) {
  return search(puzzle, options, [], (handle, caller) => handle.solve(caller));
}

/**
 * @param {Position} position
 * @param {types.Options} [options]
 * @returns {types.Hint}
 */
export function hint(position, options = {}) {
  if (!(position instanceof Position)) throw new TypeError("this takes a position, such as `puzzle.start`");
  return search(position.puzzle, options, [], (handle, caller) => handle.hint(handles.get(position), caller));
}

/**
 * @param {Puzzle} puzzle
 * @param {types.CountOptions} [options]
 * @returns {types.Count}
 */
export function count(puzzle, options = {}) {
  return search(puzzle, options, ["max_depth"], (handle, caller) => handle.count(json(options), caller));
}

/**
 * @param {Puzzle} puzzle
 * @param {types.ListOptions} [options]
 * @returns {types.Solutions}
 */
export function solutions(puzzle, options = {}) {
  /** @type {(answer: Answer, facts: any) => types.Solutions} */
  const take = (answer, { status, reason, total }) => ({
    status,
    reason,
    total: total === null ? null : BigInt(total),
    *[Symbol.iterator]() {
      if (total === null) throw new Error("a limit was reached before the solutions were known; raise it, or use `solve` for the best so far");
      for (let next = answer.next_solution(); next !== undefined; next = answer.next_solution()) {
        const moves = list(next);
        yield { status, length: moves.length, moves, lower_bound: moves.length, reason };
      }
    },
  });
  return search(puzzle, options, ["distinct"], (handle, caller) => handle.solutions(json(options), caller), take);
}

/**
 * @param {Puzzle} puzzle
 * @param {types.GenerateOptions} [options]
 * @returns {types.Results<types.Generated>}
 */
export function generate(puzzle, options = {}) {
  const take = (/** @type {Answer} */ answer, /** @type {any} */ { items, ...ending }) => {
    const levels = answer.take_puzzles().map((handle, index) => {
      const { solutions, ...facts } = items[index];
      return { puzzle: new Puzzle(handle), ...facts, solutions: solutions === null ? null : BigInt(solutions) };
    });
    return Object.assign(levels, ending);
  };
  const names = ["n", "length", "seed", "vary", "minimal", "pack"];
  return search(puzzle, options, names, (handle, caller) => handle.generate(json(options), caller), take);
}

/**
 * @param {Puzzle} puzzle
 * @param {types.SampleOptions} [options]
 * @returns {types.Results<types.Sample>}
 */
export function sample(puzzle, options = {}) {
  const take = (/** @type {Answer} */ answer, /** @type {any} */ { items, ...ending }) => {
    const own = new Puzzle(counted(puzzle, options));
    const drawn = answer.take_positions().map((handle, index) => ({ position: new Position(own, handle), ...items[index] }));
    return Object.assign(drawn, ending);
  };
  return search(puzzle, options, ["n", "seed"], (handle, caller) => handle.sample(json(options), caller), take);
}

/**
 * @param {Puzzle} puzzle
 * @param {types.Moves} moves
 * @param {types.Counting} [options]
 * @returns {types.Verdict}
 */
export function verify(puzzle, moves, options = {}) {
  return JSON.parse(counted(puzzle, only(options, COUNTING)).verify(text(moves)));
}
