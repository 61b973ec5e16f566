#include "runtime/states.h"

#include "runtime/dependences.h"

enum { LEVEL_BITS = 8, TOP_LEVEL = (1 << LEVEL_BITS) - 1, MOST_MEMBERS = 512 };

/* A reader without a name keeps its level of a recursion in a state of at most so many members, until that
 * level has made so many times the budget of a site. */
enum { MOST_LEVELS = 24, BUDGETS_OF_LEVEL = 4 };

/* A member is a site's id above its level. Members are sorted. */
typedef struct {
    uint32_t count;
    uint32_t payer; /* the site whose budget it counts against: the writer, or else the first reader */
    uint32_t members[];
} State;

/* A state that is being built. It starts like a State. */
typedef struct {
    uint32_t count, payer;
    uint32_t members[MOST_MEMBERS + 1];
} Draft;

static const State **states; /* by number */
static uint32_t state_count = 1;
static Map by_content, transitions;
static const uint64_t dawn = 0, never = UINT64_MAX;

/* States that are made in a row fall in different sets of a cache. Number 1 is STATE_EMPTY. */
static uint32_t state_of_number(uint32_t number)
{
    uint32_t entry = number % LARGEST_CACHE, rest = number / LARGEST_CACHE, low = sizeof(CacheSet);
    return rest / low * low * LARGEST_CACHE + entry * low + rest % low;
}

static const State *state_in(uint64_t cell)
{
    uint32_t state = cell & STATE_MASK, low = sizeof(CacheSet);
    return states[(state / (low * LARGEST_CACHE) * low + state % low) * LARGEST_CACHE +
                  state / low % LARGEST_CACHE];
}

void states_start(void)
{
    static const State empty;
    states = memory_reserve(sizeof(State *) << STATE_BITS);
    if (states)
        states[state_count++] = &empty;
}

static bool member_writes(uint32_t member)
{
    const Site *site = sites[member >> LEVEL_BITS];
    return site && site->info->mode == SITE_WRITES;
}

static void draft_add(Draft *draft, uint32_t member)
{
    uint32_t at = draft->count;
    while (at > 0 && draft->members[at - 1] > member)
        at--;
    if (at > 0 && draft->members[at - 1] == member)
        return;
    for (uint32_t i = draft->count++; i > at; i--)
        draft->members[i] = draft->members[i - 1];
    draft->members[at] = member;
}

/* Only the source of a WAR is lost: the writer and all levels stay. */
static void draft_drop_names(Draft *draft, bool keeps_levels)
{
    uint32_t count = draft->count;
    draft->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member = draft->members[i];
        const Site *site = sites[member >> LEVEL_BITS];
        if (!member_writes(member))
            site = site && keeps_levels ? site_of_level(site) : NULL;
        draft_add(draft, (site ? site->id << LEVEL_BITS : 0) | (member & TOP_LEVEL));
    }
}

/* One access, from which the draft's last access lies at `level`. */
static void draft_access(Draft *draft, const Site *site, unsigned level, uintptr_t address)
{
    bool writes = site->info->mode == SITE_WRITES;
    uint32_t count = draft->count;
    draft->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member = draft->members[i], source = member >> LEVEL_BITS;
        unsigned composed = (member & TOP_LEVEL) < level ? member & TOP_LEVEL : level;
        if (writes || member_writes(member))
            dependence_add(source, site, composed, address);
        if (!writes)
            draft_add(draft, source << LEVEL_BITS | composed);
    }
    if (!draft->count)
        draft->payer = site->id;
    draft_add(draft, site->id << LEVEL_BITS | (site->loop ? 2 * (uint32_t)site->loop->depth : 0));
    if (draft->count > MOST_MEMBERS)
        draft_drop_names(draft, false);
}

static bool draft_equals(const Draft *draft, const State *state)
{
    bool same = draft->count == state->count;
    for (uint32_t i = 0; same && i < draft->count; i++)
        same = draft->members[i] == state->members[i];
    return same;
}

/* The key in `by_content` that has the draft's state, or is free for it. */
static uint64_t draft_key(const Draft *draft)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < draft->count; i++)
        key = (key ^ key >> 29 ^ draft->members[i]) * UINT64_C(0xd6e8feb86659fd93);
    for (key |= 1;; key += 2) {
        uint64_t state = map_get(&by_content, key);
        if (!state || draft_equals(draft, state_in(state)))
            return key;
    }
}

/* Returns the key of what is left. */
static uint64_t draft_reduce(Draft *draft, const Site *site)
{
    Site *level = site_of_level(site);
    draft_drop_names(draft, true);
    uint64_t key = draft_key(draft);
    if (map_get(&by_content, key))
        return key;
    bool has_room = !level || !level->context || level->states++ / BUDGETS_OF_LEVEL < runtime.state_budget;
    if (has_room && draft->count <= MOST_LEVELS)
        return key;
    draft_drop_names(draft, false);
    return draft_key(draft);
}

