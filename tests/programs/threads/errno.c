/* Each thread has its own errno. A value must not have to leave the loop, and the report of a later call's
 * failure is no obstacle. */
// run: 3000 1
// other: 0 1, 1 -1, 4001 -1, 4001 1
// refuse: by_perror loop errno
// refuse: by_format loop errno
// refuse: by_warn loop errno
// refuse: by_wrapper loop errno
// refuse: past_output loop errno
// refuse: from_before loop errno
// find: before_failures loop
// find: before_reset loop
// find: checked_inside loop
// find: never_sets loop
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
static FILE *log_file;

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

static int make_room(char **room)
{
    *room = malloc(10);
    return *room ? 0 : 1;
}

static void before_failures(int n)
{
    char *third;
    for (int i = 0; i < n; i++)
        y[i] = exp(x[i] / MOST);
    char *first = malloc(n + 1), *second = malloc(n + 1);
    if (!first || !second)
        err(1, "malloc");
    if (make_room(&third))
        complain("no room");
    log_file = fopen("/dev/null", "w");
    if (!log_file) {
        perror("/dev/null");
        exit(1);
    }
    if (fwrite(y, sizeof *y, n, log_file) != (size_t)n || fclose(log_file) != 0)
        complain("cannot write %d numbers", n);
    free(first);
    free(second);
    free(third);
}

static void before_reset(int n, const char *text)
{
    for (int i = 0; i < n; i++)
        y[i] = cos(x[i]);
    errno = 0;
    y[0] += strtod(text, NULL);
    if (errno)
        perror(text);
}

static void checked_inside(int n)
{
    for (int i = 0; i < n; i++) {
        errno = 0;
        double root = sqrt(x[i]);
        y[i] = errno ? -1 : root;
    }
}

static void never_sets(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        y[i] = tanh(x[i]) + floor(x[i]);
    printf("%m\n");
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
    from_before(n);
    printf("%g\n", y[n / 2]);
    before_failures(n);
    printf("%g\n", y[n / 2]);
    before_reset(n, argv[1]);
    printf("%g\n", y[n / 2]);
    checked_inside(n);
    printf("%g\n", y[n ? n - 1 : 0]);
    never_sets(n);
    printf("%g\n", y[0]);
    return 0;
}
