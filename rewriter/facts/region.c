/* Finds the extent of a region, and gathers its accesses by base. */
#include "facts/region.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/overlap.h"
#include "routine/names.h"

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

bool region_is_local(const Region *region, const Object *object)
{
    const Variable *variable = object->variable;
    if (!object->frame)
        return false;
    if (object->frame->parent)
        return region_holds(region, object->frame->entry->nodes->pdata[0]);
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
        base->name = node->object->name ? node->object->name : "a constant";
        base->local = region_is_local(region, node->object);
    } else if (node && node->op == OP_LOAD && (atom->kind == ATOM_LOAD || region_holds(region, node))) {
        const Poly *address = region_value(region, node->in[IN_ADDRESS]);
        const Atom *holder = region_pointer(address);
        base->parent = holder ? base_of(region, holder, node->in[IN_ADDRESS]) : NULL;
        base->place = holder ? poly_subtract(region->arena, address, poly_atom(region->arena, holder)) : NULL;
    } else {
        base->local = node && node_allocates(node) && region_holds(region, node);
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
        else if (!poly_is_constant(address, NULL) || !choices)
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
        /* The walker of a list: it is a base of its own, and another one in each pass. */
        add_access(region, node, pointer, poly_subtract(arena, address, poly_atom(arena, pointer)), !choices);
    } else {
        add_at_roots(region, node, roots);
    }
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
        if (node->op == OP_LOAD || node->op == OP_STORE)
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
    g_autoptr(GList) nodes = g_hash_table_get_keys(region->values);
    bool found = false;
    for (const GList *each = nodes; each; each = each->next) {
        const Node *node = each->data;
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

static bool is_kept_locally(const Base *base)
{
    return base->parent && (base->parent->local || is_kept_locally(base->parent));
}

/* Access: the writes that can have put the pointer where it is loaded from. */
static GPtrArray *stores_of_pointer(Region *region, const Base *base)
{
    GPtrArray *stores = arena_list(region->arena);
    const Poly *size = poly_constant(region->arena, sizeof(void *));
    EACH (Base, holder, region->bases) {
        bool is_same = holder == base->parent || (holder->local && !holder->object && !base->parent->object);
        EACH (Access, write, is_same ? holder->accesses : NULL) {
            TypeKind kind = write->node->type.kind;
            bool can_hold = kind == TYPE_POINTER || kind == TYPE_AGGREGATE || kind == TYPE_OTHER;
            if (write->writes && can_hold && !write->node->frees &&
                !overlap_plainly_apart(region, base->place, size, write))
                g_ptr_array_add(stores, write);
        }
    }
    return stores;
}

/* The bytes that a store puts there, unless they are constants or come from local storage too. */
static bool copies_foreign_bytes(Region *region, const Access *store)
{
    EACH (Access, read, region->accesses)
        if (!read->writes && read->node->stmt == store->node->stmt &&
            (read->node->frame == store->node->frame || read->node->frame->parent == store->node->frame) &&
            !read->node->type.bits && !read->base->local && !is_kept_locally(read->base))
            return true;
    return false;
}

/* Each access through such a pointer is also one of what was stored there. Tells whether all of that is
 * known. */
static bool add_stored_targets(Region *region, const Base *base)
{
    Arena *arena = region->arena;
    const GPtrArray *stores = stores_of_pointer(region, base);
    EACH (Access, store, stores)
        if (store->node->type.kind != TYPE_POINTER && copies_foreign_bytes(region, store))
            return false;
    EACH (Access, store, stores) {
        const Node *value = store->node->type.kind == TYPE_POINTER ? store->node->in[IN_VALUE] : NULL;
        const Poly *target = value ? region_value(region, value) : NULL;
        const Atom *pointer = target ? region_pointer(target) : NULL;
        const Base *known = pointer ? g_hash_table_lookup(region->base_of, pointer) : NULL;
        if (!target || !target->count || (known && (known->local || is_kept_locally(known))))
            continue;
        bool is_certain = stores->len == 1 && poly_depth(target) <= DEPTH_PASS;
        for (guint i = 0, count = base->accesses->len; i < count; i++) {
            const Access *access = base->accesses->pdata[i];
            const Poly *offset = is_certain ? access->offset : free_number(region);
            add_accesses(region, access->node, poly_add(arena, target, offset), !is_certain);
        }
    }
    return true;
}

static void follow_local_pointers(Region *region)
{
    EACH (Base, base, region->bases)
        if (is_kept_locally(base)) {
            base->local = base->parent->local && add_stored_targets(region, base);
            if (!base->local)
                base->parent = NULL;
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

Region *region_of_loop(Arena *arena, Routine *routine, const RoutineLoop *loop, const Syntax *statement)
{
    const Syntax *body = statement->children->pdata[statement->children->len - 1];
    /* The variable of a range-for is declared in the header, and is still new in each iteration. */
    Span inside = {statement->kind == SYNTAX_RANGE_FOR ? statement->span.begin : body->span.begin,
                   body->span.end};
    return region_new(arena, (Region){.routine = routine,
                                      .statement = statement,
                                      .inside = inside,
                                      .loop = loop,
                                      .begin = {loop->header, -1},
                                      .end = {routine->blocks->pdata[loop->last], G_MAXINT}});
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
