// Handles the mouse and touch on a board: hovering, pressing, dragging and pinching.

import { HAS_ADDRESS } from "#address.js";

/** A press that moves further than this many pixels is a drag. */
const SLOP = { mouse: 5, touch: 12 };

/**
 * @param {import("#board.js").BoardView} view
 * @param {{ hover: (spot: Spot | null) => void, press: (spot: Spot, byTouch: boolean) => void, move: () => void }} on
 */
export function watchPointer(view, on) {
  const { canvas } = view;
  /** @type {Map<number, Point>} */
  const down = new Map();
  /** Where the last press ended. A click's own position is rounded to a whole pixel, which can be the next cell. */
  let release = { point: /** @type {Point} */ ([0, 0]), byTouch: false };
  let isDrag = false;
  /** @type {(event: MouseEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  canvas.onpointerdown = (event) => {
    down.set(event.pointerId, pointOf(event));
    isDrag = down.size > 1;
  };
  canvas.onpointermove = (event) => {
    const [from, to, byTouch] = [down.get(event.pointerId), pointOf(event), event.pointerType === "touch"];
    isDrag ||= from !== undefined && (byTouch || view.zoom > 1) && distance(from, to) > (byTouch ? SLOP.touch : SLOP.mouse);
    if (!from || !isDrag) return byTouch || on.hover(view.spotAt(to));
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) view.zoomAt(other, distance(to, other) / Math.max(distance(from, other), 1));
    else view.panBy(to[0] - from[0], to[1] - from[1]);
    down.set(event.pointerId, to);
    on.move();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    down.delete(event.pointerId);
    release = { point: pointOf(event), byTouch: event.pointerType === "touch" };
  };
  canvas.onpointerleave = (event) => {
    down.delete(event.pointerId);
    if (event.pointerType !== "touch") on.hover(null);
  };
  canvas.onclick = () => isDrag || on.press(view.spotAt(release.point), release.byTouch);
  canvas.onwheel = (event) => {
    // Inside another page, the wheel scrolls that page until the board has been zoomed.
    if (!view.canZoom || (!HAS_ADDRESS && view.zoom === 1 && !event.ctrlKey)) return;
    event.preventDefault();
    view.zoomAt(pointOf(event), event.deltaY < 0 ? 1.25 : 0.8);
    on.hover(view.spotAt(pointOf(event)));
    on.move();
  };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
