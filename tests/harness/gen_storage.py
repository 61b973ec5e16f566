"""The storage of crossed kernels: where it lives, and who reads it from outside the subject."""

from typing import NamedTuple

from crossing import BAD, Crossed
from kernel import block, function

# These outlive the kernel's function, so code that runs at the exit can read them.
LASTING = ("static", "global", "exported", "heap")
# The caller owns these.
PASSED = ("parameter", "optional", "absent", "short")
HOMES = ("local", *LASTING, *PASSED, "member", "aligned", "aligned heap", "run-time", "large", "derived",
         "sizeof", "thread-local", "vector", "std::array")
READERS = ("after", "rarely after", "error path", "exit handler", "destructor", "guard object")


class Storage(NamedTuple):
    """A scalar is an array of one element to its readers."""

    array: str
    scalar: str
    length: str
    present: str = ""  # the test that every use needs
    extra: str = ""    # a term that is 0, unless a copy differs from the original in more than its content

    def using(self, lines: list[str]) -> list[str]:
        return block(f"if ({self.present})", lines) if self.present else lines


def named(k: Crossed, length: str) -> Storage:
    """A variable. Without a length, it is a scalar."""
    size = "[300000]" if k.home == "large" else f"[{length}]" if length else ""
    name = "@_cell" if k.home in ("global", "exported", "thread-local") else "cell"
    prefix = {"static": "static ", "global": "static ", "thread-local": "static __thread ",
              "large": k.one_of("", "static ")}.get(k.home, "")
    aligned = " __attribute__((aligned(256)))" * (k.home == "aligned")
    line = f"{k.element} {name}{size}{aligned}"
    if k.home == "member":
        line = f"struct {{ int spare; {line}; }} holder = {{0, {'{0}' if size else '0'}}}"
        name = f"holder.{name}"
    elif name == "cell" and not prefix:
        line += " = {0}" if size else " = 0"
    (k.outside if "@" in name else k.before).append(f"{prefix}{line};")
    k.hazard(k.home == "thread-local")
    if not size:
        return Storage(f"(&{name})", name, "1")
    if k.home == "sizeof":
        length = f"(int)(sizeof {name} / sizeof *{name})"
    return Storage(name, f"{name}[0]", length, extra=f"(unsigned)((uintptr_t){name} % 256)" * bool(aligned))


def allocated(k: Crossed, length: str) -> Storage:
    e, count = k.element, length or "1"
    if k.home == "aligned heap":
        k.before += [f"{e} *cell = ({e} *)aligned_alloc(256, 1024);", "memset(cell, 0, 1024);"]
    else:
        k.before.append(f"{e} *cell = ({e} *)calloc({count} + 2, sizeof *cell);")
    if k.reader not in ("exit handler", "destructor", "guard object"):
        k.after.append("free(cell);")
    if k.home == "derived":
        k.hazard()
        k.before.append(f"{e} *inner = cell + 2;")
        return Storage("inner", "cell[2]", count, extra="(unsigned)(inner - cell - 2)")
    return Storage("cell", "(*cell)", count,
                   extra="(unsigned)((uintptr_t)cell % 256)" * (k.home == "aligned heap"))


def passed(k: Crossed, length: str) -> Storage:
    """Null where it is optional or no iteration needs it, and no longer than its uses."""
    count = f"({length} - off)" if length and k.home == "short" else length or "1"
    outside = count.replace("off", "shift")
    k.setup.append(f"{k.element} *cell = ({k.element} *)calloc({outside}, sizeof *cell);")
    k.cleanup.append("free(cell);")
    k.pass_in(f"{k.element} *cell", {"optional": "mode ? NULL : cell", "absent": "n ? cell : NULL",
                                     "aliased": "mode ? input + 5 : cell"}.get(k.home, "cell"))
    k.hazard(k.home in ("optional", "aliased"))
    return Storage("cell", "(*cell)", count, "cell" * (k.home == "optional"))


def sized_late(k: Crossed, length: str) -> Storage:
    count = "16" if k.home == "std::array" else "count"
    k.before += [f"const int count = {length or 1} + off;"] * (count == "count")
    k.before += {"run-time": [f"{k.element} cell[count];", "memset(cell, 0, sizeof cell);"],
                 "vector": [f"std::vector<{k.element}> cell(count);"],
                 "std::array": [f"std::array<{k.element}, 16> cell{{}};"]}[k.home]
    k.includes += {"vector": ["vector"], "std::array": ["array"]}.get(k.home, [])
    return Storage("cell", "cell[0]", count if length else "1")


def read_after(k: Crossed, storage: Storage, test: str) -> None:
    test = " && ".join(filter(None, (test, "cell" * (k.home in ("optional", "absent")))))
    each = (f"for (int q = 0; q < {storage.length}; q++)\n"
            f"    kept = kept * 33u + (unsigned){storage.array}[q];")
    lines = [f"kept = (unsigned){storage.scalar};" if storage.length == "1" else each]
    k.after[:0] = ["unsigned kept = 0;", *storage._replace(present=test).using(lines)]
    k.results.append("kept")


def read_elsewhere(k: Crossed, storage: Storage) -> None:
    """By name where the storage is a global, and else through a pointer that the kernel leaves behind."""
    seen = storage.array if "@" in storage.array else "@_seen"
    if seen == "@_seen":
        k.outside.append(f"static const {k.element} *@_seen;")
        k.before.append(f"@_seen = &{storage.array}[0];")
    test = k.one_of("@_ran", "@_ran && mode")
    k.outside += ["static int @_ran;",
                  function("void @_report(void)",
                           [f'if ({test})\n    printf("@ left %u\\n", (unsigned){seen}[0]);'])]
    k.setup.append("@_ran = 1;")
    if k.reader == "exit handler":
        k.setup.append("atexit(@_report);")
    elif k.is_cxx:
        k.outside.append("struct @_guard { ~@_guard() { @_report(); } };")
        if k.reader == "guard object":
            k.before.append("@_guard @_last;")
        else:
            k.outside.append("static @_guard @_last;")
    else:
        k.outside.append("__attribute__((destructor)) static void @_last(void) { @_report(); }")


def storage_of(k: Crossed, is_array: bool, is_scratch: bool = False) -> Storage:
    """Zeroed at first. Unless it is scratch, someone reads it."""
    make = (passed if k.home in (*PASSED, "aliased")
            else allocated if k.home in ("heap", "aligned heap", "derived")
            else sized_late if k.home in ("run-time", "vector", "std::array") else named)
    storage = make(k, k.length if is_array else "")
    k.hazard(is_scratch and is_array and k.reader not in ("", "error path"))
    if k.reader in ("exit handler", "destructor", "guard object"):
        read_elsewhere(k, storage)
    elif k.reader in ("after", "rarely after") or not is_scratch:
        read_after(k, storage, "flag" * (k.reader == "rarely after"))
    return storage


def error_path(k: Crossed, storage: Storage | None) -> list[str]:
    """One iteration at most takes it. Its message shows the storage as that iteration finds it."""
    if k.reader != "error path":
        return []
    shown = "c[i + 1]"
    if storage and k.chance(0.7):
        k.hazard()
        shown = f"{storage.present} ? {storage.scalar} : 0" if storage.present else storage.scalar
    return block(f"if (c[i] == {BAD})",
                 [f'fprintf(stderr, "@ fails with %u\\n", (unsigned)({shown}));', "exit(3);"])
