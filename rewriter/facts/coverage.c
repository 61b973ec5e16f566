#include "facts/coverage.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/arms.h"
#include "facts/bundle.h"
#include "facts/control.h"
#include "facts/extent.h"
#include "facts/fill.h"
#include "facts/first_trip.h"
#include "facts/overlap.h"
#include "routine/summary.h"

static GPtrArray *writes_among(Region *region, const GPtrArray *accesses)
{
    GPtrArray *writes = arena_list(region->arena);
    EACH (Access, access, accesses)
        if (access->writes)
            g_ptr_array_add(writes, access);
    return writes;
}

bool coverage_is_uniform_access(Region *region, const GPtrArray *accesses, const Access *access)
{
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    EACH (Access, other, accesses)
        if (other->exact && poly_equal(other->offset, access->offset) &&
            poly_equal(other->size, access->size))
            g_ptr_array_add(twins, other->node);
    return access->exact && !access->node->frame->repeat &&
           control_is_uniform(region, access->offset, NULL) &&
           control_is_uniform(region, access->size, NULL) &&
           control_branches_are_uniform(region,
                                        twins->len > 1 ? control_branches(region, twins, NULL)
                                                       : arms_deciding_branches(region, accesses, access),
                                        NULL);
}

bool coverage_is_uniform(Region *region, const GPtrArray *accesses)
{
    const GPtrArray *writes = fills_first(fills_new(region, writes_among(region, accesses)));
    EACH (Access, write, writes)
        if (!coverage_is_uniform_access(region, writes, write))
            return false;
    return true;
}

static bool share_inner_loop(const Region *region, const Node *a, const Node *b)
{
    if (a->frame->repeat && a->frame->repeat == b->frame->repeat)
        return true;
    for (const RoutineLoop *loop = a->block->loop; loop && loop->header->order > region->begin.block->order;
         loop = loop->parent)
        if (routine_loop_holds(loop, b->block))
            return true;
    return false;
}

bool coverage_can_precede(const Region *region, const Access *a, const Access *b)
{
    return node_is_before(a->node, b->node) || share_inner_loop(region, a->node, b->node);
}

/* Adds what a value is computed from in the region. */
static void add_slice(Region *region, const Node *start, GHashTable *slice)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (Node *)start);
    EACH (Node, node, pending) {
        if (!region_holds(region, node) || limit_is_passed(LIMIT_SLICE_NODES, g_hash_table_size(slice)) ||
            !g_hash_table_add(slice, node))
            continue;
        if (node->value)
            g_ptr_array_add(pending, node->value);
        for (int i = 0; i < node->count && !node->value; i++)
            if (node->in[i])
                g_ptr_array_add(pending, node->in[i]);
    }
}

/* Whether the slice holds something that makes the value differ between passes. */
static bool varies_with(Region *region, const Poly *value, GHashTable *slice)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        const Poly *alone = poly_atom(region->arena, atom);
        if (control_is_uniform(region, alone, NULL))
            continue;
        GHashTableIter each;
        g_hash_table_iter_init(&each, slice);
        for (void *node; g_hash_table_iter_next(&each, &node, NULL);)
            if (((const Node *)node)->type.bits && poly_has(region_value(region, node), atom) &&
                (atom->kind != ATOM_COUNTER || atom->loop != region->loop || poly_depth(value) == DEPTH_PASS))
                return true;
    }
    return false;
}

/* As `count - is_short` does, where the slice knows only `count`. */
static bool is_cut_without(Region *region, const Poly *bound, GHashTable *slice)
{
    for (int i = 0; i < bound->count; i++) {
        const Atom *atom = bound->terms[i].degree == 1 ? bound->terms[i].atoms[0] : NULL;
        const Poly *alone = atom && atom->depth == DEPTH_PASS ? poly_atom(region->arena, atom) : NULL;
        if (alone && bound->terms[i].factor < 0 && !control_is_uniform(region, alone, NULL) &&
            !varies_with(region, alone, slice))
            return true;
    }
    return false;
}

static bool bounds_with(Region *region, const Node *side, GHashTable *slice)
{
    const Poly *bound = region_value(region, side);
    return varies_with(region, bound, slice) && !is_cut_without(region, bound, slice);
}

