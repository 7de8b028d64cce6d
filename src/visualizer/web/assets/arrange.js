/** Boards with cells smaller than this many pixels are hard to play on. */
const COMFORTABLE = 26;
/** The scale of the other boards, when they shrink to make room for the board in play. */
const ASIDE = 0.42;
const GAP = 12;

/**
 * Shares `box` among the views, side by side or one above another, whichever makes them larger.
 * @param {HTMLElement} box
 * @param {import("#board.js").BoardView[]} views
 * @param {number} largest the most pixels for a cell
 * @param {import("#board.js").BoardView} [inPlay]
 */
export function arrange(box, views, largest, inPlay) {
  if (views.length === 0) return;
  const room = [box.clientWidth, box.clientHeight];
  const extents = views.map((view) => view.extent());
  /** @type {(scales: number[], axis: number) => number} */
  const fit = (scales, axis) => {
    const cells = extents.reduce((sum, extent, index) => sum + extent.cells[axis] * scales[index], 0);
    const fixed = extents.reduce((sum, extent) => sum + extent.margin[axis] + GAP, -GAP);
    const across = extents.map(({ cells, margin }, index) => (room[1 - axis] - margin[1 - axis]) / cells[1 - axis] / scales[index]);
    return Math.min(largest, (room[axis] - fixed) / cells, ...across);
  };
  let scales = views.map(() => 1);
  if (inPlay && Math.max(fit(scales, 0), fit(scales, 1)) < COMFORTABLE) scales = views.map((view) => (view === inPlay ? 1 : ASIDE));
  const axis = fit(scales, 0) >= fit(scales, 1) ? 0 : 1;
  const sizes = scales.map((scale) => Math.max(fit(scales, axis) * scale, 0.05));
  const lengths = extents.map(({ cells, margin }, index) => margin[axis] + cells[axis] * sizes[index]);
  const spare = (room[axis] - lengths.reduce((sum, length) => sum + length + GAP, -GAP)) / views.length;
  let offset = 0;
  views.forEach((view, index) => {
    const length = Math.max(0, Math.floor(lengths[index] + spare));
    const [left, top, width, height] = axis === 0 ? [offset, 0, length, room[1]] : [0, offset, room[0], length];
    offset += length + GAP;
    Object.assign(view.canvas.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    view.resize(width, height, sizes[index]);
  });
}
