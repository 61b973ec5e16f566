"""Random loops: a header, a few harmless statements, and in half of them one hazard.

A statement is a function of the kernel and a random value of the iteration; it returns lines of the body.
"""

from collections.abc import Callable

from kernel import Kernel, block, function

Statement = Callable[[Kernel, str], list[str]]
HARMLESS: list[Statement] = []
HAZARDS: list[Statement] = []


def harmless(statement: Statement) -> Statement:
    HARMLESS.append(statement)
    return statement


def hazard(statement: Statement) -> Statement:
    HAZARDS.append(statement)
    return statement


def rarely(k: Kernel) -> str:
    """A condition that never holds in the profiled run."""
    return k.one_of("flag", "c[i] > 999", "off > 0", "flag && c[i] % 3 == 0", "i > 1000", "n > 2000")


def result(k: Kernel, stem: str, start: str = "0", kind: str = "unsigned") -> str:
    """A variable whose last value counts: a local, a global, a member, or one behind a pointer."""
    name = k.fresh(stem)
    home = k.one_of("local", "local", "local", "global", "member", "pointer")
    if home == "global":
        name = f"@_{name}"
        k.outside.append(f"static {kind} {name} = {start};")
    elif home == "member":
        k.before.append(f"struct {{ int spare; {kind} value; }} {name} = {{0, {start}}};")
        name += ".value"
    elif home == "pointer":
        k.before.append(f"{kind} {name}_cell = {start}, *{name} = &{name}_cell;")
        name = f"(*{name})"
    else:
        k.before.append(f"{kind} {name} = {start};")
    k.results.append(name)
    return name


def scratch(k: Kernel) -> str:
    name = k.fresh("work")
    home = k.one_of("local", "static", "global", "heap")
    if home == "global":
        k.outside.append(f"static unsigned @_{name}[8];")
        return f"@_{name}"
    if home == "heap":
        k.before.append(f"unsigned *{name} = calloc(8, sizeof *{name});")
        k.after.append(f"free({name});")
    else:
        k.before.append(f"{'static ' * (home == 'static')}unsigned {name}[8] = {{0}};")
    return name


def table(k: Kernel) -> str:
    name, total = k.fresh("bins"), k.fresh("digest")
    k.before.append(f"unsigned {name}[16] = {{0}}, {total} = 0;")
    k.after.append(f"for (int q = 0; q < 16; q++)\n    {total} = {total} * 33 + {name}[q];")
    k.results.append(total)
    return name


# ---- Harmless statements ----


@harmless
def store(k: Kernel, value: str) -> list[str]:
    return [f"{k.one_of('a[i]', 'b[i]', '*(a + i)')} {k.one_of('=', '+=', '^=')} {value};"]


@harmless
def temporary(k: Kernel, value: str) -> list[str]:
    name = k.fresh("t")
    k.before.append(f"unsigned {name};")
    return [f"{name} = {value};", f"if ({name} & 4)\n    {name} >>= 1;", f"b[i] = {k.expression([name])};"]


@harmless
def branch(k: Kernel, value: str) -> list[str]:
    return [f"if ({k.one_of(rarely(k), 'c[i] & 1')})\n    a[i] = {value};\nelse\n    b[i] += c[i];"]


@harmless
def selection(k: Kernel, value: str) -> list[str]:
    return [f"switch (c[i] % 4) {{\ncase 0:\n    a[i] = {value};\n    break;\ncase 1:\n    b[i]++;\n    break;\n"
            "default:\n    b[i] = a[i];\n}"]


@harmless
def reduction(k: Kernel, value: str) -> list[str]:
    operator = k.one_of("+", "+", "-", "^", "|", "&", "*")
    name = result(k, "acc", "~0u" if operator in "&*" else "5")
    value = f"({value} | 1)" if operator == "*" else value
    forms = [f"{name} {operator}= {value};", f"{name} = {name} {operator} {value};"]
    line = k.one_of(*forms, *[f"{name} = {value} {operator} {name};"] * (operator != "-"))
    return [k.one_of(line, f"if (c[i] % 3)\n    {line}")]


@harmless
def real_sum(k: Kernel, value: str) -> list[str]:
    return [f"{result(k, 'sum', '0', 'double')} += {value} % 64 * 0.25;"]