static bool decides_with(Region *region, const Node *branch, GHashTable *slice)
{
    Comparison test;
    if (g_hash_table_contains(slice, branch))
        return true;
    return branch->op == OP_BRANCH && node_compares(branch->in[0], true, &test) &&
           (bounds_with(region, test.left, slice) || bounds_with(region, test.right, slice));
}

static bool is_uniform_branch(Region *region, Node *branch)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, branch);
    return control_branches_are_uniform(region, one, NULL);
}

/* As `count += 2` does. */
static bool steps_itself(Region *region, const Node *store, const Poly *place)
{
    const Node *sum = store->in[IN_VALUE] ? node_unconverted(store->in[IN_VALUE]) : NULL;
    const Node *old =
        sum && (sum->op == OP_ADD || sum->op == OP_SUBTRACT) ? node_unconverted(sum->in[0]) : NULL;
    return old && old->op == OP_LOAD && poly_equal(region_value(region, old->in[IN_ADDRESS]), place);
}

/* Whether the value is a length that the passes keep in memory, and that the slice loads again. Once the
 * write has begun, it may only be stepped. */
static bool is_kept_length(Region *region, const Access *write, const Poly *value, GHashTable *slice)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        if (atom->kind != ATOM_NODE || atom->node->op != OP_LOAD || atom->depth == DEPTH_FIXED)
            continue;
        const Poly *place = region_value(region, atom->node->in[IN_ADDRESS]);
        bool is_loaded = false, is_kept = poly_depth(place) == DEPTH_FIXED;
        EACH (Access, access, is_kept ? region->accesses : NULL) {
            if (!poly_equal(region_value(region, access->node->in[IN_ADDRESS]), place))
                continue;
            is_loaded |= !access->writes && g_hash_table_contains(slice, access->node);
            is_kept &= !access->writes || !coverage_can_precede(region, write, access) ||
                       steps_itself(region, access->node, place);
        }
        if (is_loaded && is_kept)
            return true;
    }
    return false;
}

static bool tests_kept_length(Region *region, const Access *write, const Node *branch, GHashTable *slice)
{
    Comparison test;
    return branch->op == OP_BRANCH && node_compares(branch->in[0], true, &test) &&
           (is_kept_length(region, write, region_value(region, test.left), slice) ||
            is_kept_length(region, write, region_value(region, test.right), slice));
}

/* Whether it sets the same number at each level of a recursion, or one number in each pass. */
static bool is_one_cell(Region *region, const Access *write)
{
    const Node *node = write->node;
    bool stays = node->frame->repeat ? poly_depth(write->offset) == DEPTH_FIXED
                                     : region_depth(region, node) == DEPTH_PASS;
    return stays && poly_equal(write->size, poly_constant(region->arena, (node->type.bits + 7) / 8));
}

/* Whether what makes the write's extent vary bounds the read too. */
static bool follows(Region *region, const Access *write, GHashTable *slice)
{
    const Node *node = write->node;
    if (node->library && !write->exact) {
        /* The call returns the length, or stores it. */
        EACH (Node, part, node->block->nodes)
            if (part->stmt == node->stmt && part->library && g_hash_table_contains(slice, part))
                return true;
        return false;
    }
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    poly_list_atoms(write->offset, atoms);
    EACH (Atom, atom, atoms) {
        bool is_length = atom->kind == ATOM_COUNTER
                             ? atom->depth > DEPTH_PASS && routine_dominates(node->block, atom->loop->latch)
                             : atom->kind == ATOM_NODE && atom->node->op == OP_PHI;
        if (is_length && varies_with(region, poly_atom(region->arena, atom), slice))
            return true;
    }
    if (is_kept_length(region, write, write->offset, slice))
        return true;
    EACH (Node, branch, control_branches_of(region, node))
        if (!is_uniform_branch(region, branch) && !decides_with(region, branch, slice) &&
            !tests_kept_length(region, write, branch, slice))
            return false;
    return !is_one_cell(region, write) &&
           (control_is_uniform(region, write->size, NULL) || varies_with(region, write->size, slice));
}

