/* Finds the extent of a region, and gathers its accesses by base. */
#include "facts/region.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/overlap.h"
#include "routine/names.h"
#include "routine/readers.h"

static int compare_points(Point a, Point b)
{
    return a.block != b.block ? a.block->order - b.block->order
                              : (a.position > b.position) - (a.position < b.position);
}

bool region_holds(const Region *region, const Node *node)
{
    Point point = {node->block, node->position};
    return compare_points(region->begin, point) <= 0 && compare_points(point, region->end) < 0;
}

static bool is_failure(const Region *region, const RoutineBlock *block)
{
    return block->fails && !region->begin.block->fails;
}

bool region_reaches(const Region *region, const Node *node)
{
    return region_holds(region, node) && !is_failure(region, node->block);
}

Point region_entry(const Region *region)
{
    return region->loop ? (Point){region->loop->preheader, G_MAXINT} : region->begin;
}

bool region_span_holds(const Region *region, Span span, const Node *node)
{
    const Stmt *root = node_root(node);
    return root && source_span_holds(region->statement->definition, span, root->place);
}

static bool is_struct_parameter(const Object *object)
{
    const Function *function = object->frame->function;
    guint index;
    return !object->variable->type.bits && g_ptr_array_find(function->variables, object->variable, &index) &&
           (int)index < function->parameter_count;
}

/* As an anonymous union, a temporary that a reference keeps, or what the init-statement of a range-for
 * declares. */
static bool is_declared_earlier(const Region *region, const Variable *variable)
{
    const Syntax *statement = region->statement;
    if (!statement || (!variable->name && variable->type.bits))
        return false;
    bool has_preamble =
        variable->name && statement->kind == SYNTAX_RANGE_FOR && region->loop && !statement->in_macro;
    Span before = {statement->definition->body->span.begin,
                   has_preamble ? statement->init.begin : statement->span.begin};
    return source_span_holds(statement->definition, before, variable->place);
}

/* One that GCC has made up for a statement in the loop of a callee. */
static bool is_temporary_of_loop(const Region *region, const Object *object)
{
    if (!region->loop || region->loop->frame != object->frame || object->variable->name)
        return false;
    EACH (Node, access, object->accesses)
        if (access->op != OP_CLOBBER && !region_holds(region, access) && !access->block->ends_soon)
            return false;
    return true;
}

bool region_is_local(const Region *region, const Object *object)
{
    const Variable *variable = object->variable;
    if (!object->frame)
        return false;
    if (object->frame->parent)
        return region_holds(region, object->frame->entry->nodes->pdata[0]) ||
               is_temporary_of_loop(region, object);
    /* The copy of a struct that is passed by value holds the caller's pointers. */
    if (region->is_call)
        return !is_struct_parameter(object);
    if (is_declared_earlier(region, variable))
        return false;
    if (variable->name)
        return region->statement &&
               source_span_holds(region->statement->definition, region->inside, variable->place);
    EACH (Node, access, object->accesses)
        if (access->op == OP_STORE && !region_holds(region, access) &&
            !(region->statement && region->statement->kind == SYNTAX_RANGE_FOR &&
              region_span_holds(region, region->inside, access)))
            return false;
    return true;
}

bool base_is_owned(const Base *base)
{
    return base->parent && base->place && base->atom->node->owns;
}

