/* Single accesses, and the moves of bytes from plane to plane. */
#include "runtime/shadow.h"

#include "runtime/memory.h"
#include "runtime/planes.h"

enum { LONGEST_INLINE_SWEEP = 24, NEIGHBOURHOOD = 256 };

void shadow_start(void)
{
    states_start();
    runtime.hub->longest_inline_sweep = runtime.volume ? 0 : LONGEST_INLINE_SWEEP;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++) {
        uint64_t refused = UINT64_MAX << ADDRESS_BITS | ((1U << plane) - 1);
        runtime.hub->refused[plane] = runtime.volume ? UINT64_MAX : refused;
    }
}

bool plane_map(uintptr_t address)
{
    if (plane_is_mapped(address))
        return true;
    size_t size = CHUNK_SIZE / QUAD + 15 * (size_t)CHUNK_SIZE + (PLANE_COUNT + 1) * (size_t)SKEW;
    char *start = address >> ADDRESS_BITS || runtime.fault ? NULL : memory_reserve(size);
    if (!start)
        return false;
    uintptr_t chunk = address >> CHUNK_BITS, at = (uintptr_t)start + CHUNK_SIZE / QUAD;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++) {
        at += SKEW;
        runtime.full->deltas[plane][chunk] = at - (chunk << CHUNK_BITS << (WORD_PLANE - plane));
        at += (size_t)CHUNK_SIZE << (WORD_PLANE - plane);
    }
    return true;
}

static inline uint64_t cell_access(Site *site, uint64_t *cell, uintptr_t address, unsigned plane)
{
    if (UNLIKELY(runtime.volume))
        state_count_flow(site, *cell, 1U << plane);
    return *cell = runtime.hub->clock | state_transition(site, *cell, address)->next;
}

/* Gives `size` bytes that no plane owns to one, all with the same cell. */
static void give(uintptr_t address, unsigned size, unsigned plane, uint64_t cell)
{
    uint64_t *cells = plane_cell(plane, address);
    uint8_t *owners = plane_owner(address);
    for (unsigned i = 0; i < size >> plane; i++)
        cells[i] = cell;
    for (unsigned i = 0; i < size / QUAD; i++)
        owners[i] = (uint8_t)(plane + 1);
}

static void take(uintptr_t quad)
{
    unsigned plane = *plane_owner(quad) - 1U;
    uint64_t *cells = plane_cell(plane, quad);
    for (unsigned i = 0; i < (unsigned)QUAD >> plane; i++)
        cells[i] = 0;
}

/* Moves a quad from its coarser owner, or from none, to `plane`. */
static void split(uintptr_t quad, unsigned plane)
{
    unsigned owner = *plane_owner(quad);
    if (!owner) {
        give(quad, QUAD, plane, STATE_EMPTY);
    } else if (owner - 1 >= QUAD_PLANE) {
        unsigned size = 1U << (owner - 1);
        uintptr_t start = quad & -(uintptr_t)size;
        uint64_t *cell = plane_cell(owner - 1, start);
        give(start, size, plane, *cell);
        *cell = 0;
    } else {
        uint64_t *pairs = plane_cell(1, quad), *bytes = plane_cell(0, quad);
        for (unsigned i = 0; i < QUAD; i++)
            bytes[i] = pairs[i / 2];
        pairs[0] = pairs[1] = 0;
        *plane_owner(quad) = 1;
    }
}

/* Accesses bytes of one quad in its owner. Returns what all those cells hold now, or 0 if they differ. */
static uint64_t access_finer(Site *site, uintptr_t address, unsigned size)
{
    unsigned plane = *plane_owner(address) - 1U;
    uint64_t *cells = plane_cell(plane, address), old = cells[0];
    uint64_t common = cell_access(site, cells, address, plane);
    for (unsigned i = 1; i < size >> plane; i++) {
        if (cells[i] == old && !runtime.volume)
            cells[i] = cells[0];
        else if (cell_access(site, &cells[i], address + (i << plane), plane) != cells[0])
            common = 0;
    }
    return common;
}

/* Bytes move back to a coarser plane once an access leaves them all alike, as every write does. */
static void access_word(Site *site, uintptr_t address)
{
    const uint8_t *owners = plane_owner(address);
    if (!owners[0] && !owners[1]) {
        give(address, 2 * QUAD, WORD_PLANE, STATE_EMPTY);
        cell_access(site, plane_cell(WORD_PLANE, address), address, WORD_PLANE);
        return;
    }
    uint64_t halves[2];
    for (uintptr_t i = 0; i < 2; i++) {
        if (!owners[i])
            split(address + i * QUAD, QUAD_PLANE);
        halves[i] = access_finer(site, address + i * QUAD, QUAD);
    }
    if (halves[0] && halves[0] == halves[1]) {
        take(address);
        take(address + QUAD);
        give(address, 2 * QUAD, WORD_PLANE, halves[0]);
    }
}

void plane_access(Site *site, uintptr_t address, unsigned plane)
{
    unsigned owner = *plane_owner(address);
    uintptr_t quad = address & -(uintptr_t)QUAD;
    if (owner == plane + 1) {
        cell_access(site, plane_cell(plane, address), address, plane);
    } else if (plane == WORD_PLANE) {
        access_word(site, address);
    } else if (!owner || owner > plane + 1) {
        split(quad, plane);
        cell_access(site, plane_cell(plane, address), address, plane);
    } else {
        uint64_t common = access_finer(site, address, 1U << plane);
        if (common && plane == QUAD_PLANE) {
            take(quad);
            give(quad, QUAD, plane, common);
        }
    }
}

/* New memory is mostly filled in one width, and a probe needs no help with a cell that its plane owns. */
static void claim_neighbours(uintptr_t address, unsigned plane)
{
    uintptr_t start = address & -(uintptr_t)NEIGHBOURHOOD;
    const uint8_t *owners = plane_owner(start);
    for (size_t quad = 0; quad < NEIGHBOURHOOD / QUAD; quad++)
        if (owners[quad])
            return;
    give(start, NEIGHBOURHOOD, plane, STATE_EMPTY);
}

void shadow_piece(Site *site, uintptr_t address)
{
    unsigned plane = site->info->plane;
    if (LIKELY(address % (1U << plane) == 0 && plane_is_mapped(address))) {
        uint64_t *cell = plane_cell(plane, address);
        if (!*cell && !*plane_owner(address))
            claim_neighbours(address, plane);
        if (*cell)
            cell_access(site, cell, address, plane);
        else
            plane_access(site, address, plane);
        return;
    }
    for (uintptr_t end = address + (1U << plane); address < end && plane_map(address);) {
        unsigned part = plane;
        while (address % (1U << part) || address + (1U << part) > end)
            part--;
        plane_access(site, address, part);
        address += 1U << part;
    }
}
