"""Random recursions: over a range, down a tree, and through a search space."""

from kernel import Kernel, block, function


def spoiler(k: Kernel, value: str) -> list[str]:
    """Lines by which sibling calls meet, mostly only on an input that the profile does not see."""
    if k.safe:
        return []
    k.outside.append("unsigned @_shared, @_memo[64];")
    k.results += ["@_shared", "@_memo[5]"]
    line = k.one_of(f"@_shared = @_shared * 3 + {value};", f"@_memo[{value} % 64] = ++@_shared;", f"@_shared = {value};",
                    f'if ({value} % 128 == 0)\n        printf("@ %u\\n", {value});')
    return [k.one_of(*[f"if ({rare})\n    {line}" for rare in ("mode", "shift > 0", "size > 2000")], line)]


def combine(k: Kernel, left: str, right: str) -> list[str]:
    mixed = k.one_of("{} + {}", "{} * 31u + {}", "{} ^ ({} >> 1)")
    return [k.one_of(f"return {mixed.format(left, right)};",
                     f"unsigned x = {left};\nunsigned y = {right};\nreturn {mixed.format('x', 'y')};",
                     f"unsigned x, y;\nx = {left};\ny = {right};\nreturn {mixed.format('x', 'y')};",
                     f"const unsigned x = {left}, y = {right};\nreturn {mixed.format('x', 'y')};")]


def leaf(k: Kernel, writes: bool) -> list[str]:
    work = [f"h = h * 33u + {k.expression(['p[i]'])};", *["p[i] = h;"] * writes]
    return ["unsigned h = 1;", *block("for (int i = low; i < high; i++)", work), *spoiler(k, "h")]


def range_value(k: Kernel) -> None:
    halves = combine(k, "@_go(p, low, middle)", "@_go(p, middle, high)")
    # C leaves the order of the two operands open, and then a spoiler would have no one right result.
    if not k.safe:
        halves = ["unsigned x = @_go(p, low, middle);", "return x * 31u + @_go(p, middle, high);"]
    lines = [*block(f"if (high - low <= {k.rng.randint(1, 8)})", [*leaf(k, k.chance(0.5)), "return h;"]),
             "int middle = low + (high - low) / 2;", *halves]
    k.outside.append(function("unsigned @_go(unsigned *p, int low, int high)", lines))
    k.body = ["unsigned total = @_go(a, 0, n);"]


def range_out(k: Kernel) -> None:
    own = k.chance(0.5)
    calls = (["unsigned x, y;", "@_go(p, low, middle, &x);", "@_go(p, middle, high, &y);", "*out = x * 7u + y;"] if own
             else ["@_go(p, low, middle, out);", "@_go(p, middle, high, out);"])
    lines = [*block("if (high - low < 6)", [*leaf(k, False), f"*out {'=' if own else '+='} h;", "return;"]),
             "int middle = (low + high) / 2;", *calls]
    k.outside.append(function("void @_go(const unsigned *p, int low, int high, unsigned *out)", lines))
    k.body = ["unsigned total = 0;", "@_go(c, 0, n, &total);"]


def butterfly(k: Kernel) -> None:
    """Like a merge sort: both halves, then a pass over the whole through a buffer."""
    heap = k.chance(0.4)
    lines = ["if (n < 2)\n    return;", "int half = n / 2;", "@_go(p, spare, half);", "@_go(p + half, spare + half, n - half);",
             *["spare = malloc((size_t)n * sizeof *spare);"] * heap, "unsigned h = 0;",
             "for (int i = 0; i < n; i++)\n    spare[i] = h = h * 3u + p[n - 1 - i];", "memcpy(p, spare, (size_t)n * sizeof *p);",
             *["free(spare);"] * heap, *spoiler(k, "h")]
    k.outside.append(function("void @_go(unsigned *p, unsigned *spare, int n)", lines))
    k.body = ["@_go(a, b, n);", "unsigned total = a[0];"]


