#include "legal/calls.h"

#include "base/each.h"
#include "facts/depths.h"
#include "facts/motion.h"
#include "facts/origins.h"
#include "facts/relation.h"
#include "legal/failures.h"
#include "legal/strides.h"
#include "profile/readers.h"

/* The call itself, and three levels below it. */
enum { LEAST_LEVELS = 4 };

static const PieceSet all_pieces = ~(PieceSet)0;

static Region *region_of(const Calls *calls)
{
    return calls->graph->inquiry->region;
}

int calls_task_of(const Calls *calls, const Access *access)
{
    const Piece *piece = g_hash_table_lookup(calls->piece_of, access);
    return piece && piece->index < calls->count ? piece->index : -1;
}

static bool is_in_task(const Calls *calls, const Access *access)
{
    return calls_task_of(calls, access) >= 0;
}

static bool is_among(const Calls *calls, const Access *access, PieceSet pieces)
{
    const Piece *piece = g_hash_table_lookup(calls->piece_of, access);
    return piece && pieces & PIECE(piece->index);
}

static bool is_settled(const Calls *calls, const Access *access)
{
    return g_hash_table_contains(calls->graph->inquiry->settled, access);
}

static GPtrArray *accesses_among(const Calls *calls, const Base *base, PieceSet pieces)
{
    GPtrArray *accesses = arena_list(region_of(calls)->arena);
    EACH (Access, access, base->accesses)
        if (is_among(calls, access, pieces) && !is_settled(calls, access))
            g_ptr_array_add(accesses, access);
    return accesses;
}

GPtrArray *calls_accesses(const Calls *calls, const Base *base)
{
    return accesses_among(calls, base, all_pieces);
}

static bool run_apart(const Calls *calls, const Access *a, const Access *b)
{
    return (is_in_task(calls, a) || is_in_task(calls, b)) &&
           (calls_task_of(calls, a) != calls_task_of(calls, b) || region_of(calls)->loop);
}

/* ---- Clashes on one base ---- */

static const Stmt *statement_of_sink(const Calls *calls, const Observed *observed)
{
    const Loop *carrier = observed->dependence->loop;
    const Stmt *root = node_root(observed->sink->node);
    return !carrier || carrier->function == region_of(calls)->routine->function ? root : NULL;
}

/* Whether the run has placed its unnamed reader in a task that can run beside the write. */
static bool reader_is_in_sibling(const Calls *calls, const Observed *observed)
{
    const Stmt *call = NULL;
    if (readers_place(observed->dependence, statement_of_sink(calls, observed), &call) != READER_IN_CALL)
        return false;
    EACH (Access, read, region_of(calls)->accesses)
        if (node_root(read->node) == call && is_in_task(calls, read))
            return observed->dependence->loop ||
                   calls_task_of(calls, read) != calls_task_of(calls, observed->sink);
    return false;
}

static bool crosses_tasks(const Calls *calls, const Observed *observed, When when, PieceSet pieces)
{
    const Access *source = observed->source, *sink = observed->sink;
    if (!is_among(calls, sink, pieces) || is_settled(calls, sink) ||
        (source && is_settled(calls, source) &&
         (node_is_of_library(source->node) || node_is_of_library(sink->node))))
        return false;
    if (!observed->dependence->source.stmt)
        return reader_is_in_sibling(calls, observed);
    return !source ||
           (is_among(calls, source, pieces) && is_in_task(calls, source) && run_apart(calls, source, sink) &&
            (when == WHEN_LATER_PASS || observed->dependence->loop ||
             calls_task_of(calls, source) != calls_task_of(calls, sink)));
}

static Clash clash_in_runs(const Calls *calls, const Base *base, PieceSet pieces)
{
    Clash clash = {NULL, NULL, NULL};
    When last = region_of(calls)->loop ? WHEN_LATER_PASS : WHEN_SAME_PASS;
    for (When when = WHEN_SAME_PASS; when <= last; when++)
        EACH (Observed, observed, observed_dependences(calls->graph->inquiry, when))
            if (observed->sink->base == base && crosses_tasks(calls, observed, when, pieces) &&
                (!clash.seen || observed->dependence->kind == DEPENDENCE_RAW))
                clash = (Clash){observed->source, observed->sink, observed->dependence};
    return clash;
}

