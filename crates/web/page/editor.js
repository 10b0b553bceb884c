// The editor: a history of drafts, the form beside the grid, and the engine's word on each draft.

import * as api from "./api.js";
import { Canvas } from "./canvas.js";
import { element, on, report, say } from "./dom.js";
import { DOOR, TOOLS, cropped, pieceAt, rename } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** @type {Record<string, string>} */
const ADVICE = {
  piece: "Each stroke draws a piece. Begin on a piece to extend it; to shift it, choose Move.",
  car: "Each stroke draws a car. Drag a car to put it elsewhere.",
  move: "Drag a piece to another place. Two of one shape change places.",
  erase: "Rub out pieces, walls, gates, exits and doors.",
  goal: "Drag a piece to where it must end. Tap it if it must end where it is, or to take its goal away.",
  lock: "Tap a piece to let it slide only sideways, only up and down, or freely.",
  wall: "Draw walls, which stop every piece.",
  gate: "Draw gates, which only a piece with a goal may cross.",
  exit: "Draw the cells through which the hero leaves the board.",
  hero: "Tap the piece that must leave by the exit.",
  door: "Draw the door's cells. Tap a piece to give it this door, or to take it away.",
  label: "Tap a piece to give it another label.",
  scroll: "The board is safe from your fingers until you choose another tool.",
};

const tiles = (/** @type {number} */ side) => ({
  board: Array.from({ length: side * side }, (_, index) => (index + 1) % (side * side)).join(" "),
  format: "tiles",
});

/** @type {Record<string, api.Source & {tool?: string}>} */
const TEMPLATES = {
  klotski: { board: "name: My Klotski\nstart:\n.aa.\n.aa.\n....\n....\n....\ngoal:\n....\n....\n....\n.aa.\n.aa." },
  "rush-hour": {
    board: "name: My Rush Hour\nmetric: slides\nhorizontal: X\nstart:\n......\n......\nXX....\n......\n......\n......\ngoal:\n......\n......\n....XX\n......\n......\n......",
  },
  "tiles-3": { ...tiles(3), tool: "move" },
  "tiles-4": { ...tiles(4), tool: "move" },
  "tiles-5": { ...tiles(5), tool: "move" },
  doors: { board: "name: My doors\ndoor: 1 a\ndoor: 2\ndoor: 3\nstart:\n##11####\n#aa....#\n#......2\n3......2\n3......#\n#......#\n########" },
  empty: { board: "name: My board\nstart:\na....\n.....\n.....\n.....\n....." },
};

const tool = () => element("tools").querySelector(":checked")?.getAttribute("value") ?? "piece";
const side = (/** @type {string} */ id) => Math.max(1, Math.min(1024, Math.floor(element(id).valueAsNumber) || 1));

export class Editor {
  /** @type {Draft[]} */
  history = [];
  at = 0;
  /** The goal that is being drawn. */
  goal = 0;

