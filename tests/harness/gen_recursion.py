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


def generate(k: Kernel) -> None:
    k.safe = k.chance(0.55)
    shape = k.rng.choice((range_value, range_value, range_out, butterfly, tree, search))
    k.traits.append(shape.__name__)
    shape(k)
    k.results.append("total")
