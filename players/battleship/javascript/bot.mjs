// A Battleship player. protocol.md describes the messages. Needs Node 12.22 or later.
import { createInterface } from "node:readline";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

/** @returns {Promise<string>} the next line; the player ends when its input does */
async function nextLine() {
  const { value, done } = await lines.next();
  return done ? process.exit() : value;
}

/**
 * @typedef {object} Position
 * @property {string[]} own "." is water and "#" a ship. The enemy's shots are marked as in `enemy`
 * @property {string[]} enemy "." is unknown, "o" a miss, "x" a hit and "*" a sunk ship
 * @property {number[]} fleet the sizes of each side's ships
 */

// To show your thinking in the visualizer: console.error("@mark 4 7 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/**
 * IMPROVE ME: return the row and the column to fire at, counted from 1.
 * @param {Position} position
 * @returns {number[]}
 */
function choose(position) {
  const unknown = position.enemy.flatMap((cells, row) =>
    [...cells].flatMap((cell, column) => (cell === "." ? [[row + 1, column + 1]] : [])),
  );
  return unknown.find(([row, column]) => (row + column) % 2 === 0) || unknown[0];
}

async function main() {
  /** @type {Position} */
  const position = { own: [], enemy: [], fleet: [] };
  for (;;) {
    const [keyword, ...values] = (await nextLine()).split(" ");
    if (keyword === "fleet") {
      position.fleet = values.map(Number);
    } else if (keyword === "own" || keyword === "enemy") {
      position[keyword] = [];
      while (position[keyword].length < Number(values[0])) position[keyword].push(await nextLine());
    } else if (keyword === "go") {
      // "random" has the referee place the fleet. Only replies go to stdout; debug with console.error.
      console.log(values[0] === "place" ? "random" : choose(position).join(" "));
    }
  }
}

// After an error, Node 12 and 14 would only warn and keep running.
main().catch((error) => {
  console.error(error);
  process.exit(1);
});