  /** @param {(draft: Draft) => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    const gesture = () => (tool() === "scroll" ? "none" : ["lock", "hero", "label"].includes(tool()) ? "tap" : "drag");
    this.canvas = new Canvas(element("canvas"), (trail, isOver) => this.stroke(trail, isOver), gesture);

    /** @type {Record<string, (draft: Draft, field: HTMLInputElement) => unknown>} */
    const fields = {
      rows: (draft) => (draft.rows = Math.min(side("rows"), Math.floor(1024 / draft.cols))),
      cols: (draft) => (draft.cols = Math.min(side("cols"), Math.floor(1024 / draft.rows))),
      title: (draft, { value }) => (draft.name = value),
      source: (draft, { value }) => (draft.source = value),
      "draft-metric": (draft, { value }) => (draft.metric = value),
      "max-slide": (draft, { value }) => (draft.max_slide = value ? side("max-slide") : null),
      "match-shape": (draft, { checked }) => (draft.match_shape = checked),
      alike: (draft, { value }) => (draft.alike = value.split(";").map((group) => group.split(/[\s,]+/).filter(Boolean))),
      "which-goal": (draft, { value }) => (draft.goals = Math.max(draft.goals, (this.goal = Number(value)) + 1)),
    };
    for (const [id, set] of Object.entries(fields)) on(id, "change", () => this.change((draft) => set(draft, element(id))));
    for (const id of ["tools", "locks-new", "which-door"]) on(id, "change", () => this.show());
    on("undo-edit", "click", () => this.travel(-1));
    on("redo-edit", "click", () => this.travel(1));
    on("template", "change", async () => {
      const name = element("template").value;
      element("template").value = "";
      this.begin(await this.template(name));
    });
    document.addEventListener("keydown", (event) => {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      if (element("editing").hidden || (event.target instanceof Element && event.target.matches("input[type=text]"))) return;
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
    const { draft } = await api.open(TEMPLATES[name]);
    element(`tool-${TEMPLATES[name].tool ?? "piece"}`).checked = true;
    return { ...draft, name: draft.name || "My tiles", pieces: name === "empty" ? [] : draft.pieces };
  }

  /**
   * Goes on to another board. Undo leads back to the last.
   * @param {Draft} draft
   */
  begin(draft) {
    this.goal = 0;
    element("locks-new").checked = draft.pieces.length > 0 && draft.pieces.every(({ axis }) => axis !== "free");
    this.record(draft);
  }

  /** @param {(draft: Draft) => unknown} edit */
  change(edit) {
    const draft = structuredClone(this.draft);
    edit(draft);
    this.record(draft);
  }

  /** @param {Draft} draft */
  record(draft) {
    if (JSON.stringify(draft) !== JSON.stringify(this.draft)) {
      this.history = [...this.history.slice(0, this.at + 1), draft];
      this.at = this.history.length - 1;
    }
    this.show();
  }

  /** @param {1 | -1} way */
  travel(way) {
    this.at = Math.max(0, Math.min(this.history.length - 1, this.at + way));
    this.show();
  }

  /** @type {import("./canvas.js").OnStroke} */
  stroke(trail, isOver) {
    const [draft, label] = [structuredClone(this.draft), trail && pieceAt(this.draft, trail[0])?.label];
    if (trail) TOOLS[tool()]?.(draft, trail, { goal: this.goal, door: element("which-door").value, locksNew: element("locks-new").checked });
    if (!isOver) return this.canvas.draw(cropped(draft), this.goal, []);
    if (tool() === "label" && label) rename(draft, label, prompt(`A new label for piece ${label}`, label)?.trim() || label);
    this.record(draft);
  }

  show() {
    const draft = this.draft;
    this.goal = Math.min(this.goal, draft.goals - 1);
    const goals = Array.from({ length: draft.goals + 1 }, (_, goal) => new Option(goal < draft.goals ? `Goal ${goal + 1}` : "Add another that also solves it", `${goal}`));
    element("which-goal").replaceChildren(...goals);
    const alike = draft.alike.map((group) => group.join(" ")).filter(Boolean).join("; ");
    const { rows, cols, name: title, source, metric, max_slide: maxSlide } = draft;
    const values = { rows, cols, title, source, alike, "draft-metric": metric, "max-slide": maxSlide ?? "", "which-goal": this.goal };
    for (const [id, value] of Object.entries(values)) element(id).value = `${value}`;
    this.showDoors();
    element("match-shape").checked = draft.match_shape;
    element("undo-edit").ariaDisabled = `${this.at === 0}`;
    element("redo-edit").ariaDisabled = `${this.at === this.history.length - 1}`;
    element("canvas").classList.toggle("scrolls", tool() === "scroll");
    element("advice").textContent = ADVICE[tool() === "piece" && element("locks-new").checked ? "car" : tool()];
    this.canvas.draw(cropped(draft), this.goal, []);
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
    const draft = this.draft;
    const { text, solvable, fault, cells } = await api.build(cropped(draft));
    if (draft === this.draft && !element("editing").hidden) {
      if (cells && !this.canvas.trail) this.canvas.draw(cropped(draft), this.goal, cells);
      say(fault ?? (solvable ? "Press Done when it looks like your puzzle." : "To solve it, give a piece a goal."), fault && draft.pieces.length > 0 ? "error" : "");
    }
    return text;
  }
}
