/* Code that no run reached reads what a thread would copy: on the way to an error, or when the program ends.
 * The second argument picks the kernel whose iteration 700 fails; the third makes the handlers talk. */
// run: 1000 0 0
// other: 0 0 1, 1000 0 1, 1000 1 0, 1000 2 0, 1000 3 0, 1000 4 0, 1000 5 0, 1000 6 1, 1000 7 0
// other: 1000 8 0, 1000 9 0, 1000 10 1, 1000 11 0
// find: names_item loop
// find: dumps_row loop
// find: counts_lines loop
// refuse: shows_previous loop
// refuse: shows_total loop
// refuse: fails_before_summary loop
// find: counts_in_global loop
// find: over_capacity loop guarded
// find: walks_in_global loop
// find: stops_on_request loop guarded
// find: leaves_last loop
// find: leaves_for_destructor loop
// refuse: leaves_block loop last-value
// find: marks_with_size loop guarded
// refuse: marks_with_zero loop
// trap: two_phases
// trap: stream_of_rows
// trap: returned_buffer
// trap: unterminated
// trap: loop_copied
// trap: sticky_setting
// refuse: middle_of_none loop scratch-extent
// find: middle_of_some loop observed
// find: median_of_nine loop
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 1000, WIDTH = 40 };
static unsigned out[MOST], current, last, latest, *history;
static int faulty, talks, line;
static long finished;

static unsigned mix(unsigned x)
{
    for (int round = 0; round < 20; round++)
        x = (x + 1) * 40503u % 977777;
    return x;
}

static int fails(int kernel, int i)
{
    return ((kernel ^ faulty) | (i ^ 700)) == 0;
}

static void die(const char *what, unsigned number)
{
    fprintf(stderr, "%s %u\n", what, number);
    exit(3);
}

static void die_on_item(void)
{
    die("item", current);
}

static void die_on_line(void)
{
    die("line", line);
}

static void summary(void)
{
    if (talks)
        printf("%ld finished, last %u, history %u\n", finished, last, history[3]);
}

__attribute__((destructor)) void farewell(void)
{
    if (talks)
        printf("latest %u\n", latest);
}

static void names_item(int n)
{
    for (int i = 0; i < n; i++) {
        current = mix(i);
        if (fails(1, i))
            die_on_item();
        out[i] = i;
    }
}

static void dumps_row(int n, int m, unsigned *row)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            row[j] = mix(i + j);
        if (fails(2, i)) {
            for (int j = 0; j < m; j++)
                fprintf(stderr, "%u ", row[j]);
            exit(3);
        }
        for (int j = 0; j < m; j++)
            out[i] = out[i] * 3 + row[j];
    }
}

static int counts_lines(int n)
{
    int lines = 10;
    for (int i = 0; i < n; i++) {
        lines += 2;
        if (fails(3, i))
            die("lines", lines);
        out[i] += mix(i);
    }
    return lines;
}

static void shows_previous(int n)
{
    unsigned key = 0;
    for (int i = 0; i < n; i++) {
        if (fails(4, i))
            die("after", key);
        key = mix(i);
        out[i] += key * key;
    }
}

static unsigned shows_total(int n)
{
    unsigned total = 0;
    for (int i = 0; i < n; i++) {
        if (fails(5, i))
            die("so far", total);
        total += mix(i);
    }
    return total;
}

static void fails_before_summary(int n)
{
    for (int i = 0; i < n; i++) {
        if (fails(6, i))
            die("at", i);
        finished += mix(i) & 1;
    }
}

static void counts_in_global(int n)
{
    for (line = 0; line < n; line++) {
        out[line] += mix(line);
        if (fails(7, line))
            die_on_line();
    }
}

/* All later iterations fail too, and the message must name the first. */
static void over_capacity(int n, int capacity)
{
    for (line = 0; line < n; line++) {
        if (line >= capacity)
            die_on_line();
        out[line] += mix(line);
    }
}

static unsigned *cursor;

static void stir_at_cursor(void)
{
    *cursor = mix(*cursor);
}

static long walks_in_global(int n)
{
    for (cursor = out + n / 2; cursor < out + n; cursor += 2)
        stir_at_cursor();
    return cursor - out;
}

static void stops_on_request(int n, int stops)
{
    for (int i = 0; i < n; i++) {
        out[i] += mix(i);
        finished++;
        if (stops && i == 700)
            exit(0);
    }
}

static void leaves_last(int n)
{
    for (int i = 0; i < n; i++) {
        last = mix(i);
        out[i] += last * last;
    }
}

static void leaves_for_destructor(int n)
{
    for (int i = 0; i < n; i++) {
        latest = mix(i + 3);
        out[i] += latest * latest;
    }
}

static void leaves_block(int n, unsigned *row)
{
    for (int i = 0; i < n; i++) {
        memset(row, i, WIDTH * sizeof *row);
        out[i] += mix(row[i % WIDTH]);
    }
}

static unsigned weight(int i, int size)
{
    static unsigned weights[8];
    static int known;
    if (!known) {
        known = size;
        for (int j = 0; j < 8; j++)
            weights[j] += mix(j);
    }
    return weights[i % 8];
}

