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

bool home_can_name(const Region *region, const Variable *variable)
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

bool home_fits_stack(const Inquiry *inquiry, const Variable *variable)
{
    return variable->size > 0 && variable->size <= LARGEST_ON_STACK &&
           (variable->type.bits || has_room(inquiry, variable));
}

bool home_by_clause(Share *share, const Variable *variable)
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
bool home_rename_text(Inquiry *inquiry, const char *text, const GPtrArray *nodes, Share *share)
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
        return home_rename_text(inquiry, spell_value(region, poly_atom(region->arena, base->atom)),
                                route->loads, share);
    bool is_array = route->kind == ROUTE_VARIABLE || variable->is_vla;
    if (!home_can_name(region, variable) ||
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
bool home_is_container(const Region *region, const Variable *variable, const char *element)
{
    const char *declarator = source_declarator(region->statement, variable, "");
    const char *pattern = arena_printf(region->arena, "^(std::)?(vector|valarray|array)<%s", element);
    return declarator && g_regex_match_simple(pattern, declarator, G_REGEX_RAW, 0);
}

bool home_for_scratch(Inquiry *inquiry, const GPtrArray *accesses, Share *share)
{
    Region *region = inquiry->region;
    Route route = route_of(region, accesses);
    if (route.kind == ROUTE_VARIABLE && home_fits_stack(inquiry, route.variable)) {
        share->copy_in |= route.variable->is_class;
        return home_can_name(region, route.variable) && home_by_clause(share, route.variable);
    }
    if (route.kind == ROUTE_OWNED) {
        share->copy_in = true;
        return home_can_name(region, route.variable) && home_is_container(region, route.variable, "") &&
               home_by_clause(share, route.variable);
    }
    if (route.kind != ROUTE_STATIC)
        return home_on_heap(inquiry, accesses, share);
    GPtrArray *declarations = source_declarations(inquiry->checker->sources, route.variable);
    home_by_clause(share, route.variable);
    share->home = HOME_THREAD;
    share->declarations = declarations ? declarations : share->declarations;
    return declarations && has_room(inquiry, route.variable) && !route.variable->in_initializer &&
           !route.variable->is_class && (!share->copy_in || home_can_name(region, route.variable));
}
