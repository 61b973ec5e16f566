/* A polynomial is first rewritten over names that are in scope, and then printed. */
#include "spell/spell.h"

#include "base/each.h"
#include "source/objects.h"
#include "base/limits.h"
#include "facts/control.h"
#include "facts/presence.h"
#include "facts/wrap.h"
#include "routine/names.h"
#include "spell/capture.h"
#include "spell/numbers.h"
#include "spell/sum.h"

/* What a piece of C means at the region's start. */
typedef struct {
    const Poly *value;
    const Variable *variable; /* or NULL */
    Atom *name;
} Name;

static Name *add_name(Region *region, const Poly *value, const Variable *variable, const char *text,
                      Type type)
{
    Name *name = ARENA_NEW(region->arena, Name);
    *name = (Name){value, variable, region_new_atom(region, ATOM_NAME, DEPTH_FIXED)};
    name->name->text = text;
    name->name->type = type;
    g_ptr_array_add(region->names, name);
    return name;
}

/* The text stands before the statement, and so before the start of a `for`. */
static bool is_set_by_header(Region *region, const Object *object)
{
    EACH (Node, access, region->loop ? object->accesses : NULL)
        if (access->op == OP_STORE && !region_holds(region, access) &&
            region_span_holds(region, region->statement->span, access))
            return true;
    return false;
}

static GPtrArray *names_of(Region *region)
{
    if (region->names)
        return region->names;
    region->names = arena_list(region->arena);
    EACH (Object, object, region->routine->objects) {
        const Variable *variable = object->variable;
        if (!variable || !variable->name || !variable->type.bits || variable->is_reference ||
            (object->frame && object->frame->parent) || is_set_by_header(region, object))
            continue;
        const Node *value =
            routine_value_at(region->routine, object, 0, variable->type, region_entry(region));
        bool is_unset = value && value->op == OP_CONTENT && !value->count && !variable->is_static;
        if (value && !is_unset && !node_is_integer(value, NULL))
            add_name(region, region_value(region, value), variable, variable->name, variable->type);
    }
    return region->names;
}

static bool is_in_scope(const Region *region, const Variable *variable)
{
    return !variable || (variable->name &&
                         (strcmp(variable->name, "this") == 0 || source_sees(region->statement, variable)));
}

/* `element_size` picks among pointers of several types; 0 takes any. */
static Name *name_for(Region *region, const Poly *value, gint64 element_size)
{
    EACH (Name, name, names_of(region))
        if (poly_equal(name->value, value) && is_in_scope(region, name->variable) &&
            (!element_size || (name->variable && name->variable->element_size == element_size)))
            return name;
    return NULL;
}

const char *spell_operand(Arena *arena, const char *text)
{
    bool is_simple = text && !strpbrk(text, " (") && *text != '-' && *text != '*';
    return !text || is_simple ? text : arena_printf(arena, "(%s)", text);
}

const char *spell_number_type(Type type)
{
    static const struct {
        Type type;
        const char *name;
    } names[] = {{{TYPE_SIGNED, 8}, "signed char"}, {{TYPE_UNSIGNED, 8}, "unsigned char"},
                 {{TYPE_SIGNED, 16}, "short"},      {{TYPE_UNSIGNED, 16}, "unsigned short"},
                 {{TYPE_SIGNED, 32}, "int"},        {{TYPE_UNSIGNED, 32}, "unsigned"},
                 {{TYPE_SIGNED, 64}, "long"},       {{TYPE_UNSIGNED, 64}, "unsigned long"},
                 {{TYPE_REAL, 32}, "float"},        {{TYPE_REAL, 64}, "double"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].type.kind == type.kind && names[i].type.bits == type.bits)
            return names[i].name;
    return NULL;
}

static const char *value_text(Region *region, const Poly *value, int budget);

/* ---- Loads ---- */

bool spell_can_hoist(Region *region, const Node *load)
{
    Count count;
    EACH (Node, branch, region_holds(region, load) ? control_branches_of(region, load) : NULL)
        if (load->op == OP_STORE) {
            /* An accumulator exists unless a test that is the same in all passes says otherwise. */
            if (branch->count && region_is_fixed(region, branch->in[0]))
                return false;
        } else if (!branch->block->loop || !region_count(region, branch->block->loop, &count) ||
                   count.branch != branch)
            return false;
    return true;
}

static const char *lvalue_text(Region *region, const Node *load, int budget);

