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
 * @param {"click" | "change" | "input"} event
 * @param {(event: Event) => unknown} work
 */
export function on(id, event, work) {
  element(id).addEventListener(event, (event) => (async () => work(event))().catch(report));
}

/**
 * Runs `work` on the choice from a list. A key would choose at once while the list is shut, so it opens it instead.
 * @param {string} id
 * @param {(value: string) => unknown} work
 */
export function onPick(id, work) {
  on(id, "change", () => work(element(id).value));
  element(id).addEventListener("keydown", (event) => {
    const chooses = /^(\S|Arrow\w+|Page\w+|Home|End)$/.test(event.key) && !event.altKey && !event.ctrlKey && !event.metaKey;
    if (!chooses) return;
    event.preventDefault();
    element(id).showPicker?.();
  });
}
