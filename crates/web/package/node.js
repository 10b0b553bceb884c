// The entry point for Node, which can read the engine from its file.

import { readFileSync } from "node:fs";

import { initSync } from "./slidebox.js";

initSync({ module: readFileSync(new URL("slidebox_bg.wasm", import.meta.url)) });

export * from "./library.js";