static Base *base_of(Region *region, const Atom *atom, const Node *pointer)
{
    Base *base = g_hash_table_lookup(region->base_of, atom);
    if (base)
        return base;
    base = ARENA_NEW(region->arena, Base);
    *base = (Base){
        .atom = atom, .name = name_of_pointer(region->arena, pointer), .accesses = arena_list(region->arena)};
    g_hash_table_insert(region->base_of, (void *)atom, base);
    g_ptr_array_add(region->bases, base);
    const Node *node = atom->node;
    if (atom->kind == ATOM_ADDRESS) {
        base->object = node->object;
        base->name = name_of_object(node->object);
        base->local = region_is_local(region, node->object);
    } else if (node && node->op == OP_LOAD && (atom->kind == ATOM_LOAD || region_holds(region, node))) {
        const Poly *address = region_value(region, node->in[IN_ADDRESS]);
        const Atom *holder = region_pointer(address);
        base->parent = holder ? base_of(region, holder, node->in[IN_ADDRESS]) : NULL;
        base->place = holder ? poly_subtract(region->arena, address, poly_atom(region->arena, holder)) : NULL;
    } else {
        bool is_new =
            node && (node_allocates(node) || (node->op == OP_CALL && stmt_opens_reader(node->stmt)));
        base->local = is_new && region_holds(region, node);
    }
    return base;
}

static const Poly *free_number(Region *region)
{
    return poly_atom(region->arena, region_new_atom(region, ATOM_FREE, DEPTH_INNER));
}

static void add_access(Region *region, Node *node, const Atom *pointer, const Poly *offset, bool exact)
{
    Base *base = base_of(region, pointer, node->in[IN_ADDRESS]);
    if (base->object && base->object->kind == OBJECT_CONSTANT)
        return;
    Access *access = ARENA_NEW(region->arena, Access);
    *access =
        (Access){.node = node,
                 .base = base,
                 .offset = offset ? offset : free_number(region),
                 .size = node->in[IN_SIZE] ? region_value(region, node->in[IN_SIZE]) : free_number(region),
                 .writes = node->op == OP_STORE,
                 .exact = exact && offset && node->in[IN_SIZE] && !node->partly};
    base->written |= access->writes;
    g_ptr_array_add(base->accesses, access);
    g_ptr_array_add(region->accesses, access);
}

static void add_at_roots(Region *region, Node *node, const GPtrArray *roots)
{
    EACH (Node, root, roots) {
        const Atom *start = region_pointer(region_value(region, root));
        add_access(region, node, start ? start : region_new_atom(region, ATOM_FREE, DEPTH_INNER), NULL,
                   false);
    }
}

static void add_accesses(Region *region, Node *node, const Poly *address, int choices);

/* A pointer that each pass sets for the next is what the loop starts with, or else what the pass before gave.
 */
static bool add_lagging(Region *region, Node *node, const Poly *address, const Atom *pointer)
{
    Arena *arena = region->arena;
    const Node *phi = pointer->node;
    const Atom *counter = region_counter(region, region->loop);
    int back = phi->block->predecessors->pdata[1] == region->loop->latch;
    const Poly *next = phi->count == 2 ? region_value(region, phi->in[back]) : NULL;
    const Poly *step = poly_coefficient(arena, next, counter), *last = poly_subtract(arena, next, step);
    if (!last || poly_depth(step) > DEPTH_FIXED ||
        poly_depth(poly_substitute(arena, next, counter, poly_constant(arena, 0))) > DEPTH_FIXED)
        return false;
    if (!node_is_integer(phi->in[!back], NULL))
        add_accesses(region, node,
                     poly_substitute(arena, address, pointer, region_value(region, phi->in[!back])), 1);
    guint before = region->accesses->len;
    add_accesses(region, node, poly_substitute(arena, address, pointer, last), 1);
    for (guint i = before; i < region->accesses->len; i++)
        ((Access *)region->accesses->pdata[i])->is_late = true;
    return true;
}

