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


def fused(k: Kernel) -> None:
    """One loop that holds independent recurrences."""
    body = [f"unsigned x = {k.expression(['c[i]'])};"]
    names = [variable(k) for _ in range(k.rng.randint(2, 3))]
    for name, array in zip(names, ARRAYS):
        body += [f"for (int q = 0; q < 6; q++)\n    {name} = {name} * 29u + ({name} >> 7) + x;", f"{array}[i] = {name};"]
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
    shape = k.rng.choice((sequence, sequence, sequence, sequence, fused, walk))
    k.traits.append(shape.__name__)
    shape(k)
    text = "\n".join(k.body)
    k.outside += [code for name, code in helpers(k).items() if f"@_{name}(" in text]
    words = text.replace("[", " ").replace("(", " ").replace(",", " ").split()
    k.before += [f"unsigned *{name} = {base} + n;" for name, base in (("u", "a"), ("v", "b")) if name in words]
