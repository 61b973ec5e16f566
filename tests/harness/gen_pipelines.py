"""Random pipelines: a source with state, heavy stages without, and a sink that needs the order."""

from kernel import Kernel, block, function


def lines_of_file(k: Kernel, form: str) -> tuple[str, list[str]]:
    """The heavy work gets the line itself. Its hazards are a use of the last line, and one of a stale line."""
    k.outside.append(function("unsigned @_number(const char *text)", [
        "unsigned x = (unsigned)atoi(text);", "for (int q = 0; q < 200; q++)\n    x = x * 33u + (x >> 7);", "return x;"]))
    lines = ["unsigned item = @_number(line);"]
    if form == "lines":
        k.before.append("char line[32];")
        return "while (fgets(line, sizeof line, in))", lines
    k.before += ["char *line = calloc(1, 4);", "size_t room = 4;"]
    hazard = k.one_of("last line", "stale line", "") if not k.safe else ""
    k.traits += [hazard] * bool(hazard)
    k.after += ["state += (unsigned)atoi(line);"] * (hazard == "last line") + ["free(line);"]
    if hazard == "stale line":
        return "while (!feof(in))", ["state += getline(&line, &room, in) < 0;", *lines]
    return f"while (getline(&line, &room, in) {k.one_of('> 0', '!= -1', '>= 0')})", lines


def in_context(k: Kernel, name: str, value: str, churn: str) -> tuple[list[str], str]:
    """A struct with a setting, scratch and a count, of which the heavy call may read the count."""
    behind, counts = k.chance(0.5), not k.safe and k.chance(0.5)
    k.traits += ["count in context"] * counts
    k.outside += [f"struct @_{name} {{ unsigned level, count, {'*out' if behind else 'out[4]'}; }};",
                  function(f"void @_{name}(struct @_{name} *own, unsigned x, int flag)", [
                      f"x += own->level + (flag ? {'own->count' if counts else '1'} : 0);", churn,
                      "for (int q = 0; q < 4; q++)\n    own->out[q] = x = x * 5u + 1;"]),
                  function(f"unsigned @_{name}_take(struct @_{name} *own)", ["return own->count += own->out[0] ^ own->out[3];"])]
    k.before.append(f"struct @_{name} {name} = {{3, 0, {'malloc(4 * sizeof(unsigned))' if behind else '{0}'}}};")
    k.after += [f"free({name}.out);"] * behind
    k.results.append(f"{name}.count")
    return [f"@_{name}(&{name}, {value}, flag);", f"unsigned {name}_sum = @_{name}_take(&{name});"], f"{name}_sum"


def in_static(k: Kernel, name: str, value: str, churn: str) -> tuple[list[str], str]:
    """A buffer that two callees name, of which one may keep a cell from the item before."""
    keeps = not k.safe and k.chance(0.5)
    k.traits += ["kept cell"] * keeps
    k.outside += [f"static unsigned @_{name}_out[4];",
                  function(f"void @_{name}(unsigned x, int skips)", [
                      churn, f"for (int q = {'skips && x % 2' if keeps else '0'}; q < 4; q++)\n    @_{name}_out[q] = x = x * 5u + (unsigned)skips;"]),
                  function(f"unsigned @_{name}_sum(void)", [f"return @_{name}_out[0] + @_{name}_out[3];"])]
    return [f"@_{name}({value}, flag);"], f"@_{name}_sum()"


def source(k: Kernel) -> tuple[str, list[str]]:
    """The loop's head, and the lines that leave the next item in `item`."""
    form = k.one_of("counted", "generator", "cursor", "lines", "getline", "break", "return", "goto")
    k.traits.append(form)
    k.before.append("unsigned state = 1;")
    k.results.append("state")
    advance = f"state = state * 69069u + {k.expression(['c[i]'])};"
    if form == "counted":
        return "for (int i = 0; i < n; i++)", ["unsigned item = c[i];"]
    if form == "generator":
        return "for (int i = 0; i < n; i++)", [advance, "unsigned item = state >> 4;"]
    if form in ("lines", "getline"):
        k.before += ["FILE *in = tmpfile();", 'for (int q = 0; q < n; q++)\n    fprintf(in, "%0*u\\n", q % 29, c[q]);', "rewind(in);"]
        k.after += ["state += (unsigned)ftell(in);", "fclose(in);"]
        return lines_of_file(k, form)
    k.before.append("int i = 0;")
    k.results.append("i")
    if form == "cursor":
        return "while (i < n)", ["unsigned item = c[i];", "i += 1 + (int)(item % 2);"]
    if form == "return":
        way_out = ['printf("@ stops at %u after %u\\n", item, digest);'] * k.chance(0.5) + ["return digest + item;"]
        return "while (i < n)", ["unsigned item = c[i++];", *block("if (item > 1097)", way_out)]
    if form == "goto":
        k.after += ["state++;", "out:;"]
        return "while (i < n)", [advance, "for (int q = 0; q < 2; q++)\n    if (c[i + q] > 1098)\n        goto out;",
                                 "unsigned item = state + c[i++];"]
    return "for (;;)", ["if (i >= n || c[i] > 1098)\n    break;", advance, "unsigned item = state + c[i++];"]


