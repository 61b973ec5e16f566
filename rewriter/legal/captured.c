#include "legal/captured.h"

#include "base/each.h"
#include "facts/address.h"
#include "facts/coverage.h"
#include "facts/ending.h"
#include "facts/liveness.h"
#include "facts/route.h"
#include "facts/wrap.h"
#include "legal/accumulate.h"
#include "legal/copy.h"
#include "source/copying.h"
#include "spell/capture.h"
#include "spell/spell.h"

/* ---- Inductions ---- */

/* Through conversions that keep the lowest bits. */
static const Node *low_bits(const Node *node, int bits)
{
    while (node->op == OP_COPY || (node->op == OP_CONVERT && node->type.bits >= bits &&
                                   node->in[0]->type.bits >= bits && node->in[0]->type.kind != TYPE_REAL))
        node = node->in[0];
    return node;
}

static bool is_load_of(const Node *node, const GPtrArray *cell)
{
    EACH (Access, access, cell)
        if (access->node == node)
            return true;
    return false;
}

/* A constant or a variable, whose polynomial is its very value. */
static const Poly *plain_value(Region *region, const Node *node, int bits)
{
    gint64 constant;
    if (node_is_integer(node, &constant))
        return poly_constant(region->arena, wrap_constant(constant, (Type){TYPE_SIGNED, bits}));
    const Node *number = node->op == OP_CONVERT ? node->in[0] : node;
    return number->op == OP_LOAD && number->type.kind != TYPE_REAL && region_is_fixed(region, node)
               ? region_value(region, node)
               : NULL;
}

/* What the one store of each pass adds; or NULL. */
static const Poly *step_of(Region *region, const GPtrArray *cell)
{
    const Node *store = sharing_first_write(cell)->node;
    int bits = store->type.bits;
    EACH (Access, access, cell)
        if (access->writes && access->node != store)
            return NULL;
    if ((store->type.kind != TYPE_SIGNED && store->type.kind != TYPE_UNSIGNED) || bits < 32 || bits > 64 ||
        store->block->loop != region->loop || !routine_dominates(store->block, region->loop->latch))
        return NULL;
    const Node *sum = low_bits(store->in[IN_VALUE], bits);
    for (int own = 0; own < (sum->op == OP_ADD ? 2 : sum->op == OP_SUBTRACT); own++)
        if (is_load_of(low_bits(sum->in[own], bits), cell))
            return poly_scale(region->arena, plain_value(region, sum->in[!own], bits),
                              sum->op == OP_ADD ? 1 : -1);
    return NULL;
}

static bool make_induction(Inquiry *inquiry, const GPtrArray *cell, Share *share)
{
    Region *region = inquiry->region;
    const Poly *step = step_of(region, cell);
    bool is_wide = sharing_first_write(cell)->node->type.bits == 64;
    const char *text = step && step->count ? (is_wide ? spell_wide_value : spell_value)(region, step) : NULL;
    if (!text)
        return false;
    share->kind = SHARE_INDUCTION;
    share->step = arena_strdup(inquiry->checker->arena, text);
    return true;
}

/* ---- Scratch ---- */

static bool make_scratch(Inquiry *inquiry, const GPtrArray *cell, Share *share, Grounds *grounds)
{
    Region *region = inquiry->region;
    const Access *store = sharing_first_write(cell);
    if (coverage_of(region, cell).kind != COVERAGE_FULL ||
        !sharing_is_scratch(inquiry, cell, grounds, &share->copy_in))
        return false;
    gint64 begin = poly_constant_term(store->offset);
    share->copy_out =
        liveness_of_part(region, store->base, begin, begin + store->node->type.bits / 8) != LIVENESS_DEAD;
    return !share->copy_out || coverage_is_uniform(region, cell);
}

bool captured_share_scalar(Inquiry *inquiry, Sharing *sharing, const GPtrArray *cell)
{
    Region *region = inquiry->region;
    const Access *store = sharing_first_write(cell);
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    if (!spell_captured(region, store->node) || ending_reads(region, cell)->len ||
        ending_exits(region)->len || address_uses(region, store->base).escape ||
        !evidence_is_alone(inquiry, cell, grounds) ||
        !(make_induction(inquiry, cell, share) || make_scratch(inquiry, cell, share, grounds)) ||
        !home_for_scalar(inquiry, cell, share))
        return false;
    /* Without an iteration, the clauses leave no value to write back. */
    sharing->needs_entry |= share->copy_out || share->kind == SHARE_INDUCTION;
    return sharing_adopt(inquiry, sharing, share, cell, grounds);
}

/* ---- Arrays ---- */

static const char *captured_array(Region *region, const Base *base, const AddressUses *uses)
{
    Route route = route_with_pointers(region, base->accesses, uses->compared);
    const char *name = NULL;
    EACH (Node, load, route.kind == ROUTE_LOADED ? route.loads : NULL) {
        const char *own = spell_captured_object(region, load);
        if (!own || (name && !g_str_equal(name, own)))
            return NULL;
        name = own;
    }
    return name;
}

bool captured_share_array(Inquiry *inquiry, Sharing *sharing, const Base *base)
{
    Region *region = inquiry->region;
    if (base->object || !region->statement->definition->cxx)
        return false;
    AddressUses uses = address_uses(region, base);
    MemberArray array = {
        .path = uses.escape || ending_exits(region)->len ? NULL : captured_array(region, base, &uses),
        .accesses = base->accesses};
    Mentions mentions =
        array.path ? source_survey_path(region->statement, region->inside, array.path) : (Mentions){0};
    Grounds *grounds = grounds_new(inquiry->checker->arena);
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    array.end = mentions.array_size;
    if (!array.end || mentions.is_hidden ||
        !sharing_is_scratch(inquiry, base->accesses, grounds, &share->copy_in) ||
        !copy_for_member(inquiry, base, &array, share))
        return false;
    Liveness liveness = liveness_after(region, base);
    if (liveness == LIVENESS_UNSEEN || share->copy_in)
        evidence_observe_scratch(inquiry, grounds, base);
    return liveness != LIVENESS_LIVE && sharing_adopt(inquiry, sharing, share, base->accesses, grounds);
}
