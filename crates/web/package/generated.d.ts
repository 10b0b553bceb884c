// What `scripts/npm-package` adds to this folder, and the one function of Node's that is used, for the type checker.

declare module "*/slidebox.js" {
  export default function load(source?: { module_or_path: Uint8Array }): Promise<unknown>;
  export function ask(route: string, body: string, megabytes: number, seconds: number, listener: { hear(line: string): boolean }): string;
}

declare module "node:fs/promises" {
  export function readFile(file: URL): Promise<Uint8Array>;
}
