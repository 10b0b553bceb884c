// Plays a solution on a board that the program has drawn.

/**
 * One move: the piece's index, its distance from its start before and after each step, that distance once it is out if it
 * leaves, and how it is written.
 * @typedef {{piece: number, stops: [number, number][], out: [number, number] | null, text: string}} Frame
 */

const STEP_MS = 170;
const PAUSE_MS = 130;

/**
 * @param {[number, number]} offset
 * @returns {string}
 */
export function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

export class Player {
  /**
   * @param {HTMLElement} stage holds the board
   * @param {HTMLElement} controls gets the buttons and the scrubber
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
    /** The moves that have been played. */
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
    controls.className = "player";
    controls.replaceChildren(this.scrubber, ...buttons, this.caption);
    document.addEventListener("keydown", (event) => this.press(event), { signal: this.listening.signal });
    this.show(0);
  }

  /**
   * Takes another film of the same board.
   * @param {Frame[]} film
   * @param {number} at
   * @param {boolean} solves
   */
  load(film, at, solves) {
    this.pause();
    Object.assign(this, { film, solves });
    this.show(at);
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
    const last = at > 0 ? ` · ${this.film[at - 1].text}` : "";
    this.caption.value = `${at} of ${this.film.length}${last}${this.solves && at === this.film.length ? " · solved" : ""}`;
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
