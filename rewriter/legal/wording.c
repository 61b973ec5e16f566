/* Chooses the reason for a conflict from the catalogue, and words it. */
#include "legal/evidence.h"

#include "base/each.h"
#include "spell/spell.h"

enum { DEEPEST_FORMULA = 10 };

static bool is_state(const Access *access)
{
    return access->node->stream || (access->base->object && access->base->object->kind == OBJECT_STATE);
}

static bool is_bit_field(const Access *access)
{
    return access->node->reference && access->node->reference->is_bit_field;
}

/* Both name the same bytes in every pass, so no run is needed to see them meet. */
static bool is_certain(const Access *first, const Access *second)
{
    return first->base == second->base && first->base->atom->depth == DEPTH_FIXED &&
           poly_depth(first->offset) == DEPTH_FIXED && poly_equal(first->offset, second->offset) &&
           (first->exact || is_state(first)) && (second->exact || is_state(second));
}

/* Whether a value is made of constants and of what the store's own bytes held. `*stirs` tells of a product or
 * an exclusive or. */
static bool is_made_of_itself(const Node *value, const Node *store, int depth, bool *stirs)
{
    if (value->op == OP_INTEGER ||
        (value->op == OP_LOAD && node_is_same(value->in[IN_ADDRESS], store->in[IN_ADDRESS])))
        return true;
    if (value->value)
        return depth && is_made_of_itself(value->value, store, depth - 1, stirs);
    *stirs |= value->op == OP_MULTIPLY || value->op == OP_XOR;
    for (int i = 0; i < value->count; i++)
        if (!depth || value->op < OP_COPY || value->op > OP_XOR ||
            !is_made_of_itself(value->in[i], store, depth - 1, stirs))
            return false;
    return value->count > 0;
}

static bool is_generator(const Access *write)
{
    const Node *store = write->node;
    bool stirs = false;
    if (store->draws)
        return true;
    return write->writes && store->in[IN_VALUE] && store->type.kind != TYPE_REAL &&
           poly_depth(write->offset) == DEPTH_FIXED &&
           is_made_of_itself(store->in[IN_VALUE], store, DEEPEST_FORMULA, &stirs) && stirs;
}

static ReasonCode code_of(const Access *first, const Access *second, bool ran, bool blocks)
{
    if (is_state(second))
        return second->node->stream ? REASON_INPUT_OUTPUT : REASON_HIDDEN_STATE;
    if (is_bit_field(first) && is_bit_field(second) && first->writes && second->writes)
        return REASON_BIT_FIELD;
    if (blocks && is_generator(first))
        return REASON_SHARED_GENERATOR;
    if (blocks)
        return first->writes && !second->writes ? REASON_CARRIED_VALUE : REASON_CARRIED_STORAGE;
    if (!overlap_same_shape(first->base, second->base))
        return ran ? REASON_MAY_OVERLAP : REASON_UNTESTED_CODE;
    if (!ran)
        return REASON_UNTESTED_CODE;
    if (first->base->atom->depth > DEPTH_FIXED && !first->base->parent)
        return REASON_MAY_OVERLAP;
    return poly_follows_data(first->offset) || poly_follows_data(second->offset) ||
                   poly_follows_data(first->base->place) || poly_follows_data(second->base->place)
               ? REASON_DATA_SUBSCRIPT
               : REASON_UNPROVED_SUBSCRIPT;
}

static const char *verb(const Access *access)
{
    return access->writes ? "written" : "read";
}

