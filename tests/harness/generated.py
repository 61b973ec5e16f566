#!/usr/bin/env python3
"""Hands seeded random kernels to `parrewrite apply --all`, and checks the patch on inputs that were not profiled.

Many kernels share one file. A kernel depends on its family and seed alone, so `--print FAMILY --seed N --count 1`
gives a failing one by itself, as a test for programs.py. A kernel counts as parallelized if it got a suggestion
of its family's kinds and code of it ran in a team of threads. The test fails if too few of the kernels that
were built without a hazard are.
"""

import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import gen_draws
import gen_loops
import gen_nests
import gen_pipelines
import gen_recursion
import gen_scans
import gen_sums
import gen_sweeps
import gen_tasks
import tap
from kernel import OTHERS, PROFILED, Kernel, program_text
from workshop import Failure, Program, Workshop, describe, function_of, usable


@dataclass
class Family:
    generate: Callable[[Kernel], None]
    kinds: tuple[str, ...]
    floor: float  # the least share of the safe kernels that must be parallelized
    knobs: list[str] = field(default_factory=list)  # every value of these is checked too
    quick: int = 25  # kernels, where no --count is given
    largest_batch: int = 1000  # beyond it, the kernels of one file use up the limits of the analysis
    parallelized: list[Kernel] = field(default_factory=list)


FAMILIES = {
    "loops": Family(gen_loops.generate, ("loop",), 0.8),
    "nests": Family(gen_nests.generate, ("loop",), 0.8, ["nest"]),
    "scans": Family(gen_scans.generate, ("loop",), 0.8, ["chunks"], quick=4),
    "sums": Family(gen_sums.generate, ("loop",), 0.6, ["sums", "merge"], quick=3),
    "sweeps": Family(gen_sweeps.generate, ("loop",), 0.8, quick=6),
    "draws": Family(gen_draws.generate, ("loop",), 0.7, quick=4),
    "tasks": Family(gen_tasks.generate, ("sections", "dataflow", "pipeline", "loop"), 0.5, largest_batch=25),
    "recursion": Family(gen_recursion.generate, ("recursion",), 0.8, ["cut-off", "root"]),
    "pipelines": Family(gen_pipelines.generate, ("pipeline",), 0.5),
}


def make_kernel(family: str, seed: int) -> Kernel:
    kernel = Kernel(f"k{seed}", random.Random(f"{family} {seed}"))
    FAMILIES[family].generate(kernel)
    return kernel


def owner(function: str) -> str:
    return function.split("_")[0]


def checked(workshop: Workshop, is_alone: bool, *options: str) -> set[str]:
    """The kernels that run in a team of threads."""
    workshop.apply("--all", *options)
    try:
        return set(map(owner, workshop.check()))
    except Failure as failure:
        evidence = str(failure).split("\n--- before")[0]
        suspects = sorted(set(re.findall(r"\bk\d+", evidence)))
        text = str(failure) if is_alone else f"{evidence}\nkernels: {' '.join(suspects)}"
        raise Failure("\n".join([*options, text])) from None


def check_batch(family: Family, kernels: list[Kernel], explain: bool, with_clang: bool, folder: Path) -> str:
    program = Program("kernels.c", program_text(kernels).encode(), [PROFILED], list(OTHERS))
    workshop = Workshop(program, folder, with_clang)
    report = workshop.prepare(workshop.profile(), [kernel.name for kernel in kernels if kernel.needs_preparation])
    ran = checked(workshop, len(kernels) == 1)
    settings = {f"--set={knob}={value}" for entry in usable(report) for knob in family.knobs
                for value in entry["knobs"].get(knob, [])[1:]}
    for setting in sorted(settings):
        workshop.parrewrite("undo")
        checked(workshop, len(kernels) == 1, setting)
    done = ran & {owner(function_of(entry)) for entry in usable(report) if entry["kind"] in family.kinds}
    family.parallelized += [kernel for kernel in kernels if kernel.name in done]
    missed = [kernel for kernel in kernels if explain and kernel.safe and kernel.name not in done]
    return "\n".join(f"missed {kernel.name} ({', '.join(kernel.traits)})\n"
                     f"{describe(report, kernel.name + '_go' * (family.kinds == ('recursion',)))}" for kernel in missed)


def check_floor(family: Family, kernels: list[Kernel], _: Path) -> str:
    safe, done = (sum(kernel.safe for kernel in group) for group in (kernels, family.parallelized))
    text = (f"{len(kernels)} kernels; parallelized: {done} of {safe} without a hazard, "
            f"{len(family.parallelized) - done} of {len(kernels) - safe} with one")
    if done < family.floor * safe:
        raise Failure(text)
    return text


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", default=list(FAMILIES), help=", ".join(FAMILIES))
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--count", type=int, help="kernels of each family")
    parser.add_argument("--batch", type=int, default=25, help="kernels in one file")
    parser.add_argument("--explain", action="store_true", help="say why each safe kernel stays sequential")
    parser.add_argument("--clang", action="store_true", help="also build and run each patch with clang")
    parser.add_argument("--knob", action="append", default=[], help="also check every value of this knob")
    parser.add_argument("--print", action="store_true", help="only print the program")
    options = parser.parse_args()
    if not FAMILIES.keys() >= set(options.families):
        parser.error(f"the families are {', '.join(FAMILIES)}")
    batches: list[tap.Test] = []
    floors: list[tap.Test] = []
    for name in options.families:
        FAMILIES[name].knobs += options.knob
        kernels = [make_kernel(name, options.seed + i) for i in range(options.count or FAMILIES[name].quick)]
        if options.print:
            print(program_text(kernels), end="")
            return 0
        size = min(options.batch, FAMILIES[name].largest_batch)
        for start in range(0, len(kernels), size):
            batch = kernels[start:start + size]
            batches.append((f"{name} {batch[0].name} to {batch[-1].name}", partial(check_batch, FAMILIES[name], batch, options.explain, options.clang)))
        floors.append((f"enough {name} are parallelized", partial(check_floor, FAMILIES[name], kernels)))
    return 0 if all([tap.run_tests(tests, options.jobs) for tests in (batches, floors)]) else 1


if __name__ == "__main__":
    sys.exit(main())
