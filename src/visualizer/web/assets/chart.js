import { byId, freshContext, offer, typed } from "#dom.js";
import { costliest } from "#drawings.js";

/** @typedef {{ seat: number, points: Point[] }} Series */

/** The pattern of each seat's line, so that the lines differ by more than colour. */
const DASHES = [[], [5, 2], [2, 2], [9, 3], [7, 2, 2, 2], [2, 5], [5, 5], [9, 2, 2, 2, 2, 2]];

/** @type {{ frames: Frame[], track: Track, charts: Map<string, Series[]> } | undefined} */
let known;

/**
 * Everything that can be charted, by its title. Each point is a move and a value.
 * @param {Feed} feed
 * @param {Track} track
 */
function chartsOf({ frames, players, review }, { steps, viewer }) {
  /** @type {Map<string, Series[]>} */
  const charts = new Map();
  if (review) {
    const points = review.moves.map(({ move, advantage }) => /** @type {Point} */ ([move, advantage]));
    charts.set(`Advantage of player ${review.seat}`, [{ seat: review.seat, points: points.sort((a, b) => a[0] - b[0]) }]);
  }
  /** @type {(figures: number[][]) => Series[]} */
  const bySeat = (figures) => players.map((_name, side) => ({ seat: side + 1, points: figures.map((pair, move) => [move, pair[side]]) }));
  if (steps[0]?.territory) charts.set("Territory", bySeat(steps.map((step) => step.territory?.held ?? [0, 0])));
  charts.set("Score", bySeat(frames.map((frame) => frame.scores)));
  frames.forEach(({ seat, drawings = [] }, move) => {
    for (const drawing of drawings) {
      if (drawing.kind !== "value" || !seat || (viewer ?? seat) !== seat) continue;
      const title = `@value ${drawing.name}`;
      if (!charts.has(title) && charts.size < 100) charts.set(title, players.map((_name, side) => ({ seat: side + 1, points: [] })));
      charts.get(title)?.[seat - 1].points.push([move, drawing.value]);
    }
  });
  return charts;
}

/**
 * Draws the chosen figure over the whole game. Marks any fault, a review's costliest moves and the current move.
 * @param {Feed} feed
 * @param {Track} track
 * @param {number} index
 * @param {Inks} inks
 */
export function drawChart(feed, track, index, inks) {
  const [{ frames }, canvas, choice] = [feed, typed("chart", HTMLCanvasElement), typed("charted", HTMLSelectElement)];
  if (known?.frames !== frames || known.track !== track) known = { frames, track, charts: chartsOf(feed, track) };
  offer(choice, [...known.charts.keys()].map((title) => [title, title]));
  const series = known.charts.get(choice.value) ?? [];
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const pen = freshContext(canvas, width, height);
  const [low, high] = series.flatMap(({ points }) => points).reduce(([low, high], [, value]) => [Math.min(low, value), Math.max(high, value)], [0, 0]);
  const x = (/** @type {number} */ move) => 4 + ((width - 8) * move) / Math.max(frames.length - 1, 1);
  const y = (/** @type {number} */ value) => height - 4 - ((height - 8) * (value - low)) / (high - low || 1);
  pen.fillStyle = inks.line;
  pen.fillRect(0, y(0), width, 1);
  pen.fillStyle = inks.danger;
  frames.forEach((frame, move) => frame.fault && pen.fillRect(x(move) - 1.5, 0, 3, height));
  for (const { seat, points } of series) {
    pen.beginPath();
    for (const [move, value] of points) pen.lineTo(x(move), y(value));
    Object.assign(pen, { strokeStyle: inks[`p${seat}`], lineWidth: 2, lineJoin: "round" });
    pen.setLineDash(DASHES[seat - 1]);
    pen.stroke();
  }
  for (const { move, advantage } of choice.selectedIndex === 0 ? costliest(feed) : []) {
    pen.beginPath();
    pen.arc(x(move), y(advantage), 4, 0, 2 * Math.PI);
    pen.fill();
  }
  Object.assign(pen, { fillStyle: inks.quiet, font: "11px system-ui, sans-serif", textBaseline: "top" });
  pen.fillRect(x(index) - 0.5, 0, 1, height);
  pen.fillText(String(high), 6, 0);
  for (const { seat, points } of series.length > 2 ? series : []) {
    // Each line is labelled at a place of its own, so that the labels of equal lines do not cover each other.
    const [move, value] = points[Math.floor(((points.length - 1) * (seat + 1)) / (series.length + 1.5))] ?? [];
    if (move !== undefined) pen.fillText(String(seat), x(move) - 3, Math.max(0, y(value) - 12));
  }
  if (low < 0) pen.fillText(String(low), 6, height - 11);
  const now = series.flatMap(({ points }) => points.findLast(([move]) => move <= index)?.[1] ?? []);
  byId("charted-now").textContent = now.length > 2 ? "" : now.join(" : ");
}
