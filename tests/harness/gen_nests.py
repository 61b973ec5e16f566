"""Random nests that walk down the columns of a table, for fission, interchange and collapse.

The loop over `x` is parallel, unless a hazard ties it. Most hazards leave it parallel, and forbid only that it
is split or moved.
"""

from collections.abc import Callable

from kernel import Kernel, block, indent

Piece = Callable[[Kernel], list[str]]


def counted(k: Kernel, name: str, bound: str, start: str = "0") -> str:
    declared = "" if "counters at the top" in k.traits else "int "
    if k.chance(0.2):
        return f"for ({declared}{name} = {bound} - 1; {name} >= {start}; {name}--)"
    return f"for ({declared}{name} = {start}; {name} < {bound}; {name}++)"


def nest(k: Kernel, head: str, lines: list[str]) -> list[str]:
    return ["\n".join([head, *indent(lines)] if len(lines) == 1 and k.chance(0.6) else block(head, lines))]


def down(k: Kernel, *lines: str, start: str = "0", bound: str = "h") -> list[str]:
    return nest(k, counted(k, "y", bound, start), list(lines))


def cell(k: Kernel) -> str:
    return k.expression(["c[y * w + x]", "a[y * w + x]", "b[x]"])


def temporary(k: Kernel) -> str:
    name = k.fresh("t")
    k.before.append(f"unsigned {name} = 0;")
    return name


def start(k: Kernel) -> list[str]:
    return [f"b[x] = {k.expression(['c[x]', 'b[x]'])};"]


def finish(k: Kernel) -> list[str]:
    name = temporary(k)
    return [f"{name} = b[x] >> 3;", f"if ({name} & 1)\n    b[x] = {k.expression([name])};"]


def fold(k: Kernel) -> list[str]:
    return down(k, f"b[x] = b[x] * 5 + {cell(k)};")


def update(k: Kernel) -> list[str]:
    name = temporary(k)
    return down(k, f"{name} = {cell(k)};", f"a[y * w + x] = {k.expression([name])};")


def sweep(k: Kernel) -> list[str]:
    return down(k, f"a[y * w + x] += a[(y - 1) * w + x] ^ {cell(k)};", start="1")


def running_scalar(k: Kernel) -> list[str]:
    name = temporary(k)
    return [f"{name} = c[x];", *down(k, f"{name} = {name} * 3 + {cell(k)};"), f"b[x] = {name};"]


def scalar_into_loop(k: Kernel) -> list[str]:
    name = temporary(k)
    return [f"{name} = c[x];", *down(k, f"a[y * w + x] += {name};")]


def scalar_past_loop(k: Kernel) -> list[str]:
    name = temporary(k)
    return [f"{name} = b[x];", *fold(k), f"b[x] ^= {name};"]


def scalar_out_of_loop(k: Kernel) -> list[str]:
    name = temporary(k)
    return [f"{name} = 1;", *down(k, f"a[y * w + x] += {name} = {cell(k)};"), f"b[x] += {name};"]


def scratch_column(k: Kernel) -> list[str]:
    name = k.fresh("column")
    k.before.append(f"unsigned {name}[16] = {{0}};")
    return [*down(k, f"{name}[y] = {cell(k)};"), *down(k, f"a[y * w + x] = {name}[h - 1 - y];")]


def ragged(k: Kernel) -> list[str]:
    bound = k.one_of("(flag ? x % 5 : 5)", "(int)(c[x] / 1000 + 3)", "x % 4")
    return down(k, f"b[x] = b[x] * 3 + {cell(k)};", bound=bound)


def early_exit(k: Kernel) -> list[str]:
    return down(k, f"if (c[y * w + x] > 999)\n    {k.one_of('break', 'continue')};", f"b[x] = b[x] * 3 + {cell(k)};")


def skipped_column(k: Kernel) -> list[str]:
    return [f"if ({k.one_of('flag && x % 3', 'c[x] > 999')})\n    continue;", *fold(k)]


def last_counter(k: Kernel) -> list[str]:
    name = k.fresh("row")
    k.before.append(f"int {name};")
    return [f"for ({name} = 0; {name} < h; {name}++)\n    a[{name} * w + x]++;", f"b[x] += (unsigned){name};"]


def neighbour(k: Kernel) -> list[str]:
    return down(k, f"a[y * w + x] += a[(y - 1) * w + x + {k.one_of('off', 'flag', '1')}];", start="1")


def wave(k: Kernel) -> list[str]:
    above = k.one_of("x", "x + 1", "x - 1", "x + off", "x / 2")
    return down(k, f"a[y * w + x + 1] += a[y * w + x] * 3 ^ a[(y - 1) * w + {above} + 1];", start="1")


def total(k: Kernel) -> list[str]:
    name = temporary(k)
    k.results.append(name)
    return down(k, f"{name} += {cell(k)};")


HARMLESS: list[Piece] = [start, finish, fold, fold, update, sweep]
HAZARDS: list[Piece] = [running_scalar, scalar_into_loop, scalar_past_loop, scalar_out_of_loop, scratch_column, ragged,
                        early_exit, skipped_column, last_counter, neighbour, wave, total]


def generate(k: Kernel) -> None:
    k.before.append("int w = n / 8, h = n == 301 ? 0 : 5 + off;\n(void)h;")
    if k.chance(0.5):
        k.traits.append("counters at the top")
        k.before.append("int x, y;\n(void)y;")
    pieces = [k.rng.choice([fold, update, sweep]), *k.rng.choices(HARMLESS, k=k.rng.randrange(3))]
    if k.chance(0.5):
        k.safe = False
        pieces[k.rng.randrange(2):1] = [k.rng.choice(HAZARDS)]
    k.rng.shuffle(pieces)
    k.traits += [piece.__name__ for piece in pieces]
    k.body = nest(k, counted(k, "x", "w"), [line for piece in pieces for line in piece(k)])
    if k.chance(0.5):
        k.traits.append("in planes")
        k.outside.append("static unsigned @_a[3][12 * 1200], @_b[3][1200];")
        text = "\n".join(k.body).replace("a[", "@_a[p][").replace("b[", "@_b[p][")
        k.body = nest(k, "for (int p = 0; p < 3; p++)", [text])
        k.after.append("for (int q = 0; q < h * w; q++)\n    a[q] += @_a[q % 3][q] + @_b[q % 3][q % w];")