static bool is_divided_up(Region *region, const Poly *value, int depth);

/* A choice or a clamp must be between bounds that both move, and a divisor must be a constant. */
static bool keeps_parts_apart(Region *region, const Node *node, bool is_innermost, int depth)
{
    bool needs_all = node->op == OP_MIN || node->op == OP_MAX || node_is_choice(node);
    switch (node->op) {
    case OP_MERGE:
        return true;
    case OP_PHI:
        if (!needs_all)
            return true;
        break;
    case OP_DIVIDE:
    case OP_SHIFT_RIGHT:
        if (is_innermost && !node_is_integer(node_unconverted(node->in[1]), NULL))
            return false;
        break;
    case OP_MIN:
    case OP_MAX:
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_NEGATE:
    case OP_SHIFT_LEFT:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
        break;
    default:
        return !is_innermost && node->op != OP_LOAD && node->op != OP_AND;
    }
    for (int i = 0; is_innermost && i < node->count; i++)
        if (region_is_fixed(region, node->in[i])
                ? needs_all
                : !is_divided_up(region, region_value(region, node->in[i]), depth - 1))
            return false;
    return !is_innermost || node->type.kind != TYPE_REAL;
}

static bool is_part_of_range(Region *region, const Atom *atom, bool is_innermost, int depth)
{
    switch (atom->kind) {
    case ATOM_COUNTER:
    case ATOM_FREE:
        return true;
    case ATOM_MIN:
    case ATOM_MAX:
        return !is_innermost || (poly_depth(atom->a) > DEPTH_FIXED && poly_depth(atom->b) > DEPTH_FIXED);
    case ATOM_QUOTIENT:
        return !is_innermost ||
               (poly_is_constant(atom->b, NULL) && is_divided_up(region, atom->a, depth - 1));
    case ATOM_CUT:
        return !is_innermost || is_divided_up(region, atom->a, depth - 1);
    case ATOM_NODE:
        return keeps_parts_apart(region, node_unconverted(atom->node), is_innermost, depth);
    default:
        return false;
    }
}

/* Whether a subscript is made of a recursion's bounds and of counters, by steps that give many values one
 * result on no input or on all. Only its part that changes most often must be: the start of an inner loop may
 * well be clamped. No part may come from data. */
static bool is_divided_up(Region *region, const Poly *value, int depth)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    if (!depth)
        return !limit_is_passed(LIMIT_COMPARISON_DEPTH, G_MAXINT64);
    EACH (Atom, atom, atoms)
        if (atom->depth > DEPTH_FIXED &&
            !is_part_of_range(region, atom, atom->depth == poly_depth(value), depth))
            return false;
    return true;
}

/* Whether the code shows that a write can meet any other access of its base. */
static bool meets_anything(const Calls *calls, const Access *write)
{
    return (write->node->frees && !is_in_task(calls, write)) ||
           (write->base->atom->depth == DEPTH_FIXED &&
            !is_divided_up(region_of(calls), write->offset, limit(LIMIT_COMPARISON_DEPTH)));
}

static bool have_fixed_places(const Access *a, const Access *b)
{
    return a->base->atom->depth == DEPTH_FIXED && poly_depth(a->offset) == DEPTH_FIXED &&
           poly_depth(b->offset) == DEPTH_FIXED;
}

static bool may_meet(const Calls *calls, const Access *write, const Access *other)
{
    return write->writes && run_apart(calls, write, other) &&
           !overlap_plainly_apart(region_of(calls), write->offset, write->size, other);
}

static bool is_behind_fixed_flag(Region *region, const RoutineBlock *block, const RoutineBlock *other)
{
    while (!routine_dominates(block->dominator, other))
        block = block->dominator;
    const Node *branch = block_branch(block->dominator);
    return !routine_dominates(block, other) && !block->runs && branch && block->dominator->runs &&
           block->predecessors->len == 1 && region_is_fixed(region, branch->in[0]);
}

