/* Where a thread's copy of some storage can live, and under which name. */
#include "legal/sharing.h"

#include "base/each.h"
#include "facts/extent.h"
#include "facts/route.h"
#include "spell/spell.h"

static Span region_span(const Region *region)
{
    return region->loop ? region->statement->span : region->inside;
}

static bool can_name(const Region *region, const Variable *variable)
{
    const Syntax *statement = region->statement;
    return variable && variable->name && !variable->is_reference && !variable->is_volatile &&
           (source_sees(statement, variable) ||
            (region->loop && source_span_holds(statement->definition, statement->init, variable->place)));
}

static bool has_room(const Inquiry *inquiry, const Variable *variable)
{
    return inquiry->stacked + variable->size <= MOST_ON_STACK;
}

static bool fits_stack(const Inquiry *inquiry, const Variable *variable)
{
    return variable->size > 0 && variable->size <= LARGEST_ON_STACK &&
           (variable->type.bits || has_room(inquiry, variable));
}

static bool by_clause(Share *share, const Variable *variable)
{
    share->home = HOME_CLAUSE;
    share->variable = variable;
    share->name = variable->name;
    return true;
}

/* ---- Text that a new name replaces ---- */

static const char *token_text(const GPtrArray *tokens, guint index)
{
    return index < tokens->len ? ((const Token *)tokens->pdata[index])->text : "";
}

/* Span: each run of tokens in the region that spells `text`, as a whole expression. */
static GPtrArray *find_text(Inquiry *inquiry, const char *text)
{
    Arena *arena = inquiry->checker->arena;
    const GPtrArray *tokens =
        source_tokens(inquiry->region->statement->definition, region_span(inquiry->region));
    GPtrArray *spans = arena_list(arena);
    for (guint first = 0; first < tokens->len; first++) {
        const char *rest = text, *before = token_text(tokens, first - 1);
        guint last = first;
        for (; *rest && *token_text(tokens, last) && g_str_has_prefix(rest, token_text(tokens, last)); last++)
            for (rest += strlen(token_text(tokens, last)); *rest == ' ';)
                rest++;
        if (*rest || strcmp(before, ".") == 0 || strcmp(before, "->") == 0)
            continue;
        Span *span = ARENA_NEW(arena, Span);
        *span = (Span){((const Token *)tokens->pdata[first])->span.begin,
                       ((const Token *)tokens->pdata[last - 1])->span.end};
        g_ptr_array_add(spans, span);
    }
    return spans;
}

/* The text must account for all of the nodes, and for nothing else: a macro or a second name could hide one.
 */
static bool rename_text(Inquiry *inquiry, const char *text, const GPtrArray *nodes, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    const Definition *definition = inquiry->region->statement->definition;
    guint counts[2] = {0, 0}, folded = 0;
    if (!text)
        return false;
    GPtrArray *spans = find_text(inquiry, text);
    if (!spans->len && g_str_has_prefix(text, "this->"))
        spans = find_text(inquiry, text += strlen("this->"));
    EACH (Node, node, nodes) {
        const Syntax *statement =
            node->frame->parent ? NULL : source_statement_at(definition, node->stmt->place);
        bool is_spelled = false;
        EACH (Span, span, statement ? spans : NULL)
            is_spelled |= statement->span.begin <= span->begin && span->end <= statement->span.end;
        if (!is_spelled)
            return false;
        counts[node->op == OP_STORE]++;
        /* GCC reads x once in `x > y ? x : y`. */
        const Node *value = node->op == OP_STORE ? node->in[IN_VALUE] : NULL;
        folded += value && (node_source(value)->op == OP_MIN || node_source(value)->op == OP_MAX);
    }
    if (spans->len > counts[0] + counts[1] + folded || 2 * spans->len < counts[0] || spans->len < counts[1])
        return false;
    g_autofree char *wish = g_strcanon(g_strdup(text), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, ' ');
    g_auto(GStrv) words = g_regex_split_simple(" +", g_strstrip(wish), G_REGEX_RAW, 0);
    g_autofree char *joined = g_strjoinv("_", words);
    share->original = arena_strdup(arena, text);
    share->name = source_fresh_name(definition, joined);
    share->declarator = arena_printf(arena, "__typeof__(%s) %s", text, share->name);
    share->mentions = spans;
    return true;
}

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
            !access->exact || !poly_equal(access->size, first->size))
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
               ? source_text(definition, target->span)
               : NULL;
}

