"""Checks the patch of many crossed kernels at once, and finds every guilty one.

A kernel that is found guilty is left out from then on, so that it hides no fault of the others.
"""

import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from crossing import (FAILING, OTHERS, PROFILED, SUBJECT, Crossed, crossed_text, file_name, only,
                      owners_of_lines)
from workshop import (CLANG, CLANG_OPENMP, LLVM_LIBRARIES, WARNING_FLAGS, WATCH, WRAPPED, Entry, Failure, Outcome,
                      plugin_flags, run, succeed, usable)

DIAGNOSTIC = re.compile(r"^\w+\.cc?:(\d+):\d+: (?:fatal )?(warning|error): (.*?)(?: \[(-W[^]]*)\])?$",
                        re.MULTILINE)
RACE_FLAGS = ("-g1", "-w", "-fopenmp", "-fsanitize=thread", "-no-pie", "-fno-inline", "watch.o",
              *(f"-fno-builtin-{name}" for name in WRAPPED if "mem" in name),
              *(f"-Wl,--wrap={name}" for name in WRAPPED),
              f"-L{LLVM_LIBRARIES}", f"-Wl,-rpath,{LLVM_LIBRARIES}", "-lomp")
RACE_SETTINGS = {"OMP_NUM_THREADS": "3", "OMP_TOOL_LIBRARIES": str(LLVM_LIBRARIES / "libarcher.so"),
                 "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 halt_on_error=1 atexit_sleep_ms=0"}
# A wrong header can make a loop endless. A limit on processor time ends it, however busy the machine is.
CPU_SECONDS = 10


def profile_directly(source: Path, arguments: str) -> None:
    """With the plugin alone, which takes a third of the time of `parrewrite profile`."""
    compiler = "gcc" if source.suffix == ".c" else "g++"
    succeed([compiler, source.name, *plugin_flags(), "-lm", "-o", "profiled"], source.parent,
            "the profiled build")
    succeed(["./profiled", *arguments.split()], source.parent, "the profiled run")


def report_of(folder: Path, *settings: str) -> Entry:
    """`settings` are for the environment."""
    report: Entry = json.loads(succeed(["env", *settings, "parrewrite", "report", "--format", "json"], folder,
                                       "parrewrite report"))
    return report


def lines_of(outcome: Outcome, name: str) -> list[str]:
    return [line for line in (outcome.out + outcome.err).splitlines() if line.startswith(f"{name} ")]


def last_begun(outcome: Outcome) -> str:
    return ["", *re.findall(r"^(k\d+) begins", outcome.out, re.MULTILINE)][-1]


