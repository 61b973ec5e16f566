#include "plan/draft.h"

#include "base/each.h"

Suggestion *draft_find(const Draft *draft, const Suggestion *like)
{
    EACH (Suggestion, suggestion, draft->suggestions)
        if (suggestion->pattern == like->pattern && suggestion->span.begin == like->span.begin &&
            suggestion->span.end == like->span.end)
            return suggestion;
    return NULL;
}

/* As a text to compare. */
static char *draft_edits(const Planner *planner, const Suggestion *suggestion)
{
    return planner->plan->options.write(suggestion);
}

static Suggestion *copy_of(Arena *arena, const Suggestion *suggestion)
{
    Suggestion *copy = ARENA_NEW(arena, Suggestion);
    *copy = *suggestion;
    copy->knobs = arena_list(arena);
    EACH (Knob, knob, suggestion->knobs) {
        Knob *own = ARENA_NEW(arena, Knob);
        *own = *knob;
        own->values = arena_list(arena);
        g_ptr_array_extend(own->values, knob->values, NULL, NULL);
        g_ptr_array_add(copy->knobs, own);
    }
    return copy;
}

/* Makes it the first value, where the knob has it. */
static void turn(Suggestion *suggestion, const char *name, const char *value)
{
    guint index;
    EACH (Knob, knob, suggestion->knobs)
        if (g_str_equal(knob->name, name) &&
            g_ptr_array_find_with_equal_func(knob->values, value, g_str_equal, &index))
            g_ptr_array_insert(knob->values, 0, g_ptr_array_remove_index(knob->values, index));
}

static bool write_alike(const Planner *planner, const Suggestion *a, const Suggestion *b)
{
    g_autofree char *first = draft_edits(planner, a), *second = draft_edits(planner, b);
    return g_str_equal(first, second);
}

static bool narrow(const Planner *planner, Suggestion *own, Suggestion *other, Knob *knob)
{
    g_autoptr(GPtrArray) values = g_ptr_array_copy(knob->values, NULL, NULL);
    GPtrArray *kept = arena_list(planner->arena);
    EACH (char, value, values) {
        turn(own, knob->name, value);
        turn(other, knob->name, value);
        if (write_alike(planner, own, other))
            g_ptr_array_add(kept, value);
    }
    if (!kept->len)
        return false;
    knob->values = kept;
    turn(other, knob->name, kept->pdata[0]);
    return true;
}

Suggestion *draft_agree(const Planner *planner, const Suggestion *own, const Suggestion *other)
{
    Suggestion *mine = copy_of(planner->arena, own), *theirs = copy_of(planner->arena, other);
    theirs->id = mine->id;
    /* Only the other may have a knob that reshapes the code. */
    turn(theirs, "nest", "plain");
    EACH (Knob, knob, mine->knobs)
        turn(theirs, knob->name, knob->values->pdata[0]);
    EACH (Knob, knob, mine->knobs)
        if (!narrow(planner, mine, theirs, knob))
            return NULL;
    return write_alike(planner, mine, theirs) ? mine : NULL;
}