@harmless
def extreme(k: Kernel, value: str) -> list[str]:
    name, term, order = result(k, "best", "500"), k.fresh("v"), k.one_of("<", ">", "<=", ">=")
    return [f"unsigned {term} = {value};", k.one_of(f"if ({term} {order} {name})\n    {name} = {term};",
                                                    f"{name} = {name} {order} {term} ? {name} : {term};")]


@harmless
def arg_extreme(k: Kernel, value: str) -> list[str]:
    best, where, term = k.fresh("best"), k.fresh("where"), k.fresh("v")
    k.before.append(f"unsigned {best} = 20;\nint {where} = -1;")
    k.results += [best, where]
    return [f"unsigned {term} = {value} % 41;",
            *block(f"if ({term} {k.one_of('<', '>', '<=', '>=')} {best})", [f"{best} = {term};", f"{where} = i;"])]


@harmless
def found_flag(k: Kernel, value: str) -> list[str]:
    return [f"if ({value} % 97 == 3)\n    {result(k, 'found', '0', 'int')} = 1;"]


@harmless
def histogram(k: Kernel, value: str) -> list[str]:
    return [f"{table(k)}[{value} % 16]{k.one_of('++', ' += c[i]')};"]


@harmless
def last_value(k: Kernel, value: str) -> list[str]:
    name = k.fresh("last")
    k.before.append(f"unsigned {name} = 77;")
    k.results.append(name)
    return [f"{name} = {value};", f"a[i] += {name};"]


@harmless
def induction(k: Kernel, value: str) -> list[str]:
    name, step = k.fresh("j"), k.rng.randint(1, 3)
    if k.chance(0.5):
        k.before.append(f"const unsigned *{name} = c + 1;")
        k.results.append(f"({name} - c)")
        return [f"b[i] += *{name} + {value};", f"{name} += {step};"]
    k.before.append(f"int {name} = {k.one_of('0', '2', 'off')};")
    k.results.append(name)
    return [f"{name} += {step};", f"b[i] ^= c[{name}] + {value};"]


@harmless
def inner_loop(k: Kernel, value: str) -> list[str]:
    counter, name = k.fresh("m"), k.fresh("h")
    k.before.append(f"unsigned {counter}, {name};")
    return [f"{name} = {value};", f"for ({counter} = 0; {counter} < {k.one_of('5', 'c[i] % 9')}; {counter}++)\n"
            f"    {name} = {name} * 7 + c[i + {counter}];", f"a[i] = {name};"]


@harmless
def scratch_array(k: Kernel, value: str) -> list[str]:
    name, length = scratch(k), k.one_of("8", "(int)(c[i] % 8) + 1")
    return [f"for (int q = 0; q < {length}; q++)\n    {name}[q] = {value} + q;",
            f"for (int q = 0; q < {length}; q++)\n    b[i] = b[i] * 3 + {name}[q];"]


@harmless
def call(k: Kernel, value: str) -> list[str]:
    name = "@_" + k.fresh("f")
    form = k.one_of("pure", "pointer", "index", "out")
    head, line, use = {
        "pure": (f"unsigned {name}(unsigned x)", f"return {k.expression(['x'])};", f"a[i] = {name}({value});"),
        "pointer": (f"void {name}(unsigned *p, unsigned x)", "*p += x;", f"{name}(&b[i], {value});"),
        "index": (f"void {name}(unsigned *p, int at, unsigned x)", "p[at] ^= x;", f"{name}(a, i, {value});"),
        "out": (f"void {name}(unsigned x, unsigned *out)", "*out = x * x;", f"{name}({value}, &{name}_out);\nb[i] = {name}_out;"),
    }[form]
    k.outside.append(function(head, [line]))
    k.before += [f"unsigned {name}_out;"] * (form == "out")
    return [use]


@harmless
def sum_in_callee(k: Kernel, value: str) -> list[str]:
    name = "@_" + k.fresh("tally")
    k.outside += [f"static unsigned {name}_total;", function(f"void {name}(unsigned x)", [f"{name}_total += x;"])]
    k.results.append(f"{name}_total")
    return [f"{name}({value});"]


@harmless
def allocation(k: Kernel, value: str) -> list[str]:
    name = k.fresh("cell")
    return [f"unsigned *{name} = malloc(2 * sizeof *{name});", f"{name}[0] = {value};", f"{name}[1] = c[i];",
            f"a[i] = {name}[c[i] & 1];", f"free({name});"]


