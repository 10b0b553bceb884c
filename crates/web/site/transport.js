// Reaches the engine in workers: one for searches, and one that answers meanwhile.

/** The memory for a search: a quarter of the device's, and no more than a phone's browser lets a page have. */
const MEMORY = 2 ** 28 * Math.min(4, Reflect.get(navigator, "deviceMemory") ?? 2);

export const isOnDevice = true;

class Engine {
  /** @type {Worker | null} */
  worker = null;
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();

  /** @type {typeof send} */
  send(route, question, signal, report) {
    const answer = this.queue.then(() => this.run(route, question, signal, report));
    this.queue = answer.catch(() => {});
    return answer;
  }

  /** @type {typeof send} */
  run(route, question, signal, report) {
    signal?.throwIfAborted();
    const worker = (this.worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    return new Promise((resolve, reject) => {
      // A worker hears nothing while it searches, and its memory never shrinks, so it is replaced.
      const end = (/** @type {unknown} */ error) => {
        signal?.removeEventListener("abort", cancel);
        worker.terminate();
        this.worker = null;
        reject(error);
      };
      const cancel = () => end(signal?.reason);
      signal?.addEventListener("abort", cancel);
      worker.onerror = () => end(new Error("The solver could not be loaded. Check the connection and try again."));
      worker.onmessage = ({ data: line }) => {
        if (line.failure) return end(new Error(line.failure));
        if (line.progress) return report?.(line);
        signal?.removeEventListener("abort", cancel);
        resolve(line);
      };
      worker.postMessage({ route, question, memory: MEMORY });
    });
  }
}

const [quick, searching] = [new Engine(), new Engine()];

/**
 * Gives the answer at `route`, and each line of progress before it to `report`.
 * @param {string} route
 * @param {object | null} question
 * @param {AbortSignal} [signal]
 * @param {(line: any) => void} [report]
 * @returns {Promise<any>}
 */
export function send(route, question, signal, report) {
  return (signal ? searching : quick).send(route, question, signal, report);
}
