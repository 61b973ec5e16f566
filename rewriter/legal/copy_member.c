/* A copy of one array inside an object. */
#include "legal/copier.h"

#include "base/each.h"
#include "facts/ending.h"

/* The number of leading steps that lead to a member array; 0 where the reference names none. */
static int steps_to_array(const Reference *reference)
{
    int count = 0;
    while (count < reference->step_count && !reference->steps[count].index)
        count++;
    return count && reference->steps[count - 1].field ? count : 0;
}

static const char *field_of(const Reference *reference)
{
    return steps_to_array(reference) ? reference->steps[steps_to_array(reference) - 1].field : NULL;
}

static const Variable *holder_of(const Reference *reference)
{
    return reference->pointer && reference->pointer->value ? reference->pointer->value->variable
                                                           : reference->variable;
}

static bool name_one_member(const Reference *a, const Reference *b)
{
    bool same = holder_of(a) == holder_of(b) && steps_to_array(a) == steps_to_array(b);
    for (int i = 0; same && i < steps_to_array(a); i++)
        same =
            a->steps[i].offset == b->steps[i].offset && g_strcmp0(a->steps[i].field, b->steps[i].field) == 0;
    return same;
}

/* The reference by which a statement names a member like the model's, or any where that is NULL. */
static const Reference *member_in(const Stmt *stmt, const Reference *model)
{
    for (int i = -1; stmt && i < stmt->operand_count; i++) {
        const Operand *operand = i < 0 ? stmt->result : &stmt->operands[i];
        const char *field = operand && operand->reference ? field_of(operand->reference) : NULL;
        if (field && (!model || strcmp(field, field_of(model)) == 0))
            return operand->reference;
    }
    return NULL;
}

/* Follows a pointer back to the statements that name the model's member. Gives such a reference if all of
 * them stand in the routine's own function; else NULL. */
static const Reference *trace(const Node *pointer, const Reference *model)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    const Reference *found = NULL;
    g_ptr_array_add(pending, (Node *)pointer);
    EACH (Node, node, pending) {
        bool steps =
            node->op == OP_ADD || node->op == OP_WITHIN || node->op == OP_ADDRESS || node->op == OP_LOAD;
        const Reference *reference = steps ? member_in(node->stmt, model) : NULL;
        if (reference && (node->frame->parent || (model && !name_one_member(reference, model))))
            return NULL;
        if (reference)
            found = reference;
        else if (node->value)
            array_add_once(pending, node->value);
        else if (node->op >= OP_COPY && node->op <= OP_ADD)
            array_add_once(pending, node->in[0]);
        else if (node->op == OP_PHI)
            for (int i = 0; i < node->count; i++)
                array_add_once(pending, node->in[i]);
        else
            return NULL;
    }
    return found;
}

static bool starts_at_member(const Access *access, const Reference *model)
{
    const Reference *own = access->node->reference;
    /* The array holds numbers, so a reference with a member is not one through a pointer into it. */
    if (own && field_of(own))
        return name_one_member(own, model) && !access->node->frame->parent;
    return trace(access->node->in[IN_ADDRESS], model) != NULL;
}

static const char *path_of(Arena *arena, const Route *route, const Reference *reference, gint64 *offset)
{
    GString *path = arena_text(arena);
    const char *link = route->kind == ROUTE_POINTER && !route->variable->is_reference ? "->" : ".";
    g_string_append(path, route->variable->name);
    for (int i = 0; i < steps_to_array(reference); i++) {
        *offset += reference->steps[i].offset;
        /* The step to a base class has no name. */
        if (reference->steps[i].field && *reference->steps[i].field) {
            g_string_append_printf(path, "%s%s", link, reference->steps[i].field);
            link = ".";
        }
    }
    return path->str;
}

static bool lies_outside(Region *region, Access *access, const MemberArray *member)
{
    Arena *arena = region->arena;
    Constraints facts = access_facts(region, access);
    const Poly *end = poly_add(arena, access->offset, access->size);
    return prover_implies(arena, facts, poly_plus(arena, access->offset, -member->end)) ||
           prover_implies(arena, facts, poly_subtract(arena, poly_constant(arena, member->begin), end));
}

static bool sort_accesses(const Original *original, const Reference *model, MemberArray *member)
{
    Region *region = original->region;
    EACH (Access, access, original->base->accesses)
        if (starts_at_member(access, model))
            g_ptr_array_add(member->accesses, access);
        else if (access->writes || !lies_outside(region, access, member))
            return false;
    EACH (Access, access, ending_accesses(region, original->base->accesses))
        if (!starts_at_member(access, model) && !lies_outside(region, access, member))
            return false;
    EACH (Node, pointer, original->uses.compared)
        if (!trace(pointer, model))
            return false;
    return true;
}

bool copy_find_member(Inquiry *inquiry, const Base *base, MemberArray *member)
{
    Region *region = inquiry->region;
    const Node *store = sharing_first_write(base->accesses)->node;
    Original original;
    if (!copy_survey(inquiry, base, base->accesses, &original) ||
        (original.route.kind != ROUTE_VARIABLE && original.route.kind != ROUTE_POINTER))
        return false;
    EACH (Node, load, original.route.loads)
        if (poly_as_atom(region_value(region, load)) != base->atom)
            return false;
    const Reference *reference = store->reference && !store->frame->parent && steps_to_array(store->reference)
                                     ? store->reference
                                     : trace(store->in[IN_ADDRESS], NULL);
    if (!reference || holder_of(reference) != original.route.variable || !original.route.variable->name)
        return false;
    *member = (MemberArray){.accesses = arena_list(region->arena)};
    member->path = path_of(region->arena, &original.route, reference, &member->begin);
    Mentions mentions = source_survey_path(region->statement, region->inside, member->path);
    member->end = member->begin + mentions.array_size;
    return mentions.array_size > 1 && !mentions.is_hidden && sort_accesses(&original, reference, member);
}

bool copy_for_member(Inquiry *inquiry, const Base *base, const MemberArray *member, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    const Syntax *loop = inquiry->region->statement;
    Original original;
    copy_survey(inquiry, base, base->accesses, &original);
    Mentions mentions = source_survey_path(loop, inquiry->region->inside, member->path);
    share->home = HOME_HEAP;
    share->shape = mentions.is_whole ? SHAPE_WHOLE : SHAPE_ELEMENTS;
    share->original = source_text(loop->definition, *(const Span *)mentions.spans->pdata[0]);
    share->name = spell_path_name(arena, loop->definition, member->path);
    share->declarator = spell_copy_declarator(arena, share->shape, share->original, share->name);
    share->mentions = mentions.spans;
    /* Only a pass is sure to have an object. */
    share->reads_memory = share->copy_in && !base->object;
    if (share->reads_memory && original.uses.tests_null)
        return false;
    bool is_aligned = copy_align(&original, original.route.variable, share);
    share->keeps_alignment = false;
    return is_aligned && !original.uses.tested_alignment &&
           !source_survey_path(loop, loop->step, member->path).spans->len;
}
