/* These read errno, but never a value that a loop has left, so their patches need no word about it. */
// run: seq 3000 | {} 3000
// other: seq 1 | {} 0, seq 4001 | {} 4001
// find: before_failures loop
// find: before_reset loop
// find: checked_inside loop
// find: never_sets loop
// find: stream pipeline
// lacks: last_errno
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

static void stream(void)
{
    char line[40];
    while (fgets(line, sizeof line, stdin)) {
        double sum = atof(line);
        for (int k = 0; k < 300; k++)
            sum = sqrt(sum + k);
        int written = printf("%g\n", sum);
        if (written < 0) {
            perror("output");
            exit(1);
        }
    }
    if (ferror(stdin))
        perror("input");
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    for (int i = 0; i < n; i++)
        x[i] = n - 2 - i;
    before_failures(n);
    printf("%g\n", y[n / 2]);
    before_reset(n, argv[1]);
    printf("%g\n", y[n / 2]);
    checked_inside(n);
    printf("%g\n", y[n ? n - 1 : 0]);
    never_sets(n);
    printf("%g\n", y[0]);
    stream();
    return 0;
}
