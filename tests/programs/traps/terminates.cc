/* An exception that nothing catches runs the terminate handler, which reads what the loop has counted. */
// run: 300 -1
// other: 300 200
// refuse: counts_progress loop error-order
#include <cstdio>
#include <cstdlib>
#include <exception>

static unsigned done, results[400];

static void last_words()
{
    std::fprintf(stderr, "failed after %u\n", done);
    std::_Exit(3);
}

static void counts_progress(int n, int bad)
{
    for (int i = 0; i < n; i++) {
        if (i * i == bad * 200)
            throw bad;
        for (int k = 0; k < 500; k++)
            results[i] = (results[i] ^ results[i] >> 7) * 2654435761u + i;
        done++;
    }
}

int main(int argc, char **argv)
{
    std::set_terminate(last_words);
    if (argc > 2)
        counts_progress(std::atoi(argv[1]), std::atoi(argv[2]));
    std::printf("%u %u\n", done, results[7]);
}
