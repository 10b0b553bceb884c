// Drawing a board. It only keeps a grid of marks, and writes them as a board file for the server to judge.

/** @type {Record<string, string | undefined>} */
const TERRAIN = { ".": "floor", "#": "wall", "=": "gate", "@": "exit" };
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

export class Editor {
  /**
   * @param {HTMLElement} canvas
   * @param {import("./api.js").Board | null} board what to start from
   * @param {() => string} tool `piece`, `goal`, or a mark of terrain
   */
  constructor(canvas, board, tool) {
    this.canvas = canvas;
    this.grid = board ? structuredClone(board.grid) : Array.from({ length: 5 }, () => Array.from("...."));
    /** The rows and columns from each goal piece's start to its goal. */
    this.goals = new Map(board?.pieces.flatMap(({ label, goal }) => (goal ? [/** @type {const} */ ([label, goal])] : [])));
    /** The keys that drawing does not change, such as locks. */
    this.keys = board ? board.text.split("\n\n")[0].split("\n").filter((line) => !line.startsWith("name:")) : [];
    canvas.onpointerdown = (event) => this.beginStroke(tool(), event);
    canvas.onlostpointercapture = () => (canvas.onpointermove = null);
    this.draw();
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  resize(rows, cols) {
    this.grid = Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => this.grid[row]?.[col] ?? "."));
    this.draw();
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  text(name) {
    const goal = this.goalGrid();
    const write = (/** @type {string[][]} */ grid) => grid.map((row) => row.join(" "));
    const hasGoal = goal.flat().some((mark) => mark !== ".");
    return [`name: ${name}`, ...this.keys, "start:", ...write(this.grid), ...(hasGoal ? ["goal:", ...write(goal)] : [])].join("\n");
  }

  /** @returns {string[][]} */
  goalGrid() {
    /** @type {(row: number, col: number) => string} */
    const mark = (row, col) => [...this.goals].find(([label, [down, across]]) => this.grid[row - down]?.[col - across] === label)?.[0] ?? ".";
    return this.grid.map((marks, row) => marks.map((_, col) => mark(row, col)));
  }

  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.children[0].getBoundingClientRect();
    /** @type {(index: number, count: number) => number} */
    const within = (index, count) => Math.max(0, Math.min(count - 1, Math.floor(index)));
    return [within((clientY - top) / height, this.grid.length), within((clientX - left) / width, this.grid[0].length)];
  }

  /**
   * A stroke that begins on a piece extends it, and any other makes a new one. A goal is dragged out of its piece.
   * @param {string} tool
   * @param {PointerEvent} event
   */
  beginStroke(tool, event) {
    const [top, left] = this.cellAt(event);
    const under = this.grid[top][left];
    if (tool === "goal" && TERRAIN[under]) return;
    const mark = tool !== "piece" ? tool : TERRAIN[under] ? this.newLabel() : under;
    /** @param {PointerEvent} event */
    const paint = (event) => {
      const [row, col] = this.cellAt(event);
      if (tool !== "goal") this.grid[row][col] = mark;
      else if (row === top && col === left) this.goals.delete(under);
      else this.goals.set(under, [row - top, col - left]);
      this.draw();
    };
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.onpointermove = paint;
    paint(event);
  }

  /** @returns {string} */
  newLabel() {
    const used = new Set(this.grid.flat());
    const label = [...LETTERS, ...Array.from({ length: 1024 }, (_, number) => `${number}`)].find((label) => !used.has(label)) ?? "";
    this.goals.delete(label);
    return label;
  }

  draw() {
    const goal = this.goalGrid();
    const cells = this.grid.flatMap((marks, row) =>
      marks.map((mark, col) => {
        const cell = document.createElement("div");
        cell.className = TERRAIN[mark] ?? "piece";
        cell.classList.toggle("aimed", this.goals.has(mark));
        cell.classList.toggle("goal", goal[row][col] !== ".");
        if (!TERRAIN[mark]) {
          const sides = [this.grid[row - 1]?.[col], marks[col + 1], this.grid[row + 1]?.[col], marks[col - 1]];
          cell.style.borderWidth = sides.map((other) => (other === mark ? "0" : "1.5px")).join(" ");
          cell.textContent = mark;
        }
        return cell;
      }),
    );
    this.canvas.style.setProperty("--rows", `${this.grid.length}`);
    this.canvas.style.setProperty("--cols", `${this.grid[0].length}`);
    this.canvas.replaceChildren(...cells);
  }
}
