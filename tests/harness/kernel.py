"""What the generators share: a kernel, the program around many of them, and random expressions.

Every kernel gets fresh data and prints one line, so a wrong line names the kernel. All arithmetic on data is
unsigned and all subscripts stay within 4 n + 512, so no input has undefined behaviour.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

# Arguments: n, flag, off, and the seed of the data. The profile sees only the calm case: no flag, no offset,
# `pick' a permutation, and no element of `c' above 999.
PROFILED = "300 0 0 1"
OTHERS = ("0 0 0 2", "1 1 1 3", "2 0 0 4", "7 1 2 5", "301 1 0 6", "2500 0 1 8", "2500 1 3 7", "9000 1 1 9")

PRELUDE = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int size, mode, shift, *order;
static unsigned seed, *first, *second, *input;

static void reset(void)
{
    unsigned x = seed;
    for (int i = 0; i < 4 * size + 64; i++) {
        x = x * 1664525u + 1013904223u;
        first[i] = x >> 8;
        second[i] = x >> 13;
        input[i] = (x >> 16) % (seed % 2 && seed > 1 ? 1100 : 1000);
        order[i] = mode ? (int)((x >> 20) % (unsigned)(size / 4 + 1)) : i < size ? size - 1 - i : i;
    }
}

static void show(const char *name, unsigned result)
{
    unsigned hash = 0;
    for (int i = 0; i < 4 * size + 64; i++)
        hash = (hash ^ first[i]) * 16777619u + second[i];
    printf("%s %u %u\\n", name, result, hash);
}
"""

MAIN = """
int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    size = atoi(argv[1]), mode = atoi(argv[2]), shift = atoi(argv[3]), seed = (unsigned)atoi(argv[4]);
    first = calloc(4 * (size_t)size + 512, sizeof *first);
    second = calloc(4 * (size_t)size + 512, sizeof *second);
    input = calloc(4 * (size_t)size + 512, sizeof *input);
    order = calloc(4 * (size_t)size + 512, sizeof *order);
%s    return 0;
}
"""

PARAMETERS = "int n, unsigned *a, unsigned *b, const unsigned *c, const int *pick, int flag, int off"


@dataclass
class Kernel:
    """`@` in its text stands for its name, which starts the names of all its functions and variables."""

    name: str
    rng: random.Random
    safe: bool = True  # nothing in it stands in the way, so it ought to be parallelized
    needs_preparation: bool = False
    traits: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    arrays: str = "first, second, input"
    rare_arrays: str = ""  # of a call that the profile never reaches
    size: str = "size"
    count: int = 0

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one_of(self, *choices: str) -> str:
        return self.rng.choice(choices)

    def expression(self, terms: Sequence[str], depth: int = 2) -> str:
        """It uses at least one of the terms, which are unsigned."""
        if depth == 0 or self.chance(0.15):
            return self.rng.choice(terms)
        left, number = self.expression(terms, depth - 1), self.rng.randrange(3, 60, 2)
        return self.one_of(f"({left} + {self.expression(terms, depth - 1)})", f"({left} * {number}u)",
                           f"({left} ^ ({self.expression(terms, depth - 1)} >> {number % 7 + 1}))",
                           f"({left} % {number * 37}u)", f"({left} + {number}u)")

    def text(self) -> str:
        result = "0u"
        for value in self.results:
            result = f"({result} * 31u + (unsigned){value})"
        lines = [*self.before, *self.body, *self.after, f"return {result};"]
        parts = [f"\n/* {', '.join(self.traits)} */", *self.outside,
                 f"static unsigned @({PARAMETERS})", "{", *indent(lines), "}\n"]
        return "\n".join(parts).replace("@", self.name)

    def call(self) -> str:
        def with_arrays(arrays: str) -> str:
            return f"{self.name}({self.size}, {arrays}, order, mode, shift)"

        value = with_arrays(self.arrays)
        if self.rare_arrays:
            value = f"mode ? {with_arrays(self.rare_arrays)} : {value}"
        return f'    reset();\n    show("{self.name}", {value});\n'


def indent(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for text in lines for line in text.split("\n")]


def block(head: str, lines: Sequence[str], tail: str = "") -> list[str]:
    return [f"{head} {{", *indent(lines), "}" + tail]


def function(head: str, lines: Sequence[str]) -> str:
    return "\n".join([f"static {head}", "{", *indent(lines), "}"])


def program_text(kernels: Sequence[Kernel]) -> str:
    header = [f"// run: {PROFILED}", f"// other: {', '.join(OTHERS)}", *(f"// trap: {k.name}" for k in kernels),
              *(f"// prepare: {k.name}" for k in kernels if k.needs_preparation)]
    return "\n".join([*header, PRELUDE]) + "".join(k.text() for k in kernels) + MAIN % "".join(k.call() for k in kernels)