bool home_for_scalar(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Region *region = inquiry->region;
    const Node *store = one_place(accesses);
    Route route = route_of(region, accesses);
    if (!store || !store->type.bits)
        return false;
    if (route.kind == ROUTE_VARIABLE && route.variable->type.bits)
        return can_name(region, route.variable) && by_clause(share, route.variable);
    const char *text = spell_lvalue(region, store);
    const GPtrArray *nodes = nodes_of(region->arena, accesses);
    bool is_first =
        text && route.kind == ROUTE_POINTER && g_str_has_suffix(text, "[0]") && !strpbrk(text, ".>");
    if (!text && route.kind == ROUTE_POINTER && route.variable->is_reference &&
        route.variable->element_size * 8 == store->type.bits)
        text = route.variable->name;
    text = text ? text : written_target(region, store);
    share->home = HOME_TEMPORARY;
    return rename_text(inquiry, text, nodes, share) ||
           (is_first &&
            rename_text(inquiry, arena_printf(region->arena, "*%s", route.variable->name), nodes, share));
}

/* ---- Blocks ---- */

static const char *number_type(Type type)
{
    static const char *const names[][4] = {{"signed char", "short", "int", "long"},
                                           {"unsigned char", "unsigned short", "unsigned", "unsigned long"}};
    if (type.kind == TYPE_REAL)
        return type.bits == 32 ? "float" : type.bits == 64 ? "double" : NULL;
    return type.bits >= 8 && type.bits <= 64
               ? names[type.kind == TYPE_UNSIGNED][g_bit_nth_msf((gulong)type.bits, -1) - 3]
               : NULL;
}

/* The number of units that the accesses can reach. What a copy starts with must be readable, so under
 * `whole` only the size of the block will do. */
static const char *length_of(Region *region, const GPtrArray *accesses, gint64 unit, bool whole)
{
    Arena *arena = region->arena;
    const Poly *divisor = poly_constant(arena, unit);
    Range range = extent_of_accesses(region, accesses, DEPTH_FIXED);
    const Access *first = accesses->pdata[0];
    bool starts_inside = range.low && prover_implies(arena, access_facts(region, (Access *)first), range.low);
    const Poly *used = starts_inside && !whole ? poly_divide(arena, range.high, divisor) : NULL;
    const char *text = used ? spell_value(region, used) : NULL;
    const Poly *block = text ? NULL : extent_of_block(region, first->base);
    const Poly *all = block ? poly_divide(arena, block, divisor) : NULL;
    return all ? spell_value(region, all) : text;
}

/* With a pointer in place of an array, these would mean something else. */
static bool is_measured(const Region *region, const Variable *variable)
{
    const GPtrArray *tokens = source_tokens(region->statement->definition, region_span(region));
    for (guint i = 1; i < tokens->len; i++) {
        const char *before = token_text(tokens, i - 1 - (strcmp(token_text(tokens, i - 1), "(") == 0));
        if (strcmp(token_text(tokens, i), variable->name) == 0 &&
            strcmp(token_text(tokens, i + 1), "[") != 0 &&
            (strcmp(before, "sizeof") == 0 || strcmp(before, "&") == 0))
            return true;
    }
    return false;
}

static bool name_block(Inquiry *inquiry, const Route *route, const Base *base, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    Region *region = inquiry->region;
    const Variable *variable = route->variable;
    if (route->kind == ROUTE_LOADED)
        return rename_text(inquiry, spell_value(region, poly_atom(region->arena, base->atom)), route->loads,
                           share);
    bool is_array = route->kind == ROUTE_VARIABLE || variable->is_vla;
    if (!can_name(region, variable) ||
        (is_array && ((!variable->rank && !variable->is_vla) || is_measured(region, variable))))
        return false;
    share->variable = variable;
    share->name = share->original = variable->name;
    share->declarator = is_array
                            ? arena_printf(arena, "__typeof__(%s[0]) *%s", variable->name, variable->name)
                            : source_declarator(region->statement, variable, variable->name);
    return share->declarator != NULL;
}

bool home_on_heap(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    Region *region = inquiry->region;
    const Access *first = accesses->pdata[0];
    Route route = route_of(region, accesses);
    if (route.kind == ROUTE_MIXED || route.kind == ROUTE_STATIC || route.kind == ROUTE_OWNED ||
        accesses->len != first->base->accesses->len)
        return false;
    /* The pointer must be the base itself, or offsets would count from elsewhere. */
    EACH (Node, load, route.loads)
        if (poly_as_atom(region_value(region, load)) != first->base->atom)
            return false;
    if (!name_block(inquiry, &route, first->base, share))
        return false;
    share->element = number_type(first->node->type);
    gint64 unit = share->kind == SHARE_REDUCTION ? first->node->type.bits / 8
                  : route.variable               ? route.variable->element_size
                                                 : 0;
    const char *length =
        unit > 0 ? length_of(region, accesses, unit, share->copy_in || share->kind == SHARE_REDUCTION) : NULL;
    if (!length && share->kind == SHARE_REDUCTION)
        length = length_of(region, accesses, unit, false);
    if (share->kind != SHARE_REDUCTION) {
        share->element = length ? NULL : "char";
        length = length ? length : length_of(region, accesses, 1, share->copy_in);
    }
    share->home = HOME_HEAP;
    share->length = length ? arena_strdup(arena, length) : NULL;
    share->keeper_name =
        source_fresh_name(region->statement->definition, arena_printf(arena, "all_%s", share->name));
    return length && (share->element || share->kind != SHARE_REDUCTION);
}

