/* Each thread has its own errno. A patch hands on the value of the last iteration that sets it, where that
 * can be read. */
// run: 3000 1
// other: 0 1, 1 -1, 4001 -1, 4001 1
// find: by_perror loop
// find: by_format loop
// find: by_warn loop
// find: by_wrapper loop
// find: past_output loop
// refuse: from_before loop errno
// find: last_of_two loop
// refuse: assigned loop errno
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 5000 };
static double x[MOST], y[MOST];

static void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf(": %s\n", strerror(errno));
}

static int is_bad(int n)
{
    return n > 0 && isnan(y[n - 1]);
}

static void by_perror(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        y[i] = log(x[i]);
    if (is_bad(n))
        perror("log");
}

static void by_format(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        y[i] = sqrt(x[i]);
    if (is_bad(n))
        printf("%d: %m\n", n);
}

static void by_warn(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        y[i] = log2(x[i]);
    if (is_bad(n))
        warn("log2");
}

static void by_wrapper(int n)
{
    for (int i = 0; i < n; i++)
        y[i] = log10(x[i]);
}

static void past_output(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        y[i] = pow(x[i], 0.5);
    if (printf("done\n") < 0)
        exit(1);
    printf("%d\n", errno);
}

static void from_before(int n)
{
    errno = EINVAL;
    for (int i = 0; i < n; i++)
        y[i] = x[i] + errno;
}

static void last_of_two(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++) {
        y[i] = log(i == n / 4 ? -x[i] : i == n - 2 ? 0 * x[i] : x[i]);
        if (isinf(y[i]))
            continue;
        y[i] += 1;
    }
    printf("%d\n", errno);
}

static void assigned(int n)
{
    for (int i = 0; i < n; i++) {
        errno = 0;
        y[i] = sqrt(x[i]);
    }
    printf("%d\n", errno);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]);
    program_invocation_short_name = "errno";
    for (int i = 0; i < n; i++)
        x[i] = i == n - 1 ? atoi(argv[argc - 1]) : i + 1;
    by_perror(n);
    by_format(n);
    by_warn(n);
    errno = 0;
    by_wrapper(n);
    if (is_bad(n))
        complain("item %d", n);
    past_output(n);
    last_of_two(n);
    assigned(n);
    from_before(n);
    printf("%g\n", y[n / 2]);
    return 0;
}