/* The struct or pointer that a reference starts from, with the operator that leads to a member. */
static const char *holder_text(Region *region, const Node *load, int budget)
{
    const Node *origin = node_source(load->origin);
    const Operand *pointer = load->reference->pointer;
    const Variable *spelled = pointer && pointer->value ? pointer->value->variable : NULL;
    if (origin->op == OP_ADDRESS) {
        const Variable *variable = origin->object->variable;
        bool fits =
            variable && !variable->rank && (!pointer || (spelled && spelled->element_size == variable->size));
        return fits && is_in_scope(region, variable) ? arena_printf(region->arena, "%s.", variable->name)
                                                     : NULL;
    }
    if (spelled && spelled->is_reference && !load->frame->parent && is_in_scope(region, spelled))
        return arena_printf(region->arena, "%s.", spelled->name);
    const Name *name = spelled && spelled->name
                           ? name_for(region, region_value(region, origin), spelled->element_size)
                           : NULL;
    const char *text = name ? name->name->text : NULL;
    if (!name && origin->op == OP_LOAD && !(spelled && spelled->name))
        text = spell_operand(region->arena, lvalue_text(region, origin, budget - 1));
    return text ? arena_printf(region->arena, "%s->", text) : NULL;
}

/* The variable that is the object at an address, or refers to it; or NULL. */
static const Variable *object_at(Region *region, const Atom *address)
{
    const Node *result = region->routine->result_place;
    if (result && address->node == result)
        return region->routine->function->result->name ? source_returned_variable(region->statement) : NULL;
    if (address->kind == ATOM_ADDRESS) {
        const Object *object = address->node->object;
        return object->frame && object->frame->parent ? NULL : object->variable;
    }
    EACH (Object, object, region->routine->objects) {
        const Variable *variable = object->frame && !object->frame->parent ? object->variable : NULL;
        const Node *value =
            variable && variable->is_reference && !is_set_by_header(region, object)
                ? routine_value_at(region->routine, object, 0, variable->type, region_entry(region))
                : NULL;
        if (value && poly_as_atom(region_value(region, value)) == address && is_in_scope(region, variable))
            return variable;
    }
    return NULL;
}

/* Whether another function of the class loads a member of the very object that the routine's works on. */
static bool is_own_member(Region *region, const Node *load)
{
    const Routine *routine = region->routine;
    const Node *object = node_source(load->origin);
    if (object->op != OP_PARAMETER || object->integer || load->reference->step_count != 1 ||
        load->reference->is_bit_field || !load->frame->function->parameter_count ||
        node_source(load->frame->parameters[0]) != object)
        return false;
    const Definition *other = source_definition(routine->routines->sources, load->frame->function, NULL);
    return other &&
           source_are_of_one_class(region->statement->definition, other, load->reference->steps[0].field);
}

/* A number that a member function loads, as the class shows it to others: `image.width` or `image.width()`.
 */
static const char *public_text(Region *region, const Node *load)
{
    const Poly *address = region_value(region, load->in[IN_ADDRESS]);
    const Atom *start = region_pointer(address);
    const Variable *variable = start && !load->value ? object_at(region, start) : NULL;
    const char *field = load->reference->steps[load->reference->step_count - 1].field;
    gint64 offset;
    if (field && !variable && is_own_member(region, load))
        return arena_printf(region->arena, "this->%s", field);
    if (!variable || !field || !is_in_scope(region, variable) || load->reference->is_bit_field ||
        !poly_differs_by_constant(address, poly_atom(region->arena, start), &offset))
        return NULL;
    const char *member = source_public_member(region->statement, variable, field, offset, load->type);
    return member ? arena_printf(region->arena, "%s.%s", variable->name, member) : NULL;
}

/* Another unit may hide the struct, and a class its members. */
static const char *member_text(Region *region, const Node *load, int budget)
{
    const Function *function = load->frame->function, *own = region->routine->function;
    if (function->unit != own->unit || (function != own && own->unit->cxx))
        return own->unit->cxx && load->op == OP_LOAD && load->type.kind != TYPE_POINTER
                   ? public_text(region, load)
                   : NULL;
    const char *text = holder_text(region, load, budget);
    for (int i = 0; text && i < load->reference->step_count; i++) {
        const Step *step = &load->reference->steps[i];
        if (step->index && i && step->index->kind == OPERAND_INTEGER)
            text = arena_printf(region->arena, "%s[%" G_GINT64_FORMAT "]", text, step->index->integer);
        else
            text =
                step->field ? arena_printf(region->arena, "%s%s%s", text, i ? "." : "", step->field) : NULL;
    }
    return text;
}