/* An arm that a fixed flag ruled out counts as run, where the other arm ran and touches the same bytes. */
static bool runs_vouch_for(const Calls *calls, const GPtrArray *accesses, const Access *access)
{
    const Node *node = access->node;
    if (node_runs(node) || unseen_stays_in_part(calls->unseen, access))
        return true;
    EACH (Access, twin, accesses)
        if (twin->writes >= access->writes && twin->node->frame == node->frame &&
            twin->node->block->loop == node->block->loop && node_runs(twin->node) &&
            poly_equal(twin->size, access->size) &&
            poly_equal(region_value(region_of(calls), twin->node->in[IN_ADDRESS]),
                       region_value(region_of(calls), node->in[IN_ADDRESS])) &&
            is_behind_fixed_flag(region_of(calls), node->block, twin->node->block))
            return true;
    return false;
}

static Clash clash_in_code(const Calls *calls, const GPtrArray *accesses, bool only_unseen)
{
    g_autoptr(GHashTable) unseen = g_hash_table_new(NULL, NULL);
    EACH (Access, access, accesses)
        if (!runs_vouch_for(calls, accesses, access))
            g_hash_table_add(unseen, access);
    EACH (Access, write, accesses) {
        if (!write->writes)
            continue;
        if (g_hash_table_contains(unseen, write) && is_in_task(calls, write) &&
            write->base->atom->depth > DEPTH_FIXED)
            return (Clash){write, write, NULL};
        bool meets_all =
            g_hash_table_contains(unseen, write) || (!only_unseen && meets_anything(calls, write));
        bool meets_some = g_hash_table_size(unseen) || (!only_unseen && have_fixed_places(write, write));
        EACH (Access, other, meets_all || meets_some ? accesses : NULL)
            if ((meets_all || g_hash_table_contains(unseen, other) ||
                 (!only_unseen && have_fixed_places(write, other))) &&
                may_meet(calls, write, other))
                return (Clash){write, other, NULL};
    }
    return (Clash){NULL, NULL, NULL};
}

bool calls_prepares(const Calls *calls, const Access *access, const Access *in_task)
{
    return !region_of(calls)->loop && !is_in_task(calls, access) &&
           node_is_before(access->node, in_task->node) &&
           node_root(access->node)->place.line < node_root(in_task->node)->place.line;
}

/* A task gets the values of the function's scalars when it is spawned, so only one that it writes can clash.
 */
static Clash clash_on_scalar(const Calls *calls, const GPtrArray *accesses)
{
    EACH (Access, write, accesses)
        EACH (Access, other, accesses)
            if (write->writes && is_in_task(calls, write) && run_apart(calls, write, other) &&
                !calls_prepares(calls, other, write) &&
                (!write->base->local || calls_task_of(calls, write) != calls_task_of(calls, other)))
                return (Clash){write, other, NULL};
    return (Clash){NULL, NULL, NULL};
}

static bool is_own_variable(const Base *base)
{
    return base->object && base->object->frame && !base->object->frame->parent;
}

static bool is_handed_over(const Calls *calls, const Base *base)
{
    bool in_task = false, outside = false;
    EACH (Access, access, calls_accesses(calls, base))
        *(is_in_task(calls, access) ? &in_task : &outside) = true;
    return in_task && outside;
}

/* Each call has an errno, and callees' variables and blocks, of its own, unless it hands a block to a task.
 */
static bool is_beyond_reach(const Calls *calls, const Base *base)
{
    if (base->object && base->object->kind == OBJECT_ERRNO)
        return true;
    return base->local && !is_own_variable(base) &&
           (base->object || (base->atom->node->frame->parent && !is_handed_over(calls, base)));
}

static Clash clash_among(const Calls *calls, const Base *base, PieceSet pieces)
{
    const GPtrArray *accesses = accesses_among(calls, base, pieces);
    if (!accesses->len || is_beyond_reach(calls, base))
        return (Clash){NULL, NULL, NULL};
    if (base->object && base->object->in_register)
        return clash_on_scalar(calls, accesses);
    Clash seen = clash_in_runs(calls, base, pieces);
    return seen.second ? seen : clash_in_code(calls, accesses, false);
}

Clash calls_clash(const Calls *calls, const Base *base)
{
    return clash_among(calls, base, all_pieces);
}

bool calls_clash_unseen(const Calls *calls, const Base *base)
{
    return clash_in_code(calls, calls_accesses(calls, base), true).second != NULL;
}

/* ---- Edges ---- */

