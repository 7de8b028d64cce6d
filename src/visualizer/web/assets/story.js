// The game in words: the latest moves, the list of them, what a player sent, and the result.

import { button, byId, duration, fill, make } from "#dom.js";
import { costliest, reviewedMove } from "#drawings.js";
import { nameOf, ordinal } from "#players.js";

const MOVES_LISTED = 200;

/**
 * Returns the sentence that describes one move. A seat's own view does not quote the other seat's faults.
 * @param {Feed} feed
 * @param {Track} track
 * @param {number} index
 */
function sentence({ frames, seat: own }, { steps, viewer }, index) {
  const { alert, fault, seat } = frames[index];
  const tells = alert && (!fault || (viewer ?? seat) === seat);
  const text = tells ? alert : steps[index].caption;
  return own ? text.replace(new RegExp(`^Player ${own} (?!\\()`), `Player ${own} (you) `) : text;
}

/**
 * Shows the latest move. A person is also shown the result of their own last move, because a program's reply would
 * replace it at once.
 * @param {Feed} feed
 * @param {Track} track
 * @param {number} index
 */
export function showNews(feed, track, index) {
  const { frames, seat } = feed;
  let own = index;
  while (own > 0 && frames[own].seat !== seat) own--;
  const [caption, earlier] = [sentence(feed, track, index), seat && own > 0 ? sentence(feed, track, own) : ""];
  const isFault = Boolean(frames[index].fault) && caption === frames[index].alert;
  fill("caption", caption, () => [caption]);
  byId("app").classList.toggle("at-fault", isFault);
  byId("caption").className = isFault ? "fault" : "";
  fill("earlier", [earlier, caption], () => [earlier === caption ? "" : earlier]);
  const lastWords = isFault ? (frames[index].stderr ?? "").trimEnd() : "";
  byId("last-words").hidden = !lastWords;
  if (fill("last-words", lastWords, () => [lastWords])) byId("last-words").scrollTop = byId("last-words").scrollHeight;
}

/**
 * @param {Feed} feed
 * @param {number} index
 * @param {(move: number) => void} goTo
 */
export function showReview(feed, index, goTo) {
  byId("review").hidden = !feed.review;
  byId("app").classList.toggle("reviewing", Boolean(feed.review));
  const fault = feed.review?.fault;
  const faults = fault ? [{ move: fault.move, text: "Your bot made a fault here. Mend that first." }] : [];
  fill("costliest", feed.round, () => [...faults, ...costliest(feed)].map(({ move, text }) => button("", `Move ${move}. ${text}`, () => goTo(move))));
  const { text, command } = reviewedMove(feed, index) ?? {};
  const verdict = text ? `${text} Yours is red, and the better is green.` : (faults.find(({ move }) => move === index)?.text ?? "");
  fill("verdict-on-move", verdict, () => [verdict]);
  fill("ask", command, () => (command ? ["To test your bot in this position: ", make("code", "", command)] : []));
}

/**
 * Lists the moves up to `index`, with the latest first. A game with no captions lists the replies that the viewer may see.
 * @param {Feed} feed
 * @param {Track} track
 * @param {number} index
 */
export function showMoves(feed, track, index) {
  fill("moves", [feed.round, track.viewer, index], () => {
    const items = [];
    for (let move = index; move > Math.max(0, index - MOVES_LISTED); move--) {
      const { seat, reply, ends_step } = feed.frames[move];
      const caption = sentence(feed, track, move);
      const text = caption || (reply && (track.viewer ?? seat) === seat ? `Player ${seat}: ${reply}` : "");
      if (!text || (!ends_step && caption && caption === sentence(feed, track, move - 1))) continue;
      const item = make("li", `seat-${seat}`, text);
      item.setAttribute("value", String(move));
      items.push(item);
    }
    return items;
  });
}

/**
 * Shows what the moving player sent, unless this view must hide it. At the end of the game, also shows every fault and
 * note.
 * @param {Feed} feed
 * @param {number} index
 * @param {Seat | null} viewer
 */
export function showDetails(feed, index, viewer) {
  const { seat, turn, reply, time_ms, stderr, alert, fault } = feed.frames[index];
  const ending = index === feed.frames.length - 1 ? feed.ending : null;
  fill("details", [feed.round, index, viewer, stderr, ending], () => {
    const parts = [];
    if (seat && (viewer ?? seat) === seat) {
      parts.push(make("h2", "", `Player ${seat}, turn ${turn}`));
      if (alert) parts.push(make("p", fault ? "fault" : "", alert));
      if (reply !== undefined) parts.push(make("p", "", "Replied ", make("code", "", reply), feed.has_times ? ` in ${duration(time_ms)}` : ""));
      if (stderr) parts.push(Object.assign(make("pre", "", stderr), { tabIndex: 0 }));
    }
    const earlier = ending ? feed.frames.slice(0, index).filter((frame) => frame.fault) : [];
    if (earlier.length) parts.push(make("h2", "", "Earlier faults"));
    return [...parts, ...earlier.map((frame) => make("p", "fault", frame.alert ?? "")), ...(ending?.notes ?? []).map((note) => make("p", "", note))];
  });
}

/**
 * @param {Feed} feed
 * @param {number} index
 */
export function showResult(feed, index) {
  const { ending, frames, seat, players } = feed;
  const result = byId("result");
  result.hidden = !ending || index < frames.length - 1;
  byId("app").classList.toggle("at-end", !result.hidden);
  if (!ending) return;
  const { winner, ranks, finished, headline } = ending;
  let verdict = players.length < 2 ? "Game over" : "A draw";
  if (winner) verdict = seat ? (seat === winner ? "You win" : "You lose") : `${nameOf(feed, winner)} wins`;
  if (ranks && ranks.length > 2 && ranks.some((rank) => rank > 1) && !(winner && (seat ?? winner) === winner)) {
    verdict = seat && ranks[seat - 1] > 1 ? `You came ${ordinal(ranks[seat - 1])}` : "A shared first place";
  }
  result.className = winner ? `seat-${winner}` : "";
  fill("verdict", [finished, verdict], () => [finished ? verdict : "Unfinished"]);
  fill("headline", headline, () => [headline]);
}
