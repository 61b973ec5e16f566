"""Random loops with cursors: sorts that count and place, filters, runs and running sums."""

from kernel import Kernel, block, function

HEADERS = ("for (int i = 0; i < n; i++)", "for (int i = n - 1; i >= 0; i--)", "for (long i = 0; i <= n - 1; ++i)",
           "for (size_t i = 0; i < (size_t)n; i++)")


def hazard(k: Kernel, *names: str) -> str:
    """One of the names, or none."""
    name = k.one_of(*names) if k.chance(0.45) else ""
    k.traits += [name] * bool(name)
    k.safe = k.safe and not name
    return name


def payload(k: Kernel) -> str:
    k.outside.append(function("unsigned @_work(unsigned x)",
                              [f"for (int q = 0; q < 8; q++)\n    x = x * 33u + {k.expression(['(x >> 3)'])};", "return x;"]))
    return "@_work(c[i] + (unsigned)i)"


def table(k: Kernel, name: str, kind: str) -> None:
    if k.chance(0.5):
        k.before.append(f"{kind} {name}[9] = {{0}};")
    else:
        k.before.append(f"{kind} *{name} = calloc(9, sizeof *{name});")
        k.after.append(f"free({name});")


def sort(k: Kernel) -> None:
    flaw = hazard(k, "overlapping ranges", "other key", "other range", "changed input", "skipped count", "peeks",
                  "into its input", "full bucket")
    kind, key, value = k.one_of("int", "unsigned", "size_t"), f"{k.expression(['c[i]'])} % 8", payload(k)
    form = k.one_of("rising", "falling", "shifted", "start and fill", "two steps")
    k.traits.append(form)
    table(k, "next", kind)
    counted = (f"({key} + flag) % 8" if flaw == "other key" else key) + " + 1" * (form == "shifted")
    head = "for (int i = 0; i < n - flag; i++)" if flaw == "other range" else k.rng.choice(HEADERS)
    k.body += block(head, ["if (!flag || c[i] % 5)\n    " * (flaw == "skipped count") + f"next[{counted}]++;"])
    if form in ("falling", "shifted"):
        k.body.append("for (int q = 0; q < 8; q++)\n    next[q + 1] += next[q];")
    else:
        k.body += block("for (int q = 0, at = 0; q < 8; q++)", ["int count = (int)next[q];", "next[q] = at;", "at += count;"])
    shrunk = " / (1 + flag)" * (flaw == "overlapping ranges")
    k.body.append(f"for (int q = 0; q < 8; q++)\n    next[q] = next[q]{shrunk} + n;")
    if flaw == "changed input":
        k.body.append("input[n / 2] += flag;")
    if flaw == "into its input":
        k.rare_arrays = "input, second, input"
    if form == "start and fill":
        table(k, "fill", kind)
    lines = {"falling": [f"a[--next[{key}]] = {value};"],
             "start and fill": [f"unsigned key = {key};", f"a[next[key] + fill[key]++] = {value};"],
             "two steps": [f"unsigned key = {key};", f"a[next[key]] = {value};", "b[next[key]] = i;", "next[key]++;"],
             }.get(form, [f"a[next[{key}]++] = {value};"])
    if flaw == "peeks":
        lines.append("if (flag)\n    b[2 * n + 8 + i] = (unsigned)next[c[i] % 8];")
    if flaw == "full bucket":
        lines[:0] = ["if (flag && (int)next[3] > n + 20)\n    continue;"]
    k.body += block(k.rng.choice(HEADERS), lines)
    k.after[:0] = ["unsigned last = (unsigned)next[2] * 7u + (unsigned)next[7];"]
    k.results.append("last")


def append(k: Kernel) -> None:
    flaw = hazard(k, "into its input", "limit", "unclaimed slot", "looks back", "tests its result", "steps back",
                  "counts in a callee", "term from cursor")
    form = k.one_of("index", "member", "pointer", "pair", "run", "inner loop")
    k.traits.append(form)
    value, test = payload(k), f"{k.expression(['c[i]'])} % 3"
    at = {"member": "list.count", "pointer": "(end - a)"}.get(form, "kept")
    k.before.append({"member": "struct { long other; int count; } list = {1, 2};", "pointer": "unsigned *end = a + 2;"}
                    .get(form, f"{k.one_of('int', 'size_t', 'unsigned')} kept = 2;"))
    k.results.append(at)
    lines = {"pointer": [f"*end++ = {value};"],
             "pair": [f"a[kept] = {value};", "a[kept + 1] = i;", "kept += 2;"],
             "run": ["int length = (int)(c[i] % 3);", f"for (int q = 0; q < length; q++)\n    a[kept + q] = {value} + q;",
                     "kept += length;"],
             "inner loop": [f"for (unsigned q = 0; q < 3; q++)\n    if (c[i] >> q & 1)\n        a[kept++] = {value};"],
             }.get(form, [f"a[{at}++] = {value};"])
    cursor = "end" if form == "pointer" else at
    if flaw == "into its input":
        k.rare_arrays = "input, second, input"
    if flaw == "counts in a callee":
        k.outside += ["static unsigned @_calls;", function("unsigned @_note(unsigned x)", ["return x + @_calls++ * 0u;"])]
        test = f"@_note({test})"
        k.results.append("@_calls")
    lines += {"unclaimed slot": [f"if (flag)\n    a[{at}] = i;"], "looks back": [f"if (flag)\n    b[i] = a[{at} - 2];"],
              "steps back": [f"{cursor} += flag && c[i] % 6 == 5 ? -1 : 0;"],
              "term from cursor": [f"{cursor} += flag & (int){at} & 1;"]}.get(flaw, [])
    test += {"limit": f" && (!flag || (int){at} < 50)", "tests its result": " && b[i] % 2"}.get(flaw, "")
    lines = k.rng.choice([block(f"if ({test})", lines), [f"if (!({test}))\n    continue;", *lines]])
    if flaw == "tests its result":
        lines[:0] = ["b[i] += c[i];"]
    elif k.chance(0.4):
        k.before.append("unsigned total = 0;")
        k.results.append("total")
        lines[:0] = ["total += c[i];"]
    k.body += block(k.rng.choice(HEADERS), lines)


def running_sum(k: Kernel) -> None:
    flaw = hazard(k, "reset", "term from sum", "term from result", "aliased")
    k.traits.append("running sum")
    k.before.append(f"{k.one_of('unsigned', 'unsigned long')} sum = off;")
    k.results.append("sum")
    term = {"term from sum": "(flag ? sum >> 9 : c[i])", "term from result": "a[i] % 7"}.get(flaw, k.expression(["c[i]"]))
    lines = [f"a[i] = {payload(k)} + (unsigned)sum;", k.one_of(f"sum += {term};", f"sum = sum + {term};", f"sum -= {term};")]
    if flaw != "term from result":
        k.rng.shuffle(lines)
    if flaw == "reset":
        lines.append("if (flag && c[i] % 50 == 0)\n    sum = 0;")
    if flaw == "aliased":
        k.rare_arrays = k.one_of("input, second, input", "input + 1, second, input")
    k.body += block(k.rng.choice(HEADERS), lines)


def generate(k: Kernel) -> None:
    k.rng.choice((sort, sort, append, append, running_sum))(k)