static void marks_with_size(int n, int size)
{
    for (int i = 0; i < n; i++)
        out[i] += weight(i, size) + mix(i);
}

static unsigned drift(int i, int once)
{
    static unsigned offset;
    static char ready;
    if (ready == 0) {
        ready = (char)(once * 256);
        offset += 5;
    }
    return offset + mix(i);
}

static void marks_with_zero(int n, int once)
{
    for (int i = 0; i < n; i++)
        out[i] += drift(i, once);
}

static unsigned steps, state;

static void die_on_step(void)
{
    die("step", steps);
}

static unsigned two_phases(int n)
{
    unsigned other = 1;
    for (int i = 0; i < 20 * n; i++) {
        steps = mix(steps + i);
        if (fails(8, i))
            die_on_step();
    }
    for (int i = 0; i < 20 * n; i++)
        other = mix(other + i);
    return other + steps;
}

static void stream_of_rows(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned seed = state = mix(state + i), key = seed;
        for (int j = 0; j < WIDTH; j++)
            key = mix(key + j);
        if (fails(9, i))
            die("seed", seed);
        out[0] = out[0] * 3 + key;
    }
}

static unsigned outcome[1024];

static unsigned *returned_buffer(int n)
{
    unsigned *t = calloc(8, sizeof *t);
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 8; k++)
            t[k] = i + k;
        outcome[i] = mix(t[i % 8]);
    }
    return t;
}

static void unterminated(int n, int odd)
{
    char field[16] = "";
    for (int i = 0; i < n; i++) {
        size_t len = odd && i > 3 ? 2 : 5;
        memcpy(field, &"1234567890123456"[i % 8], len);
        outcome[i] = mix(atoi(field));
    }
}

static void loop_copied(int n, int odd)
{
    char field[16] = "";
    const char *digits = "1234567890123456";
    for (int i = 0; i < n; i++) {
        int len = odd && i > 3 ? 2 : 5;
        for (int k = 0; k < len; k++)
            field[k] = digits[i % 8 + k];
        outcome[i] = mix(atoi(field));
    }
}

static void load_row(unsigned *t, int lo, int hi, int i, int odd)
{
    if (hi - lo == 1) {
        if (!odd || i < 5)
            t[lo] = i + lo;
        return;
    }
    load_row(t, lo, (lo + hi) / 2, i, odd);
    load_row(t, (lo + hi) / 2, hi, i, odd);
}

static void sticky_setting(int n, int odd)
{
    unsigned t[8] = {0};
    for (int i = 0; i < n; i++) {
        load_row(t, 0, 8, i, odd);
        unsigned s = 0;
        for (int k = 0; k < 8; k++)
            s += t[k];
        outcome[i] = mix(s);
    }
}

static void middle_of_none(int n, int odd)
{
    unsigned kept[8] = {0};
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (int k = 0; k < 8; k++)
            if (!odd || i + k < 9)
                kept[count++] = i + k + 1;
        outcome[i] = mix(kept[count / 2]);
    }
}

static void middle_of_some(int n, int odd)
{
    unsigned kept[8] = {0};
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (int k = 0; k < 8; k++)
            if (!odd || i + k < 9)
                kept[count++] = i + k + 1;
        outcome[i] = mix(count ? kept[count / 2] : 0);
    }
}

static void median_of_nine(int n, int odd)
{
    unsigned window[9];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 9; k++)
            window[k] = (i + odd) * k % 7;
        for (int k = 1; k < 9; k++) {
            unsigned moved = window[k];
            int at = k;
            for (; at > 0 && window[at - 1] > moved; at--)
                window[at] = window[at - 1];
            window[at] = moved;
        }
        outcome[i] = mix(window[4]);
    }
}

int main(int argc, char **argv)
{
    int n = argc > 3 ? atoi(argv[1]) : 0;
    unsigned *row = malloc(WIDTH * sizeof *row), sum = 0;
    faulty = argc > 3 && atoi(argv[2]) ? atoi(argv[2]) : -1;
    talks = argc > 3 && atoi(argv[3]);
    history = calloc(WIDTH, sizeof *history);
    atexit(summary);
    names_item(n), dumps_row(n, WIDTH - talks, row), shows_previous(n);
    sum += counts_lines(n), sum += shows_total(n);
    fails_before_summary(n), counts_in_global(n), over_capacity(n, faulty == 11 ? 120 : MOST);
    sum += line, sum += walks_in_global(n), stops_on_request(n, faulty == 10);
    leaves_last(n), leaves_for_destructor(n), leaves_block(n, history);
    marks_with_size(n, talks ? 0 : n), marks_with_zero(n, 1);
    sum += two_phases(n), stream_of_rows(n);
    for (int i = 0; i < MOST; i++)
        sum = sum * 3 + out[i];
    printf("%u\n", sum);
    free(row);
    row = returned_buffer(n);
    if (talks)
        printf("%u\n", row[3]);
    free(row);
    unterminated(n, talks);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    loop_copied(n, talks);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    middle_of_none(n, talks);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    middle_of_some(n, talks);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    median_of_nine(n, talks);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    sticky_setting(n, talks);
    printf("%u %u\n", outcome[0], outcome[n / 2 % 1024]);
    return 0;
}
