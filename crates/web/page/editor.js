// The editor: a history of drafts, the form beside the grid, and the engine's word on each draft.

import * as api from "./api.js";
import { Canvas } from "./canvas.js";
import { element, on, onPick, report, say } from "./dom.js";
import { DOOR, arrangeTiles, lengthwise, pieceAt, relabel, resize, setCars, settle, tileOrder } from "./draft.js";
import { TEMPLATES } from "./templates.js";
import { TOOLS } from "./tools.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** @type {Record<string, string>} */
const ADVICE = {
  piece: "Drag from corner to corner, or trace a shape. Begin on a piece to extend it.",
  car: "Each stroke draws a car. Drag a car to put it elsewhere.",
  move: "Drag a piece to another place. Two of one shape change places.",
  erase: "Rub out pieces, walls, gates, exits and doors, or a goal where no piece is.",
  goal: "Drag a piece, or its goal, to where it must end. A tap adds or removes a goal.",
  lock: "Tap a piece to let it slide only sideways, only up and down, or freely.",
  wall: "Draw walls, which stop every piece.",
  gate: "Draw gates, which only a piece with a goal may cross.",
  exit: "Draw the cells through which the hero leaves the board.",
  hero: "Tap the piece that must leave by the exit.",
  door: "Draw the door's cells. Tap a piece to give it this door, or to take it away.",
  label: "Tap a piece to give it another label.",
};

const tool = () => element("tools").querySelector(":checked")?.getAttribute("value") ?? "piece";
const side = (/** @type {string} */ id) => Math.max(1, Math.min(1024, Math.floor(element(id).valueAsNumber) || 1));

export class Editor {
  /** @type {Draft[]} */
  history = [];
  at = 0;
  /** The goal that is being drawn. */
  goal = 0;
  /** Whether it has been changed, and neither used nor discarded. */
  isUnfinished = false;
  /** Why the tiles that were typed are not those of the draft. */
  typingFault = "";
  /** @type {Promise<unknown>} the reading of what was typed last */
  typing = Promise.resolve();
  /** @type {WeakMap<Draft, string>} what the change of size that made a draft cut off */
  losses = new WeakMap();

