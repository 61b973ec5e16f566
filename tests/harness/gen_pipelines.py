"""Random pipelines: a source with state, heavy stages without, and a sink that needs the order."""

from kernel import Kernel, block, function


def source(k: Kernel) -> tuple[str, list[str]]:
    """The loop's head, and the lines that leave the next item in `item`."""
    form = k.one_of("counted", "generator", "cursor", "lines", "break")
    k.traits.append(form)
    k.before.append("unsigned state = 1;")
    k.results.append("state")
    advance = f"state = state * 69069u + {k.expression(['c[i]'])};"
    if form == "counted":
        return "for (int i = 0; i < n; i++)", ["unsigned item = c[i];"]
    if form == "generator":
        return "for (int i = 0; i < n; i++)", [advance, "unsigned item = state >> 4;"]
    if form == "lines":
        k.before += ["FILE *in = tmpfile();", 'for (int q = 0; q < n; q++)\n    fprintf(in, "%u\\n", c[q]);', "rewind(in);",
                     "char line[32];"]
        k.after += ["state += (unsigned)ftell(in);", "fclose(in);"]
        return "while (fgets(line, sizeof line, in))", ["unsigned item = (unsigned)atoi(line);"]
    k.before.append("int i = 0;")
    k.results.append("i")
    if form == "cursor":
        return "while (i < n)", ["unsigned item = c[i];", "i += 1 + (int)(item % 2);"]
    return "for (;;)", ["if (i >= n || c[i] > 1098)\n    break;", advance, "unsigned item = state + c[i++];"]


def heavy(k: Kernel, value: str) -> tuple[list[str], str]:
    """Lines of a stage without state, and the value that it passes on."""
    name = k.fresh("stage")
    form = k.one_of("scalar", "operand", "array", "struct", "heap")
    k.traits.append(form)
    churn = f"for (int q = 0; q < 24; q++)\n    x = x * 33u + {k.expression(['(x >> 3)'])};"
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


def generate(k: Kernel) -> None:
    k.safe = k.chance(0.6)
    k.before.append("unsigned digest = 0;")
    k.results.append("digest")
    head, body = source(k)
    value = "item"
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
    body += sink(k, value)
    if not k.safe:
        spoiler = k.one_of("state ^= digest;", "break;", "return digest;", "a[0] = input[n / 2] = digest % 1000;")
        body.append(f"if ({k.one_of('flag', 'off > 0', 'item % 1100 > 999 && n > 2000')} && digest % 32 == 5)\n    {spoiler}")
    k.body = block(head, body)
