// Checks a call's options, and lends the engine its limits. The page's worker uses this too.

const MEBIBYTE = 2 ** 20;

/**
 * Refuses any other option than these, since ignoring one would answer another question.
 * @template {object} T
 * @param {T} options
 * @param {string[]} names
 * @returns {T}
 */
export function only(options, names) {
  if (typeof options !== "object" || options === null) throw new TypeError("the options must be an object");
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new TypeError(`there is no option \`${unknown}\` here; the options are ${names.join(", ")}`);
  return options;
}

/**
 * JSON would make null of a number that is not finite, and the engine would take that for no value.
 * @param {object | null} question
 * @returns {string}
 */
export function json(question) {
  return JSON.stringify(question, (_, value) => (typeof value === "number" && !Number.isFinite(value) ? `${value}` : value));
}

/**
 * Runs `work` with the object through which the engine learns its limits and tells of its progress.
 * @template T
 * @param {{timeout?: number, memory?: number, progress?: (line: any) => void}} limits
 * @param {(caller: import("./slidebox.js").Caller) => T} work
 * @returns {T}
 */
export function within({ timeout = Infinity, memory = 512 * MEBIBYTE, progress }, work) {
  for (const [name, value] of Object.entries({ timeout, memory })) {
    if (!(typeof value === "number" && value > 0)) throw new RangeError(`\`${name}\` must be a number above 0`);
  }
  if (progress && typeof progress !== "function") throw new TypeError("`progress` must be a function");
  /** @type {unknown[]} */
  const thrown = [];
  // An exception must not unwind the engine, so the search is asked to stop instead.
  const hear = (/** @type {string} */ line) => {
    try {
      if (thrown.length === 0) progress?.(JSON.parse(line));
    } catch (error) {
      thrown.push(error);
    }
    return thrown.length === 0;
  };
  const answer = work({ timeout, memory, hear });
  if (thrown.length > 0) throw thrown[0];
  return answer;
}