  /** @param {(draft: Draft) => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    const isTap = (/** @type {import("./draft.js").Cell} */ cell) => ["lock", "hero", "label"].includes(tool()) || (tool() === "door" && pieceAt(this.draft, cell));
    this.canvas = new Canvas(element("canvas"), (stroke, isOver) => this.stroke(stroke, isOver), (cell) => (isTap(cell) ? "tap" : "drag"));

    /** @type {Record<string, (draft: Draft, field: HTMLInputElement) => unknown>} */
    const fields = {
      rows: (draft) => this.losses.set(draft, resize(draft, 0, Math.min(side("rows"), Math.floor(1024 / draft.cols)))),
      cols: (draft) => this.losses.set(draft, resize(draft, 1, Math.min(side("cols"), Math.floor(1024 / draft.rows)))),
      title: (draft, { value }) => (draft.name = value),
      source: (draft, { value }) => (draft.source = value),
      "draft-metric": (draft, { value }) => (draft.metric = value),
      "max-slide": (draft, { value }) => (draft.max_slide = value ? side("max-slide") : null),
      "match-shape": (draft, { checked }) => (draft.match_shape = checked),
      cars: (draft, { checked }) => setCars(draft, checked),
      alike: (draft, { value }) => (draft.alike = value.split(";").map((group) => group.split(/[\s,]+/).filter(Boolean))),
      "which-goal": (draft, { value }) => (draft.goals = Math.max(draft.goals, (this.goal = Number(value)) + 1)),
    };
    for (const [id, set] of Object.entries(fields)) on(id, "change", () => this.change((draft) => set(draft, element(id))));
    for (const id of ["tools", "which-door"]) on(id, "change", () => this.show());
    on("order", "input", () => (this.typing = this.typing.then(() => this.type(element("order").value))));
    on("options", "click", () => this.showOptions(element("options").ariaExpanded === "false"));
    on("order", "change", () => this.check());
    on("undo-edit", "click", () => this.travel(-1));
    on("redo-edit", "click", () => this.travel(1));
    onPick("template", async (name) => {
      element("template").value = "";
      this.begin(await this.template(name));
    });
    document.addEventListener("keydown", (event) => {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      if (element("editing").hidden || (event.target instanceof Element && event.target.matches("textarea, input[type=text], input[type=number]"))) return;
      if (key === "z" || key === "y") this.travel(key === "z" && !event.shiftKey ? -1 : 1);
    });
  }

  get draft() {
    return this.history[this.at];
  }

  /**
   * @param {string} name
   * @returns {Promise<Draft>} its draft; its first tool is put in hand
   */
  async template(name) {
    const { tool = "piece", isEmpty, ...source } = TEMPLATES[name];
    const { draft } = await api.open(source);
    element(`tool-${tool}`).checked = true;
    return isEmpty ? { ...draft, pieces: [] } : draft;
  }

  /**
   * Goes on to another board. Undo leads back to the last.
   * @param {Draft} draft
   */
  begin(draft) {
    this.goal = 0;
    const { isUnfinished } = this;
    this.record(structuredClone(draft));
    this.isUnfinished = isUnfinished;
  }

  /** @param {boolean} areShown in place of the tools, on a narrow screen */
  showOptions(areShown) {
    Object.assign(element("options"), { ariaExpanded: `${areShown}`, textContent: areShown ? "Draw" : "Options" });
    if (!areShown && !element("editing").hidden) scrollTo(0, 0);
  }

  /**
   * The tiles follow their field whenever it holds them all.
   * @param {string} text
   */
  async type(text) {
    const { rows, cols } = this.draft;
    // A list does not say how wide the board is.
    const words = text.trim().split(/[\s,;]+/);
    const board = words.length === rows * cols ? words.map((word, index) => word + ((index + 1) % cols ? " " : "\n")).join("") : text;
    try {
      const order = tileOrder((await api.open({ board, format: "tiles" })).draft) ?? [];
      this.change((draft) => arrangeTiles(draft, order));
    } catch (error) {
      this.typingFault = `Those are not the ${rows * cols - 1} tiles and the blank: ${/** @type {Error} */ (error).message}`;
    }
  }

  /** @param {(draft: Draft) => unknown} edit */
  change(edit) {
    const draft = structuredClone(this.draft);
    edit(draft);
    this.record(draft);
  }

  /** @param {Draft} draft */
  record(draft) {
    settle(draft);
    if (JSON.stringify(draft) !== JSON.stringify(this.draft)) {
      this.history = [...this.history.slice(0, this.at + 1), draft];
      this.at = this.history.length - 1;
      this.isUnfinished = true;
    }
    this.show();
  }

  /** @param {1 | -1} way */
  travel(way) {
    this.at = Math.max(0, Math.min(this.history.length - 1, this.at + way));
    this.show();
  }

  /** @type {import("./canvas.js").OnStroke} */
  stroke(stroke, isOver) {
    const draft = structuredClone(this.draft);
    if (stroke) TOOLS[tool()]?.(draft, stroke, { goal: this.goal, door: element("which-door").value, addsDoor: element("several-doors").checked });
    if (!isOver) return this.canvas.draw(draft, this.goal, []);
    const tapped = stroke && tool() === "label" && pieceAt(draft, stroke.trail[0]);
    const label = tapped && prompt(`A new label for piece ${tapped.label}`, tapped.label)?.trim();
    if (tapped && label && label !== tapped.label) relabel(draft, tapped, label);
    this.record(draft);
  }

  show() {
    const draft = this.draft;
    this.goal = Math.min(this.goal, draft.goals - 1);
    const goals = Array.from({ length: draft.goals + 1 }, (_, goal) => new Option(goal < draft.goals ? `Goal ${goal + 1}` : "Add another that also solves it", `${goal}`));
    element("which-goal").replaceChildren(...goals);
    const alike = draft.alike.map((group) => group.join(" ")).filter(Boolean).join("; ");
    const { rows, cols, name: title, source, metric, max_slide: maxSlide } = draft;
    const order = tileOrder(draft)?.join(" ") ?? "";
    const values = { rows, cols, title, source, alike, "draft-metric": metric, "max-slide": maxSlide ?? "", "which-goal": this.goal };
    for (const [id, value] of Object.entries(values)) element(id).value = `${value}`;
    this.showDoors();
    this.typingFault = "";
    if (document.activeElement !== element("order")) element("order").value = order;
    element("tiles").hidden = !order;
    element("cars").checked = draft.cars ?? false;
    element("match-shape").checked = draft.match_shape;
    element("undo-edit").ariaDisabled = `${this.at === 0}`;
    element("redo-edit").ariaDisabled = `${this.at === this.history.length - 1}`;
    element("advice").textContent = ADVICE[tool() === "piece" && draft.cars ? "car" : tool()];
    this.canvas.draw(draft, this.goal, []);
    this.onchange(draft);
    this.check().catch(report);
  }

  /** The choice of a door, for the Door tool and for new pieces. */
  showDoors() {
    const { marks = [["1", ""]], terrain } = this.draft;
    const select = element("which-door");
    const [mark, colour] = marks.find(([mark]) => mark === select.value) ?? marks[0];
    select.replaceChildren(...marks.map(([mark]) => new Option(`Door ${mark}`, mark)));
    select.value = mark;
    select.style.setProperty("background-color", colour);
    select.hidden = tool() !== "door" && !(tool() === "piece" && terrain.some(([, kind]) => kind.startsWith(DOOR)));
  }

  /** @returns {Promise<string | undefined>} the text of the board, or nothing if it has a fault, which is shown */
  async check() {
    await this.typing;
    const draft = this.draft;
    const built = await api.build(draft);
    const { text, solvable, fault, cells } = this.typingFault ? { ...built, text: undefined, fault: this.typingFault } : built;
    if (draft === this.draft && !element("editing").hidden) {
      if (cells && !this.canvas.trail) this.canvas.draw(draft, this.goal, cells);
      const free = draft.cars && draft.pieces.find((piece) => lengthwise(piece) === "free" && piece.axis === "free");
      if (this.losses.get(draft)) say(`${this.losses.get(draft)} ${fault ?? ""}`.trim(), "error");
      else if (fault) say(fault, draft.pieces.length > 0 ? "error" : "");
      else if (free) say(`Piece ${free.label} is not a straight car, so it slides both ways.`);
      else say(solvable ? "Press Done when it matches your puzzle." : "To solve it, give a piece a goal.");
    }
    return text;
  }
}
