#!/usr/bin/env python3
"""Prints a program whose functions gG_fF form groups, which talk much inside and little with each other."""

import random
import sys

seed, groups = int(sys.argv[1]), int(sys.argv[2])
rng = random.Random(seed)
functions = [(group, member) for group in range(groups) for member in range(rng.randint(3, 6))]
rng.shuffle(functions)
print("#include <stdio.h>")
for group, member in functions:
    print(f"unsigned data{group}_{member}[256];")
for group, member in functions:
    own = [other for other in functions if other[0] == group and other[1] != member]
    foreign = [other for other in functions if other[0] != group]
    ring = (group, (member + 1) % (len(own) + 1))
    reads = [(other, rng.randint(128, 256)) for other in (ring, rng.choice(own))]
    reads += [(other, rng.randint(1, 24)) for other in rng.sample(foreign, 2)]
    print(f"void g{group}_f{member}(void)\n{{\n    unsigned sum = 1;")
    for (source, index), count in reads:
        print(f"    for (int i = 0; i < {count}; i++) sum = sum * 31 + data{source}_{index}[i];")
    print(f"    for (int i = 0; i < {rng.randint(256, 1024)}; i++) data{group}_{member}[i % 256] = sum + i;\n}}")
print("int main(void)\n{\n    for (int round = 0; round < 4; round++) {")
for group, member in functions:
    print(f"        g{group}_f{member}();")
print('    }\n    printf("%u\\n", data0_0[0]);\n    return 0;\n}')
