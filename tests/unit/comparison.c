/* What is left out of a comparison, and what rounding allows: as little as the original's runs call for. */
#include "trial/blob.h"
#include "trial/transcript.h"

#include "suite.h"

static Arena *arena;

static void start(void)
{
    arena = arena_new();
}

static void stop(void)
{
    arena_free(arena);
}

static GString *bytes(const void *data, size_t size)
{
    return g_string_append_len(arena_text(arena), data, (gssize)size);
}

static GString *text(const char *data)
{
    return bytes(data, strlen(data));
}

static bool fits(const Transcript *transcript, const char *actual, Leeway leeway)
{
    g_autofree char *difference = transcript_compare(transcript, text(actual), "it", &(Tolerance){0}, leeway);
    return !difference;
}

static const struct {
    const char *first, *second, *right, *wrong;
} VARYING[] = {
    {"t 0.5 s, sum 7\n", "t 0.25 s, sum 7\n", "t 12 s, sum 7\n", "t 0.5 s, sum 8\n"},
    {"[  9 ms] 7\n", "[ 10 ms] 7\n", "[100 ms] 7\n", "[  9 ms] -7\n"},
    {"0x7f3a,1.5\r\n", "0x55b0,1.5\r\n", "0xffff,1.5\r\n", "0x7f3a,1.6\r\n"},
    {"out_4711_7", "out_4712_7", "out_9_7", "out_4711_8"},
    {"2026-12-31 7\n", "2026-12-30 7\n", "2026-12-29 7\n", "2026-11-31 7\n"},
    {"7 \r1%\r2% done 8\n", "7 \r3% done 8\n", "7 \r4%\r5%\r6% done 8\n", "7 \r3% done 9\n"},
    {"at 1%\nsum 7\nat 9%\nend\n", "sum 7\nat 5%\nend\n", "at 2%\nat 3%\nsum 7\nend\n",
     "at 1%\nsum 8\nat 9%\nend\n"},
    {"rank 0: 7\nrank 1: 8\n", "rank 1: 8\nrank 0: 7\n", "rank 0: 7\nrank 1: 8\n", "rank 0: 8\nrank 1: 7\n"},
    {"0: 7 pid 11\n1: 8 pid 12\n", "1: 8 pid 14\n0: 7 pid 13\n", "1: 8 pid 5\n0: 7 pid 6\n",
     "0: 7 pid 11\n1: 9 pid 12\n"},
    {"sum 1.000000001\n", "sum 1.000000002\n", "sum 1.000000003\n", "sum 1.000100001\n"},
};

START_TEST(only_what_varies_is_left_out)
{
    Transcript *transcript = transcript_new(arena, text(VARYING[_i].first), NULL);
    ck_assert(!fits(transcript, VARYING[_i].second, LEEWAY_NONE));
    ck_assert(transcript_learn(transcript, text(VARYING[_i].second)));
    ck_assert(!transcript_learn(transcript, text(VARYING[_i].second)));
    ck_assert(fits(transcript, VARYING[_i].right, LEEWAY_NONE));
    ck_assert(!fits(transcript, VARYING[_i].wrong, LEEWAY_NONE));
    ck_assert_ptr_nonnull(arena_keep(arena, transcript_left_out(transcript, "it"), g_free));
}
END_TEST

static const struct {
    const char *nearest, *up, *down, *right, *wrong;
} ROUNDED[] = {
    {"r 1.1E-14\n", "r 1.6E-14\n", "r 0.9E-14\n", "r 2.9E-14\n", "r 2.9E-12\n"},
    {"r 0\n", "r 2.2e-16\n", "r -0\n", "r -4.4e-16\n", "r 1e-12\n"},
    {"8.871390 1.50000\n", "8.873390 1.50000\n", "8.869390 1.50000\n", "8.871420 1.50000\n",
     "8.871390 1.50020\n"},
    {"steps 149\n", "steps 151\n", "steps 148\n", "steps 150\n", "steps 160\n"},
    /* The last place of a short number, and the sign of a zero, move only where rounding moves them. */
    {"0.12 0.8\n", "0.13 0.8\n", "0.12 0.8\n", "0.13 0.8\n", "0.12 0.9\n"},
    {"0.000 0.000\n", "0.000 0.000\n", "-0.000 0.000\n", "-0.000 0.000\n", "0.000 -0.000\n"},
    /* A solver takes one more step. */
    {"a 1\nr 1e-14\n", "a 1\na 2\nr 3e-14\n", "a 1\nr 2e-14\n", "a 1\nr 5e-14\n", "a 1\nr 5e-9\n"},
    /* A checksum, and a loop that takes one more step, get nothing. */
    {"5000 1e-14\n", "912 2e-14\n", "7777 3e-14\n", "5000 4e-14\n", "5001 1e-14\n"},
    {"1.1000 1e-14\n", "1.0000 2e-14\n", "1.1000 3e-14\n", "1.1000 4e-14\n", "1.0500 1e-14\n"},
};