/* Whether tasks write to a base, so that only the runs can say that they do so apart. */
static bool rests_on_runs(const Calls *calls, const Base *base, PieceSet pieces)
{
    if (is_beyond_reach(calls, base) || (base->object && base->object->in_register))
        return false;
    const GPtrArray *accesses = accesses_among(calls, base, pieces);
    EACH (Access, write, accesses) {
        if (!write->writes || !is_in_task(calls, write))
            continue;
        if (!is_own_variable(base))
            return true;
        EACH (Access, other, accesses)
            if (may_meet(calls, write, other))
                return true;
    }
    return false;
}

/* Node: the loads of the pointers by which the recursion goes down. */
static GPtrArray *links_of(const Calls *calls)
{
    Region *region = region_of(calls);
    GPtrArray *links = arena_list(region->arena);
    EACH (Frame, frame, region->routine->frames)
        for (int i = 0; frame->repeat == frame && i < frame->function->parameter_count; i++)
            EACH (Node, root, node_roots(region->routine, frame->parameters[i]))
                if (root->op == OP_LOAD)
                    g_ptr_array_add(links, root);
    return links;
}

/* The links are the runs' to judge, unless the code gives two of one node the same pointer. */
static bool has_twin_links(const Calls *calls)
{
    const GPtrArray *links = links_of(calls);
    EACH (Node, link, links)
        EACH (Node, other, links)
            if (origins_find_twin_link(region_of(calls)->routine->routines, link, other))
                return true;
    return false;
}

static bool leads_out_of_part(const Calls *calls, const Base *base, Grounds *grounds)
{
    const Node *load = base->atom->node;
    if (!load || load->op != OP_LOAD)
        return false;
    EACH (Node, link, links_of(calls))
        if (origins_same_member(link, load))
            return false;
    return evidence_doubts_blocks(calls->graph->inquiry, grounds, base);
}

/* The value that one of the region's own calls of the function passes; or NULL. */
static const Node *value_passed(const Calls *calls, const Frame *frame, int index)
{
    Region *region = region_of(calls);
    if (!frame->parent || frame->parent->parent || frame->function != region->routine->function)
        return NULL;
    const Node *parameter = frame->parameters[index];
    return parameter->count && region_holds(region, parameter) ? node_unconverted(parameter->in[0]) : NULL;
}

static bool is_choice(const Node *node)
{
    return node->op == OP_PHI && !block_is_header(node->block);
}

static bool can_choose_zero(const Node *distance, bool is_chosen)
{
    gint64 value;
    distance = node_unconverted(distance);
    for (int i = 0; (is_choice(distance) || distance->op == OP_MULTIPLY) && i < distance->count; i++)
        if (distance->in[i] && can_choose_zero(distance->in[i], is_chosen || is_choice(distance)))
            return true;
    return is_chosen && node_is_integer(distance, &value) && !value;
}

/* As in `shared ? place : other`, or `place + (shared ? 0 : half)`. */
static bool can_choose(const Node *choice, const Node *place)
{
    for (int i = 0; (is_choice(choice) || choice->op == OP_ADD) && i < choice->count; i++)
        if (choice->in[i] && (is_choice(choice) || can_choose_zero(choice->in[1 - i], false)) &&
            (node_is_same(node_unconverted(choice->in[i]), place) ||
             can_choose(node_unconverted(choice->in[i]), place)))
            return true;
    return false;
}

static bool places_write(const Base *base, const Node *parameter)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    EACH (Access, access, base->accesses)
        if (access->writes && access->node->in[IN_ADDRESS])
            array_add_once(pending, access->node->in[IN_ADDRESS]);
    EACH (Node, node, pending) {
        if (node->value)
            array_add_once(pending, node->value);
        for (int i = 0; node->op != OP_LOAD && i < node->count; i++)
            if (node->in[i])
                array_add_once(pending, node->in[i]);
    }
    return g_ptr_array_find(pending, parameter, NULL);
}

static bool may_start_from(Routine *routine, const Base *base, const Node *pointer)
{
    EACH (Node, root, base->atom->node ? node_roots(routine, base->atom->node) : NULL)
        EACH (Node, start, node_roots(routine, pointer))
            if (node_is_same(root, start))
                return true;
    return false;
}

