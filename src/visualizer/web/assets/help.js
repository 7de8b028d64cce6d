import { BoardView } from "#board.js";
import { byId, make } from "#dom.js";

const SYMBOL = 40;

/**
 * @param {Feed} feed
 * @param {Inks} inks
 */
export function showHelp({ guide, how_to_play = "" }, inks) {
  // A replay stored by the first release has no guide, only the terminal's help text.
  const { goal = "", rules = [how_to_play], symbols = [], cards = [], gestures = [] } = guide ?? {};
  /** @type {(title: string, className: string, rows: HTMLElement[]) => HTMLElement[]} */
  const section = (title, className, rows) => (rows.length ? [make("h3", "", title), make("ul", className, ...rows)] : []);
  const paragraphs = rules.flatMap((text) => text.trimEnd().split("\n\n"));
  byId("rules").replaceChildren(
    goal ? make("p", "", make("strong", "", goal)) : "",
    ...paragraphs.map((text) => make(text.startsWith(" ") ? "pre" : "p", "", text)),
    ...section("On the board", "symbols", symbols.map(([cell, meaning]) => make("li", "", picture(cell, inks), meaning))),
    ...section("The cards", "", cards.map(([name, effect]) => make("li", "", make("strong", "", name), `. ${effect}`))),
    make("h3", "", "Controls"),
    ...gestures.map((text) => make("p", "", text)),
  );
}

/**
 * @param {Cell} cell
 * @param {Inks} inks
 */
function picture(cell, inks) {
  const view = new BoardView({ title: "", shape: "inset", rows: 1, columns: 1, origin: 0, cells: [0] });
  view.resize(SYMBOL, SYMBOL, SYMBOL);
  view.paint([cell], inks, [], false);
  view.canvas.setAttribute("aria-hidden", "true");
  return view.canvas;
}
