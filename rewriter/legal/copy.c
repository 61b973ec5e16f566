/* A copy serves loads and stores through the names that it takes over, tests against null, comparisons and
 * differences of pointers that all move to it, and pointers that are kept only while it lasts. It differs
 * from its original in seven ways:
 *
 * - Address. Every access, and every pointer that is compared with one, must start at a name that the copy
 *   takes over (facts/route.h). A pointer that was derived before the region gets a twin at the same distance
 *   into the copy. An address that becomes a number is refused, but for a test of its alignment that is known
 *   to pass.
 * - Nullness. Where the code tests the pointer, or the patch would read a block that may be missing, there is
 *   no copy unless there is an original.
 * - Alignment. A clause keeps that of the declaration. A block gets the widest that its type, its
 * instructions or its allocator can have asked for. A slot or a bare declaration keeps none, and so takes no
 * such variable.
 * - Length. A block is as long as the original, or as far as the accesses reach. The second may be more than
 *   the original has. So such a copy never starts with the original's bytes, and its merge visits only the
 *   cells that were changed. Where the text measures an array, the copy has the array's own type.
 * - Lifetime. It ends with the region, so its address must not be stored where later code reads it. It takes
 *   room, which legal/stack.h counts.
 * - Constructor. Making and ending it must run no code of the user's. Standard containers copy their
 * elements, so none of those may be a result.
 * - Who else sees it. A callee that names the original does not, unless it is threadprivate. A report of an
 *   error counts as a reader like any other (facts/ending.h). An exit handler never sees it, so it is refused
 *   where the region can run one that reads the original. */
#include "legal/copier.h"

#include "base/each.h"
#include "facts/alignment.h"
#include "facts/ending.h"
#include "facts/liveness.h"
#include "legal/stack.h"
#include "source/destructors.h"
#include "spell/copy.h"

bool copy_survey(Inquiry *inquiry, const Base *base, const GPtrArray *accesses, Original *original)
{
    Region *region = inquiry->region;
    AddressUses uses = address_uses(region, base);
    *original = (Original){inquiry, region, base, uses, route_with_pointers(region, accesses, uses.compared),
                           false,   NULL};
    return !uses.escape && !evidence_exit_reads(inquiry, base);
}

TypeTraits copy_traits(const Original *original, const Variable *variable)
{
    return source_traits(original->region->statement, variable);
}

bool copy_can_name(const Region *region, const Variable *variable)
{
    const Syntax *statement = region->statement;
    return variable && variable->name && !variable->is_reference && !variable->is_volatile &&
           (source_sees(statement, variable) ||
            (region->loop && source_span_holds(statement->definition, statement->init, variable->place)));
}

bool copy_is_always_shared(const Region *region, const Variable *variable)
{
    return variable->is_static && region->statement->definition->cxx &&
           source_traits(region->statement, variable).is_member;
}

bool copy_by_clause(Share *share, const Variable *variable)
{
    share->home = HOME_CLAUSE;
    share->variable = variable;
    share->name = variable->name;
    return true;
}

/* ---- Constructors ---- */

static bool has_fields(const Base *base)
{
    EACH (Access, access, base->accesses)
        for (int i = 0; access->node->reference && i < access->node->reference->step_count; i++)
            if (access->node->reference->steps[i].field)
                return true;
    return false;
}

/* Whether the region writes to, or points into, other storage that a deep copy of the variable would hold. */
static bool owns_more(const Original *original, const Variable *variable)
{
    EACH (Base, base, original->region->bases) {
        if (base == original->base || base->local)
            continue;
        const Base *top = base;
        while (top->parent)
            top = top->parent;
        Route route = top->object ? (Route){.variable = top->object->variable}
                                  : route_of(original->region, top->accesses);
        if (route.variable == variable && (base->written || address_uses(original->region, base).escape))
            return true;
    }
    return false;
}

/* Sets `copy_in` where only a copy constructor is sure to exist, and to do nothing else. */
static bool can_construct(const Original *original, const Variable *variable, Share *share)
{
    if (variable->type.bits || !original->region->statement->definition->cxx)
        return true;
    TypeTraits traits = copy_traits(original, variable);
    bool holds_scalars = !has_fields(original->base);
    share->copy_in |= variable->is_class || traits.copying == COPYING_FROM_ORIGINAL ||
                      (traits.copying != COPYING_BYTES && !holds_scalars);
    if (!variable->is_class)
        return traits.copying != COPYING_CODE;
    bool is_known = traits.copying == COPYING_DEEP ||
                    (traits.copying == COPYING_DEPENDENT && traits.is_container && holds_scalars);
    return is_known ? !owns_more(original, variable)
                    : source_has_idle_destructor(original->region->statement, variable);
}

