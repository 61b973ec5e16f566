"""Random loops that add to shared cells: in windows, in copies that a team merges, and through a log.

Half of them hold a use of the cells that no such form can serve, or a warning that keeps its order.
"""

from gen_loops import HARMLESS, rarely, surround
from kernel import Kernel, function


def heavy(k: Kernel, value: str) -> str:
    """A call with enough work for a log of updates, or for a wait before output."""
    name = "@_" + k.fresh("slow")
    k.outside.append(function(f"unsigned {name}(unsigned x)",
                              ["for (int q = 0; q < 900; q++)\n    x = x * 5 + (x >> 9);", "return x;"]))
    return f"{name}({value})"


def cells(k: Kernel, kind: str) -> str:
    """Structs whose sums count to the last bit."""
    name, total = k.fresh("cells"), k.fresh("bits")
    k.before.append(f"struct {{ {kind} weight, sum; }} {name}[300] = {{{{1, 2}}}};\nunsigned {total} = 0;")
    k.after.append(f"for (int q = 0; q < 300; q++) {{\n    unsigned bits;\n    memcpy(&bits, &{name}[q].sum, sizeof bits);\n"
                   f"    {total} = {total} * 33 + bits;\n}}")
    k.results.append(total)
    return name


def spoil(k: Kernel, name: str) -> list[str]:
    other = f"{name}[c[i] % 16].sum"
    line = k.one_of(f"{other} = 1;", f"b[i] = {other} > 900;", f"{other} -= {other} / 4;", f"{name}[i % 16] = {name}[0];")
    return [] if k.safe else [f"if ({rarely(k)})\n    {line}"]


def logged(k: Kernel, value: str) -> list[str]:
    name = cells(k, "float")
    return [f"{name}[pick[i] % 16].sum += {heavy(k, value)} % 1000 / 7.0f + {name}[i % 16].weight;",
            f"if (c[i] % 3)\n    {name}[c[i] % 16].sum {k.one_of('-= 0.3', '*= 0.75f', '+= c[i]')};", *spoil(k, name)]


def windowed(k: Kernel, value: str) -> list[str]:
    name, operator = cells(k, "unsigned"), k.one_of("+=", "-=", "^=", "|=")
    return [f"{name}[{k.one_of('c[i]', 'pick[i]', 'i / 2')} % 300].sum {operator} {value};", *spoil(k, name)]


def merged(k: Kernel, value: str) -> list[str]:
    name, total = k.fresh("bins"), k.fresh("digest")
    k.before.append(f"unsigned *{name} = calloc(n + 1, sizeof *{name}), {total} = 0;")
    k.after.append(f"for (int q = 0; q <= n; q++)\n    {total} = {total} * 33 + {name}[q];\nfree({name});")
    k.results.append(total)
    cell = f"{name}[c[i] % (n + 1)]"
    return [k.one_of(f"{cell} += {value};", f"if ({cell} < c[i + 1])\n    {cell} = c[i + 1];"),
            *[f"if ({rarely(k)})\n    b[i] = {name}[0];"] * (not k.safe)]


def warned(k: Kernel, value: str) -> list[str]:
    name = "@_" + k.fresh("check")
    k.outside.append(function(f"void {name}(unsigned x, int at)", ['if (x > 1090)\n    printf("@ %d\\n", at);']))
    return [f"a[i] = {heavy(k, value)};", f"{name}(c[i], i);"]


def generate(k: Kernel) -> None:
    k.safe = k.chance(0.5)
    statements = [k.rng.choice([logged, logged, windowed, merged, warned]), *k.rng.choices(HARMLESS, k=k.rng.randint(0, 1))]
    k.rng.shuffle(statements)
    body = []
    for statement in statements:
        k.traits.append(statement.__name__)
        body += statement(k, k.expression(["c[i]", "c[i + 1]", "(unsigned)i"]))
    k.body = surround(k, body)
