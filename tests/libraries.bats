#!/usr/bin/env bats
# Programs whose libraries a single file cannot show: prebuilt pure functions, and a malloc of their own.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a pure function without source may read public variables and blocks that its library has seen" {
    cat >lib.c <<'END'
unsigned level, *table;
void set_table(unsigned *given) { table = given; }
unsigned scaled(unsigned x) { return x * level + (table ? table[x % 2] : 0); }
END
    cat >p.c <<'END'
#include <stdlib.h>
extern unsigned level;
void set_table(unsigned *given);
unsigned scaled(unsigned x) __attribute__((pure));
static unsigned out[999];
static void by_name(void) { for (int i = 0; i < 999; i++) { level = i; out[i] = scaled(i); } }
static void by_pointer(unsigned *t) { for (int i = 0; i < 999; i++) t[i] = scaled(i); }
static void unrelated(unsigned *u) { for (int i = 0; i < 999; i++) u[i] = scaled(i); }
int main(void)
{
    unsigned *t = calloc(999, sizeof *t), *u = calloc(999, sizeof *u);
    set_table(t);
    by_name();
    by_pointer(t);
    unrelated(u);
    return out[5] + t[5] + u[5] == 1;
}
END
    "${CC:-gcc}" -c lib.c
    parrewrite profile --run '{}' p.c -- "$PWD/lib.o"
    parrewrite apply --all -i
    [ "$(grep -c 'pragma omp' p.c)" = 1 ]
    grep -A2 'void unrelated' p.c | grep -q 'pragma omp'
}

@test "with a malloc of the program's own, every suggestion is doubtful" {
    cat >p.c <<'END'
#include <stdlib.h>
static char pool[1 << 20] __attribute__((aligned(16)));
static size_t used;
void *calloc(size_t count, size_t size) { used += (count * size + 15) / 16 * 16; return pool + sizeof pool - used; }
void *malloc(size_t size) { used += (size + 15) / 16 * 16; return pool + sizeof pool - used; }
void free(void *block) { (void)block; }
static int out[9999];
int main(void)
{
    for (int i = 0; i < 9999; i++)
        out[i] = i * i % 7;
    return out[7];
}
END
    parrewrite profile --run '{}' p.c
    run -0 parrewrite explain p.c:10
    says own-allocator
}

@test "lgamma stays in order where the program reads signgam" {
    cat >p.c <<'END'
#include <math.h>
static double out[999];
int main(void)
{
    for (int i = 0; i < 999; i++) {
        double size = lgamma(-0.5 - i % 9);
        out[i] = signgam * size;
    }
    return out[0] > 0;
}
END
    parrewrite profile --run '{}' p.c -- -lm
    run -0 parrewrite explain p.c:5
    says lgamma unknown-callee
}
