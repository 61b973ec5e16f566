/* Many cells at once. Neighbours mostly have one state and one level, so a run of them takes one transition.
 */
#include "runtime/memory.h"
#include "runtime/planes.h"
#include "runtime/shadow.h"

#include <string.h>

/* Above the first size a reset gives its quads up, which is cheap for the unused part of a buffer. Above the
 * second it gives the pages back. */
enum { KEPT_RESET = 256, RELEASED_RESET = 4 << 20 };

/* A transition with its stamps read: cells in one state, with one of `times` times from that of `least`. */
typedef struct {
    uint64_t least, times, next;
} Run;

static inline Run run_at(Site *site, uint64_t cell, uintptr_t address)
{
    const Transition *transition = state_transition(site, cell, address);
    return (Run){*transition->from | (cell & STATE_MASK), (*transition->to - *transition->from) / TICK,
                 runtime.hub->clock | transition->next};
}

/* The rotation puts a difference in state above every time. */
static inline bool run_holds(Run run, uint64_t cell)
{
    uint64_t distance = cell - run.least;
    return (distance >> STATE_BITS | distance << (64 - STATE_BITS)) < run.times;
}

#ifdef __x86_64__
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

enum { BLOCK = 8 };

/* Replaces whole blocks of cells that all hold `old`, from the first on, and returns how many cells it did.
 */
FOR_EACH_PROCESSOR static uint64_t replace_equal(uint64_t *cells, uint64_t count, uint64_t old, uint64_t next)
{
    typedef uint64_t Half __attribute__((vector_size(BLOCK / 2 * sizeof(uint64_t)), aligned(8), may_alias));
    const Half nexts = {next, next, next, next};
    uint64_t done = 0;
    for (; done + BLOCK <= count; done += BLOCK) {
        Half *halves = (Half *)(cells + done), differences = (halves[0] ^ old) | (halves[1] ^ old);
        if (differences[0] | differences[1] | differences[2] | differences[3])
            break;
        halves[0] = halves[1] = nexts;
    }
    return done;
}

/* Accesses up to `count` pieces, `step` bytes apart, in one chunk. Stops at one that the plane does not own.
 */
static inline uint64_t sweep_owned(Site *site, uintptr_t address, int64_t step, uint64_t count,
                                   unsigned plane)
{
    uint64_t *cell = plane_cell(plane, address), done = 0;
    int64_t stride = step >> plane;
    while (done < count && *cell) {
        Run run = run_at(site, *cell, address + done * (uint64_t)step);
        if (stride == 1 && count - done >= BLOCK && cell[0] == cell[BLOCK - 1]) {
            uint64_t equal = replace_equal(cell, count - done, *cell, run.next);
            cell += equal;
            done += equal;
        }
        for (; done < count && run_holds(run, *cell); done++, cell += stride)
            *cell = run.next;
    }
    return done;
}

/* Gives up to `count` neighbouring pieces that no plane owns to this one, if they fill whole words. */
static uint64_t sweep_fresh(Site *site, uintptr_t address, uint64_t count, unsigned plane)
{
    uint8_t *owners = plane_owner(address);
    uint64_t quads = 0, most = address % 8 ? 0 : (count << plane) / 8 * 2;
    while (quads < most && !(owners[quads] | owners[quads + 1]))
        quads += 2;
    if (!quads)
        return 0;
    uint64_t *cells = plane_cell(plane, address), next = run_at(site, STATE_EMPTY, address).next;
    memset(owners, (int)plane + 1, quads);
    for (uint64_t i = 0; i < quads * QUAD >> plane; i++)
        cells[i] = next;
    return quads * QUAD >> plane;
}

/* How many of `count` addresses lie in the chunk of the first. */
static inline uint64_t count_in_chunk(uintptr_t address, int64_t step, uint64_t count)
{
    if (LIKELY(!((address ^ (address + (count - 1) * (uint64_t)step)) >> CHUNK_BITS)))
        return count;
    uint64_t offset = address % CHUNK_SIZE;
    return 1 + (step > 0 ? (CHUNK_SIZE - 1 - offset) / (uint64_t)step : offset / -(uint64_t)step);
}

/* For aligned pieces. */
static inline void sweep_pieces(Site *site, uintptr_t address, int64_t step, uint64_t count, unsigned plane)
{
    while (count && (plane_is_mapped(address) || plane_map(address))) {
        uint64_t here = count_in_chunk(address, step, count);
        uint64_t done = sweep_owned(site, address, step, here, plane);
        if (!done && step == 1 << plane)
            done = sweep_fresh(site, address, here, plane);
        if (!done) {
            plane_access(site, address, plane);
            done = 1;
        }
        address += done * (uint64_t)step;
        count -= done;
    }
}