static const char *sentence(Inquiry *inquiry, const Reason *reason, const Access *first, const Access *second,
                            When when)
{
    Arena *arena = inquiry->checker->arena;
    const char *here = evidence_where(inquiry, first->node), *there = evidence_where(inquiry, second->node);
    const char *later = when == WHEN_LATER_PASS ? " in a later iteration" : "";
    const char *untested = reason->untested.file ? ", in code that no run reached" : "";
    switch (reason->code) {
    case REASON_INPUT_OUTPUT:
        /* That one state stands for both of the standard outputs. */
        if (g_str_equal(reason->variable, "stdout"))
            return arena_printf(arena, "%s() at %s prints, and what is printed keeps its order%s",
                                second->node->name, there, untested);
        return arena_printf(arena, "%s() at %s uses `%s' in order%s", second->node->name, there,
                            reason->variable, untested);
    case REASON_HIDDEN_STATE:
        if (g_strcmp0(second->node->name, "__cxa_atexit") == 0)
            return arena_printf(arena, "the static variable at %s is set up by the first pass to reach it%s",
                                there, untested);
        return arena_printf(arena, "%s() at %s keeps its state inside the library%s", second->node->name,
                            there, untested);
    case REASON_BIT_FIELD:
        return arena_printf(arena, "bit-fields of `%s' that share a byte are written at %s and at %s%s",
                            reason->variable, here, there, later);
    default:
        break;
    }
    const char *other = spell_access(arena, second);
    if (first->base != second->base && strcmp(other, reason->variable) != 0)
        return arena_printf(arena, "`%s', %s at %s, %s `%s', %s at %s%s%s", reason->variable, verb(first),
                            here, reason->blocks ? "overlaps" : "may overlap", other, verb(second), there,
                            later, untested);
    return arena_printf(arena, "`%s' is %s at %s and %s%s at %s%s%s", reason->variable, verb(first), here,
                        reason->blocks ? "" : "may be ",
                        first->writes && second->writes ? "written again" : verb(second), there, later,
                        reason->code == REASON_DATA_SUBSCRIPT
                            ? ": the subscript comes from data, or wraps around"
                            : untested);
}

static Reason *reason_for_unseen_end(Inquiry *inquiry, const Access *second, When when,
                                     const Dependence *seen)
{
    Arena *arena = inquiry->checker->arena;
    Reason *reason = ARENA_NEW(arena, Reason);
    const char *name = arena_strdup(arena, spell_access(arena, second));
    *reason = (Reason){
        .code = seen->kind == DEPENDENCE_RAW ? REASON_CARRIED_VALUE : REASON_CARRIED_STORAGE,
        .blocks = true,
        .message = arena_printf(arena, "`%s' is %s at %s after %s has %s it", name, verb(second),
                                evidence_where(inquiry, second->node),
                                when == WHEN_LATER_PASS ? "an earlier iteration" : "an earlier statement",
                                seen->kind == DEPENDENCE_WAR ? "read" : "written"),
        .variable = name,
        .ends = {evidence_end(inquiry, second->node, second->writes ? "written here" : "read here")},
        .dependence = seen};
    return reason;
}

Reason *conflict_reason(Inquiry *inquiry, const Access *first, const Access *second, When when,
                        const Dependence *seen)
{
    if (!first)
        return reason_for_unseen_end(inquiry, second, when, seen);
    Arena *arena = inquiry->checker->arena;
    const Node *idle = seen                       ? NULL
                       : !node_runs(first->node)  ? first->node
                       : !node_runs(second->node) ? second->node
                                                  : NULL;
    Reason *reason = ARENA_NEW(arena, Reason);
    *reason =
        (Reason){.blocks = seen || (!idle && is_certain(first, second)),
                 .variable = arena_strdup(arena, spell_access(arena, first)),
                 .ends = {evidence_end(inquiry, first->node, first->writes ? "written here" : "read here"),
                          evidence_end(inquiry, second->node, second->writes ? "written here" : "read here")},
                 .dependence = seen,
                 .untested = idle ? node_place(idle) : (Place){0}};
    reason->code = code_of(first, second, !idle, reason->blocks);
    reason->message = sentence(inquiry, reason, first, second, when);
    return reason;
}

void conflict_past_limit(Inquiry *inquiry, Conflict *conflict, Limit which)
{
    Reason *reason = conflict->reason;
    g_autofree char *subject = g_strdup_printf("`%s'", reason->variable);
    const Reason *worded = grounds_block_at_limit(grounds_new(inquiry->checker->arena), which, subject);
    reason->code = worded->code;
    reason->message = worded->message;
    reason->blocks = false;
}
