"""Random sequences of statements. Each heavy step is a recurrence, so only tasks can run them side by side."""

from kernel import Kernel, block, function

# Four arrays of n elements that do not overlap.
ARRAYS = ("a", "b", "u", "v")


def helpers(k: Kernel) -> dict[str, str]:
    def mix(*terms: str) -> str:
        return f"h = h * 33u + {k.expression(terms)};"

    loop = "for (int i = 0; i < n; i++)"
    return {
        "fold": function("unsigned @_fold(const unsigned *p, int n, unsigned h)", [*block(loop, [mix("p[i]")]), "return h;"]),
        "stir": function("void @_stir(unsigned *p, int n, unsigned h)", block(loop, [mix("p[i]"), "p[i] = h;"])),
        "feed": function("void @_feed(unsigned *to, const unsigned *from, int n)",
                         ["unsigned h = 1;", *block(loop, [mix("from[i]"), "to[i] ^= h;"])]),
        "into": function("void @_into(unsigned *out, const unsigned *p, int n)",
                         ["unsigned h = *out;", *block(loop, [mix("p[i]")]), "*out = h;"]),
        "grind": function("unsigned @_grind(unsigned *p, int n, unsigned h)",
                          [*block(loop, [*block("for (int r = 0; r < 4; r++)", [mix("p[i]")]), "p[i] = h;"]), "return h;"]),
        "trade": function("void @_trade(unsigned *p, unsigned *q, int n)",
                          block("for (int i = 1; i < n; i++)", ["q[i] += p[i] + q[i - 1];", "p[i] ^= q[i] >> 7;"])),
        "leak": function("void @_leak(unsigned *p, int n, int rare)",
                         ["unsigned h = 3;", *block(loop, [mix("p[i]"), "p[i] = h;"]),
                          "if (rare)\n    " + k.one_of("@_shared = @_shared * 3 + h;", 'printf("@ %u\\n", h);')]),
    }


def variable(k: Kernel) -> str:
    name = k.fresh("s")
    k.before.append(f"unsigned {name} = {k.count};")
    k.results.append(name)
    return name


def step(k: Kernel, array: str, known: list[str]) -> str:
    """One heavy statement on an array; `known` are scalars that it may use, and it adds its own."""
    start = k.expression([*known, "(unsigned)n"], 1)
    form = k.one_of("fold", "declare", "stir", "feed", "into", "inline")
    if form == "stir":
        return f"@_stir({array}, n, {start});"
    if form == "feed":
        return f"@_feed({array}, c, n);"
    if form == "declare":
        known.append(name := k.fresh("r"))
        k.results.append(name)
        return f"{k.one_of('', 'const ')}unsigned {name} = @_fold({array}, n, {start});"
    known.append(name := variable(k))
    if form == "fold":
        return f"{k.one_of('', 'if (n > 1)' + chr(10) + '    ')}{name} = @_fold({array}, n, {start}); /* {name} */"
    if form == "into":
        return f"@_into(&{name}, {array}, n);"
    counter = k.one_of("int i", "i")
    if counter == "i" and "int i;" not in k.before:
        k.before.append("int i;")
    return f"for ({counter} = 0; i < n; i++)\n    {array}[i] = {name} = {name} * 5u + {k.expression([f'{array}[i]', 'c[i]'])};"


def hazard(k: Kernel, x: str, y: str) -> list[str]:
    rare = k.one_of("flag", "off > 0", "n > 2000", "c[5] + c[9] > 1990")
    k.traits.append(form := k.one_of("rare feed", "leak", "overrun", "return", "alias", "scalar", "pointer"))
    if form == "leak":
        k.outside.append("unsigned @_shared;")
        k.results.append("@_shared")
        return [f"@_leak({x}, n, {rare});", f"@_leak({y}, n, {rare});"]
    if form == "alias":
        k.rare_arrays = k.one_of("first, first, input", "first, first + 1, input", "first, second, first")
        return ["@_stir(a, n, 1);", "@_feed(b, c, n);"]
    if form == "scalar":
        name = variable(k)
        return [f"if ({rare})\n    {name} = @_fold({x}, n, 1);", f"@_stir({y}, n, {name});"]
    return [{"rare feed": f"if ({rare})\n    @_feed({x}, {y}, n);", "overrun": "@_stir(a, n + off, 2);",
             "return": f"if ({rare})\n    return {x}[0];", "pointer": f"@_stir({rare} ? {x} : {y}, n, 4);"}[form]]