class Batch:
    """Kernels of one language, in a scratch folder. `faults` says what is wrong with each guilty one."""

    def __init__(self, kernels: Sequence[Crossed], folder: Path, with_clang: bool = False) -> None:
        self.kernels, self.folder, self.with_clang = kernels, folder, with_clang
        self.source = folder / file_name(kernels)
        self.compiler = "g++" if kernels[0].is_cxx else "gcc"
        self.text = self.patched = crossed_text(kernels)
        self.source.write_text(self.text)
        self.faults: dict[str, str] = {}
        self.warned: dict[str, str] = {}  # a kernel with a new warning is still run
        self.expected: dict[tuple[str, str, str], Outcome] = {}
        self.warnings: dict[str, set[tuple[str, str]]] = {}
        self.in_parallel: set[str] = set()

    def profile(self) -> Entry:
        """Returns the report."""
        profile_directly(self.source, PROFILED)
        return report_of(self.folder)

    def apply(self, *settings: str) -> None:
        """`settings` are for the environment."""
        succeed(["env", *settings, "parrewrite", "apply", "-i", "--all"], self.folder, "parrewrite apply")
        self.patched = self.source.read_text()

    def parallelized(self, report: Entry) -> set[str]:
        """The kernels whose subject has a suggestion, and of which code ran in a team of threads."""
        owners, lines = owners_of_lines(self.text), ["", *self.text.splitlines()]
        kinds = {k.name: k.kinds for k in self.kernels}
        return self.in_parallel & {
            owners[entry["line"]]
            for entry in usable(report) if entry["kind"] in kinds.get(owners[entry["line"]], ())
            and (entry["kind"] not in ("loop", "pipeline") or SUBJECT in lines[entry["line"]])}

    def innocent(self, names: Collection[str]) -> set[str]:
        return set(names) - self.faults.keys()

    def compile(self, name: str, text: str, flags: Sequence[str],
                compiler: str = "") -> tuple[bool, list[tuple[str, ...]]]:
        """Whether it builds, and the kernel, level, message and option of each diagnostic."""
        file = self.source.with_stem(name)
        file.write_text(text)
        outcome = run([compiler or self.compiler, *WARNING_FLAGS, file.name, *flags, "-lm", "-o", name],
                      self.folder, 600, LC_ALL="C")
        owners = owners_of_lines(text)
        found = [(owners[int(line)], *rest) for line, *rest in DIAGNOSTIC.findall(outcome.err)]
        if outcome.status and not any(owner and level == "error" for owner, level, *_ in found):
            raise Failure(f"the {name} build exits {outcome.status}\n{outcome.err[-3000:]}")
        return not outcome.status, found

    def build_original(self, name: str, names: Collection[str], *flags: str, compiler: str = "") -> None:
        is_built, found = self.compile(name, only(self.text, names), flags, compiler)
        if not is_built:
            raise Failure(f"the original does not build\n{[line for line in found if line[1] == 'error']}")
        self.warnings[name] = {(owner, option) for owner, _, _, option in found}

    def build(self, name: str, original: str, names: Collection[str], *flags: str,
              compiler: str = "") -> set[str]:
        """Returns the kernels in the build. With other macro values, a patch may refuse to compile."""
        left = self.innocent(names)
        while True:
            is_built, found = self.compile(name, only(self.patched, left), flags, compiler)
            for owner, level, message, option in found:
                is_new = level == "error" or (owner, option) not in self.warnings[original]
                if owner and is_new and original != "redefined":
                    record = self.faults if level == "error" else self.warned
                    record.setdefault(owner, f"{level} in the {name} build: {message}")
            if is_built:
                return left
            left -= {owner for owner, level, *_ in found if level == "error"}

    def execute(self, binary: str, arguments: str, digits: str, **env: str) -> Outcome:
        line = f"ulimit -t {CPU_SECONDS}; exec ./{binary} {arguments} {digits}"
        return run(["sh", "-c", line], self.folder, OMP_WAIT_POLICY="passive", KMP_BLOCKTIME="0", **env)

    def original(self, binary: str, arguments: str, digits: str) -> Outcome:
        if (binary, arguments, digits) not in self.expected:
            outcome = self.expected[binary, arguments, digits] = self.execute(binary, arguments, digits)
            if outcome.status not in (0, 3):
                raise Failure(f"the original {last_begun(outcome)} exits {outcome.status} on '{arguments}'")
        return self.expected[binary, arguments, digits]

    def blame(self, want: Outcome, got: Outcome, names: Collection[str]) -> dict[str, str]:
        if found := re.search(r"ThreadSanitizer: ([\w -]+)", got.err):
            return {last_begun(got): found[1].strip()}
        if want.status != got.status:
            return {last_begun(got): f"status {got.status} in place of {want.status}"}
        return {name: f"{lines_of(got, name)[1:]} in place of {lines_of(want, name)[1:]}"
                for name in names if lines_of(want, name) != lines_of(got, name)}

    def compare(self, binary: str, original: str, arguments: str, names: Collection[str], **env: str) -> None:
        while left := self.innocent(names):
            digits = "".join("01"[k.name in left] for k in self.kernels)
            want = self.original(original, arguments, digits)
            got = self.execute(binary, arguments, digits, **env)
            if want == got:
                return
            guilty = self.blame(want, got, left)
            if not guilty or not left >= guilty.keys():
                raise Failure(f"the {binary} build differs on '{arguments}' in no kernel\n{got.err[:2000]}")
            where = f"{binary} build, '{arguments}', {env.get('OMP_NUM_THREADS', 'no')} threads"
            self.faults |= {name: f"{fault} ({where})" for name, fault in guilty.items()}

    def compare_all(self, binary: str, original: str, names: Collection[str], threads: Sequence[int]) -> None:
        """A kernel with an error path ends the process, so it gets the failing inputs alone."""
        for count in threads:
            for arguments in (PROFILED, *OTHERS):
                self.compare(binary, original, arguments, names, OMP_NUM_THREADS=str(count))
            for k in self.kernels:
                for arguments in FAILING * (k.name in names and k.reader == "error path"):
                    self.compare(binary, original, arguments, [k.name], OMP_NUM_THREADS=str(count))

    def check_races(self, names: Collection[str]) -> None:
        succeed(["gcc", "-O1", "-c", str(WATCH)], self.folder, "the build of watch.c")
        built, log = self.build("watched", "original", names, *RACE_FLAGS), self.folder / "watch.log"
        addresses: set[str] = set()
        for arguments in (PROFILED, *OTHERS[3:5]):
            log.write_text("")
            self.compare("watched", "original", arguments, built, WATCH_LOG=str(log), **RACE_SETTINGS)
            addresses.update(log.read_text().split())
        places = succeed(["addr2line", "-e", "watched", *addresses], self.folder, "addr2line")
        owners = owners_of_lines(self.source.with_stem("watched").read_text())
        self.in_parallel = {owners[int(line)] for line in re.findall(r"watched\.cc?:(\d+)", places)}

    def check_macros(self, names: Collection[str]) -> None:
        chosen = {k.name for k in self.kernels if k.defines and k.name in self.innocent(names)}
        defines = [flag for k in self.kernels for flag in k.defines]
        if chosen:
            self.build_original("redefined", chosen, *defines)
            built = self.build("macros", "redefined", chosen, "-fopenmp", *defines)
            self.compare_all("macros", "redefined", built, (3,))

    def check(self) -> None:
        """Only the kernels that the patch changes are built and run."""
        names = {k.name for k in self.kernels if only(self.text, [k.name]) != only(self.patched, [k.name])}
        self.build_original("original", names)
        self.compare_all("plain", "original", self.build("plain", "original", names), (1,))
        built = self.build("parallel", "original", names, "-O1", "-fopenmp")
        self.compare_all("parallel", "original", built, (1, 3, 8))
        self.check_macros(names)
        self.check_races(names)
        if self.with_clang:
            compiler = CLANG[self.compiler]
            self.build_original("clang_original", names, compiler=compiler)
            built = self.build("clang", "clang_original", names, "-O1", *CLANG_OPENMP, compiler=compiler)
            self.compare_all("clang", "original", built, (1, 3))

    def describe_faults(self) -> str:
        """Empty if there are none."""
        faults = self.warned | self.faults
        return "\n".join(f"{k.name} ({', '.join(k.traits)}): {faults[k.name]}"
                         for k in self.kernels if k.name in faults)
