/* Where a thread's own accumulator can live, and under which name. */
#include "legal/accumulate.h"

#include "base/each.h"
#include "facts/presence.h"
#include "facts/route.h"
#include "spell/spell.h"
#include "legal/copy.h"
#include "source/copying.h"

static GPtrArray *nodes_of(Arena *arena, const GPtrArray *accesses)
{
    GPtrArray *nodes = arena_list(arena);
    EACH (Access, access, accesses)
        g_ptr_array_add(nodes, access->node);
    return nodes;
}

static const Node *one_place(const GPtrArray *accesses)
{
    const Access *first = accesses->pdata[0];
    const Node *store = NULL;
    EACH (Access, access, accesses) {
        if (poly_depth(access->offset) > DEPTH_FIXED || !poly_equal(access->offset, first->offset) ||
            (!access->exact && (access->writes || access->node->partly)) ||
            !poly_equal(access->size, first->size))
            return NULL;
        store = access->writes ? access->node : store;
    }
    return store;
}

/* A statement with a second store, or a second update, is more than `atomic` protects, and has no one target.
 */
static bool is_only_update(const Region *region, const Definition *definition, Span span, const Node *store)
{
    EACH (Access, other, region->accesses)
        if (other->writes && other->node != store && other->node->frame == store->frame &&
            other->node->stmt && !other->base->local &&
            source_span_holds(definition, span, other->node->stmt->place))
            return false;
    return true;
}

/* Whether it is only subscripts and arithmetic on names that mean the same before the region as in it. */
static bool is_fixed_element(const Region *region, const Expression *expression, bool is_subscript)
{
    static const char *const arithmetic[] = {"", "()", "+", "-", "*", NULL};
    bool is_element = strcmp(expression->operator, "[]") == 0;
    if (expression->overloaded ||
        (is_element ? is_subscript : !g_strv_contains(arithmetic, expression->operator)) ||
        (*expression->operator== '*' && expression->operands->len == 1))
        return false;
    EACH (Base, base, expression->name ? region->bases : NULL)
        if (base->object && base->object->variable &&
            g_strcmp0(base->object->variable->name, expression->name) == 0 &&
            (base->local || (base->written && !base->object->variable->rank)))
            return false;
    for (guint i = 0; i < expression->operands->len; i++)
        if (!is_fixed_element(region, expression->operands->pdata[i], is_subscript || i > 0))
            return false;
    return true;
}

/* The target of a statement such as `table[i][j] += x`, as it is written; or NULL. */
static const char *written_target(Region *region, const Node *store)
{
    const Definition *definition = region->statement->definition;
    const Syntax *statement =
        store->frame->parent ? NULL : source_statement_at(definition, store->stmt->place);
    const Expression *update = statement && statement->kind == SYNTAX_EXPRESSION && !statement->in_macro
                                   ? source_expression(definition, statement->span)
                                   : NULL;
    const Expression *target = update && update->operands->len ? update->operands->pdata[0] : NULL;
    return target && !target->in_macro && strcmp(target->operator, "[]") == 0 &&
                   is_fixed_element(region, target, false) &&
                   is_only_update(region, definition, statement->span, store) &&
                   spell_can_hoist(region, store)
               ? source_path(definition, target)
               : NULL;
}

static bool is_assignment(const Expression *expression)
{
    static const char *const forms[] = {
        "=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", NULL};
    return g_strv_contains(forms, expression->operator);
}

static bool assigns_behind_test(const Expression *expression, bool is_behind)
{
    static const char *const tests[] = {"&&", "||", "?:", NULL};
    EACH (Expression, operand, expression->operands)
        if (assigns_behind_test(operand, is_behind || g_strv_contains(tests, expression->operator)))
            return true;
    return is_behind && is_assignment(expression);
}

const Expression *home_update_of(const Region *region, const Node *store)
{
    const Definition *definition = region->statement->definition;
    const Syntax *statement =
        store->frame->parent ? NULL : source_statement_at(definition, store->stmt->place);
    if (!statement || statement->in_macro || statement->shares_span)
        return NULL;
    const Expression *update = NULL;
    if (statement->kind == SYNTAX_EXPRESSION)
        update = source_expression(definition, statement->span);
    else if (statement->kind == SYNTAX_FOR && !source_declarators(statement)->len &&
             source_span_holds(definition, statement->init, store->stmt->place))
        update = source_header(statement, HEADER_INIT);
    return update && !assigns_behind_test(update, false) ? update : NULL;
}

