"""Tests the bot's `legal`, `play` and `result` against the referee's own games. To run it:

referee positions reversi --games 20 > positions.jsonl
python3 test_rules.py
"""

import json

from bot import Position, legal, parse_board, play, result

count = 0
with open("positions.jsonl") as lines:
    for count, case in enumerate(map(json.loads, lines), 1):
        if case["reply"] == "pass":
            continue  # The bot's `play` has no pass by choice.
        mover = "OX"[case["seat"] - 1]
        position = Position(parse_board(case["view"]["board"]), mover)
        moves = [f"{q} {r} {-q - r}" for q, r in legal(position)]
        assert sorted(moves) == sorted(case["legal"]), f"line {count}: `legal` is wrong"

        q, r, _ = map(int, case["reply"].split())
        after = play(position, (q, r))
        assert after.board == parse_board(case["next_view"]["board"]), f"line {count}: `play` is wrong"

        own, other = case["next_view"]["score"]
        lead = own - other if case["ends_game"] else None
        assert result(after, mover) == lead, f"line {count}: `result` is wrong"
assert count > 0, "positions.jsonl is empty"
print(f"All {count} positions agree.")
