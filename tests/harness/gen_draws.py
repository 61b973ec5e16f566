"""Random loops that draw from a generator which cannot jump ahead."""

from gen_scans import HEADERS, hazard, payload
from kernel import Kernel, block, function


def generator(k: Kernel) -> tuple[str, str]:
    """The call that draws an unsigned, and a statement that disturbs its state."""
    form = k.one_of("rand", "lrand48", "static", "handle", "rejecting")
    k.traits.append(form)
    if form in ("rand", "lrand48"):
        return f"(unsigned){form}()", "srand(i);" if form == "rand" else "srand48(i);"
    state = "own->bits" if form == "handle" else "@_bits"
    steps = [f"{state} ^= {state} << 13;", f"{state} ^= {state} >> 17;", f"{state} ^= {state} << 5;"]
    if form == "handle":
        k.outside += ["struct @_rng { int id; unsigned bits; };",
                      function("unsigned @_next(struct @_rng *own)", [*steps, f"return {state};"])]
        k.before.append("struct @_rng rng = {1, seed + 7};")
        k.results.append("rng.bits")
        return "@_next(&rng)", "rng.bits |= 4;"
    lines = block("do", steps, f" while ({state} % 8 == 0);") if form == "rejecting" else steps
    k.outside += ["static unsigned @_bits = 5;", function("unsigned @_next(void)", [*lines, f"return {state};"])]
    return "@_next()", "@_bits |= 4;"


def generate(k: Kernel) -> None:
    flaw = hazard(k, "rare draw", "rare skip", "disturbed state", "count from data", "count changes", "aliased")
    draw, disturb = generator(k)
    payload(k)
    form = k.one_of("operand", "inner loop", "callee")
    k.traits.append(form)
    k.before.append("int steps = 2 + off;")
    steps = "steps + (flag ? (int)c[i] % 2 : 0)" if flaw == "count from data" else "steps"
    each = f"for (int s = 0; s < %s; s++)\n    x = @_work(x + {draw});"
    lines = {"operand": [f"x = @_work(x + {draw});"], "inner loop": [each % steps]}.get(form)
    if not lines:
        handle = ("struct @_rng *rng, ", "&rng, ") if "&rng" in draw else ("", "")
        k.outside.append(function(f"unsigned @_walk({handle[0]}unsigned x, int steps)",
                                  [each.replace("&rng", "rng") % "steps", "return x;"]))
        lines = [f"x = @_walk({handle[1]}x, {steps});"]
    lines += {"rare draw": [f"if (flag && c[i] % 7 == 0)\n    x += {draw};"],
              "disturbed state": [f"if (flag && i == 5)\n    {disturb}"],
              "count changes": ["if (flag && i == 5)\n    steps++;"]}.get(flaw, [])
    if flaw == "rare skip":
        lines[:0] = ["if (c[i] > 999)\n    continue;"]
    if flaw == "aliased":
        k.rare_arrays = "input + 1, second, input"
    k.before.append("unsigned total = 0;")
    k.body += block(k.rng.choice(HEADERS), ["unsigned x = c[i];", *lines, k.one_of("a[i] = x;", "total += x;")])
    k.after.append(f"total += {draw};")
    k.results += ["total", "steps"]
