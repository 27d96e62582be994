#!/usr/bin/env python3
"""Time Fixscope beside its peers, and beside itself on smaller modules. Prints Markdown.

Each ratio is our wall time over the other's, so lower is better. Without a corpus, generated
modules stand in for the real ones.
"""

import argparse
import gzip
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from measure import Cost, Failed, Stopwatch, print_heading, print_row
from modules import SHAPES

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "resources/examples"


@dataclass(frozen=True)
class Format:
    analyses: tuple[str, ...]
    example: str
    stand_in: str
    # Files of the corpus, from the smallest up.
    ladder: tuple[str, ...]


FORMATS = {
    "spirv": Format(
        ("ccp", "divergence"),
        "optimistic-loop.spvasm",
        "diamonds.spvasm",
        (
            "real/vkbasalt-deband-ssa.spv",
            "real/ggml-soft_max_f32.spv",
            "real/three-physical-24lights-inlined.spv",
            "real/three-physical-112lights-inlined.spv",
        ),
    ),
    "hlo": Format(
        ("liveness", "dataflow"),
        "dead-loop-state.hlo",
        "chain.hlo",
        (
            "real/transformer-001l.before.hlo",
            "real/transformer-136l.lowered.hlo.gz",
            "real/transformer-048l.compiled.hlo.gz",
        ),
    ),
    "mlir": Format(
        ("side-effects",),
        "side-effect-order.mlir",
        "islands.mlir",
        ("real/mlp-adam-executor.mlir", "real/resnet50-adam-executor.mlir"),
    ),
    "llvm": Format(
        ("ccp",), "dead-branch.ll", "diamonds.ll", ("zlib-gzlog.ll", "stb-media-large.ll")
    ),
}