/* Whether the variable is a standard container, whose copy has a copy of its elements. `element` is a pattern
 * for the start of their type. */
static bool is_container(const Region *region, const Variable *variable, const char *element)
{
    const char *declarator = source_declarator(region->statement, variable, "");
    const char *pattern = arena_printf(region->arena, "^(std::)?(vector|valarray|array)<%s", element);
    return declarator && g_regex_match_simple(pattern, declarator, G_REGEX_RAW, 0);
}

bool home_for_scratch(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Region *region = inquiry->region;
    Route route = route_of(region, accesses);
    if (route.kind == ROUTE_VARIABLE && fits_stack(inquiry, route.variable)) {
        share->copy_in |= route.variable->is_class;
        return can_name(region, route.variable) && by_clause(share, route.variable);
    }
    if (route.kind == ROUTE_OWNED) {
        share->copy_in = true;
        return can_name(region, route.variable) && is_container(region, route.variable, "") &&
               by_clause(share, route.variable);
    }
    if (route.kind != ROUTE_STATIC)
        return home_on_heap(inquiry, accesses, share);
    GPtrArray *declarations = source_declarations(inquiry->checker->sources, route.variable);
    by_clause(share, route.variable);
    share->home = HOME_THREAD;
    share->declarations = declarations ? declarations : share->declarations;
    return declarations && has_room(inquiry, route.variable) && !route.variable->in_initializer &&
           !route.variable->is_class && (!share->copy_in || can_name(region, route.variable));
}

/* ---- Accumulators ---- */

static bool has_fields(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        for (int i = 0; i < access->node->reference->step_count; i++)
            if (access->node->reference->steps[i].field)
                return true;
    return false;
}

static bool home_in_container(Inquiry *inquiry, const Route *route, Share *share)
{
    static const char number[] = "(unsigned|long|int|short|float|double|(std::)?(size|u?int[0-9]+)_t| )+[,>]";
    Arena *arena = inquiry->checker->arena;
    const Variable *variable = route->variable;
    if ((route->kind != ROUTE_OWNED && route->kind != ROUTE_VARIABLE) ||
        !can_name(inquiry->region, variable) || !fits_stack(inquiry, variable) ||
        !is_container(inquiry->region, variable, number))
        return false;
    by_clause(share, variable);
    share->home = HOME_CONTAINER;
    share->length = arena_printf(arena, "%s.size()", share->name);
    share->keeper_name =
        source_fresh_name(inquiry->region->statement->definition, arena_printf(arena, "all_%s", share->name));
    return true;
}

bool home_for_reduction(Inquiry *inquiry, const GPtrArray *accesses, Type type, Share *share)
{
    Region *region = inquiry->region;
    const Base *base = ((const Access *)accesses->pdata[0])->base;
    Route route = route_of(region, accesses);
    const Node *store = one_place(accesses);
    if (store && home_for_scalar(inquiry, accesses, share))
        return true;
    *share = (Share){.kind = share->kind, .symbol = share->symbol, .declarations = share->declarations};
    /* A copy starts at zero, or, where combining twice does no harm, with the original. */
    bool starts_as_original = share->symbol[0] == 'm' || share->symbol[0] == '&';
    if (accesses->len != base->accesses->len)
        return false;
    if (!store && share->symbol[0] != '*' && home_in_container(inquiry, &route, share)) {
        share->copy_in = starts_as_original;
        return true;
    }
    if (has_fields(accesses))
        return false;
    if (store && route.kind == ROUTE_POINTER && !((const Access *)accesses->pdata[0])->offset->count &&
        route.variable->element_size == type.bits / 8 && can_name(region, route.variable) &&
        spell_lvalue(region, store)) {
        by_clause(share, route.variable);
        share->name = arena_printf(inquiry->checker->arena, "%s[:1]", route.variable->name);
        return true;
    }
    if (route.kind == ROUTE_VARIABLE && route.variable->rank && fits_stack(inquiry, route.variable))
        return can_name(region, route.variable) && by_clause(share, route.variable);
    share->copy_in = starts_as_original;
    return !store && share->symbol[0] != '*' && home_on_heap(inquiry, accesses, share) &&
           (!share->copy_in || extent_of_block(region, base));
}

static bool is_atomic_form(const Expression *update)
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

bool home_for_atomics(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    *share = (Share){
        .kind = share->kind, .home = HOME_ATOMIC, .symbol = share->symbol, .declarations = arena_list(arena)};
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
        if (!is_atomic_form(update) && !is_spelled_out_update(definition, update))
            return false;
        Declaration *edit = ARENA_NEW(arena, Declaration);
        *edit = (Declaration){definition->file, statement->span};
        g_ptr_array_add(share->declarations, edit);
    }
    return true;
}
