#include "search/sift.h"

static SiftAnswer test_first(GPtrArray *set, guint count, const Sieve *sieve)
{
    g_autoptr(GPtrArray) first = g_ptr_array_copy(set, NULL, NULL);
    g_ptr_array_set_size(first, (int)count);
    return sieve->test(first, sieve->data);
}

void sift(GPtrArray *set, guint trusted, const Sieve *sieve)
{
    /* The first `good` members pass, and the first `bad` fail; 0 where no failure is known. */
    guint good = 0, bad = 0;
    while (good < set->len) {
        if (bad == good + 1) {
            sieve->blame(g_ptr_array_remove_index(set, good), sieve->data);
            trusted -= good < trusted;
            bad = 0;
            continue;
        }
        guint count = !bad ? set->len : good < trusted && trusted < bad ? trusted : (good + bad) / 2;
        SiftAnswer answer = test_first(set, count, sieve);
        if (answer == SIFT_STOPS)
            break;
        if (answer == SIFT_PASSES)
            good = count;
        else
            bad = count;
    }
    g_ptr_array_set_size(set, (int)good);
}
