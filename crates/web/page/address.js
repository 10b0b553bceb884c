// The entry of the browser's history that holds what is shown. Browsers throw if a page changes it too often, Safari after
// 100 times in as many as 30 seconds, so changes beyond a burst wait their turn. The tab's storage has the latest at once,
// under an `id` that the entry's state has too, so that a reload finds it.

/** @typedef {{fragment: string, state: any}} Entry */

const BURST = 20;
const INTERVAL_MS = 500;
const STORAGE_KEY = "slidebox-entry-1";

/** @type {Entry | null} */
let unwritten = null;
/** The changes that still count against the burst. */
let recent = 0;
/** Until the first change of address after a reload. */
let wasReloaded = performance.getEntriesByType("navigation").some((entry) => Reflect.get(entry, "type") === "reload");

/** @returns {Entry} */
function written() {
  return { fragment: location.hash, state: history.state };
}

/** @returns {Entry} what the entry should hold, which after a reload may be more than the browser was told */
export function current() {
  if (unwritten) return unwritten;
  const stored = JSON.parse(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "null");
  // A reload that crosses a change of address can come without its state.
  const isOurs = history.state ? stored?.state.id === history.state.id : wasReloaded;
  return stored && isOurs ? stored : written();
}

/** @param {Entry} entry */
export function replace({ fragment, state }) {
  unwritten = { fragment, state: { ...state, id: history.state?.id ?? Math.random() } };
  withStorage((storage) => {
    // If there is no room for it, an older one must not stand in.
    storage.removeItem(STORAGE_KEY);
    storage.setItem(STORAGE_KEY, JSON.stringify(unwritten));
  });
  if (recent < BURST) flush();
}

/**
 * Back then leads to the last entry.
 * @param {Entry} entry
 */
export function push({ fragment, state }) {
  flush();
  count();
  history.pushState({ ...state, id: Math.random() }, "", fragment);
}

function flush() {
  const entry = unwritten;
  unwritten = null;
  if (!entry || JSON.stringify(entry) === JSON.stringify(written())) return;
  count();
  wasReloaded = false;
  history.replaceState(entry.state, "", entry.fragment);
}

function count() {
  if (recent++ === 0) setTimeout(relax, INTERVAL_MS);
}

function relax() {
  if (--recent > 0) setTimeout(relax, INTERVAL_MS);
  if (unwritten && recent < BURST) flush();
}

/**
 * Storage may be switched off, or full.
 * @template T
 * @param {(storage: Storage) => T} work
 * @returns {T | undefined}
 */
function withStorage(work) {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

// What was meant for one entry must not be written over another.
addEventListener("popstate", () => (unwritten = null));