def heavy(k: Kernel, value: str) -> tuple[list[str], str]:
    """Lines of a stage without state, and the value that it passes on."""
    name = k.fresh("stage")
    form = k.one_of("scalar", "operand", "array", "struct", "heap", "context", "static")
    k.traits.append(form)
    churn = f"for (int q = 0; q < 24; q++)\n    x = x * 33u + {k.expression(['(x >> 3)'])};"
    if form in ("context", "static"):
        return (in_context if form == "context" else in_static)(k, name, value, churn)
    if form in ("scalar", "operand"):
        k.outside.append(function(f"unsigned @_{name}(unsigned x)", [churn, "return x;"]))
        if form == "operand":
            return [], f"@_{name}({value})"
        outer = k.chance(0.5)
        k.before += [f"unsigned {name};"] * outer
        return [f"{'unsigned ' * (not outer)}{name} = @_{name}({value});"], name
    if form == "struct":
        k.outside += [f"struct @_{name} {{ unsigned low, high; }};",
                      function(f"void @_{name}(unsigned x, struct @_{name} *out)", ["out->low = x;", churn, "out->high = x;"])]
        k.before.append(f"struct @_{name} {name};")
        return [f"@_{name}({value}, &{name});"], f"({name}.low ^ {name}.high)"
    k.outside.append(function(f"void @_{name}(unsigned x, unsigned *out)",
                              [churn, "for (int q = 0; q < 4; q++)\n    out[q] = x = x * 5u + 1;"]))
    if form == "heap":
        k.before.append(f"unsigned *{name} = malloc(4 * sizeof *{name});")
        k.after.append(f"free({name});")
    else:
        k.before.append(f"{k.one_of('', 'static ')}unsigned {name}[4];")
    return [f"@_{name}({value}, {name});"], f"({name}[0] + {name}[3])"


def sink(k: Kernel, value: str) -> list[str]:
    form = k.one_of("digest", "append", "print")
    k.traits.append(form)
    lines = [f"digest = digest * 31u + {value};"]
    if form == "append":
        k.before.append("int used = 0;")
        k.results.append("used")
        lines.append("if (digest % 3)\n    b[used++] = digest;")
    return lines + ['if (digest % 64 == 0)\n    printf("@ %u\\n", digest);'] * (form == "print")


def through_callee(k: Kernel) -> list[str]:
    """All stages stand in a callee, under a test or after a return. Its hazard is feedback to the first."""
    k.needs_preparation = True
    k.traits.append("callee")
    feedback = " + (flag ? @_sum : 0)" * (not k.safe)
    steps = [f"@_seed = @_seed * 69069u + (@_seed >> 9) + item{feedback};", "unsigned state = @_seed;",
             "for (int q = 0; q < 60; q++)\n    state = state * 33u + (state >> 3);", "@_sum = @_sum * 31u + state;"]
    body = k.rng.choice([block("if (item % 5)", steps), ["if (item % 5 == 0)\n    return;", *steps],
                         block("switch (item % 3)", ["case 0:", "    @_sum += (unsigned)flag;", "    break;", *block("default:", steps)])])
    k.outside += ["static unsigned @_seed, @_sum;", function("void @_step(unsigned item, int flag)", [*body, "(void)flag;"])]
    k.results.append("@_sum")
    return ["@_step(item, flag);"]


def under_branch(k: Kernel, stages: list[str]) -> list[str]:
    k.needs_preparation = True
    k.traits.append("branch")
    return block("if (item % 7)", stages, k.one_of("", " else\n    digest++;"))


def generate(k: Kernel) -> None:
    k.safe = k.chance(0.6)
    k.before.append("unsigned digest = 0;")
    k.results.append("digest")
    head, body = source(k)
    if k.chance(0.15):
        k.body = block(head, body + through_callee(k))
        return
    value, reading = "item", len(body)
    if k.chance(0.2):
        k.traits.append("early output")
        body.append('if (item % 64 == 0)\n    printf("@ at %u\\n", item);')
    counts = k.chance(0.2)
    if counts:
        k.traits.append("late count")
        k.before.append("unsigned offset = 0;")
        k.results.append("offset")
        value = "item + offset"
    if not k.safe and k.chance(0.4):
        k.traits.append("feedback")
        value = k.one_of("item + (flag ? digest : 0)", "item + b[0] * (unsigned)off", "item + state")
    for stage in range(k.rng.randint(1, 2)):
        if stage and k.chance(0.5):
            k.before.append("unsigned running = 0;")
            body.append(f"running = running / 2 + {value};")
            value = "running"
        lines, value = heavy(k, value)
        body += lines
    body += ["offset = offset * 3u + 1;"] * counts + sink(k, value)
    if k.chance(0.15):
        body[reading:] = under_branch(k, body[reading:])
    if not k.safe:
        spoiler = k.one_of("state ^= digest;", "break;", "return digest;", "a[0] = input[n / 2] = digest % 1000;")
        body.append(f"if ({k.one_of('flag', 'off > 0', 'item % 1100 > 999 && n > 2000')} && digest % 32 == 5)\n    {spoiler}")
    k.body = block(head, body)
