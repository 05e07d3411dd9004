#!/usr/bin/env python3
"""Swaps in the bimander at-most-one (Nguyen and Mai) for the actions of a `sequential` step.

The actions are put in groups of two. No group has both, and each sets some bits to its number.
"""

import sys

kept: list[str] = []
clauses: list[str] = []
steps: dict[str, list[int]] = {}
variables, is_dropped, has_dropped = 0, False, False
for line in sys.stdin:
    if line.startswith("c action "):
        _, _, variable, step, _ = line.split(" ", 4)
        steps.setdefault(step, []).append(int(variable))
        kept.append(line)
    elif line.startswith("c == "):
        is_dropped = line.startswith("c == one action ==")
        has_dropped |= is_dropped
    elif line.startswith("p "):
        variables = int(line.split()[2])
    elif not line.startswith("c") and not is_dropped:
        clauses.append(line)

for actions in steps.values() if has_dropped else []:
    width = ((len(actions) - 1) // 2).bit_length()
    for place, action in enumerate(actions):
        if place % 2:
            clauses.append(f"{-actions[place - 1]} {-action} 0\n")
        for bit in range(width):
            sign = 1 if place // 2 >> bit & 1 else -1
            clauses.append(f"{-action} {sign * (variables + 1 + bit)} 0\n")
    variables += width

sys.stdout.writelines([*kept, f"p cnf {variables} {len(clauses)}\n", *clauses])
