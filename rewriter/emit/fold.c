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

/* Returns the element that holds a term or a factor. `number` is 0 where the accumulator has only one term.
 */
static const char *declare_array(Writer *writer, const Share *share, const FoldUpdate *update,
                                 const char *word, int number)
{
    Arena *arena = writer->emitter->arena;
    const char *name = source_fresh_name(writer->emitter->definition,
                                         number ? arena_printf(arena, "%s_%s%d", share->name, word, number)
                                                : arena_printf(arena, "%s_%s", share->name, word));
    const char *type = !update->wider_bits       ? arena_printf(arena, "__typeof__(%s)", share->original)
                       : update->wider_bits > 64 ? "long double"
                                                 : "double";
    g_string_append_printf(writer->declarations, "%s %s[%d];\n", type, name, FOLD_BLOCK);
    return arena_printf(arena, "%s[%s]", name, writer->slot);
}

/* Where one term is kept. That of a product is kept as its two factors, so that the sum can still fuse it. */
typedef struct {
    const char *element, *factor; /* the second is NULL for a term that is kept whole */
    const char *value;
} Kept;

static Kept keep_term(Writer *writer, const Share *share, const FoldUpdate *update, const FoldTerm *term,
                      int number)
{
    Kept kept = {declare_array(writer, share, update, "terms", number), NULL, NULL};
    if (term->factors[0].end)
        kept.factor = declare_array(writer, share, update, "factors", number);
    kept.value = kept.factor ? arena_printf(writer->emitter->arena, "%s * %s", kept.element, kept.factor)
                             : kept.element;
    if (update->is_conditional)
        g_string_append_printf(writer->defaults, "%s = %s;\n", kept.element, identity_of(term));
    if (update->is_conditional && kept.factor)
        g_string_append_printf(writer->defaults, "%s = 1;\n", kept.factor);
    return kept;
}

static void write_only_term(Writer *writer, const Share *share, const FoldUpdate *update, int number)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const FoldTerm *term = update->terms->pdata[0];
    Kept kept = keep_term(writer, share, update, term, number);
    Span text = kept.factor ? (Span){term->factors[0].begin, term->factors[1].end} : term->span;
    if (share->may_be_absent)
        g_string_append_printf(writer->updates, "if (%s != %d%s)\n%s", kept.element, term->sign == '*',
                               kept.factor ? arena_printf(arena, " || %s != 1", kept.factor) : "",
                               emitter->definition->indent_step);
    g_string_append_printf(writer->updates, "%s %c= %s;\n", share->original, term->sign, kept.value);
    edits_replace(emitter->edits, emitter->file, (Span){update->span.begin, text.begin},
                  arena_printf(arena, "%s = ", kept.element));
    if (kept.factor)
        edits_replace(emitter->edits, emitter->file, (Span){term->factors[0].end, term->factors[1].begin},
                      arena_printf(arena, ", %s = ", kept.factor));
    if (text.end < update->span.end)
        edits_replace(emitter->edits, emitter->file, (Span){text.end, update->span.end}, "");
}

static void write_chain(Writer *writer, const Share *share, const FoldUpdate *update, int number)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    GPtrArray *stores = arena_list(arena);
    g_string_append_printf(writer->updates, "%s = %s", share->original, share->original);
    EACH (FoldTerm, term, update->terms) {
        Kept kept = keep_term(writer, share, update, term, number++);
        g_ptr_array_add(stores,
                        arena_printf(arena, "%s = %s", kept.element,
                                     source_text(definition, kept.factor ? term->factors[0] : term->span)));
        if (kept.factor)
            g_ptr_array_add(stores, arena_printf(arena, "%s = %s", kept.factor,
                                                 source_text(definition, term->factors[1])));
        g_string_append_printf(writer->updates, " %c %s", term->sign, kept.value);
    }
    g_string_append(writer->updates, ";\n");
    edits_replace(emitter->edits, emitter->file, update->span, arena_join(arena, ", ", stores));
}

FoldText emit_folds(Emitter *emitter, const Sharing *sharing, const char *slot)
{
    Arena *arena = emitter->arena;
    Writer writer = {emitter, slot, arena_text(arena), arena_text(arena), arena_text(arena)};
    EACH (Share, share, sharing->shares) {
        if (share->kind != SHARE_FOLD)
            continue;
        int number = share->fold_updates->len > 1 ||
                     ((const FoldUpdate *)share->fold_updates->pdata[0])->terms->len > 1;
        EACH (FoldUpdate, update, share->fold_updates) {
            (update->terms->len == 1 ? write_only_term : write_chain)(&writer, share, update, number);
            number += (int)update->terms->len;
        }
    }
    return (FoldText){writer.declarations->str, writer.defaults->str, writer.updates->str};
}