def draw(k: Kernel, state: str, kind: str) -> str:
    """A call of a linear congruential generator."""
    name = "@_" + k.fresh("draw")
    rule = k.one_of("*state * 1664525u + 1013904223u", "(*state * 1103515245u + 12345) & 0x7fffffff",
                    "(*state * 9301 + 49297) % 233280", "*state + 0x9e3779b9u")
    k.outside.append(function(f"unsigned {name}({kind} *state)", [f"*state = {rule};", "return (unsigned)(*state >> 5);"]))
    return f"{name}(&{state})"


def generator(k: Kernel) -> str:
    state, kind = k.fresh("seed"), k.one_of("unsigned", "unsigned long")
    k.before.append(f"{kind} {state} = {k.one_of('7', f'({kind})-off')};")
    k.results.append(state)
    return draw(k, state, kind)


@harmless
def stream(k: Kernel, value: str) -> list[str]:
    line = f"b[i] += {generator(k)} ^ {value};"
    return [k.one_of(line, f"{line}\n{line}", f"for (int q = 0; q < {k.one_of('3', '2 - off')}; q++)\n    {line}")]


@harmless
def mark(k: Kernel, value: str) -> list[str]:
    return [f"{table(k)}[{value} % 16] = {k.one_of('1', '(unsigned)off + 1')};"]


# ---- Hazards ----


@hazard
def neighbour(k: Kernel, value: str) -> list[str]:
    other = k.one_of("i + 1", "i + off", "i / 2", "n - 1 - i", "pick[i]", "0", "2 * i", "i + 400", "i + flag", "i % 512")
    line = k.one_of(f"a[i] = a[{other}] + {value};", f"a[{other}] = a[i] * 3 + {value};")
    return [k.one_of(line, line, f"if ({rarely(k)})\n    {line}")]


@hazard
def wrapped(k: Kernel, value: str) -> list[str]:
    at = k.one_of("pick[i]", "i % 512", "i & 1023", "(unsigned short)(i * 64) / 64", "i * (1 - flag)", "i >> off", "i + c[i] / 1000")
    return [k.one_of(f"b[{at}] = {value};", f"b[{at}] = b[{at}] * 3 + {value};", f"b[{at}] += {value};")]


@hazard
def short_rows(k: Kernel, value: str) -> list[str]:
    return [f"for (int q = 0; q < {k.one_of('3', '3 + flag')}; q++)\n    second[i * ({k.one_of('3 - off', '3')}) + q] = {value} + q;"]


@hazard
def false_reduction(k: Kernel, value: str) -> list[str]:
    name = result(k, "acc", "1")
    spoiler = k.one_of(f"b[i] = {name};", f"{name} *= 3;", f"{name} = 0;", f"{name} ^= c[i];", f"{name} = c[i] - {name};",
                       f"{name} += {name} >> 9;", f"{name} %= 1000;")
    return [f"{name} += {value};", k.one_of(spoiler, f"if ({rarely(k)})\n    {spoiler}")]


@hazard
def false_extreme(k: Kernel, value: str) -> list[str]:
    name, term = result(k, "best"), k.fresh("v")
    return [f"unsigned {term} = {value} % 5000;", k.one_of(
        f"if ({term} > {name})\n    {name} = {term} / 2;", f"if ({term} > {name} + 40)\n    {name} = {term};",
        f"if ({term} > {name}) {{\n    {name} = {term};\n    b[i] = 1;\n}}", f"if ({term} > {name} || flag)\n    {name} = {term};")]


@hazard
def false_flag(k: Kernel, value: str) -> list[str]:
    name = result(k, "found", "0", "int")
    return [f"if ({value} % 7 == 3)\n    {name} = 1;", f"if ({rarely(k)})\n    {k.one_of(f'{name} = 0', f'a[i] += {name}')};"]


@hazard
def false_histogram(k: Kernel, value: str) -> list[str]:
    name = table(k)
    return [f"{name}[{value} % 16]++;", f"if ({rarely(k)})\n    " + k.one_of(f"b[i] = {name}[3];", f"{name}[i % 16] /= 2;")]


