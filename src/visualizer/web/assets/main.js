import { HAS_ADDRESS, copyAddress, readAddress, showInAddress } from "#address.js";
import { After, whoLeft } from "#after.js";
import { arrange } from "#arrange.js";
import { BoardView } from "#board.js";
import { drawChart } from "#chart.js";
import { byId, readInks, typed } from "#dom.js";
import { Drawings, reviewedMove } from "#drawings.js";
import { guardControls, isForAControl } from "#focus.js";
import { Hand } from "#hand.js";
import { showHelp } from "#help.js";
import { allows, marksOf, toolOf } from "#input.js";
import { nameOf, showPlayers } from "#players.js";
import { watchPointer } from "#pointer.js";
import { recall, remember } from "#preferences.js";
import { Connection } from "#source.js";
import { showDetails, showMoves, showNews, showResult, showReview } from "#story.js";
import { Cursor, withDraft } from "#track.js";
import { Transport } from "#transport.js";

const root = document.documentElement;
root.dataset.theme = recall("theme") ?? "";
/** @type {Feed | undefined} */
let feed;
/** @type {BoardView[]} */
const views = [];
/** The board on which the person last had a move. */
let boardInPlay = 0;
let inks = readInks();
let isDrawDue = false;
const place = new Cursor();
/** The position before a reviewed move. */
const placeBefore = new Cursor();
const drawings = new Drawings();
const connection = new Connection(receive, lose);
const transport = new Transport(redraw);
const hand = new Hand((route, body) => connection.post(route, body), redraw);
const after = new After((rematch) => void connection.post("again", rematch), redraw);
const viewerChoice = typed("viewer", HTMLSelectElement);
const hints = typed("hints", HTMLInputElement);

function shownTrack() {
  return feed?.tracks[Number(viewerChoice.value)];
}

function isPlaying() {
  return Boolean(feed?.seat && !feed.ending);
}

/** Schedules a redraw. Several changes at the same time cause only one redraw. */
function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  queueMicrotask(() => {
    isDrawDue = false;
    draw();
  });
}

function draw() {
  const track = shownTrack();
  if (!feed || !track) return;
  const { index } = transport;
  const scene = place.seek(track.steps, index);
  if (connection.isOnline) showStatus(feed);
  showResult(feed, index);
  after.show(feed, connection.isOnline);
  showPlayers(feed, index, scene);
  showNews(feed, track, index);
  showDetails(feed, index, track.viewer);
  showMoves(feed, track, index);
  showReview(feed, index, (move) => transport.pauseAt(move));
  // An inset shows the piece to come. Beside a review's advice, it must show the piece that was played.
  const before = reviewedMove(feed, index) ? placeBefore.seek(track.steps, index - 1).boards : scene.boards;
  const boards = scene.boards.map((board, number) => (board.shape === "inset" ? (before[number] ?? board) : board));
  drawBoards(withDraft(boards, track.palette, feed.prompt?.drafted ?? []), drawings.overlays(feed, index, track.viewer, scene.boards));
  byId("scene-text").hidden = !scene.text;
  if (byId("scene-text").textContent !== (scene.text ?? "")) showText(scene.text ?? "");
  drawChart(feed, track, index, inks);
  // Do not change a player's address. It gives access to their seat, so it must not be shared.
  if (!feed.seat && transport.wanted === null) showInAddress(transport.playing && !feed.ending ? null : index, track.viewer);
}

/**
 * @param {{ boards: Board[], palette: Cell[] }} shown
 * @param {Overlay[]} overlays
 */
function drawBoards({ boards, palette }, overlays) {
  for (const view of views.splice(boards.length)) view.canvas.remove();
  boards.forEach((board, number) => ((views[number] ??= addView(board, number)).board = board));
  const inset = boards.find((board) => board.shape === "inset");
  byId("aside-board").hidden = !inset;
  byId("inset-title").textContent = inset?.title ?? "";
  boardInPlay = toolOf(hand.state)?.picks ? (toolOf(hand.state)?.board ?? 0) : boardInPlay;
  arrange(byId("inset"), views.filter((view) => view.board.shape === "inset"), 22);
  arrange(byId("boards"), views.filter((view) => view.board.shape !== "inset"), 120, isPlaying() ? views[boardInPlay] : undefined);
  byId("zoom").hidden = !views[boardInPlay]?.canZoom;
  // Inside another page, a finger scrolls that page until the board has been zoomed.
  for (const view of views) view.canvas.style.touchAction = !HAS_ADDRESS && view.zoom === 1 ? "pan-y" : "";
  views.forEach((view, number) => view.paint(palette, inks, marksOf(hand.state, number, hints.checked), hints.checked, overlays[number]));
}

/** @param {Place} place */
function exists({ board, spot }) {
  return views[board].has(spot);
}

/**
 * @param {Board} board
 * @param {number} number
 */
function addView(board, number) {
  const view = new BoardView(board);
  byId(board.shape === "inset" ? "inset" : "boards").append(view.canvas);
  if (board.shape === "inset") return view;
  const placeOf = (/** @type {Spot | null} */ spot) => (spot && exists({ board: number, spot }) ? { board: number, spot } : null);
  watchPointer(view, {
    hover: (spot) => {
      view.canvas.style.cursor = allows(hand.state, placeOf(spot)) ? "pointer" : view.zoom > 1 ? "grab" : "";
      pointAt(placeOf(spot));
      if (isPlaying()) hand.take({ kind: "hover", place: placeOf(spot) });
    },
    press: (spot, byTouch) => {
      const place = placeOf(spot);
      pointAt(place);
      if (place && isPlaying()) hand.take({ kind: "press", place, byTouch });
    },
    move: redraw,
  });
  return view;
}

