"""A Planet Wars bot that never sends a ship."""

import sys

for line in sys.stdin:
    if line.strip() == "go":
        print("go", flush=True)