static const char *element_text(Region *region, const Node *load, int budget)
{
    Arena *arena = region->arena;
    const Poly *address = region_value(region, load->in[IN_ADDRESS]);
    const Atom *pointer = region_pointer(address);
    if (!pointer)
        return NULL;
    gint64 size = load->reference->size;
    const Variable *variable = pointer->kind == ATOM_ADDRESS ? pointer->node->object->variable : NULL;
    const Name *name = variable ? NULL : name_for(region, poly_atom(arena, pointer), size);
    variable = name ? name->variable : variable;
    const char *start =
        !variable && pointer->node ? spell_captured_pointer(region, pointer->node, size) : NULL;
    if (!start && (!variable || !is_in_scope(region, variable)))
        return NULL;
    if (!start && !name && !variable->rank)
        return variable->type.bits == load->type.bits && variable->type.kind == load->type.kind
                   ? variable->name
                   : NULL;
    const Poly *index = poly_divide(arena, poly_subtract(arena, address, poly_atom(arena, pointer)),
                                    poly_constant(arena, size));
    start = start || variable->element_size != size ? start : variable->name;
    const char *text = index && start ? value_text(region, index, budget - 1) : NULL;
    return text && spell_can_hoist(region, load) ? arena_printf(arena, "%s[%s]", start, text) : NULL;
}

static const char *place_text_of(Region *region, const Node *access, int budget)
{
    const char *captured = spell_captured(region, access);
    if (captured)
        return captured;
    for (int i = 0; i < access->reference->step_count; i++)
        if (access->reference->steps[i].field)
            return access->object || spell_can_hoist(region, access) ? member_text(region, access, budget)
                                                                     : NULL;
    return element_text(region, access, budget);
}

const char *spell_lvalue(Region *region, const Node *access)
{
    return access->reference ? place_text_of(region, access, limit(LIMIT_SPELLING_DEPTH)) : NULL;
}

static const char *lvalue_text(Region *region, const Node *load, int budget)
{
    const Atom *atom = poly_as_atom(region_value(region, load));
    bool is_steady = atom && ((atom->kind == ATOM_LOAD && atom->depth == DEPTH_FIXED) || load->value);
    return budget > 0 && load->reference && is_steady ? place_text_of(region, load, budget) : NULL;
}

/* A member or element whose value the routine knows, and that the region leaves alone. */
static const char *known_load_text(Region *region, const Poly *value, int budget)
{
    EACH (Access, access, region->accesses) {
        const Node *load = access->node;
        if (access->writes || !load->value || !load->reference ||
            !poly_equal(region_value(region, load), value))
            continue;
        const Node *before =
            routine_value_at(region->routine, load->object, load->integer, load->type, region_entry(region));
        const char *text =
            before && node_source(before) == node_source(load) ? lvalue_text(region, load, budget) : NULL;
        if (text)
            return text;
    }
    return NULL;
}

/* An atom has the first load from its place, and the function's own text may have another. */
static const char *own_load_text(Region *region, const Atom *atom, int budget)
{
    EACH (Access, access, atom->node->frame->parent ? region->accesses : NULL) {
        const Node *load = access->node;
        const char *text = !access->writes && !load->frame->parent && !load->value &&
                                   poly_as_atom(region_value(region, load)) == atom
                               ? lvalue_text(region, load, budget)
                               : NULL;
        if (text)
            return text;
    }
    return NULL;
}

static bool is_sure_to_exist(Region *region, Access *load)
{
    const Atom *start = load->base->atom;
    const Name *name = name_for(region, poly_atom(region->arena, start), 0);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, load);
    return (name && g_strcmp0(name->name->text, "this") == 0) || object_at(region, start) ||
           spell_captured(region, load->node) || presence_of(region, alone) != PRESENCE_UNKNOWN;
}

/* That the inner loops around a load have an iteration: "" if it needs none, and NULL if that has no text. */
static const char *entry_text(Region *region, const Node *load, int budget)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (const RoutineLoop *loop = load->block->loop; loop && loop != region->loop;
         loop = loop->preheader->loop) {
        Count count;
        if (!region_count(region, loop, &count))
            return NULL;
        if (routine_dominates(load->block, count.branch->block) ||
            prover_implies(arena, region_facts(region, region_entry(region).block), count.margin))
            continue;
        const char *text = value_text(region, poly_plus(arena, count.margin, 1), budget - 1);
        if (!text)
            return NULL;
        g_ptr_array_insert(tests, 0, (char *)arena_printf(arena, "%s > 0", text));
    }
    return arena_join(arena, " && ", tests);
}