bool home_for_early_read(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Share *share)
{
    Region *region = inquiry->region;
    const Access *first = accesses->pdata[0];
    Presence presence = presence_of(region, accesses);
    if (presence == PRESENCE_ALWAYS)
        return true;
    const Poly *pointer = poly_atom(region->arena, first->base->atom);
    const char *text = !first->base->object && poly_is_constant(first->offset, NULL) &&
                               share->home == HOME_TEMPORARY && !share->is_enum
                           ? spell_value(region, pointer)
                           : NULL;
    share->pointer = text ? arena_strdup(inquiry->checker->arena, text) : NULL;
    sharing->needs_entry |= text ? spell_reads_memory(region, pointer) : presence == PRESENCE_IF_ENTERED;
    return text || presence == PRESENCE_IF_ENTERED;
}

static bool has_fields(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        for (int i = 0; access->node->reference && i < access->node->reference->step_count; i++)
            if (access->node->reference->steps[i].field)
                return true;
    return false;
}

bool home_spares_header(const Region *region, Share *share)
{
    const Syntax *statement = region->statement;
    for (guint i = share->mentions->len; i-- > 0;) {
        const Span *mention = share->mentions->pdata[i];
        if (mention->begin >= region->inside.begin)
            continue;
        if (mention->end > statement->init.end)
            return false;
        g_ptr_array_remove_index(share->mentions, i);
    }
    return true;
}

/* A read through the reference that std::max() returns has the name of one of its arguments. */
static Route route_by_name(Region *region, const GPtrArray *accesses)
{
    GPtrArray *named = arena_list(region->arena);
    EACH (Access, access, accesses)
        if (access->exact)
            g_ptr_array_add(named, access);
    return route_of(region, named);
}

bool home_for_scalar(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Region *region = inquiry->region;
    const Node *store = one_place(accesses);
    Route route = route_by_name(region, accesses);
    if (!store || !store->type.bits)
        return false;
    if (route.kind == ROUTE_VARIABLE && route.variable->type.bits &&
        !copy_is_always_shared(region, route.variable))
        return copy_can_name(region, route.variable) && copy_by_clause(share, route.variable);
    const char *text = spell_lvalue(region, store);
    const GPtrArray *nodes = nodes_of(region->arena, accesses);
    if (!text && route.kind == ROUTE_POINTER && route.variable->is_reference &&
        route.variable->element_size * 8 == store->type.bits)
        text = route.variable->name;
    text = text ? text : written_target(region, store);
    share->home = HOME_TEMPORARY;
    return copy_rename_path(inquiry, text, nodes, share) && home_spares_header(region, share);
}

static void start_anew(Share *share)
{
    *share = (Share){.kind = share->kind,
                     .combiner = share->combiner,
                     .nan_rules = share->nan_rules,
                     .is_enum = share->is_enum,
                     .is_declared = share->is_declared,
                     .declarations = share->declarations};
}

/* A temporary that starts at the operator's identity needs the original only once it has changed. */
static bool home_for_one(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Share *share)
{
    if (!home_for_scalar(inquiry, accesses, share))
        return false;
    if (share->home == HOME_CLAUSE)
        return true;
    if (combiner_is_order(share->combiner) || share->is_enum)
        return home_for_early_read(inquiry, sharing, accesses, share);
    share->may_be_absent = presence_of(inquiry->region, accesses) != PRESENCE_ALWAYS;
    return true;
}

/* What a pointer points to, as an array of one element. */
static bool home_in_section(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Type type,
                            Share *share)
{
    Region *region = inquiry->region;
    Route route = route_of(region, accesses);
    if (route.kind != ROUTE_POINTER || ((const Access *)accesses->pdata[0])->offset->count ||
        route.variable->element_size != type.bits / 8 || !copy_can_name(region, route.variable) ||
        copy_is_always_shared(region, route.variable) || !spell_lvalue(region, one_place(accesses)))
        return false;
    copy_by_clause(share, route.variable);
    share->name = arena_printf(inquiry->checker->arena, "%s[:1]", route.variable->name);
    return home_for_early_read(inquiry, sharing, accesses, share);
}

bool home_for_reduction(Inquiry *inquiry, Sharing *sharing, const GPtrArray *accesses, Type type,
                        Share *share)
{
    Region *region = inquiry->region;
    const Base *base = ((const Access *)accesses->pdata[0])->base;
    Route route = route_of(region, accesses);
    const Node *store = one_place(accesses);
    if (store && home_for_one(inquiry, sharing, accesses, share))
        return true;
    start_anew(share);
    if (accesses->len != base->accesses->len || share->is_enum)
        return false;
    if (!store || (route.kind == ROUTE_VARIABLE && route.variable->rank))
        return copy_for_totals(inquiry, base, type, share);
    return !has_fields(accesses) && home_in_section(inquiry, sharing, accesses, type, share);
}

