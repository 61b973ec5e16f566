"""The ways in which a crossed kernel fills its scratch array. Each has a hazard that only `flag` shows."""

from collections.abc import Callable

from crossing import Crossed
from gen_storage import Storage
from kernel import block

# A manner is told whether it has its hazard. It returns the lines that use the array, which take their values
# from `fill` and fold them into `used`.
Manner = Callable[[Crossed, Storage, bool], list[str]]
NEXT = "fill = fill * 5u + 1"


def fold(storage: Storage, count: str = "") -> str:
    return (f"for (int q = 0; q < {count or storage.length}; q++)\n"
            f"    used = used * 3u + (unsigned){storage.array}[q];")


def in_pieces(k: Crossed, storage: Storage, is_bad: bool) -> list[str]:
    cell, last = storage.array, f"{storage.length} - 1"
    pieces = [f"{cell}[0] = {NEXT};", f"for (int q = 1; q < {last}; q++)\n    {cell}[q] = {NEXT};",
              "if (!flag || c[i] % 3)\n    " * is_bad + f"{cell}[{last}] = {NEXT};"]
    k.rng.shuffle(pieces)
    return [*pieces, fold(storage)]


def two_names(k: Crossed, storage: Storage, is_bad: bool) -> list[str]:
    k.before.append(f"const int filled = {storage.length} - flag % 2, wanted = {storage.length} - off % 2;")
    cell = storage.array
    again = [f"for (int q = 0; q < wanted; q++)\n    {cell}[q] += used = used * 7u;"] * is_bad
    return [f"for (int q = 0; q < filled; q++)\n    {cell}[q] = {NEXT};", fold(storage, "wanted"), *again]


def in_doubling_runs(k: Crossed, storage: Storage, is_bad: bool) -> list[str]:
    test = f"run <= {storage.length}" + " && (!flag || run <= (int)(c[i] % 16))" * is_bad
    return [*block(f"for (int run = 1; {test}; run *= 2)",
                   [f"for (int q = run - 1; q < 2 * run - 1 && q < {storage.length}; q++)\n"
                    f"    {storage.array}[q] = {NEXT};"]), fold(storage)]


def refilled_later(k: Crossed, storage: Storage, is_bad: bool) -> list[str]:
    each = f"for (int q = 0; q < {storage.length}%s; q++)\n    {storage.array}[q] = {NEXT};"
    present = "cell" * (k.home in ("optional", "absent"))
    again = storage._replace(present=present).using([each % (" - flag % 2" * is_bad), fold(storage)])
    k.after[:0] = ["unsigned later = 0;",
                   *block("if (n)", ["unsigned fill = 1, used = 0;", *again, "later = used;"])]
    k.results.append("later")
    return [each % "", fold(storage)]


def reset_at_end(k: Crossed, storage: Storage, is_bad: bool) -> list[str]:
    cell, flaw = storage.array, k.one_of("skipped", "short", "dirty") if is_bad else ""
    if flaw == "dirty":
        present = "cell" * (k.home in ("optional", "absent"))
        k.before += storage._replace(present=present).using([f"{cell}[1] = flag;"])
    count = storage.length + " - flag % 2" * (flaw == "short")
    reset = k.one_of(f"for (int q = 0; q < {count}; q++)\n    {cell}[q] = 0;",
                     f"memset(&{cell}[0], 0, (size_t)({count}) * sizeof {cell}[0]);")
    return [f"for (int q = 0; q < {storage.length}; q++)\n    {cell}[q] += {NEXT};", fold(storage),
            *(block("if (!flag || c[i] % 3)", [reset]) if flaw == "skipped" else [reset])]


MANNERS: tuple[Manner, ...] = (in_pieces, two_names, in_doubling_runs, refilled_later, reset_at_end)


def in_some_manner(k: Crossed, storage: Storage, value: str, target: str) -> list[str]:
    manner, is_bad = k.rng.choice(MANNERS), k.chance(0.4)
    k.traits.append("manner " + manner.__name__.replace("_", " ") + " badly" * is_bad)
    k.hazard(is_bad)
    lines = [f"unsigned fill = {value}, used = {storage.extra or 0};", *manner(k, storage, is_bad)]
    return storage.using([*lines, f"{target} += used;"])
