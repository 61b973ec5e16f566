"""Crossed kernels: a shape that is safe in itself, in one to three circumstances that a patch must respect.

A kernel without a hazard ought to be parallelized. One with a hazard may be, if the patch is right.
"""

from collections.abc import Callable

from crossing import Crossed
from gen_callees import lagging, owned, summarized
from gen_counters import crossed_loop, plain_loop
from gen_scratch import in_some_manner
from gen_storage import HOMES, LASTING, PASSED, READERS, Storage, error_path, storage_of
from kernel import block, function

# A shape gets a random value of an iteration, and returns the lines of its loop's body.
Shape = Callable[[Crossed, str], list[str]]
LOOPS: list[Shape] = []
CHURN = "for (int r = 0; r < 12; r++)\n    x = x * 33u + (x >> 3);"


def loop(shape: Shape) -> Shape:
    LOOPS.append(shape)
    return shape


def spoiler(k: Crossed) -> list[str]:
    """Lines that tie all iterations and pieces together, but only in another instance or another build."""
    if not k.lag:
        return []
    if "@_trail" not in k.results:
        k.outside.append("unsigned @_trail;")
        k.results.append("@_trail")
    line = "@_trail = @_trail * 3u + c[i];"
    return [f"#if {k.lag}\n{line}\n#endif" if "inactive branch" in k.traits else f"if ({k.lag})\n    {line}"]


def updated(k: Crossed, storage: Storage, lines: list[str]) -> list[str]:
    return [*error_path(k, storage), *storage.using(lines)]


def through(k: Crossed, storage: Storage, value: str, target: str) -> list[str]:
    """Fills scratch storage, and reads it back. Both are recurrences, so only the subject can be parallel."""
    fill, each = k.fresh("fill"), f"for (int q = 0; q < {storage.length}; q++)\n   "
    index = f"(c[i] + (unsigned)q) % (unsigned){storage.length}" if k.chance(0.3) else "q"
    return storage.using([f"unsigned {fill} = {value};",
                          f"{each} {storage.array}[q] = {fill} = {fill} * 5u + 1;",
                          f"{each} {target} = {target} * 3u + (unsigned){storage.array}[{index}];",
                          *[f"{target} += {storage.extra};"] * bool(storage.extra)])


# ---- Loops ----


@loop
def mapping(k: Crossed, value: str) -> list[str]:
    return [*error_path(k, None), f"a[i] = a[i + {k.lag or 0}] + b[i] * 3u + {value};"]


@loop
def stencil(k: Crossed, value: str) -> list[str]:
    return [*error_path(k, None), f"a[i + 1] = b[i] + b[i + 1] * 2u + b[i + 2] + {value};"]


@loop
def induction(k: Crossed, value: str) -> list[str]:
    kind, step = k.one_of("int", "unsigned", "size_t", "unsigned char", "short"), k.one_of("1", "3", "off")
    k.traits.append(f"{kind} induction")
    k.hazard(kind in ("unsigned char", "short"))
    k.before.append(f"{kind} j = flag ? {'-9' if kind != 'short' else '32760'} : 0;")
    k.results.append("j")
    return [*error_path(k, None), f"j += {step};", f"a[i] = (unsigned)j + {value};"]


@loop
def real_extreme(k: Crossed, value: str) -> list[str]:
    k.before.append(f"double best = {k.one_of('500', 'flag && off == 3 ? NAN : 500')};")
    k.results.append("(isnan(best) ? 7 : best)")
    order = k.one_of("<", ">")
    return [*error_path(k, None), f"const double v = flag && c[i] % 16 == 0 ? (double)NAN : {value} % 1000;",
            k.one_of(f"if (v {order} best)\n    best = v;", f"best = best {order} v ? best : v;",
                     "best = fmax(best, v);")]


LOOPS += [owned, summarized, lagging]
STORAGELESS = tuple(LOOPS)


@loop
def reduction(k: Crossed, value: str) -> list[str]:
    storage = storage_of(k, False)
    line = f"{storage.scalar} {k.one_of('+', '+', '-', '^', '|')}= {value};"
    return updated(k, storage, [k.one_of(line, f"if (c[i] % 3)\n    {line}")])


@loop
def extreme(k: Crossed, value: str) -> list[str]:
    storage = storage_of(k, False)
    return updated(k, storage,
                   [f"const {k.element} v = {value} % 251;",
                    f"if (v > {storage.scalar})\n    {storage.scalar} = v;"])


@loop
def short_circuit(k: Crossed, value: str) -> list[str]:
    """After the first find, the operand would divide by zero."""
    storage = storage_of(k, False)
    k.hazard()
    k.before.append("const long stop = flag ? n / 2 : n + 9;")
    divisor = "(unsigned)(i != stop + 3)" if k.is_in_order else "1"
    return updated(k, storage,
                   [f"{storage.scalar} = {storage.scalar} || ({value} % 7 / {divisor} > 9) != (i == stop);"])


