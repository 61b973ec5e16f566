#include "emit/pattern.h"

#include "base/each.h"
#include "emit/bindings.h"
#include "emit/settings.h"
#include "emit/text.h"
#include "plan/planner.h"
#include "plan/unset.h"

static void (*const emitters[])(Emitter *) = {
#define PATTERN(name, kind, letter) emit_##name,
#include "plan/patterns.def"
#undef PATTERN
};

/* A declaration inside the suggestion's text gets its initializer where that text is written anew. One before
 * it is replaced, which happens once however many suggestions ask for it. */
static void emit_zeroes(Emitter *emitter)
{
    EACH (Unset, unset, emitter->suggestion->zeroed) {
        if (!unset->declarator) {
            text_allow_unset(emitter);
            continue;
        }
        Span span = unset->declarator->span;
        const char *value = arena_printf(emitter->arena, " = %s", text_zero(emitter, unset->variable));
        if (span.end > emitter->suggestion->span.begin)
            text_change(emitter, emitter->standing, (Span){span.end, span.end}, value);
        else
            edits_replace(
                emitter->edits, emitter->file, span,
                arena_printf(emitter->arena, "%s%s", source_text(emitter->definition, span), value));
    }
}

static void emit_pattern(Emitter *emitter)
{
    const GPtrArray *bindings = source_bindings(emitter->definition, emitter->suggestion->span);
    emit_zeroes(emitter);
    bindings_open(emitter, bindings);
    g_assert(!emitter->suggestion->is_outline);
    emitters[emitter->suggestion->pattern->index](emitter);
    bindings_close(emitter, bindings);
}

void emit_choice(const Choice *choice, EmitPurpose purpose, Edits *edits)
{
    g_autoptr(Arena) arena = arena_new();
    const Suggestion *suggestion = choice->suggestion;
    Emitter emitter = {
        arena,   choice, suggestion,       suggestion->definition, suggestion->definition->file,
        purpose, edits,  arena_list(arena)};
    text_keep_line_numbers(&emitter);
    emit_under_settings(&emitter, emit_pattern);
}

char *emit_describe(const Suggestion *suggestion)
{
    g_autoptr(Edits) edits = edits_new();
    emit_choice(&(Choice){suggestion, NULL}, EMIT_RACE_CHECK, edits);
    return edits_describe(edits);
}

const char *choice_setting(const Choice *choice, const char *knob)
{
    const char *set = choice->settings ? g_hash_table_lookup(choice->settings, knob) : NULL;
    EACH (Knob, each, choice->suggestion->knobs)
        if (strcmp(each->name, knob) == 0)
            return set ? set : each->values->pdata[0];
    return NULL;
}

void choice_set(Choice *choice, Arena *arena, const Knob *knob, const char *value)
{
    GHashTable *settings =
        arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    EACH (const Knob, each, choice->suggestion->knobs)
        g_hash_table_insert(settings, (char *)each->name,
                            (char *)(each == knob ? value : choice_setting(choice, each->name)));
    choice->settings = settings;
}

/* Of many pairs, those that share the most frequent name become one sentence. */
static void merge_overlaps(Arena *arena, GPtrArray *pairs, GPtrArray *texts)
{
    while (pairs->len) {
        const char *hub = NULL;
        guint most = 0;
        for (guint i = 0; i < 2 * pairs->len; i++) {
            const char *name = ((const Assumption *)pairs->pdata[i / 2])->names[i % 2];
            guint count = 0;
            EACH (Assumption, pair, pairs)
                count += strcmp(pair->names[0], name) == 0 || strcmp(pair->names[1], name) == 0;
            hub = count > most ? name : hub;
            most = MAX(most, count);
        }
        GPtrArray *others = arena_list(arena);
        for (guint i = pairs->len; i-- > 0;) {
            const char *const *pair = ((const Assumption *)pairs->pdata[i])->names;
            if (strcmp(pair[0], hub) != 0 && strcmp(pair[1], hub) != 0)
                continue;
            g_ptr_array_insert(others, 0, arena_printf(arena, "`%s'", pair[strcmp(pair[0], hub) == 0]));
            g_ptr_array_remove_index(pairs, i);
        }
        g_ptr_array_add(
            texts, arena_printf(arena, most > 1 ? "`%s' overlaps none of %s" : "`%s' and %s do not overlap",
                                hub, arena_join(arena, ", ", others)));
    }
}

const char *emit_assumptions(Emitter *emitter)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new(), pairs = g_ptr_array_new();
    EACH (Assumption, assumption, emitter->suggestion->assumptions)
        if (assumption->kind == ASSUME_APART)
            g_ptr_array_add(pairs, assumption);
        else
            g_ptr_array_add(texts, (char *)assumption->text);
    merge_overlaps(emitter->arena, pairs, texts);
    if (emitter->suggestion->doubts->len)
        g_ptr_array_add(texts, "the order of this work does not matter (--assume)");
    return texts->len ? arena_printf(emitter->arena, "/* cutask assumes: %s */\n",
                                     arena_join(emitter->arena, "; ", texts))
                      : "";
}

const char *emit_clause(Emitter *emitter, const char *opening, const GPtrArray *names)
{
    return names->len
               ? arena_printf(emitter->arena, " %s%s)", opening, arena_join(emitter->arena, ", ", names))
               : "";
}

const char *emit_critical(Emitter *emitter)
{
    return arena_printf(emitter->arena, "#pragma omp critical(cutask_%s)\n", emitter->suggestion->id);
}

const char *emit_library(Emitter *emitter, const char *function)
{
    const char *header = g_str_has_prefix(function, "mem") ? "string.h" : "stdlib.h";
    LibraryName name = source_library_name(emitter->definition, function, header);
    if (name == LIBRARY_NEEDS_HEADER)
        edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, header);
    return name == LIBRARY_HIDDEN ? arena_printf(emitter->arena, "__builtin_%s", function) : function;
}

const char *emit_indented(Emitter *emitter, const char *indent, const char *lines)
{
    GString *text = arena_text(emitter->arena);
    for (const char *line = lines; *line;) {
        int length = (int)strcspn(line, "\n");
        g_string_append_printf(text, "%s%.*s\n", length ? indent : "", length, line);
        line += length + (line[length] == '\n');
    }
    return text->str;
}

Span emit_header_span(const Syntax *loop)
{
    const Syntax *body = loop->children->pdata[loop->children->len - 1];
    const GPtrArray *tokens = source_tokens(loop->definition, (Span){loop->span.begin, body->span.begin});
    return (Span){loop->span.begin, ((const Token *)tokens->pdata[tokens->len - 1])->span.end};
}
