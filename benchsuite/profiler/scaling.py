#!/usr/bin/env python3
"""What the analysis costs as a project grows. The projects are made of the tests' random loop kernels."""

import subprocess
import sys
import tempfile
from pathlib import Path

from cost import Cost, measure

GENERATOR = Path(__file__).resolve().parents[2] / "tests/harness/generated.py"
KERNELS_IN_FILE = 10
MOST_MEMORY_FOR_TEN_TIMES = 2.5


def analysis_of(files: int, folder: Path) -> Cost:
    for index in range(files):
        text = subprocess.check_output([GENERATOR, "loops", "--print", "--seed", str(index * KERNELS_IN_FILE),
                                        "--count", str(KERNELS_IN_FILE)], text=True)
        (folder / f"part{index}.c").write_text(text.replace("int main(", f"int part{index}("))
    calls = "".join(f"    int part{index}(int, char **);\n    part{index}(argc, argv);\n" for index in range(files))
    (folder / "main.c").write_text(f"int main(int argc, char **argv)\n{{\n{calls}}}\n")
    measure("parrewrite profile --run '{} 300 0 0 1' *.c", folder)
    return min(measure("rm -f .cutask/*.cache; parrewrite report", folder) for _ in range(2))


def main() -> None:
    print(f"{'lines':>8}{'seconds':>9}{'MB':>6}")
    peaks: dict[int, int] = {}
    for files in map(int, sys.argv[1:] or ("6", "60")):
        with tempfile.TemporaryDirectory() as scratch:
            cost = analysis_of(files, Path(scratch))
            lines = sum(len(source.read_text().splitlines()) for source in Path(scratch).glob("*.c"))
        print(f"{lines:8}{cost.seconds:9.2f}{cost.kilobytes // 1024:6}", flush=True)
        peaks[files] = cost.kilobytes
    for files, peak in peaks.items():
        if peaks.get(10 * files, 0) > MOST_MEMORY_FOR_TEN_TIMES * peak:
            sys.exit(f"{10 * files} files take {peaks[10 * files] / peak:.1f} times the memory of {files}")


if __name__ == "__main__":
    main()