/* A range says nothing of what its bytes are, so they stay in the plane that has them. */
void shadow_range(Site *site, uintptr_t address, uint64_t size)
{
    for (uintptr_t end = address + size; address < end && (plane_is_mapped(address) || plane_map(address));) {
        unsigned owner = *plane_owner(address), plane = owner ? owner - 1 : WORD_PLANE;
        while (address % (1U << plane) || address + (1U << plane) > end)
            plane--;
        uint64_t count = count_in_chunk(address, 1 << plane, (end - address) >> plane), done = 0;
        if (!runtime.volume && owner == plane + 1)
            done = sweep_owned(site, address, 1 << plane, count, plane);
        else if (!runtime.volume && !owner && plane == WORD_PLANE)
            done = sweep_fresh(site, address, count, plane);
        if (!done)
            plane_access(site, address, plane);
        address += (done ? done : 1) << plane;
    }
}

void shadow_sweep(Site *site, uintptr_t first, int64_t step, uint64_t count)
{
    unsigned plane = site->info->plane;
    uint64_t size = site->info->size, width = 1U << plane;
    if (UNLIKELY(runtime.volume || (first | (uint64_t)step) & (width - 1))) {
        for (uint64_t i = 0; i < count; i++)
            shadow_range(site, first + i * (uint64_t)step, size);
    } else if ((uint64_t)step == size || -(uint64_t)step == size) {
        first -= step < 0 ? (count - 1) * size : 0;
        sweep_pieces(site, first, (int64_t)width, count * size >> plane, plane);
    } else if (!step) {
        sweep_pieces(site, first, (int64_t)width, size >> plane, plane);
    } else {
        for (uint64_t offset = 0; offset < size; offset += width)
            sweep_pieces(site, first + offset, step, count, plane);
    }
}

/* Bytes that fill no word are born like a variable. */
static void reset_edge(uintptr_t from, uintptr_t to)
{
    static const SiteInfo info = {.mode = SITE_RESETS};
    static CacheSet cache;
    static Site site = {.cache = &cache, .info = &info};
    if (from < to && (*plane_owner(from) || *plane_owner(to - 1)))
        shadow_range(&site, from, to - from);
}

static void fill_owned(uintptr_t from, uintptr_t to, uint64_t value)
{
    uint8_t *owners = plane_owner(from);
    for (size_t at = 0, quads = (to - from) / QUAD; at < quads;) {
        uint64_t eight;
        if (at + sizeof eight <= quads && (memcpy(&eight, owners + at, sizeof eight), !eight)) {
            at += sizeof eight;
            continue;
        }
        size_t start = at;
        unsigned owner = owners[at];
        while (at < quads && owners[at] == owner)
            at++;
        if (!owner)
            continue;
        uint64_t *cells = plane_cell(owner - 1, from + start * QUAD);
        for (size_t i = 0; i < (at - start) * QUAD >> (owner - 1); i++)
            cells[i] = value;
        if (!value)
            memset(owners + start, 0, at - start);
    }
}

/* Within one mapped chunk. */
static void reset_part(uintptr_t from, uintptr_t to, uint64_t whole)
{
    uintptr_t first = (from + 7) & -(uintptr_t)8, last = to & -(uintptr_t)8;
    if (first > last) {
        reset_edge(from, to);
        return;
    }
    reset_edge(from, first);
    reset_edge(last, to);
    if (first == last)
        return;
    if (whole < RELEASED_RESET) {
        fill_owned(first, last, whole <= KEPT_RESET ? STATE_EMPTY : 0);
        return;
    }
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
        memory_release(plane_cell(plane, first), (last - first) << (WORD_PLANE - plane));
    memory_release(plane_owner(first), (last - first) / QUAD);
}

void shadow_reset(uintptr_t address, uint64_t size)
{
    for (uintptr_t end = address + size; address < end && !(address >> ADDRESS_BITS);) {
        uintptr_t border = (address | (CHUNK_SIZE - 1)) + 1, to = border < end ? border : end;
        if (plane_is_mapped(address))
            reset_part(address, to, size);
        address = to;
    }
}

static void copy_word(uintptr_t to, uintptr_t from)
{
    uint8_t *owners = plane_owner(from);
    if (!(owners[0] | owners[1]) || !plane_map(to))
        return;
    fill_owned(to, to + 8, 0);
    for (uintptr_t at = 0; at < 8; at += QUAD) {
        unsigned owner = *plane_owner(to + at) = owners[at / QUAD];
        if (owner && (owner - 1 < WORD_PLANE || !at))
            for (unsigned i = 0; i == 0 || i < (unsigned)QUAD >> (owner - 1); i++)
                plane_cell(owner - 1, to + at)[i] = plane_cell(owner - 1, from + at)[i];
    }
}

/* Allocators align blocks to words, and round their sizes up to words. */
void shadow_copy(uintptr_t to, uintptr_t from, uint64_t size)
{
    if ((to | from) % 8)
        return;
    for (uint64_t at = 0; at < size; at += 8)
        if (plane_is_mapped(from + at))
            copy_word(to + at, from + at);
}