@dataclass
class Bench:
    program: Path
    corpus: Path
    scratch: Path
    size: int
    peers: dict[str, str | None]
    time: Stopwatch
    failures: list[str] = field(default_factory=list)

    def generate(self, file: str, size: int) -> Path:
        path = self.scratch / f"{size}-{file}"
        if not path.exists():
            shape = next(shape for shape in SHAPES if shape.file == file)
            with path.open("w") as text:
                text.writelines(line + "\n" for line in shape.lines(size))
        return path

    def ladder(self, name: str) -> list[Path]:
        """Uncompressed and, for SPIR-V, assembled, as the peers need them."""
        form = FORMATS[name]
        paths = [self.corpus / name / file for file in form.ladder]
        if not all(path.exists() for path in paths):
            paths = [self.generate(form.stand_in, self.size // share) for share in (100, 10, 1)]
        return [self.as_peers_read(path) for path in paths]

    def as_peers_read(self, path: Path) -> Path:
        if path.suffix == ".gz":
            plain = self.scratch / path.stem
            with gzip.open(path) as packed, plain.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            return plain
        if path.suffix == ".spvasm" and (assembler := self.peers["spirv-as"]):
            self.time.once([assembler, path, "-o", path.with_suffix(".spv")], Path(os.devnull))
            return path.with_suffix(".spv")
        return path

    def as_xla_reads(self, path: Path) -> Path:
        """The peer's XLA is older than the corpus, which comes with a script that bridges that."""
        converter = self.corpus.parent / "peers/xla/expect.py"
        plain = self.scratch / f"plain-{path.name}"
        if not converter.exists():
            return path
        if not plain.exists():
            self.time.once([converter, "--plain", path], plain)
        return plain

    def solve(self, path: Path, analysis: str, rules: str = "default") -> Cost:
        return self.time(self.program, "solve", path, "-a", analysis, "--rules", rules, "--quiet")

    def picture(self, path: Path) -> Cost:
        return self.time(self.program, path, "--screenshot", self.scratch / "window.png")

    def reported(self, *command: str | Path) -> tuple[dict[str, float], float]:
        """The NAME VALUE pairs that a program prints of its own times, and its peak memory."""
        answer = self.scratch / "answer.txt"
        cost = self.time.once(command, answer)
        if cost.timed_out:
            raise Failed(f"{Path(command[0]).name} did not finish; raise --limit")
        words = answer.read_text().split()
        return dict(zip(words[::2], map(float, words[1::2]))), cost.megabytes

    @contextmanager
    def row(self, work: str) -> Iterator[None]:
        try:
            yield
        except Failed as failure:
            self.failures.append(f"{work}: {failure}")


def peer_of(bench: Bench, name: str, path: Path, analysis: str) -> tuple[str, Cost | None, float]:
    """What `solve` is measured against, what that costs, and the highest ratio that will do."""
    is_small = path.stat().st_size < 100_000
    if name == "spirv" and (tool := bench.peers["spirv-opt"]):
        cost = bench.time(tool, "--ccp", "--skip-validation", path, "-o", os.devnull)
        return "spirv-opt --ccp", cost, 1 if is_small else 0.1
    if name == "llvm" and (tool := bench.peers["opt"]):
        cost = bench.time(tool, "-disable-verify", "-disable-output", path)
        return "opt, parsing only", cost, 1.3
    # These two take longer to load than to work, so they time themselves, by one clock.
    if name == "hlo" and (tool := bench.peers["xla"]):
        times, megabytes = bench.reported(tool, "--time", bench.as_xla_reads(path))
        total = times["parse_ms"] + times[f"{analysis}_ms"]
        return "XLA, in process", Cost(total, total, megabytes), 0.1
    if name == "mlir" and (tool := bench.peers["tensorflow"]):
        times, _ = bench.reported(tool, "--time", path)
        return "MLIR's parser, in process", Cost(times["parse_ms"], times["parse_ms"], 0), 1.3
    return "missing", None, 0


def against_peers(bench: Bench) -> None:
    print_heading("Solving, against the peers", "peer")
    for name, form in FORMATS.items():
        paths = bench.ladder(name)
        for path in paths:
            for analysis in form.analyses:
                work = f"{analysis} {path.name}"
                with bench.row(work):
                    peer, theirs, most = "failed", None, 0.0
                    ours = bench.solve(path, analysis, "upstream")
                    with bench.row(work):
                        peer, theirs, most = peer_of(bench, name, path, analysis)
                    # On a small module a whole process cannot race a call within one.
                    is_fair = name == "spirv" or path.stat().st_size > 1_000_000
                    print_row(work, ours, peer, theirs, most if is_fair else None)


def against_upstream_rules(bench: Bench) -> None:
    print_heading("Default rules", "against")
    for name, form in FORMATS.items():
        path = bench.ladder(name)[-1]
        for analysis in form.analyses:
            with bench.row(work := f"{analysis} {path.name}"):
                upstream = bench.solve(path, analysis, "upstream")
                print_row(work, bench.solve(path, analysis), "upstream rules", upstream, 3)


def whole_graph_by_dot(bench: Bench, name: str, path: Path) -> Cost | None:
    graph = bench.scratch / "peer.dot"
    dot, drawer = bench.peers["dot"], bench.peers["spirv-cfg" if name == "spirv" else "xla"]
    if not dot or not drawer:
        return None
    if name == "spirv":
        bench.time.once([drawer, path, "-o", "-"], graph)
    else:
        bench.time.once([drawer, "--dot", bench.as_xla_reads(path)], graph)
    return bench.time(dot, "-Tsvg", graph)


def pictures(bench: Bench) -> None:
    print_heading("Pictures", "against")
    for name, path in (("spirv", bench.ladder("spirv")[1]), ("hlo", bench.ladder("hlo")[0])):
        with bench.row(path.name):
            dot = whole_graph_by_dot(bench, name, path)
            peer = "dot -Tsvg" if dot else "missing"
            print_row(f"first picture {path.name}", bench.picture(path), peer, dot, 0.05)
            whole = bench.time(
                bench.program, "render", path, "--expand-all", "-o", bench.scratch / "all.svg"
            )
            print_row(f"render --expand-all {path.name}", whole, peer, dot, 0.1)
    for name, form in FORMATS.items():
        path = bench.ladder(name)[-1]
        with bench.row(work := f"first picture {path.name}"):
            smallest = bench.picture(EXAMPLES / form.example)
            print_row(work, bench.picture(path), form.example, smallest, 5)


def frames(bench: Bench) -> None:
    print_heading("Frames, at the 99th percentile", "against")
    driver = bench.program.with_name("fixscope-frames")
    for form in FORMATS.values():
        with bench.row(form.stand_in):
            small, _ = bench.reported(driver, bench.generate(form.stand_in, 1000))
            large, _ = bench.reported(driver, bench.generate(form.stand_in, bench.size))
            for action in (name for name in large if not name.endswith("-cpu")):
                ours, theirs = (Cost(ms[action], ms[f"{action}-cpu"], 0) for ms in (large, small))
                print_row(f"{action} {bench.size}-{form.stand_in}", ours, "1,000", theirs, 2)


def commands(bench: Bench) -> None:
    print_heading("Other commands", "against")
    session, trace = bench.scratch / "saved.fixscope", bench.scratch / "saved.jsonl"
    for name, form in FORMATS.items():
        path = bench.ladder(name)[-1]
        runs: list[tuple[str, list[str | Path]]] = [
            ("print the facts", ["solve", path, "--format", "tsv"]),
            ("compare", ["compare", path, "--against-rules", "upstream"]),
            ("save", ["save", path, "-o", session]),
            ("open the session", ["solve", session, "--quiet"]),
            ("export the trace", ["trace", path]),
            ("import the trace", ["solve", trace, "--quiet"]),
        ]
        if name == "llvm":
            script = str(ROOT / "resources/scripts/signs.js")
            for analysis in ("live-variables", "reaching-definitions", "intervals", script):
                runs.append((Path(analysis).name, ["solve", path, "-a", analysis, "--quiet"]))
        else:
            runs.append(("lint", ["lint", path]))
        if name == "spirv":
            runs.append(("fold", ["fold", path, "-o", bench.scratch / "folded.spv"]))
        with bench.row(path.name):
            solving = bench.solve(path, form.analyses[0])
            for title, arguments in runs:
                with bench.row(work := f"{title} {path.name}"):
                    output = trace if arguments[0] == "trace" else Path(os.devnull)
                    cost = bench.time(bench.program, *arguments, output=output)
                    print_row(work, cost, "solve", solving, None)


def growth(bench: Bench) -> None:
    print_heading("Growth: ten times the input, in awkward shapes", "against")
    for shape in SHAPES:
        small, large = (bench.generate(shape.file, bench.size * times) for times in (1, 10))
        for analysis in shape.analyses:
            with bench.row(work := f"{analysis} {large.name}"):
                tenth = bench.solve(small, analysis)
                print_row(work, bench.solve(large, analysis), "a tenth", tenth, 20)
        large.unlink()


SECTIONS: dict[str, Callable[[Bench], None]] = {
    "peers": against_peers,
    "rules": against_upstream_rules,
    "pictures": pictures,
    "frames": frames,
    "commands": commands,
    "growth": growth,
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
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--limit", type=float, default=60, help="seconds for one process")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(sorted(unknown))}")

    tools = {name: name for name in ("spirv-opt", "spirv-as", "spirv-cfg", "dot")}
    tools |= {"opt": "opt-19", "xla": options.xla_peer, "tensorflow": options.tensorflow_peer}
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
