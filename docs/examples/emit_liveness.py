#!/usr/bin/env python3
"""A worklist solver for live variables that prints its steps as a Fixscope trace.

    python3 emit_liveness.py > liveness.jsonl && fixscope liveness.jsonl

With --forget it leaves out a wake-up, so that you can see Fixscope find that fault.
"""

import json
import sys

# name: (lines, variables read before they are written, variables written, successors)
BLOCKS: dict[str, tuple[list[str], set[str], set[str], list[str]]] = {
    "entry": (["i = 0", "sum = 0"], set(), {"i", "sum"}, ["test"]),
    "test": (["if i < n"], {"i", "n"}, set(), ["body", "done"]),
    "body": (["sum = sum + i", "i = i + 1"], {"i", "sum"}, {"i", "sum"}, ["test"]),
    "done": (["return sum"], {"sum"}, set(), []),
}


def emit(**record: object) -> None:
    print(json.dumps(record, default=sorted))


def main() -> None:
    print(json.dumps({"fixscope-trace": 1, "analysis": "live-variables"}))
    for name, (lines, _, _, successors) in BLOCKS.items():
        emit(block=name, lines=lines, next=successors)
    emit(lattice="variables", order="subset")

    live_in: dict[str, set[str]] = {name: set() for name in BLOCKS}
    worklist = list(reversed(BLOCKS))
    emit(queue=worklist)
    while worklist:
        name = worklist.pop(0)
        _, used, written, successors = BLOCKS[name]
        live_out = {variable for successor in successors for variable in live_in[successor]}
        before, live_in[name] = live_in[name], used | (live_out - written)
        woken = [other for other in BLOCKS if name in BLOCKS[other][3] and other not in worklist]
        if live_in[name] == before or "--forget" in sys.argv:
            woken = []
        worklist += woken
        emit(
            step=name,
            read=[f"{successor} in" for successor in successors],
            set={f"{name} out": live_out, f"{name} in": live_in[name]},
            queue=woken,
        )
    emit(end="fixpoint")


main()
