#include "legal/inspections.h"

#include "base/each.h"
#include "facts/steady.h"
#include "spell/guard.h"

static const double MOST_SHARE = 0.05;

/* The answer is kept in a variable before the loop. No jump may pass its declaration, and no preprocessor
 * line may part it from its use. */
static bool can_declare_before(const Syntax *outer, const Syntax *inner)
{
    const Definition *definition = outer->definition;
    const Syntax *block = outer->parent;
    if (definition->c89 || outer->in_macro || outer->shares_span || block->kind != SYNTAX_BLOCK ||
        block->in_macro || source_has_label(definition->body))
        return false;
    for (const Syntax *around = block; around; around = around->parent)
        if (around->kind == SYNTAX_SWITCH)
            return false;
    return !source_has_directive(definition, (Span){block->span.begin, inner->span.begin});
}

/* Notes the outermost loop of the function for which one inspection is enough. */
static void find_steady_loop(Region *region, Inspection *inspection)
{
    inspection->times = region->loop->loop->entries;
    for (const RoutineLoop *loop = region->loop->parent; loop && !region->loop->frame->parent;
         loop = loop->parent) {
        const Syntax *statement = source_loop(region->statement->definition, loop->loop);
        Region *outer = statement ? region_of_loop(region->arena, region->routine, loop, statement) : NULL;
        if (!outer || evidence_is_too_large(outer) || !steady_inspection(region, inspection, outer))
            break;
        if (can_declare_before(statement, region->statement)) {
            inspection->steady_in = statement;
            inspection->times = loop->loop->entries;
        }
    }
}

static double work_in_runs(const Region *region, const Inspection *inspection)
{
    const Loop *loop = region->loop->loop;
    double entries = MAX((double)loop->entries, 1);
    return (double)MAX(inspection->times, 1) *
           inspection_work(inspection, (double)loop->header->count / entries);
}

static bool is_cheap(const Region *region, const Guard *guard, const Grounds *grounds)
{
    double work = work_in_runs(region, guard->inspection);
    EACH (Guard, other, grounds->guards)
        if (other->kind == GUARD_TABLE)
            work += work_in_runs(region, other->inspection);
    return work < MOST_SHARE * region->loop->loop->work;
}

static bool can_use_heap(const Definition *definition)
{
    static const char *const functions[] = {"calloc", "free", "qsort"};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (source_library_name(definition, functions[i], "stdlib.h") == LIBRARY_HIDDEN)
            return false;
    return true;
}

bool inspections_add(Inquiry *inquiry, Inspection *inspection, Grounds *grounds)
{
    Region *region = inquiry->region;
    if (!inspection || source_is_c99_inline(region->statement->definition))
        return false;
    const Guard *guard = guard_of_table(region, inspection);
    EACH (Guard, known, grounds->guards)
        if (guard_equal(known, guard))
            return true;
    find_steady_loop(region, inspection);
    if (!is_cheap(region, guard, grounds) || !spell_guard(region->arena, region, guard) ||
        (inspection->kind != INSPECT_OFFSETS && !can_use_heap(region->statement->definition)))
        return false;
    grounds_guard(grounds, guard);
    return true;
}
