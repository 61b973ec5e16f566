"""Crossed loops whose work lies in callees: behind a context or a pointer, or known only by a summary."""

from crossing import Crossed
from gen_storage import error_path
from kernel import block, function

FILL = "seed = seed * 5u + 1"


def bulk(k: Crossed) -> str:
    """A statement on `x`. Four levels of four calls each bring in more statements than a callee may."""
    k.outside.append(function("unsigned @_0(unsigned x)",
                              ["return x * 2654435761u + (x >> 7) + x % 13 + (x >> 11) * 3;"]))
    k.outside += [function(f"unsigned @_{level + 1}(unsigned x)",
                           ["return $($(x) ^ $(x + 1)) + $($(x + 2));".replace("$", f"@_{level}")])
                  for level in range(4)]
    return "x = @_4(x);"


def context_use(k: Crossed, flaw: str) -> list[str]:
    """The body of a callee that has `own`, `seed` and `flag`, and sets `sum`."""
    manner = k.one_of("whole", "part", "level", "rows")
    k.traits.append(f"context {manner}")
    count = "own->capacity" if manner in ("whole", "rows") else "count"
    short = " - (flag && seed % 3 == 0)" * (flaw == "stale")
    lines = ["const int count = 2 + (int)(seed % 11);"] * (count == "count")
    if manner == "level":
        return [*lines, "if (!flag || seed % 3)\n    " * (flaw == "stale") + "own->used = 0;",
                f"for (int q = 0; q < count && own->used < own->capacity; q++)\n"
                f"    own->work[own->used++] = {FILL};",
                "for (int q = 0; q < own->used; q++)\n    sum = sum * 3u + own->work[q];"]
    cell, rows = ("own->rows[r][q]", "for (int r = 0; r < 3; r++) ") if manner == "rows" else ("own->work[q]", "")
    return [*lines, f"const int filled = {count}{short};" if short else "",
            f"{rows}for (int q = 0; q < {'filled' if short else count}; q++)\n    {cell} = {FILL};",
            f"{rows}for (int q = 0; q < {count}; q++)\n    sum = sum * 3u + {cell};"]


def owned(k: Crossed, value: str) -> list[str]:
    way = k.one_of("variable", "pointer", "parameter", "static", "static pointer")
    flaw = k.one_of("stale", "carried", "read later", "one buffer") if k.chance(0.4) else ""
    has_two, is_large = flaw == "one buffer" or k.chance(0.2), k.chance(0.2)
    k.traits += [f"owner is a {way}", *[flaw] * bool(flaw), *["owner in a summary"] * is_large]
    k.hazard(bool(flaw))
    k.outside.append("struct @_context { int capacity, used; unsigned *work, *@_spare, *rows[3], calls; };")
    k.outside.append(function("void @_open(struct @_context *own, int capacity)", [
        "own->capacity = capacity, own->used = 0, own->calls = 0;",
        "own->work = (unsigned *)calloc((size_t)capacity, sizeof *own->work);",
        "own->@_spare = " + "mode ? own->work : " * (flaw == "one buffer") + "(unsigned *)calloc(2, sizeof *own->work);",
        *(f"own->rows[{r}] = (unsigned *)calloc((size_t)capacity, sizeof *own->work);" for r in range(3))]))
    made = "(struct @_context *)calloc(1, sizeof(struct @_context))"
    owner = {"variable": "&context", "static": "&@_context", "static pointer": "@_current"}.get(way, "context")
    if way == "parameter":
        k.setup += [f"struct @_context *context = {made};", "@_open(context, 13 + shift);"]
        k.pass_in("struct @_context *context", "context")
    else:
        k.outside += {"static": ["static struct @_context @_context;"],
                      "static pointer": ["static struct @_context *@_current;"]}.get(way, [])
        k.before += {"variable": ["struct @_context context;"], "static pointer": [f"@_current = {made};"],
                     "pointer": [f"struct @_context *context = {made};"]}.get(way, [])
        k.before.append(f"@_open({owner}, 13 + off);")
    is_far = "static" in way
    counts = "if (flag)\n    sum += own->calls = own->calls * 3u + 1;" if flaw == "carried" else (
        "own->calls++;" * (way != "static" and k.chance(0.4)))
    body = [f"struct @_context *own = {owner};" * is_far, "unsigned sum = 0;",
            *(["unsigned x = seed;", bulk(k), "seed = x;"] if is_large else []), "own->@_spare[0] = ~seed;" * has_two,
            *context_use(k, flaw), "sum += own->@_spare[0];" * has_two, counts, "(void)flag;", "return sum;"]
    k.outside.append(function(f"unsigned @_use({'struct @_context *own, ' * (not is_far)}unsigned seed, int flag)",
                              [line for line in body if line]))
    k.results.append(f"({owner})->calls")
    k.results += [f"(flag ? ({owner})->work[0] + ({owner})->rows[1][0] : 0)"] * (flaw == "read later")
    return [*error_path(k, None), f"a[i] += @_use({f'{owner}, ' * (not is_far)}{value}, flag);"]


