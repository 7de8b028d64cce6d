// A Reversi player. protocol.md describes the messages. Needs Node 12.22 or later.
import { createInterface } from "node:readline";

const DIRECTIONS = [[1, 0], [1, -1], [0, -1], [-1, 0], [-1, 1], [0, 1]];

/** @typedef {{ q: number, r: number }} Hex A cell. The third coordinate is -q - r. */

/**
 * @typedef {object} Position
 * @property {string[][]} board "O", "X", or "_" for an empty cell. Read it with `cell`
 * @property {string} mover the symbol of the player whose turn it is
 */

// To show your thinking in the visualizer: console.error("@mark 1 -2 1 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/**
 * IMPROVE ME: return one of the legal moves. To look ahead, use `legal`, `play` and `result`.
 * @param {Position} position
 * @returns {Hex}
 */
function choose(position) {
  const gain = (/** @type {Hex} */ move) => flips(position, move).length;
  return legal(position).reduce((best, move) => (gain(move) > gain(best) ? move : best));
}

const other = (/** @type {string} */ player) => (player === "O" ? "X" : "O");

/**
 * What is in a cell. Off the board it is " " or undefined.
 * @param {string[][]} board
 * @param {Hex} hex
 */
function cell(board, { q, r }) {
  const radius = (board.length - 1) / 2;
  return (board[r + radius] || [])[q + radius];
}

/**
 * The discs that a move on an empty cell would flip.
 * @param {Position} position
 * @param {Hex} move
 */
function flips({ board, mover }, { q, r }) {
  return DIRECTIONS.flatMap(([dq, dr]) => {
    const run = [];
    let at = { q: q + dq, r: r + dr };
    for (; cell(board, at) === other(mover); at = { q: at.q + dq, r: at.r + dr }) run.push(at);
    return cell(board, at) === mover ? run : [];
  });
}

/**
 * The mover's moves. There is at least one, unless the game is over.
 * @param {Position} position
 */
export function legal(position) {
  const radius = (position.board.length - 1) / 2;
  const hexes = position.board.flatMap((cells, row) => cells.map((_, column) => ({ q: column - radius, r: row - radius })));
  return hexes.filter((hex) => cell(position.board, hex) === "_" && flips(position, hex).length > 0);
}

/**
 * The position after a legal move. If the other player has no move there, the mover goes again.
 * @param {Position} position
 * @param {Hex} move
 * @returns {Position}
 */
export function play(position, move) {
  const board = position.board.map((cells) => [...cells]);
  const radius = (board.length - 1) / 2;
  for (const { q, r } of [move, ...flips(position, move)]) board[r + radius][q + radius] = position.mover;
  const after = { board, mover: other(position.mover) };
  return legal(after).length > 0 ? after : { board, mover: position.mover };
}

/**
 * By how many discs `player` has won. It is negative for a loss, and null until the game is over.
 * @param {Position} position
 * @param {string} player
 */
export function result(position, player) {
  const discs = (/** @type {string} */ symbol) => position.board.flat().filter((held) => held === symbol).length;
  return legal(position).length > 0 ? null : discs(player) - discs(other(player));
}

/** @param {string[]} rows the board as the referee writes it */
export function parseBoard(rows) {
  const radius = (rows.length - 1) / 2;
  return rows.map((text, row) => [...Array(Math.max(0, radius - row)).fill(" "), ...text.trim().split(" ")]);
}

async function main() {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  /** @returns {Promise<string>} the next line; the player ends when its input does */
  const nextLine = () => lines.next().then(({ value, done }) => (done ? process.exit() : value));
  /** @type {Position} */
  const position = { board: [], mover: "" };
  for (;;) {
    const [keyword, ...values] = (await nextLine()).split(" ");
    if (keyword === "symbols") {
      position.mover = values[0];
    } else if (keyword === "board") {
      const rows = [];
      while (rows.length < Number(values[0])) rows.push(await nextLine());
      position.board = parseBoard(rows);
    } else if (keyword === "go") {
      const { q, r } = choose(position);
      // Only replies go to stdout. To debug, use console.error.
      console.log(`${q} ${r} ${-q - r}`);
    }
  }
}

// The test imports this file, and must not start the player.
if (!process.argv[1].endsWith("test_rules.mjs")) {
  // After an error, Node 12 and 14 would only warn and keep running.
  main().catch((error) => {
    console.error(error);
    process.exit(1);
  });
}
