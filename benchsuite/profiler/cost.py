#!/usr/bin/env python3
"""What profiling costs on the timed input of each benchsuite row, beside ThreadSanitizer. Arguments pick rows."""

import configparser
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SUITE = Path(__file__).resolve().parents[1]
VERSIONS = {"native": "", "cutask": "$(pkg-config --cflags --libs cutask)", "tsan": "-fsanitize=thread"}


class Cost(NamedTuple):
    seconds: float  # of the processor
    kilobytes: int
    output: bytes


def measure(command: str, folder: Path) -> Cost:
    done = subprocess.run(["/usr/bin/time", "-o", "cost", "-f", "%U %S %M", "sh", "-c", command], cwd=folder, check=True,
                          stdin=subprocess.DEVNULL, capture_output=True)
    user, system, peak = (folder / "cost").read_text().split()
    return Cost(max(float(user) + float(system), 0.01), int(peak), done.stdout)


def ratios_of(name: str, row: configparser.SectionProxy, folder: Path) -> list[float]:
    """Time, memory and compile time over the native program's: first cutask's, then the sanitizer's. Last come the
    native program's megabytes and the profile's kilobytes."""
    shutil.copy(SUITE / row.get("program", f"programs/{name}.c"), folder / f"{name}.c")
    measure(row.get("prepare", "true"), folder)
    builds = {version: measure(f"{os.environ.get('CC', 'gcc')} -O2 {flags} {name}.c -lm {row.get('libraries', '')} -o {version}", folder)
              for version, flags in VERSIONS.items()}
    runs = {version: measure(row["time"].replace("{}", f"./{version}"), folder) for version in VERSIONS}
    if runs["cutask"].output != runs["native"].output:
        sys.exit(f"{name}: profiling changes the output")
    ratios = [ratio for version in ("cutask", "tsan")
              for ratio in (runs[version].seconds / runs["native"].seconds, runs[version].kilobytes / runs["native"].kilobytes,
                            builds[version].seconds / builds["native"].seconds)]
    return [*ratios, runs["native"].kilobytes / 1024, sum(run.stat().st_size for run in folder.glob(".cutask/runs/*")) / 1024]


def show(name: str, cells: list[float]) -> None:
    print(f"{name:16}" + "".join(f"{cell:9.1f}" for cell in cells), flush=True)


def main() -> None:
    suite = configparser.ConfigParser(interpolation=None)
    suite.read([SUITE / "suite.conf", SUITE / "profiler/rows.conf"])
    print(f"{'':16}{'cutask':>9}{'':18}{'tsan':>9}{'':18}{'native':>9}{'profile':>9}")
    print(f"{'over native':16}" + f"{'time':>9}{'memory':>9}{'compile':>9}" * 2 + f"{'MB':>9}{'kB':>9}")
    table = []
    for name in sys.argv[1:] or suite.sections():
        with tempfile.TemporaryDirectory() as folder:
            table.append(ratios_of(name, suite[name], Path(folder)))
        show(name, table[-1])
    show("geometric mean", [statistics.geometric_mean(column) for column in zip(*table)])


if __name__ == "__main__":
    main()