/* A clause gives no more than the type's alignment where the declaration asks for none. */
static bool keeps_alignment(const Original *original, const Variable *variable)
{
    if (!original->uses.tested_alignment)
        return true;
    TypeTraits traits = copy_traits(original, variable);
    return traits.asks_alignment || traits.alignment >= original->uses.tested_alignment;
}

static bool by_clause(const Original *original, Share *share)
{
    const Variable *variable = original->route.variable;
    return copy_can_name(original->region, variable) && !copy_is_always_shared(original->region, variable) &&
           keeps_alignment(original, variable) && can_construct(original, variable, share) &&
           copy_by_clause(share, variable);
}

/* ---- Loops ---- */

bool copy_spares_step(const Original *original, const Share *share)
{
    const Syntax *loop = original->region->statement;
    if (!share->variable || share->hides)
        return true;
    Mentions mentions = source_survey(loop, loop->step, share->variable);
    return !mentions.spans->len && !mentions.is_hidden;
}

/* The stack is cheapest, but the heap has room for everything. */
static bool place_in_loop(const Original *original, Share *share)
{
    const Variable *variable = original->route.variable;
    bool is_named = original->route.kind == ROUTE_VARIABLE;
    Share wanted = *share;
    if (is_named && stack_suits(original->inquiry, variable->size) && by_clause(original, share))
        return true;
    *share = wanted;
    if (copy_on_heap(original, share) && copy_spares_step(original, share))
        return true;
    *share = wanted;
    return is_named && stack_has_room(original->inquiry, variable->size) && by_clause(original, share);
}

bool copy_for_scratch(Inquiry *inquiry, const Base *base, Share *share, Grounds *grounds)
{
    Original original;
    if (!copy_survey(inquiry, base, base->accesses, &original))
        return false;
    if (original.route.kind == ROUTE_STATIC)
        return copy_in_thread(&original, share, grounds);
    if (original.route.kind == ROUTE_OWNED)
        return copy_traits(&original, original.route.variable).is_container && by_clause(&original, share);
    return place_in_loop(&original, share);
}

static bool in_container(const Original *original, Share *share)
{
    Arena *arena = original->inquiry->checker->arena;
    const Syntax *statement = original->region->statement;
    const Variable *variable = original->route.variable;
    bool copy_in = share->copy_in;
    if (!copy_traits(original, variable).holds_numbers ||
        !stack_has_room(original->inquiry, variable->size) || !by_clause(original, share))
        return false;
    Mentions mentions = source_survey(statement, original->region->inside, variable);
    share->copy_in = copy_in;
    share->home = HOME_CONTAINER;
    share->original = variable->name;
    share->hides = mentions.is_hidden;
    if (!share->hides) {
        share->name = spell_copy_name(arena, statement->definition, variable->name);
        share->mentions = mentions.spans;
    }
    return !(share->hides && mentions.is_qualified) && copy_spares_step(original, share);
}

bool copy_for_totals(Inquiry *inquiry, const Base *base, Type type, Share *share)
{
    Original original;
    if (!copy_survey(inquiry, base, base->accesses, &original))
        return false;
    const Variable *variable = original.route.variable;
    Combiner combiner = share->combiner;
    bool merges = combiner != COMBINE_MULTIPLY;
    /* A copy starts at zero, or, where combining twice does no harm, with the original. */
    share->copy_in = combiner_is_order(combiner) || combiner == COMBINE_AND || combiner == COMBINE_BIT_AND;
    if (original.route.kind == ROUTE_OWNED || (original.route.kind == ROUTE_VARIABLE && !variable->rank))
        return merges && in_container(&original, share);
    if (has_fields(base))
        return false;
    share->number = type;
    if (merges ? !place_in_loop(&original, share)
               : original.route.kind != ROUTE_VARIABLE || !stack_has_room(inquiry, variable->size) ||
                     !by_clause(&original, share))
        return false;
    share->copy_in &= share->home != HOME_CLAUSE;
    return true;
}

/* ---- Tasks ---- */

