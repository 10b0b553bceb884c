// The entry point for pages and workers, which fetch the engine from beside this file.

import load from "./slidebox.js";

await load();

export * from "./library.js";
