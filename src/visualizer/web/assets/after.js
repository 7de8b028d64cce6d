import { button, byId, fill, make } from "#dom.js";

/** What a live page offers after its game ends: rematches, and the game as files. */
export class After {
  /** The round whose files have been asked for. */
  round = -1;
  /**
   * The address of each file's copy in this page, by extension. gridref exits soon after the connection is lost, so the
   * files are fetched as soon as the game ends.
   * @type {Record<string, string | undefined>}
   */
  copies = {};

  /**
   * @param {(rematch: string) => void} wishFor
   * @param {() => void} onChange
   */
  constructor(wishFor, onChange) {
    this.wishFor = wishFor;
    this.onChange = onChange;
  }

  /** @param {Feed} feed */
  update({ after, ending, round }) {
    if (!after || !ending || round === this.round) return;
    for (const address of Object.values(this.copies)) URL.revokeObjectURL(address ?? "");
    [this.round, this.copies] = [round, {}];
    for (const extension of after.has_log ? ["jsonl", "html"] : ["html"]) void this.fetchCopy(extension, this.copies);
  }

  /**
   * @param {string} extension
   * @param {After["copies"]} copies
   */
  async fetchCopy(extension, copies) {
    try {
      const response = await fetch(`game.${extension}`);
      if (response.ok) copies[extension] = URL.createObjectURL(await response.blob());
      this.onChange();
    } catch {
      // The link then leads to gridref itself, for as long as that can be reached.
    }
  }

  /**
   * @param {Feed} feed
   * @param {boolean} isOnline
   */
  show({ after, ending, game }, isOnline) {
    byId("after").hidden = !after || !ending;
    if (!after || !ending) return;
    fill("after", [after, isOnline, isOnline || this.copies], () => {
      const { offers, wish, others_wish, has_log, left } = after;
      /** @type {(label: string, extension: string) => HTMLElement | string} */
      const save = (label, extension) => {
        const href = isOnline ? `game.${extension}` : this.copies[extension];
        return href ? Object.assign(make("a", "", label), { href, download: `${game}.${extension}` }) : "";
      };
      const saves = make("span", "saves", has_log ? save("Save the log", "jsonl") : "", save("Save the replay", "html"));
      if (!isOnline) return [saves, make("p", "quiet", "There can be no rematch while gridref is out of reach.")];
      if (left.length) return [saves, make("p", "", whoLeft(left))];
      const rematches = offers.map(([kind, label]) => button(kind === (others_wish ?? "same") ? "primary" : "", label, () => this.wishFor(kind)));
      const asked = offers.find(([kind]) => kind === others_wish)?.[1];
      const note = asked ? `Your opponent asks for: ${asked}.` : wish ? "Waiting for your opponent to agree." : "";
      return [...rematches, saves, note ? make("p", "", note) : ""];
    });
  }
}

/** @param {Seat[]} seats */
export function whoLeft(seats) {
  return seats.length > 1 ? `Players ${seats.join(", ")} have left` : `Player ${seats[0]} has left`;
}