/* A pointer that the region picks or moves in its own way is one access for each thing it may point to. */
static void add_accesses(Region *region, Node *node, const Poly *address, int choices)
{
    Arena *arena = region->arena;
    const Atom *pointer = address ? region_pointer(address) : NULL;
    if (!pointer) {
        /* As in fresh + (old_end - old_start). */
        const GPtrArray *origins = node_roots(region->routine, node->in[IN_ADDRESS]);
        if (origins->len && !poly_is_constant(address, NULL))
            add_at_roots(region, node, origins);
        else if (!poly_is_constant(address, NULL) || (!choices && !node->frees))
            add_access(region, node, region_new_atom(region, ATOM_FREE, DEPTH_INNER), NULL, false);
        return;
    }
    const Node *source =
        pointer->kind == ATOM_NODE && region_holds(region, pointer->node) ? pointer->node : NULL;
    const GPtrArray *roots = source ? node_roots(region->routine, source) : NULL;
    if (!roots || (roots->len == 1 && roots->pdata[0] == source)) {
        add_access(region, node, pointer, poly_subtract(arena, address, poly_atom(arena, pointer)), !choices);
    } else if (source->op == OP_PHI && choices < limit(LIMIT_POINTER_CHOICES) &&
               !block_is_header(source->block)) {
        for (int i = 0; i < source->count; i++)
            add_accesses(region, node,
                         poly_substitute(arena, address, pointer, region_value(region, source->in[i])),
                         choices + 1);
    } else if (source->op == OP_PHI && region->loop && source->block == region->loop->header) {
        /* A variable of the body has no value when a pass starts. */
        if (choices && source->object && region_is_local(region, source->object))
            return;
        /* The walker of a list is a base of its own, and another one in each pass. */
        if (!add_lagging(region, node, address, pointer))
            add_access(region, node, pointer, poly_subtract(arena, address, poly_atom(arena, pointer)),
                       !choices);
    } else {
        add_at_roots(region, node, roots);
    }
}

/* A shared pointer that the pass has made gives its object up as it would at its own end. */
static bool releases_own_copy(Region *region, const Node *access)
{
    const GPtrArray *roots = access->releaser ? node_roots(region->routine, access->releaser) : NULL;
    EACH (Node, root, roots)
        if (root->op != OP_ADDRESS || !region_is_local(region, root->object))
            return false;
    return region->loop && roots && roots->len;
}

static void gather_block(Region *region, RoutineBlock *block)
{
    EACH (RoutineBlock, next, block->successors)
        if (is_failure(region, next) && !is_failure(region, block) && block != region->end.block)
            array_add_once(region->failures, next);
    EACH (Node, node, block->nodes) {
        if (!region_reaches(region, node))
            continue;
        if (node->hazard)
            g_ptr_array_add(region->hazards, node);
        if ((node->op == OP_LOAD || node->op == OP_STORE) && !releases_own_copy(region, node))
            add_accesses(region, node, region_value(region, node->in[IN_ADDRESS]), 0);
    }
}

/* Code that never comes back, such as a call of longjmp, lies outside the natural loop. */
static void gather_exits(Region *region)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(region->loop->exits, NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (RoutineBlock, block, pending) {
        bool has_left = is_failure(region, block) || !g_hash_table_add(seen, block);
        EACH (Node, node, has_left ? NULL : block->nodes) {
            const Stmt *root = node_root(node);
            bool is_inside = region_span_holds(region, region->statement->span, node);
            has_left |= !is_inside && root && root->place.file && root->kind != STMT_CLOBBER &&
                        root->kind != STMT_PHI;
            if (is_inside && node->hazard)
                g_ptr_array_add(region->hazards, node);
        }
        if (!has_left)
            g_ptr_array_extend(pending, block->successors, NULL, NULL);
    }
}

static bool is_overwritten(Region *region, const Atom *load)
{
    const Atom *pointer = region_pointer(load->a);
    const Base *base = pointer ? g_hash_table_lookup(region->base_of, pointer) : NULL;
    if (!pointer || (pointer->kind == ATOM_NODE && pointer->depth > DEPTH_FIXED &&
                     !node_allocates(pointer->node) && !base))
        return true;
    /* The writes through a pointer that is one of several are accesses of each of those. */
    if (pointer->kind == ATOM_NODE && pointer->node->op == OP_UNKNOWN && pointer->node->count &&
        pointer->depth > DEPTH_FIXED)
        return true;
    const Poly *offset = poly_subtract(region->arena, load->a, poly_atom(region->arena, pointer));
    const Poly *size = region_value(region, load->node->in[IN_SIZE]);
    EACH (Base, other, region->bases)
        EACH (Access, write,
              base && other->written && overlap_same_shape(base, other) ? other->accesses : NULL)
            if (write->writes && !overlap_plainly_apart(region, offset, size, write))
                return true;
    return base && base->local;
}

