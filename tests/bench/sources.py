"""The section of the benchmark that times shader sources, beside the usual tools."""

import shutil
from pathlib import Path

from measure import Cost, print_heading, print_row
from workload import Bench

FILES = 120
# The usual way: compile each file, and lint what that gives. spirv-lint's findings are no failure.
EACH_FILE = """
for file in "$1"/*; do
    case $file in *.hlsl) language="-D -e main";; *) language=;; esac
    glslangValidator -V --aml --amb $language "$file" -o "$2" || exit
    spirv-lint "$2"
done
exit 0
"""


def generated_shader(path: Path) -> Path:
    """About 200 lines of small functions that branch and sample."""
    lines = ["#version 450", "uniform sampler2D image; in vec2 uv; out vec4 colour;"]
    for number in range(28):
        lines += [
            f"vec4 tap{number}(vec2 at) {{",
            f"    vec4 near = texture(image, at + {number}.0 / 64.0);",
            "    if (near.a > 0.5)",
            "        near.rgb = mix(near.rgb, textureLod(image, at, 2.0).rgb, near.a);",
            "    return near * dot(near.rgb, vec3(0.3, 0.6, 0.1));",
            "}",
        ]
    lines += ["void main() {", *(f"    colour += tap{number}(uv);" for number in range(28)), "}"]
    path.write_text("\n".join(lines) + "\n")
    return path


def sources(bench: Bench) -> None:
    print_heading("Shader sources", "peer")
    if not (shutil.which("glslangValidator") and shutil.which("spirv-lint")):
        return
    edited = generated_shader(bench.scratch / "edited.frag")
    real = (bench.corpus / "spirv/source").glob("*")
    models = sorted(path for path in real if path.suffix in (".frag", ".comp", ".hlsl")) or [edited]
    folder = bench.scratch / "sources"
    folder.mkdir()
    for number in range(FILES):
        model = models[number % len(models)]
        shutil.copyfile(model, folder / f"{number}-{model.name}")
    module = bench.scratch / "compiled.spv"
    with bench.row(work := f"lint {FILES} sources"):
        theirs = bench.time("sh", "-c", EACH_FILE, "sh", folder, module)
        ours = bench.time(bench.program, "lint", folder)
        print_row(work, ours, "glslangValidator and spirv-lint", theirs, 0.05)
    with bench.row(work := "answer an edit of 200 lines"):
        theirs = bench.time("glslangValidator", "-V", "--aml", "--amb", edited, "-o", module)
        times, _ = bench.reported(bench.program.with_name("fixscope-edit"), edited)
        print_row(work, Cost(times["edit"], times["edit"], 0), "glslangValidator", theirs, 0.1)
