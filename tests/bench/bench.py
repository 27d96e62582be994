#!/usr/bin/env python3
"""Time Fixscope beside its peers, and beside itself on smaller modules. Prints Markdown.

Each ratio is our wall time over the other's, so lower is better. Without a corpus, generated
modules stand in for the real ones.
"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import solving
import sources
import window
from measure import Stopwatch
from workload import ROOT, Bench

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "peers": solving.against_peers,
    "rules": solving.against_upstream_rules,
    "commands": solving.commands,
    "sources": sources.sources,
    "growth": solving.growth,
    "pictures": window.pictures,
    "results": window.results,
    "frames": window.frames,
    "waits": window.waits,
    "tidiness": window.tidiness,
}


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.machine())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"default: {' '.join(SECTIONS)}")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/fixscope")
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared/corpus")
    parser.add_argument("--xla-peer", default="xla_peer", help="a driver of XLA's analyses")
    parser.add_argument("--tensorflow-peer", default="tf_side_effects", help="one of TensorFlow's")
    parser.add_argument("--size", type=int, default=100_000, help="of a large generated module")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--limit", type=float, default=60, help="seconds for one process")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(sorted(unknown))}")

    tools = {name: name for name in ("spirv-opt", "spirv-as", "spirv-cfg", "dot")}
    tools |= {"opt": "opt-22", "xla": options.xla_peer, "tensorflow": options.tensorflow_peer}
    peers = {name: shutil.which(tool) for name, tool in tools.items()}
    print(f"{processor()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
    print("Modules:", "the corpus." if options.corpus.is_dir() else "generated, with no corpus.")
    print("Missing peers:", ", ".join(tools[name] for name in tools if not peers[name]) or "none")
    with tempfile.TemporaryDirectory(prefix="fixscope-bench-") as scratch:
        stopwatch = Stopwatch(options.repeats, options.limit)
        bench = Bench(
            options.program, options.corpus, Path(scratch), options.size, peers, stopwatch
        )
        for section in options.sections or SECTIONS:
            SECTIONS[section](bench)
    for failure in bench.failures:
        print(f"bench: {failure}", file=sys.stderr)
    return 1 if bench.failures else 0


if __name__ == "__main__":
    sys.exit(main())
