#include "prepare/prepare.h"

#include "base/each.h"
#include "legal/graph.h"
#include "plan/price.h"
#include "profile/profile.h"

/* A preparation must free this many times what is parallel in the loop already, and this part of the loop. */
static const double least_gain = 1.3, least_part = 0.3;

double prepare_saving(const Plan *plan)
{
    g_autoptr(GPtrArray) chosen = plan_choose_all(plan);
    double saving = 0;
    EACH (const Suggestion, suggestion, chosen)
        saving += MAX(suggestion_saving(suggestion, LARGER_MACHINE), 0);
    return saving;
}

/* The share of the program's time that suggestions in the loop, or around it, save there. */
static double saved_in(const Plan *plan, const Loop *loop, const Syntax *statement)
{
    g_autoptr(GPtrArray) chosen = plan_choose_all(plan);
    Suggestion whole = {
        .function = loop->function, .definition = statement->definition, .span = statement->span};
    double saved = 0;
    EACH (const Suggestion, suggestion, chosen) {
        double saving = MAX(suggestion_saving(suggestion, LARGER_MACHINE), 0);
        double around = suggestion_part_inside(suggestion, &whole) * program_share(plan->program, loop->work);
        saved += around > 0 ? saving * around / suggestion->share
                            : saving * suggestion_part_inside(&whole, suggestion);
    }
    return saved;
}

/* Text that is compiled more than once would have to allow the edit in each instance. */
static const Syntax *editable_loop(const Plan *plan, const Loop *loop)
{
    const Function *function = loop->function;
    if (!loop->is_statement || loop->most_trips < 3 || !plan_only_allows(plan->options.only, function) ||
        function->place.file != function->unit->source)
        return NULL;
    EACH (Function, other, plan->program->functions)
        if (other != function && other->place.file == function->place.file &&
            other->place.line == function->place.line)
            return NULL;
    const Definition *definition = source_definition(plan->sources, function, NULL);
    const Syntax *statement = definition ? source_loop(definition, loop) : NULL;
    return statement && !statement->in_macro && graph_can_move(statement) &&
                   !source_line_uses(definition->file)->len
               ? statement
               : NULL;
}

static const char *id_of(Arena *arena, const Syntax *statement)
{
    const Definition *definition = statement->definition;
    g_autofree char *file = g_path_get_basename(definition->file->path);
    g_autofree char *key = g_strdup_printf("%s %s %zu", file, definition->function->name,
                                           statement->span.begin - definition->span.begin);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);
    return arena_printf(arena, "E%.4s", digest);
}

const Preparation *prepare_loop(Arena *arena, const Plan *plan, const Loop *loop)
{
    static bool (*const kinds[])(Arena *, const Plan *, const Syntax *, Preparation *,
                                 Edits *) = {prepare_spread, prepare_distribute};
    const Syntax *statement = editable_loop(plan, loop);
    double share = program_share(plan->program, loop->work);
    double needed = statement ? MAX(least_gain * saved_in(plan, loop, statement), least_part * share) : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && statement && needed < share; i++) {
        g_autoptr(Edits) edits = edits_new();
        Preparation *preparation = ARENA_NEW(arena, Preparation);
        *preparation = (Preparation){id_of(arena, statement), loop, .freed = 0};
        Patch *patch = kinds[i](arena, plan, statement, preparation, edits) && preparation->freed >= needed
                           ? patch_from_edits(edits, NULL)
                           : NULL;
        if (patch) {
            preparation->patch = arena_keep(arena, patch, (GDestroyNotify)patch_free);
            return preparation;
        }
    }
    return NULL;
}

static int by_promise(gconstpointer a, gconstpointer b)
{
    double first = (*(const Preparation *const *)a)->freed, second = (*(const Preparation *const *)b)->freed;
    return (first < second) - (first > second);
}

const Preparation *prepare_named(Arena *arena, const Plan *plan, const char *id)
{
    EACH (Function, function, *id == 'E' ? plan->program->functions : NULL)
        EACH (Loop, loop, function->loops) {
            const Syntax *statement = editable_loop(plan, loop);
            if (statement && strcmp(id_of(arena, statement), id) == 0)
                return prepare_loop(arena, plan, loop);
        }
    return NULL;
}

GPtrArray *prepare_all(Arena *arena, const Plan *plan, double least_share)
{
    GPtrArray *all = arena_list(arena);
    EACH (Function, function, plan->program->functions)
        EACH (Loop, loop, function->loops) {
            const Preparation *preparation = program_share(plan->program, loop->work) >= least_share
                                                 ? prepare_loop(arena, plan, loop)
                                                 : NULL;
            if (preparation && preparation->freed >= least_share)
                g_ptr_array_add(all, (Preparation *)preparation);
        }
    g_ptr_array_sort(all, by_promise);
    return all;
}