/* Whether a call chooses between a pointer or an offset of its own and the very one that its sibling gets. */
static bool is_passed_to_both(const Calls *calls, const Base *base)
{
    Routine *routine = region_of(calls)->routine;
    for (int i = 0; i < routine->function->parameter_count; i++)
        EACH (Frame, frame, routine->frames) {
            const Node *choice = value_passed(calls, frame, i);
            if (!choice)
                continue;
            EACH (Frame, sibling, routine->frames) {
                const Node *place = value_passed(calls, sibling, i);
                if (place && can_choose(choice, place) &&
                    (frame->parameters[i]->type.kind == TYPE_POINTER
                         ? may_start_from(routine, base, place)
                         : places_write(base, frame->parameters[i])))
                    return true;
            }
        }
    return false;
}

/* Whether a reader that a run could not name may be one in a task. */
static bool may_hide_sibling(const Calls *calls, const Observed *observed)
{
    const Stmt *call;
    ReaderPlace place = readers_place(observed->dependence, statement_of_sink(calls, observed), &call);
    EACH (Access, read, observed->sink->base->accesses)
        if (!read->writes && is_in_task(calls, read) && node_runs(read->node) &&
            (place == READER_ANYWHERE || (place == READER_ON_LEVEL && !depths_is_deeper(read->node))) &&
            may_meet(calls, observed->sink, read))
            return true;
    return false;
}

static bool has_unnamed_reader(const Calls *calls, const Base *base)
{
    When last = region_of(calls)->loop ? WHEN_LATER_PASS : WHEN_SAME_PASS;
    for (When when = WHEN_SAME_PASS; when <= last; when++)
        EACH (Observed, observed, observed_dependences(calls->graph->inquiry, when))
            if (observed->sink->base == base && !observed->dependence->source.stmt &&
                is_among(calls, observed->sink, all_pieces) && !is_settled(calls, observed->sink) &&
                may_hide_sibling(calls, observed))
                return true;
    return false;
}

static void trust_runs(const Calls *calls, const Base *base, Grounds *grounds)
{
    const char *name = region_of(calls)->routine->function->name;
    if (calls->levels < LEAST_LEVELS)
        grounds_doubt(grounds, REASON_TOO_FEW_ITERATIONS, "no run went three levels deep into %s()", name);
    else if (is_passed_to_both(calls, base) || has_twin_links(calls))
        grounds_doubt(grounds, REASON_SHARED_BLOCKS, "two calls of %s() can get the same place to write to",
                      name);
    else if (has_unnamed_reader(calls, base))
        grounds_doubt(grounds, REASON_PARTLY_OBSERVED,
                      "past its budget, a run could not tell which call of %s() has read `%s'", name,
                      base->name);
    else if (unseen_moves_parts(calls->unseen, base))
        grounds_doubt(grounds, REASON_UNTESTED_CODE,
                      "another input can change which part of `%s' a call of %s() gets", base->name, name);
    else
        evidence_observe(calls->graph->inquiry, grounds, ASSUME_SIBLINGS_APART, name, NULL);
}

/* They are the same for each pair of calls. */
static const Grounds *grounds_of_trust(const Calls *calls, const Base *base)
{
    Grounds *grounds = g_hash_table_lookup(calls->trust, base);
    if (grounds)
        return grounds;
    grounds = grounds_new(calls->graph->inquiry->checker->arena);
    g_hash_table_insert(calls->trust, (void *)base, grounds);
    if (!leads_out_of_part(calls, base, grounds)) {
        trust_runs(calls, base, grounds);
        strides_guard(region_of(calls), calls_accesses(calls, base), grounds);
    }
    return grounds;
}

/* What the spawning thread writes or frees while a task runs may reach the task by another pointer, such as a
 * member of its argument. That is no question on siblings, so it is judged as between two statements. */
