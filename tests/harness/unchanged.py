#!/usr/bin/env python3
"""Checks that the plugin changes no program's behaviour, at -O0 and -O2 and under -fchecking=2, and that
`parrewrite report` reads each profile. The programs are Csmith's, or those of GCC's gcc.c-torture/execute."""

import argparse
import os
import re
import shlex
import sys
import tempfile
from functools import partial
from pathlib import Path

import tap
from workshop import Failure, plugin_flags, run, succeed, unpack_gcc_tests

BROKEN = -1000
# These torture tests observe what C leaves open, and what any instrumentation changes.
UNSPECIFIED = {"941014-2": "prints memory that it never wrote", "990208-1": "needs a function to be inlined",
               "return-addr": "prints stack addresses", "stkalign": "measures the size of a stack frame"}
left_out: list[str] = []


def behaviour(source: Path, flags: list[str], folder: Path, limit: float) -> tuple[int, str]:
    """The exit status and the output; or BROKEN and the reason why there are none."""
    try:
        succeed([os.environ.get("CC", "gcc"), "-w", str(source), *flags, "-lm", "-o", "program"], folder, "compiling")
        return run(["./program"], folder, limit)[:2]
    except Failure as failure:
        return BROKEN, str(failure)


def compare(source: Path, flags: list[str], folder: Path, likely: tuple[int, str]) -> None:
    """To save time, the program is built without the plugin only where it does not behave as is likely."""
    for level in ("-O0", "-O2"):
        got = behaviour(source, [level, "-fchecking=2", *plugin_flags(), *flags], folder, 120)
        want = likely if got == likely else behaviour(source, [level, *flags], folder, 5)
        if want[0] == BROKEN:
            left_out.append(source.stem)
            return
        if got != want:
            raise Failure(f"at {level}: want {want}, got {got}")
    succeed(["parrewrite", "report"], folder, "parrewrite report")


def check_csmith(seed: int, folder: Path) -> None:
    source, flags = folder / f"random{seed}.c", ["-isystem", "/usr/include/csmith"]
    shape = ["--max-funcs", "4", "--max-expr-complexity", "4", "--max-block-depth", "4"]
    source.write_text(succeed(["csmith", "--seed", str(seed), *shape], folder, "csmith"))
    native = behaviour(source, flags, folder, 0.2)
    if native[0] == BROKEN:
        left_out.append(source.stem)
    else:
        compare(source, flags, folder, native)


def check_torture(source: Path, folder: Path) -> None:
    """The tests check themselves. Their own options count where they are meant for every target."""
    options = re.findall(r'\{ dg-(?:additional-)?options "([^"]*)" \}', source.read_text("latin-1"))
    compare(source, shlex.split(" ".join(options)), folder, (0, ""))


def tests_of(options: argparse.Namespace, scratch: Path) -> list[tap.Test]:
    if options.programs == "csmith":
        return [(f"unchanged csmith {seed}", partial(check_csmith, seed)) for seed in range(options.seed, options.seed + options.count)]
    sources = sorted(unpack_gcc_tests("gcc.c-torture/execute", scratch).glob(f"{options.only}.c"))
    return [(source.name, partial(check_torture, source)) for source in sources if source.stem not in UNSPECIFIED]


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("programs", nargs="?", choices=("csmith", "torture"), default="csmith")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=6)
    parser.add_argument("--only", default="*", metavar="GLOB", help="which of the torture tests")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tests = tests_of(options, Path(scratch))
        passed = tap.run_tests(tests, options.jobs)
    print(f"# {len(tests)} programs; {len(left_out)} do not build or end without the plugin:", *sorted(left_out))
    return 0 if passed and len(left_out) < len(tests) else 1


if __name__ == "__main__":
    sys.exit(main())