/* Whether the read lies in a loop that ends on what it finds in the same storage. */
static bool ends_on_terminator(Region *region, const GPtrArray *accesses, const Access *read)
{
    const RoutineLoop *loop = read->node->block->loop;
    g_autoptr(GHashTable) slice = g_hash_table_new(NULL, NULL);
    EACH (Node, branch, loop != region->loop ? control_branches_of(region, read->node) : NULL)
        EACH (RoutineBlock, next, branch->block->successors)
            if (loop && routine_loop_holds(loop, branch->block) && !routine_loop_holds(loop, next))
                add_slice(region, branch, slice);
    EACH (Access, other, accesses)
        if (!other->writes && g_hash_table_contains(slice, other->node) && other->node->block->loop == loop)
            return true;
    return read->node->string;
}

/* As in `run * length`, where a loop doubles the length. */
static bool is_beyond_prover(const Poly *offset)
{
    for (int i = 0; i < offset->count; i++) {
        int varying = 0;
        for (int k = 0; k < offset->terms[i].degree; k++)
            varying += offset->terms[i].atoms[k]->depth > DEPTH_FIXED;
        if (varying > 1)
            return true;
    }
    return false;
}

/* What is found out once for all open reads. */
typedef struct {
    Region *region;
    const GPtrArray *accesses, *first;
    GHashTable *uniform; /* those of `first` that are */
    bool has_fixed_bytes;
    gint64 pairs;              /* of a read and a write, so far */
    const GPtrArray *measured; /* the writes that `written` is the extent of */
    Range written;
    bool is_hidden; /* by a limit */
} Judge;

static void measure(Judge *judge, const GPtrArray *writes)
{
    if (judge->measured && judge->measured->len == writes->len &&
        memcmp(judge->measured->pdata, writes->pdata, writes->len * sizeof(void *)) == 0)
        return;
    guint passes = limits_count_passes();
    bool can_tell = true;
    EACH (Access, write, writes)
        can_tell = can_tell && !is_beyond_prover(write->offset);
    judge->measured = writes;
    judge->written = can_tell ? extent_of_accesses(judge->region, writes, DEPTH_PASS) : (Range){NULL, NULL};
    judge->is_hidden = limits_count_passes() != passes && !(judge->written.low && judge->written.high);
}

/* Whether its place or its count follows a value such as a halved length, alike in every pass. Only the end
 * of the array bounds it then, which says nothing on how far it goes. */
static bool goes_to_and_fro(Region *region, Access *read)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    bool follows = poly_follows_data(read->offset) || poly_follows_data(read->size);
    Count count;
    for (const RoutineLoop *loop = read->node->block->loop; loop && !follows; loop = loop->parent)
        follows = poly_has(read->offset, region_counter(region, loop)) &&
                  region_count(region, loop, &count) && poly_follows_data(count.margin);
    return follows && coverage_is_uniform_access(region, alone, read);
}

/* An end that a limit hides may be the one that the read passes. */
static bool can_pass_the_writes(Judge *judge, const GPtrArray *earlier, Access *read)
{
    Region *region = judge->region;
    Arena *arena = region->arena;
    if (is_beyond_prover(read->offset) || goes_to_and_fro(region, read))
        return false;
    measure(judge, earlier);
    Range written = judge->written;
    Constraints facts = constraints_copy(arena, access_facts(region, read));
    region_bound_atoms(
        region, facts,
        poly_add(arena, written.high ? written.high : read->size, written.low ? written.low : read->size));
    const Poly *end = poly_add(arena, read->offset, read->size);
    bool above = written.high && !prover_implies(arena, facts, poly_subtract(arena, written.high, end));
    bool below =
        written.low && !prover_implies(arena, facts, poly_subtract(arena, read->offset, written.low));
    if (judge->is_hidden || (!above && !below))
        return judge->is_hidden;
    guint passes = limits_count_passes();
    Range wanted = extent_of_access(region, read, DEPTH_PASS);
    return limits_count_passes() != passes || (above && wanted.high) || (below && wanted.low);
}

static void list_compared(Region *region, const Node *branch, GPtrArray *atoms)
{
    Comparison test;
    if (branch->op != OP_BRANCH || !node_compares(branch->in[0], true, &test))
        return;
    poly_list_atoms(region_value(region, test.left), atoms);
    poly_list_atoms(region_value(region, test.right), atoms);
}

