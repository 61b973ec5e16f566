#include "emit/pattern.h"

#include "base/each.h"
#include "plan/planner.h"

static void (*const emitters[])(Emitter *) = {
#define PATTERN(name, kind, letter) emit_##name,
#include "plan/patterns.def"
#undef PATTERN
};

void emit_choice(const Choice *choice, EmitPurpose purpose, Edits *edits)
{
    g_autoptr(Arena) arena = arena_new();
    const Suggestion *suggestion = choice->suggestion;
    Emitter emitter = {arena,   choice, suggestion, suggestion->definition, suggestion->definition->file,
                       purpose, edits};
    emitters[suggestion->pattern->index](&emitter);
}

const char *choice_setting(const Choice *choice, const char *knob)
{
    const char *set = choice->settings ? g_hash_table_lookup(choice->settings, knob) : NULL;
    EACH (Knob, each, choice->suggestion->knobs)
        if (strcmp(each->name, knob) == 0)
            return set ? set : each->values->pdata[0];
    return NULL;
}

const char *emit_assumptions(Emitter *emitter)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    EACH (Assumption, assumption, emitter->suggestion->assumptions)
        g_ptr_array_add(texts, (char *)assumption->text);
    if (emitter->suggestion->doubts->len)
        g_ptr_array_add(texts, "the order of this work does not matter (--assume)");
    return texts->len ? arena_printf(emitter->arena, "/* cutask assumes: %s */\n",
                                     arena_join(emitter->arena, "; ", texts))
                      : "";
}

const char *emit_if_clause(Emitter *emitter, const char *condition)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    if (condition)
        g_ptr_array_add(terms, (char *)condition);
    EACH (char, guard, emitter->suggestion->guards)
        if (g_strcmp0(guard, condition) != 0)
            g_ptr_array_add(terms, guard);
    for (guint i = 0; i < terms->len && terms->len > 1; i++)
        if (strstr(terms->pdata[i], "||"))
            terms->pdata[i] = arena_printf(emitter->arena, "(%s)", (char *)terms->pdata[i]);
    return terms->len ? arena_printf(emitter->arena, " if (%s)", arena_join(emitter->arena, " && ", terms))
                      : "";
}

const char *emit_clause(Emitter *emitter, const char *opening, const GPtrArray *names)
{
    return names->len
               ? arena_printf(emitter->arena, " %s%s)", opening, arena_join(emitter->arena, ", ", names))
               : "";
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
