"""A crossed kernel, and the program around many of them. gen_crossed.py fills the kernels in.

The program's last argument has a digit for each kernel, which says whether it runs. Each line of output
starts with its kernel's name, and each kernel's text is one section of the file, so every fault can be
traced to a kernel.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from kernel import Kernel, function, indent

# Arguments: n, flag, off, and the seed of the data. Under flag 2, one element of `c' is BAD.
PROFILED = "300 0 0 1"
OTHERS = ("0 0 0 2", "0 1 1 2", "1 1 1 3", "7 1 2 5", "301 1 0 6", "1000 0 1 8", "1000 1 3 7")
FAILING = ("40 2 0 9", "1000 2 0 9")
BAD = 5000
SUBJECT = "/* the subject */"
SECTION = re.compile(r"^(?=/\* (?:k\d+:|main) )", re.MULTILINE)

# Its loops are recurrences of one statement, which no pattern takes.
PRELUDE = f"""\
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int size, mode, shift;
static unsigned seed, *first, *second, *input, *views[2];

static void begin(const char *name)
{{
    unsigned x = seed;
    for (int i = 0; i < size + 64; i++)
        input[i] = (second[i] = (first[i] = x = x * 1664525u + 1013904223u) >> 13) % 1000;
    printf("%s begins %u\\n", name, x);
    fflush(stdout);
    if (mode == 2)
        input[size / 9 * 6] = {BAD};
}}

static void show(const char *name, unsigned result)
{{
    unsigned hash = 0;
    for (int i = 0; i < size + 64; i++)
        hash = (hash ^ first[i]) * 16777619u + (second[i] ^ input[i]);
    printf("%s %u %u\\n", name, result, hash);
}}

"""

MAIN = """\
/* main */
int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    size = atoi(argv[1]), mode = atoi(argv[2]), shift = atoi(argv[3]), seed = (unsigned)atoi(argv[4]);
    first = (unsigned *)calloc((size_t)size + 128, sizeof *first);
    second = (unsigned *)calloc((size_t)size + 128, sizeof *second);
    input = (unsigned *)calloc((size_t)size + 128, sizeof *input);
    views[0] = second, views[1] = first + 1;
%s    return 0;
}
"""


@dataclass
class Crossed(Kernel):
    """The function `@` holds the subject, and `@_call` gives it its arguments and prints its result."""

    is_cxx: bool = False
    is_in_order: bool = True            # `i` rises by one from 0
    kinds: tuple[str, ...] = ("loop",)  # of the suggestions that count as parallelizing it
    home: str = "local"                 # of the storage that the shape asks for
    reader: str = ""                    # who looks at that storage from outside
    element: str = "unsigned"
    length: str = "16"
    lag: str = ""                       # 0 in the profiled instance or build, and 1 in another
    includes: list[str] = field(default_factory=list)
    template: str = ""
    instances: list[tuple[str, str]] = field(default_factory=lambda: [("", "")])  # a condition, and arguments
    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)  # lines of `@_call`
    cleanup: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)  # the flags of a build with other macro values

    def hazard(self, is_present: bool = True) -> None:
        self.safe &= not is_present

    def pass_in(self, parameter: str, argument: str) -> None:
        self.parameters.append(parameter)
        self.arguments.append(argument)

    def text(self) -> str:
        result = "0u"
        for value in self.results:
            result = f"({result} * 31u + (unsigned){value})"
        parameters = ", ".join(["int n, unsigned *a, unsigned *b, const unsigned *c, int flag, int off",
                                *self.parameters])
        arguments = ", ".join([f"n, {self.arrays}, mode, shift", *self.arguments])
        calls = [f'show("@", @{instance}({arguments}));' for _, instance in self.instances]
        calls = [f"if ({test})\n    {call}" if test else call
                 for (test, _), call in zip(self.instances, calls)]
        parts = [f"/* @: {', '.join(self.traits)} */", *self.outside, *[self.template] * bool(self.template),
                 function(f"unsigned @({parameters})",
                          [*self.before, *self.body, *self.after, f"return {result};"]),
                 function("void @_call(void)",
                          ['begin("@");', f"const int n = {self.size};", *self.setup, *calls,
                                                *self.cleanup]), "\n"]
        return "\n".join(parts).replace("@", self.name)


def file_name(kernels: Sequence[Crossed]) -> str:
    return "kernels.cc" if kernels[0].is_cxx else "kernels.c"


def crossed_text(kernels: Sequence[Crossed]) -> str:
    """The kernels must be of one language."""
    header = [f"// run: {PROFILED}", f"// other: {', '.join(OTHERS + FAILING)}",
              *(f"// trap: {k.name}" for k in kernels),
              *sorted({f"#include <{name}>" for k in kernels for name in k.includes})]
    calls = indent([f"if (argc == 5 || argv[5][{at}] == '1')\n    {k.name}_call();"
                    for at, k in enumerate(kernels)])
    main = MAIN % "".join(f"{line}\n" for line in calls)
    return "\n".join([*header, PRELUDE]) + "".join(k.text() for k in kernels) + main


def section_name(section: str) -> str:
    """Empty for the parts that all kernels share."""
    found = re.match(r"/\* (k\d+):", section)
    return found[1] if found else ""


def owners_of_lines(text: str) -> list[str]:
    """The kernel of each line, by the line's number."""
    return ["", *(section_name(section) for section in SECTION.split(text) for _ in section.splitlines())]


def only(text: str, names: Collection[str]) -> str:
    """The program, patched or not, with all other kernels emptied."""
    def kept(section: str) -> str:
        name = section_name(section)
        stub = f"/* {name}: left out */\nstatic void {name}_call(void) {{}}\n"
        return section if not name or name in names else stub

    return "".join(map(kept, SECTION.split(text)))
