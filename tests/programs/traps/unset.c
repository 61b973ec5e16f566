/* Scalars that a slot or a clause copies where they may have no value, and names that a body hides. */
// run: 300 0
// other: 0 0, 5 1, 300 1, 900 2
// apply: pipeline recursion loop
// find: key_of_earlier_round pipeline
// find: set_on_one_path pipeline
// find: same_name_twice pipeline
// find: bound_of_some_calls recursion
// find: last_match loop
// find: declared_by_macro loop
// find: declared_before_case pipeline
// trap: hides_its_state
// trap: step_of_a_stage
// find: set_with_a_flag loop
#include <stdio.h>
#include <stdlib.h>

static unsigned in[1000], out[1000];
static int mode;

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 150; k++)
        x = x * 2654435761u + (x >> 13);
    return x;
}

static unsigned key_of_earlier_round(int n)
{
    unsigned a = 1, b = 2, key;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < n; i++) {
            a = mix(a + in[i]);
            if ((round == 0 && i == 0) || a % 16 == 0)
                key = a;
            b = mix(b + key);
        }
        a += b;
    }
    return a + b;
}

static unsigned set_on_one_path(int n, int has_key)
{
    unsigned a = 1, b = 2, key;
    if (has_key)
        key = in[7];
    for (int i = 0; i < n; i++) {
        a = mix(a + in[i]);
        if (a % 16 == 0)
            key = a, has_key = 1;
        b = mix(has_key ? b + key : b);
    }
    return a + b;
}

static unsigned same_name_twice(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0, size = 3; i < n; i++, size += 2) {
        unsigned item = a = mix(a + in[i]);
        unsigned hash = mix(item + size);
        unsigned size = hash % 9;
        b = mix(b + hash + size);
    }
    return a + b;
}

static unsigned hides_its_state(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n; i++) {
        unsigned item = a = mix(a + in[i]);
        for (int k = 0; k < 2; k++)
            b = mix(b + item);
        unsigned b = item / 2;
        out[i] = b;
    }
    return a + b + out[0];
}

static unsigned step_of_a_stage(int n)
{
    unsigned a = 1, b = 2;
    for (int i = 0; i < n;) {
        unsigned item = a = mix(a + in[i]);
        b = mix(b + item);
        enum { STEP = 2 };
        b += STEP;
        i += STEP;
    }
    return a + b;
}

static unsigned bound_of_some_calls(int depth, int bounded, unsigned limit)
{
    unsigned half;
    if (depth <= 0)
        return mix(limit);
    if (bounded)
        half = mix(limit) / 2;
    unsigned a = bound_of_some_calls(depth - 1, bounded, bounded ? half : 0);
    unsigned b = bound_of_some_calls(depth - 1, bounded, bounded ? half + 1 : 1);
    return a * 3 + b;
}

static int last_match(int n, int has_default)
{
    int last;
    if (has_default)
        last = -1;
    for (int i = 0; i < n; i++)
        if (mix(in[i]) % 7 == 0)
            last = i;
    return has_default ? last : 0;
}

#define LOCALS int last, unused = 0

static int declared_by_macro(int n, int has_default)
{
    LOCALS;
    if (has_default)
        last = -1;
    for (int i = 0; i < n; i++) {
        last = (int)mix(in[i]);
        out[i] = (unsigned)last / 3;
    }
    return has_default ? last : unused;
}

static unsigned declared_before_case(int n, int has_key)
{
    unsigned a = 1, b = 2;
    switch (n % 2) {
        unsigned key;
    case 0:
        if (has_key)
            key = in[7];
        for (int i = 0; i < n; i++) {
            a = mix(a + in[i]);
            if (a % 16 == 0)
                key = a, has_key = 1;
            b = mix(has_key ? b + key : b);
        }
    }
    return a + b;
}

static void set_with_a_flag(int n, unsigned below)
{
    int where, found = 0;
    for (int i = 0; i < n; i++)
        if (mix(in[i]) < below) {
            where = i;
            found = 1;
        }
    if (found)
        printf("%d\n", where);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]);
    mode = argc > 2 ? atoi(argv[2]) : 0;
    for (int i = 0; i < 1000; i++)
        in[i] = (unsigned)i * 7 + 3;
    printf("%u\n", key_of_earlier_round(n));
    printf("%u\n", set_on_one_path(n, mode));
    printf("%u\n", same_name_twice(n));
    printf("%u\n", hides_its_state(n));
    printf("%u\n", step_of_a_stage(n));
    printf("%u\n", bound_of_some_calls(n ? 8 : 0, mode, 9));
    printf("%d\n", last_match(n, mode != 1));
    printf("%d\n", declared_by_macro(n, mode != 1));
    printf("%u\n", declared_before_case(n, mode));
    set_with_a_flag(n, mode ? 0 : 1u << 30);
    return 0;
}
