"""Puts one program through parrewrite, and checks the result with nothing of parrewrite's own."""

import difflib
import json
import math
import os
import re
import shlex
import signal
import subprocess
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

WATCH = Path(__file__).resolve().with_name("watch.c")
LLVM_LIBRARIES = Path(os.environ.get("CUTASK_BUILD", WATCH.parents[2] / "build")) / "lib/cutask/omp"
THREAD_COUNTS = (1, 2, 3, 8)
WRAPPED = ("__tsan_func_entry", "memcpy", "memmove", "memset",
           *re.findall(r"^PAUSE_AFTER\((\w+)\)", WATCH.read_text(), re.MULTILINE))
CLANG = {"gcc": "clang-19", "g++": "clang++-19"}
# LLVM's OpenMP may be a private copy, which clang does not find by itself.
CLANG_OPENMP = ("-fopenmp", f"-L{LLVM_LIBRARIES}", f"-Wl,-rpath,{LLVM_LIBRARIES}",
                *(f"-idirafter{folder}" for folder in LLVM_LIBRARIES.glob("clang/*/include")))
WARNING_FLAGS = ("-Wall", "-Wextra", "-Wshadow", "-Wno-unknown-pragmas")
WARNING = re.compile(r"^\S.*?: warning: (.*)$", re.MULTILINE)
NUMBER = re.compile(r"(-?\d+\.\d*(?:e[-+]?\d+)?|-?\d+e[-+]?\d+)")

# A patch that does not compile must fail its test, and not be left out.
os.environ["CUTASK_COMPILE_CHECK"] = "0"

Entry = dict[str, Any]


class Failure(Exception):
    """The first line says what is wrong; the rest is the evidence."""


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@dataclass
class Program:
    """A command is a line of arguments, or a shell command in which {} stands for the program."""

    name: str
    text: bytes
    runs: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    tolerance: float = 0.0


def shell_form(command: str) -> str:
    return command if "{}" in command else f"{{}} {command}"


def run(argv: list[str], folder: Path, limit: float = 120, **env: str) -> Outcome:
    with subprocess.Popen(argv, cwd=folder, env=os.environ | env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, start_new_session=True) as child:
        try:
            out, err = child.communicate(timeout=limit)
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as cause:
            os.killpg(child.pid, signal.SIGKILL)
            if isinstance(cause, KeyboardInterrupt):
                raise
            raise Failure(f"no end within {limit} s: {shlex.join(argv)}") from None
    return Outcome(child.returncode, out.decode("latin-1"), err.decode("latin-1"))


def succeed(argv: list[str], folder: Path, what: str) -> str:
    outcome = run(argv, folder)
    if outcome.status:
        raise Failure(f"{what} exits {outcome.status}\n{outcome.err[:4000]}")
    return outcome.out


def plugin_flags() -> list[str]:
    return shlex.split(succeed(["pkg-config", "--cflags", "--libs", "cutask"], Path(), "pkg-config"))


def unpack_gcc_tests(suite: str, folder: Path) -> Path:
    """Unpacks one folder of GCC's test suite from Debian's gcc-12-source, and returns where it is."""
    archive = next(Path("/usr/src").glob("gcc-*/gcc-*.tar.xz"), None)
    if not archive:
        raise SystemExit("install gcc-12-source")
    succeed(["tar", "xf", str(archive), "--wildcards", f"*/gcc/testsuite/{suite}/*", "--strip-components=3"], folder, "tar")
    return folder / suite


def same_text(want: str, got: str, tolerance: float) -> bool:
    if want == got or not tolerance:
        return want == got
    left, right = NUMBER.split(want), NUMBER.split(got)
    return left[::2] == right[::2] and all(
        math.isclose(float(a), float(b), rel_tol=tolerance) for a, b in zip(left[1::2], right[1::2]))


def difference(want: Outcome, got: Outcome) -> str:
    for a, b in ((want.out, got.out), (want.err, got.err)):
        for line, other in zip([*a.splitlines(), "(the end)"], [*b.splitlines(), "(the end)"]):
            if line != other:
                return f"want: {line[:200]}\ngot:  {other[:200]}\nstatus {want.status}, got {got.status}"
    return f"status {want.status}, got {got.status}"


