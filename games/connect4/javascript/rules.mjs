// Connect Four. gridref sends one JSON object a line, and each gets one in answer.
import { createInterface } from "node:readline";

const DISCS = ["X", "O"];
const LEGEND = Object.fromEntries(DISCS.map((disc, index) => [disc, { shape: "circle", owner: index + 1, meaning: `A disc of player ${index + 1}` }]));

/** @type {string[][]} */
let board = [];

/**
 * @param {number} toMove
 * @param {number[][]} last
 */
function position(toMove, last) {
  const rows = board.map((row) => row.join(""));
  const caption = last.length ? `Player ${3 - toMove} drops a disc in column ${last[0][1]}.` : "The board is empty.";
  const shown = { view: { board: rows }, draw: { board: rows, last, caption } };
  const free = [...board[0].keys()].filter((column) => board[0][column] === ".");
  if (last.length >= 4) return { ...shown, end: { winner: 3 - toMove, reason: "four in a line" } };
  if (free.length === 0) return { ...shown, end: { winner: null, reason: "the board is full" } };
  // A row of null lets a person click anywhere in the column.
  return { ...shown, to_move: toMove, legal: free.map((column) => ({ reply: String(column), cells: [[null, column]] })) };
}

/**
 * The cells from this one on, in one direction, that hold the same disc.
 * @param {number[]} from
 * @param {number[]} step
 */
function run([row, column], [down, right]) {
  const cells = [];
  for (const disc = board[row][column]; board[row] && board[row][column] === disc; row += down, column += right) cells.push([row, column]);
  return cells;
}

/**
 * @param {number} seat
 * @param {string} reply
 */
function play(seat, reply) {
  const column = board[0].findIndex((_cell, index) => String(index) === reply);
  if (column < 0) return { malformed: `expected a column from 0 to ${board[0].length - 1}` };
  const row = board.filter((cells) => cells[column] === ".").length - 1;
  if (row < 0) return { illegal: "that column is full", cells: [[0, column]] };
  board[row][column] = DISCS[seat - 1];
  for (const [down, right] of [[0, 1], [1, 0], [1, 1], [1, -1]]) {
    const line = [...run([row, column], [down, right]), ...run([row, column], [-down, -right]).slice(1)];
    if (line.length >= 4) return position(3 - seat, line);
  }
  return position(3 - seat, [[row, column]]);
}

/** @param {{ rows: number, columns: number }} options */
function start({ rows, columns }) {
  if ([rows, columns].some((side) => side < 4 || side > 20)) return { error: "--rows and --columns are from 4 to 20" };
  board = Array.from({ length: rows }, () => Array(columns).fill("."));
  return { ...position(1, []), legend: LEGEND };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  console.log(JSON.stringify(message.type === "start" ? start(message.options) : play(message.seat, message.reply)));
});