/* Whether one of the gates compares the very count that decides `branch`, and not just its source. */
static bool tests_count_of(Region *region, const GPtrArray *gates, const Node *branch)
{
    g_autoptr(GPtrArray) counts = g_ptr_array_new(), tested = g_ptr_array_new();
    list_compared(region, branch, counts);
    EACH (Node, gate, gates)
        list_compared(region, gate, tested);
    EACH (Atom, count, counts)
        if (g_ptr_array_find(tested, count, NULL) &&
            !control_is_uniform(region, poly_atom(region->arena, count), NULL))
            return true;
    return false;
}

/* A read whose place is the same in every pass can follow a write only through its conditions. */
static bool is_gated_as(Region *region, const Access *write, const Access *read)
{
    const GPtrArray *gates = control_branches_of(region, read->node);
    EACH (Node, branch, control_branches_of(region, write->node))
        if (!is_uniform_branch(region, branch) && !g_ptr_array_find((GPtrArray *)gates, branch, NULL) &&
            !tests_count_of(region, gates, branch))
            return false;
    return true;
}

/* An inner loop that fills the storage counts as a write from its start. */
static const RoutineBlock *start_of_filling(const Access *write, const Access *read)
{
    const RoutineBlock *start = write->node->block;
    for (const RoutineLoop *loop = start->loop; loop && !routine_loop_holds(loop, read->node->block);
         loop = loop->parent)
        start = loop->header;
    return start;
}

/* As `memcpy(field, text, length)`: it copies as many bytes as the data says, and none for a terminator. */
static bool copies_bare_text(Region *region, const Access *write)
{
    const Node *node = write->node, *value = node->in[IN_VALUE];
    Count count;
    if (node->library)
        return !node->string && write->exact && poly_constant_term(write->size) <= 0 &&
               !control_is_uniform(region, write->size, NULL);
    return value && node_unconverted(value)->op == OP_LOAD && region_depth(region, node) > DEPTH_PASS &&
           node->block->loop && region_count(region, node->block->loop, &count) && count.only_exit &&
           poly_constant_term(count.margin) < 0 && !control_is_uniform(region, count.margin, NULL);
}

static bool can_end_text(Region *region, const GPtrArray *writes)
{
    EACH (Access, write, writes)
        if (!copies_bare_text(region, write))
            return true;
    return false;
}

/* Whether a recursion makes all of the writes, and only for some data. */
static bool recursion_can_skip(Region *region, const GPtrArray *writes)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GHashTable) slice = g_hash_table_new(NULL, NULL);
    EACH (Access, write, writes) {
        if (!write->node->frame->repeat)
            return false;
        g_ptr_array_add(nodes, write->node);
    }
    EACH (Node, branch, control_branches(region, nodes, NULL))
        add_slice(region, branch, slice);
    g_autoptr(GList) inputs = g_hash_table_get_keys(slice);
    for (const GList *each = inputs; each; each = each->next) {
        const Node *node = each->data;
        if (node->op == OP_LOAD ? !node->value && !region_is_fixed(region, node)
                                : node->op == OP_PHI && region->loop && node->block == region->loop->header)
            return true;
    }
    return false;
}

/* A terminator bounds only a text that this pass has made. So each way to the read must lead through a write,
 * unless the two run under the same conditions. */
static bool finds_own_text(Region *region, const GPtrArray *earlier, const Access *read)
{
    g_autoptr(GHashTable) stops = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    EACH (Access, write, earlier) {
        if (is_gated_as(region, write, read))
            return true;
        g_hash_table_add(stops, (RoutineBlock *)start_of_filling(write, read));
    }
    g_ptr_array_add(pending, read->node->block);
    EACH (RoutineBlock, block, pending) {
        if (!g_hash_table_add(stops, block))
            continue;
        if (block->order <= region->begin.block->order)
            return false;
        g_ptr_array_extend(pending, block->predecessors, NULL, NULL);
    }
    return true;
}

/* Whether the write has set some bytes whenever the read runs: by itself, or in a loop of at least one trip.
 */
static bool has_run_before(Region *region, const Access *write, Access *read)
{
    const RoutineLoop *loop = write->node->block->loop;
    Count count;
    if (!write->node->string && !poly_is_constant(write->size, NULL))
        return false;
    return node_dominates(write->node, read->node) ||
           (loop && loop != region->loop && loop->latch &&
            routine_dominates(loop->header, read->node->block) &&
            routine_dominates(write->node->block, loop->latch) && region_count(region, loop, &count) &&
            count.only_exit && prover_implies(region->arena, access_facts(region, read), count.margin));
}

