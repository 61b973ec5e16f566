#include "runtime/sites.h"

#include "runtime/memory.h"
#include "runtime/shadow.h"

Site **sites;

/* No shifted state has a low bit set. */
static void clear_cache(Transition *cache)
{
    for (size_t i = 0; i < CACHE_SIZE; i++)
        cache[i].state = 1;
}

void sites_start(void)
{
    sites = memory_reserve(sizeof(Site *) << SITE_BITS);
    clear_cache(runtime.full->empty_cache);
}

static Site *site_new(Context *context, size_t index)
{
    static uint32_t count;
    if (++count >> SITE_BITS)
        runtime_fail(FAULT_LIMIT);
    Site *site = runtime.fault ? NULL : memory_alloc(sizeof *site);
    if (!site)
        return NULL;
    clear_cache(site->cache);
    site->info = &context->function->sites[index];
    site->loop = context_tracked_loop(context, site->info->loop);
    site->context = context;
    site->id = count;
    sites[count] = site;
    return site;
}

Site *site_make(Context *context, size_t index)
{
    Site *site = site_new(context, index);
    if (!site)
        return NULL;
    for (Site *last = site; last && last->info->then; last = last->then)
        last->then = site_new(context, last->info->then - 1);
    atomic_signal_fence(memory_order_seq_cst);
    context->slots[probes_site_word(context->function->info, index)] =
        (uintptr_t)site->cache - (uintptr_t)runtime.full->empty_cache;
    return site;
}

/* The pieces of a variable are born in order, but may skip the runtime, so this is a good guess only. */
static void note_birth(Site *site, uintptr_t address)
{
    if (address < site->born || address >= site->until) {
        site->born = address;
        site->until = address + site->info->size;
    }
}

void site_access(uint64_t *slots, uint64_t index, uintptr_t address)
{
    if (!runtime_begin())
        return;
    Site *site = site_at(slots, index);
    if (site) {
        if (site->info->mode == SITE_RESETS)
            note_birth(site, address);
        shadow_piece(site, address);
    }
    runtime_end();
}
