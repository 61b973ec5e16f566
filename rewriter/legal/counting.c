/* OpenMP converts the bound to the counter's type, reads != as < or >, and computes
 *
 *     (bound - start + step - 1) / step
 *
 * in that type. C compares in the common type, lets an unsigned counter wrap around, and never forms that
 * distance. The rules here say where the two agree. */
#include "legal/counting.h"

#include "base/each.h"
#include "facts/wrap.h"
#include "source/copying.h"
#include "spell/numbers.h"
#include "spell/spell.h"

/* Up to these steps, only a loop of more than 10^8 iterations (10^13 in 64 bits) can span its type. */
enum { SHORT_STEP = 16, SHORT_STEP_OF_64_BITS = 1 << 20 };

Type counting_common_type(Type a, Type b)
{
    static const Type promoted = {TYPE_SIGNED, 32};
    if (!type_is_whole(a) || !type_is_whole(b))
        return (Type){TYPE_OTHER, 0};
    a = a.bits < 32 ? promoted : a;
    b = b.bits < 32 ? promoted : b;
    if (a.bits != b.bits)
        return a.bits > b.bits ? a : b;
    return a.kind == TYPE_UNSIGNED ? a : b;
}

static int value_bits(Type type)
{
    return type.bits - (type.kind == TYPE_SIGNED);
}

const Poly *counting_as_profiled(Region *region, const Poly *value)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        const Macro *macro = atom->kind == ATOM_NODE ? atom->node->macro : NULL;
        if (macro && macro->value > 1 && routines_trust_sign(region->routine->routines, macro))
            value = poly_substitute(region->arena, value, atom, poly_constant(region->arena, macro->value));
    }
    return value;
}

static bool is_at_least(Region *region, const Poly *value, gint64 least)
{
    Constraints facts = region_facts(region, region_entry(region).block);
    if (value)
        region_bound_atoms(region, facts, value);
    return prover_implies(region->arena, facts, poly_plus(region->arena, value, -least));
}

/* The values that the condition lets pass go from `first` to `last`. */
typedef struct {
    Region *region;
    const Header *header;
    Type type;
    const Poly *first, *last, *margin;
} Walk;

/* A loop that is entered, and that ends, has a bound which fits its counter. */
static bool needs_entry(const Walk *walk, Type bound)
{
    gint64 last;
    if (walk->header->relation == RELATION_UNEQUAL)
        return false;
    if (walk->type.kind == TYPE_SIGNED && walk->header->compared.kind == TYPE_UNSIGNED &&
        !is_at_least(walk->region, walk->first, 0))
        return true;
    if (poly_is_constant(walk->last, &last) && last >= -1 && last < G_MAXINT8)
        return last < 0 && walk->type.kind == TYPE_UNSIGNED;
    if (!walk->header->rises)
        return walk->header->compared.bits > walk->type.bits && value_bits(bound) > value_bits(walk->type);
    bool can_be_less = bound.kind == TYPE_SIGNED && walk->header->compared.bits > walk->type.bits &&
                       (bound.bits > walk->type.bits || walk->type.kind == TYPE_UNSIGNED);
    return can_be_less && !is_at_least(walk->region, walk->last, -1);
}

/* An unsigned counter may come to its bound from the other side. */
static bool may_wrap_to_bound(const Walk *walk)
{
    gint64 end;
    if (walk->header->relation != RELATION_UNEQUAL || walk->type.kind != TYPE_UNSIGNED)
        return false;
    if (!walk->header->rises)
        return !poly_is_constant(walk->last, &end) || end != 1;
    return !poly_is_constant(walk->first, &end) || end < 0 || (end > 0 && walk->type.bits < 64);
}

static bool distance_fits(const Walk *walk)
{
    const Header *header = walk->header;
    const Poly *low = header->rises ? walk->first : walk->last;
    gint64 stride = header->stride, constant;
    if (walk->type.bits >= 64)
        return stride && (stride <= SHORT_STEP_OF_64_BITS || poly_is_constant(walk->margin, NULL));
    gint64 most = (G_GINT64_CONSTANT(1) << value_bits(walk->type)) - 1;
    if (!stride || poly_is_constant(walk->margin, &constant))
        return stride && constant + stride <= most;
    if (stride == 1 && walk->type.bits == 32)
        return !poly_is_constant(low, &constant) || constant > -most / 2;
    if (walk->type.kind == TYPE_SIGNED && !is_at_least(walk->region, low, header->rises ? 0 : -1))
        return false;
    /* The counter's own last step does not overflow, which leaves room for the rounding in these cases. */
    bool is_aligned = !(stride & (stride - 1)) && !walk->first->count;
    return stride <= SHORT_STEP ||
           (header->rises && (is_aligned || is_at_least(walk->region, walk->first, stride - 1)));
}

