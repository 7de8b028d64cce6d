// A Filler player. protocol.md describes the messages. Needs Node 12.22 or later.
import { createInterface } from "node:readline";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

/** @returns {Promise<string>} the next line; the player ends when its input does */
async function nextLine() {
  const { value, done } = await lines.next();
  return done ? process.exit() : value;
}

/**
 * @typedef {object} Position
 * @property {string[]} board "." is an empty cell. A cell that is neither player's is a wall
 * @property {string[]} piece every cell but "." is solid
 * @property {string} mine the symbols of your cells
 * @property {string} theirs
 */

// To show your thinking in the visualizer: console.error("@mark 8 2 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/**
 * IMPROVE ME: return one of the legal placements, each a row and a column.
 * @param {Position} position
 * @param {number[][]} legal never empty
 * @returns {number[]}
 */
function choose(position, legal) {
  const { board } = position;
  /** @param {number[]} placement */
  const offCentre = ([row, column]) => Math.abs(row - board.length / 2) + Math.abs(column - board[0].length / 2);
  return legal.reduce((best, placement) => (offCentre(placement) < offCentre(best) ? placement : best));
}

/**
 * Every place for the piece's top left corner, which may be off the board.
 * @param {Position} position
 */
function placements({ board, piece, mine }) {
  const solid = piece.flatMap((cells, row) => [...cells].flatMap((cell, column) => (cell === "." ? [] : [[row, column]])));
  const legal = [];
  for (let top = -piece.length; top < board.length; top++) {
    for (let left = -piece[0].length; left < board[0].length; left++) {
      let overlaps = 0;
      const fits = solid.every(([row, column]) => {
        const cell = (board[top + row] || "")[left + column];
        return cell === "." || (cell !== undefined && mine.includes(cell) && ++overlaps === 1);
      });
      if (fits && overlaps === 1) legal.push([top, left]);
    }
  }
  return legal;
}

/** @param {number} count */
async function readRows(count) {
  const rows = [];
  while (rows.length < count) rows.push(await nextLine());
  return rows;
}

async function main() {
  const first = (await nextLine()).startsWith("$$$ exec p1");
  for (;;) {
    // 42 says "Plateau ROWS COLUMNS:", and 01-edu says "Anfield COLUMNS ROWS:".
    const header = await nextLine();
    const anfield = header.startsWith("Anfield");
    const height = (/** @type {string} */ line) => parseInt(line.split(" ")[anfield ? 2 : 1]);
    const board = (await readRows(height(header) + 1)).slice(1).map((line) => line.slice(line.indexOf(" ") + 1));
    const piece = await readRows(height(await nextLine()));
    const [one, two] = anfield ? ["@a", "$s"] : ["Oo", "Xx"];
    const position = { board, piece, mine: first ? one : two, theirs: first ? two : one };
    const legal = placements(position);
    const [row, column] = legal.length > 0 ? choose(position, legal) : [0, 0];
    // Only replies go to stdout. To debug, use console.error.
    console.log(anfield ? `${column} ${row}` : `${row} ${column}`);
  }
}

// After an error, Node 12 and 14 would only warn and keep running.
main().catch((error) => {
  console.error(error);
  process.exit(1);
});
