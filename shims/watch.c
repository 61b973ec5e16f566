/* The setting that keeps ThreadSanitizer quiet about the OpenMP runtime also hides what libc touches. So the
 * race check's build is linked with --wrap for these functions, and they report their own accesses. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
void __tsan_read_range(const void *start, size_t size);
void __tsan_write_range(const void *start, size_t size);

#define READS __tsan_read_range
#define WRITES __tsan_write_range
#define WATCH(Result, name, parameters, arguments, accesses) \
    Result __real_##name parameters;                         \
    Result __wrap_##name parameters                          \
    {                                                        \
        accesses;                                            \
        return __real_##name arguments;                      \
    }

size_t __real_strlen(const char *text);
#define SIZE(text) (__real_strlen(text) + 1)

/* These stand for the state that libc hides. */
static long rand_state, drand48_state, strtok_state;

/* clang-format off */
WATCH(void *, memcpy, (void *to, const void *from, size_t n), (to, from, n), READS(from, n); WRITES(to, n))
WATCH(void *, memmove, (void *to, const void *from, size_t n), (to, from, n), READS(from, n); WRITES(to, n))
WATCH(void *, memset, (void *to, int byte, size_t n), (to, byte, n), WRITES(to, n))
WATCH(int, memcmp, (const void *a, const void *b, size_t n), (a, b, n), READS(a, n); READS(b, n))
WATCH(size_t, strlen, (const char *text), (text), READS(text, SIZE(text)))
WATCH(int, strcmp, (const char *a, const char *b), (a, b), READS(a, 1); READS(b, 1))
WATCH(char *, strcpy, (char *to, const char *from), (to, from), READS(from, SIZE(from)); WRITES(to, SIZE(from)))
WATCH(char *, strncpy, (char *to, const char *from, size_t n), (to, from, n),
      READS(from, strnlen(from, n)); WRITES(to, n))
WATCH(char *, strcat, (char *to, const char *from), (to, from),
      READS(from, SIZE(from)); WRITES(to + SIZE(to) - 1, SIZE(from)))
WATCH(int, rand, (void), (), WRITES(&rand_state, sizeof rand_state))
WATCH(double, drand48, (void), (), WRITES(&drand48_state, sizeof drand48_state))
WATCH(char *, strtok, (char *text, const char *ends), (text, ends), WRITES(&strtok_state, sizeof strtok_state))
/* clang-format on */

void __real_qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *));

void __wrap_qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        WRITES(base, count * size);
    __real_qsort(base, count, size, compare);
}

int __wrap_sprintf(char *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsprintf(to, format, arguments);
    va_end(arguments);
    if (length >= 0)
        WRITES(to, (size_t)length + 1);
    return length;
}

int __wrap_snprintf(char *to, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(to, room, format, arguments);
    va_end(arguments);
    if (length >= 0)
        WRITES(to, (size_t)length < room ? (size_t)length + 1 : room);
    return length;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
