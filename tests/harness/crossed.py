#!/usr/bin/env python3
"""Crosses safe kernels with their circumstances, and checks what `parrewrite apply --all` makes of them.

The circumstances are counters, storage, absent and aliased arguments, outside readers, templates, lambdas and
macros. A failure names each guilty kernel with its traits. A kernel depends on its seed alone, so
`--seed 412 --count 1` reruns k412 and prints its patch, and `--print` prints its program. The test also
fails if too few of the kernels without a hazard are parallelized.
"""

import argparse
import difflib
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import gen_crossed
import tap
from batch import Batch
from crossing import Crossed, crossed_text, owners_of_lines
from workshop import Entry, Failure

FLOOR = 0.7


def make_crossed(seed: int) -> Crossed:
    kernel = Crossed(f"k{seed}", random.Random(f"crossed {seed}"))
    gen_crossed.generate(kernel)
    return kernel


def batches_of(kernels: list[Crossed], size: int) -> list[list[Crossed]]:
    languages = [[kernel for kernel in kernels if kernel.is_cxx == is_cxx] for is_cxx in (False, True)]
    return [group[start:start + size] for group in languages for start in range(0, len(group), size)]


def title(kernels: list[Crossed]) -> str:
    return f"crossed {'C++' if kernels[0].is_cxx else 'C'} {kernels[0].name} to {kernels[-1].name}"


def explain(batch: Batch, report: Entry, kernel: Crossed) -> str:
    owners = owners_of_lines(batch.text)
    reasons = {f"  {why['code']}: {why['message']}" for entry in report["suggestions"] + report["blocked"]
               if owners[entry["line"]] == kernel.name
               for why in entry.get("reasons", []) + entry.get("doubts", [])}
    return "\n".join([f"missed {kernel.name} ({', '.join(kernel.traits)})", *sorted(reasons)])


class Refusal(Failure):
    """No patch was made."""


def patch(batch: Batch) -> Entry:
    """Returns the report."""
    try:
        report = batch.profile()
        batch.apply()
    except Failure as failure:
        raise Refusal(str(failure)) from None
    return report


def is_refused(kernels: list[Crossed]) -> bool:
    with tempfile.TemporaryDirectory(prefix="cutask-test-") as folder:
        try:
            patch(Batch(kernels, Path(folder)))
        except Refusal:
            return True
    return False


def check_batch(kernels: list[Crossed], options: argparse.Namespace, done: set[str], folder: Path) -> str:
    batch = Batch(kernels, folder, options.clang)
    report = patch(batch)
    batch.check()
    done |= batch.parallelized(report)
    remarks = [explain(batch, report, kernel) for kernel in kernels
               if options.explain and kernel.safe and kernel.name not in done | batch.faults.keys()]
    if options.count == 1:
        remarks += difflib.unified_diff(batch.text.splitlines(), batch.patched.splitlines(), "before",
                                        "after", lineterm="")
    if faults := batch.describe_faults():
        raise Failure("\n".join([faults, *remarks]))
    return "\n".join(remarks)


def check_halving(kernels: list[Crossed], options: argparse.Namespace, done: set[str], folder: Path) -> str:
    """Where parrewrite itself fails, only halving the batch finds a kernel that causes it."""
    try:
        return check_batch(kernels, options, done, folder)
    except Refusal as refusal:
        while len(kernels) > 1:
            halves = kernels[:len(kernels) // 2], kernels[len(kernels) // 2:]
            guilty = next((half for half in halves if is_refused(half)), None)
            if not guilty:
                break
            kernels = guilty
        names = [f"{kernel.name} ({', '.join(kernel.traits)})" for kernel in kernels]
        raise Failure("\n".join([str(refusal).strip(), *names])) from None


def check_floor(kernels: list[Crossed], done: set[str], _: Path) -> str:
    safe = {kernel.name for kernel in kernels if kernel.safe}
    text = (f"{len(kernels)} kernels; parallelized: {len(done & safe)} of {len(safe)} without a hazard, "
            f"{len(done - safe)} of {len(kernels) - len(safe)} with one")
    if len(done & safe) < FLOOR * len(safe):
        raise Failure(text)
    return text


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--count", type=int, default=100, help="kernels in all")
    parser.add_argument("--batch", type=int, default=100, help="kernels in one file")
    parser.add_argument("--trait", default="",
                        help="take only those of the kernels whose traits hold this text")
    parser.add_argument("--clang", action="store_true", help="also build and run the patches with clang")
    parser.add_argument("--explain", action="store_true", help="say why each safe kernel stays sequential")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    options = parser.parse_args()
    kernels = [kernel for kernel in map(make_crossed, range(options.seed, options.seed + options.count))
               if options.trait in ", ".join(kernel.traits)]
    batches = batches_of(kernels, options.batch)
    if options.print:
        print("\n".join(map(crossed_text, batches)), end="")
        return 0
    done: set[str] = set()
    tests: list[tap.Test] = [(title(batch), partial(check_halving, batch, options, done))
                             for batch in batches]
    floor: list[tap.Test] = [("enough crossed kernels are parallelized", partial(check_floor, kernels, done))]
    return 0 if all([tap.run_tests(group, options.jobs) for group in (tests, floor)]) else 1


if __name__ == "__main__":
    sys.exit(main())
