// Keeps the shown move and view in the page's address, as in `#move=12&view=2`.

import { byId } from "#dom.js";

/** The shortest time between two changes of the address. Browsers limit how often it may change. */
const PAUSE_MS = 400;
/** False for a page inside another page, as in a student's feedback. Such a page has no address of its own. */
export const HAS_ADDRESS = location.protocol !== "about:";

let wanted = "";
let timer = 0;

/** @returns {{ move: number | null, view: number | null }} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (/** @type {string} */ name) => (/^\d+$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : null);
  return { move: number("move"), view: number("view") };
}

/**
 * @param {number | null} move null while the page follows a live game
 * @param {Seat | null} view
 */
export function showInAddress(move, view) {
  wanted = [move === null ? "" : `move=${move}`, view ? `view=${view}` : ""].filter(Boolean).join("&");
  if (!timer) write();
}

function address(path = location.href) {
  return Object.assign(new URL(path, location.href), { hash: wanted }).href;
}

function write() {
  timer = 0;
  if (!HAS_ADDRESS || location.hash.slice(1) === wanted) return;
  history.replaceState(null, "", address());
  timer = window.setTimeout(write, PAUSE_MS);
}

export async function copyAddress() {
  const link = address(window.gridrefPublicPath);
  try {
    await navigator.clipboard.writeText(link);
    byId("copy").textContent = "Copied";
    setTimeout(() => (byId("copy").textContent = "Copy link"), 1500);
  } catch {
    // Only a secure page may use the clipboard.
    prompt("Copy this link:", link);
  }
}
