#include "runtime/sites.h"

#include "runtime/memory.h"
#include "runtime/shadow.h"

Site **sites;

/* A cache grows so many times over, once it has had so many evictions for each set. */
enum { FIRST_CACHE = 4, GROWTH = 4, EVICTIONS = 64 };

static void clear_cache(CacheSet *cache, size_t sets)
{
    for (size_t i = 0; i < sets; i++)
        for (size_t way = 0; way < CACHE_WAYS; way++)
            cache[i].ways[way].state = NO_STATE;
}

void sites_start(void)
{
    sites = memory_reserve(sizeof(Site *) << SITE_BITS);
    clear_cache(&runtime.full->empty_cache, 1);
}

/* A probe reads the mask before the cache, and an old mask fits a new cache. */
static bool give_cache(Site *site, size_t sets)
{
    CacheSet *cache = memory_alloc(sets * sizeof *cache);
    if (!cache)
        return false;
    clear_cache(cache, sets);
    site->cache = cache;
    site->mask = (uint32_t)((sets - 1) * sizeof *cache);
    site->evictions = 0;
    SiteSlot *slot = site_slot(site->context, (size_t)(site->info - site->context->function->sites));
    atomic_signal_fence(memory_order_seq_cst);
    slot->cache = (uintptr_t)cache - (uintptr_t)&runtime.full->empty_cache;
    atomic_signal_fence(memory_order_seq_cst);
    slot->mask = site->mask;
    slot->site = site;
    return true;
}

void site_evict(Site *site)
{
    size_t sets = site->mask / sizeof(CacheSet) + 1;
    if (++site->evictions > EVICTIONS * sets && sets < LARGEST_CACHE && site->context)
        give_cache(site, GROWTH * sets);
}

static Site *site_numbered(void)
{
    static uint32_t count;
    if (++count >> SITE_BITS)
        runtime_fail(FAULT_LIMIT);
    Site *site = runtime.fault ? NULL : memory_alloc(sizeof *site);
    if (!site)
        return NULL;
    site->id = count;
    sites[count] = site;
    return site;
}

static const SiteInfo nameless_read = {.mode = SITE_READS};

bool site_is_of_level(const Site *site)
{
    return site->info == &nameless_read;
}

Site *site_of_level(const Site *reader)
{
    static Site *outside;
    if (site_is_of_level(reader))
        return sites[reader->id];
    if (!reader->context || (reader->context->flat && !reader->context->call))
        return NULL;
    Context *level = reader->context->level;
    Site **known = level ? &level->reader : &outside;
    Site *site = *known ? NULL : site_numbered();
    if (site) {
        site->info = &nameless_read;
        site->context = level;
        *known = site;
    }
    return *known;
}

static Site *site_new(Context *context, size_t index)
{
    Site *site = site_numbered();
    if (!site)
        return NULL;
    site->info = &context->function->sites[index];
    site->loop = context_tracked_loop(context, site->info->loop);
    site->context = context;
    return site;
}

Site *site_make(Context *context, size_t index)
{
    Site *site = site_new(context, index);
    if (!site)
        return NULL;
    for (Site *last = site; last && last->info->then; last = last->then)
        last->then = site_new(context, last->info->then - 1);
    return give_cache(site, FIRST_CACHE) ? site : NULL;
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