/** @param {Place | null} place is read out in a drawing's legend */
function pointAt(place) {
  if (!byId("legend").hidden && JSON.stringify(place) !== JSON.stringify(drawings.pointer)) redraw();
  drawings.pointer = place;
}

/** @param {Feed} feed */
function showStatus(feed) {
  const { ending, prompt, seat } = feed;
  const behind = transport.last - transport.index;
  let text = transport.playing ? (behind > 8 ? `${behind} moves behind` : "Live") : `Paused, ${behind} behind`;
  const awaited = feed.players.length > 2 ? "the others" : nameOf(feed, 3 - (seat ?? 1));
  if (seat) text = prompt ? "Your turn" : `Waiting for ${awaited}`;
  if (feed.after?.left.length) text = prompt ? `Your turn. ${whoLeft(feed.after.left)}` : whoLeft(feed.after.left);
  setStatus(ending ? "" : text, prompt ? "yours" : "");
  byId("live").hidden = Boolean(ending || seat) || text === "Live";
}

/**
 * Shows a picture that is text. The style sheet uses its width and height to choose a size of type that fits.
 * @param {string} text
 */
function showText(text) {
  const [picture, lines] = [byId("scene-text"), text.split("\n")];
  picture.textContent = text;
  picture.style.setProperty("--columns", String(lines.reduce((longest, line) => Math.max(longest, line.length), 1)));
  picture.style.setProperty("--rows", String(lines.length));
}

/**
 * @param {string} text
 * @param {string} className
 */
function setStatus(text, className) {
  if (byId("status").textContent !== text) Object.assign(byId("status"), { textContent: text, className });
}

/** @param {Feed} news */
function receive(news) {
  const { game, players, tracks, prompt } = news;
  const isFirst = !feed;
  if (feed && feed.round !== news.round) {
    showMore(false);
    for (const view of views) view.zoom = 1;
  }
  feed = news;
  byId("game").textContent = game;
  byId("copy").hidden = !HAS_ADDRESS || news.seat !== null;
  document.title = `${prompt ? "Your turn: " : ""}${players.map((_name, side) => nameOf(news, side + 1)).join(players.length > 2 ? ", " : " against ")} · ${game}`;
  if (viewerChoice.length !== tracks.length) {
    const options = tracks.map(({ viewer }, index) => new Option(viewer ? `Player ${viewer}'s view` : "Everything", String(index)));
    viewerChoice.replaceChildren(...options);
    viewerChoice.hidden = tracks.length < 2;
  }
  if (isFirst) followAddress();
  byId("hints-label").hidden = !tracks[0].palette.some((cell) => cell.highlight === "legal");
  drawings.update(news);
  after.update(news);
  hand.update(news);
  transport.update(news);
}

/** @param {boolean} isOpen On a small screen, the side panel takes the board's place. */
function showMore(isOpen) {
  byId("app").classList.toggle("more", isOpen);
  Object.assign(byId("more"), { textContent: isOpen ? "Board" : "More", ariaExpanded: String(isOpen) });
  redraw();
}

/** @param {string} problem */
function lose(problem) {
  setStatus(feed?.ending ? "" : problem, "lost");
  hand.take({ kind: "offline" });
}

function followAddress() {
  const { view } = readAddress();
  viewerChoice.value = String(Math.max(0, feed?.tracks.findIndex((track) => track.viewer === view) ?? 0));
}

function recolour() {
  inks = readInks();
  redraw();
}

/** @param {number} factor */
function zoom(factor) {
  for (const view of views.filter((view, number) => view.canZoom && (!isPlaying() || number === boardInPlay))) {
    // Zoom in on the person's cursor, or else on the first cell that they could play.
    const spot = hand.state.cursor ?? toolOf(hand.state)?.choices[0]?.cells[0];
    view.zoomAt(spot ? view.centre(spot) : [view.room[0] / 2, view.room[1] / 2], factor);
    if (spot) view.reveal(spot);
  }
  redraw();
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.key === "z" || event.key === "x") {
    zoom(event.key === "z" ? 2 : 0.5);
    return true;
  }
  if (!isPlaying()) return transport.press(event.key);
  const isOurs = hand.press(event, exists);
  if (isOurs && hand.state.cursor && hand.state.isHeld) views[boardInPlay]?.reveal(hand.state.cursor);
  return isOurs;
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
darkSystem.onchange = recolour;
byId("theme").onclick = () => {
  root.dataset.theme = (root.dataset.theme || (darkSystem.matches ? "dark" : "light")) === "dark" ? "light" : "dark";
  remember("theme", root.dataset.theme);
  recolour();
};
byId("help-open").onclick = () => {
  if (feed) showHelp(feed, inks);
  typed("help", HTMLDialogElement).showModal();
};
byId("more").onclick = () => showMore(!byId("app").classList.contains("more"));
byId("copy").onclick = copyAddress;
byId("zoom-in").onclick = () => zoom(2);
byId("zoom-out").onclick = () => zoom(0.5);
hints.checked = recall("hints") === "true";
hints.onchange = () => {
  remember("hints", String(hints.checked));
  redraw();
};
viewerChoice.onchange = drawings.choice.onchange = byId("charted").onchange = redraw;
new ResizeObserver(redraw).observe(byId("boards"));
addEventListener("resize", redraw);
addEventListener("hashchange", () => {
  followAddress();
  if (!isPlaying()) transport.pauseAt(readAddress().move ?? transport.index);
});
addEventListener("keydown", (event) => isForAControl(event) || (press(event) && event.preventDefault()));
guardControls(() => [feed?.round, Boolean(feed?.ending), hand.state.prompt?.turn, Boolean(hand.state.pending)].join());
connection.open();
