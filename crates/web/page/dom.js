// The page's elements, and its one line of status.

/**
 * @param {string} id
 * @returns {HTMLInputElement} any element, typed as the kind whose fields cover all that are used here
 */
export function element(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {"" | "error" | "success"} [tone]
 */
export function say(text, tone = "") {
  Object.assign(element("status"), { textContent: text.charAt(0).toUpperCase() + text.slice(1), className: tone });
}

/** @param {unknown} error */
export function report(error) {
  if (error instanceof Error && error.name !== "AbortError") say(error.message, "error");
}

/**
 * Runs `work` on each event, and says so if it fails.
 * @param {string} id
 * @param {"click" | "change"} event
 * @param {(event: Event) => unknown} work
 */
export function on(id, event, work) {
  element(id).addEventListener(event, (event) => (async () => work(event))().catch(report));
}
