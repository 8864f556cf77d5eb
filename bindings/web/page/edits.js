// A document that can be changed, with undo and redo.
/* exported EditHistory, typingStroke */

/** It stores each change as the old values of the fields that changed. @template State */
class EditHistory {
  static MAX_STEPS = 500;

  /** @param {{state: State, earlier?: Partial<State>[], later?: Partial<State>[]}} saved */
  constructor({ state, earlier = [], later = [] }) {
    /** The state is replaced at each change, and never altered. */
    Object.assign(this, { state, earlier, later });
  }

  /** Applies the changes, and returns the old values of the fields that differ. @param {Partial<State>} changes */
  #apply(changes) {
    const changed = Object.keys(changes).filter((name) => JSON.stringify(changes[name]) !== JSON.stringify(this.state[name]));
    const old = Object.fromEntries(changed.map((name) => [name, this.state[name]]));
    this.state = { ...this.state, ...changes };
    return old;
  }

  /** The last change was part of this stroke. @type {object | undefined} */
  #stroke;

  /**
   * Returns whether anything changed.
   * @param {Partial<State>} changes @param {object} [stroke] Changes with the same stroke, such as one drag, are undone together.
   */
  change(changes, stroke) {
    const old = this.#apply(changes);
    if (Object.keys(old).length === 0) return false;
    const continues = stroke !== undefined && stroke === this.#stroke;
    this.earlier.push(continues ? { ...old, ...this.earlier.pop() } : old);
    this.earlier = this.earlier.slice(-EditHistory.MAX_STEPS);
    this.later = [];
    this.#stroke = stroke;
    return true;
  }

  undo() {
    this.#step(this.earlier, this.later);
  }

  redo() {
    this.#step(this.later, this.earlier);
  }

  /** @param {Partial<State>[]} from @param {Partial<State>[]} to */
  #step(from, to) {
    if (from.length > 0) to.push(this.#apply(from.pop()));
    this.#stroke = undefined;
  }
}

/** Returns the stroke of an edit in a text field. A new stroke starts with each word, pause, paste or move of the cursor. */
const typingStroke = (() => {
  const PAUSE_MS = 1000;
  let last = {};
  /** @param {InputEvent} event */
  return ({ target, inputType, data, timeStamp }) => {
    const position = target.selectionStart ?? 0;
    const isSameKind = target === last.target && inputType === last.inputType;
    const isOneKey = inputType === "insertText" ? /^[\p{L}\p{N}]$/u.test(data) : inputType?.startsWith("deleteContent");
    const continues = isSameKind && isOneKey && Math.abs(position - last.position) <= 1 && timeStamp - last.timeStamp < PAUSE_MS;
    last = { target, inputType, position, timeStamp, stroke: continues ? last.stroke : {} };
    return last.stroke;
  };
})();
