import { byId, duration, fill, make } from "#dom.js";

/**
 * Returns a seat's name. If another player has the same name, as two people do, the seat's number is used.
 * @param {Feed} feed
 * @param {number} seat
 */
export function nameOf({ players }, seat) {
  const name = players[seat - 1] ?? "the referee";
  if (players.indexOf(name) === players.lastIndexOf(name)) return name;
  return players.length > 2 ? `${name} (player ${seat})` : `Player ${seat}`;
}

/** @param {number} rank */
export function ordinal(rank) {
  return `${rank}${["st", "nd", "rd"][rank - 1] ?? "th"}`;
}

/**
 * @param {Feed} feed
 * @param {number} index
 * @param {Scene} scene
 */
export function showPlayers(feed, index, scene) {
  const content = [feed.round, index, feed.frames[index], feed.seat, scene.panels, feed.ending, feed.frames.length];
  const isMany = feed.players.length > 2;
  byId("players").className = isMany ? "many" : "";
  fill("players", content, () => feed.players.map((_name, side) => (isMany ? line(feed, index, side + 1) : card(feed, index, scene, side + 1))));
}

/**
 * Shows one of many players: its number, its name, its place once the game is over, and its score.
 * @param {Feed} feed
 * @param {number} index
 * @param {number} seat
 */
function line(feed, index, seat) {
  const rank = index === feed.frames.length - 1 ? feed.ending?.ranks?.[seat - 1] : undefined;
  const top = make(
    "div",
    "top",
    make("span", "number", String(seat)),
    make("span", "name", feed.seat === seat ? "You" : feed.players[seat - 1]),
    rank ? make("span", "beside", ordinal(rank)) : "",
    make("span", "score", String(feed.frames[index].scores[seat - 1])),
  );
  return make("div", `player seat-${seat}`, top, whyStopped(feed.frames.findLast((frame, move) => move <= index && frame.seat === seat)));
}

/** @param {Frame | undefined} latest the seat's latest turn */
function whyStopped(latest) {
  return latest?.stopped ? make("p", latest.fault ? "stopped fault" : "stopped", `Stopped on turn ${latest.turn}: ${latest.stopped}`) : "";
}

/**
 * @param {Feed} feed
 * @param {number} index
 * @param {Scene} scene
 * @param {number} seat
 */
function card(feed, index, scene, seat) {
  const panels = scene.panels.filter((panel) => panel.seat === seat);
  const name = make("span", "name", feed.seat === seat ? "You" : nameOf(feed, seat));
  const besides = panels.flatMap(({ beside_score }) => (beside_score ? [make("span", "beside", beside_score)] : []));
  const score = make("span", "score", String(feed.frames[index].scores[seat - 1]));
  const turns = feed.frames.slice(0, index + 1).filter((frame) => frame.seat === seat);
  const [latest, slowest] = [turns.at(-1), turns.reduce((most, frame) => Math.max(most, frame.time_ms), 0)];
  const pace = feed.has_times && latest && slowest > 0 ? ` · ${duration(latest.time_ms)}, max ${duration(slowest)}` : "";
  const rest = make("div", "rest", make("p", "quiet", `Player ${seat}${pace}`));
  for (const panel of panels) {
    const chips = panel.cards.map((chip) => make("span", chip.spent ? "spent" : "", make("b", "", chip.symbol), ` ${chip.name}`));
    rest.append(...panel.lines.map((line) => make("p", "", line)), chips.length ? make("div", "cards", ...chips) : "");
  }
  if (scene.territory) {
    const bar = rest.appendChild(make("div", "share"));
    const share = `${Math.round((100 * scene.territory.held[seat - 1]) / scene.territory.total)}%`;
    bar.style.setProperty("--share", share);
    bar.title = `${share} of the board`;
  }
  return make("div", `player seat-${seat}`, make("div", "top", name, ...besides, score), whyStopped(latest), rest);
}