@hazard
def stale_temporary(k: Kernel, value: str) -> list[str]:
    name = result(k, "t", "9")
    return [f"if (!({rarely(k)}))\n    {name} = {value};", *[f"a[i] += {name};"] * k.chance(0.7)]


@hazard
def stale_scratch(k: Kernel, value: str) -> list[str]:
    name = scratch(k)
    length = k.one_of("8 - off", "(c[i] > 999 ? 2 : 8)", "(flag && i % 2 ? 3 : 8)")
    return [f"for (int q = 0; q < {length}; q++)\n    {name}[q] = {value} + q;", f"b[i] = {name}[{k.one_of('7', 'c[i] % 8')}];"]


@hazard
def kept_scratch(k: Kernel, value: str) -> list[str]:
    name, kept = scratch(k), k.fresh("kept")
    k.after.insert(0, f"unsigned {kept} = {k.one_of('', 'flag == 0 ? 0 : ')}{name}[2];")
    k.results.append(kept)
    return [f"for (int q = 0; q < 8; q++)\n    {name}[q] = {value} + q;", f"b[i] = {name}[c[i] % 8];"]


@hazard
def uneven_induction(k: Kernel, value: str) -> list[str]:
    name = k.fresh("j")
    k.before.append(f"int {name} = 0;")
    k.results.append(name)
    return [f"b[{name}] = {value};", k.one_of(f"if (!({rarely(k)}))\n    {name}++;", f"{name} += 1 - flag;",
                                              f"{name} += 1 + (c[i] > 999);")]


@hazard
def uneven_stream(k: Kernel, value: str) -> list[str]:
    line = f"b[i] += {generator(k)} ^ {value};"
    return [line, k.one_of(f"if ({rarely(k)})\n    {line}", f"for (unsigned q = 0; q < c[i] / 1000; q++)\n    {line}")]


@hazard
def false_mark(k: Kernel, value: str) -> list[str]:
    name = table(k)
    spoiler = k.one_of(f"{name}[i % 16] = 2;", f"b[i] = {name}[3];", f"{name}[i % 16]++;")
    return [f"{name}[{value} % 16] = 1;", f"if ({rarely(k)})\n    {spoiler}"]


@hazard
def state_in_callee(k: Kernel, value: str) -> list[str]:
    name = "@_" + k.fresh("next")
    change = k.one_of("state = state * 5 + x;", "if (rare)\n    state += x;", "if (!state || rare)\n    state = x | 1;")
    k.outside.append(function(f"unsigned {name}(unsigned x, int rare)", ["static unsigned state;", change, "return state + x;"]))
    return [f"a[i] = {name}({value}, {rarely(k)});"]


@hazard
def library(k: Kernel, value: str) -> list[str]:
    line = k.one_of(f'printf("@ %u\\n", {value});', "a[i] += (unsigned)rand();", "memmove(&a[i + 1], &a[i], sizeof *a);",
                    "memset(&b[i], i & 127, 2 * sizeof *b);")
    return [f"if (({rarely(k)}) && i % 16 < 2)\n    {line}"]


@hazard
def leaving(k: Kernel, value: str) -> list[str]:
    return [f"if (({rarely(k)}) && {value} % 8 == 1)\n    {k.one_of('break;', 'return (unsigned)i;')}"]


@hazard
def aliased(k: Kernel, value: str) -> list[str]:
    overlap = k.one_of("first + 1, first, input", "first, second, first + 1", "first, first + 2, input", "second + 1, first, second")
    how = k.one_of("always", "offset", "rare", "rare", "inside")
    if how == "always":
        k.arrays = overlap
    elif how == "offset":
        k.arrays = "first + shift, first, input"
    elif how == "rare":
        k.rare_arrays = overlap
    else:
        k.before.insert(0, "if (flag)\n    b = a + 1;")
    return [f"a[i] = b[i] * 3 + c[i] + {value};"]


def costly(k: Kernel, value: str) -> str:
    """Enough work to pay for the inspection of a table."""
    name = "@_" + k.fresh("stir")
    k.outside.append(function(f"unsigned {name}(unsigned x)", ["for (int q = 0; q < 120; q++)\n    x = x * 5 + (x >> 7);", "return x;"]))
    return f"{name}({value})"