def sequence(k: Kernel) -> None:
    """Independent chains of steps, interleaved; in a graph, some steps join two chains."""
    arrays = ARRAYS[:k.rng.randint(2, 4)]
    chains = []
    for array in arrays:
        known: list[str] = []
        chains.append([step(k, array, known) for _ in range(k.rng.randint(1, 3))])
    while chains:
        chain = k.rng.choice(chains)
        k.body.append(chain.pop(0))
        chains = [chain for chain in chains if chain]
    for _ in range(k.rng.choice((0, 0, 1, 2))):
        k.traits.append("join")
        k.body.insert(k.rng.randint(len(k.body) - 1, len(k.body)), "@_feed({}, {}, n);".format(*k.rng.sample(arrays, 2)))
    for line in hazard(k, *k.rng.sample(arrays, 2)) if not k.safe else ():
        k.body.insert(k.rng.randint(0, len(k.body)), line)
    if k.chance(0.2) and not any(" r" in line.split("=")[0] for line in k.body):
        k.traits.append("repeated")
        k.body = block("for (int round = 0; round < 3; round++)", k.body)


def crowd(k: Kernel) -> None:
    """Chains of so many steps that none of them is heavy by itself."""
    arrays = ARRAYS[:k.rng.randint(2, 4)]
    k.body = [f"@_grind({k.rng.choice(arrays)}, n, {i}u);" for i in range(k.rng.randint(28, 32))]
    for line in hazard(k, *k.rng.sample(arrays, 2)) if not k.safe else ():
        k.body.insert(k.rng.randint(0, len(k.body)), line)


def late_hazard(k: Kernel, x: str, y: str) -> list[str]:
    """Statements that tie an iteration to a later one, mostly on other inputs only."""
    rare = k.one_of("flag", "off > 0", "flag && t % 3 == 1", "t > 7")
    k.traits.append(form := k.one_of("rare trade", "leak", "overrun", "scalar", "break", "continue", "return", "counter",
                                     "address", "last block", "table of blocks", "swap", "error", "stale"))
    name = variable(k)
    if form == "leak":
        k.outside.append("unsigned @_shared;")
        k.results.append("@_shared")
        return [f"@_leak({x}, n, {rare});", f"@_leak({y}, n, {rare});"]
    if form == "last block":
        k.before.append("unsigned *fresh, *last = NULL;")
        k.after.append("free(last);")
        return ["\n".join([f"if (last && {k.one_of(rare, 'n')})\n    {name} += @_fold(last, n, 1);",
                           "fresh = calloc((size_t)n + 1, sizeof *fresh);", "@_grind(fresh, n, t);",
                           k.one_of("free(last);", "if (t < 0)\n    free(last);"), "last = fresh;"])]
    if form == "table of blocks":
        k.before.append("unsigned *kept[200] = {0};")
        k.after.append("for (int i = 0; i < 200; i++)\n    free(kept[i]);")
        return [f"if (t && kept[t - 1] && {rare})\n    {name} += @_fold(kept[t - 1], n, 1);",
                "unsigned *fresh = calloc((size_t)n + 1, sizeof *fresh);\nkept[t] = fresh;\n@_grind(fresh, n, t);"]
    if form == "swap":
        k.before.append("unsigned *front = a, *back = b;")
        return ["@_grind(front, n, 5);", f"if ({rare}) {{\n    unsigned *old = front;\n    front = back;\n    back = old;\n}}"]
    if form == "stale":
        k.before.append("unsigned carry = 0;")
        return [f"if (!({rare}))\n    carry = @_grind({x}, n, 3);", f"@_grind({y}, n, carry);"]
    return {"rare trade": [f"if ({rare})\n    @_trade({x}, {y}, n);"], "overrun": ["@_stir(a, n + off, 2);"],
            "scalar": [f"if ({rare})\n    {name} += @_fold({x}, n, 1);", f"@_grind({y}, n, {name});"],
            "break": [f"if ({rare} && {x}[0] % 4 == 0)\n    break;"], "continue": [f"if ({rare} && {y}[0] % 2)\n    continue;"],
            "return": [f"if ({rare})\n    return {x}[0];"], "counter": [f"if ({rare})\n    t += @_grind({x}, n, 1) % 2;"],
            "address": [f"unsigned cell = t, *at = &cell;\n@_into(at, {x}, n);\n{name} += @_grind({y}, n, *at);"],
            "error": [f'if (@_grind({x}, n, 1) == 0 && n < 0) {{\n    fputs("@\\n", stderr);\n    exit(3);\n}}']}[form]


