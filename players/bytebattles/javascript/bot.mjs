// A ByteBattles player. protocol.md describes the messages. Needs Node 12.22 or later.
import { createInterface } from "node:readline";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

/** @returns {Promise<string>} the next line; the player ends when its input does */
async function nextLine() {
  const { value, done } = await lines.next();
  return done ? process.exit() : value;
}

const DIRECTIONS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };

/** @typedef {{ name: string, identity: string, row: number, column: number, step: number, isRevealed: boolean }} Link */
/** @typedef {{ link: Link, direction: string }} Move */

/**
 * @typedef {object} Position
 * @property {string} forward "down" for player 1, and "up" for player 2
 * @property {string[]} board
 * @property {Link[]} mine your links that are still on the board
 * @property {Link[]} theirs a hidden one has the identity "?"
 * @property {number[]} data how many you have downloaded, and then the enemy
 * @property {number[]} viruses
 * @property {Map<number, string>} cards the letter of each card that is ready, by its number
 * @property {string} enemyPlayed the letters of the cards that the enemy has played
 * @property {boolean} mayPlayCard
 */

// To show your thinking in the visualizer: console.error("@mark 3 4 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/**
 * IMPROVE ME: return a reply. This runs its data forward, and plays no card.
 * @param {Position} position
 * @returns {string}
 */
function choose(position) {
  /** @param {Move} move */
  const merit = ({ link, direction }) => 2 * Number(direction === position.forward) + Number(link.identity.startsWith("D"));
  const { link, direction } = legalMoves(position).reduce((best, move) => (merit(move) > merit(best) ? move : best));
  return `move ${link.name} ${direction}`;
}

/**
 * @param {Position} position
 * @returns {Move[]}
 */
function legalMoves({ board, mine, forward }) {
  const home = forward === "down" ? 0 : 7;
  return mine.flatMap((link) =>
    Object.entries(DIRECTIONS).flatMap(([direction, [down, right]]) => {
      const row = link.row + down * link.step;
      const cell = (board[row] || "")[link.column + right * link.step];
      const blocked = cell === "X" || (cell === "S" && row === home) || mine.some(({ name }) => name === cell);
      return (cell === undefined ? direction === forward : !blocked) ? [{ link, direction }] : [];
    }),
  );
}

/**
 * @param {string} forward
 * @returns {Position}
 */
function emptyPosition(forward) {
  return { forward, board: [], mine: [], theirs: [], data: [], viruses: [], cards: new Map(), enemyPlayed: "", mayPlayCard: false };
}

async function main() {
  let position = emptyPosition("down");
  // Only replies go to stdout. To debug, use console.error.
  for (;;) {
    const [keyword, ...values] = (await nextLine()).split(" ");
    if (keyword === "seat") {
      position.forward = values[0] === "1" ? "down" : "up";
    } else if (keyword === "score" || keyword === "viruses") {
      position[keyword === "score" ? "data" : keyword] = values.slice(0, 2).map(Number);
    } else if (keyword === "link" && values[2] !== "-1") {
      const [row, column, step] = values.slice(2, 5).map(Number);
      const side = values[0] >= "a" === (position.forward === "down") ? position.mine : position.theirs;
      side.push({ name: values[0], identity: values[1], row, column, step, isRevealed: values[5] === "revealed" });
    } else if (keyword === "card" && values[2] === "ready") {
      position.cards.set(Number(values[0]), values[1]);
    } else if (keyword === "enemy-cards") {
      position.enemyPlayed = values[1].replace("-", "");
    } else if (keyword === "board") {
      while (position.board.length < Number(values[0])) position.board.push(await nextLine());
    } else if (keyword === "go" && values[0] === "links") {
      console.log("random");
    } else if (keyword === "go" && values[0] === "cards") {
      console.log("LFDSP");
    } else if (keyword === "go") {
      position.mayPlayCard = values[0] === "turn";
      console.log(choose(position));
      position = emptyPosition(position.forward);
    }
  }
}

// After an error, Node 12 and 14 would only warn and keep running.
main().catch((error) => {
  console.error(error);
  process.exit(1);
});
