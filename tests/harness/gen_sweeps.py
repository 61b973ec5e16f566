"""Random nests that update a table in place, or read one part of a block and write another.

The shapes are a wavefront, a pivot row, a red-black sweep and two levels of a pool. Each table has a margin of
four cells on all sides.
"""

from collections.abc import Callable

from kernel import Kernel, block


def cell(y: str, x: str) -> str:
    return f"a[({y} + 4) * w + {x} + 4]"


def stirred(k: Kernel, terms: list[str]) -> str:
    """It uses all terms, and calls nothing: in a large program, light loops with calls are not planned."""
    return f"({' + '.join(k.expression([term], 1) for term in terms)}) * 2654435761u >> 3"


def header(k: Kernel, name: str, start: str, end: str, rises: bool) -> str:
    declared = "" if "counters at the top" in k.traits else k.one_of("int ", "int ", "long ")
    if rises:
        return f"for ({declared}{name} = {start}; {k.one_of(f'{name} < {end}', f'{name} <= {end} - 1')}; {name}++)"
    return f"for ({declared}{name} = {end} - 1; {k.one_of(f'{name} >= {start}', f'{name} > {start} - 1')}; {name}--)"


def hazard(k: Kernel, *names: str) -> str:
    if not k.chance(0.5):
        return ""
    k.safe = False
    k.traits.append(k.one_of(*names))
    return k.traits[-1]


def wavefront(k: Kernel) -> list[str]:
    down, right = k.chance(0.6), k.chance(0.6)
    above, back, ahead = "y - 1" if down else "y + 1", "-" if right else "+", "+" if right else "-"
    first, last = ("-1", "m - 1") if right else ("m", "0")
    flaw = hazard(k, "far column", "open distance", "border from the end", "value along the row",
                  "scratch along the row", "value from the border", "border inside the row", "skipped row",
                  "moving bound")
    terms = [cell(above, "x"), cell("y", f"x {back} 1"), cell(above, f"x {ahead} {k.rng.randrange(3)}")]
    terms += {"far column": [cell(above, "m - 1 - x")], "open distance": [cell(above, f"x {ahead} off")]}.get(flaw, [])
    k.before.append("unsigned factor = 0, pair[2] = {0, 0};\n(void)factor, (void)pair;")
    row, lines = [], []
    if k.chance(0.4) or flaw in ("value along the row", "value from the border"):
        row.append(f"factor = {'++' + cell('y', first) if flaw == 'value from the border' else 'c[y]'};")
        terms.append("factor")
    if k.chance(0.4) or flaw.startswith("border"):
        k.traits.append("border")
        place = "flag * 3" if flaw == "border inside the row" else first
        row.append(f"{cell('y', place)} += {cell(above, last if flaw == 'border from the end' else first)};")
    if flaw == "skipped row":
        row.append(f"if (c[y] > 999) {{\n    {cell('y', first)}++;\n    continue;\n}}")
    if k.chance(0.3) or flaw == "scratch along the row":
        filled = "x & 1" if flaw == "scratch along the row" else "0] = pair[1"
        row += ["pair[0] = pair[1] = c[y];"] if flaw == "scratch along the row" else []
        lines.append(f"pair[{filled}] = {cell('y', 'x')};")
        terms.append("pair[c[x] & 1]")
    lines.append(f"{cell('y', 'x')} = {'factor = ' if flaw == 'value along the row' else ''}{stirred(k, terms)};")
    start, end = "0", "m"
    if flaw == "moving bound":
        end = "m - (int)(c[y] / 1000)"
    elif down and right and not row and k.chance(0.5):
        k.traits.append("triangle")
        start, end = k.rng.choice([("y", "m"), ("0", "y")])
    if k.chance(0.3):
        k.traits.append("ends set in the row")
        k.before.append("int last = 0;")
        row += [f"const int first = {start};", f"last = {end};"]
        start, end = "first", "last"
    return block(header(k, "y", "0", "h", down), [*row, *block(header(k, "x", start, end, right), lines)])


def pivot(k: Kernel) -> list[str]:
    flaw = hazard(k, "second pivot", "moving pivot", "neighbour")
    k.before.append(f"int p = {k.one_of('h / 2', 'flag ? h : 3 % (h + 1)', 'flag ? -1 : h / 3', 'flag ? h - 1 : 0')};")
    other = {"second pivot": "p + off", "moving pivot": "p + flag * (y & 1)", "neighbour": "y - flag"}.get(flaw, "y")
    value = stirred(k, [cell("p", "m - 1 - x"), cell(other, "m - 1 - x"), cell("y", "x - 1")])
    return block(header(k, "y", "0", "h", k.chance(0.6)),
                 block(header(k, "x", "0", "m", True), [f"{cell('y', 'x')} += {value};"]))


def red_black(k: Kernel) -> list[str]:
    flaw = hazard(k, "diagonal", "open distance", "three colours")
    starts = ("(y + off) % 2", "(y - off) % 2", "(y + off) & 1")
    start = "(y + off) % (2 + flag)" if flaw == "three colours" else k.one_of(*starts)
    terms = [cell("y - 1", "x"), cell("y", "x + 1"),
             cell("y + 1", {"diagonal": "x + 1", "open distance": "x + flag"}.get(flaw, "x"))]
    return block(header(k, "y", "0", "h", k.chance(0.6)),
                 block(f"for ({'' if 'counters at the top' in k.traits else 'int '}x = {start}; x < m; x += 2)",
                       [f"{cell('y', 'x')} = {stirred(k, terms)};"]))


def levels(k: Kernel) -> list[str]:
    flaw = hazard(k, "overlap by a cell", "overlap by a row", "backwards")
    gap = {"overlap by a cell": "h * m - flag", "overlap by a row": "(h - flag) * m"}.get(flaw, "h * m")
    k.before.append(f"int start[2] = {{4, 4}}, stride = {'flag ? -m : m' if flaw == 'backwards' else 'm'};\n"
                    f"start[c[0] & 1] += {gap};")
    row = k.one_of("y", "h - 1 - y", "y > 0 ? y - 1 : 0", "y + 1 < h ? y + 1 : h - 1", "y == 0 ? h - 1 : y - 1")
    source = "start[0] + (stride < 0 ? h * m : 0)" if flaw == "backwards" else "start[0]"
    if k.chance(0.5) and row in ("y", "h - 1 - y"):
        k.traits.append("one array")
        k.before.append(f"const int from = {source}, to = start[1];")
        read, written = "a[from + ", "a[to + "
    else:
        k.before.append(f"const unsigned *from = a + {source};\nunsigned *to = a + start[1];")
        read, written = "from[", "to["
    value = stirred(k, [f"{read}({row}) * stride + m - 1 - x]", f"{read}y * stride + x]"])
    return block(header(k, "y", "0", "h", k.chance(0.6)),
                 block(header(k, "x", "0", "m", True), [f"{written}y * m + x] = {value};"]))


SHAPES: list[Callable[[Kernel], list[str]]] = [wavefront, wavefront, wavefront, pivot, red_black, levels]


def generate(k: Kernel) -> None:
    k.before.append("int h = n < 300 ? n : n / 100 + 12, m = n == 301 ? 0 : n < 300 ? n % 5 : n < 2500 ? 20 : 70, "
                    "w = m + 8;\n(void)w;")
    if k.chance(0.5):
        k.traits.append("counters at the top")
        k.before.append("int x, y;")
    shape = k.rng.choice(SHAPES)
    k.traits.append(shape.__name__)
    k.body = shape(k)
