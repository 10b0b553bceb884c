// What `scripts/npm-package` adds to this folder, and the one function of Node's that is used, for the type checker.

declare module "*/slidebox.js" {
  export interface Caller {
    timeout: number;
    memory: number;
    hear(line: string): boolean;
  }

  export class Answer {
    readonly facts: string;
    take_puzzles(): PuzzleHandle[];
    take_positions(): PositionHandle[];
    next_solution(): string | undefined;
    free(): void;
  }

  export class PuzzleHandle {
    static read(request: string): PuzzleHandle;
    static builtin(name: string): PuzzleHandle;
    counted(counting: string): PuzzleHandle;
    name(): string | undefined;
    metric(): string;
    note(): string | undefined;
    verify(moves: string): string;
    solve(caller: Caller): Answer;
    hint(position: PositionHandle, caller: Caller): Answer;
    count(options: string, caller: Caller): Answer;
    solutions(options: string, caller: Caller): Answer;
    generate(options: string, caller: Caller): Answer;
    sample(options: string, caller: Caller): Answer;
  }

  export class PositionHandle {
    solved(): boolean;
  }

  export default function load(source: { module_or_path: URL }): Promise<unknown>;
  export function initSync(source: { module: Uint8Array }): unknown;
  export function ask(route: string, body: string, caller: Caller): string;
}

declare module "*/engine.js" {
  /** The WebAssembly module, in base 64. */
  const engine: string;
  export default engine;
}

declare module "node:fs" {
  export function readFileSync(file: URL): Uint8Array;
}
