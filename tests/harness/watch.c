/* Linked, uninstrumented, into the race-checked build of a test program, through the linker's --wrap.
 *
 * It lists the functions that ran inside a team of threads, in the file that WATCH_LOG names. It pauses the
 * first few times that a thread takes a piece of work, so that other threads take the next pieces: the
 * sanitizer sees no race within one thread. And it shows the sanitizer the bytes that libc copies. */
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SLOTS = 1 << 16, PAUSES = 6, PAUSE_NS = 300000 };

static struct {
    uintptr_t address;
    unsigned visits;
} slots[SLOTS];

static void visit(void *code)
{
    uintptr_t address = (uintptr_t)code, slot = address % SLOTS;
    for (uintptr_t held = 0; slots[slot].address != address; held = 0)
        if (!__atomic_compare_exchange_n(&slots[slot].address, &held, address, false, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED) &&
            held != address)
            slot = (slot + 1) % SLOTS;
    if (slots[slot].visits < PAUSES && __atomic_fetch_add(&slots[slot].visits, 1, __ATOMIC_RELAXED) < PAUSES)
        clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, PAUSE_NS}, NULL);
}

__attribute__((destructor)) static void write_log(void)
{
    FILE *log = fopen(getenv("WATCH_LOG"), "w");
    for (int slot = 0; log && slot < SLOTS; slot++)
        if (slots[slot].address)
            fprintf(log, "%lx\n", (unsigned long)slots[slot].address);
    if (log)
        fclose(log);
}

void __real___tsan_func_entry(void *caller);
void __wrap___tsan_func_entry(void *caller)
{
    __real___tsan_func_entry(caller);
    if (omp_in_parallel())
        visit(__builtin_return_address(0));
}

/* Each takes at most two pointers, and returns an integer. */
#define PAUSE_AFTER(name)                        \
    long __real_##name(void *, void *);          \
    long __wrap_##name(void *first, void *last)  \
    {                                            \
        long taken = __real_##name(first, last); \
        if (omp_in_parallel())                   \
            visit(__builtin_return_address(0));  \
        return taken;                            \
    }
PAUSE_AFTER(GOMP_sections_next)
PAUSE_AFTER(GOMP_loop_dynamic_next)
PAUSE_AFTER(GOMP_loop_ull_dynamic_next)
PAUSE_AFTER(GOMP_loop_nonmonotonic_dynamic_next)
PAUSE_AFTER(GOMP_loop_nonmonotonic_guided_next)
PAUSE_AFTER(GOMP_loop_ordered_dynamic_next)
PAUSE_AFTER(GOMP_loop_ull_nonmonotonic_dynamic_next)

void __tsan_read_range(const void *, size_t);
void __tsan_write_range(void *, size_t);

#define COPIES(name)                                                   \
    void *__real_##name(void *, const void *, size_t);                 \
    void *__wrap_##name(void *target, const void *source, size_t size) \
    {                                                                  \
        __tsan_read_range(source, size);                               \
        __tsan_write_range(target, size);                              \
        return __real_##name(target, source, size);                    \
    }
COPIES(memcpy)
COPIES(memmove)

void *__real_memset(void *, int, size_t);
void *__wrap_memset(void *target, int value, size_t size)
{
    __tsan_write_range(target, size);
    return __real_memset(target, value, size);
}
