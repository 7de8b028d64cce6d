import { button, byId, fill, make } from "#dom.js";

/**
 * Shows the rematch buttons and download links that a live page offers after its game ends.
 * @param {Feed} feed
 * @param {boolean} isOnline
 * @param {(rematch: string) => void} wishFor
 */
export function showAfter({ after, ending, game }, isOnline, wishFor) {
  byId("after").hidden = !after || !ending;
  if (!after || !ending) return;
  fill("after", [after, isOnline], () => {
    if (!isOnline) return [make("p", "quiet", "gridref cannot be reached, so this game can only be watched.")];
    const { offers, wish, others_wish, has_log } = after;
    const rematches = offers.map(([kind, label]) => button(kind === (others_wish ?? "same") ? "primary" : "", label, () => wishFor(kind)));
    /** @type {(label: string, extension: string) => HTMLElement} */
    const save = (label, extension) => Object.assign(make("a", "", label), { href: `game.${extension}`, download: `${game}.${extension}` });
    const asked = offers.find(([kind]) => kind === others_wish)?.[1];
    const note = asked ? `Your opponent asks for: ${asked}.` : wish ? "Waiting for your opponent to agree." : "";
    return [...rematches, make("span", "saves", has_log ? save("Save the log", "jsonl") : "", save("Save the replay", "html")), note ? make("p", "", note) : ""];
  });
}