class Workshop:
    """A scratch folder that holds the program, first as it was and then as parrewrite leaves it."""

    def __init__(self, program: Program, folder: Path, with_clang: bool = False) -> None:
        self.program = program
        self.with_clang = with_clang
        self.folder = folder
        self.source = folder / program.name
        self.source.write_bytes(program.text)
        self.compiler = "gcc" if self.source.suffix == ".c" else "g++"
        self.original: dict[str, Outcome] = {}
        self.warnings: dict[str, set[str]] = {}  # by the name of a build

    def parrewrite(self, command: str, *arguments: str) -> str:
        return succeed(["parrewrite", command, *arguments], self.folder, f"parrewrite {command}")

    def profile(self) -> Entry:
        """Returns the report."""
        runs = [word for command in self.program.runs for word in ("--run", shell_form(command))]
        self.parrewrite("profile", *runs, self.program.name, "--", *self.program.flags, "-lm")
        report: Entry = json.loads(self.parrewrite("report", "--format", "json", *self.program.options))
        return report

    def prepare(self, report: Entry, functions: Collection[str]) -> Entry:
        """Writes what `explain` names for the heaviest blocked loop of each function, and returns the new report."""
        diffs = []
        for function in functions:
            loops = [entry for entry in report["blocked"] if function_of(entry) == function and entry["kind"] == "loop"]
            line = max(loops, key=lambda entry: entry["share"])["line"] if loops else None
            text = self.parrewrite("explain", f"{self.program.name}:{line}") if line else ""
            if found := re.search(r": preparation: .*\((E\w+)\)$", text, re.MULTILINE):
                diffs.append(self.parrewrite("apply", found[1]))
        for diff in diffs:
            (self.folder / "prepare.diff").write_text(diff, encoding="latin-1")
            succeed(["patch", "-s", "-p1", "-F3", "-i", "prepare.diff"], self.folder, "patch")
        return self.profile() if diffs else report

    def apply(self, *which: str) -> None:
        self.parrewrite("apply", "-i", *self.program.options, *which)

    def patch(self) -> str:
        before, after = (text.decode("latin-1").splitlines(True) for text in (self.program.text, self.source.read_bytes()))
        return "".join(difflib.unified_diff(before, after, "before", "after"))

    def build(self, name: str, source: str, *flags: str, compiler: str = "") -> Path:
        outcome = run([compiler or self.compiler, "-O2", *WARNING_FLAGS, source, *self.program.flags, *flags, "-lm",
                       "-o", name], self.folder, LC_ALL="C")
        if outcome.status:
            raise Failure(f"the {name} build exits {outcome.status}\n{outcome.err[:4000]}")
        self.warnings[name] = set(WARNING.findall(outcome.err))
        return self.folder / name

    def build_patched(self, name: str, compiler: str, *flags: str) -> Path:
        """A copy of a function repeats its warnings, so only their texts are compared with the original's."""
        binary = self.build(name, self.program.name, *flags, compiler=compiler)
        if new := self.warnings[name] - self.warnings["original"]:
            raise Failure(f"a new warning in the {name} build of {compiler}\n" + "\n".join(sorted(new)))
        return binary

    def execute(self, binary: Path, command: str, **env: str) -> Outcome:
        line = shell_form(command).replace("{}", shlex.quote(str(binary)))
        return run(["sh", "-c", line], self.folder, 60, OMP_WAIT_POLICY="passive", **env)

    def run_original(self, compiler: str) -> None:
        copy = self.source.with_stem("original")
        copy.write_bytes(self.program.text)
        binary = self.build("original", copy.name, compiler=compiler)
        for command in self.program.runs + self.program.others:
            outcome = self.original[command] = self.execute(binary, command)
            if not 0 <= outcome.status < 126:
                raise Failure(f"the original program crashes on '{command}'\n{outcome.err}")

    def compare(self, command: str, got: Outcome, how: str) -> None:
        want = self.original[command]
        if want.status != got.status or want.err != got.err or not same_text(want.out, got.out, self.program.tolerance):
            raise Failure(f"wrong result on '{command}' {how}\n{difference(want, got)}")

    def check_results(self, compiler: str) -> None:
        self.run_original(compiler)
        plain = self.build_patched("plain", compiler)
        openmp = CLANG_OPENMP if compiler in CLANG.values() else ("-fopenmp",)
        parallel = self.build_patched("parallel", compiler, *openmp)
        for command in self.original:
            self.compare(command, self.execute(plain, command), f"without OpenMP, under {compiler}")
            for threads in THREAD_COUNTS:
                got = self.execute(parallel, command, OMP_NUM_THREADS=str(threads), KMP_BLOCKTIME="0")
                self.compare(command, got, f"on {threads} threads, under {compiler}")

    def check_races(self) -> set[str]:
        """Returns the functions that ran inside a team of threads, on any input."""
        succeed(["gcc", "-O1", "-c", str(WATCH)], self.folder, "the build of watch.c")
        binary = self.build("watched", self.program.name, "-O1", "-g1", "-w", "-fopenmp", "-fsanitize=thread", "-no-pie",
                            "-fno-inline", "watch.o", *(f"-fno-builtin-{name}" for name in WRAPPED if "mem" in name),
                            *(f"-Wl,--wrap={name}" for name in WRAPPED), f"-L{LLVM_LIBRARIES}",
                            f"-Wl,-rpath,{LLVM_LIBRARIES}", "-lomp")
        log = self.folder / "watch.log"
        addresses: set[str] = set()
        for command in self.original:
            log.write_text("")
            got = self.execute(binary, command, OMP_NUM_THREADS="3", KMP_BLOCKTIME="0", WATCH_LOG=str(log),
                               OMP_TOOL_LIBRARIES=str(LLVM_LIBRARIES / "libarcher.so"),
                               TSAN_OPTIONS="ignore_noninstrumented_modules=1 halt_on_error=1 atexit_sleep_ms=0")
            if found := re.search(r"ThreadSanitizer: ([\w -]+)", got.err):
                raise Failure(f"{found[1].strip()} on '{command}'\n" + "\n".join(got.err.splitlines()[:24]))
            if got.status != self.original[command].status:
                raise Failure(f"status {got.status} on '{command}' under the race check\n{got.err[:2000]}")
            self.compare(command, got._replace(err=self.original[command].err), "under the race check")
            addresses.update(log.read_text().split())
        return self.functions_at(binary, addresses)

    def functions_at(self, binary: Path, addresses: set[str]) -> set[str]:
        lines = succeed(["addr2line", "-fC", "-e", str(binary), *addresses], self.folder, "addr2line").splitlines()
        return {name for line in lines[::2] for name in re.findall(r"(\w+)(?:<.*?>)?(?=$|\(|\[|\._omp_fn)", line)}

    def check(self) -> set[str]:
        """Checks the patch, if there is one; returns the functions that ran in parallel."""
        if self.source.read_bytes() == self.program.text:
            return set()
        try:
            if self.with_clang:
                self.check_results(CLANG[self.compiler])
            self.check_results(self.compiler)
            return self.check_races()
        except Failure as failure:
            raise Failure(f"{failure}\n{self.patch()}") from None


def usable(report: Entry) -> list[Entry]:
    return [entry for entry in report["suggestions"] if entry["evidence"] != "doubtful"]


def function_of(entry: Entry) -> str:
    """Without its class and template arguments."""
    return re.sub(r"<.*>|\(.*\)", "", entry["function"]).split("::")[-1]


def reason_codes(entry: Entry) -> list[str]:
    return [reason["code"] for reason in entry.get("reasons", []) + entry.get("doubts", [])]


def describe(report: Entry, function: str) -> str:
    lines = []
    for entry in report["suggestions"] + report["blocked"]:
        if function_of(entry) == function:
            lines.append(f"line {entry['line']}: {entry.get('kind', '')} {entry.get('evidence', 'blocked')}")
            lines += [f"  {why['code']}: {why['message']}" for why in entry.get("reasons", []) + entry.get("doubts", [])]
    return "\n".join(lines) or "the report does not name the function"
