/* What reports show of a subject's findings, as bytes. Reports read these bytes even on the first run, so a
 * field that is missing here is missing from every report, and not only from those of a kept analysis. No
 * patch is made from an outline. */
#include "plan/findings.h"

#include "base/each.h"
#include "source/trees.h"

typedef struct {
    Outliner *outliner;
    GPtrArray *definitions; /* those that were coded */
} Coding;

static Outliner *outliner_of(const Codec *codec)
{
    return ((Coding *)codec->data)->outliner;
}

/* `pointer` is the address of a pointer into the model. */
static void code_thing(Codec *codec, void *pointer)
{
    numbering_code(outliner_of(codec)->numbering, codec, pointer);
}

static void code_things(Codec *codec, GPtrArray **list)
{
    for (guint i = 0, length = codec_length(codec, list); i < length; i++)
        code_thing(codec, &(*list)->pdata[i]);
}

static void code_place(Codec *codec, Place *place)
{
    code_thing(codec, &place->file);
    CODEC_PLAIN(codec, place->line);
    CODEC_PLAIN(codec, place->column);
}

static void code_definition(Codec *codec, const Definition **definition)
{
    GPtrArray *known = ((Coding *)codec->data)->definitions;
    guint index = known->len;
    g_ptr_array_find(known, *definition, &index);
    CODEC_PLAIN(codec, index);
    if (index < known->len) {
        *definition = known->pdata[index];
        return;
    }
    const Function *function = *definition ? (*definition)->function : NULL;
    code_thing(codec, &function);
    source_code_definition(outliner_of(codec)->sources, codec, function, definition);
    g_ptr_array_add(known, (Definition *)*definition);
}

static void code_reason(Codec *codec, void *element)
{
    Reason *reason = element;
    CODEC_PLAIN(codec, reason->code);
    CODEC_PLAIN(codec, reason->blocks);
    codec_text(codec, &reason->message);
    codec_text(codec, &reason->variable);
    for (size_t i = 0; i < G_N_ELEMENTS(reason->ends); i++) {
        code_place(codec, &reason->ends[i].place);
        code_things(codec, &reason->ends[i].calls);
        codec_text(codec, &reason->ends[i].label);
    }
    code_thing(codec, &reason->dependence);
    code_place(codec, &reason->untested);
}

static void code_statement(Codec *codec, void *element)
{
    Syntax *statement = element;
    code_definition(codec, &statement->definition);
    CODEC_PLAIN(codec, statement->span);
}

static void code_part(Codec *codec, void *element)
{
    Part *part = element;
    codec_text(codec, &part->label);
    codec_list(codec, &part->statements, sizeof(Syntax), code_statement);
    CODEC_PLAIN(codec, part->work);
    CODEC_PLAIN(codec, part->replicated);
    codec_texts(codec, &part->receives);
}

static void code_parts(Codec *codec, GPtrArray **parts)
{
    codec_list(codec, parts, sizeof(Part), code_part);
    EACH (Part, part, *parts)
        for (guint i = 0, length = codec_length(codec, &part->after); i < length; i++) {
            guint index = G_MAXUINT;
            g_ptr_array_find(*parts, part->after->pdata[i], &index);
            CODEC_PLAIN(codec, index);
            g_assert(index < (*parts)->len);
            part->after->pdata[i] = (*parts)->pdata[index];
        }
}

static void code_cut(Codec *codec, void *element)
{
    CutGroup *group = element;
    CODEC_PLAIN(codec, group->parent);
    CODEC_PLAIN(codec, group->part);
    CODEC_PLAIN(codec, group->is_cut);
    CODEC_PLAIN(codec, group->affinity);
    CODEC_PLAIN(codec, group->work);
    codec_list(codec, &group->statements, sizeof(Syntax), code_statement);
}

static void code_assumption(Codec *codec, void *element)
{
    Assumption *assumption = element;
    CODEC_PLAIN(codec, assumption->kind);
    codec_text(codec, &assumption->text);
}

static void code_guard(Codec *codec, void *element)
{
    codec_text(codec, &((Condition *)element)->text);
}

static void code_knob(Codec *codec, void *element)
{
    Knob *knob = element;
    codec_text(codec, &knob->name);
    codec_texts(codec, &knob->values);
}

static void code_far_edit(Codec *codec, void *element)
{
    Declaration *edit = element;
    source_code_file(outliner_of(codec)->sources, codec, &edit->file);
    CODEC_PLAIN(codec, edit->span);
}

