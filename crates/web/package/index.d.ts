export type Metric = "steps" | "slides" | "moves";
export type Status = "optimal" | "feasible" | "unsolvable" | "limit";
/** A row and a column, from 0. */
export type Cell = [number, number];
/** A list of moves such as "g:DL", or of those in the command's JSON; or text with spaces between them. */
export type Moves = string | readonly (string | { piece: string; path: string })[];

/** A board as data, like the `level` that `slidebox generate --json` writes. */
export interface Level {
  version?: number;
  name?: string;
  source?: string;
  metric?: Metric;
  max_slide?: number;
  rows: number;
  cols: number;
  pieces: { label: string; cells: Cell[]; axis?: "horizontal" | "vertical" }[];
  walls?: Cell[];
  gates?: Cell[];
  exits?: Cell[];
  doors?: { mark: string; cells: Cell[]; pieces: string[] }[];
  /** Any one of these solves it. */
  goals?: { label: string; cells: Cell[] }[][];
  hero?: string;
  match?: "label" | "shape";
  alike?: string[][];
}

export interface Progress {
  depth: number;
  positions: number;
  seconds: number;
  lower_bound: number | null;
  best_length: number | null;
  /** An estimate of the share of the whole time that has passed, from 0 to 1. It never falls. */
  fraction: number | null;
  seconds_left: number | null;
}

/** How moves are counted, in place of the puzzle's own way. */
export interface Counting {
  metric?: Metric;
  /** The most cells in one slide. It matters only in "slides". */
  max_slide?: number;
}

/** How to read a text that can be read in more than one way. */
export interface Reading extends Counting {
  format?: string;
  /** For numbered tiles, which otherwise end with the blank last. */
  tile_goal?: "blank-first" | "snail";
  /** Reads a grid as Rush Hour, with the red car of this label. */
  red?: string;
  /** The symbol of the empty cells. */
  floor?: string;
  /** Takes the second of two grids or lines as the goal. */
  pair?: boolean;
}

/** Reaching a limit is a result, whose `status` is "feasible" or "limit". */
export interface Options extends Counting {
  /** In seconds. There is none by default. */
  timeout?: number;
  /** In bytes; 512 MiB by default. */
  memory?: number;
  /** It is called about twenty times a second. Anything that it throws stops the search, and is thrown on. */
  progress?: (progress: Progress) => void;
}

export interface Solution {
  status: Status;
  length: number | null;
  moves: string[] | null;
  /** No solution is shorter than this. */
  lower_bound: number | null;
  /** The limit that was reached. */
  reason: string | null;
}

export interface Hint {
  status: Status;
  /** The next move, unless it is solved or no solution was found. */
  next: string | null;
  moves_left: number | null;
}

export interface Verdict {
  solved: boolean;
  /** In the metric that was asked for, or the puzzle's, if the moves are legal. */
  length: number | null;
  /** The number of the first illegal move, from 1, and why it is illegal. */
  illegal_move: number | null;
  message: string | null;
}

/** A board, its pieces, and what it takes to solve it. */
export class Puzzle {
  private constructor();
  /** Reads one board: text in any format, a level, or a result that holds one. It throws an error that names any fault. */
  static parse(source: string | Level | { level: Level }, options?: Reading): Puzzle;
  /** One of the built-in boards, such as "klotski". */
  static builtin(name: string, options?: Counting): Puzzle;
  readonly name: string | null;
  readonly metric: Metric;
  readonly level: Level;
  /** What was assumed, where its text could be read in another way. */
  readonly note: string | null;
  /** The position before any move. */
  readonly start: Position;
  /** Its board file. */
  toString(): string;
}

/** Where the pieces of a puzzle stand. It never changes. */
export class Position {
  private constructor();
  readonly solved: boolean;
  /** The moves that cost 1 in the puzzle's metric. */
  legal_moves(): string[];
  /** The position after these moves. It throws if one is illegal. */
  play(moves: Moves): Position;
  /** The puzzle that starts here. Its `level` has the cells of each piece. */
  as_puzzle(): Puzzle;
}

/** Finds a shortest solution. It returns only when it is done, so give a large board a `timeout` or a worker. */
export function solve(puzzle: Puzzle, options?: Options): Solution;
/** The best next move. On a small puzzle, only the first hint takes a search. */
export function hint(position: Position, options?: Options): Hint;
/** Replays moves from the start. */
export function verify(puzzle: Puzzle, moves: Moves, options?: Counting): Verdict;
