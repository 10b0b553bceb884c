// A screenshot beside the editor: reading its board, and marking the corners of one that was not found.

import * as api from "./api.js";
import { element, on } from "./dom.js";
import { isOnDevice } from "./transport.js";

const MOST_PIXELS = 40e6;
/** The engine needs no more, and a request holds no more. */
const MOST_SIDE = 700;
/** What is shown around a board, as a share of it. */
const MARGIN = 0.04;
const WHOLE = [[0, 1], [0, 1]];
const MARKING = "Tap one corner of the board, and then the opposite one.";

/** @param {string} text */
const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export class Picture {
  /** The whole of it, shrunk. */
  source = document.createElement("canvas");
  /** @type {number[] | null} the corner that was tapped first */
  first = null;
  /** Counts the readings, so that a slow one does not replace a later one. */
  requests = 0;

  /** @param {(board: string | null) => Promise<void>} edit shows a board in the editor, or the editor as it is */
  constructor(edit) {
    this.edit = edit;
    on("mark", "click", () => (element("mark").ariaPressed === "true" ? this.show(WHOLE, "") : this.mark(MARKING)));
    on("shot", "click", (event) => element("mark").ariaPressed === "true" && this.tap(/** @type {MouseEvent} */ (event)));
  }

  /** @param {string} url of the file's data */
  async open(url) {
    const image = new Image();
    // A browser learns the size from the file's head, and decodes the rest when it is drawn.
    await new Promise((resolve, reject) => {
      Object.assign(image, { onload: resolve, onerror: () => reject(new Error("That picture cannot be decoded.")), src: url });
    });
    const { naturalWidth: width, naturalHeight: height } = image;
    if (width * height > MOST_PIXELS) throw new Error("That picture is too large: it may have up to 40 million pixels.");
    const scale = Math.min(1, MOST_SIDE / Math.max(width, height));
    const context = resized(this.source, width * scale, height * scale);
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, this.source.width, this.source.height);
    await this.read();
  }

  /** @param {api.Corners} [marked] */
  async read(marked) {
    element("mark").hidden = !isOnDevice;
    if (!isOnDevice) {
      await this.edit(null);
      return this.show(WHOLE, "The solver runs on another device, so the picture was not sent to it. Draw the board as you see it here.");
    }
    const own = ++this.requests;
    const { board, note, corners, refusal } = await api.picture(this.pixels(), marked);
    if (own !== this.requests) return;
    await this.edit(board);
    if (!board) return this.mark(`${marked ? "No board was found there." : "No board was found."} ${MARKING}`);
    this.show(corners ?? marked ?? WHOLE, refusal ? `${sentence(refusal)} Correct this guess.` : sentence(note ?? ""));
  }

  pixels() {
    const { width, height } = this.source;
    const { data } = context2d(this.source).getImageData(0, 0, width, height);
    const codes = new Array(width * height);
    for (let pixel = 0; pixel < codes.length; pixel++) {
      codes[pixel] = String.fromCharCode(data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2]);
    }
    return { width, rgb: btoa(codes.join("")) };
  }

  /**
   * @param {api.Corners} corners of the part to show
   * @param {string} caption
   */
  show(corners, caption) {
    const [[left, width], [top, height]] = corners.map(([start, end], axis) => {
      const size = axis === 0 ? this.source.width : this.source.height;
      const [from, to] = [Math.max(0, start - MARGIN * (end - start)), Math.min(1, end + MARGIN * (end - start))];
      return [from * size, (to - from) * size];
    });
    resized(shot(), width, height).drawImage(this.source, -Math.round(left), -Math.round(top));
    Object.assign(element("mark"), { ariaPressed: "false", textContent: "Mark the corners" });
    element("shot-caption").textContent = caption;
    element("app").classList.add("has-picture");
  }

  /** @param {string} caption */
  mark(caption) {
    this.first = null;
    this.show(WHOLE, caption);
    Object.assign(element("mark"), { ariaPressed: "true", textContent: "Draw it by hand" });
  }

  /** @param {MouseEvent} event */
  async tap({ clientX, clientY }) {
    const { x, y, width, height } = shot().getBoundingClientRect();
    const point = [(clientX - x) / width, (clientY - y) / height];
    const { first } = this;
    this.first = point;
    if (first) return this.read(point.map((at, axis) => [Math.min(at, first[axis]), Math.max(at, first[axis])]));
    const context = context2d(shot());
    context.arc(point[0] * shot().width, point[1] * shot().height, 8, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: "#0b57d0", strokeStyle: "#fff", lineWidth: 3 });
    context.fill();
    context.stroke();
  }

  hide() {
    this.requests++;
    element("mark").ariaPressed = "false";
    element("app").classList.remove("has-picture");
  }
}

const shot = () => /** @type {HTMLCanvasElement} */ (document.getElementById("shot"));

/** @param {HTMLCanvasElement} canvas */
function context2d(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/**
 * @param {HTMLCanvasElement} canvas it is cleared
 * @param {number} width
 * @param {number} height
 */
function resized(canvas, width, height) {
  Object.assign(canvas, { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) });
  return context2d(canvas);
}
