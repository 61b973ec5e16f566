#!/usr/bin/env python3
"""Runs end-to-end tests: the files or folders named, or all of tests/programs.

A test is one C or C++ file. Lines of these forms, in any comment of it, say what must happen:

    run: 200                   arguments of a profiled run; or a shell command, with {} for the program
    other: 0, 1, 77 x          further runs, which the profile does not see
    flags: -std=c89            for the compiler
    options: --exact-fp        for `report` and `apply`
    tolerance: 1e-9            relative, for printed numbers with a fraction
    apply: sections            applies the best suggestion of this kind in each function, instead of --all
    set: nest=simd             turns a knob of what is applied
    prepare: f g               first writes the preparation that `explain` names in each of these, if it names one
    find: f [KIND] [EVIDENCE]  f gets such a suggestion, and code of it then runs in a team of threads
    refuse: f [KIND] [CODE]    f gets no usable suggestion (of that kind), and the report gives that reason
    trap: f                    f may be left alone, guarded or transformed, but the report names it
    holds: TEXT                the patch adds this text
    lacks: TEXT                and not this

`a/b` allows either word. A patch must build without a new warning under GCC and clang, with and without
-fopenmp; behave as the original on every run at 1, 2, 3 and 8 threads; show no race; and leave nothing for a
second `apply` to do in the functions under `find`.
"""

import re
import shlex
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import tap
from workshop import Entry, Failure, Program, Workshop, describe, function_of, reason_codes, usable

FIELD = re.compile(r"^\s*(?://|/?\*)\s*(run|other|flags|options|tolerance|apply|set|prepare|find|refuse|trap|holds|lacks):"
                   r"[ \t]*(.*?)\s*?(?:\*/)?\r?$", re.MULTILINE)
KINDS = {"loop", "sections", "dataflow", "recursion", "pipeline"}

Header = dict[str, list[str]]


def read(path: Path) -> tuple[Program, Header]:
    text = path.read_bytes()
    header: Header = defaultdict(list)
    for key, value in FIELD.findall(text.decode("latin-1").removeprefix("\xef\xbb\xbf")):
        header[key].append(value)
    if not header["run"] or not (header["find"] or header["refuse"] or header["trap"]):
        raise Failure("a test needs a `run:` line, and one of `find:`, `refuse:` and `trap:`")
    others = [command.strip() for line in header["other"] for command in line.split(",")]
    flags, options = (shlex.split(" ".join(header[key])) for key in ("flags", "options"))
    return Program(path.name, text, header["run"], others, flags, options, float(*header["tolerance"])), header


def expectation(line: str) -> tuple[str, set[str], set[str]]:
    """A function, the kinds, and the other words."""
    function, *words = line.replace("/", " ").split()
    return function, KINDS.intersection(words) or KINDS, set(words) - KINDS


def suggested(report: Entry, function: str, kinds: set[str]) -> list[Entry]:
    return [entry for entry in usable(report) if function_of(entry) == function and entry["kind"] in kinds]


def unmet(report: Entry, header: Header) -> list[str]:
    """What the report should say, and does not."""
    faults = []
    for key in ("find", "refuse", "trap"):
        for line in header[key]:
            function, kinds, words = expectation(line)
            found = suggested(report, function, kinds)
            entries = [entry for entry in report["suggestions"] + report["blocked"] if function_of(entry) == function]
            if key == "find":
                met = any(not words or entry["evidence"] in words for entry in found)
            elif key == "refuse":
                met = not found and any(not words or words.intersection(reason_codes(entry)) for entry in entries)
            else:
                met = bool(entries)
            if not met:
                faults.append(f"not met: {key}: {line}\n{describe(report, function)}")
    return faults


def chosen(report: Entry, header: Header) -> list[str]:
    if not header["apply"]:
        return ["--all"]
    kinds = set(" ".join(header["apply"]).replace("/", " ").split())
    wanted = {line.split()[0] for line in header["find"] + header["trap"]}
    return [found[0]["id"] for function in sorted(wanted) if (found := suggested(report, function, kinds))]


def unmet_in_patch(workshop: Workshop, header: Header, in_parallel: set[str]) -> list[str]:
    added = "\n".join(line[1:] for line in workshop.patch().splitlines() if line.startswith("+"))
    unbroken = re.sub(r"(?: \\)?\r?\n[ \t]*", " ", added)
    faults = [f"the patch lacks: {text}" for text in header["holds"] if text not in added and text not in unbroken]
    faults += [f"the patch holds: {text}" for text in header["lacks"] if text in added]
    names = [line.split()[0] for line in header["find"]]
    return faults + [f"{name}() never runs in a team of threads" for name in names if name not in in_parallel]


def left_to_do(workshop: Workshop, header: Header) -> list[str]:
    report = workshop.profile()
    return [f"a second run still suggests a {entry['kind']} at line {entry['line']}"
            for function, kinds, _ in map(expectation, header["find"]) for entry in suggested(report, function, kinds)]


def check(path: Path, show: bool, folder: Path) -> str | None:
    program, header = read(path)
    workshop = Workshop(program, folder, with_clang=True)
    report = workshop.prepare(workshop.profile(), " ".join(header["prepare"]).split())
    if which := chosen(report, header):
        workshop.apply(*which, *(f"--set={setting}" for setting in header["set"]))
    # A wrong patch matters more than an unmet expectation, so it is looked for first.
    in_parallel = workshop.check()
    faults = unmet(report, header) or unmet_in_patch(workshop, header, in_parallel)
    if not faults and header["find"]:
        faults = left_to_do(workshop, header)
    if faults:
        raise Failure("\n".join([*faults, workshop.patch()]))
    return workshop.patch() if show else None


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("--show", action="store_true", help="print each patch")
    parser.add_argument("paths", nargs="*", type=Path, default=[Path(__file__).parent.parent / "programs"])
    options = parser.parse_args()
    files = [file for path in options.paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
             if file.suffix in (".c", ".cc")]
    tests = [(f"{file.parent.name}/{file.name}", partial(check, file, options.show)) for file in files]
    return 0 if tap.run_tests(tests, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