def own_cells(k: Kernel) -> str:
    """Storage that only one statement uses, so that nothing but its table stands in the way."""
    name, total = k.fresh("cells"), k.fresh("digest")
    k.before.append(f"unsigned *{name} = calloc(8 * (size_t)n + 64, sizeof *{name}), {total} = 0;")
    k.after.append(f"for (int q = 0; q < 8 * n + 64; q++)\n    {total} = {total} * 33 + {name}[q];\nfree({name});")
    k.results.append(total)
    return name


@hazard
def index_list(k: Kernel, value: str) -> list[str]:
    cells, entry = own_cells(k), k.one_of("pick[i]", "pick[i]", "pick[n - i]", "pick[2 * i]")
    cell = f"{cells}[{k.one_of(entry, f'2 * {entry} + 1', f'{entry} + off', f'{entry} + off * (i % 2)', f'{entry} >> flag')}]"
    return [f"{cell} = {costly(k, f'{cell} + {value}')};"]


@hazard
def offsets(k: Kernel, value: str) -> list[str]:
    cells, start, kind = own_cells(k), k.fresh("start"), k.one_of("int", "unsigned", "long", "size_t")
    k.before.append(f"{kind} *{start} = malloc(((size_t)n + 2) * sizeof *{start});\nfor (int q = 0; q < n + 2; q++)\n"
                    f"    {start}[q] = flag ? pick[q] % 9 : 2 * q + q % 2;")
    k.after.append(f"free({start});")
    cell = f"{cells}[{k.one_of('q', 'q', '2 * q', 'q + off', 'q + off * (i % 2)')}]"
    return [f"for ({kind} q = {start}[i]; q < {start}[i + 1]{k.one_of('', '', ' + off')}; q++)\n"
            f"    {cell} = {costly(k, f'{cell} + {value}')};"]


@hazard
def pooled_rows(k: Kernel, value: str) -> list[str]:
    cells, rows = own_cells(k), k.fresh("rows")
    k.before.append(f"unsigned **{rows} = malloc(((size_t)n + 1) * sizeof *{rows});\nfor (int q = 0; q <= n; q++)\n"
                    f"    {rows}[q] = {cells} + q % (flag ? 5 : n + 1) * 6;")
    k.after.append(f"free({rows});")
    cell = f"{rows}[i][q]"
    return [f"for (int q = 0; q < {k.one_of('6', '6 + off')}; q++)\n    {cell} = {costly(k, f'{cell} + {value}')};"]


# ---- The loop ----


def surround(k: Kernel, body: list[str]) -> list[str]:
    form = k.one_of("plain", "plain", "outer", "down", "strided", "inclusive", "while", "unequal", "shifted", "repeated")
    k.traits.append(form)
    if form in ("outer", "while"):
        k.before.append("int i = 0;")
        k.results.append("i")
    if form == "while":
        return block("while (i < n)", [*body, "i++;"])
    if k.chance(0.15):
        body.insert(0, "if (c[i] % 5 == 0)\n    continue;")
        # An induction that `continue' can skip is none.
        k.safe &= not {"induction", "last_value", "stream"} & set(k.traits)
    loop = block({"outer": "for (i = 0; i < n; i++)", "down": "for (int i = n - 1; i >= 0; i--)",
                  "strided": "for (int i = 1; i < n; i += 3)", "inclusive": "for (int i = 0; i <= n - 1; ++i)",
                  "unequal": "for (int i = 0; i != n; i++)", "shifted": "for (int i = 0; i + 1 < n; i = i + 1)"}
                 .get(form, "for (int i = 0; i < n; i++)"), body)
    if form == "repeated" and not any("induction" in trait for trait in k.traits):
        return block("for (int round = 0; round < 2; round++)", [*loop, "a[0] = a[0] * 3 + b[n / 2];"])
    return loop


def generate(k: Kernel) -> None:
    statements = k.rng.choices(HARMLESS, k=k.rng.randint(1, 3))
    if k.chance(0.5):
        k.safe = False
        statements.insert(k.rng.randint(0, len(statements)), k.rng.choice(HAZARDS))
    body = []
    for statement in statements:
        k.traits.append(statement.__name__)
        body += statement(k, k.expression(["c[i]", "c[i]", "c[i + 1]", "(unsigned)i", "a[i]", "b[i]"]))
    k.body = surround(k, body)
