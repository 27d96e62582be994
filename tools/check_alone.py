#!/usr/bin/env python3
"""Finds what the unity build hides. Usage: check_alone.py COMPILER BUILD_FOLDER

Each source file must compile without the others of its folder, and no two headers may give one
name two meanings. The files are only checked for syntax, with the commonest standard headers
precompiled.
"""

import collections
import concurrent.futures
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PRECOMPILED = ("algorithm", "array", "functional", "map", "memory", "optional", "ranges", "span",
               "stop_token", "string", "vector")
COMMON_FLAGS = ["-std=c++20", "-fPIC", "-w"]


def sources_with_flags(build: Path) -> dict[Path, list[str]]:
    """Each file that the build compiles as part of a unit, with its defines and include paths."""
    found: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.parent.name != "Unity":
            continue
        words = shlex.split(entry["command"])
        flags = [word for before, word in zip(words, words[1:])
                 if word.startswith(("-D", "-I", "-isystem")) or before == "-isystem"]
        for name in re.findall(r'#include "(.*)"', unit.read_text()):
            if not Path(name).is_relative_to(build):
                found[Path(name)] = flags
    return found


def repeated_tags(headers: list[Path]) -> list[str]:
    """`Index<struct Tag>` means an outer namespace's Tag if one happens to be declared already."""
    tags = collections.Counter(tag for header in headers
                               for tag in re.findall(r"Index<struct (\w+)>", header.read_text()))
    return [f"{tag} is the tag of {count} indices" for tag, count in tags.items() if count > 1]


def main(compiler: str, build: Path) -> int:
    sources = sources_with_flags(build)
    headers = sorted(header for layer in ("core", "views") for header in (ROOT / layer).rglob("*.h")
                     if header.parent.name != "plugin" and header.name != "crash_guard.h")
    with tempfile.TemporaryDirectory() as scratch:
        common, together = Path(scratch, "common.h"), Path(scratch, "headers.cpp")
        common.write_text("".join(f"#include <{name}>\n" for name in PRECOMPILED))
        subprocess.run([compiler, *COMMON_FLAGS, "-fpch-instantiate-templates", "-xc++-header",
                        common, "-o", f"{common}.pch"], check=True)
        together.write_text("".join(f'#include "{header}"\n' for header in headers))
        sources[together] = sources[ROOT / "views/shell/workbench.cpp"]

        def errors_in(source: Path) -> str:
            command = [compiler, *COMMON_FLAGS, "-fsyntax-only", "-include-pch", f"{common}.pch",
                       *sources[source], str(source)]
            return subprocess.run(command, capture_output=True, text=True, check=False).stderr

        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            faults = [*filter(None, pool.map(errors_in, sources)), *repeated_tags(headers)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]).resolve()))
