#!/usr/bin/env python3
"""Compares the profiler's dependences with those of a brute-force oracle, on seeded random programs.

A program is a tree of loops, branches and calls over one buffer, with one access on each line. The oracle runs the
same tree, and keeps for each byte the last write and every read since, each with its iteration vector.
"""

import json
import os
import random
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import tap
from workshop import Failure, plugin_flags, succeed

SIZE = 4096
PRELUDE = """#include <string.h>
#define LOOSE __attribute__((may_alias, aligned(1)))
typedef unsigned char LOOSE w1; typedef unsigned short LOOSE w2; typedef unsigned LOOSE w4; typedef unsigned long LOOSE w8;
typedef struct LOOSE { char bytes[12]; } w12; typedef int __attribute__((vector_size(16))) LOOSE w16;
typedef struct LOOSE { unsigned char low : 3, high : 5; } bits;
static unsigned char memory[%d] __attribute__((aligned(16)));
static void __attribute__((noipa)) keep(unsigned long value) { (void)value; }""" % (2 * SIZE)
READS = {1: "s += *(w1 *)(%s);", 2: "s += *(w2 *)(%s);", 4: "s += *(w4 *)(%s);", 8: "s += *(w8 *)(%s);",
         16: "{ w16 v = *(w16 *)(%s); s += (v + v)[0] + (v + v)[3]; }"}
WRITES = {1: "*(w1 *)(%s) = s;", 2: "*(w2 *)(%s) = s;", 4: "*(w4 *)(%s) = s;", 8: "*(w8 *)(%s) = s;", 12: "*(w12 *)(%s) = (w12){{0}};"}

Edge = tuple[str, int, int, int]  # kind, source line, sink line, line of the carrying loop or 0


@dataclass
class Node:
    kind: str  # loop, if, call, or a mode of access: r, w, rw, copy
    numbers: list[int]
    line: int = 0
    size: int = 0
    children: list["Node"] = field(default_factory=list)


@dataclass
class Generator:
    rng: random.Random
    lines: list[str] = field(default_factory=lambda: PRELUDE.splitlines())
    functions: list[list[Node]] = field(default_factory=list)

    def emit(self, text: str) -> int:
        self.lines.append(text)
        return len(self.lines)

    def address(self, depth: int, size: int) -> tuple[list[int], str]:
        unit = self.rng.choice((size, size, size, 1))
        numbers = [512 + unit * self.rng.randint(0, 6)] + [unit * self.rng.choice((0, 0, 1, 1, -1, 2)) for _ in range(depth)]
        return numbers, "p + " + " + ".join([str(numbers[0])] + [f"{step} * i{k}" for k, step in enumerate(numbers[1:])])

    def access(self, depth: int) -> Node:
        form = self.rng.choice(("r", "r", "r", "w", "w", "rw", "set", "move", "bits"))
        size = self.rng.choice(list(WRITES if form == "w" else READS) if form in "rw" and form != "rw" else (1, 2, 4, 8))
        numbers, at = self.address(depth, size)
        if form == "bits":
            return Node("w", numbers, self.emit(f"((bits *)({at}))->high = s;"), 1)
        if form in ("set", "move"):
            text = f"memset({at}, 1, n + 20);" if form == "set" else f"memmove({at}, {at} + 7, n + 20);"
            return Node("w" if form == "set" else "copy", numbers, self.emit(text), 20)
        text = f"*(w{size} *)({at}) += 3;" if form == "rw" else (READS if form == "r" else WRITES)[size] % at
        return Node(form, numbers, self.emit(text), size)

    def block(self, depth: int) -> list[Node]:
        nodes = []
        for _ in range(self.rng.randint(1, 3)):
            choice = self.rng.random()
            if choice < 0.4 and depth < 3:
                trips = self.rng.choice((0, 1, 2, 3, 5, 12) if depth else (2, 3, 9))
                bound = self.rng.choice((f"n + {trips}", f"n + {trips}", trips))
                nodes.append(Node("loop", [trips], self.emit(f"for (int i{depth} = 0; i{depth} < {bound}; i{depth}++) {{")))
                nodes[-1].children = self.block(depth + 1)
                self.emit("}")
            elif 0.4 <= choice < 0.5 and depth:
                nodes.append(Node("if", [self.rng.randint(2, 3)]))
                self.emit(f"if (i{depth - 1} % {nodes[-1].numbers[0]} == 0) {{")
                nodes[-1].children = self.block(depth)
                self.emit("}")
            elif 0.5 <= choice < 0.65 and self.functions and depth < 2:
                callee, shift = self.rng.randrange(len(self.functions)), self.rng.choice((0, 4, 8))
                self.emit(f"s += f{callee}(p + {shift} * {f'i{depth - 1}' if depth else 1}, n);")
                nodes.append(Node("call", [shift], children=self.functions[callee]))
            else:
                nodes.append(self.access(depth))
        return nodes

    def program(self) -> str:
        for index in range(3):
            inlining = self.rng.choice(("", "inline __attribute__((always_inline))", "__attribute__((noinline))"))
            self.emit(f"static {inlining} unsigned long f{index}(unsigned char *p, int n) {{ unsigned long s = 1;")
            body = self.block(0)
            self.emit("return s; }")
            self.functions.append(body)
        self.emit("int main(int argc, char **argv) { (void)argv; keep(f2(memory, argc - 1)); return 0; }")
        return "\n".join(self.lines) + "\n"


