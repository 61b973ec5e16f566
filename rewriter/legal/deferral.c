/* An update is a statement `cell += term`, or one with `-=` or `*=`, in the loop's own text. The patch
 * evaluates the term and the cell's address where they stand, and applies the same operator to them later.
 * All updates keep their order among themselves, so they may meet in any way, and need not commute. The
 * program cannot tell as long as:
 *
 * - Nothing else in the loop touches a cell, in any pass. That is shown by the types, by the members, or as
 * for a copy. A report of an error counts as a reader.
 * - The cell outlasts the pass, and has one address for all threads: it is not local, not in a copy, no
 * bit-field and no register.
 * - The operator touches nothing but the cell and the term. One that is a function may compute with its own
 *   variables besides, and neither calls out of sight nor fails.
 * - The term is a number or a flat struct, so its bytes are all of it.
 * - No exception leaves an iteration, which would lose its log.
 * - The compiler does not fuse a product in the term with the operator, as it cannot in the patch. */
#include "legal/deferral.h"

#include "base/each.h"
#include "facts/fields.h"
#include "legal/accumulate.h"
#include "legal/remedy.h"
#include "source/settings.h"

enum { LEAST_WORK_OF_PASS = 3 * COST_OF_TURN, LEAST_WORK_OF_UPDATE = 3 * (COST_OF_NOTING + COST_OF_MAKING) };

typedef struct {
    Deferral deferral;
    const Syntax *statement;
    GPtrArray *accesses; /* Access: those of the cell */
} Update;

/* ---- One statement ---- */

static bool is_inside(const Node *node, const Frame *frame)
{
    const Frame *each = node->frame;
    while (each && each != frame)
        each = each->parent;
    return each != NULL;
}

/* Whether an address is `start`, or is counted from it. */
static bool is_counted_from(const Node *address, const Node *start)
{
    while (address != start &&
           (address->value || address->op == OP_COPY || address->op == OP_WITHIN || address->op == OP_ADD))
        address = address->value ? address->value : address->in[0];
    return address == start;
}

/* The call that ends the statement. Any other of that name is part of an operand. */
static const Frame *frame_of_operator(const Region *region, const Update *update)
{
    const Frame *found = NULL;
    g_autofree char *name = g_strconcat("operator", update->deferral.update->operator, NULL);
    EACH (Frame, frame, region->routine->frames)
        if (frame->parent && !frame->parent->parent && g_str_has_prefix(frame->function->name, name) &&
            source_span_holds(update->statement->definition, update->statement->span, frame->call->place))
            found = frame;
    return found && !found->is_summary && found->function->parameter_count == 2 ? found : NULL;
}

static bool only_computes(const Region *region, const Frame *frame)
{
    EACH (RoutineBlock, block, region->routine->blocks)
        EACH (Node, node, block->nodes)
            if (is_inside(node, frame) &&
                (block->fails || node->hazard || node->effect || node->op == OP_CALL))
                return false;
    return true;
}

static bool read_operator(Region *region, Update *update)
{
    const Frame *frame = frame_of_operator(region, update);
    if (!frame || !only_computes(region, frame))
        return false;
    EACH (Access, access, region->accesses) {
        const Node *address = access->node->in[IN_ADDRESS];
        const Object *object = access->base->object;
        if (!is_inside(access->node, frame) ||
            (object && object->frame && is_inside(&(Node){.frame = object->frame}, frame)))
            continue;
        if (is_counted_from(address, frame->parameters[0]))
            g_ptr_array_add(update->accesses, access);
        else if (access->writes || !is_counted_from(address, frame->parameters[1]))
            return false;
    }
    update->deferral.runs = (double)frame->entry->runs;
    return true;
}

/* The statement names the cell once, and stores nothing else, as one that can be atomic does. */
static bool read_plain(Inquiry *inquiry, Update *update, const Node *store)
{
    const Node *load = NULL;
    if (store->frame->parent || store->partly || store->hazard ||
        !source_number_type(update->deferral.update->operands->pdata[0]).bits)
        return false;
    EACH (Access, access, evidence_accesses(inquiry, update->statement->span)) {
        const Node *node = access->node;
        if (node->frame->parent || !node_is_same(node->in[IN_ADDRESS], store->in[IN_ADDRESS]))
            continue;
        if (node != store && (access->writes || (load && load != node)))
            return false;
        load = access->writes ? load : node;
        g_ptr_array_add(update->accesses, access);
    }
    update->deferral.runs = (double)node_runs(store);
    Share probe = {.kind = SHARE_REDUCTION};
    return load && home_for_atomics(inquiry, update->accesses, &probe);
}

