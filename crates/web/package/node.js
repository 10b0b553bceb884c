// The entry point for Node, which cannot fetch a file.

import { readFile } from "node:fs/promises";

import load from "./slidebox.js";

await load({ module_or_path: await readFile(new URL("slidebox_bg.wasm", import.meta.url)) });

export * from "./library.js";
