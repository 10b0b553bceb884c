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
  /** Each move that begins a shortest solution, where the puzzle is small enough for every distance to be known. */
  best_moves: string[] | null;
}

export interface CountOptions extends Options {
  /** Stops at positions this far from the start. */
  max_depth?: number;
}

export interface Count {
  status: "complete" | "limit";
  reason: string | null;
  /** The positions in all the layers. */
  states: number;
  depth: number;
  /** The positions at each distance from the start. */
  layers: number[];
}

export interface ListOptions extends Options {
  /** Takes solutions that are the same moves in another order as one. */
  distinct?: boolean;
}

/** Every shortest solution, each made when it is asked for, and only once. If `status` is "limit", iterating throws. */
export interface Solutions extends Iterable<Solution> {
  status: Status;
  reason: string | null;
  total: bigint | null;
}

export interface SampleOptions extends Options {
  /** How many; 1 by default. */
  n?: number;
  /** A whole number, from 0. The same seed gives the same result. */
  seed?: number;
}

export interface GenerateOptions extends SampleOptions {
  /** The least and the greatest length, or null for no greatest. Without it the levels are the hardest that are found in time. */
  length?: [number, number | null];
  /** Lets all but the goal pieces change. */
  vary?: boolean;
  /** Keeps only levels in which every other piece adds to the length. */
  minimal?: boolean;
  /** Spreads the levels evenly over `length`, in rising order and with no two nearly the same. */
  pack?: boolean;
}

/** A list that says why it is shorter than was asked for: there are no more ("unsolvable"), or a limit was reached. */
export type Results<T> = T[] & { status: "complete" | "unsolvable" | "limit"; reason: string | null };

export interface Generated {
  puzzle: Puzzle;
  /** The length of its shortest solution, and the moves of one. */
  length: number;
  moves: string[];
  /** How many shortest solutions it has, and how many positions it can reach, where those were counted. */
  solutions: bigint | null;
  positions: number | null;
}

export interface Sample {
  position: Position;
  length: number | null;
  best_moves: string[];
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
  /** The puzzle that it was played from. */
  readonly puzzle: Puzzle;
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
/** Counts the reachable positions, layer by layer. */
export function count(puzzle: Puzzle, options?: CountOptions): Count;
/** Finds every shortest solution. */
export function solutions(puzzle: Puzzle, options?: ListOptions): Solutions;
/** Makes new levels with the puzzle's walls, rules and goal, each with a proven length. */
export function generate(puzzle: Puzzle, options?: GenerateOptions): Results<Generated>;
/** Draws positions uniformly from all that the start reaches. */
export function sample(puzzle: Puzzle, options?: SampleOptions): Results<Sample>;
/** Replays moves from the start. */
export function verify(puzzle: Puzzle, moves: Moves, options?: Counting): Verdict;