def tree(k: Kernel) -> None:
    k.outside.append("struct @_node { struct @_node *left, *right; unsigned value; };")
    extra = spoiler(k, "t->value")
    k.outside += [
        function("struct @_node *@_grow(const unsigned *p, int n)",
                 ["if (n == 0)\n    return NULL;", "struct @_node *t = malloc(sizeof *t);", "t->value = p[n / 2];",
                  "t->left = @_grow(p, n / 2);", "t->right = @_grow(p + n / 2 + 1, n - n / 2 - 1);", "return t;"]),
        function("unsigned @_go(struct @_node *t)",
                 ["if (!t)\n    return 1;", "unsigned x = @_go(t->left);", f"t->value = {k.expression(['t->value'])};", *extra,
                  "unsigned y = @_go(t->right);", "x = x * 5u + y + t->value;", "free(t);", "return x;"])]
    k.body = ["unsigned total = @_go(@_grow(c, n));"]


def search(k: Kernel) -> None:
    """Backtracking, with the path in scratch storage and the calls in a loop."""
    by_value = k.chance(0.5)
    if not by_value:
        k.outside.append("static unsigned @_found;")
    score = ["unsigned h = 0;", "for (int i = 0; i < depth; i++)\n    h = h * 7u + path[i];", *spoiler(k, "h"),
             "return h;" if by_value else "@_found += h;\nreturn;"]
    choose = [*["if (depth > 0 && path[depth - 1] == move)\n    continue;"] * k.chance(0.5), "path[depth] = move;",
              f"{'sum += ' * by_value}@_go(path, depth + 1, limit);"]
    lines = [*block("if (depth == limit)", score), *["unsigned sum = 0;"] * by_value,
             *block("for (unsigned move = 0; move < 3; move++)", choose), *["return sum;"] * by_value]
    k.outside.append(function(f"{'unsigned' if by_value else 'void'} @_go(unsigned *path, int depth, int limit)", lines))
    call = "@_go(path, 0, n < 8 ? n : n < 1000 ? 6 : 9);"
    k.body = ["unsigned path[12] = {0};", f"unsigned total = {call}" if by_value else f"{call}\nunsigned total = @_found;"]


def folded(k: Kernel) -> None:
    """Each call hands a result back through one variable of its caller, which folds it."""
    hazard = "" if k.safe else k.one_of("unset", "adds", "order", "later", "beside")
    by_value, in_loop = k.chance(0.3) and hazard not in ("unset", "adds"), k.chance(0.6)
    k.traits.append(hazard or "plain")
    fold = "*out = *out * 3u + part;" if hazard == "order" else k.one_of("*out += part;", "*out ^= part;",
                                                                         "if (part > *out)\n    *out = part;")

    def call(low: str, high: str) -> list[str]:
        lines = [f"@_go(p, {low}, {high}, &part);", fold]
        return [f"part = @_value(p, {low}, {high});", fold] if by_value else lines

    ending = {"unset": "if (!mode || h % 3)\n    *out = h;", "adds": "*out = mode ? *out + h : h;"}.get(hazard, "*out = h;")
    calls = (block("for (int k = 0; k < 3; k++)", [*call("low + third * k", "k < 2 ? low + third * (k + 1) : high"),
                                                   *["if (mode)\n    seen = seen * 5u + part;"] * (hazard == "beside")])
             if in_loop else [*call("low", "low + third"), *call("low + third", "high")])
    lines = ["unsigned part = 1, seen = 0;", *block("if (high - low < 5)", ["unsigned h = 1;", "for (int i = low; i < high; i++)",
             "    h = h * 33u + p[i];", ending, "return;"]), "int third = (high - low) / 3;", "*out = 0;", *calls,
             "*out += seen + (mode ? part : 0);" if hazard == "later" else "*out += seen;"]
    if by_value:
        k.outside += ["static void @_go(const unsigned *p, int low, int high, unsigned *out);",
                      function("unsigned @_value(const unsigned *p, int low, int high)",
                               ["unsigned value;", "@_go(p, low, high, &value);", "return value;"])]
    k.outside.append(function("void @_go(const unsigned *p, int low, int high, unsigned *out)", lines))
    k.body = ["unsigned total = 0;", "@_go(c, 0, n, &total);"]