/* An element that the counter picks would lie outside its array once the counter had wrapped. */
static bool picks_elements(Region *region, const Poly *step)
{
    Arena *arena = region->arena;
    const Atom *counter = region_counter(region, region->loop);
    EACH (Access, access, region->accesses) {
        const Poly *offset = access->offset, *size = access->size;
        for (const Base *base = access->base; base && offset; offset = base->place, base = base->parent) {
            const Poly *stride = poly_coefficient(arena, offset, counter);
            if (stride && stride->count && poly_divide(arena, stride, poly_multiply(arena, step, size)))
                return true;
            size = poly_constant(arena, sizeof(void *));
        }
    }
    return false;
}

/* Whether the step after the last iteration still leads to a value of the counter's type. */
static bool ends_in_range(Region *region, const Count *count, Type type)
{
    Arena *arena = region->arena;
    const Atom *counter = region_counter(region, region->loop);
    Comparison test;
    node_compares(count->branch->in[0],
                  routine_loop_holds(region->loop, count->branch->block->successors->pdata[0]), &test);
    const Poly *low = region_value(region, test.op <= OP_AT_MOST ? test.left : test.right),
               *high = region_value(region, test.op <= OP_AT_MOST ? test.right : test.left);
    bool rises = poly_has(low, counter);
    const Poly *first = poly_substitute(arena, rises ? low : high, counter, poly_constant(arena, 0));
    const Poly *trips = poly_is_constant(count->margin, NULL) ? region_trips(region, region->loop) : NULL;
    const Poly *way =
        trips ? poly_multiply(arena, trips, count->step) : poly_add(arena, count->margin, count->step);
    gint64 end, most = type.bits < 64 ? G_MAXUINT32 : G_MAXINT64;
    if (!rises)
        return test.op == OP_UNEQUAL || is_at_least(region, poly_subtract(arena, first, way), 0);
    return test.op == OP_UNEQUAL ||
           (poly_is_constant(counting_as_profiled(region, poly_add(arena, first, way)), &end) && end >= 0 &&
            end <= most);
}

static bool may_take_laps(Region *region, const Count *count, Type type)
{
    return wrap_allows_laps(count->step, type) && !picks_elements(region, count->step) &&
           !ends_in_range(region, count, type);
}

Counting counting_of(Region *region, const Header *header, Type bound)
{
    const Variable *counter = header->counter;
    Count count;
    if (!type_is_whole(counter->type))
        return header->stride ? COUNTING_RIGHT : COUNTING_IF_ENTERED;
    const Node *start = routine_value_at(region->routine, routine_object(region->routine, counter), 0,
                                         counter->type, region_entry(region));
    if (!start || bound.kind == TYPE_REAL || !region_count(region, region->loop, &count))
        return COUNTING_WRONG;
    Walk walk = {region, header, counter->type, region_value(region, start), NULL, count.margin};
    walk.last = (header->rises ? poly_add : poly_subtract)(region->arena, walk.first, count.margin);
    walk.margin = counting_as_profiled(region, walk.margin);
    if (may_wrap_to_bound(&walk) || !distance_fits(&walk) || may_take_laps(region, &count, counter->type))
        return COUNTING_WRONG;
    return needs_entry(&walk, bound) ? COUNTING_IF_ENTERED : COUNTING_RIGHT;
}

/* ---- Turns ---- */

/* An unsigned difference is right as it is, and so is a signed one from an end that is not negative. */
static Type distance_type(Region *region, const Header *header, const Count *count)
{
    const Node *branch = count->branch;
    Comparison test;
    node_compares(branch->in[0], routine_loop_holds(region->loop, branch->block->successors->pdata[0]),
                  &test);
    Type type = header->compared.bits ? header->compared : test.left->type;
    const Poly *low =
        poly_substitute(region->arena, region_value(region, test.op <= OP_AT_MOST ? test.left : test.right),
                        region_counter(region, region->loop), poly_constant(region->arena, 0));
    gint64 step = header->turns.step;
    if (type.kind != TYPE_SIGNED || (test.op != OP_UNEQUAL && is_at_least(region, low, 0)) ||
        (type.bits >= 64 && step && step <= SHORT_STEP_OF_64_BITS))
        return (Type){TYPE_OTHER, 0};
    return (Type){type.bits < 64 ? TYPE_SIGNED : TYPE_UNSIGNED, 64};
}

static bool moves(const Region *region, const Expression *expression)
{
    EACH (Expression, operand, expression->operands)
        if (moves(region, operand))
            return true;
    return !*expression->operator&& expression->name && header_written_variable(region, expression->name);
}

