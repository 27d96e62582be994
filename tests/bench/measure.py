"""Times whole processes, and prints tables of the results."""

import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    """Medians. Memory never reads below that of this script, from which the process is forked."""

    wall_ms: float
    cpu_ms: float
    megabytes: float
    timed_out: bool = False


class Failed(Exception):
    """A command refused its input, so its time would mean nothing."""


@dataclass(frozen=True)
class Stopwatch:
    repeats: int
    limit_seconds: float

    def once(self, command: Command, output: Path) -> Cost:
        with output.open("wb") as sink, tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=sink, stderr=errors)
            deadline = threading.Timer(self.limit_seconds, process.kill)
            deadline.start()
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            deadline.cancel()
            timed_out = wall >= self.limit_seconds
            # Status 1 from lint or compare only says that it found something.
            allowed = (0, 1) if command[1] in ("lint", "compare") else (0,)
            if process.returncode not in allowed and not timed_out:
                errors.seek(0)
                message = errors.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
                raise Failed(f"{Path(command[0]).name} exited with {process.returncode}: {message}")
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(1000 * wall, 1000 * cpu, usage.ru_maxrss / 1024, timed_out)

    def __call__(self, *command: str | Path, output: Path = Path(os.devnull)) -> Cost:
        """A command that takes seconds is run once: noise is a small part of it."""
        costs = [self.once(command, output)]
        while len(costs) < self.repeats and costs[0].wall_ms < 2000:
            costs.append(self.once(command, output))
        return Cost(
            statistics.median(cost.wall_ms for cost in costs),
            statistics.median(cost.cpu_ms for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
            costs[0].timed_out,
        )


def print_heading(title: str, other: str) -> None:
    print(f"\n## {title}\n")
    print(f"| work | ms | CPU ms | MB | {other} | ms | CPU ms | MB | ratio | CPU ratio | target |")
    print("|---|--:|--:|--:|---|--:|--:|--:|--:|--:|---|")


def cells(cost: Cost) -> str:
    memory = f"{cost.megabytes:.0f}" if cost.megabytes else ""
    return f"{'>' * cost.timed_out}{cost.wall_ms:.1f} | {cost.cpu_ms:.1f} | {memory}"


def print_row(work: str, ours: Cost, other: str, theirs: Cost | None, most: float | None) -> None:
    """The ratio is ours over theirs, and `most` is the highest that meets the target."""
    if theirs is None:
        print(f"| {work} | {cells(ours)} | {other} | | | | | | |", flush=True)
        return
    ratio = ours.wall_ms / theirs.wall_ms
    is_met = most is not None and ratio <= most and not ours.timed_out
    verdict = "" if most is None else f"{most:g}: {'met' if is_met else 'MISSED'}"
    print(
        f"| {work} | {cells(ours)} | {other} | {cells(theirs)} | {ratio:.2f} "
        f"| {ours.cpu_ms / max(theirs.cpu_ms, 0.1):.2f} | {verdict} |",
        flush=True,
    )
