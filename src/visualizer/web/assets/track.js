/** A place in a track of steps, with the scene there. It mirrors track.rs. */
export class Cursor {
  /** @type {Step[]} */
  steps = [];
  applied = 0;
  /** @type {Scene} */
  scene = { boards: [], panels: [], caption: "" };

  /**
   * Returns the scene after step `index`. Moving backwards replays from the start, which is cheap because only the
   * changes are applied.
   * @param {Step[]} steps
   * @param {number} index
   */
  seek(steps, index) {
    if (steps !== this.steps || this.applied > index + 1) Object.assign(this, new Cursor(), { steps });
    for (; this.applied <= index && this.applied < steps.length; this.applied++) {
      const { boards, panels = this.scene.panels, caption, territory, text } = steps[this.applied];
      const changed = boards.map((change, number) => {
        if (!Array.isArray(change)) return { ...change, cells: [...change.cells] };
        const board = this.scene.boards[number];
        for (const [cell, value] of change) board.cells[cell] = value;
        return board;
      });
      this.scene = { boards: changed, panels, caption, territory, text };
    }
    return this.scene;
  }
}

/**
 * Returns the boards with the moves added that a person may still take back.
 * @param {Board[]} boards
 * @param {Cell[]} palette
 * @param {Prompt["drafted"]} drafted
 */
export function withDraft(boards, palette, drafted) {
  if (drafted.length === 0) return { boards, palette };
  const copies = boards.map((board) => ({ ...board, cells: [...board.cells] }));
  drafted.forEach(([board, index], number) => (copies[board].cells[index] = palette.length + number));
  return { boards: copies, palette: [...palette, ...drafted.map(([, , cell]) => cell)] };
}
