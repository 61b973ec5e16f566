/* ThreadSanitizer sees what most functions of libc read and write, but not these, nor the state that libc
 * hides. So the race check's build is linked with --wrap for them, and they report their own accesses. */
#include <stddef.h>
#include <time.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
void __tsan_read_range(const void *start, size_t size);
void __tsan_write_range(const void *start, size_t size);

/* A shared library of the user's refers to the wrapped names too, which the linker refuses for a hidden one.
 */
#pragma GCC visibility push(protected)
#define REAL __attribute__((visibility("default")))

#define READS __tsan_read_range
#define WRITES __tsan_write_range

/* The accesses are reported before the call, or after it, where they can use its `result`. */
#define WATCH(Result, name, parameters, arguments, before, after) \
    REAL Result __real_##name parameters;                         \
    Result __wrap_##name parameters                               \
    {                                                             \
        before;                                                   \
        Result result = __real_##name arguments;                  \
        after;                                                    \
        return result;                                            \
    }
#define WATCH_VOID(name, parameters, arguments, before) \
    REAL void __real_##name parameters;                 \
    void __wrap_##name parameters                       \
    {                                                   \
        before;                                         \
        __real_##name arguments;                        \
    }

/* The length up to a limit. A call of strlen would be reported as a read of all of it. */
#define DEFINE_LENGTH(name, Character)                              \
    static size_t name(const volatile Character *text, size_t most) \
    {                                                               \
        size_t count = 0;                                           \
        while (count < most && text[count])                         \
            count++;                                                \
        return count;                                               \
    }
DEFINE_LENGTH(length, char)
DEFINE_LENGTH(wide_length, wchar_t)

#define ALL ((size_t)-1)
#define WIDE sizeof(wchar_t)
#define SIZE(text) (length(text, ALL) + 1)
#define COPIES(from_size, to_size) \
    READS(from, from_size);        \
    WRITES(to, to_size)
#define CHANGES(thing) WRITES(&(thing), sizeof(thing))

static long rand_state, drand48_state, strtok_state;

static void watch_number(const char *text, char *stop, char **end)
{
    READS(text, (size_t)(stop - text) + 1);
    if (end) {
        CHANGES(*end);
        *end = stop;
    }
}

#define WATCH_INTEGER(Result, name)                                                    \
    WATCH(Result, name, (const char *text, char **end, int base), (text, &stop, base), \
          char *stop = (char *)text, watch_number(text, stop, end))
#define WATCH_REAL(Result, name)                                                                  \
    WATCH(Result, name, (const char *text, char **end), (text, &stop), char *stop = (char *)text, \
          watch_number(text, stop, end))
#define WATCH_SEEDED(Result, name) \
    WATCH(Result, name, (unsigned short *seed), (seed), WRITES(seed, 3 * sizeof *seed), )

static void watch_token(const char *token)
{
    if (token)
        READS(token, SIZE(token));
}

/* clang-format off */
WATCH(void *, mempcpy, (void *to, const void *from, size_t n), (to, from, n), COPIES(n, n), )
WATCH(char *, memccpy, (char *to, const char *from, int last, size_t n), (to, from, last, n), ,
      n = result ? (size_t)(result - to) : n; COPIES(n, n))
WATCH_VOID(bcopy, (const void *from, void *to, size_t n), (from, to, n), COPIES(n, n))
WATCH(char *, stpcpy, (char *to, const char *from), (to, from), COPIES(SIZE(from), SIZE(from)), )
WATCH(char *, stpncpy, (char *to, const char *from, size_t n), (to, from, n), COPIES(length(from, n), n), )
WATCH(char *, strcat, (char *to, const char *from), (to, from),
      READS(from, SIZE(from)); WRITES(to + length(to, ALL), SIZE(from)), )
WATCH(char *, strncat, (char *to, const char *from, size_t n), (to, from, n),
      READS(from, length(from, n)); WRITES(to + length(to, ALL), length(from, n) + 1), )
WATCH(int, strcoll, (const char *a, const char *b), (a, b), READS(a, SIZE(a)); READS(b, SIZE(b)), )
WATCH(char *, strtok, (char *text, const char *ends), (text, ends), CHANGES(strtok_state), watch_token(result))
WATCH(char *, strtok_r, (char *text, const char *ends, char **rest), (text, ends, rest), CHANGES(*rest),
      watch_token(result))
WATCH(char *, strsep, (char **rest, const char *ends), (rest, ends), CHANGES(*rest), watch_token(result))
WATCH(size_t, strftime, (char *to, size_t n, const char *format, const struct tm *from), (to, n, format, from), ,
      COPIES(sizeof *from, result))
WATCH(wchar_t *, wmemcpy, (wchar_t *to, const wchar_t *from, size_t n), (to, from, n),
      COPIES(n * WIDE, n * WIDE), )
WATCH(wchar_t *, wmemmove, (wchar_t *to, const wchar_t *from, size_t n), (to, from, n),
      COPIES(n * WIDE, n * WIDE), )
WATCH(wchar_t *, wmemset, (wchar_t *to, wchar_t value, size_t n), (to, value, n), WRITES(to, n * WIDE), )
WATCH(wchar_t *, wcscpy, (wchar_t *to, const wchar_t *from), (to, from),
      size_t size = (wide_length(from, ALL) + 1) * WIDE; COPIES(size, size), )
WATCH(wchar_t *, wcsncpy, (wchar_t *to, const wchar_t *from, size_t n), (to, from, n),
      COPIES(wide_length(from, n) * WIDE, n * WIDE), )
WATCH_VOID(qsort, (void *base, size_t n, size_t size, int (*order)(const void *, const void *)),
           (base, n, size, order), WRITES(base, n > 1 ? n * size : 0))

WATCH(int, atoi, (const char *text), (text), READS(text, 1), )
WATCH(long, atol, (const char *text), (text), READS(text, 1), )
WATCH(double, atof, (const char *text), (text), READS(text, 1), )
WATCH_INTEGER(long, strtol)
WATCH_INTEGER(long long, strtoll)
WATCH_INTEGER(unsigned long, strtoul)
WATCH_INTEGER(unsigned long long, strtoull)
WATCH_REAL(double, strtod)
WATCH_REAL(float, strtof)

WATCH(int, rand, (void), (), CHANGES(rand_state), )
WATCH(long, random, (void), (), CHANGES(rand_state), )
WATCH_VOID(srand, (unsigned seed), (seed), CHANGES(rand_state))
WATCH_VOID(srandom, (unsigned seed), (seed), CHANGES(rand_state))
WATCH(int, rand_r, (unsigned *seed), (seed), CHANGES(*seed), )
WATCH(double, drand48, (void), (), CHANGES(drand48_state), )
WATCH(long, lrand48, (void), (), CHANGES(drand48_state), )
WATCH(long, mrand48, (void), (), CHANGES(drand48_state), )
WATCH_VOID(srand48, (long seed), (seed), CHANGES(drand48_state))
WATCH_SEEDED(double, erand48)
WATCH_SEEDED(long, nrand48)
WATCH_SEEDED(long, jrand48)
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
