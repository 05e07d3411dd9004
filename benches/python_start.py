"""What importing the module and solving a whole game add to the start of Python.

Run it with the Python into which the package is installed.
"""

import statistics
import subprocess
import sys
import time

RUNS = 101
PROGRAMS = {
    "`python -c pass`": "pass",
    "Import": "from solitaire import *",
    "Import, and solve vacancy 37": (
        "from solitaire import *; game = Solitaire(); game.set_complement_configuration([37]); "
        "assert len(game.generated_sequence_of_jumps()) == 35"
    ),
}


def milliseconds(program: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True)
    return (time.perf_counter() - began) * 1e3


def main() -> None:
    # The programs take turns, so that a change in the machine's load falls on all alike.
    rounds = [[milliseconds(program) for program in PROGRAMS.values()] for _ in range(RUNS)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    print("| Program | Whole process | Added |\n| --- | --- | --- |")
    for name, median in zip(PROGRAMS, medians):
        print(f"| {name} | {median:.1f} ms | {median - medians[0]:.1f} ms |")


if __name__ == "__main__":
    main()