static void add_other_routes(const Calls *calls, const Base *base, int task, Grounds *grounds,
                             GPtrArray *conflicts)
{
    Arena *arena = region_of(calls)->arena;
    GPtrArray *writes = arena_list(arena), *others = arena_list(arena);
    if (is_beyond_reach(calls, base) || (base->object && base->object->in_register))
        return;
    EACH (Access, access, accesses_among(calls, base, PIECE(calls->count)))
        if (access->writes)
            g_ptr_array_add(writes, access);
    EACH (Access, access, writes->len ? graph_piece(calls->graph, task)->accesses : NULL)
        if (access->base != base)
            g_ptr_array_add(others, access);
    EACH (Conflict, conflict,
          others->len ? evidence_conflicts(calls->graph->inquiry, others, writes, WHEN_SAME_PASS, grounds)
                      : NULL)
        g_ptr_array_add(conflicts, conflict);
}

/* A block that the region makes is reached only by a pointer that is read after the block's was stored. */
static bool may_lead_to(Region *region, const Base *pointer, const Base *block)
{
    const Node *used = pointer->atom->node, *made = block->atom->node;
    if (!pointer->local && !block->local)
        return relation_between(region, pointer, block) != RELATION_DISTINCT;
    if (!used || !made)
        return true;
    return pointer->atom->depth > DEPTH_FIXED && !node_allocates(used) &&
           (!node_allocates(made) || relation_is_published(made, NULL));
}

/* A run does not record the end of a block, so only the code can show that no task still uses it. */
static void add_frees(const Calls *calls, const Base *base, int task, GPtrArray *conflicts)
{
    Region *region = region_of(calls);
    Access *end = NULL;
    EACH (Access, access, accesses_among(calls, base, PIECE(calls->count)))
        end = access->node->frees ? access : end;
    EACH (Base, other, end ? region->bases : NULL) {
        const GPtrArray *uses =
            other == base || other->object ? NULL : accesses_among(calls, other, PIECE(task));
        if (!uses || !uses->len || !may_lead_to(region, other, base))
            continue;
        Conflict *conflict = ARENA_NEW(region->arena, Conflict);
        *conflict =
            (Conflict){uses->pdata[0], end,
                       conflict_reason(calls->graph->inquiry, uses->pdata[0], end, WHEN_SAME_PASS, NULL)};
        g_ptr_array_add(conflicts, conflict);
        return;
    }
}

static GPtrArray *find_conflicts(PieceGraph *graph, int first, int second, When when, Grounds *grounds)
{
    const Calls *calls = graph->finder;
    Region *region = region_of(calls);
    GPtrArray *conflicts = arena_list(region->arena);
    PieceSet pieces = PIECE(first) | PIECE(second);
    (void)when;
    if (first < calls->count && first != second)
        failures_check_arguments(graph->inquiry, graph_piece(graph, first), graph_piece(graph, second),
                                 grounds);
    EACH (Base, base, region->bases) {
        if (!calls_accesses(calls, base)->len)
            continue;
        if (first < calls->count && second == calls->count) {
            add_other_routes(calls, base, first, grounds, conflicts);
            add_frees(calls, base, first, conflicts);
        }
        Clash clash = clash_among(calls, base, pieces);
        if (clash.second) {
            Conflict *conflict = ARENA_NEW(region->arena, Conflict);
            *conflict = (Conflict){
                clash.first, clash.second,
                conflict_reason(graph->inquiry, clash.first, clash.second, WHEN_SAME_PASS, clash.seen)};
            g_ptr_array_add(conflicts, conflict);
        } else if (rests_on_runs(calls, base, pieces)) {
            grounds_merge(grounds, grounds_of_trust(calls, base));
        }
    }
    return conflicts;
}

Calls *calls_new(Inquiry *inquiry, GPtrArray *const *accesses, int count, int levels, Span span)
{
    Arena *arena = inquiry->region->arena;
    Calls *calls = ARENA_NEW(arena, Calls);
    *calls = (Calls){graph_empty(inquiry),       count, levels, arena_table(arena), arena_table(arena),
                     unseen_new(inquiry->region)};
    calls->graph->find_conflicts = find_conflicts;
    calls->graph->finder = calls;
    for (int i = 0; i <= count; i++) {
        Piece *piece = graph_add(calls->graph, inquiry->region->statement, accesses[i]);
        EACH (Access, access, accesses[i])
            g_hash_table_insert(calls->piece_of, access, piece);
        piece->span = i == count ? span : (Span){0};
        if (i == count)
            evidence_check_code(inquiry, span, piece->code);
    }
    return calls;
}