/* Through memory, or through a choice, it is taken for one. */
static bool may_be_product(const Node *term)
{
    term = node_source(term);
    if (term->op == OP_NEGATE)
        return may_be_product(term->in[0]);
    return term->op == OP_MULTIPLY || term->op == OP_PHI || term->op == OP_CONTENT ||
           (term->op == OP_LOAD && term->object && term->object->frame);
}

static bool may_fuse(const Update *update)
{
    EACH (Access, access, update->accesses) {
        const Node *sum = access->writes && access->node->type.kind == TYPE_REAL
                              ? node_unconverted(access->node->in[IN_VALUE])
                              : NULL;
        if (sum && (update->deferral.update->overloaded || sum->count != 2 || may_be_product(sum->in[0]) ||
                    may_be_product(sum->in[1])))
            return true;
    }
    return false;
}

static bool can_be_addressed(const Inquiry *inquiry, const Access *access)
{
    const Object *object = access->base->object;
    if (access->base->local || access->is_forwarded || g_hash_table_contains(inquiry->owners, access->base))
        return false;
    return !object || (object->variable && !object->variable->is_thread_local &&
                       !source_is_register(inquiry->region->statement, object->variable));
}

/* The update that makes a store; or NULL. */
static Update *update_of(Inquiry *inquiry, const Node *store)
{
    static const char *const operators[] = {"+=", "-=", "*=", NULL};
    Region *region = inquiry->region;
    const Definition *definition = region->statement->definition;
    const Syntax *statement =
        node_root(store) ? source_statement_at(definition, node_root(store)->place) : NULL;
    if (!statement || statement->kind != SYNTAX_EXPRESSION || statement->in_macro || statement->shares_span)
        return NULL;
    Update *update = ARENA_NEW(region->arena, Update);
    const Expression *text = source_expression(definition, statement->span);
    *update = (Update){{.update = text}, statement, arena_list(region->arena)};
    if (!text || text->in_macro || !g_strv_contains(operators, text->operator) ||
        !source_update_types(definition, text, &update->deferral.types) ||
        !(text->overloaded ? read_operator(region, update) : read_plain(inquiry, update, store)))
        return NULL;
    bool makes_store = false;
    EACH (Access, access, update->accesses) {
        makes_store |= access->node == store;
        if (!can_be_addressed(inquiry, access))
            return NULL;
    }
    update->deferral.may_fuse = may_fuse(update);
    return makes_store && !(update->deferral.may_fuse && source_may_fuse(definition)) ? update : NULL;
}

static bool is_open(const Inquiry *inquiry, const Access *access)
{
    return !access->base->local && !g_hash_table_contains(inquiry->settled, access);
}

bool deferral_may_help(Inquiry *inquiry)
{
    const Loop *loop = inquiry->region->loop->loop;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (inquiry->catches || loop->work < (double)LEAST_WORK_OF_PASS * (double)loop->header->count ||
        source_is_c99_inline(inquiry->region->statement->definition))
        return false;
    EACH (Observed, flow, observed_dependences(inquiry, WHEN_LATER_PASS))
        if (flow->dependence->kind == DEPENDENCE_RAW && flow->source && is_open(inquiry, flow->source) &&
            g_hash_table_add(seen, flow->source->node) && !update_of(inquiry, flow->source->node))
            return false;
    EACH (Remedy, remedy, inquiry->remedies)
        EACH (Reason, reason, remedy->grounds ? remedy->grounds->reasons : NULL)
            if (reason->code == REASON_INEXACT_SUM)
                return true;
    return g_hash_table_size(seen) > 0;
}

/* ---- All of them ---- */

static bool has_conflicts(Inquiry *inquiry, const Update *update)
{
    const Object *object = ((const Access *)update->accesses->pdata[0])->base->object;
    return (object && object->in_register) ||
           evidence_conflicts(inquiry, update->accesses, inquiry->region->accesses, WHEN_LATER_PASS,
                              grounds_new(inquiry->region->arena))
               ->len;
}

