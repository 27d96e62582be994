"""The sections of the benchmark that time the command line."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from measure import Command, Cost, peak_megabytes, print_heading, print_row
from modules import SHAPES
from workload import FORMATS, ROOT, Bench


@dataclass(frozen=True)
class Peer:
    name: str
    command: Command
    # The highest ratios that meet the targets.
    most: float | None
    most_memory: float | None = None
    # For a peer that takes longer to load than to work: which of the times that it prints count.
    reports: tuple[str, ...] = ()


def peers_of(bench: Bench, name: str, path: Path, analysis: str) -> list[Peer]:
    tools = bench.peers
    size = path.stat().st_size

    def if_large(most: float) -> float | None:
        return most if size > 1_000_000 else None

    peers = []
    if name == "spirv" and (tool := tools["spirv-opt"]):
        command: Command = [tool, "--ccp", "--skip-validation", path, "-o", os.devnull]
        most = 1 if size < 100_000 else if_large(0.1)
        peers.append(Peer("spirv-opt --ccp", command, most, if_large(0.5)))
    if name == "hlo" and (tool := tools["xla"]):
        command = [tool, "--time", bench.as_xla_reads(path)]
        # Memory is held to what XLA takes for the dataflow that it builds on.
        reports = ("parse_ms", "liveness_ms" if analysis == "liveness" else "dataflow_ms")
        peers.append(Peer("XLA, in process", command, if_large(0.1), if_large(0.5), reports))
    if name == "mlir" and (tool := tools["tensorflow"]):
        command = [tool, "--time", path]
        peers.append(Peer("TensorFlow's parser, in process", command, None, None, ("parse_ms",)))
    if name == "mlir" and (parser := bench.program.with_name("fixscope-parse-mlir")).exists():
        peers.append(Peer("MLIR's parser alone", [parser, path], if_large(1.3), if_large(1.3)))
    if name == "llvm" and (tool := tools["opt"]):
        peers.append(Peer("opt -passes=sccp", [tool, "-passes=sccp", "-disable-output", path], None))
        command = [tool, "-disable-verify", "-disable-output", path]
        peers.append(Peer("opt, parsing only", command, if_large(1.3), if_large(1.3)))
    return peers


def run_peer(bench: Bench, peer: Peer) -> Cost:
    if not peer.reports:
        return bench.time.once(peer.command)
    times, megabytes = bench.reported(*peer.command)
    total = sum(times[name] for name in peer.reports)
    return Cost(total, total, megabytes)


def race_peers(bench: Bench, name: str, path: Path, analysis: str) -> None:
    work = f"{analysis} {path.name}"
    solving = bench.solving(path, analysis, "upstream")
    peers = peers_of(bench, name, path, analysis)
    with bench.row(work):
        runners: list[Callable[[], Cost]] = [partial(run_peer, bench, peer) for peer in peers]
        ours, *others = bench.time.race(partial(bench.time.once, solving), *runners)
        ours = replace(ours, megabytes=peak_megabytes(solving))
        for peer, theirs in zip(peers, others):
            theirs = replace(theirs, megabytes=peak_megabytes(peer.command))
            print_row(work, ours, peer.name, theirs, peer.most, peer.most_memory)
        if not peers:
            print_row(work, ours, "missing", None, None)


def against_peers(bench: Bench) -> None:
    print_heading("Solving, against the peers", "peer")
    for name, form in FORMATS.items():
        for path in bench.ladder(name):
            for analysis in form.analyses:
                race_peers(bench, name, path, analysis)


def against_upstream_rules(bench: Bench) -> None:
    print_heading("Default rules", "against")
    for name, form in FORMATS.items():
        for path in bench.ladder(name)[1:]:
            for analysis in form.analyses:
                with bench.row(work := f"{analysis} {path.name}"):
                    default, upstream = bench.time.race(
                        partial(bench.time.once, bench.solving(path, analysis)),
                        partial(bench.time.once, bench.solving(path, analysis, "upstream")),
                    )
                    print_row(work, default, "upstream rules", upstream, 3)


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