/* A stage would have to declare the derived pointers that it uses, and only those. */
bool copy_for_slot(Inquiry *inquiry, const Base *base, Share *share)
{
    Original original;
    return copy_survey(inquiry, base, base->accesses, &original) && copy_on_heap(&original, share) &&
           !share->twins->len;
}

bool copy_for_task(Inquiry *inquiry, const Base *base, const GPtrArray *accesses, Share *share)
{
    const Variable *variable = base->object ? base->object->variable : NULL;
    Original original;
    share->copy_in = true;
    if (!copy_survey(inquiry, base, variable ? accesses : base->accesses, &original) ||
        original.route.kind == ROUTE_MIXED || (variable && variable->is_class))
        return false;
    /* Where a deeper call names a local variable, it means its own. */
    if (original.route.kind == ROUTE_STATIC && !original.route.variable->is_static)
        original.route.kind = ROUTE_VARIABLE;
    /* A task also keeps what its thread held in a static variable. */
    gint64 size = variable ? variable->size * (1 + variable->is_static) : 0;
    bool is_small = size > 0 && inquiry->stacked + size <= MOST_COPIED_BY_TASK;
    if (is_small && original.route.kind <= ROUTE_STATIC && keeps_alignment(&original, variable) &&
        can_construct(&original, variable, share)) {
        inquiry->stacked += size;
        if (!variable->is_static)
            return copy_by_clause(share, variable);
        return !variable->function && source_sees(inquiry->region->statement, variable) &&
               copy_as_threadprivate(&original, variable, share);
    }
    original.is_argument = true;
    return copy_on_heap(&original, share) && share->variable && !share->twins->len &&
           share->shape != SHAPE_WHOLE;
}

bool copy_can_replace(Inquiry *inquiry, const Base *base)
{
    Original original;
    if (base->object->in_register)
        return true;
    return !base->object->escapes && copy_survey(inquiry, base, base->accesses, &original) &&
           original.route.kind == ROUTE_VARIABLE && !original.uses.tested_alignment;
}

bool copy_is_plain(Inquiry *inquiry, const Base *base)
{
    const Variable *variable = base->object->variable;
    if (variable->is_class || variable->is_reference || variable->is_volatile || variable->is_vla ||
        variable->size < 0)
        return false;
    if (variable->type.bits)
        return true;
    TypeTraits traits = source_traits(inquiry->region->statement, variable);
    return !traits.asks_alignment && traits.alignment <= ALIGNMENT_OF_MALLOC;
}

/* ---- Members and elements ---- */

/* The mentions must account for all of the nodes, and for nothing else: a second name could hide one. */
static bool account_for(const Definition *definition, const GPtrArray *spans, const GPtrArray *nodes)
{
    guint loads = 0, stores = 0, folded = 0;
    EACH (Node, node, nodes) {
        const Syntax *statement =
            node->frame->parent ? NULL : source_statement_at(definition, node->stmt->place);
        bool is_spelled = false;
        EACH (Span, span, spans)
            is_spelled |=
                statement && statement->span.begin <= span->begin && span->end <= statement->span.end;
        if (!is_spelled)
            return false;
        *(node->op == OP_STORE ? &stores : &loads) += 1;
        /* GCC reads x once in `x > y ? x : y`. */
        const Node *value = node->op == OP_STORE ? node->in[IN_VALUE] : NULL;
        folded += value && (node_source(value)->op == OP_MIN || node_source(value)->op == OP_MAX);
    }
    return spans->len <= loads + stores + folded && 2 * spans->len >= loads && spans->len >= stores;
}

bool copy_rename_path(Inquiry *inquiry, const char *path, const GPtrArray *nodes, Share *share)
{
    Arena *arena = inquiry->checker->arena;
    const Region *region = inquiry->region;
    const Definition *definition = region->statement->definition;
    if (!path)
        return false;
    Mentions mentions = source_survey_path(region->statement, region->inside, path);
    Mentions in_step = source_survey_path(region->statement, region->statement->step, path);
    if (mentions.is_hidden || in_step.is_hidden || in_step.spans->len ||
        !account_for(definition, mentions.spans, nodes))
        return false;
    share->original = source_text(definition, *(const Span *)mentions.spans->pdata[0]);
    share->name = spell_path_name(arena, definition, path);
    share->has_const_elements = mentions.has_const_elements;
    share->declarator = mentions.is_const
                            ? spell_mutable_declarator(arena, share->original, share->name)
                            : spell_copy_declarator(arena, SHAPE_SAME, share->original, share->name);
    share->mentions = mentions.spans;
    return true;
}