def rounds(k: Kernel) -> None:
    """A sequential loop whose neighbouring statements trade data, so that only a task graph can overlap its iterations."""
    arrays = ARRAYS[:k.rng.randint(2, 4)]
    error, start = variable(k), k.one_of("7", "t", "salt")
    header = k.one_of("for (int t = 0; t < 6 + off * (n < 9 ? 40 : 2); t++)", "for (t = 0; t < 6 + off; t++)",
                      f"while (t++ < 6 + off && {error} != 77)", "do")
    k.before += ["int t = 0;"] * ("int t" not in header)
    body = [f"{error} = @_grind(a, n, {start});"]
    for before, array in zip(arrays, arrays[1:]):
        seen = k.fresh("seen")
        lines = [f"@_trade({before}, {array}, n);", k.one_of(
            f"@_grind({array}, n, {start});", f"{variable(k)} += @_grind({array}, n, {start});",
            f"unsigned {seen} = @_grind({array}, n, 2);\n{variable(k)} ^= {seen} + t;")]
        test = k.one_of("", "", "t % 2", "t % 3 != 1", f"{error} % 4")
        other = k.one_of("", "", f" else\n    @_grind({array}, n, 9);")
        body += ["\n".join(block(f"if ({test})", lines, other))] if test else lines
    for line in late_hazard(k, *k.rng.sample(arrays, 2)) if not k.safe else ():
        body.insert(k.rng.randint(0, len(body)), line)
    salt = ["const unsigned salt = c[t] + 1;"] * (start == "salt")
    k.body = block(header, [*salt, *body], " while (++t < 6 + off);" * (header == "do"))


def fused(k: Kernel) -> None:
    """One loop that holds independent recurrences."""
    body = [f"unsigned x = {k.expression(['c[i]'])};"]
    names = [variable(k) for _ in range(k.rng.randint(2, 3))]
    for name, array in zip(names, ARRAYS):
        body += [f"for (int q = 0; q < 6; q++)\n    {name} = {name} * 29u + ({name} >> 7) + x;", f"{array}[i] = {name};"]
    if k.chance(0.4):
        light = variable(k)
        body.append(f"{light} = {light} * 3u + {k.one_of('x', 'c[i]', names[0])};")
    if not k.safe:
        spoiler = k.one_of(f"{names[0]} += {names[1]};", "a[i + 1] += b[i];", f"x += {names[0]};", "break;")
        body.insert(k.rng.randint(1, len(body)), f"if ({k.one_of('flag', 'c[i] > 999')})\n    {spoiler}")
    k.body = block("for (int i = 0; i < n; i++)", body)


def walk(k: Kernel) -> None:
    """A linked list with work in each node."""
    k.outside.append("struct @_node { struct @_node *next; unsigned value; };")
    k.before += ["struct @_node *nodes = calloc((size_t)n + 1, sizeof *nodes), *head = NULL;",
                 *block("for (int i = 0; i < n; i++)", ["nodes[i] = (struct @_node){head, c[i]};", "head = &nodes[i];"])]
    body = ["p->value = @_fold(c, 12, p->value);", *[f"{variable(k)} += p->value;"] * k.chance(0.4)]
    if not k.safe:
        body.append(k.one_of("if (flag && p->next)\n    p->next->value += p->value;", "if (flag)\n    head->value ^= p->value / 2;",
                             "if (flag && p->next && p->value % 4 == 0)\n    p->next = p->next->next;"))
    k.body = block("for (struct @_node *p = head; p; p = p->next)", body)
    total = variable(k)
    k.after += [f"for (int i = 0; i < n; i++)\n    {total} = {total} * 3 + nodes[i].value;", "free(nodes);"]


def generate(k: Kernel) -> None:
    k.safe = k.chance(0.55)
    shape = k.rng.choice((sequence, sequence, sequence, sequence, crowd, rounds, rounds, rounds, fused, walk))
    k.traits.append(shape.__name__)
    shape(k)
    text = "\n".join(k.body)
    k.outside += [code for name, code in helpers(k).items() if f"@_{name}(" in text]
    words = text.replace("[", " ").replace("(", " ").replace(",", " ").split()
    k.before += [f"unsigned *{name} = {base} + n;" for name, base in (("u", "a"), ("v", "b")) if name in words]