/* Marks the loads that were taken to be of steady memory, and are not. Tells whether there were any. */
static bool find_unstable_loads(Region *region)
{
    g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
    guint count;
    g_autofree void **nodes = g_hash_table_get_keys_as_array(region->values, &count);
    bool found = false;
    for (guint i = 0; i < count; i++) {
        const Node *node = nodes[i];
        const Atom *atom = node->op == OP_LOAD ? poly_as_atom(region_value(region, node)) : NULL;
        if (!atom || atom->kind != ATOM_LOAD)
            continue;
        if (!g_hash_table_contains(verdicts, atom))
            g_hash_table_insert(verdicts, (void *)atom, is_overwritten(region, atom) ? region : NULL);
        if (g_hash_table_lookup(verdicts, atom))
            found |= g_hash_table_add(region->unstable, (void *)node);
    }
    return found;
}

/* ---- Pointers that are kept in local storage ---- */

/* Such a pointer is a local base, and each access through it is also one of what it can lead to. */
typedef struct {
    Region *region;
    GHashTable *by_node; /* a Node, to its Accesses */
    GHashTable *by_stmt; /* a Stmt, to its reads of bytes that have no scalar type */
    guint listed;        /* how many of the region's accesses are in those */
    GPtrArray *held;     /* Base */
    GHashTable *done;    /* the Forwards so far */
    GHashTable *copies;  /* the Access of a load, to the atom that stands for the pointer at that place */
    gint64 pairs;        /* of a load and a store of such a pointer, so far */
} Holding;

typedef struct {
    const void *access, *cause;
} Forward;

static guint forward_hash(gconstpointer key)
{
    const Forward *forward = key;
    return g_direct_hash(forward->access) * 31 + g_direct_hash(forward->cause);
}

static gboolean forward_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Forward)) == 0;
}

static bool is_new_forward(Holding *holding, const void *access, const void *cause)
{
    Forward forward = {access, cause};
    return !g_hash_table_contains(holding->done, &forward) &&
           g_hash_table_add(holding->done, g_memdup2(&forward, sizeof forward));
}

static void list_reads(Holding *holding)
{
    const GPtrArray *accesses = holding->region->accesses;
    for (; holding->listed < accesses->len; holding->listed++) {
        Access *access = accesses->pdata[holding->listed];
        const Node *node = access->node;
        bool is_pointer = node->type.kind == TYPE_POINTER;
        GHashTable *table = is_pointer ? holding->by_node : holding->by_stmt;
        void *key = is_pointer ? (void *)node : (void *)node->stmt;
        if (access->writes || (!is_pointer && node->type.bits))
            continue;
        if (!g_hash_table_contains(table, key))
            g_hash_table_insert(table, key, arena_list(holding->region->arena));
        g_ptr_array_add(g_hash_table_lookup(table, key), access);
    }
}

/* Access: the places that a base's pointer is loaded from. */
static const GPtrArray *holders_of(Holding *holding, const Base *base)
{
    list_reads(holding);
    return g_hash_table_lookup(holding->by_node, base->atom->node);
}

/* Assumes that a pointer is held locally until one of its places is not, since a list leads to itself. */
static void find_held(Holding *holding)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    EACH (Base, base, holding->region->bases)
        if (!base->local && holders_of(holding, base) && is_new_forward(holding, base, NULL)) {
            base->local = true;
            g_ptr_array_add(candidates, base);
        }
    for (bool changed = true; changed;) {
        changed = false;
        EACH (Base, base, candidates)
            EACH (Access, holder, holders_of(holding, base))
                if (base->local && !holder->base->local) {
                    base->local = false;
                    changed = true;
                }
    }
    EACH (Base, base, candidates)
        if (base->local)
            g_ptr_array_add(holding->held, base);
}

