"""The sections of the benchmark that time the window and judge its pictures."""

from pathlib import Path

from measure import Cost, Failed, print_cells, print_heading, print_row, print_table, verdict
from tidiness import read_dots, read_ours
from workload import EXAMPLES, FORMATS, Bench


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


def results(bench: Bench) -> None:
    """The window makes a large module's summary beside its first picture, on the other core."""
    print_heading("Summaries", "against")
    for name in FORMATS:
        for path in (bench.ladder(name)[0], bench.ladder(name)[-1]):
            with bench.row(work := f"summary {path.name}"):
                ours = bench.time(bench.program, "summary", path, "--format", "tsv")
                print_row(work, ours, "first picture", bench.picture(path), 1)


def frames(bench: Bench) -> None:
    print_heading("Frames, at the 99th percentile", "against")
    driver = bench.program.with_name("fixscope-frames")
    for form in FORMATS.values():
        with bench.row(form.stand_in):
            small, _ = bench.reported(driver, bench.generate(form.stand_in, 1000))
            large, _ = bench.reported(driver, bench.generate(form.stand_in, bench.size))
            for action in (name for name in large if f"{name}-cpu" in large):
                ours, theirs = (Cost(ms[action], ms[f"{action}-cpu"], 0) for ms in (large, small))
                print_row(f"{action} {bench.size}-{form.stand_in}", ours, "1,000", theirs, 2)


def dump_folder(bench: Bench) -> Path:
    """The first of six snapshots, each of them the largest HLO module."""
    folder = bench.scratch / "dump"
    folder.mkdir(exist_ok=True)
    names = [f"module_0001.main.{n:04}.passes.after_pass{n}.before_pass{n + 1}.txt" for n in range(6)]
    for name in names:
        (folder / name).symlink_to(bench.ladder("hlo")[-1].resolve())
    return folder / names[0]


def waits(bench: Bench) -> None:
    actions = ("open", "unfold", "search", "sort", "pass")
    counts = ("boxes", "boxes-in-sight", "lines-in-sight")
    print_table("Background work: ms to wait, and the longest stall", "module", *actions, *counts)
    driver = bench.program.with_name("fixscope-frames")
    paths = [bench.ladder("spirv")[1], bench.ladder("hlo")[0]]
    paths += [bench.ladder(name)[-1] for name in FORMATS] + [dump_folder(bench)]
    paths += [bench.generate(form.stand_in, 10 * bench.size) for form in FORMATS.values()]
    for path in paths:
        with bench.row(path.name):
            seen, _ = bench.reported(driver, path)
            times = [
                f"{seen[f'{name}-wait']:.0f}, {seen[f'{name}-stall']:.0f}"
                if f"{name}-wait" in seen
                else ""
                for name in actions
            ]
            print_cells(path.name, *times, *(int(seen[name]) for name in counts))


def tidiness(bench: Bench) -> None:
    """dot gets the same boxes and edges, with no regions to keep together."""
    columns = ("module", "nodes", "crossings", "dot's", "area ratio", "wire length ratio")
    print_table("Every region open, against dot on the whole graph", *columns)
    geometry, graph, drawn = (bench.scratch / name for name in ("ours.json", "all.dot", "dot.json"))
    paths = [bench.corpus / name / file for name, form in FORMATS.items() for file in form.middling]
    if not all(path.exists() for path in paths):
        paths = [bench.generate(form.stand_in, 300) for form in FORMATS.values()]
    for path in paths:
        with bench.row(path.name):
            bench.time.once([bench.program.with_name("fixscope-geometry"), path], geometry)
            ours, text, nodes = read_ours(geometry)
            graph.write_text(text)
            if bench.time.once(["dot", "-Tjson0", graph], drawn).timed_out:
                raise Failed("dot did not finish; raise --limit")
            dots = read_dots(drawn)
            area = ours.width * ours.height / (dots.width * dots.height)
            ratios = (verdict(ratio, None) for ratio in (area, ours.length() / dots.length()))
            print_cells(path.name, nodes, ours.crossings(), dots.crossings(), *ratios)
