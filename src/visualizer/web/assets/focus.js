// Sends key presses to the game, unless the person has moved to a control with the keyboard. Also makes a double click
// act only once.

import { byId } from "#dom.js";

/** Two presses this close in time and place count as a double click. Some browsers do not count taps themselves. */
const DOUBLE = { mouse: { ms: 500, pixels: 3 }, touch: { ms: 350, pixels: 24 } };

/**
 * @param {() => string} situation names what is being asked of the person, and changes when that does
 */
export function guardControls(situation) {
  let byPointer = false;
  /** Whether the situation changed between the last two presses. */
  let hasChanged = false;
  let press = { x: 0, y: 0, time: -Infinity, situation: "", isStale: false };
  addEventListener("pointerdown", (event) => {
    const { ms, pixels } = event.pointerType === "touch" ? DOUBLE.touch : DOUBLE.mouse;
    const follows = event.timeStamp - press.time < ms && Math.hypot(event.clientX - press.x, event.clientY - press.y) <= pixels;
    const isStale = follows && (press.isStale || press.situation !== situation());
    const before = press.situation;
    press = { x: event.clientX, y: event.clientY, time: event.timeStamp, situation: situation(), isStale };
    hasChanged = before !== press.situation;
    byPointer = true;
  }, true);
  addEventListener("click", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const isStale = event.detail > 0 && (press.isStale || press.situation !== situation() || (event.detail > 1 && hasChanged));
    if (isStale && target.closest("#boards, #tools, #after")) {
      event.stopPropagation();
      event.preventDefault();
    }
    // The buttons are made again for each turn, so the focus cannot stay on one of them.
    const isDone = target.closest("#tools button") || (byPointer && target.closest("button, a, label, input:not(#typed-move), #moves"));
    if (isDone && !target.closest("#help-open, dialog")) focusBoard();
  }, true);
  addEventListener("keydown", () => (byPointer = false), true);
  // Return the focus to the board after a change. A click on a label moves the focus to its checkbox, and a list keeps
  // the focus until something is chosen.
  addEventListener("change", ({ target }) => byPointer && target !== byId("typed-move") && focusBoard());
  addEventListener("pointerup", ({ target }) => target === byId("scrubber") && focusBoard());
  byId("help").addEventListener("close", focusBoard);
}

function focusBoard() {
  byId("boards").focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
export function isForAControl(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  const activates = (event.key === "Enter" || event.key === " ") && target.closest("button, a");
  const scrolls = ["ArrowUp", "ArrowDown"].includes(event.key) && target.closest("pre");
  return event.ctrlKey || event.metaKey || event.altKey || Boolean(activates || scrolls || target.closest("input, select, dialog"));
}