static bool follows_other(const GPtrArray *loads, const Node *load)
{
    EACH (Node, other, loads)
        if (other != load && node_dominates(other, load))
            return true;
    return false;
}

/* A pointer that only inner loops follow may be null where these have no iteration. Nothing uses the value
 * then, so any will do. */
static const char *behind_entries(Region *region, const Atom *atom, const char *text, int budget)
{
    Arena *arena = region->arena;
    g_autoptr(GPtrArray) loads = g_ptr_array_new(), ways = g_ptr_array_new();
    EACH (Access, access, region->loop ? region->accesses : NULL) {
        if (access->writes || !access->node->reference ||
            poly_as_atom(region_value(region, access->node)) != atom)
            continue;
        if (is_sure_to_exist(region, access))
            return text;
        g_ptr_array_add(loads, (Node *)access->node);
    }
    EACH (Node, load, loads) {
        if (follows_other(loads, load))
            continue;
        const char *way = entry_text(region, load, budget);
        if (!way || (!*way && !spell_can_hoist(region, load)))
            return NULL;
        if (!*way)
            return text;
        if (!g_ptr_array_find_with_equal_func(ways, way, g_str_equal, NULL))
            g_ptr_array_add(ways, (char *)way);
    }
    const char *test = arena_join(arena, ") || (", ways);
    return ways->len ? arena_printf(arena, ways->len > 1 ? "((%s) ? %s : 0)" : "(%s ? %s : 0)", test, text)
                     : text;
}

/* ---- Atoms ---- */

static const char *order_text(Region *region, const Atom *atom, int budget);

static const char *operation_text(Region *region, const Atom *atom, int budget)
{
    Arena *arena = region->arena;
    if (atom->kind == ATOM_MIN || atom->kind == ATOM_MAX)
        return order_text(region, atom, budget - 1);
    const char *a = value_text(region, atom->a, budget - 1), *b = value_text(region, atom->b, budget - 1);
    gint64 power;
    if (!a || !b)
        return NULL;
    if (atom->kind == ATOM_CUT)
        return arena_printf(arena, "(%s)%s", spell_number_type(atom->type), spell_operand(arena, a));
    if (atom->floors && poly_is_constant(atom->b, &power))
        return arena_printf(arena, "(%s >> %d)", spell_operand(arena, a), g_bit_nth_msf((gulong)power, -1));
    if (!poly_is_constant(atom->b, NULL) || atom->type.kind == TYPE_UNSIGNED)
        return NULL;
    return arena_printf(arena, "(%s %c %s)", spell_operand(arena, a), atom->kind == ATOM_QUOTIENT ? '/' : '%',
                        b);
}

static const char *node_text(Region *region, const Node *node, int budget)
{
    gint64 mask;
    if (node->macro)
        return source_sees_macro(region->statement, node->macro) ? node->macro->text : NULL;
    if (node->op == OP_REAL)
        return node->real - node->real == 0 ? arena_printf(region->arena, "%.17g", node->real) : NULL;
    if (node->op != OP_AND || !node_is_integer(node->in[1], &mask) || mask < 0)
        return NULL;
    const char *flags =
        spell_operand(region->arena, value_text(region, region_value(region, node->in[0]), budget - 1));
    return flags ? arena_printf(region->arena, "(%s & %" G_GINT64_FORMAT ")", flags, mask) : NULL;
}

static const Name *atom_name(Region *region, const Atom *atom, int budget)
{
    const Poly *value = poly_atom(region->arena, atom);
    const Name *name = name_for(region, value, 0);
    if (name || budget <= 0 || atom->depth > DEPTH_FIXED)
        return name;
    const char *text = atom->kind == ATOM_LOAD   ? lvalue_text(region, atom->node, budget)
                       : atom->b                 ? operation_text(region, atom, budget)
                       : atom->kind == ATOM_NODE ? node_text(region, atom->node, budget)
                                                 : NULL;
    text = text || atom->kind != ATOM_LOAD ? text : own_load_text(region, atom, budget);
    text = text && atom->kind == ATOM_LOAD ? behind_entries(region, atom, text, budget) : text;
    text = text ? text : known_load_text(region, value, budget);
    return text ? add_name(region, value, NULL, text, atom->type) : NULL;
}

