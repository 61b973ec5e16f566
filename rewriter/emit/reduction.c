#include "emit/reduction.h"

#include "base/each.h"
#include "emit/text.h"
#include "spell/spell.h"

static const struct {
    const char *symbol;   /* in a clause */
    const char *operator; /* of C: it combines two values, or tells that the first one wins */
    const char *identity;
    const char *word; /* for the name of a declared one */
} combiners[] = {
    [COMBINE_ADD] = {"+", "+", "0", "sum"},         [COMBINE_MULTIPLY] = {"*", "*", "1", "product"},
    [COMBINE_BIT_AND] = {"&", "&", "-1", "all_of"}, [COMBINE_BIT_OR] = {"|", "|", "0", "any_of"},
    [COMBINE_BIT_XOR] = {"^", "^", "0", "parity"},  [COMBINE_AND] = {"&&", "&", "1", "all_of"},
    [COMBINE_OR] = {"||", "|", "0", "any_of"},      [COMBINE_MIN] = {"min", "<", NULL, "least"},
    [COMBINE_MAX] = {"max", ">", NULL, "greatest"},
};

const char *emit_combiner(Combiner combiner)
{
    return combiners[combiner].symbol;
}

/* The minimum or maximum of what the threads have found so far, and what one more has. */
static const char *better_of(Arena *arena, const Share *share, const char *all, const char *own)
{
    const char *is_nan = share->nan_rules & NAN_SKIPPED ? arena_printf(arena, " || %s != %s", all, all) : "";
    /* In a declared reduction, clang takes `omp_in <` for the start of a template's arguments. */
    bool is_max = share->combiner == COMBINE_MAX;
    return arena_printf(arena, "%s > %s%s ? %s : %s", is_max ? own : all, is_max ? all : own, is_nan, own,
                        all);
}

static const char *combination_of(Arena *arena, const Share *share, const char *type)
{
    const char *operator= combiners[share->combiner].operator;
    if (combiner_is_order(share->combiner))
        return better_of(arena, share, "omp_out", "omp_in");
    if (share->is_enum || share->combiner == COMBINE_AND || share->combiner == COMBINE_OR)
        return arena_printf(arena, "(%s)((long)omp_out %s (long)omp_in)", type, operator);
    return arena_printf(arena, "omp_out %s omp_in", operator);
}

/* Each thread starts with the original value where that does no harm. */
static void declare_reduction(ShareWriter *writer, const Share *share)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const char *variable = share->home == HOME_CLAUSE ? share->variable->name : share->name;
    const char *name = source_fresh_name(
        emitter->definition, arena_printf(arena, "%s_%s", combiners[share->combiner].word, variable));
    const char *type = "float, double, long double";
    if (!share->nan_rules) {
        type = source_fresh_name(emitter->definition, arena_printf(arena, "%s_type", variable));
        const Variable *whole = share->home == HOME_CLAUSE ? share->variable : NULL;
        int depth = !whole ? 0 : MAX((int)whole->rank, whole->type.kind == TYPE_POINTER);
        g_string_append_printf(writer->before, "typedef __typeof__(%s%s) %s __attribute__((unused));\n",
                               (char *)arena_keep(arena, g_strnfill(depth, '*'), g_free), variable, type);
    }
    const char *value = combination_of(arena, share, type);
    const char *start =
        combiner_is_idempotent(share->combiner) ? "omp_orig" : combiners[share->combiner].identity;
    g_string_append_printf(
        writer->before,
        "#pragma omp declare reduction(%s : %s : \\\n%somp_out = %s) initializer(omp_priv = %s)\n", name,
        type, emitter->definition->indent_step, value, start);
    g_string_append_printf(writer->clauses, " reduction(%s:%s)", name, share->name);
}

void emit_reduction_clauses(ShareWriter *writer, const Sharing *sharing)
{
    Arena *arena = writer->emitter->arena;
    for (Combiner combiner = COMBINE_ADD; combiner <= COMBINE_MAX; combiner++) {
        GPtrArray *names = arena_list(arena);
        EACH (Share, share, sharing->shares) {
            if (share->kind != SHARE_REDUCTION || share->combiner != combiner ||
                (share->home != HOME_CLAUSE && share->home != HOME_TEMPORARY))
                continue;
            if (share->is_declared)
                declare_reduction(writer, share);
            else
                g_ptr_array_add(names, (char *)share->name);
        }
        g_string_append(writer->clauses,
                        emit_clause(writer->emitter,
                                    arena_printf(arena, "reduction(%s:", combiners[combiner].symbol), names));
    }
}

