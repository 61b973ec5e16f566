#include "emit/fold.h"

#include "base/each.h"

typedef struct {
    Emitter *emitter;
    const char *slot;
    GString *declarations, *defaults, *updates;
} Writer;

/* Each leaves every value as it is, a negative zero too. */
static const char *identity_of(const FoldTerm *term)
{
    return term->sign == '+' ? "-0.0" : term->sign == '-' ? "0" : "1";
}

/* Returns the element that holds the term. `number` is 0 where the accumulator has only one. */
static const char *declare_terms(Writer *writer, const Share *share, const FoldUpdate *update, int number)
{
    Arena *arena = writer->emitter->arena;
    const char *name = source_fresh_name(writer->emitter->definition,
                                         number ? arena_printf(arena, "%s_terms%d", share->name, number)
                                                : arena_printf(arena, "%s_terms", share->name));
    const char *type = !update->wider_bits       ? arena_printf(arena, "__typeof__(%s)", share->original)
                       : update->wider_bits > 64 ? "long double"
                                                 : "double";
    g_string_append_printf(writer->declarations, "%s %s[%d];\n", type, name, FOLD_BLOCK);
    return arena_printf(arena, "%s[%s]", name, writer->slot);
}

static void write_update(Writer *writer, const Share *share, const FoldUpdate *update, int *number)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    GPtrArray *stores = arena_list(arena);
    GString *chain = arena_text(arena);
    const char *element = NULL;
    EACH (FoldTerm, term, update->terms) {
        element = declare_terms(writer, share, update, *number ? (*number)++ : 0);
        if (update->is_conditional)
            g_string_append_printf(writer->defaults, "%s = %s;\n", element, identity_of(term));
        g_ptr_array_add(
            stores, arena_printf(arena, "%s = %s", element, source_text(emitter->definition, term->span)));
        g_string_append_printf(chain, " %c %s", term->sign, element);
    }
    const FoldTerm *first = update->terms->pdata[0];
    if (share->may_be_absent)
        g_string_append_printf(writer->updates, "if (%s != %d)\n%s", element, first->sign == '*',
                               emitter->definition->indent_step);
    if (update->terms->len == 1)
        g_string_append_printf(writer->updates, "%s %c= %s;\n", share->original, first->sign, element);
    else
        g_string_append_printf(writer->updates, "%s = %s%s;\n", share->original, share->original, chain->str);
    if (update->terms->len == 1) {
        edits_replace(emitter->edits, emitter->file, (Span){update->span.begin, first->span.begin},
                      arena_printf(arena, "%s = ", element));
        if (first->span.end < update->span.end)
            edits_replace(emitter->edits, emitter->file, (Span){first->span.end, update->span.end}, "");
    } else {
        edits_replace(emitter->edits, emitter->file, update->span, arena_join(arena, ", ", stores));
    }
}

FoldText emit_folds(Emitter *emitter, const Sharing *sharing, const char *slot)
{
    Arena *arena = emitter->arena;
    Writer writer = {emitter, slot, arena_text(arena), arena_text(arena), arena_text(arena)};
    EACH (Share, share, sharing->shares) {
        if (share->kind != SHARE_FOLD)
            continue;
        int number =
            share->updates->len > 1 || ((const FoldUpdate *)share->updates->pdata[0])->terms->len > 1;
        EACH (FoldUpdate, update, share->updates)
            write_update(&writer, share, update, &number);
    }
    return (FoldText){writer.declarations->str, writer.defaults->str, writer.updates->str};
}
