// Plays a solution on a board that the program has drawn.

/**
 * One move: the piece's index, its distance from its start before and after each step, that distance once it is out if it
 * leaves, how it is written and said, and the path of its arrow. If it `continues` the move before, it has the same number.
 * @typedef {{piece: number, stops: [number, number][], out: [number, number] | null, text: string, words: string,
 *   arrow: string, continues?: boolean}} Frame
 */

const STEP_MS = 170;
const PAUSE_MS = 130;
const COPIED_MS = 1500;

/**
 * @param {[number, number]} offset
 * @returns {string}
 */
export function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

/**
 * Only a secure page has a clipboard, and the browser may refuse it.
 * @param {string} text
 * @returns {Promise<boolean>} whether it was copied
 */
export async function copyText(text) {
  return navigator.clipboard?.writeText(text).then(() => true, () => false) ?? false;
}

export class Player {
  /**
   * @param {HTMLElement} stage holds the board
   * @param {HTMLElement} controls gets the buttons, the scrubber and the list of moves
   * @param {Frame[]} film
   * @param {() => void} [onchange] hears that the viewer has moved along the film, or paused it
   */
  constructor(stage, controls, film, onchange = () => {}) {
    this.stage = stage;
    this.onchange = onchange;
    /** Whether the film ends in a solved position. */
    this.solves = true;
    this.pieces = [...stage.querySelectorAll("g[data-piece]")].filter((piece) => piece instanceof SVGElement);
    this.film = film;
    /** How many moves have been played after each number of frames. */
    this.numbers = [0];
    /** The frames that have been played. */
    this.at = 0;
    /** Set while it plays. */
    this.timer = 0;
    this.listening = new AbortController();

    this.scrubber = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "Move" });
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.caption = document.createElement("output");
    this.toggle = button("Play", () => this.playOrPause());
    this.toggle.className = "primary";
    const buttons = [button("Start", () => this.seek(0)), button("Back", () => this.step(-1)), this.toggle, button("Next", () => this.step(1)), button("End", () => this.seek(this.film.length))];
    this.list = document.createElement("ol");
    const copy = button("Copy the moves", () => this.copy(copy));
    controls.className = "player";
    controls.replaceChildren(this.caption, this.scrubber, ...buttons, this.list, copy);
    this.arrow = document.createElementNS("http://www.w3.org/2000/svg", "path");
    this.arrow.classList.add("arrow");
    this.pieces[0].parentElement?.append(this.arrow);
    document.addEventListener("keydown", (event) => this.press(event), { signal: this.listening.signal });
    this.load(film, 0, true);
  }

  /**
   * Takes another film of the same board.
   * @param {Frame[]} film
   * @param {number} at
   * @param {boolean} solves
   */
  load(film, at, solves) {
    Object.assign(this, { film, solves });
    let number = 0;
    this.numbers = [0, ...film.map(({ continues }) => (continues ? number : ++number))];
    this.list.replaceChildren();
    film.forEach(({ words }, index) => {
      const move = button(words, () => this.seek(index));
      // The arrow keys go through the list.
      move.tabIndex = -1;
      this.list.appendChild(Object.assign(document.createElement("li"), { value: this.numbers[index + 1] })).append(move);
    });
    this.show(at);
  }

  /** @param {HTMLButtonElement} source */
  async copy(source) {
    const isCopied = await copyText(this.film.map(({ words }, index) => `${this.numbers[index + 1]}. ${words}\n`).join(""));
    if (!isCopied) getSelection()?.selectAllChildren(this.list);
    const label = source.textContent;
    source.textContent = isCopied ? "Copied" : "The browser refused, so they are selected";
    source.disabled = true;
    setTimeout(() => Object.assign(source, { textContent: label, disabled: false }), COPIED_MS);
  }

  /** Stops for good. */
  close() {
    this.pause();
    this.listening.abort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input:not([type=range])");
    const isClicking = event.key === " " && event.target instanceof Element && event.target.matches("button, summary");
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.film.length),
    };
    const action = actions[event.key];
    if (action && this.stage.checkVisibility() && !event.defaultPrevented && !isTyping && !isClicking && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }

  playOrPause() {
    if (this.timer) return this.seek(this.at);
    if (this.at === this.film.length) this.show(0);
    this.toggle.textContent = "Pause";
    const tick = () => {
      if (this.at === this.film.length) return this.seek(this.at);
      this.timer = window.setTimeout(tick, this.glide(1) + PAUSE_MS);
      this.point(false);
      this.onchange();
    };
    tick();
  }

  pause() {
    window.clearTimeout(this.timer);
    this.timer = 0;
    this.toggle.textContent = "Play";
  }

  /** @param {number} at */
  seek(at) {
    this.pause();
    this.show(at);
    this.onchange();
  }

  /** @param {1 | -1} way */
  step(way) {
    this.pause();
    this.glide(way);
    this.onchange();
  }

  /**
   * Plays or takes back one move.
   * @param {1 | -1} way
   * @returns {number} how long that takes
   */
  glide(way) {
    const frame = this.film[way > 0 ? this.at : this.at - 1];
    if (!frame) return 0;
    this.show(this.at + way);
    const stops = frame.stops.map((stop) => ({ transform: translation(stop), opacity: 1, visibility: "visible" }));
    if (frame.out) stops.push({ transform: translation(frame.out), opacity: 0, visibility: "visible" });
    const duration = STEP_MS * (stops.length - 1);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.pieces[frame.piece].animate(stops, { duration, easing: "ease-in-out", direction: way > 0 ? "normal" : "reverse" });
    }
    return duration;
  }

  /** @param {number} at */
  show(at) {
    this.at = at;
    for (const piece of this.pieces) {
      piece.getAnimations().forEach((animation) => animation.cancel());
      Object.assign(piece.style, { transform: "", visibility: "" });
    }
    for (const { piece, stops, out } of this.film.slice(0, at)) {
      Object.assign(this.pieces[piece].style, { transform: translation(stops[stops.length - 1]), visibility: out ? "hidden" : "" });
    }
    Object.assign(this.scrubber, { max: `${this.film.length}`, valueAsNumber: at });
    const next = this.film[at] ? ` · next: ${this.film[at].words}` : "";
    this.caption.value = `${this.numbers[at]} of ${this.numbers.at(-1)}${next || (this.solves ? " · solved" : "")}`;
    this.point(this.solves);
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.list.children[at]?.setAttribute("aria-current", "step");
    const item = this.list.children[at] ?? this.list.lastElementChild;
    // `scrollIntoView` would scroll the page too.
    if (item instanceof HTMLElement) this.list.scrollTop = item.offsetTop - item.offsetHeight;
  }

  /**
   * Shows the arrow of the next move, or none.
   * @param {boolean} [isShown]
   */
  point(isShown = true) {
    const next = isShown ? this.film[this.at] : undefined;
    this.pieces.forEach((piece, index) => piece.classList.toggle("is-hinted", index === next?.piece));
    this.arrow.setAttribute("d", next?.arrow ?? "");
  }
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @returns {HTMLButtonElement}
 */
function button(text, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick });
}
