"""Times whole processes, and prints tables of the results."""

import math
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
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

    def once(self, command: Command, output: Path = Path(os.devnull)) -> Cost:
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
        return self.race(lambda: self.once(command, output))[0]

    def race(self, *runners: Callable[[], Cost]) -> list[Cost]:
        """The runners take turns, so that a slow spell of the machine costs each of them alike.

        A quick race is repeated more often. One that takes seconds is run once, as noise is a small
        part of it.
        """
        rounds = [[run() for run in runners]]
        slowest = max(cost.wall_ms for cost in rounds[0])
        repeats = 1 if slowest > 3000 else self.repeats * (10 if slowest < 30 else 1)
        rounds += ([run() for run in runners] for _ in range(repeats - 1))
        return [
            Cost(
                statistics.median(cost.wall_ms for cost in costs),
                statistics.median(cost.cpu_ms for cost in costs),
                statistics.median(cost.megabytes for cost in costs),
                costs[0].timed_out,
            )
            for costs in zip(*rounds)
        ]


def peak_megabytes(command: Command) -> float:
    """Through GNU time, which is small, for a process that may be smaller than this script."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--format=%M", "--output", report.name, *command]
        subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return int(report.read()) / 1024


def print_table(title: str, *columns: str) -> None:
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def print_cells(*texts: object) -> None:
    print(f"| {' | '.join(map(str, texts))} |", flush=True)


def verdict(ratio: float, most: float | None) -> str:
    """`most` is the highest ratio that meets the target."""
    target = "" if most is None else f" ({most:g}: {'met' if ratio <= most else 'MISSED'})"
    return f"{ratio:.3f}{target}" if ratio < 0.2 else f"{ratio:.2f}{target}"


def print_heading(title: str, other: str) -> None:
    costs = ("ms", "CPU ms", "MB")
    print_table(title, "work", *costs, other, *costs, "time ratio", "CPU ratio", "memory ratio")


def cells(cost: Cost) -> tuple[str, str, str]:
    memory = f"{cost.megabytes:.0f}" if cost.megabytes else ""
    return f"{'>' * cost.timed_out}{cost.wall_ms:.1f}", f"{cost.cpu_ms:.1f}", memory


def print_row(
    work: str,
    ours: Cost,
    other: str,
    theirs: Cost | None,
    most: float | None,
    most_memory: float | None = None,
) -> None:
    """Each ratio is ours over theirs."""
    if theirs is None:
        print_cells(work, *cells(ours), other, *[""] * 6)
        return
    print_cells(
        work,
        *cells(ours),
        other,
        *cells(theirs),
        verdict(math.inf if ours.timed_out else ours.wall_ms / theirs.wall_ms, most),
        verdict(ours.cpu_ms / max(theirs.cpu_ms, 0.1), None),
        verdict(ours.megabytes / theirs.megabytes, most_memory) if theirs.megabytes else "",
    )
