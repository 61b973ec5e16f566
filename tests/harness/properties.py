#!/usr/bin/env python3
"""Checks two properties of the analysis on random kernels of every family.

    names    renaming identifiers changes no verdict, even to names such as allocate_a or va_total
    limits   with every limit of the analysis set very low, evidence only falls, and the patches stay right
"""

import random
import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import crossing
import kernel
import tap
from batch import Batch, profile_directly, report_of
from crossed import batches_of, make_crossed
from generated import FAMILIES, make_kernel
from workshop import Entry, Failure, Program, Workshop, reason_codes, succeed

PERCENTAGES = (1, 4, 10)
# From the strongest to the weakest.
EVIDENCE = ("proved", "guarded", "observed", "doubtful", "blocked")
KEYWORDS = set("""aligned auto break case char const continue default defined destructor do double else for if
                  int long main return short signed sizeof static struct switch template typename unsigned
                  void while""".split())
# Each holds a word that means something to C, to its library or to a patch.
DISGUISES = """allocate_{} static_{} va_{} {}_alloca goto_{} return_{} {}_break continue_{} errno_{}
               volatile_{} asm_{} setjmp_{} sizeof_{} const_{} exit_{} free_{} {}_malloc main_{} pragma_omp_{}
               {}_serial rand_{} stderr_{} struct_{} {}_for operator_{} this_{} {}_1e5""".split()
TOKEN = re.compile(r"""#include .*|#\w+|//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*"""
                   r"|(?P<name>\w+)")


class Sample(NamedTuple):
    """A file of kernels. `crossed` is empty for those of the other families."""

    title: str
    name: str
    text: str
    arguments: str
    crossed: Sequence[crossing.Crossed] = ()


def profiled(sample: Sample, text: str, folder: Path) -> Entry:
    folder.mkdir(exist_ok=True)
    (folder / sample.name).write_text(text)
    profile_directly(folder / sample.name, sample.arguments)
    return report_of(folder)


def entries(report: Entry) -> list[Entry]:
    return report["suggestions"] + [entry | {"evidence": "blocked"} for entry in report["blocked"]]


def where(sample: Sample, line: int) -> str:
    before = "\n".join(sample.text.splitlines()[:line])
    owner = ["the prelude", *re.findall(r"^(?:/\*|static .*?) (k\d+)[:_(]", before, re.MULTILINE)][-1]
    return f"{owner}, line {line}: {before.splitlines()[-1].strip()}"


# ---- Names ----


def library_names(sample: Sample, folder: Path) -> set[str]:
    """All that the program's headers spell."""
    headers = folder / f"headers{Path(sample.name).suffix}"
    headers.write_text("\n".join(re.findall(r"^#include .*", sample.text, re.MULTILINE)))
    return set(re.findall(r"\w+",
                          succeed(["gcc", "-E", "-P", "-dD", headers.name], folder, "the preprocessor")))


def renamed(sample: Sample, kept: set[str]) -> str:
    def rename(token: re.Match[str]) -> str:
        name = token["name"]
        if not name or name in kept or name.startswith("__"):
            return token[0]
        return random.Random(f"{sample.title} {name}").choice(DISGUISES).format(name)

    return TOKEN.sub(rename, sample.text)


def verdicts(report: Entry) -> set[tuple[int, str, str, str]]:
    return {(entry["line"], entry.get("kind", ""), entry["evidence"],
             " ".join(sorted(set(reason_codes(entry)))))
            for entry in entries(report)}


def check_names(sample: Sample, folder: Path) -> str:
    disguised = renamed(sample, KEYWORDS | library_names(sample, folder))
    before = verdicts(profiled(sample, sample.text, folder / "before"))
    after = verdicts(profiled(sample, disguised, folder / "after"))
    if disguised == sample.text or not before:
        raise Failure("nothing is renamed, or nothing is judged")
    if before != after:
        lines = ["", *disguised.splitlines()]
        raise Failure("\n".join(
            f"{where(sample, verdict[0])}\n  as {lines[verdict[0]].strip()}\n"
            f"  only {'before' if verdict in before else 'after'}: {' '.join(verdict[1:])}"
            for verdict in sorted(before ^ after)))
    return f"{len(before)} verdicts"


# ---- Limits ----


