/* A site is one access of a function in one context. */
#ifndef CUTASK_RUNTIME_SITES_H
#define CUTASK_RUNTIME_SITES_H

#include "runtime/contexts.h"
#include "common/libc.h"

#pragma GCC visibility push(hidden)

typedef struct Site {
    CacheSet *cache;
    uint32_t mask;      /* as in its slot */
    uint32_t evictions; /* since the cache last grew */
    LoopSlot *loop;     /* the innermost tracked loop around it */
    const SiteInfo *info;
    Context *context;
    struct Site *then;
    uint32_t id;           /* from 1 */
    uint32_t states;       /* that count against its budget */
    uintptr_t born, until; /* the stack memory that began its life here last */
    const LibcFunction *row;
    uint64_t bytes; /* that a library call went through */
} Site;

enum { SITE_BITS = 24, LARGEST_CACHE = 1024 };

/* The state of an entry that is not in use. No shifted state has a low bit set. */
enum { NO_STATE = 1 };

/* By id. There is none for 0, which stands for a reader whose name was dropped. */
extern Site **sites;

void sites_start(void);
Site *site_make(Context *context, size_t index);
/* What stands for a reader whose name is dropped: a site without code, whose context is the reader's level of
 * a recursion, or NULL outside all. NULL where the reader's context does not tell. */
Site *site_of_level(const Site *reader);
bool site_is_of_level(const Site *site);
/* Notes that one state takes the place of another in the site's cache, which may then grow. */
void site_evict(Site *site);

static inline SiteSlot *site_slot(const Context *context, size_t index)
{
    return (SiteSlot *)&context->slots[probes_site_word(context->function->info, index)];
}

/* NULL if it has not run. */
static inline Site *site_made(const Context *context, size_t index)
{
    return site_slot(context, index)->site;
}

/* NULL if memory ran out. */
static inline Site *site_at(uint64_t *slots, size_t index)
{
    Site *site = site_made(context_of(slots), index);
    return LIKELY(site) ? site : site_make(context_of(slots), index);
}

static inline const char *site_name(const Site *site)
{
    return site->context->function->names + site->info->name;
}

/* The hook `access`. */
void site_access(uint64_t *slots, uint64_t index, uintptr_t address);

#pragma GCC visibility pop

#endif