static gint64 unit_of(const Variable *variable)
{
    return variable->type.kind == TYPE_POINTER ? MAX(variable->element_size, 1) : 1;
}

static const Poly *gain_of_variable(Region *region, const Variable *variable)
{
    const Node *phi = routine_value_at(region->routine, routine_object(region->routine, variable), 0,
                                       variable->type, (Point){region->loop->header, 0});
    return poly_divide(region->arena, phi ? region_step(region, phi) : NULL,
                       poly_constant(region->arena, unit_of(variable)));
}

/* What an expression gains in each pass, in the units in which a difference of two such counts; or NULL. */
static const Poly *gain_of(Region *region, const Expression *expression)
{
    Arena *arena = region->arena;
    if (!expression || !moves(region, expression))
        return poly_constant(arena, 0);
    const char *operator= expression->operator;
    guint count = expression->operands->len;
    if (!count) {
        /* The name of an array stands for its address, whatever happens to its elements. */
        const Variable *variable = header_written_variable(region, expression->name);
        bool is_array = variable->is_vla || (variable->rank && variable->type.kind != TYPE_POINTER);
        return is_array ? poly_constant(arena, 0) : gain_of_variable(region, variable);
    }
    const Expression *first = expression->operands->pdata[0], *last = expression->operands->pdata[count - 1];
    if (g_str_equal(operator, "()"))
        return gain_of(region, last);
    if (g_str_equal(operator, "cast") && source_unit(last) && source_unit(expression))
        return poly_divide(arena, poly_scale(arena, gain_of(region, last), source_unit(last)),
                           poly_constant(arena, source_unit(expression)));
    if (g_str_equal(operator, "&") && count == 1 && g_str_equal(last->operator, "[]"))
        return poly_add(arena, gain_of(region, last->operands->pdata[0]),
                        gain_of(region, last->operands->pdata[1]));
    if (count != 2 || expression->overloaded || (!g_str_equal(operator, "+") && !g_str_equal(operator, "-")))
        return NULL;
    return (*operator== '+' ? poly_add : poly_subtract)(arena, gain_of(region, first), gain_of(region, last));
}

static bool only_scales(const Region *region, const Expression *expression)
{
    static const char *const scaling[] = {"", "()", "cast", "+", "-", "*", "<<", NULL};
    if (!expression || !moves(region, expression))
        return true;
    EACH (Expression, operand, expression->operands)
        if (!only_scales(region, operand))
            return false;
    return g_strv_contains(scaling, expression->operator) && source_number_type(expression).bits;
}

/* The step by which the ends approach each other as they are written. The compiled test may count in other
 * units: in bytes, or with a factor cancelled. */
static const Poly *written_step(Region *region, const Header *header, const Count *count,
                                const Variable *moving)
{
    Arena *arena = region->arena;
    const Expression *low = header->low.expression, *high = header->high.expression;
    if (low && high && source_unit(low) && source_unit(high) && source_unit(low) != source_unit(high))
        return NULL;
    const Poly *compiled = poly_divide(arena, count->step, poly_constant(arena, unit_of(moving)));
    const Poly *written = poly_subtract(arena, gain_of(region, low), gain_of(region, high));
    const Poly *own = gain_of_variable(region, moving);
    if (written)
        return poly_is_constant(written, NULL) || poly_equal(written, compiled) ? written : NULL;
    bool is_cancelled = poly_equal(own, compiled) || poly_equal(poly_scale(arena, own, -1), compiled);
    return !is_cancelled && only_scales(region, low) && only_scales(region, high) ? compiled : NULL;
}

bool counting_turns(Arena *arena, Region *region, Header *header, const Variable *moving)
{
    Turns *turns = &header->turns;
    Count count;
    if (!region_count(region, region->loop, &count))
        return false;
    const Poly *step = written_step(region, header, &count, moving);
    if (!step)
        return false;
    bool is_constant = poly_is_constant(step, &turns->step);
    turns->distance = distance_type(region, header, &count);
    turns->has_laps = may_take_laps(region, &count, moving->type);
    if (turns->has_laps && turns->test_effect)
        return false;
    spell_note_numbers(region, is_constant && turns->step > 1 ? step : NULL);
    if (is_constant)
        return turns->step > 0;
    const char *text = spell_value(region, step);
    turns->step_text = text ? arena_strdup(arena, text) : NULL;
    if (moving->type.kind != TYPE_UNSIGNED || !header_mentions(header->low.expression, moving) ||
        is_at_least(region, step, 1))
        return text != NULL;
    turns->reverse_bits = moving->type.bits;
    return text && !source_bare(header->low.expression)->operands->len;
}