/* The library's own writes keep a container's pointer in its storage, and it stores other pointers one by
 * one. */
static bool can_store(const Node *write, const Node *load)
{
    TypeKind kind = write->type.kind;
    if (write->frees || (node_is_of_library(write) && kind != TYPE_POINTER))
        return false;
    if (load->owns)
        return kind == TYPE_POINTER && (write->owns || (write->effect && !node_is_of_library(write)));
    return kind == TYPE_POINTER ? !(write->owns && node_is_of_library(write))
                                : kind == TYPE_AGGREGATE || kind == TYPE_OTHER;
}

/* Access: the writes that can have put a pointer where it is loaded from. The caller owns the array. */
static GPtrArray *stores_of_pointer(Region *region, const Access *load)
{
    GPtrArray *stores = g_ptr_array_new();
    EACH (Base, holder, region->bases) {
        bool is_same = holder == load->base || (holder->local && !holder->object && !load->base->object);
        EACH (Access, write, is_same && holder->written ? holder->accesses : NULL)
            if (write->writes && can_store(write->node, load->node) &&
                !overlap_plainly_apart(region, load->offset, load->size, write))
                g_ptr_array_add(stores, write);
    }
    return stores;
}

/* Access: the reads of the bytes that a store without a pointer's type puts somewhere. The caller owns the
 * array. */
static GPtrArray *copied_reads(Holding *holding, const Node *store)
{
    GPtrArray *reads = g_ptr_array_new();
    list_reads(holding);
    EACH (Access, read, g_hash_table_lookup(holding->by_stmt, store->stmt))
        if (read->node->frame == store->frame || read->node->frame->parent == store->frame)
            g_ptr_array_add(reads, read);
    return reads;
}

/* Adds the pointers that local storage passes on by such copies. Tells whether no other storage does. */
static bool add_copied_stores(Holding *holding, const Node *load, GPtrArray *stores)
{
    Region *region = holding->region;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Access, store, stores)
        g_hash_table_add(seen, store);
    EACH (Access, store, stores) {
        bool is_copy = store->node->type.kind != TYPE_POINTER && g_hash_table_add(seen, store->node);
        g_autoptr(GPtrArray) reads = is_copy ? copied_reads(holding, store->node) : NULL;
        EACH (Access, read, reads) {
            if (!read->base->local)
                return false;
            if (!g_hash_table_add(seen, read->base))
                continue;
            Access whole = {(Node *)load, read->base, free_number(region), free_number(region),
                            .writes = false};
            g_autoptr(GPtrArray) earlier = stores_of_pointer(region, &whole);
            holding->pairs += earlier->len;
            EACH (Access, each, earlier)
                if (g_hash_table_add(seen, each))
                    g_ptr_array_add(stores, each);
        }
    }
    return true;
}

/* Only an access that the code makes itself keeps its offset, so that a pointer that moves itself comes to an
 * end. */
static void forward(Holding *holding, const Base *base, const Poly *target, const void *cause, bool is_only)
{
    Region *region = holding->region;
    const Base *known = g_hash_table_lookup(region->base_of, region_pointer(target));
    for (guint i = 0, count = known == base ? 0 : base->accesses->len; i < count; i++) {
        const Access *access = base->accesses->pdata[i];
        bool keeps_offset = poly_depth(target) <= DEPTH_PASS && !access->is_forwarded;
        if (!is_new_forward(holding, keeps_offset ? (void *)access : (void *)access->node, cause))
            continue;
        guint first = region->accesses->len;
        const Poly *offset = keeps_offset ? access->offset : free_number(region);
        add_accesses(region, access->node, poly_add(region->arena, target, offset),
                     !(keeps_offset && is_only));
        for (; first < region->accesses->len; first++)
            ((Access *)region->accesses->pdata[first])->is_forwarded = true;
    }
}

/* The pointer as it is loaded from one of its places, where that is not the base's own parent. NULL for one
 * that was loaded on the way to that place. */