/* Update, and in `accesses` all of theirs. */
static GPtrArray *find_updates(Inquiry *inquiry, GPtrArray *accesses)
{
    GPtrArray *updates = arena_list(inquiry->region->arena);
    EACH (Access, store, inquiry->region->accesses) {
        bool is_new = store->writes && is_open(inquiry, store) && !g_ptr_array_find(accesses, store, NULL);
        Update *update = is_new ? update_of(inquiry, store->node) : NULL;
        bool is_wanted = update && has_conflicts(inquiry, update);
        EACH (Access, access, is_wanted ? update->accesses : NULL)
            is_wanted &= is_open(inquiry, access);
        if (!is_wanted)
            continue;
        g_ptr_array_add(updates, update);
        g_ptr_array_extend(accesses, update->accesses, NULL, NULL);
    }
    return updates;
}

static const GPtrArray *known_fields(Region *region, GHashTable *fields, const Access *access)
{
    if (!g_hash_table_contains(fields, access->node))
        g_hash_table_insert(fields, access->node, fields_of(region, access->node));
    return g_hash_table_lookup(fields, access->node);
}

static bool may_meet(Region *region, GHashTable *fields, const Access *cell, const Access *other)
{
    if (node_types_differ(cell->node, other->node) ||
        (cell->base == other->base && overlap_plainly_apart(region, cell->offset, cell->size, other)))
        return false;
    return !fields_differ(region, known_fields(region, fields, cell), known_fields(region, fields, other));
}

/* Whether the accesses that are not deferred keep away from `cells`, which have one base. */
static bool are_alone(Inquiry *inquiry, const GPtrArray *cells, GPtrArray *deferred, GHashTable *fields,
                      Grounds *grounds)
{
    Region *region = inquiry->region;
    const Base *own = ((const Access *)cells->pdata[0])->base;
    EACH (Base, base, region->bases) {
        if (base != own && base->object &&
            (base->local || base->object->kind == OBJECT_ERRNO || evidence_are_distinct(inquiry, own, base)))
            continue;
        GPtrArray *others = arena_list(region->arena);
        EACH (Access, other, base->accesses) {
            bool meets = false;
            EACH (Access, cell, cells)
                meets = meets ||
                        (!g_ptr_array_find(deferred, other, NULL) && may_meet(region, fields, cell, other));
            if (meets)
                g_ptr_array_add(others, other);
        }
        if (others->len && (base == own || !evidence_keeps_away(inquiry, cells, others, grounds)))
            return false;
    }
    return true;
}

static bool are_all_alone(Inquiry *inquiry, GPtrArray *deferred, Grounds *grounds)
{
    Arena *arena = inquiry->region->arena;
    GHashTable *fields = arena_table(arena);
    EACH (Base, base, inquiry->region->bases) {
        GPtrArray *cells = arena_list(arena);
        EACH (Access, access, deferred)
            if (access->base == base)
                g_ptr_array_add(cells, access);
        if (cells->len && !are_alone(inquiry, cells, deferred, fields, grounds))
            return false;
    }
    return !observed_leak(inquiry, deferred, NULL);
}

void deferral_share(Inquiry *inquiry, Sharing *sharing)
{
    Arena *arena = inquiry->checker->arena;
    GPtrArray *accesses = arena_list(inquiry->region->arena), *deferred = arena_list(arena);
    Grounds *grounds = grounds_new(arena);
    double runs = 0;
    EACH (Update, update, find_updates(inquiry, accesses)) {
        Deferral *kept = ARENA_NEW(arena, Deferral);
        *kept = update->deferral;
        g_ptr_array_add(deferred, kept);
        runs += kept->runs;
    }
    /* The log needs a schedule that deals out single iterations. */
    if (!deferred->len || sharing->needs_blocks || sharing->appends ||
        inquiry->region->loop->loop->work < LEAST_WORK_OF_UPDATE * runs ||
        !are_all_alone(inquiry, accesses, grounds))
        return;
    sharing->deferred = deferred;
    remedy_apply(inquiry, REMEDY_DEFERRED, accesses, grounds);
    EACH (Access, access, accesses)
        g_hash_table_add(inquiry->withdrawn, access);
}