/* As `kept[count / 2]` can: with a count of 0 nothing is written, and the read still lies in the array. It
 * may stand if a test of what gives its place leads to it, or if it counts back from the end, as `kept[count
 * - 1]`. */
static bool can_find_no_write(Judge *judge, const GPtrArray *earlier, Access *read)
{
    Region *region = judge->region;
    if (!read->exact || control_is_uniform(region, read->offset, NULL))
        return false;
    EACH (Access, write, earlier)
        if (g_hash_table_contains(judge->uniform, write) || has_run_before(region, write, read))
            return false;
    g_autoptr(GHashTable) slice = g_hash_table_new(NULL, NULL);
    add_slice(region, read->node, slice);
    EACH (Node, branch, control_branches_of(region, read->node))
        if (decides_with(region, branch, slice))
            return false;
    return poly_constant_term(read->offset) >= 0;
}

static CoverageKind judge_extents(Judge *judge, const GPtrArray *earlier, Access *read)
{
    Region *region = judge->region;
    g_autoptr(GHashTable) slice = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, read);
    bool all_uniform = true, all_fixed = poly_depth(read->offset) == DEPTH_FIXED && read->exact,
         recursive = false;
    EACH (Access, write, earlier) {
        all_uniform = all_uniform && g_hash_table_contains(judge->uniform, write);
        all_fixed = all_fixed && poly_depth(write->offset) == DEPTH_FIXED && write->exact;
        recursive |= write->node->frame->repeat && !is_one_cell(region, write);
    }
    if (all_fixed)
        return COVERAGE_VARIES;
    /* A string has at least its terminator. */
    EACH (Access, write, earlier)
        if (write->node->string && poly_equal(write->offset, read->offset) &&
            node_dominates(write->node, read->node) && read->exact &&
            poly_equal(read->size, poly_constant(region->arena, 1)))
            return COVERAGE_FOLLOWS;
    if (recursive)
        return coverage_is_uniform_access(region, alone, read) && recursion_can_skip(region, earlier)
                   ? COVERAGE_VARIES
                   : COVERAGE_FOLLOWS;
    if (ends_on_terminator(region, judge->accesses, read) && can_end_text(region, earlier) &&
        finds_own_text(region, earlier, read))
        return COVERAGE_FOLLOWS;
    if (all_uniform)
        return can_pass_the_writes(judge, earlier, read) ? COVERAGE_VARIES : COVERAGE_FOLLOWS;
    if (coverage_is_uniform_access(region, alone, read) || can_find_no_write(judge, earlier, read))
        return COVERAGE_VARIES;
    add_slice(region, read->node, slice);
    EACH (Node, branch, control_branches_of(region, read->node))
        add_slice(region, branch, slice);
    bool stays =
        control_is_uniform(region, read->offset, NULL) && control_is_uniform(region, read->size, NULL);
    EACH (Access, write, earlier)
        if (follows(region, write, slice) && (!stays || is_gated_as(region, write, read)))
            return COVERAGE_FOLLOWS;
    return COVERAGE_VARIES;
}

static bool can_meet(Region *region, Access *write, Access *read)
{
    if (is_beyond_prover(write->offset) || is_beyond_prover(read->offset))
        return !overlap_plainly_apart(region, write->offset, write->size, read);
    return overlap_between(region, write, read, WHEN_SAME_PASS, NULL) != OVERLAP_NEVER ||
           (region->loop && overlap_between(region, write, read, WHEN_LATER_PASS, NULL) != OVERLAP_NEVER);
}

/* As in `t[k] += x`: the read has been at each of those bytes before, so the write fills none for it. */
static bool is_written_back(const Access *write, const Access *read)
{
    return read->exact && write->node->block->loop == read->node->block->loop &&
           node_dominates(read->node, write->node) && poly_equal(write->offset, read->offset) &&
           poly_equal(write->size, read->size);
}

