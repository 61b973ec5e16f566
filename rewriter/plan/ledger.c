/* All that the patches of different functions must agree on: their IDs, how a variable becomes threadprivate,
 * and the room that this leaves on each thread's stack. */
#include "plan/findings.h"

#include "base/each.h"
#include "legal/stack.h"

Findings *findings_new(Arena *arena)
{
    Findings *findings = ARENA_NEW(arena, Findings);
    *findings = (Findings){arena_list(arena), arena_list(arena), arena_table(arena), 0};
    return findings;
}

/* Leaves out the variables that `but`, which may be NULL, has too. */
static gint64 bytes_of(GHashTable *homes, GHashTable *but)
{
    gint64 bytes = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, homes);
    for (gpointer variable, home; g_hash_table_iter_next(&each, &variable, &home);)
        if (!((const ThreadHome *)home)->pointer && !(but && g_hash_table_contains(but, variable)))
            bytes += ((const Variable *)variable)->size;
    return bytes;
}

gint64 ledger_thread_bytes(const Findings *ledger)
{
    return bytes_of(ledger->thread_homes, NULL);
}

static gboolean differs(gpointer variable, gpointer home, gpointer homes)
{
    const ThreadHome *known = g_hash_table_lookup(homes, variable);
    return known && g_strcmp0(known->pointer, ((const ThreadHome *)home)->pointer) != 0;
}

/* Each side has counted its own bytes, but not those of the other. */
static bool has_room(const Findings *ledger, const Findings *findings)
{
    gint64 added = bytes_of(findings->thread_homes, ledger->thread_homes);
    gint64 unseen = bytes_of(ledger->thread_homes, findings->thread_homes);
    gint64 all = ledger_thread_bytes(ledger) + added;
    return (!unseen || findings->deepest_stack + all <= STACK_ROOM) &&
           (!added || ledger->deepest_stack + all <= STACK_ROOM) &&
           (!added || !unseen || all <= MOST_COPIED_ON_STACK);
}

bool ledger_accepts(const Findings *ledger, const Findings *findings)
{
    EACH (Suggestion, suggestion, findings->suggestions)
        EACH (Suggestion, earlier, ledger->suggestions)
            if (g_str_equal(suggestion->id, earlier->id))
                return false;
    return !g_hash_table_find(findings->thread_homes, differs, ledger->thread_homes) &&
           has_room(ledger, findings);
}

static void add_home(gpointer variable, gpointer home, gpointer homes)
{
    g_hash_table_insert(homes, variable, home);
}

void ledger_add(Findings *ledger, const Findings *findings)
{
    g_ptr_array_extend(ledger->suggestions, findings->suggestions, NULL, NULL);
    g_ptr_array_extend(ledger->blocked, findings->blocked, NULL, NULL);
    g_hash_table_foreach(findings->thread_homes, add_home, ledger->thread_homes);
    ledger->deepest_stack = MAX(ledger->deepest_stack, findings->deepest_stack);
}
