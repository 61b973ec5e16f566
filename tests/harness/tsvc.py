#!/usr/bin/env python3
"""Hands the TSVC kernels of GCC's test suite to `parrewrite apply --all`, checks each patch, and counts the kernels
that it parallelizes beside those that -ftree-parallelize-loops does.

The kernels are changed in three ways. They compute in double, so that a reordered sum passes a tight tolerance.
The timing loop around each runs twice, on a volatile counter, so that neither tool counts it. And they print a digest of every array.
"""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import tap
from workshop import Program, Workshop, function_of, succeed, unpack_gcc_tests, usable

DRIVER = r"""
static double digest(const real_t *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 0.99999 + (isfinite(values[i]) ? fabs(values[i]) * (i % 7 + 1) : 1);
    return sum;
}
static void run(real_t (*kernel)(struct args_t *), const char *name, void *arguments)
{
    printf("%s %e", name, kernel(&(struct args_t){.arg_info = arguments}));
    const real_t *lines[] = {a, b, c, d, e, x}, *squares[] = {*aa, *bb, *cc, flat_2d_array};
    for (int i = 0; i < 10; i++)
        printf(" %.12e", i < 6 ? digest(lines[i], LEN_1D) : digest(squares[i - 6], LEN_2D * LEN_2D));
    printf("\n");
}
#define dummy(...) ((void)0)
static volatile int nl;
"""

ours: set[str] = set()
theirs: set[str] = set()


def prepare_header(folder: Path) -> None:
    text = (folder / "tsvc.h").read_text()
    text = text[:text.index("real_t get_expected_result")].replace("typedef float", "typedef double").replace("fabsf", "fabs")
    (folder / "tsvc.h").write_text(re.sub(r"#pragma GCC .*", "", text) + DRIVER)


def program_text(files: list[Path]) -> str:
    parts, names = [], [name_of(file) for file in files]
    for file, name in zip(files, names):
        text = file.read_text().replace('#include "tsvc.h"', "").replace("int main (int argc, char **argv)", f"int main_{name}(void)")
        parts.append(re.sub(r"for \(int nl = 0; nl < [^;]*; nl\+\+\)", "for (nl = 0; nl < 2; nl++)", text))
    calls = "".join(f"    main_{name}();\n" for name in names)
    return "#include <tsvc.h>\n" + "\n".join(parts) + f"\nint main(void)\n{{\n{calls}    return 0;\n}}\n"


def name_of(file: Path) -> str:
    return file.stem.removeprefix("vect-tsvc-")


def check(files: list[Path], folder: Path) -> str:
    flags = ["-w", "-isystem", str(files[0].parent)]
    names = set(map(name_of, files))
    workshop = Workshop(Program("tsvc.c", program_text(files).encode(), [""], [], flags, tolerance=1e-6), folder)
    # GCC must not count the set-up code, so it may not inline that.
    succeed(["gcc", "-O2", "-ffast-math", "-fno-inline", "-ftree-parallelize-loops=2", "-S", *flags, "tsvc.c"], folder, "gcc")
    by_gcc = names.intersection(re.findall(r"^(\w+)\._loopfn", (folder / "tsvc.s").read_text(), re.MULTILINE))
    theirs.update(by_gcc)
    report = workshop.profile()
    workshop.apply("--all")
    by_us = names & workshop.check() & {function_of(entry) for entry in usable(report)}
    ours.update(by_us)
    return f"cutask: {' '.join(sorted(by_us))}\ngcc:    {' '.join(sorted(by_gcc))}"


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("--batch", type=int, default=19, help="kernels in one file")
    parser.add_argument("kernels", nargs="*", help="such as s113; by default all")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = unpack_gcc_tests("gcc.dg/vect/tsvc", Path(scratch))
        prepare_header(folder)
        files = [file for file in sorted(folder.glob("*.c")) if not options.kernels or name_of(file) in options.kernels]
        batches = [files[start:start + options.batch] for start in range(0, len(files), options.batch)]
        passed = tap.run_tests([(f"{name_of(batch[0])} to {name_of(batch[-1])}", partial(check, batch)) for batch in batches],
                               options.jobs)
    print(f"# {len(files)} kernels: cutask parallelizes {len(ours)}, GCC {len(theirs)}, both {len(ours & theirs)}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