static CoverageKind judge_read(Judge *judge, Access *read)
{
    Region *region = judge->region;
    GPtrArray *earlier = arena_list(region->arena);
    bool settled = judge->has_fixed_bytes;
    judge->pairs += judge->first->len;
    bool compares = !limit_is_passed(LIMIT_SCRATCH_PAIRS, judge->pairs);
    EACH (Access, write, judge->first) {
        if (compares ? !can_meet(region, write, read)
                     : overlap_plainly_apart(region, write->offset, write->size, read))
            continue;
        if (coverage_can_precede(region, write, read) && !is_written_back(write, read))
            g_ptr_array_add(earlier, write);
        settled = settled && !coverage_can_precede(region, read, write) &&
                  g_hash_table_contains(judge->uniform, write);
    }
    if (settled)
        return COVERAGE_OR_FIXED;
    return earlier->len ? judge_extents(judge, earlier, read) : COVERAGE_EXPOSED;
}

GPtrArray *coverage_open_reads(Fills *fills, const GPtrArray *accesses)
{
    Region *region = fills->region;
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    GPtrArray *open = arena_list(region->arena);
    EACH (Access, read, accesses)
        if (!read->writes && !(read->node->effect && read->node->effect->prior == PRIOR_WRITTEN))
            g_ptr_array_add(reads, read);
    EACH (Bundle, bundle, fills->writes->len ? bundles_of(region, reads, 0) : NULL) {
        bool is_whole = bundle->members->len > 1 && fills_cover(fills, bundle->range);
        EACH (Access, read, bundle->members)
            if (is_whole || fills_cover(fills, read))
                g_hash_table_add(covered, read);
    }
    EACH (Access, read, reads)
        if (!g_hash_table_contains(covered, read))
            g_ptr_array_add(open, read);
    return open;
}

static bool is_repeated(const GPtrArray *reads, const Access *read)
{
    for (guint i = 0; reads->pdata[i] != read; i++) {
        const Access *other = reads->pdata[i];
        if (other->node->block == read->node->block && !other->node->effect && !other->node->library &&
            !read->node->library && poly_equal(other->offset, read->offset) &&
            poly_equal(other->size, read->size))
            return true;
    }
    return false;
}

static void find_first_writes(Judge *judge, Fills *fills)
{
    judge->first = fills_first(fills);
    judge->uniform = arena_table(judge->region->arena);
    EACH (Access, write, judge->first)
        if (coverage_is_uniform_access(judge->region, judge->first, write))
            g_hash_table_add(judge->uniform, write);
}

static Coverage judge_reads(Judge *judge, GPtrArray *conditions)
{
    Region *region = judge->region;
    const GPtrArray *accesses = judge->accesses;
    Coverage worst = {COVERAGE_FULL, NULL, false};
    Fills *fills = fills_new(region, writes_among(region, accesses));
    const GPtrArray *open = coverage_open_reads(fills, accesses);
    EACH (Access, read, open) {
        if (is_repeated(open, read))
            continue;
        if (first_trip_covers(region, fills->writes, read)) {
            worst.may_seem_unset = true;
            continue;
        }
        if (!judge->first)
            find_first_writes(judge, fills);
        bool is_bounded = read->node->effect && read->node->effect->prior == PRIOR_BOUNDED;
        CoverageKind kind = is_bounded ? COVERAGE_FOLLOWS : judge_read(judge, read);
        GPtrArray *needed = conditions && kind == COVERAGE_VARIES ? fills_conditions(fills, read) : NULL;
        if (needed) {
            g_ptr_array_extend(conditions, needed, NULL, NULL);
            kind = COVERAGE_OR_FIXED;
        }
        if (kind > worst.kind)
            worst = (Coverage){kind, read, false};
        if (worst.kind >= (judge->has_fixed_bytes ? COVERAGE_EXPOSED : COVERAGE_VARIES))
            break;
    }
    return worst;
}

Coverage coverage_under(Region *region, const GPtrArray *accesses, GPtrArray *conditions)
{
    return judge_reads(&(Judge){.region = region, .accesses = accesses, .has_fixed_bytes = true}, conditions);
}

CoverageKind coverage_of_first_use(Region *region, const GPtrArray *accesses)
{
    return judge_reads(&(Judge){.region = region, .accesses = accesses}, NULL).kind;
}

Coverage coverage_of(Region *region, const GPtrArray *accesses)
{
    return coverage_under(region, accesses, NULL);
}