static const Poly *over_names(Region *region, const Poly *value, int budget);

/* The pointer or array variable that names the start of a block; or NULL. */
static const Variable *block_variable(Region *region, const Atom *start)
{
    const Name *name = name_for(region, poly_atom(region->arena, start), 0);
    const Variable *array = !name && start->kind == ATOM_ADDRESS ? object_at(region, start) : NULL;
    return name ? name->variable : array && array->rank && is_in_scope(region, array) ? array : NULL;
}

/* After `level = pool + offset`, the distance of the two pointers still tells that offset. NULL for others.
 */
static const Name *distance_name(Region *region, const Name *pointer)
{
    Arena *arena = region->arena;
    const Atom *start = region_pointer(pointer->value);
    gint64 size = pointer->variable->element_size;
    const Variable *block = start && size > 1 ? block_variable(region, start) : NULL;
    const Poly *bytes = block ? poly_subtract(arena, pointer->value, poly_atom(arena, start)) : NULL;
    const Poly *distance =
        bytes && bytes->count ? poly_divide(arena, bytes, poly_constant(arena, size)) : NULL;
    const Name *known = distance ? name_for(region, distance, 0) : NULL;
    if (known || !distance)
        return known;
    const char *text = arena_printf(arena, "(((const char *)%1$s - (const char *)%2$s) / (long)sizeof *%1$s)",
                                    pointer->variable->name, block->name);
    return add_name(region, distance, NULL, text, (Type){TYPE_SIGNED, 64});
}

/* An atom with no name of its own may be part of a variable's value, as a counter of iterations is. */
static const Poly *solve_by(Region *region, const Poly *value, const Atom *atom, const Name *name, int budget)
{
    Arena *arena = region->arena;
    const Poly *unit = name ? poly_coefficient(arena, name->value, atom) : NULL;
    const Poly *times =
        unit && unit->count ? poly_divide(arena, poly_coefficient(arena, value, atom), unit) : NULL;
    if (!times)
        return NULL;
    const Poly *nothing = poly_subtract(arena, poly_atom(arena, name->name), name->value);
    return over_names(region, poly_add(arena, value, poly_multiply(arena, times, nothing)), budget - 1);
}

/* Numbers read better than distances, so they come first. */
static const Poly *solve_for(Region *region, const Poly *value, const Atom *atom, int budget)
{
    for (int pointers = 0; pointers < 2 && budget > 0; pointers++)
        EACH (Name, name, names_of(region)) {
            if (!name->variable || (name->variable->type.kind == TYPE_POINTER) != pointers ||
                !poly_has(name->value, atom) || !is_in_scope(region, name->variable))
                continue;
            const Poly *solved =
                solve_by(region, value, atom, pointers ? distance_name(region, name) : name, budget);
            if (solved)
                return solved;
        }
    return NULL;
}

static const Poly *over_names(Region *region, const Poly *value, int budget)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms)
        if (atom->kind != ATOM_NAME && !atom_name(region, atom, budget))
            return solve_for(region, value, atom, budget / 2);
    EACH (Atom, atom, atoms)
        if (atom->kind != ATOM_NAME)
            value = poly_substitute(region->arena, value, atom,
                                    poly_atom(region->arena, atom_name(region, atom, budget)->name));
    return spell_note_numbers(region, value);
}

/* ---- Texts ---- */

static const char *value_text(Region *region, const Poly *value, int budget)
{
    const Name *name = value ? name_for(region, value, 0) : NULL;
    if (name)
        return name->name->text;
    value = over_names(region, value, budget);
    if (!value || (sum_has_pointer(value) && !poly_as_atom(value)))
        return NULL;
    bool subtracts = sum_of_sign(region->arena, value, -1)->count || poly_constant_term(value) < 0;
    return sum_text(region->arena, value, subtracts || sum_mixes_signs(value));
}