def strengths(report: Entry) -> dict[tuple[int, str], int]:
    """The best evidence of each kind at each line, as an index of EVIDENCE."""
    ranked = [(EVIDENCE.index(entry["evidence"]), entry["line"], entry.get("kind", ""))
              for entry in entries(report)]
    return {(line, kind): rank for rank, line, kind in sorted(ranked, reverse=True)}


def risen(sample: Sample, usual: Entry, low: Entry) -> list[str]:
    """Where one pattern fails, another may be tried. So only verdicts on the same pattern compare."""
    before = strengths(usual)
    return [f"{where(sample, line)}\n  the {kind} was {EVIDENCE[before[line, kind]]}, and is {EVIDENCE[rank]}"
            for (line, kind), rank in sorted(strengths(low).items())
            if rank < before.get((line, kind), 0) and EVIDENCE[rank] != "doubtful"]


def patch_faults(sample: Sample, setting: str, folder: Path) -> str:
    if sample.crossed:
        batch = Batch(sample.crossed, folder)
        batch.apply(setting)
        batch.check()
        return batch.describe_faults()
    workshop = Workshop(Program(sample.name, sample.text.encode(), [sample.arguments], list(kernel.OTHERS)),
                        folder)
    succeed(["env", setting, "parrewrite", "apply", "-i", "--all"], folder, "parrewrite apply")
    try:
        workshop.check()
    except Failure as failure:
        return str(failure).split("\n--- before")[0]
    return ""


def check_limits(sample: Sample, patched: int, folder: Path) -> str:
    """The patches are checked at the percentage `patched`."""
    usual = profiled(sample, sample.text, folder)
    reports = {percentage: report_of(folder, f"CUTASK_LIMITS={percentage}") for percentage in PERCENTAGES}
    faults = [f"at {percentage}%: {fault}" for percentage, low in reports.items()
              for fault in risen(sample, usual, low)]
    if strengths(reports[PERCENTAGES[0]]) == strengths(usual) and len(usual["suggestions"]) > 20:
        faults.append("the lowest limits change no verdict")
    if reports[patched]["suggestions"] and (wrong := patch_faults(sample, f"CUTASK_LIMITS={patched}",
                                                                  folder)):
        faults.append(f"at {patched}%: {wrong}")
    if faults:
        raise Failure("\n".join(faults))
    counts = ", ".join(f"{len(low['suggestions'])} at {percentage}%" for percentage, low in reports.items())
    return f"{len(usual['suggestions'])} suggestions; {counts}"


def samples_of(seeds: range, size: int) -> list[Sample]:
    """A seed gives one crossed kernel, and one of the other families, which take turns."""
    families = list(FAMILIES)
    others = [make_kernel(families[seed % len(families)], seed) for seed in seeds]
    groups = [others[start:start + size] for start in range(0, len(others), size)]
    return [*(Sample(f"mixed {group[0].name} to {group[-1].name}", "kernels.c", kernel.program_text(group),
                     kernel.PROFILED)
              for group in groups),
            *(Sample(f"crossed {group[0].name} to {group[-1].name}", crossing.file_name(group),
                     crossing.crossed_text(group),
                     crossing.PROFILED, group) for group in batches_of(list(map(make_crossed, seeds)), size))]


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("properties", nargs="*", metavar="PROPERTY", default=["names", "limits"],
                        help="names, limits")
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--count", type=int, default=20,
                        help="crossed kernels, and kernels of the other families")
    parser.add_argument("--batch", type=int, default=50, help="kernels in one file")
    parser.add_argument("--percentage", type=int, choices=PERCENTAGES, help="of the limits, for all patches")
    options = parser.parse_args()
    if not {"names", "limits"}.issuperset(options.properties):
        parser.error("the properties are names and limits")
    tests: list[tap.Test] = []
    for index, sample in enumerate(samples_of(range(options.seed, options.seed + options.count),
                                              options.batch)):
        patched = options.percentage or PERCENTAGES[(index + 1) % len(PERCENTAGES)]
        checks = {"names": partial(check_names, sample), "limits": partial(check_limits, sample, patched)}
        tests += [(f"{name}: {sample.title}", checks[name]) for name in options.properties]
    return 0 if tap.run_tests(tests, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