static const Atom *loaded_at(Holding *holding, const Base *base, const Access *holder)
{
    Region *region = holding->region;
    for (const Base *outer = holder->base; outer; outer = outer->parent)
        if (outer->atom->node == base->atom->node)
            return NULL;
    Atom *atom = g_hash_table_lookup(holding->copies, holder);
    if (atom)
        return atom;
    atom = region_new_atom(region, ATOM_FREE, MAX(base->atom->depth, poly_depth(holder->offset)));
    atom->type = base->atom->type;
    atom->node = base->atom->node;
    Base *copy = base_of(region, atom, atom->node);
    *copy = (Base){atom,       NULL,           holder->base, holder->offset,
                   base->name, copy->accesses, false,        holder->base->local,
                   NULL};
    is_new_forward(holding, copy, NULL);
    g_hash_table_insert(holding->copies, (void *)holder, atom);
    return atom;
}

static bool is_past_limit(const Holding *holding)
{
    return limit_is_passed(LIMIT_HELD_PAIRS, holding->pairs) ||
           holding->region->accesses->len > (guint)limit(LIMIT_ACCESSES);
}

/* Tells whether all that the pointer can lead to is known. */
static bool follow_holder(Holding *holding, const Base *base, const Access *holder)
{
    Region *region = holding->region;
    if (is_past_limit(holding))
        return false;
    if (holder->base != base->parent && (!holder->base->local || holder->node->owns)) {
        const Atom *copy = loaded_at(holding, base, holder);
        if (copy)
            forward(holding, base, poly_atom(region->arena, copy), holder, false);
        if (!holder->base->local)
            return copy != NULL;
    }
    g_autoptr(GPtrArray) stores = holder->base->local ? stores_of_pointer(region, holder) : NULL;
    if (!stores || !add_copied_stores(holding, holder->node, stores))
        return false;
    holding->pairs += stores->len;
    EACH (Access, store, stores) {
        const Node *value = store->node->type.kind == TYPE_POINTER ? store->node->in[IN_VALUE] : NULL;
        const Poly *target = value ? region_value(region, value) : NULL;
        if (target && !poly_is_constant(target, NULL))
            forward(holding, base, target, store->node,
                    stores->len == 1 && holders_of(holding, base)->len == 1);
    }
    return true;
}

/* Tells whether the base stays local. */
static bool follow_held(Holding *holding, Base *base)
{
    EACH (Access, holder, holders_of(holding, base))
        if (!follow_holder(holding, base, holder)) {
            if (holder->base != base->parent || holder->base->local || is_past_limit(holding))
                base->parent = NULL;
            return false;
        }
    return true;
}

static void follow_local_pointers(Region *region)
{
    g_autoptr(GHashTable) done = g_hash_table_new_full(forward_hash, forward_equal, g_free, NULL);
    Arena *arena = region->arena;
    Holding holding = {
        region, arena_table(arena), arena_table(arena), 0, arena_list(arena), done, arena_table(arena), 0};
    for (bool changed = !is_past_limit(&holding); changed;) {
        guint before = region->accesses->len;
        changed = false;
        find_held(&holding);
        EACH (Base, base, holding.held)
            if (base->local && !follow_held(&holding, base)) {
                base->local = false;
                changed = true;
            }
        changed |= region->accesses->len != before;
    }
}

/* Every load in the region gets its value here, so that none is later taken as steady without the check. */
static void gather(Region *region)
{
    Arena *arena = region->arena;
    do {
        region->accesses = arena_list(arena);
        region->bases = arena_list(arena);
        region->hazards = arena_list(arena);
        region->failures = arena_list(arena);
        region->values = arena_table(arena);
        region->base_of = arena_table(arena);
        region->controls = arena_table(arena);
        region->counts = arena_table(arena);
        region->atoms = NULL;
        region->names = NULL;
        for (int order = region->begin.block->order; order <= region->end.block->order; order++)
            gather_block(region, region->routine->blocks->pdata[order]);
        EACH (Access, access, region->accesses)
            if (!access->writes && !access->node->value)
                region_value(region, access->node);
    } while (find_unstable_loads(region));
    follow_local_pointers(region);
    if (region->loop)
        gather_exits(region);
}

