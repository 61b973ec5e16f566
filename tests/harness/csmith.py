#!/usr/bin/env python3
"""Hands Csmith's programs to `parrewrite apply --all`. Their loops and statements are seldom independent, so this
tests that a patch compiles and changes nothing, not that there is one."""

import sys
from functools import partial
from pathlib import Path

import tap
from workshop import Failure, Program, Workshop, run, succeed

# Volatile data would make nearly every region doubtful, so every other seed goes without.
SHAPES = (["--max-funcs", "4"], ["--max-funcs", "4", "--no-volatiles", "--no-jumps", "--max-expr-complexity", "3"])
FLAGS = ["-w", "-isystem", "/usr/include/csmith"]

patched: list[int] = []
endless: list[int] = []


def check(seed: int, folder: Path) -> None:
    text = succeed(["csmith", "--seed", str(seed), *SHAPES[seed % 2]], folder, "csmith")
    workshop = Workshop(Program("random.c", text.encode(), [""], [], FLAGS), folder)
    try:
        run([str(workshop.build("probe", "random.c", "-O0"))], folder, 0.5)
    except Failure:
        endless.append(seed)
        return
    workshop.profile()
    workshop.apply("--all")
    workshop.check()
    if workshop.patch():
        patched.append(seed)


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    passed = tap.run_tests([(f"csmith {seed}", partial(check, seed)) for seed in seeds], options.jobs)
    print(f"# {len(seeds)} programs: {len(endless)} do not end and were left out, {len(patched)} were rightly patched")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
