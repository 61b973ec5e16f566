"""The counters of crossed kernels: a type, a form of header, and bounds that come near the type's limits.

The profiled run has calm bounds. A form returns the loop's head and the value of `i`, which stays in
0 to n + 2. No form overflows a signed type or fails to end.
"""

from collections.abc import Callable
from typing import NamedTuple

from crossing import SUBJECT, Crossed
from kernel import block


class Integer(NamedTuple):
    name: str
    bits: int
    least: str
    most: str

    @property
    def is_signed(self) -> bool:
        return self.least != "0"


INT = Integer("int", 32, "INT_MIN", "INT_MAX")
WIDE = (INT, Integer("unsigned", 32, "0", "UINT_MAX"), Integer("long", 64, "LONG_MIN", "LONG_MAX"),
        Integer("size_t", 64, "0", "SIZE_MAX"))
NARROW = (Integer("signed char", 8, "SCHAR_MIN", "SCHAR_MAX"), Integer("unsigned char", 8, "0", "UCHAR_MAX"),
          Integer("short", 16, "SHRT_MIN", "SHRT_MAX"), Integer("unsigned short", 16, "0", "USHRT_MAX"))

Form = Callable[[Crossed, Integer], tuple[str, str]]
FORMS: list[Form] = []


def form(function: Form) -> Form:
    FORMS.append(function)
    return function


def bounds(k: Crossed, t: Integer, below: int = 0, above: int = 0) -> None:
    """`low` and `high`, n apart. At its extreme, the range leaves that much room to the limits."""
    end = k.one_of("top", "bottom", "zero") if t.is_signed else k.one_of("top", "top", "bottom", "middle")
    k.traits.append(f"at {end}")
    extreme = {"top": f"{t.most} - {above} - n", "bottom": f"{t.least} + {below}", "zero": "-(n / 2)",
               "middle": f"{t.most} / 2 - n / 2"}[end]
    k.setup.append(f"const {t.name} low = mode ? ({t.name})({extreme}) : 1;")
    k.pass_in(f"{t.name} low", "low")
    k.pass_in(f"{t.name} high", f"({t.name})(low + n)")


@form
def upward(k: Crossed, t: Integer) -> tuple[str, str]:
    bounds(k, t)
    return f"t = low; {k.one_of('t < high', 'high > t')}; t++", "t - low"


@form
def inclusive(k: Crossed, t: Integer) -> tuple[str, str]:
    bounds(k, t, above=1)
    return "t = low; t <= high; t++", "t - low"


@form
def downward(k: Crossed, t: Integer) -> tuple[str, str]:
    is_inclusive = k.chance(0.5)
    bounds(k, t, below=int(is_inclusive))
    k.hazard(t in NARROW)
    return f"t = high; t {'>=' if is_inclusive else '>'} low; t--", "t - low"


@form
def strided(k: Crossed, t: Integer) -> tuple[str, str]:
    bounds(k, t, above=2)
    k.hazard(t in NARROW)
    return "t = low; t < high; t += 3", "t - low"


@form
def unequal(k: Crossed, t: Integer) -> tuple[str, str]:
    bounds(k, t)
    k.hazard(t in NARROW or not t.is_signed)
    return "t = low; t != high; t++", "t - low"


@form
def unequal_down(k: Crossed, t: Integer) -> tuple[str, str]:
    k.hazard(t in NARROW or not t.is_signed)
    return f"t = ({t.name})(n - 1); t != ({t.name})-1; t--", "t"


@form
def countdown(k: Crossed, t: Integer) -> tuple[str, str]:
    k.hazard()
    return f"t = ({t.name})n; t-- > 0;", "t"


@form
def wrapping(k: Crossed, t: Integer) -> tuple[str, str]:
    """The counter passes the greatest value of an unsigned type, its own or that of a cast in its step."""
    k.hazard()
    ring = "unsigned char" if t.bits <= 16 else "unsigned short" if t.is_signed else t.name
    ring = t.name if t.name == "signed char" else ring
    k.size = "size < 100 ? size : 100" if "char" in ring else k.size
    k.pass_in(f"{t.name} low", f"mode ? ({ring})(-(n / 2)) : 1")
    k.pass_in(f"{t.name} high", f"mode ? ({ring})(n - n / 2) : ({ring})(n + 1)")
    return f"t = low; t != high; {'t++' if ring == t.name else f't = ({ring})(t + 1)'}", f"({ring})(t - low)"


@form
def cast_step(k: Crossed, t: Integer) -> tuple[str, str]:
    bounds(k, t, above=3)
    k.hazard()
    k.pass_in("int step", "mode ? 257 + shift % 3 : 1")
    step = k.one_of("t += (unsigned char)step", f"t = ({t.name})(t + (signed char)step)",
                    f"t = ({t.name})(t + 1)", "t -= (signed char)-step")
    return f"t = low; t < high; {step}", "t - low"


@form
def mixed(k: Crossed, t: Integer) -> tuple[str, str]:
    """The bound has another type, so that the comparison converts one side."""
    bound = k.rng.choice([other for other in WIDE if other != t])
    k.traits.append(f"{bound.name} bound")
    k.hazard(t in NARROW)
    compares_signed = bound.is_signed and (t.is_signed or t.bits < bound.bits)
    negative = "-3" if bound.bits == 32 else "-(1L << 32) + 5"
    k.pass_in(f"{t.name} low", "mode ? -2 : 0" if t.is_signed else "0")
    k.pass_in(f"{bound.name} high", f"shift == 3 ? {negative} : n" if compares_signed else "n")
    return "t = low; t < high; t++", "t - low"


@form
def spanning(k: Crossed, t: Integer) -> tuple[str, str]:
    """Few long steps over a range whose length the counter's type cannot hold."""
    k.hazard()
    before = "n / 2" if t.is_signed else "0"
    k.setup.append(f"const {t.name} step = mode ? {t.most} / (n - {before} + 1) : 1;")
    k.pass_in(f"{t.name} step", "step")
    k.pass_in(f"{t.name} low", f"({t.name})(-step * ({before}))")
    k.pass_in(f"{t.name} high", f"({t.name})(step * (n - {before}))")
    return "t = low; t < high; t += step", "turn++"


def plain_loop(body: list[str]) -> list[str]:
    return block(f"{SUBJECT} for (int i = 0; i < n; i++)", body)


def written(k: Crossed, t: Integer, head: str, body: list[str]) -> list[str]:
    """With a counter of its own, or one that is read afterwards."""
    if k.chance(0.7):
        return block(f"{SUBJECT} for ({t.name} {head})", body)
    start, test, step = head.split(";")
    k.before.append(f"{t.name} t;")
    k.results.append("t")
    if step and k.chance(0.4):
        k.traits.append("while")
        return [f"{start};", *block(f"{SUBJECT} while ({test.strip()})", [*body, f"{step.strip()};"])]
    k.traits.append("outer counter")
    return block(f"{SUBJECT} for ({head})", body)


def crossed_loop(k: Crossed, body: list[str]) -> list[str]:
    t, chosen = k.rng.choice(WIDE * 2 + NARROW), k.rng.choice(FORMS)
    k.traits += [f"{t.name} counter", chosen.__name__]
    if t.bits == 8:
        k.size = "size < 100 ? size : 100"
    head, position = chosen(k, t)
    loop = written(k, t, head, [f"const long i = (long)({position});", *body])
    return ["long turn = 0;"] * (chosen is spanning) + loop