def rare_arm(k: Kernel) -> None:
    """An arm that the profile never reaches stays in the call's own range, or leaves it."""
    inside = ("p[n - 1] = ~p[n - 1];", "p[0] += p[n - 1];\nn--;", "for (int i = 1; i < n; i++)\n    p[i] ^= p[i - 1];",
              "memset(p, 1, sizeof *p * (size_t)(n / 2));", "p[n / 2] *= 3;")
    outside = ("p[n] = p[n] * 3u + 1;", "p[-1] = p[-1] * 3u + p[0];", "p[0] += p[n];", "p[n - 1]++;\nn++;",
               "for (int i = 0; i <= n; i++)\n    p[i] = p[i] * 3u + 1;", "memset(p, 1, sizeof *p * (size_t)(n + 1));")
    walk = k.one_of("int i = 0; i < n; i++", "int i = n - 1; i >= 0; i--")
    lines = [*block("if (n <= 6)", ["unsigned h = 1;", f"for ({walk})\n    p[i] = h = h * 33u + p[i];", "return;"]),
             *block("if (mode && n % 2)", [k.one_of(*(inside if k.safe else outside))]),
             "int half = n / 2;", "@_go(p, half);", "@_go(p + half, n - half);", "p[half] += p[half - 1];"]
    k.outside.append(function("void @_go(unsigned *p, int n)", lines))
    k.body = ["@_go(a + 8, n);", "unsigned total = a[8];"]


def record(k: Kernel) -> None:
    """A search for the cheapest path, with many ties, that prunes by the best one so far."""
    hazard = "" if k.safe else k.one_of("visits", "margin", "last", "reset", "refund", "shorter", "improvements", "steers", "inverse")
    has_winner = hazard in ("last", "shorter") or k.chance(0.5)
    kind = k.one_of("int", "long", "double")
    k.traits += [hazard or "plain", kind]
    k.outside.append(f"static {kind} @_best;\nstatic unsigned @_route[12], @_count;")
    copy = {"shorter": "memcpy(@_route, path, sizeof *path * (size_t)(mode ? (int)cost % 5 : limit));"}.get(
        hazard, k.one_of("memcpy(@_route, path, sizeof *path * (size_t)limit);",
                         "for (int i = 0; i < limit; i++)\n    @_route[i] = path[i];"))
    take = ["@_best = cost;", *[copy] * has_winner, *["@_count++;"] * (hazard == "improvements")]
    k.rng.shuffle(take)
    update = block(f"if (cost {'<=' if hazard == 'last' else '<'} @_best)", take)
    if len(take) == 1 and k.chance(0.4):
        update = ["@_best = cost < @_best ? cost : @_best;"]
    cut = f"{'cost * 3 / 2' if hazard == 'margin' else 'cost'} {k.one_of('>', '>=') if hazard != 'last' else '>'} @_best"
    if hazard == "inverse":
        cut = "depth > 2 && cost < @_best && @_best < 999"
    step = f"cost + ({kind})(p[depth * 3 + (int)move] % 3)" + " - 1" * (hazard == "refund")
    choose = ["path[depth] = move;", f"@_go(p, path, depth + 1, limit, {step});"]
    lines = [*["@_count++;"] * (hazard == "visits"), f"if ({cut})\n    return;",
             *block("if (depth == limit)", [*update, *["if (mode && path[0] == 1)\n    @_best++;"] * (hazard == "reset"), "return;"]),
             *block(f"for (unsigned move = 0; move < {'(@_best < 4 ? 2u : 3u)' if hazard == 'steers' else 3}; move++)", choose)]
    k.outside.append(function(f"void @_go(const unsigned *p, unsigned *path, int depth, int limit, {kind} cost)", lines))
    k.body = ["unsigned path[12] = {0};", "@_best = 1000;", "@_go(c, path, 0, n < 8 ? n : n < 1000 ? 8 : 11, 0);",
              "unsigned total = (unsigned)(int)@_best + @_count * 7u;", "for (int i = 0; i < 12; i++)\n    total = total * 3u + @_route[i];"]