/* Both sides are signed, or neither is. An unsigned one that may have wrapped has no such text. */
static const char *order_text(Region *region, const Atom *atom, int budget)
{
    Arena *arena = region->arena;
    const Poly *a = over_names(region, atom->a, budget), *b = over_names(region, atom->b, budget);
    if (!a || !b || sum_has_pointer(a) || sum_has_pointer(b) || atom->type.kind == TYPE_UNSIGNED)
        return NULL;
    bool as_signed =
        wrap_subtracts(a, true) || wrap_subtracts(b, true) || sum_mixes_signs(poly_add(arena, a, b));
    const char *first = sum_text(arena, a, as_signed), *second = sum_text(arena, b, as_signed);
    const char *text = arena_printf(arena, "(%s %c %s ? %s : %s)", first, atom->kind == ATOM_MIN ? '<' : '>',
                                    second, first, second);
    bool is_unsigned = false;
    for (const Poly *side = a; side && !as_signed; side = side == b ? NULL : b)
        is_unsigned |=
            side->count && side->terms[0].degree && side->terms[0].atoms[0]->type.kind == TYPE_UNSIGNED;
    return is_unsigned ? arena_printf(arena, "(long)%s", text) : text;
}

const char *spell_value(Region *region, const Poly *value)
{
    return value_text(region, value, limit(LIMIT_SPELLING_DEPTH));
}

const char *spell_wide_value(Region *region, const Poly *value)
{
    const char *text = spell_value(region, value);
    const Name *name = text ? name_for(region, value, 0) : NULL;
    if (!text || (name && name->name->type.bits == 64 && name->variable))
        return text;
    if (poly_is_constant(value, NULL))
        return arena_printf(region->arena, "%sL", text);
    return arena_printf(region->arena, "(long)%s", spell_operand(region->arena, text));
}

bool spell_reads_memory(Region *region, const Poly *value)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        const Name *name = name_for(region, poly_atom(region->arena, atom), 0);
        bool is_direct =
            atom->node && (atom->node->op == OP_REAL || atom->node->macro ||
                           (atom->node->object && atom->node->reference && atom->node->reference->variable));
        if (!name || name->variable || is_direct)
            continue;
        if (!atom->b || spell_reads_memory(region, atom->a) || spell_reads_memory(region, atom->b))
            return true;
    }
    return false;
}

static const Poly *without_common_factor(Arena *arena, const Poly *value)
{
    gint64 divisor = 0, constant = poly_constant_term(value);
    for (int i = 0; i < value->count; i++)
        divisor = value->terms[i].degree ? integer_gcd(divisor, value->terms[i].factor) : divisor;
    if (divisor <= 1)
        return value;
    return poly_divide(arena, poly_plus(arena, value, -((constant % divisor + divisor) % divisor)),
                       poly_constant(arena, divisor));
}

/* Each side has only what is added, so that unsigned names do not wrap around. */
const char *spell_at_least_zero(Region *region, const Poly *value)
{
    Arena *arena = region->arena;
    value =
        value ? over_names(region, without_common_factor(arena, value), limit(LIMIT_SPELLING_DEPTH)) : NULL;
    if (!value)
        return NULL;
    const Poly *left = sum_of_sign(arena, value, 1), *right = sum_of_sign(arena, value, -1);
    gint64 constant = poly_constant_term(value);
    spell_note_numbers(region, constant < 0 ? poly_plus(arena, value, 1) : NULL);
    bool as_signed = sum_mixes_signs(value) || sum_has_pointer(value), strict = constant < 0;
    constant += strict;
    if (!left->count)
        return arena_printf(arena, "%s %s %" G_GINT64_FORMAT,
                            sum_text(arena, right, as_signed || constant <= 0),
                            strict ? "<" : "<=", constant);
    return arena_printf(
        arena, "%s %s %s", sum_text(arena, poly_plus(arena, left, MAX(constant, 0)), as_signed),
        strict ? ">" : ">=", sum_text(arena, poly_plus(arena, right, MAX(-constant, 0)), as_signed));
}

/* An unsigned sum may wrap around in the test, so only a signed one is rebuilt. */
static const char *side_text(Region *region, const Node *side)
{
    const Node *source = node_source(side);
    if (side->type.kind == TYPE_REAL && source->op == OP_CONVERT &&
        source->in[0]->type.bits < side->type.bits)
        side = source->in[0];
    const Poly *value = region_value(region, side);
    gint64 constant;
    bool is_plain = poly_is_constant(value, &constant) ? constant >= 0 : poly_as_atom(value) != NULL;
    const Atom *atom = poly_as_atom(value);
    bool changes_sign = atom && side->type.kind == TYPE_UNSIGNED && atom->type.kind == TYPE_SIGNED;
    return (is_plain && !changes_sign) || side->type.kind == TYPE_SIGNED ? spell_value(region, value) : NULL;
}

