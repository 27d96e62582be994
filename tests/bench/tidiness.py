"""How tangled and how large a drawing is: ours, and the one that dot makes of the whole graph."""

import itertools
import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float]
Segment = tuple[Point, Point]
POINTS_PER_INCH = 72
# Only segments that pass through one strip of this height are compared.
STRIP = 100


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    wires: list[list[Point]]

    def length(self) -> float:
        return sum(math.dist(*ends) for wire in self.wires for ends in itertools.pairwise(wire))

    def crossings(self) -> int:
        """The places where two wires cross. Wires that run together cross a third only once."""
        strips: defaultdict[int, set[Segment]] = defaultdict(set)
        for wire in self.wires:
            for segment in itertools.pairwise(wire):
                top, bottom = sorted(int(y // STRIP) for _, y in segment)
                for strip in range(top, bottom + 1):
                    strips[strip].add(segment)
        return len(
            {
                pair
                for segments in strips.values()
                for pair in itertools.combinations(sorted(segments), 2)
                if parts(*pair) and parts(*reversed(pair))
            }
        )


def parts(line: Segment, other: Segment) -> bool:
    """Whether the ends of `other` lie on either side of `line`."""
    (x0, y0), (x1, y1) = line
    first, second = ((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for x, y in other)
    return first * second < 0


def read_ours(path: Path) -> tuple[Picture, str, int]:
    """From what fixscope-geometry printed: our picture, the same graph for dot, and its nodes."""
    drawing = json.loads(path.read_text())
    ends = {end for edge in drawing["edges"] for end in edge}
    lines = ['digraph { nodesep=0.33; ranksep=0.42; node [shape=box, fixedsize=true, label=""]']
    for number, (_, _, width, height, is_frame) in enumerate(drawing["boxes"]):
        # Without its frames, an operation that holds a callee is one more small box.
        if not is_frame or number in ends:
            inches = [side / POINTS_PER_INCH for side in ((200, 28) if is_frame else (width, height))]
            lines.append(f"{number} [width={inches[0]:.3f}, height={inches[1]:.3f}]")
    nodes = len(lines) - 1
    lines += [f"{source} -> {target}" for source, target in drawing["edges"]]
    _, _, width, height, _ = drawing["boxes"][0]
    wires = [[(x, y) for x, y in wire] for wire in drawing["wires"]]
    return Picture(width, height, wires), "\n".join([*lines, "}"]), nodes


def on_curve(controls: list[Point], t: float) -> Point:
    weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
    x, y = (sum(w * point[axis] for w, point in zip(weights, controls)) for axis in (0, 1))
    return x, y


def read_dots(path: Path) -> Picture:
    """From what `dot -Tjson0` printed."""
    drawing = json.loads(path.read_text())
    wires = []
    for edge in drawing["edges"]:
        words = [word.split(",") for word in edge.get("pos", "").split() if word[0] not in "se"]
        controls = [(float(x), float(y)) for x, y in words]
        starts = range(0, len(controls) - 1, 3)
        inner = [on_curve(controls[at : at + 4], t / 4) for at in starts for t in range(4)]
        wires.append(inner + controls[-1:])
    _, _, width, height = map(float, drawing["bb"].split(","))
    return Picture(width, height, wires)