static void code_grounds(Codec *codec, Suggestion *suggestion)
{
    CODEC_PLAIN(codec, suggestion->evidence);
    CODEC_PLAIN(codec, suggestion->assumed);
    codec_list(codec, &suggestion->assumptions, sizeof(Assumption), code_assumption);
    codec_list(codec, &suggestion->guards, sizeof(Condition), code_guard);
    codec_list(codec, &suggestion->doubts, sizeof(Reason), code_reason);
    codec_texts(codec, &suggestion->notes);
    CODEC_PLAIN(codec, suggestion->reorders_fp);
    CODEC_PLAIN(codec, suggestion->overreaches);
    CODEC_PLAIN(codec, suggestion->draws_by_thread);
    code_things(codec, &suggestion->statics);
    code_things(codec, &suggestion->thread_private);
    codec_list(codec, &suggestion->far_edits, sizeof(Declaration), code_far_edit);
}

static void code_price(Codec *codec, Suggestion *suggestion)
{
    CODEC_PLAIN(codec, suggestion->may_use_cache_better);
    CODEC_PLAIN(codec, suggestion->share);
    CODEC_PLAIN(codec, suggestion->work);
    CODEC_PLAIN(codec, suggestion->critical);
    CODEC_PLAIN(codec, suggestion->serial);
    CODEC_PLAIN(codec, suggestion->overhead);
    CODEC_PLAIN(codec, suggestion->barriers);
    CODEC_PLAIN(codec, suggestion->merges);
    CODEC_PLAIN(codec, suggestion->raw_found);
    CODEC_PLAIN(codec, suggestion->raw_resolved);
}

static void code_suggestion(Codec *codec, void *element)
{
    Suggestion *suggestion = element;
    suggestion->is_outline |= codec_is_reading(codec);
    int pattern = suggestion->pattern ? suggestion->pattern->index : 0;
    CODEC_PLAIN(codec, pattern);
    suggestion->pattern = planner_pattern(pattern);
    codec_text(codec, &suggestion->id);
    CODEC_PLAIN(codec, suggestion->kind);
    code_thing(codec, &suggestion->function);
    code_definition(codec, &suggestion->definition);
    code_thing(codec, &suggestion->loop);
    code_place(codec, &suggestion->place);
    CODEC_PLAIN(codec, suggestion->span);
    codec_text(codec, &suggestion->construct);
    code_grounds(codec, suggestion);
    code_price(codec, suggestion);
    code_parts(codec, &suggestion->parts);
    codec_list(codec, &suggestion->cuts, sizeof(CutGroup), code_cut);
    codec_list(codec, &suggestion->knobs, sizeof(Knob), code_knob);
    codec_bytes(codec, &suggestion->preview);
}

static void code_blocked(Codec *codec, void *element)
{
    Blocked *blocked = element;
    CODEC_PLAIN(codec, blocked->kind);
    code_thing(codec, &blocked->function);
    code_thing(codec, &blocked->loop);
    code_place(codec, &blocked->place);
    CODEC_PLAIN(codec, blocked->share);
    codec_list(codec, &blocked->reasons, sizeof(Reason), code_reason);
    code_parts(codec, &blocked->parts);
}

static int by_number(gconstpointer a, gconstpointer b, gpointer numbering)
{
    return (int)numbering_of(numbering, *(void *const *)a) - (int)numbering_of(numbering, *(void *const *)b);
}

static void code_homes(Codec *codec, GHashTable *homes)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_autoptr(GList) keys = g_hash_table_get_keys(homes);
    for (const GList *key = keys; key; key = key->next)
        g_ptr_array_add(sorted, key->data);
    g_ptr_array_sort_with_data(sorted, by_number, outliner_of(codec)->numbering);
    GPtrArray *variables = sorted;
    code_things(codec, &variables);
    EACH (Variable, variable, variables) {
        if (codec_is_reading(codec))
            g_hash_table_insert(homes, variable, ARENA_NEW(codec->arena, ThreadHome));
        codec_text(codec, &((ThreadHome *)g_hash_table_lookup(homes, variable))->pointer);
    }
}

static void code_findings(Codec *codec, Findings *findings)
{
    codec_list(codec, &findings->suggestions, sizeof(Suggestion), code_suggestion);
    codec_list(codec, &findings->blocked, sizeof(Blocked), code_blocked);
    code_homes(codec, findings->thread_homes);
    CODEC_PLAIN(codec, findings->deepest_stack);
}

GBytes *outline_write(Outliner *outliner, const Findings *findings)
{
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    Coding coding = {outliner, definitions};
    Codec codec = codec_writer(&coding);
    code_findings(&codec, (Findings *)findings);
    return codec_finish(&codec);
}

Findings *outline_read(Outliner *outliner, Arena *arena, GBytes *bytes)
{
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    Coding coding = {outliner, definitions};
    Codec codec = codec_reader(bytes, arena, &coding);
    Findings *findings = findings_new(arena);
    code_findings(&codec, findings);
    return findings;
}