def mutual(k: Kernel) -> None:
    """The halves go through a second function."""
    second = k.one_of("@_other", "@_go")
    k.outside += ["static unsigned @_go(unsigned *p, int low, int high);",
                  function("unsigned @_other(unsigned *p, int low, int high)",
                           ["if (high - low < 2)\n    return 3;", "p[low]++;", "return @_go(p, low + 1, high) * 5u;"])]
    lines = [*block("if (high - low < 6)", [*leaf(k, True), "return h;"]), "int middle = (low + high) / 2;",
             "unsigned x = @_other(p, low, middle);", f"return x * 31u + {second}(p, middle, high);"]
    k.outside.append(function("unsigned @_go(unsigned *p, int low, int high)", lines))
    k.body = ["unsigned total = @_go(a, 0, n);"]


def marks(k: Kernel) -> None:
    """Self-avoiding walks. The caller tests the mark that the callee sets, and a `goto` skips a move."""
    hazard = "" if k.safe else k.one_of("kept", "untested", "leaves")
    k.traits.append(hazard or "plain")
    skip = {"untested": "seen[next] && !(mode && move == 2)"}.get(hazard, "seen[next]")
    loop = ["int next = (at * 5 + move * 3 + 1) % 32;", f"if ({skip})\n    goto skip;",
            *["if (mode && next == 9)\n    goto done;"] * (hazard == "leaves"), "sum += @_go(seen, next, left - 1);", "skip:;"]
    lines = ["if (left == 0)\n    return (unsigned)at;", "unsigned sum = 0;", "seen[at] = 1;",
             *block("for (int move = 0; move < 3; move++)", loop), *["done:"] * (hazard == "leaves"),
             "if (!mode || at % 7)\n    seen[at] = 0;" if hazard == "kept" else "seen[at] = 0;", "return sum;"]
    k.outside.append(function("unsigned @_go(char *seen, int at, int left)", lines))
    k.body = ["char seen[32] = {0};", "unsigned total = @_go(seen, 0, n < 8 ? n : 8);"]


def transform(k: Kernel) -> None:
    """Several parts, and then a loop over all of them that may be parallel itself."""
    ways = k.rng.randint(2, 3)
    peek = "" if k.safe else k.one_of("if (n > 20 && n < 200)\n    p[0] += p[n];", "p[n - 1] += p[n] % 3;")
    calls = [f"@_go(p + part * {i}, {'part' if i < ways - 1 else f'n - part * {i}'});" for i in range(ways)]
    work = k.one_of("unsigned t = p[i] * 3u;\np[i] = t ^ t >> 5;", "p[i] += p[i ? i - 1 : 0];")
    lines = ["if (n < 4)\n    return;", f"int part = n / {ways};", *[peek] * bool(peek), *calls,
             *block("for (int i = 0; i < n; i++)", [work])]
    k.outside.append(function("void @_go(unsigned *p, int n)", lines))
    k.body = ["@_go(a, n);", "unsigned total = a[0];"]


def generate(k: Kernel) -> None:
    k.safe = k.chance(0.55)
    shape = k.rng.choice((range_value, range_value, range_out, butterfly, tree, search, folded, folded, rare_arm, record,
                          record, mutual, marks, transform))
    k.traits.append(shape.__name__)
    shape(k)
    k.results.append("total")
