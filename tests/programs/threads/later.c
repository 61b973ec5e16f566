/* State that changes once threads may exist is handed to the team of each loop that depends on it. Where
 * that cannot be, only the code that it concerns stays sequential. */
// run: 20000 0
// other: 0 1, 1 1, 30001 1
// find: before_mask loop
// find: before_flags loop
// find: before_mode loop
// find: after_mode loop
// find: labels loop
// find: integers loop
// refuse: two_sums sections
// find: after_locale loop
// refuse: own_identity loop thread-state
// refuse: own_address loop no-private-copy
// find: in_child loop
// refuse: under_timeout loop thread-state
// find: in_parent loop
#define _GNU_SOURCE
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wctype.h>

static double part[40000];
static int *owner[40000];
static _Thread_local int mine;

static long before_mask(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += i % 7;
    return sum;
}

static void before_flags(int n)
{
    for (int i = 0; i < n; i++)
        part[i] = 1.0 / (n - 1 - i);
}

static void before_mode(int n)
{
    for (int i = 0; i < n; i++)
        part[i] = i / 3.0;
}

static long after_mode(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += lrint(i / 7.0);
    return sum;
}

#define FOUR(line) line line line line

/* It is too large to inline. */
static unsigned label(unsigned x, const double *value)
{
    char text[32];
    FOUR(FOUR(FOUR(FOUR(x = x * 33 + (x >> 7) + (x >> 3);))))
    int length = snprintf(text, sizeof text, "%u", x);
    length += snprintf(text, sizeof text, "%.1f", *value);
    return length + text[2];
}

static unsigned labels(int n)
{
    unsigned sum = 0;
    for (int i = 0; i < n % 97; i++)
        sum += label(i, &part[1]);
    return sum;
}

static long chain(int n, double x)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum = lrint(sum / 3.0 + x * i);
    return sum;
}

static long two_sums(int n)
{
    long first, second;
    first = chain(n, 0.3);
    second = chain(n, 0.7);
    return first + second;
}

static long integers(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += i % 11;
    return sum;
}

static long after_locale(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += iswalpha(i) != 0;
    return sum;
}

static long own_identity(int n, pthread_t first)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += pthread_self() == first;
    return sum;
}

static void own_address(int n)
{
    for (int i = 0; i < n; i++)
        owner[i] = &mine;
}

static long in_child(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += i % 13;
    return sum;
}

static long in_parent(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += i % 17;
    return sum;
}

static sigjmp_buf deadline;

static void give_up(int number)
{
    siglongjmp(deadline, number);
}

static long under_timeout(int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += i % 19;
    return sum;
}

static long with_timeout(int n)
{
    struct sigaction action = {.sa_handler = give_up};
    sigaction(SIGTERM, &action, NULL);
    if (sigsetjmp(deadline, 0))
        return -1;
    return under_timeout(n);
}

static void wait_for_alarm(void)
{
    sigset_t timer;
    int number;
    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &timer, NULL);
    kill(getpid(), SIGALRM);
    sigwait(&timer, &number);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), rare = atoi(argv[argc - 1]);
    printf("%ld\n", before_mask(n));
    if (rare)
        wait_for_alarm();
    before_flags(n);
    printf("%d\n", fetestexcept(FE_DIVBYZERO) != 0);
    before_mode(n);
    printf("%a\n", part[n / 2]);
    if (rare) {
        fesetround(FE_UPWARD);
        uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0));
    }
    printf("%ld\n", after_mode(n));
    printf("%u\n", labels(n));
    printf("%ld\n", two_sums(n));
    printf("%ld\n", integers(n));
    printf("%ld\n", after_locale(n));
    printf("%ld\n", own_identity(n, pthread_self()));
    own_address(n);
    printf("%d\n", n && owner[n - 1] == &mine);
    printf("%ld\n", with_timeout(n));
    printf("%ld\n", in_child(n));
    fflush(stdout);
    if (fork() == 0) {
        printf("%ld\n", in_child(n));
        exit(0);
    }
    wait(NULL);
    printf("%ld\n", in_parent(n));
    return 0;
}
