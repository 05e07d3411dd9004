"""What a small solve costs in Python beyond what it costs in Rust, where `plan batch` answers it.

Run it with the Python into which the package is installed, and give it the path of `plan`.
"""

import json
import statistics
import subprocess
import sys
import time

import pegplan

ROUNDS, CALLS = 15, 1000
REQUESTS = {
    "Four pegs to one": {"start": [35, 45, 34, 44], "goal": [23]},
    "The French central game, impossible": {"vacant": [44], "goal": [44]},
    "Eight queens": {"domain": "queens", "n": 8},
}


def in_python(request: dict[str, object]) -> float:
    began = time.perf_counter()
    for _ in range(CALLS):
        pegplan.solve(**request)
    return time.perf_counter() - began


def in_batch(plan: str, lines: str) -> float:
    began = time.perf_counter()
    subprocess.run([plan, "batch"], input=lines, text=True, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main(plan: str) -> None:
    print("| Request | Python | Rust | Added |\n| --- | --- | --- | --- |")
    for name, request in REQUESTS.items():
        lines = f"{json.dumps(request)}\n" * CALLS
        # The two take turns, so that a change in the machine's load falls on both alike.
        rounds = [
            (in_python(request), in_batch(plan, lines) - in_batch(plan, "")) for _ in range(ROUNDS)
        ]
        python, rust = (statistics.median(times) / CALLS * 1e3 for times in zip(*rounds))
        print(f"| {name} | {python:.3f} ms | {rust:.3f} ms | {python - rust:.3f} ms |")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "plan")