START_TEST(rounding_allows_each_number_its_own_move)
{
    Transcript *transcript = transcript_new(arena, text(ROUNDED[_i].nearest), NULL);
    ck_assert(!fits(transcript, ROUNDED[_i].right, LEEWAY_ROUNDING));
    ck_assert(transcript_learn_rounding(transcript, text(ROUNDED[_i].up), text(ROUNDED[_i].down)));
    ck_assert(fits(transcript, ROUNDED[_i].right, LEEWAY_ROUNDING));
    ck_assert(!fits(transcript, ROUNDED[_i].right, LEEWAY_LAST_PLACE));
    ck_assert(!fits(transcript, ROUNDED[_i].wrong, LEEWAY_ROUNDING));
}
END_TEST

static bool blob_fits(const Blob *blob, const GString *actual, Leeway leeway)
{
    g_autofree char *difference = blob_compare(blob, actual, "it", leeway);
    return !difference;
}

START_TEST(binary_data_loses_only_the_bytes_that_vary)
{
    Blob *blob = blob_new(arena, text("\1 11 a 22 b"));
    ck_assert(blob_learn(blob, text("\1 12 a 23 b")));
    ck_assert(blob_fits(blob, text("\1 19 a 29 b"), LEEWAY_NONE));
    ck_assert(!blob_fits(blob, text("\1 11 x 22 b"), LEEWAY_NONE));
    ck_assert(!blob_fits(blob, text("\1 11 a 22 b "), LEEWAY_NONE));
    ck_assert(blob_learn(blob, text("\1 111 a 22 b")));
    ck_assert(blob_fits(blob, text("\1 1111 a 25 b"), LEEWAY_NONE));
    ck_assert(!blob_fits(blob, text("\1 111 x 22 b"), LEEWAY_NONE));
}
END_TEST

/* A header of three bytes, and then two numbers, which lie so many of their last units from 1.5 and -2.5. */
static GString *numbers(bool narrow, int first, int second)
{
    float floats[] = {1.5F + (float)first * 0x1p-23F, -2.5F + (float)second * 0x1p-22F};
    double doubles[] = {1.5 + first * 0x1p-52, -2.5 + second * 0x1p-51};
    return g_string_prepend(narrow ? bytes(floats, sizeof floats) : bytes(doubles, sizeof doubles), "raw");
}

START_TEST(rounding_is_found_in_binary_numbers)
{
    Blob *blob = blob_new(arena, numbers(_i, 20, 20));
    ck_assert(blob_learn_rounding(blob, numbers(_i, 25, 25), numbers(_i, 15, 15)));
    ck_assert(blob_fits(blob, numbers(_i, 22, 17), LEEWAY_ROUNDING));
    ck_assert(!blob_fits(blob, numbers(_i, 22, 17), LEEWAY_LAST_PLACE));
    ck_assert(!blob_fits(blob, numbers(_i, 60, 20), LEEWAY_ROUNDING));
    ck_assert(!blob_fits(blob, numbers(_i, 20, 60), LEEWAY_ROUNDING));
}
END_TEST

START_TEST(only_the_compiler_makes_build_products)
{
    ck_assert(blob_is_build_product(text("\177ELF\1 GCC: (Debian)")));
    ck_assert(!blob_is_build_product(text("\177ELF\1 made by the program")));
    ck_assert(!blob_is_build_product(text("gmon is a word")));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("comparison");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, only_what_varies_is_left_out, 0, G_N_ELEMENTS(VARYING));
    tcase_add_loop_test(tests, rounding_allows_each_number_its_own_move, 0, G_N_ELEMENTS(ROUNDED));
    tcase_add_test(tests, binary_data_loses_only_the_bytes_that_vary);
    tcase_add_loop_test(tests, rounding_is_found_in_binary_numbers, 0, 2);
    tcase_add_test(tests, only_the_compiler_makes_build_products);
    return run_suite("comparison", tests);
}
