// The player's own moves, and where they stand. It knows no rules and no solution, and a history never changes.

/**
 * @param {string[]} moves
 * @returns {string[]} the same, one cell at a time
 */
export function stepsOf(moves) {
  return moves.flatMap((move) => {
    const cut = move.lastIndexOf(":") + 1;
    return [...move.slice(cut).toUpperCase()].map((letter) => move.slice(0, cut) + letter);
  });
}

/**
 * @param {string[]} one
 * @param {string[]} other
 * @returns {number} how many steps both begin with
 */
function shared(one, other) {
  const [own, others] = [stepsOf(one), stepsOf(other)];
  const differs = own.findIndex((step, index) => step !== others[index]);
  return differs < 0 ? own.length : differs;
}

/** @type {(moves: string[], beginning: string[]) => boolean} */
export const beginsWith = (moves, beginning) => shared(beginning, moves) === stepsOf(beginning).length;

/**
 * @param {string[]} moves
 * @param {number} steps
 * @returns {[string[], string[]]} the moves before and after so many steps. One may be cut in two.
 */
function split(moves, steps) {
  let left = steps;
  for (const [index, move] of moves.entries()) {
    const cut = move.lastIndexOf(":") + 1;
    if (left === 0) return [moves.slice(0, index), moves.slice(index)];
    if (left < move.length - cut) {
      return [[...moves.slice(0, index), move.slice(0, cut + left)], [move.slice(0, cut) + move.slice(cut + left), ...moves.slice(index + 1)]];
    }
    left -= move.length - cut;
  }
  return [moves, []];
}

export class History {
  /**
   * @param {string[]} played the moves to where the player stands, each as it was made
   * @param {string[]} own those and any that can be redone. While the player looks along a solution, the two may part.
   */
  constructor(played = [], own = played) {
    this.played = played;
    this.own = beginsWith(own, played) || !beginsWith(played, own) ? own : played;
  }

  /** @returns {boolean} */
  get canRedo() {
    return !beginsWith(this.played, this.own);
  }

  /** @returns {string[]} the player's own moves that go on from here */
  get ahead() {
    return beginsWith(this.own, this.played) ? split(this.own, stepsOf(this.played).length)[1] : [];
  }

  /**
   * Only this drops moves that could have been redone, as typing does in an editor.
   * @param {string} move
   * @returns {History}
   */
  play(move) {
    const played = [...this.played, move];
    return new History(played, beginsWith(this.own, played) ? this.own : played);
  }

  /** @returns {History} */
  undo() {
    return new History(this.played.slice(0, -1), this.own);
  }

  /** @returns {History} one move further along the player's own, from where they were left */
  redo() {
    const steps = shared(this.played, this.own);
    return this.canRedo ? new History([...split(this.played, steps)[0], split(this.own, steps)[1][0]], this.own) : this;
  }

  /**
   * @param {string[]} moves from the start
   * @returns {History} at their end
   */
  goTo(moves) {
    const steps = shared(this.played, moves);
    return new History([...split(this.played, steps)[0], ...split(moves, steps)[1]], this.own);
  }
}