static uint32_t draft_intern(Draft *draft, const Site *site)
{
    Site *payer = sites[draft->payer];
    uint64_t key = draft_key(draft);
    if (!map_get(&by_content, key) && payer->states >= runtime.state_budget &&
        state_count >= runtime.free_states)
        key = draft_reduce(draft, site);
    uint64_t *known = map_at(&by_content, key);
    if (*known)
        return (uint32_t)*known;
    if (state_count >> STATE_BITS)
        runtime_fail(FAULT_LIMIT);
    const State *state =
        runtime.fault ? NULL : memory_copy(draft, sizeof(State) + draft->count * sizeof(uint32_t));
    if (!state)
        return STATE_EMPTY;
    payer->states++;
    states[state_count] = state;
    *known = state_of_number(state_count++);
    return (uint32_t)*known;
}

static __attribute__((noinline)) uint32_t build_transition(const Site *site, const State *state,
                                                           unsigned level, uintptr_t address)
{
    static Draft draft; /* not on the program's stack, which may be small */
    draft.count = state->count;
    draft.payer = state->payer;
    for (uint32_t i = 0; i < state->count; i++)
        draft.members[i] = state->members[i];
    for (const Site *each = site; each; each = each->then, level = TOP_LEVEL)
        draft_access(&draft, each, level, address);
    return draft_intern(&draft, site);
}

/* The level of a time as a site sees it, and the stamps between which it stays so. */
static unsigned find_level(const Site *site, uint64_t time, const uint64_t **from, const uint64_t **to)
{
    for (const LoopSlot *loop = site->loop; loop; loop = loop->outer) {
        if (time >= loop->iteration) {
            *from = &loop->iteration;
            return 2 * (unsigned)loop->depth;
        }
        if (time >= loop->entry) {
            *from = &loop->entry;
            *to = &loop->iteration;
            return 2 * (unsigned)loop->depth - 1;
        }
        *to = &loop->entry;
    }
    return 0;
}

/* The probes of a signal handler may look at it meanwhile. */
static const Transition *store_entry(Transition *entry, Transition value)
{
    entry->state = NO_STATE;
    atomic_signal_fence(memory_order_seq_cst);
    entry->from = value.from;
    entry->to = value.to;
    entry->next = value.next;
    atomic_signal_fence(memory_order_seq_cst);
    entry->state = value.state;
    return entry;
}

/* Neighbouring levels with one result share an entry, so a site that meets them in turn still hits. */
static bool widen(Transition *fresh, const Transition *known)
{
    if (known->state != fresh->state || known->next != fresh->next)
        return false;
    if (known->to == fresh->from)
        fresh->from = known->from;
    else if (known->from == fresh->to)
        fresh->to = known->to;
    else
        return false;
    return true;
}

/* Two states do not share a set, since no processor could foresee the way. The cache grows instead. */
static const Transition *cache_entry(Site *site, uint64_t cell, Transition fresh)
{
    Transition *ways = state_ways(site, cell);
    for (Transition *way = ways; way < ways + CACHE_WAYS; way++)
        if (widen(&fresh, way))
            return store_entry(way, fresh);
    if (ways[0].state == fresh.state) {
        store_entry(&ways[1], ways[0]);
    } else {
        site_evict(site);
        ways = state_ways(site, cell);
        ways[1].state = NO_STATE;
    }
    return store_entry(&ways[0], fresh);
}

const Transition *state_refill(Site *site, uint64_t cell, uintptr_t address)
{
    const uint64_t *from = &dawn, *to = &never;
    uint32_t state = cell & STATE_MASK, next = STATE_EMPTY;
    if (site->info->mode != SITE_RESETS) {
        unsigned level = state == STATE_EMPTY ? 0 : find_level(site, cell, &from, &to);
        uint64_t key = ((uint64_t)site->id << STATE_BITS | state) << LEVEL_BITS | level;
        next = (uint32_t)map_get(&transitions, key);
        if (UNLIKELY(!next)) {
            next = build_transition(site, state_in(cell), level, address);
            *map_at(&transitions, key) = next;
        }
    }
    return cache_entry(site, cell, (Transition){state << (32 - STATE_BITS), next, from, to, 0});
}

void state_count_flow(const Site *site, uint64_t cell, uint64_t bytes)
{
    const State *state = state_in(cell);
    const Site *writer = sites[state->payer];
    if (!writer || writer->info->mode != SITE_WRITES)
        return;
    for (; site && site->info->mode == SITE_READS; site = site->then)
        flow_add(writer, site, bytes);
}
