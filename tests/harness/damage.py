#!/usr/bin/env python3
"""Damages a real profile in seeded ways. `parrewrite` must refuse each. Most get a fitting checksum, so that the damage
reaches the analysis; it may accept those, but not crash or hang."""

import json
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path
from typing import Any

import tap
from workshop import Failure, plugin_flags, run, succeed

SOURCE = Path(__file__).resolve().parents[1] / "report" / "mixed.c"
ODD_VALUES: tuple[Any, ...] = (0, 1, 2, 3, -1, 7, 40, 2**31, 2**63 - 1, -2**63, 0.5, "", "x", None, True, [], [[]], [0, 0], {})
COMMANDS = (["report", "--all"], ["apply", "--all"], ["report", "tasks"], ["report", "deps", "--all"], ["report", "--format", "sarif"])


def places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each container inside a JSON value, with each of its keys."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def change_value(line: bytes, rng: random.Random) -> bytes:
    record = json.loads(line)
    spots = list(places(record))
    container, key = rng.choice(spots)
    alike = [other[name] for other, name in spots if isinstance(other[name], (int, str)) and type(other[name]) is type(container[key])]
    if rng.random() < 0.2:
        del container[key]
    else:
        container[key] = rng.choice(alike if alike and rng.random() < 0.6 else ODD_VALUES)
    return json.dumps(record).encode()


def damaged(profile: bytes, rng: random.Random) -> bytes:
    """Without the end record."""
    lines = profile.splitlines()[:-1]
    at, other = rng.choices(range(len(lines)), [len(line) for line in lines], k=2)
    choice = rng.random()
    if choice < 0.8:
        lines[at] = change_value(lines[at], rng)
    elif choice < 0.9:
        lines[at], lines[other] = lines[other], lines[at if choice < 0.85 else other]
    else:
        byte = rng.randrange(len(lines[at]))
        lines[at] = lines[at][:byte] + rng.choice((rng.randbytes(1), b"[" * 100000)) + lines[at][byte + 1:]
    return b"\n".join(lines) + b"\n"


def check(profile: bytes, seeds: range, folder: Path) -> str:
    (folder / ".cutask/runs").mkdir(parents=True)
    refused = 0
    for seed in seeds:
        rng = random.Random(seed)
        text, end = damaged(profile, rng), profile[profile.rindex(b"{"):]
        if seed % 5:
            end = b'{"t":"end","checksum":%d}\n' % reduce(lambda total, byte: (total * 257 + byte) % 2**32, text, 0)
        allowed = (0, 1) if seed % 5 or text + end == profile else (1,)
        (folder / ".cutask/runs/damaged.jsonl").write_bytes(text + end)
        command = rng.choice(COMMANDS)
        outcome = run(["parrewrite", *command], folder, 30)
        if outcome.status not in allowed or (outcome.status and not outcome.err.startswith("parrewrite: ")) or "CRITICAL" in outcome.err:
            raise Failure(f"seed {seed}: {' '.join(command)} exits {outcome.status}\n{outcome.err[:1500]}")
        refused += outcome.status
    return f"{refused} refused"


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(SOURCE, folder)
        succeed([os.environ.get("CC", "gcc"), *plugin_flags(), SOURCE.name, "-lm"], folder, "compiling")
        succeed(["./a.out"], folder, "running")
        profile = next(folder.glob(".cutask/runs/*")).read_bytes()
        seeds = range(options.seed, options.seed + options.count)
        batches = [seeds[start:start + 25] for start in range(0, len(seeds), 25)]
        tests = [(f"damage {batch[0]} to {batch[-1]}", partial(check, profile, batch)) for batch in batches]
        return 0 if tap.run_tests(tests, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