/* The original's value, where there is one. */
static const char *early_value(Arena *arena, const Share *share)
{
    return share->pointer ? arena_printf(arena, "%s ? %s : 0", share->pointer, share->original)
                          : share->original;
}

void emit_temporary(ShareWriter *writer, const Share *share)
{
    Arena *arena = writer->emitter->arena;
    const char *step = writer->emitter->definition->indent_step, *name = share->name;
    const char *identity = combiners[share->combiner].identity;
    if (share->kind == SHARE_FOLD)
        return;
    emit_renaming(writer, share);
    if (!share->may_be_absent) {
        g_string_append_printf(writer->before, "%s = %s;\n", share->declarator, early_value(arena, share));
        if (share->pointer)
            g_string_append_printf(writer->after, "if (%s)\n%s", share->pointer, step);
        g_string_append_printf(writer->after, "%s = %s;\n", share->original, name);
        return;
    }
    if (share->combiner == COMBINE_BIT_AND)
        identity = arena_printf(arena, "(__typeof__(%s))-1", share->original);
    g_string_append_printf(writer->before, "%s = %s;\n", share->declarator, identity);
    g_string_append_printf(writer->after, "if (%s != %s)\n%s%s %s= %s;\n", name, identity, step,
                           share->original, combiners[share->combiner].operator, name);
}

/* The loop over the cells, for the copy that `parts` names. */
static const char *merge_loop(Emitter *emitter, const Share *share, Merge merge, const char *parts,
                              const char *test)
{
    Arena *arena = emitter->arena;
    const char *step = emitter->definition->indent_step, *at = source_fresh_name(emitter->definition, "at");
    const char *all = arena_printf(arena, "%s[%s]", merge.totals, at),
               *own = arena_printf(arena, "%s[%s]", parts, at);
    const char *update =
        combiner_is_order(share->combiner)
            ? arena_printf(arena, "%s = %s;\n", all, better_of(arena, share, all, own))
            : arena_printf(arena, "%s %s= %s;\n", all, combiners[share->combiner].operator, own);
    if (share->may_be_absent)
        update = arena_printf(arena, "if (%s != 0)\n%s%s", own, step, update);
    return arena_printf(arena, "for (%s = 0; %s%s < (long)%s; %s++)\n%s", at, test, at,
                        spell_operand(arena, merge.length), at, emit_indented(emitter, step, update));
}

/* Static schedules of one length give a thread the same cells of every copy, so only the last needs a
 * barrier. */
static const char *merge_as_team(ShareWriter *writer, const Share *share, Merge merge, const char *test)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    writer->lists++;
    const char *list = emit_numbered(writer, "copies"), *link = source_fresh_name(definition, "own_link"),
               *each = source_fresh_name(definition, "each_link");
    const char *parts = share->home == HOME_CONTAINER
                            ? arena_printf(arena, "(*(__typeof__(%s) *)%s[1])", merge.parts, each)
                            : arena_printf(arena, "((__typeof__(&%s[0]))%s[1])", merge.parts, each);
    const char *loop = arena_printf(arena, "#pragma omp for schedule(static) nowait\n%s",
                                    merge_loop(emitter, share, merge, parts, ""));
    g_string_append_printf(writer->before, "void **%s = 0;\n", list);
    return arena_printf(
        arena,
        "void *%1$s[2], **%2$s;\n/* The threads list their copies, and each merges one part of them all. */\n"
        "%1$s[1] = %3$s%4$s;\n%5$s%1$s[0] = %6$s, %6$s = %1$s;\n#pragma omp barrier\n%7$s#pragma omp "
        "barrier\n",
        link, each, share->home == HOME_CONTAINER ? "&" : "", merge.parts, emit_critical(emitter), list,
        text_block(
            emitter,
            arena_printf(arena, "for (%1$s = %2$s; %3$s%1$s; %1$s = (void **)%1$s[0])", each, list, test),
            loop));
}

