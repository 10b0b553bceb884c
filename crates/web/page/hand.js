// Moving pieces by mouse, touch and keyboard, along the paths that the engine says are open.

import { translation } from "./player.js";

/** The side of a cell, in the units of the picture. */
const CELL = 48;
/** @type {Record<string, [number, number]>} */
const STEPS = { U: [0, -CELL], D: [0, CELL], L: [-CELL, 0], R: [CELL, 0] };
/** @type {Record<string, string | undefined>} */
const KEYS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };

/**
 * @param {string} path
 * @returns {[number, number]} how far it takes a piece
 */
function travel(path) {
  return [...path].reduce(([x, y], letter) => [x + STEPS[letter][0], y + STEPS[letter][1]], [0, 0]);
}

/**
 * @param {import("./game.js").Game} game
 * @param {SVGElement} piece
 * @param {number} index
 */
export function enableHand(game, piece, index) {
  // A touch on a piece drags it, and a touch anywhere else scrolls.
  piece.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  piece.onpointerdown = (event) => event.isPrimary && event.button === 0 && drag(game, piece, index, event);
  piece.onkeydown = (event) => {
    const letter = KEYS[event.key];
    if (!letter || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    game.move(index, (open) => open.find((path) => path === letter));
  };
  Object.assign(piece, { tabIndex: 0, role: "button", ariaLabel: `Piece ${game.board.labels[index]}; the arrow keys move it` });
}

/**
 * Keeps the focus on the board once its piece has left, where an arrow key that is still held does nothing.
 * @param {HTMLElement} stage
 */
export function holdFocus(stage) {
  stage.tabIndex = -1;
  stage.onkeydown = (event) => void (event.target === stage && KEYS[event.key] && event.preventDefault());
  stage.onblur = () => stage.removeAttribute("tabindex");
  stage.focus({ preventScroll: true });
}

/**
 * @param {import("./game.js").Game} game
 * @param {SVGElement} piece
 * @param {number} index
 * @param {PointerEvent} grab
 */
function drag(game, piece, index, grab) {
  const scale = piece.ownerSVGElement?.getScreenCTM()?.a ?? 1;
  let [x, y] = [0, 0];
  /** @type {(open: string[]) => {path: string, end: [number, number]}} */
  const nearest = (open) => {
    const ends = ["", ...open].map((path) => ({ path, end: travel(path) }));
    const distance = (/** @type {{end: number[]}} */ { end }) => Math.hypot(end[0] - x, end[1] - y);
    return ends.reduce((best, next) => (distance(next) < distance(best) ? next : best));
  };
  game.hold();
  piece.setPointerCapture(grab.pointerId);
  piece.classList.add("is-held");
  piece.onpointermove = (event) => {
    [x, y] = [(event.clientX - grab.clientX) / scale, (event.clientY - grab.clientY) / scale];
    const [{ end }, from] = [nearest(game.here()?.reach[index] ?? []), game.offset(index)];
    piece.style.transform = translation([from[0] + end[0], from[1] + end[1]]);
  };
  piece.onlostpointercapture = () => {
    piece.onpointermove = null;
    piece.classList.remove("is-held");
    if (Math.hypot(x, y) > CELL / 2) game.move(index, (open) => nearest(open).path);
  };
}
