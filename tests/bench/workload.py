"""What the benchmark runs on: the modules of each format, the programs, and a scratch folder."""

import gzip
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from measure import Command, Cost, Failed, Stopwatch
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
    # Those that dot can draw whole in a few seconds.
    middling: tuple[str, ...]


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
        (
            "real/three-physical-O.spv",
            "real/ggml-matmul_f16_dot2.spv",
            "real/mesa-bvh-ploc-inlined.spv",
            "real/gamescope-nis-inlined.spv",
        ),
    ),
    "hlo": Format(
        ("liveness", "dataflow", "memory"),
        "dead-loop-state.hlo",
        "chain.hlo",
        (
            "real/transformer-001l.before.hlo",
            "real/transformer-136l.lowered.hlo.gz",
            "real/transformer-048l.compiled.hlo.gz",
        ),
        (
            "real/while-cond-switch.before.hlo",
            "real/remat-grad.before.hlo",
            "real/cnn-train.before.hlo",
        ),
    ),
    "mlir": Format(
        ("side-effects",),
        "side-effect-order.mlir",
        "islands.mlir",
        ("real/mlp-adam-executor.mlir", "real/resnet50-adam-executor.mlir"),
        ("real/embedding-adagrad-islands.mlir",),
    ),
    "llvm": Format(
        ("ccp",),
        "dead-branch.ll",
        "diamonds.ll",
        ("zlib-gzlog.ll", "stb-media-large.ll"),
        ("zlib-gun-debug.ll", "stb-c-lexer-inlined.ll"),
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

    def solving(self, path: Path, analysis: str, rules: str = "default") -> Command:
        return [self.program, "solve", path, "-a", analysis, "--rules", rules, "--quiet"]

    def solve(self, path: Path, analysis: str) -> Cost:
        return self.time(*self.solving(path, analysis))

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
