/* Writes the reads and updates of a record, as legal/record.c argues. */
#include "emit/spawns.h"

#include "base/each.h"
#include "source/scan.h"
#include "source/copying.h"

typedef struct {
    const Writer *writer;
    Emitter *emitter; /* for the function that names the record */
    const Record *record;
    const char *shared;       /* the record, as that function spells it */
    const char *own, *before; /* its variable, and the value that this has had; the second may be NULL */
    GPtrArray *changes;
} Scribe;

/* A record that a later task has set must not cut off its equals, so it counts as slightly worse. */
static const char *loosening(const Scribe *scribe)
{
    const Writer *writer = scribe->writer;
    const char *later = spawns_fresh(writer, writer->holder, "_seen");
    const char *step =
        scribe->record->is_real
            ? arena_printf(writer->arena, "(%1$s < 0 ? -%1$s : %1$s) / 1000000 + 1e-30f", scribe->own)
            : "1";
    return arena_printf(writer->arena,
                        "#pragma omp atomic read seq_cst\n%s = *%s;\nif (%s > *%s) /* an equal find here "
                        "would come first */\n%s%s %c= %s;\n",
                        later, writer->holder, later, writer->turn, scribe->emitter->definition->indent_step,
                        scribe->own, scribe->record->falls ? '+' : '-', step);
}

static const char *reading(const Scribe *scribe)
{
    Arena *arena = scribe->emitter->arena;
    const Record *record = scribe->record;
    const char *read = arena_printf(arena, "#pragma omp atomic read%s\n%s = %s;\n",
                                    record->winner ? " seq_cst" : "", scribe->own, scribe->shared);
    if (!record->pointers->len)
        return read;
    return text_block(scribe->emitter,
                      arena_printf(arena, "if (%s)", arena_join(arena, " && ", record->pointers)), read);
}

static void write_read(const Scribe *scribe, const Syntax *start)
{
    Emitter *emitter = scribe->emitter;
    Arena *arena = emitter->arena;
    bool has_winner = scribe->record->winner != NULL;
    GString *lines = arena_text(arena);
    g_string_append_printf(lines, "__typeof__(%s) %s%s%s%s;\n", scribe->shared, scribe->own,
                           scribe->record->pointers->len ? " = 0" : "", scribe->before ? ", " : "",
                           scribe->before ? scribe->before : "");
    if (has_winner)
        g_string_append_printf(lines, "long %s;\n",
                               spawns_fresh(scribe->writer, scribe->writer->holder, "_seen"));
    g_string_append_printf(lines, "%s%s", reading(scribe), has_winner ? loosening(scribe) : "");
    if (scribe->before)
        g_string_append_printf(lines, "%s = %s;\n", scribe->before, scribe->own);
    const char *indent = source_indent(emitter->file, start->span.begin), *text = lines->str;
    /* C89 takes declarations only at the start of a block. */
    if (emitter->definition->c89) {
        size_t end = start->parent->span.end - 1;
        text = arena_printf(arena, "{\n%s{\n", text);
        text_change(emitter, scribe->changes, (Span){end, end}, "} }\n");
    }
    text = emit_indented(emitter, indent, text);
    bool starts_line = scan_is_first_in_line(emitter->file->text, start->span.begin);
    size_t at = scan_blanks_back(emitter->file->text, start->span.begin);
    text_change(emitter, scribe->changes, (Span){at, at},
                starts_line ? text : arena_printf(arena, "\n%s", text));
}

static const char *beats(const Scribe *scribe, const char *rival)
{
    return arena_printf(scribe->emitter->arena, "%s %c %s", scribe->own, scribe->record->falls ? '<' : '>',
                        rival);
}

static const char *publishing(const Scribe *scribe)
{
    Emitter *emitter = scribe->emitter;
    const char *store =
        arena_printf(emitter->arena, "#pragma omp atomic write\n%s = %s;\n", scribe->shared, scribe->own);
    return arena_printf(
        emitter->arena, "%s%s", emit_critical(emitter),
        text_block(emitter, arena_printf(emitter->arena, "if (%s)", beats(scribe, scribe->shared)), store));
}

