// Tests the bot's `legal`, `play` and `result` against the referee's own games. To run it:
//
// referee positions reversi --games 20 > positions.jsonl
// node test_rules.mjs
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { legal, parseBoard, play, result } from "./bot.mjs";

const lines = readFileSync("positions.jsonl", "utf8").trim().split("\n");
lines.forEach((line, index) => {
  const { seat, view, legal: listed, reply, next_view: next, ends_game: endsGame } = JSON.parse(line);
  if (reply === "pass") return; // The bot's `play` has no pass by choice.
  const position = { board: parseBoard(view.board), mover: "OX"[seat - 1] };
  const moves = legal(position).map(({ q, r }) => `${q} ${r} ${-q - r}`);
  assert.deepStrictEqual(moves.sort(), listed.sort(), `line ${index + 1}: legal is wrong`);

  const [q, r] = reply.split(" ").map(Number);
  const after = play(position, { q, r });
  assert.deepStrictEqual(after.board, parseBoard(next.board), `line ${index + 1}: play is wrong`);

  const lead = endsGame ? next.score[0] - next.score[1] : null;
  assert.strictEqual(result(after, position.mover), lead, `line ${index + 1}: result is wrong`);
});
console.log(`All ${lines.length} positions agree.`);