@loop
def winner(k: Crossed, value: str) -> list[str]:
    storage = storage_of(k, False)
    k.before.append("long where = -1;")
    k.results.append("where")
    return updated(k, storage, [f"const {k.element} v = {value} % 41;",
                                *block(f"if (v {k.one_of('>', '>=')} {storage.scalar})",
                                       [f"{storage.scalar} = v;", "where = i;"])])


@loop
def temporary(k: Crossed, value: str) -> list[str]:
    storage = storage_of(k, False, True)
    return updated(k, storage, [f"{storage.scalar} = {value};", f"a[i] += (unsigned){storage.scalar};"])


@loop
def histogram(k: Crossed, value: str) -> list[str]:
    storage = storage_of(k, True)
    return updated(k, storage,
                   [f"{storage.array}[{value} % (unsigned){storage.length}]{k.one_of('++', ' += c[i]')};"])


@loop
def scratch(k: Crossed, value: str) -> list[str]:
    storage = storage_of(k, True, True)
    use = in_some_manner if k.chance(0.6) else through
    return [*error_path(k, storage), *use(k, storage, value, "a[i]")]


def pipeline(k: Crossed, value: str) -> list[str]:
    k.kinds = ("pipeline",)
    storage = storage_of(k, True, True)
    k.outside.append(function("unsigned @_churn(unsigned x)", [CHURN, CHURN, CHURN, "return x;"]))
    k.before.append("unsigned state = 1, digest = 0;")
    k.results += ["state", "digest"]
    use = in_some_manner if k.chance(0.4) else through
    return [*error_path(k, storage), f"state = state * 69069u + {value};", "unsigned item = state >> 4;",
            *use(k, storage, "@_churn(item)", "item"), "digest = digest * 31u + item;"]


# ---- Shapes that are no single loop ----


def sections(k: Crossed, value: str) -> list[str]:
    """Two recurrences, of which one or both use the storage."""
    k.kinds = ("sections", "dataflow")
    storage = storage_of(k, True, True)
    k.before.append("unsigned left = 1, right = 2;")
    k.results += ["left", "right"]
    is_shared = k.chance(0.5)
    k.hazard(is_shared)
    other = through(k, storage, "right", "right") if is_shared else [CHURN.replace("x", "right")]
    return [*block("for (int i = 0; i < n; i++)",
                   [*error_path(k, storage), *through(k, storage, f"(left ^ {value})", "left"),
                                                   "a[i] = left;", *spoiler(k)]),
            *block("for (int i = 0; i < n; i++)", [*other, "b[i] = right += c[i];", *spoiler(k)])]


def recursion(k: Crossed, value: str) -> list[str]:
    """Over a range. Its leaves add to the storage, or use it as scratch."""
    k.kinds = ("recursion",)
    is_scratch = k.chance(0.4)
    k.hazard(is_scratch)
    outer = storage_of(k, is_scratch, is_scratch)
    inner = Storage("work", "(*work)", "length", "work" * bool(outer.present))
    use = through(k, inner, "x", "x") if is_scratch else inner.using(["*work += x;"])
    leaf = [*error_path(k, inner), f"unsigned x = {value};", CHURN, *use, "a[i] = x;", "sum += x;",
            *spoiler(k)]
    index = k.one_of("int", "long", "unsigned", "size_t")
    lines = [*block("if (to - from < 6)",
                    ["unsigned sum = 0;", *block(f"for ({index} i = from; i < to; i++)", leaf),
                     "return sum;"]),
             f"const {index} middle = from + (to - from) / 2;",
             "unsigned left = @_go(a, c, work, length, from, middle);",
             "unsigned right = @_go(a, c, work, length, middle, to);", "return left * 31u + right;"]
    parameters = f"unsigned *a, const unsigned *c, {k.element} *work, int length, {index} from, {index} to"
    k.outside.append(function(f"unsigned @_go({parameters})", lines))
    k.before.append("unsigned total = 0;")
    k.results.append("total")
    work = "cell" if k.home in PASSED else f"&{outer.array}[0]"
    return [f"total = @_go(a, c, {work}, {outer.length}, 0, n);"]


# ---- Circumstances ----


def choose_storage(k: Crossed, shape: Shape) -> None:
    is_array = shape in (histogram, scratch, pipeline, sections)
    k.home = k.rng.choice([home for home in HOMES
                           if is_array or home not in ("aligned", "large", "sizeof", "short")])
    k.element = k.one_of("unsigned", "unsigned", "unsigned", "unsigned long", "unsigned char")
    k.is_cxx = k.home in ("vector", "std::array") or (k.is_cxx and k.home != "run-time")


def choose_reader(k: Crossed, shape: Shape) -> None:
    k.reader = "error path" if shape in STORAGELESS else k.rng.choice(READERS)
    if k.reader in ("exit handler", "destructor") and k.home not in LASTING:
        k.home = k.rng.choice(LASTING)
    if k.reader == "guard object":
        k.is_cxx = True
        k.home = k.home if k.home in ("local", "member", *LASTING) else "local"