static const char *winning(const Scribe *scribe, const Syntax *update, GPtrArray *removals)
{
    Emitter *emitter = scribe->emitter;
    const Writer *writer = scribe->writer;
    const RecordWinner *winner = scribe->record->winner;
    GPtrArray *companions = arena_list(emitter->arena);
    EACH (Syntax, statement, update->parent->children)
        if (statement != update && statement->span.begin >= winner->first->span.begin &&
            statement->span.end <= winner->last->span.end) {
            g_ptr_array_add(companions, statement);
            text_change(emitter, removals, spawns_whole_lines(statement), "");
        }
    const char *test =
        arena_printf(emitter->arena, "if (%s || (%s == %s && *%s < *%s))", beats(scribe, scribe->shared),
                     scribe->own, scribe->shared, writer->turn, writer->holder);
    const char *stores = arena_printf(
        emitter->arena,
        "#pragma omp atomic write seq_cst\n*%s = *%s;\n#pragma omp atomic write seq_cst\n%s = %s;\n%s",
        writer->holder, writer->turn, scribe->shared, scribe->own,
        text_of_statements(emitter, companions, NULL));
    return arena_printf(emitter->arena, "%s%s", emit_critical(emitter), text_block(emitter, test, stores));
}

static void write_update(const Scribe *scribe, const RecordUpdate *update, const GPtrArray *renames)
{
    Emitter *emitter = scribe->emitter;
    Arena *arena = emitter->arena;
    const char *lines =
        scribe->record->winner ? winning(scribe, update->statement, scribe->changes) : publishing(scribe);
    if (!update->is_tested)
        lines = text_block(emitter, arena_printf(arena, "if (%s)", beats(scribe, scribe->before)),
                           arena_printf(arena, "%s = %s;\n%s", scribe->before, scribe->own, lines));
    spawns_put_lines(
        emitter, scribe->changes, update->statement,
        arena_printf(arena, "%s\n%s", text_replaced(emitter, update->statement->span, renames), lines), true);
}

/* The last name in the record's text, without the underscore that marks a member. */
static const char *stem_of(Arena *arena, const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple("([A-Za-z]\\w*?)_*\\b", text, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    return count > 2 ? arena_strdup(arena, parts[count - 2]) : "record";
}

static void write_user(const Writer *writer, const Record *record, const RecordUser *user, GPtrArray *changes)
{
    const Definition *definition = user->definition;
    Emitter emitter = *writer->emitter;
    Arena *arena = emitter.arena;
    emitter.definition = definition;
    emitter.file = definition->file;
    emitter.standing = arena_list(arena);
    const char *shared = source_text(definition, *(const Span *)user->mentions->pdata[0]);
    const char *name = stem_of(arena, shared);
    Scribe scribe = {writer,
                     &emitter,
                     record,
                     shared,
                     source_name_for(definition, arena_printf(arena, "%s_seen", name), shared),
                     NULL,
                     changes};
    GPtrArray *renames = arena_list(arena);
    EACH (RecordUpdate, update, user->updates)
        if (!update->is_tested)
            scribe.before = source_fresh_name(definition, arena_printf(arena, "%s_before", scribe.own));
    EACH (Span, mention, user->mentions)
        text_change(&emitter, renames, *mention, scribe.own);
    write_read(&scribe, user->start);
    EACH (RecordUpdate, update, user->updates)
        write_update(&scribe, update, renames);
    g_ptr_array_extend(changes, renames, NULL, NULL);
    if (definition != writer->emitter->definition)
        spawns_apply(&emitter, changes);
}

void record_write(const Writer *writer, const Record *record, GPtrArray *own)
{
    EACH (RecordUser, user, record->users)
        write_user(writer, record, user,
                   user->definition == writer->emitter->definition ? own : arena_list(writer->arena));
}