const char *spell_test(Region *region, const Node *test, bool holds)
{
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    Comparison comparison;
    if (!node_compares(test, holds, &comparison))
        return NULL;
    bool negates = !holds && comparison.left->type.kind == TYPE_REAL;
    if (negates)
        node_compares(test, true, &comparison);
    const char *left = side_text(region, comparison.left), *right = side_text(region, comparison.right);
    if (!left || !right)
        return NULL;
    if (!negates && comparison.op == OP_EQUAL && strcmp(right, "0") == 0 &&
        (*left == '(' ? poly_as_atom(region_value(region, comparison.left)) != NULL : !strchr(left, ' ')))
        return arena_printf(region->arena, "!%s", left);
    return arena_printf(region->arena, negates ? "!(%s %s %s)" : "%s %s %s", left,
                        signs[comparison.op - OP_LESS], right);
}

/* The rows in an offset, so that the text follows their length. NULL where its constant is no number of rows,
 * give or take a few elements. */
static const Poly *whole_rows(Arena *arena, const Poly *offset, gint64 size)
{
    enum { FEW_BYTES = 32 };
    gint64 constant = poly_constant_term(offset), count = (ABS(constant) + size / 2) / size;
    const Poly *rows = poly_constant(arena, constant < 0 ? -count : count);
    for (int i = 0; i < offset->count; i++)
        if (offset->terms[i].degree && offset->terms[i].factor % size == 0)
            rows =
                poly_add(arena, rows,
                         poly_divide(arena, poly_term(arena, offset->terms[i]), poly_constant(arena, size)));
    return size > 2 * FEW_BYTES && ABS(ABS(constant) - count * size) <= FEW_BYTES ? rows : NULL;
}

static const char *address_text(Region *region, const Base *base, const Poly *offset, bool as_bytes)
{
    Arena *arena = region->arena;
    const Name *name = base->object ? NULL : atom_name(region, base->atom, limit(LIMIT_SPELLING_DEPTH));
    const Variable *variable = base->object ? base->object->variable : name ? name->variable : NULL;
    if (!offset || (!name && (!variable || !is_in_scope(region, variable))))
        return NULL;
    const char *start =
        name ? name->name->text : arena_printf(arena, "%s%s", variable->rank ? "" : "&", variable->name);
    if (!offset->count)
        return as_bytes ? arena_printf(arena, "(const char *)%s", start) : start;
    gint64 size = variable && (name || variable->rank) ? variable->element_size : 0;
    const Poly *elements = size > 1 ? poly_divide(arena, offset, poly_constant(arena, size)) : NULL;
    const Poly *rows =
        !elements && size > 1 && variable->rank > !name ? whole_rows(arena, offset, size) : NULL;
    const char *row = rows && rows->count ? spell_operand(arena, spell_value(region, rows)) : NULL;
    if (row) {
        start = arena_printf(arena, "(%s + %s)", start, row);
        offset = poly_subtract(arena, offset, poly_scale(arena, rows, size));
    }
    const char *count = spell_operand(arena, spell_value(region, elements ? elements : offset));
    if (!count)
        return NULL;
    region->spells_bytes |= !elements;
    if (elements && as_bytes)
        return arena_printf(arena, "(const char *)(%s + %s)", start, count);
    return arena_printf(arena, elements ? "%s + %s" : "(const char *)%s + %s", start, count);
}

const char *spell_address(Region *region, const Base *base, const Poly *offset)
{
    return address_text(region, base, offset, true);
}

const char *spell_pointer(Region *region, const Base *base, const Poly *offset)
{
    return address_text(region, base, offset, false);
}

const Variable *spell_base_variable(Region *region, const Base *base)
{
    const Name *name = base->object ? NULL : name_for(region, poly_atom(region->arena, base->atom), 0);
    const Variable *variable = base->object ? base->object->variable : name ? name->variable : NULL;
    return variable && (name || variable->rank) && is_in_scope(region, variable) ? variable : NULL;
}

const char *spell_access(Arena *arena, const Access *access)
{
    const Base *base = access->base;
    const char *member = access->is_forwarded ? NULL : name_of_member(arena, access->node);
    if (member)
        return member;
    bool is_at_start = access->node->origin && poly_depth(access->offset) == DEPTH_FIXED;
    return is_at_start ? name_with_fields(arena, base->name, access->node->reference, !base->object)
                       : base->name;
}
