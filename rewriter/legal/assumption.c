#include "legal/assumption.h"

#include "base/each.h"

static const char *const sentences[] = {
#define ASSUMPTION(name, sentence) sentence,
#include "legal/assumptions.def"
#undef ASSUMPTION
};

Assumption *assumption_new(Arena *arena, AssumptionKind kind, const char *first, const char *second)
{
    Assumption *assumption = ARENA_NEW(arena, Assumption);
    GString *text = arena_text(arena);
    assumption->kind = kind;
    assumption->names[0] = first ? arena_strdup(arena, first) : NULL;
    assumption->names[1] = second ? arena_strdup(arena, second) : NULL;
    for (const char *at = sentences[kind]; *at; at++)
        if (*at == '%')
            g_string_append(text, assumption->names[*++at - '1']);
        else
            g_string_append_c(text, *at);
    assumption->text = text->str;
    return assumption;
}

void assumption_add(GPtrArray *assumptions, const Assumption *assumption)
{
    EACH (Assumption, known, assumptions)
        if (known->kind == assumption->kind && g_strcmp0(known->names[0], assumption->names[0]) == 0 &&
            g_strcmp0(known->names[1], assumption->names[1]) == 0)
            return;
    g_ptr_array_add(assumptions, (Assumption *)assumption);
}