@dataclass
class Oracle:
    edges: set[Edge] = field(default_factory=set)
    history: dict[int, list[tuple[bool, int, tuple]]] = field(default_factory=dict)
    entries: int = 0

    def touch(self, writes: bool, line: int, start: int, size: int, time: tuple) -> None:
        for byte in range(start, start + size):
            before = self.history.setdefault(byte, [])
            for wrote, source, then in before:
                if wrote or writes:
                    parting = next(((a, b) for a, b in zip(then, time) if a != b), None)
                    loop = parting[0][1] if parting and parting[0][0] == parting[1][0] else 0
                    self.edges.add(("WAW" if wrote and writes else "RAW" if wrote else "WAR", source, line, loop))
            self.history[byte] = [(True, line, time)] if writes else [*before, (False, line, time)]

    def run(self, nodes: list[Node], base: int, counters: list[int], time: tuple) -> None:
        for node in nodes:
            if node.kind == "loop":
                self.entries += 1
                entry = self.entries
                for i in range(node.numbers[0]):
                    self.run(node.children, base, [*counters, i], (*time, (entry, node.line, i)))
            elif node.kind == "if":
                self.run(node.children if counters[-1] % node.numbers[0] == 0 else [], base, counters, time)
            elif node.kind == "call":
                self.run(node.children, base + node.numbers[0] * (counters[-1] if counters else 1), [], time)
            else:
                start = base + node.numbers[0] + sum(a * b for a, b in zip(node.numbers[1:], counters))
                if node.kind != "w":
                    self.touch(False, node.line, start + 7 * (node.kind == "copy"), node.size, time)
                if node.kind != "r":
                    self.touch(True, node.line, start, node.size, time)


def profile(folder: Path, flags: list[str], budgets: str) -> tuple[set[Edge], bool]:
    """The dependences through memory, and whether any region is marked as partly observed."""
    succeed([os.environ.get("CC", "gcc"), "-w", "-fchecking=2", *flags, "random.c", "-o", "random"], folder, "compiling")
    succeed(["sh", "-c", f"rm -rf .cutask && CUTASK_BUDGETS={budgets} ./random"], folder, "running")
    report = json.loads(succeed(["parrewrite", "report", "deps", "--all", "--format", "json"], folder, "report"))
    regions = succeed(["parrewrite", "report", "regions", "--all", "--format", "json"], folder, "report")
    return ({(d["kind"], (d["source"] or {}).get("line", 0), d["sink"]["line"], (d["loop"] or {}).get("line", 0))
             for d in report["dependences"] if not d["scalar"]}, '"partly_observed": true' in regions)


def check(seed: int, folder: Path) -> None:
    generator, oracle = Generator(random.Random(seed)), Oracle()
    (folder / "random.c").write_text(text := generator.program())
    oracle.run(generator.functions[2], 0, [], ())
    for level, probes, budgets in (("-O0", "plain", ""), ("-O2", "batched", ""), ("-O2", "inline", ""), ("-O1", "inline", "1,2")):
        found, partly = profile(folder, [level, *plugin_flags(), f"-fplugin-arg-cutask-probes={probes}"], budgets)
        missing = {edge for edge in oracle.edges - found if not budgets or (edge[0] != "WAR" and not partly)}
        invented = set() if budgets else found - oracle.edges
        if missing or invented:
            listing = "\n".join(f"{number} {line}" for number, line in enumerate(text.splitlines(), 1))
            raise Failure(f"{level} {probes} {budgets}: missing {sorted(missing)}, invented {sorted(invented)}\n{listing}")


def main() -> int:
    parser = tap.parser(__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=30)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    return 0 if tap.run_tests([(f"oracle {seed}", partial(check, seed)) for seed in seeds], options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
