/* State of a thread that is set or read out of the loop's sight: by the C++ library, and in an exit
 * handler. */
// run: 300 1
// other: 0 1, 300 -1, 1 -1
// find: warm loop
// refuse: after_global loop thread-state
// find: logarithms loop
// holds: errno = last_errno
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <locale>

static double x[300], y[300];

static void report()
{
    if (errno)
        perror("warning");
}

static long warm(int n)
{
    long sum = 0;
    for (int i = 0; i < 100 * n; i++)
        sum += i % 7;
    return sum;
}

static int after_global(int n)
{
    int letters = 0;
    for (int i = 0; i < n; i++)
        letters += isalpha(i % 256) != 0;
    return letters;
}

static void logarithms(int n)
{
    for (int i = 0; i < n; i++)
        y[i] = log(x[i]);
}

int main(int, char **argv)
{
    int n = atoi(argv[1]);
    atexit(report);
    printf("%ld\n", warm(n));
    std::locale::global(std::locale("C"));
    printf("%d\n", after_global(n));
    for (int i = 0; i < n; i++)
        x[i] = i == n - 1 ? atoi(argv[2]) : 1;
    errno = 0;
    logarithms(n);
    return y[0] > 0;
}
