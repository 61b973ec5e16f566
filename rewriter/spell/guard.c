/* Writes guards as C. */
#include "spell/guard.h"

#include "base/each.h"
#include "source/copying.h"
#include "spell/inspection.h"
#include "spell/spell.h"

static bool spell_signs(Region *region, const Guard *guard, Condition *condition)
{
    GPtrArray *texts = arena_list(region->arena);
    EACH (Poly, option, guard->options) {
        const char *text = spell_at_least_zero(region, option);
        if (!text)
            return false;
        g_ptr_array_add(texts, (char *)text);
        condition->reads_memory |= spell_reads_memory(region, option);
    }
    condition->text = arena_join(region->arena, " || ", texts);
    condition->is_choice = texts->len > 1;
    return true;
}

static bool spell_outcome(Region *region, const Guard *guard, Condition *condition)
{
    Comparison test;
    condition->text = spell_test(region, guard->test, guard->holds);
    if (!condition->text || !node_compares(guard->test, guard->holds, &test))
        return false;
    condition->reads_memory = spell_reads_memory(region, region_value(region, test.left)) ||
                              spell_reads_memory(region, region_value(region, test.right));
    return true;
}

/* Whether C can compare the two ranges as they stand: their ends count whole elements of one type. */
static bool need_no_casts(Region *region, const Guard *guard)
{
    const Variable *variables[2];
    for (int i = 0; i < 2; i++) {
        variables[i] = spell_base_variable(region, guard->bases[i]);
        if (!variables[i] || variables[i]->rank || variables[i]->is_vla || variables[i]->is_reference ||
            variables[i]->element_size <= 1)
            return false;
        const Poly *size = poly_constant(region->arena, variables[i]->element_size);
        if (!poly_divide(region->arena, guard->ranges[i].low, size) ||
            !poly_divide(region->arena, guard->ranges[i].high, size))
            return false;
    }
    return source_have_same_elements(region->statement, variables[0], variables[1]);
}

static bool spell_ranges(Region *region, const Guard *guard, Condition *condition)
{
    Arena *arena = region->arena;
    const char *low[2], *high[2], *start[2];
    const char *(*spell)(Region *, const Base *, const Poly *) =
        need_no_casts(region, guard) ? spell_pointer : spell_address;
    for (int i = 0; i < 2; i++) {
        const Base *base = guard->bases[i];
        low[i] = spell(region, base, guard->ranges[i].low);
        high[i] = spell(region, base, guard->ranges[i].high);
        start[i] = spell(region, base, poly_constant(arena, 0));
        if (!low[i] || !high[i] || !start[i])
            return false;
        condition->ranges[i] = (RangeText){spell_pointer(region, base, guard->ranges[i].low),
                                           spell_pointer(region, base, guard->ranges[i].high), base->written};
        condition->reads_memory |= spell_reads_memory(region, poly_atom(arena, base->atom)) ||
                                   spell_reads_memory(region, guard->ranges[i].low) ||
                                   spell_reads_memory(region, guard->ranges[i].high);
    }
    condition->text = arena_printf(arena, "%s <= %s || %s <= %s", high[0], low[1], high[1], low[0]);
    if (guard->allows_same_start)
        condition->text = arena_printf(arena, "%s == %s || %s", start[0], start[1], condition->text);
    condition->is_choice = true;
    condition->allows_equal_ranges =
        guard->allows_same_start && poly_equal(guard->ranges[0].low, guard->ranges[1].low);
    return true;
}

static bool spell_table(Region *region, const Guard *guard, Condition *condition)
{
    return spell_inspection(region, guard->inspection, condition);
}

Condition *spell_guard(Arena *arena, Region *region, const Guard *guard)
{
    static bool (*const spellers[])(Region *, const Guard *, Condition *) = {[GUARD_SIGN] = spell_signs,
                                                                             [GUARD_TEST] = spell_outcome,
                                                                             [GUARD_APART] = spell_ranges,
                                                                             [GUARD_TABLE] = spell_table};
    Condition *condition = ARENA_NEW(arena, Condition);
    if (!spellers[guard->kind](region, guard, condition))
        return NULL;
    condition->text = arena_strdup(arena, condition->text);
    if (guard->kind == GUARD_TABLE)
        condition->inspector.name = arena_strdup(arena, condition->inspector.name);
    for (int i = 0; i < 2 && guard->kind == GUARD_APART; i++) {
        condition->ranges[i].low = arena_strdup(arena, condition->ranges[i].low);
        condition->ranges[i].high = arena_strdup(arena, condition->ranges[i].high);
    }
    return condition;
}