static Region *region_new(Arena *arena, Region shape)
{
    Region *region = ARENA_NEW(arena, Region);
    *region = shape;
    region->arena = arena;
    region->unstable = arena_table(arena);
    gather(region);
    return region;
}

Region *region_between(Arena *arena, Routine *routine, Point begin, Point end)
{
    return region_new(arena, (Region){.routine = routine, .begin = begin, .end = end});
}

Region *region_of_call(Arena *arena, Routine *routine)
{
    RoutineBlock *first = routine->blocks->pdata[0];
    return region_new(arena, (Region){.routine = routine,
                                      .begin = {first, (int)first->nodes->len},
                                      .end = {routine->blocks->pdata[routine->blocks->len - 1], G_MAXINT},
                                      .is_call = true});
}

Region *region_at(Arena *arena, Routine *routine, Point point)
{
    return region_between(arena, routine, point, point);
}

static Region *loop_region(Arena *arena, Routine *routine, const RoutineLoop *loop, const Syntax *statement,
                           Span inside)
{
    return region_new(arena, (Region){.routine = routine,
                                      .statement = statement,
                                      .inside = inside,
                                      .loop = loop,
                                      .begin = {loop->header, -1},
                                      .end = {routine->blocks->pdata[loop->last], G_MAXINT}});
}

Region *region_of_loop(Arena *arena, Routine *routine, const RoutineLoop *loop, const Syntax *statement)
{
    const Syntax *body = statement->children->pdata[statement->children->len - 1];
    /* The variable of a range-for is declared in the header, and is still new in each iteration. */
    Span inside = {statement->kind == SYNTAX_RANGE_FOR ? statement->span.begin : body->span.begin,
                   body->span.end};
    return loop_region(arena, routine, loop, statement, inside);
}

Region *region_of_inlined_loop(Arena *arena, Routine *routine, const RoutineLoop *loop,
                               const Syntax *statement)
{
    return loop_region(arena, routine, loop, statement, (Span){statement->span.begin, statement->span.begin});
}

/* The outermost loop around a block that is written inside the span, or called from there. */
static const RoutineLoop *outermost_inside(const Region *shape, const RoutineBlock *block)
{
    const RoutineLoop *outermost = NULL;
    for (const RoutineLoop *loop = block->loop; loop; loop = loop->parent) {
        Place place = loop->frame->root ? loop->frame->root->place : loop->loop->place;
        if (source_span_holds(shape->statement->definition, shape->inside, place))
            outermost = loop;
    }
    return outermost;
}

Region *region_of_statements(Arena *arena, Routine *routine, const Syntax *first, const Syntax *last)
{
    Region shape = {.routine = routine, .statement = first, .inside = {first->span.begin, last->span.end}};
    const Stmt *tested = NULL;
    bool holds = false;
    EACH (RoutineBlock, block, routine->blocks)
        EACH (Node, node, block->nodes) {
            if (node_root(node) != tested)
                holds = (tested = node_root(node)) && tested->kind != STMT_PHI &&
                        tested->kind != STMT_CLOBBER && region_span_holds(&shape, shape.inside, node);
            if (holds && !shape.begin.block)
                shape.begin = (Point){block, node->position};
            if (holds && (!block->fails || shape.begin.block->fails))
                shape.end = (Point){block, node->position + 1};
        }
    if (!shape.end.block)
        return NULL;
    const RoutineLoop *opening = outermost_inside(&shape, shape.begin.block),
                      *closing = outermost_inside(&shape, shape.end.block);
    if (opening)
        shape.begin = (Point){opening->preheader, (int)opening->preheader->nodes->len};
    if (closing)
        shape.end = (Point){routine->blocks->pdata[closing->last], G_MAXINT};
    return region_new(arena, shape);
}
