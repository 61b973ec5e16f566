"""Runs named tests side by side, and prints their results in the Test Anything Protocol."""

import argparse
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from workshop import Failure

# A test works in the folder that it is given, and may return a remark.
Test = tuple[str, Callable[[Path], str | None]]


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    result.add_argument("-j", "--jobs", type=int, default=min(len(os.sched_getaffinity(0)), 8))
    return result


def attempt(test: Test) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory(prefix="cutask-test-") as folder:
        try:
            return True, test[1](Path(folder)) or ""
        except Failure as failure:
            return False, str(failure)


def run_tests(tests: Sequence[Test], jobs: int) -> bool:
    passed = bool(tests)
    with ThreadPoolExecutor(jobs) as pool:
        for (name, _), (good, text) in zip(tests, pool.map(attempt, tests)):
            print("ok" if good else "not ok", "-", name)
            print("".join(f"# {line}\n" for line in text.splitlines()), end="", flush=True)
            passed &= good
    return passed
