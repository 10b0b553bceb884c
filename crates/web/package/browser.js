// The entry point for pages and workers. The engine is inside a script, and starts without `await`, so that any bundler can take it.

import engine from "./engine.js";
import { initSync } from "./slidebox.js";

const text = atob(engine);
const bytes = new Uint8Array(text.length);
for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
initSync({ module: bytes });

export * from "./library.js";
