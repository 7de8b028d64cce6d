import { duration, fill, make } from "#dom.js";

/**
 * Returns a seat's name. If both players have the same name, as two people do, the seat's number is used.
 * @param {Feed} feed
 * @param {number} seat
 */
export function nameOf({ players }, seat) {
  return players[0] === players[1] ? `Player ${seat}` : (players[seat - 1] ?? "the referee");
}

/**
 * @param {Feed} feed
 * @param {number} index
 * @param {Scene} scene
 */
export function showPlayers(feed, index, scene) {
  const content = [feed.round, index, feed.frames[index], feed.seat, scene.panels];
  fill("players", content, () => feed.players.map((_name, side) => card(feed, index, scene, side + 1)));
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
  const stopped = latest?.stopped ? make("p", latest.fault ? "stopped fault" : "stopped", `Stopped on turn ${latest.turn}: ${latest.stopped}`) : "";
  return make("div", `player seat-${seat}`, make("div", "top", name, ...besides, score), stopped, rest);
}