def choose_aliases(k: Crossed, shape: Shape) -> None:
    k.hazard()
    if shape not in STORAGELESS and k.chance(0.5):
        k.home, k.element = "aliased", "unsigned"
        return
    k.traits.append("aliased arrays")
    k.arrays = k.one_of("first, views[mode != 0], input", "first + shift, mode ? first : second, input",
                        "first, mode ? first : second, input", "first + 2, second, mode ? first : input")


def choose_macro(k: Crossed, shape: Shape) -> None:
    name = k.one_of("LAG", "inactive branch",
                    *["LENGTH", "LENGTH", "LENGTH", "ELEMENT"] * (shape not in STORAGELESS))
    k.traits.append(name if " " in name else f"macro {name}")
    name = name.replace("inactive branch", "LAG")
    usual, other = {"LAG": ("0", "1"), "LENGTH": ("16", k.one_of("5", "40")),
                    "ELEMENT": ("unsigned", k.one_of("uint8_t", "uint64_t"))}[name]
    k.outside.append(f"#ifndef @_{name}\n#define @_{name} {usual}\n#endif")
    k.defines.append(f"-D{k.name}_{name}={other}")
    setattr(k, name.lower(), f"@_{name}")
    k.hazard(name == "LAG")


def choose_wrapper(k: Crossed, shape: Shape) -> None:
    """The second instance of a template runs in the profiled run, or only on other inputs."""
    k.is_cxx = True
    k.home = "vector" if k.home == "run-time" else k.home
    is_own = (k.home not in ("global", "exported", "thread-local", *PASSED)
              and k.reader in ("", "after", "rarely after", "error path")
              and shape not in (*STORAGELESS, recursion))
    wrapper = k.one_of("lambda", *["template lag", "generic lambda"] * (shape is not recursion),
                       *["template type", "template length"] * is_own)
    k.traits.append(wrapper)
    if wrapper in ("template lag", "generic lambda"):
        k.hazard()
        k.lag = "LAG" if wrapper == "template lag" else "(sizeof tag - 1)"
    k.element = "V" if wrapper == "template type" else k.element
    k.length = "LENGTH" if wrapper == "template length" else k.length
    templates = {"template lag": ("int LAG", "<0>", "<1>"), "template length": ("int LENGTH", "<16>", "<40>"),
                 "template type": ("typename V", "<unsigned>", k.one_of("<uint8_t>", "<uint64_t>"))}
    if wrapper in templates:
        parameter, usual, other = templates[wrapper]
        k.template, k.instances = f"template <{parameter}>", [("", usual), (k.one_of("", "mode"), other)]


def wrapped(k: Crossed, lines: list[str]) -> list[str]:
    if "lambda" in k.traits:
        return [*block("auto run = [&]()", lines, ";"), "run();"]
    if "generic lambda" in k.traits:
        return [*block("auto run = [&](auto tag)", lines, ";"), "run('x');",
                k.one_of("", "if (flag)\n    ") + "run((short)1);"]
    return lines


def choose_circumstances(k: Crossed, shape: Shape) -> set[str]:
    axes = ["reader", "macro", "wrapper", *["storage"] * 4 * (shape not in STORAGELESS),
            *["counter"] * 3 * (shape not in (sections, recursion)), *["aliases"] * (shape in LOOPS)]
    chosen = set(k.rng.choices(axes, k=k.rng.choice((1, 1, 2, 2, 3))))
    # The runs may be trusted on pointers whose ranges cannot be written down, and aliases could
    # forge a bad element.
    if chosen & {"counter", "reader", "macro", "wrapper"}:
        chosen.discard("aliases")
    if "wrapper" in chosen:
        chosen.discard("macro")
    k.is_cxx = k.chance(0.1)
    for axis, choose in (("storage", choose_storage), ("reader", choose_reader), ("aliases", choose_aliases),
                         ("macro", choose_macro), ("wrapper", choose_wrapper)):
        if axis in chosen:
            choose(k, shape)
    # Some headers make an iteration although n is 0.
    if "counter" in chosen and k.home == "absent":
        k.home = "optional"
    return chosen


def generate(k: Crossed) -> None:
    shape = k.rng.choice([*LOOPS, reduction, histogram, scratch, scratch, pipeline, sections, recursion])
    k.traits.append(shape.__name__)
    chosen = choose_circumstances(k, shape)
    if shape not in STORAGELESS:
        k.traits.append(f"{k.home} {k.element}")
    k.traits += [f"read by {k.reader}"] * bool(k.reader)
    k.is_in_order = "counter" not in chosen
    lines = shape(k, k.expression(["c[i]", "c[i + 1]", "(c[i] + (unsigned)i)"], 1))
    if shape not in (sections, recursion):
        lines += spoiler(k) if shape is not mapping or "inactive branch" in k.traits else []
        lines += ["a[i] += b[i];"] * ("aliased arrays" in k.traits)
        lines = crossed_loop(k, lines) if "counter" in chosen else plain_loop(lines)
    k.body = wrapped(k, lines)