bool home_is_compound(const Expression *update)
{
    static const char *const forms[] = {"++", "--", "+=", "-=", "*=", "&=", "|=", "^=", NULL};
    update = source_bare(update);
    return update && !update->in_macro && !update->overloaded && g_strv_contains(forms, update->operator);
}

/* As in x = x + 1. */
static bool is_spelled_out_update(const Definition *definition, const Expression *update)
{
    const Expression *value =
        update && strcmp(update->operator, "=") == 0 && !update->in_macro ? update->operands->pdata[1] : NULL;
    if (!value || strlen(value->operator) != 1 || !strchr("+-*&|^", *value->operator) ||
        value->operands->len != 2 || value->in_macro)
        return false;
    const char *target = source_text(definition, ((const Expression *)update->operands->pdata[0])->span);
    EACH (Expression, operand, value->operands)
        if (strcmp(source_text(definition, operand->span), target) == 0)
            return true;
    return false;
}

static int count_mentions(const Definition *definition, const Expression *expression, const char *target)
{
    if (strcmp(source_text(definition, expression->span), target) == 0)
        return 1;
    int count = 0;
    EACH (Expression, operand, expression->operands)
        count += count_mentions(definition, operand, target);
    return count;
}

/* GCC folds x += 2 * x to one product, but `atomic` protects only the read that its form names. */
static bool can_be_atomic(const Definition *definition, const Expression *update)
{
    if (!home_is_compound(update) && !is_spelled_out_update(definition, update))
        return false;
    update = source_bare(update);
    const Expression *place = source_bare(update->operands->pdata[0]);
    return !source_is_packed(place) &&
           count_mentions(definition, update, source_text(definition, place->span)) <=
               (home_is_compound(update) ? 1 : 2);
}

static bool can_be_atomic_write(const Expression *update)
{
    if (!update || update->in_macro || update->overloaded || strcmp(update->operator, "=") != 0)
        return false;
    const Expression *value = source_bare(update->operands->pdata[1]);
    return !source_is_packed(source_bare(update->operands->pdata[0])) && !value->in_macro &&
           !is_assignment(value) && strcmp(value->operator, "{}") != 0;
}

/* In C, GCC does not count a variable as used where it is all that an atomic write reads. Nor does it
 * take the address of an array or a function there. An operator cures both. */
static void note_bare_value(Arena *arena, const Definition *definition, const Expression *update,
                            Share *share)
{
    const Expression *value = update->operands->pdata[1], *root = source_bare(value);
    while (strcmp(root->operator, ".") == 0 || strcmp(root->operator, "[]") == 0)
        root = source_bare(root->operands->pdata[0]);
    if (definition->cxx || (!source_names_local(root) && !source_decays(source_bare(value))))
        return;
    Declaration *edit = ARENA_NEW(arena, Declaration);
    *edit = (Declaration){definition->file, value->span};
    g_ptr_array_add(share->bare_values, edit);
    share->marks_pointer |= !source_number_type(source_bare(value)).bits;
}

bool home_for_atomics(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    *share = (Share){.kind = share->kind,
                     .home = HOME_ATOMIC,
                     .combiner = share->combiner,
                     .declarations = arena_list(arena),
                     .bare_values = arena_list(arena)};
    EACH (Access, access, accesses) {
        const Node *store = access->node;
        const Definition *definition =
            access->writes ? source_definition(inquiry->checker->sources, store->frame->function, NULL)
                           : NULL;
        const Syntax *statement = definition ? source_statement_at(definition, store->stmt->place) : NULL;
        if (!access->writes)
            continue;
        if (!statement || statement->kind != SYNTAX_EXPRESSION || statement->in_macro ||
            statement->shares_span || !is_only_update(inquiry->region, definition, statement->span, store))
            return false;
        const Expression *update = source_expression(definition, statement->span);
        /* For a wider number, as for a packed one, clang calls a library that the program does not link. */
        if (store->type.bits > 64 ||
            !(share->kind == SHARE_MARK ? can_be_atomic_write(update) : can_be_atomic(definition, update)))
            return false;
        Declaration *edit = ARENA_NEW(arena, Declaration);
        *edit = (Declaration){definition->file, statement->span};
        g_ptr_array_add(share->declarations, edit);
        if (share->kind == SHARE_MARK)
            note_bare_value(arena, definition, update, share);
    }
    return true;
}
