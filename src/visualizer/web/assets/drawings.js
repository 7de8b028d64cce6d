// The overlays on the boards: the bots' drawings, and the moves from a review.

import { byId, fill, make, offer, typed } from "#dom.js";

/** The Viridis colour scale. Each colour is lighter than the last, so the order is clear without colour vision. */
const SCALE = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

/** How the notice begins that drawing_parser.rs puts in a player's stderr when it leaves drawings out. */
const CAP_NOTICE = "[drawings beyond";

/**
 * @param {Board} board
 * @param {Spot} spot
 */
function nameOfCell({ shape, origin }, [row, column]) {
  return shape === "hex" ? `q ${origin + column}, r ${origin + row}` : `Row ${origin + row}, column ${origin + column}`;
}

/** @param {number} share from 0 to 1 */
function colourAt(share) {
  const at = share * (SCALE.length - 1);
  const [low, high] = [SCALE[Math.floor(at)], SCALE[Math.ceil(at)]];
  return `rgb(${low.map((part, index) => Math.round(part + (high[index] - part) * (at % 1)))})`;
}

export class Drawings {
  choice = typed("layer", HTMLSelectElement);
  /** @type {Place | null} */
  pointer = null;
  /** The layers so far. Each is a seat's number followed by a heat map's name, or by nothing for marks alone. */
  layers = new Set(/** @type {string[]} */ ([]));
  /** For each seat whose drawings passed the log's limit, the first move at which they did. */
  cappedAt = new Map(/** @type {[number, number][]} */ ([]));
  framesSeen = 0;
  round = 0;

  /** @param {Feed} feed */
  update({ frames, round, from }) {
    if (round !== this.round || from === 0) Object.assign(this, { round, framesSeen: 0, layers: new Set(), cappedAt: new Map() });
    for (const [offset, { seat, drawings = [], stderr }] of frames.slice(this.framesSeen).entries()) {
      if (seat && stderr?.includes(CAP_NOTICE) && !this.cappedAt.has(seat)) this.cappedAt.set(seat, this.framesSeen + offset);
      const heats = drawings.flatMap((drawing) => (drawing.kind === "heat" ? [drawing.name] : []));
      const names = heats.length || !drawings.some(({ kind }) => kind === "mark") ? heats : [""];
      for (const name of names) if (this.layers.size < 100) this.layers.add(`${seat}${name}`);
    }
    this.framesSeen = frames.length;
  }

  /**
   * Returns what the chosen seat drew on its latest turn, and fills in the legend.
   * @param {Feed} feed
   * @param {number} index
   * @param {Seat | null} viewer
   * @param {Board[]} boards
   * @returns {Overlay[]} one for each board
   */
  overlays(feed, index, viewer, boards) {
    const layers = [...this.layers].filter((layer) => (viewer ?? Number(layer[0])) === Number(layer[0]));
    offer(this.choice, [...layers.map((layer) => [layer, `Player ${layer[0]}: ${layer.slice(1) || "marks"}`]), ["", "No drawings"]]);
    byId("legend").hidden = layers.length === 0;
    const [seat, name] = [Number(this.choice.value[0]), this.choice.value.slice(1)];
    let latest = index;
    while (latest > 0 && feed.frames[latest].seat !== seat) latest--;
    const drawings = feed.frames[latest].drawings ?? [];
    /** @type {Overlay[]} */
    const overlays = boards.map(() => ({ colours: [], outlines: [] }));
    let [scale, readout] = [["", ""], ""];
    for (const drawing of drawings) {
      if (drawing.kind === "mark") {
        const { board, row, column } = drawing.cell;
        overlays[board]?.outlines.push({ spot: [row, column], ink: "marked", text: drawing.text });
        if (this.pointer?.board === board && String(this.pointer.spot) === `${row},${column}`) readout += ` ${drawing.text}`;
      } else if (drawing.kind === "heat" && drawing.name === name && boards[drawing.board]) {
        const values = drawing.values.filter((value) => value !== null);
        const [low, high] = [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
        overlays[drawing.board].colours = drawing.values.map((value) => (value === null ? null : colourAt((value - low) / (high - low) || 0)));
        if (values.length) scale = [String(low), String(high)];
        if (this.pointer?.board !== drawing.board) continue;
        const [row, column] = this.pointer.spot;
        const board = boards[drawing.board];
        readout = `${nameOfCell(board, [row, column])}: ${drawing.values[row * board.columns + column] ?? "no value"}${readout}`;
        overlays[drawing.board].outlines.push({ spot: [row, column], ink: "text", text: "" });
      }
    }
    const bar = Object.assign(make("i", ""), { style: `background: linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(colourAt)})` });
    const isCapped = latest >= (this.cappedAt.get(seat) ?? Infinity);
    const absence = !seat || drawings.length ? "" : isCapped ? "The log had no room for this turn's drawings." : "No drawing on this turn.";
    fill("scale", [scale, absence], () => (scale[0] ? [scale[0], bar, scale[1]] : [absence]));
    fill("readout", readout, () => [readout]);
    const reviewed = reviewedMove(feed, index);
    const played = reviewed?.played_cells ?? [];
    for (const { board, row, column } of played) overlays[board]?.outlines.push({ spot: [row, column], ink: "danger", text: "" });
    for (const { board, row, column } of reviewed?.better_cells ?? []) {
      const isInner = played.some((cell) => cell.board === board && cell.row === row && cell.column === column);
      overlays[board]?.outlines.push({ spot: [row, column], ink: "fits", text: "", isInner });
    }
    return overlays;
  }
}

/** @param {Feed} feed */
export function costliest({ review }) {
  return (review?.moves ?? []).slice(0, review?.top).filter(({ is_mistake }) => is_mistake);
}

/**
 * @param {Feed} feed
 * @param {number} index
 */
export function reviewedMove({ review }, index) {
  return review?.moves.find(({ move, is_mistake }) => move === index && is_mistake);
}