def call_of(k: Crossed, kind: str, lines: list[str], value: str) -> str:
    """Puts the lines, which have `to`, `x` and `flag`, into a callee of that kind."""
    parameters, arguments = "unsigned *to, unsigned x, int flag", f"&a[i], {value}, flag"
    if kind == "recursive":
        parameters, arguments = f"{parameters}, int depth", f"{arguments}, 2"
        lines = [*block("if (depth > 0)", ["@_callee(to, x * 3u, flag, depth - 1);", "return;"]), *lines]
    elif kind == "variadic":
        k.includes.append("stdarg.h")
        parameters, arguments = f"{parameters}, ...", f"{arguments}, &c[i]"
        lines = ["va_list more;", "va_start(more, flag);", "x += *va_arg(more, const unsigned *);", "va_end(more);",
                 *lines]
    k.outside.append(function(f"void @_callee({parameters})", lines))
    if kind == "cold":
        return f"a[i] ^= {value};\nif (c[i] % 4 < (unsigned)flag)\n    @_callee({arguments});"
    if kind == "pointed-to":
        k.outside += [function(f"void @_calm({parameters})", ["*to += x + (unsigned)flag;"]),
                      f"static struct {{ void (*@_run)({parameters}); }} @_hooks = {{@_calm}};"]
        k.setup.append("if (mode)\n    @_hooks.@_run = @_callee;")
        return f"@_hooks.@_run({arguments});"
    return f"@_callee({arguments});"


def summarized(k: Crossed, value: str) -> list[str]:
    kind = k.one_of("large", "large", "recursive", "variadic", "cold", "pointed-to")
    flaw = k.one_of("counter", "neighbour", "stale") if k.chance(0.4) else ""
    k.traits += [f"{kind} callee", *[f"hidden {flaw}"] * bool(flaw)]
    k.hazard(bool(flaw))
    k.outside.append("static unsigned @_count, @_table[4];")
    lines = [] if kind == "variadic" else [bulk(k)]
    if flaw == "stale" or k.chance(0.4):
        lines += [*(f"@_table[{q}] = x + {q};" for q in range(3)),
                  "if (!flag || x % 3)\n    " * (flaw == "stale") + "@_table[3] = x >> 3;",
                  "x = @_table[x % 4];"]
    lines += {"counter": block("if (flag)", ["x += @_count = @_count * 3u + 1;"]),
              "neighbour": ["x += to[flag != 0];"]}.get(flaw, [])
    lines += ["(void)flag, (void)@_count, (void)@_table;", "*to += x;"]
    return [*error_path(k, None), call_of(k, kind, lines, value)]


def lagging(k: Crossed, value: str) -> list[str]:
    is_pointer, is_bad = k.chance(0.5), k.chance(0.3)
    k.hazard(is_bad)
    k.before.append("const unsigned *last = c + off;" if is_pointer else "long last = off;")
    k.results += ["(last - c)" if is_pointer else "last"] * k.chance(0.5)
    return [*error_path(k, None), f"a[i] += {'*last' if is_pointer else 'c[last]'} + {value};",
            "if (!flag || c[i] % 3)\n    " * is_bad + f"last = {'c + ' * is_pointer}i + {k.one_of('0', '2')};"]