void emit_merge(ShareWriter *writer, const Share *share, Merge merge)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    bool as_team = g_strcmp0(choice_setting(emitter->choice, "merge"), "team") == 0;
    const char *test = share->is_optional ? arena_printf(arena, "%s && ", share->name) : "";
    const char *lines = as_team ? merge_as_team(writer, share, merge, test)
                                : merge_loop(emitter, share, merge, merge.parts, test);
    g_string_append_printf(
        writer->thread_end, "%s%s", as_team ? "" : emit_critical(emitter),
        text_block(emitter, "",
                   arena_printf(arena, "long %s;\n%s", source_fresh_name(emitter->definition, "at"), lines)));
}

/* The names of the iterations at which the thread, and all threads so far, took their winner; and at which
 * the last NaN was taken. */
typedef struct {
    const char *mine, *best, *reset;
} Marks;

/* Whether the thread's winner replaces that of the threads before it. */
static const char *winning_test(Arena *arena, const Share *share, Marks marks)
{
    if (!share->combiner)
        return arena_printf(arena, "%s > %s", marks.mine, marks.best);
    const char *own = share->name, *all = share->original;
    const char *wins =
        arena_printf(arena, "%s %s %s || (%s == %s && %s %c %s)", own, combiners[share->combiner].operator,
                     all, own, all, marks.mine, share->last_wins ? '>' : '<', marks.best);
    if (share->nan_rules == NAN_STAYS || !share->nan_rules)
        return arena_printf(arena, "%s >= 0 && (%s)", marks.mine, wins);
    /* A NaN gives way to any later iteration. */
    wins = arena_printf(arena, "(%s != %s && %s > %s) ||\n     %s", all, all, marks.mine, marks.best, wins);
    if (share->nan_rules != NAN_RESETS)
        return arena_printf(arena, "%s >= 0 && (%s)", marks.mine, wins);
    return arena_printf(arena, "%s >= 0 && %s >= %s &&\n    (%s < %s || %s)", marks.mine, marks.mine,
                        marks.reset, marks.best, marks.reset, wins);
}

static const char *first_value(Arena *arena, const Share *part)
{
    if (part->copy_in)
        return early_value(arena, part);
    if (part->nan_rules == NAN_RESETS)
        return "__builtin_nan(\"\")";
    return part->is_enum ? arena_printf(arena, "(__typeof__(%s))0", part->original) : "0";
}

static void mark_updates(ShareWriter *writer, const Share *share, Marks marks, const char *turn)
{
    Emitter *emitter = writer->emitter;
    EACH (Expression, update, share->takings) {
        edits_insert(emitter->edits, emitter->file, update->span.begin,
                     arena_printf(emitter->arena, "%s = %s, ", marks.mine, turn));
        if (share->nan_rules == NAN_RESETS)
            edits_insert(emitter->edits, emitter->file, update->span.end,
                         arena_printf(emitter->arena, ", %s = %s != %s ? %s : %s", marks.reset, share->name,
                                      share->name, marks.mine, marks.reset));
    }
}

void emit_winner(ShareWriter *writer, const Share *share, const char *turn)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Definition *definition = emitter->definition;
    const char *step = definition->indent_step;
    const char *mine = source_fresh_name(definition, arena_printf(arena, "%s_turn", share->name));
    Marks marks = {mine, source_fresh_name(definition, arena_printf(arena, "winning_%s", mine)),
                   source_fresh_name(definition, arena_printf(arena, "%s_last_nan", share->name))};
    g_autoptr(GPtrArray) parts = g_ptr_array_copy(share->companions, NULL, NULL);
    g_ptr_array_insert(parts, 0, (Share *)share);
    g_string_append_printf(writer->before, "long %s = -1;\n", marks.best);
    if (share->nan_rules == NAN_RESETS) {
        g_string_append_printf(writer->before, "long %s = -1; /* A NaN drops all that came before it. */\n",
                               marks.reset);
        g_string_append_printf(writer->clauses, " reduction(max:%s)", marks.reset);
    }
    g_string_append_printf(writer->thread_end, "%sif (%s) {\n", emit_critical(emitter),
                           winning_test(arena, share, marks));
    EACH (Share, part, parts) {
        g_string_append_printf(writer->declarations, "%s = %s;\n", part->declarator,
                               first_value(arena, part));
        g_string_append_printf(writer->thread_end, "%s%s = %s;\n", step, part->original, part->name);
        emit_renaming(writer, part);
    }
    g_string_append_printf(writer->declarations, "long %s = -1;\n", mine);
    g_string_append_printf(writer->thread_end, "%s%s = %s;\n}\n", step, marks.best, mine);
    mark_updates(writer, share, marks, turn);
}
