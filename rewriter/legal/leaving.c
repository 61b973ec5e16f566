/* A way out is the jump and the statements before it that nothing but a jump out of the loop can cut short.
 * The patch notes which way was taken, ends the loop, and runs those statements once the team has ended.
 * They then see what they saw before:
 *
 * - Storage that outlives the loop has its last values, since all earlier passes have ended, and the pieces
 *   up to the jump run in the first stage, on the originals.
 * - A variable that ends with the loop is copied out. It must hold numbers, or a pointer that cannot lead to
 *   another such variable.
 * - No pointer that the loop leaves elsewhere, and that those statements read, can lead to such a variable.
 * - Objects that end with the loop now end before those statements, so their ends must have no effects.
 *
 * Any other code on a path out of the loop would run beside earlier passes, and is refused. */
#include "legal/leaving.h"

#include "base/each.h"
#include "facts/containers.h"
#include "facts/ending.h"
#include "source/copying.h"
#include "source/jumps.h"

typedef struct {
    PieceGraph *graph;
    Region *region;
    const Syntax *loop;
    const GPtrArray *jumps; /* Syntax: those that leave the loop */
    Leaving *leaving;
} Finder;

static void refuse(const Finder *finder, const Syntax *jump, const char *cause)
{
    Grounds *grounds = finder->leaving->grounds;
    reason_at(grounds_block(grounds, REASON_EARLY_EXIT,
                            "the jump at %s could leave the team of threads, and %s",
                            grounds_where(grounds, jump->definition, jump->span.begin), cause),
              jump->definition, jump->span.begin, "jumps here");
}

static bool leaves(const Finder *finder, const Syntax *jump)
{
    return jump->kind != SYNTAX_LABEL && g_ptr_array_find((GPtrArray *)finder->jumps, jump, NULL);
}

/* ---- The statements ---- */

static bool can_go_along(const Finder *finder, const Syntax *statement)
{
    EACH (Syntax, jump, source_crossing_jumps(statement, false))
        if (jump->kind == SYNTAX_BREAK || !leaves(finder, jump))
            return false;
    return !statement->shares_span;
}

static const Syntax *without_labels(const Syntax *statement)
{
    while (statement->kind == SYNTAX_LABEL && statement->children->len)
        statement = statement->children->pdata[0];
    return statement;
}

static GPtrArray *statements_up_to(const Finder *finder, const Syntax *jump)
{
    GPtrArray *statements = arena_list(finder->leaving->grounds->arena);
    const GPtrArray *siblings = jump->parent->children;
    guint index = 0;
    g_ptr_array_add(statements, (Syntax *)jump);
    if (jump->parent->kind == SYNTAX_BLOCK && !jump->parent->in_macro)
        g_ptr_array_find((GPtrArray *)siblings, jump, &index);
    while (index-- > 0) {
        const Syntax *sibling = siblings->pdata[index], *own = without_labels(sibling);
        if (!can_go_along(finder, own))
            break;
        g_ptr_array_insert(statements, 0, (Syntax *)own);
        if (own != sibling)
            break;
    }
    return statements;
}

static bool is_nested(const Finder *finder, const Syntax *jump)
{
    for (const Syntax *outer = jump->parent; outer != finder->loop; outer = outer->parent)
        if (syntax_is_loop(outer) || outer->kind == SYNTAX_SWITCH)
            return true;
    return false;
}

/* ---- What ends with the loop ---- */

static bool ends_with_loop(const Finder *finder, const Variable *variable)
{
    return variable->name && source_span_holds(finder->loop->definition, finder->loop->span, variable->place);
}

static bool ends_quietly(const Finder *finder, const Variable *variable)
{
    if (source_has_attributes(finder->loop, variable))
        return false;
    return !variable->is_class ||
           (variable->shape && (container_is_plain(variable->shape) ||
                                standard_family(variable->shape) == FAMILY_STRING_STREAM));
}

static bool declares_aggregate(const Finder *finder)
{
    EACH (Variable, variable, finder->loop->definition->function->variables)
        if (ends_with_loop(finder, variable) && (!variable->type.bits || variable->is_vla))
            return true;
    return false;
}

/* A new block may belong to a C++ object. */
static bool may_lead_into_loop(const Finder *finder, const Node *pointer)
{
    EACH (Node, root, node_roots(finder->region->routine, pointer)) {
        bool is_older = root->op == OP_PARAMETER || (node_allocates(root) && !finder->loop->definition->cxx);
        if (root->op == OP_ADDRESS ? region_is_local(finder->region, root->object)
                                   : !is_older && declares_aggregate(finder))
            return true;
    }
    return false;
}

/* The block of a line or a container is its own. A tokenizer keeps its position. */
static bool may_store_loop_address(const Finder *finder, const Node *store)
{
    int flags = store->library ? store->library->flags : 0;
    if (store->owns || flags & LIBC_FILLS_LINE)
        return false;
    if (store->type.kind == TYPE_POINTER && store->in[IN_VALUE])
        return may_lead_into_loop(finder, store->in[IN_VALUE]);
    return (store->type.kind == TYPE_POINTER || (store->reference && !store->type.bits) ||
            (flags & LIBC_TOKENIZES && !store->string)) &&
           declares_aggregate(finder);
}

static bool reads_loop_address(const Finder *finder, const WayOut *way)
{
    Region *region = finder->region;
    EACH (Access, access, region->accesses) {
        const Base *holder = access->base;
        if (!access->writes || (holder->local && holder->object) ||
            !may_store_loop_address(finder, access->node))
            continue;
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, access);
        EACH (Access, read, ending_reads(region, one))
            if (region_span_holds(region, way->span, read->node))
                return true;
    }
    return false;
}

static bool may_point_into_loop(const Finder *finder, const Variable *pointer)
{
    Routine *routine = finder->region->routine;
    const Object *object = routine_object(routine, pointer);
    if (declares_aggregate(finder))
        return true;
    EACH (Node, store, object ? object->accesses : NULL)
        EACH (Node, root,
              store->op == OP_STORE && store->in[IN_VALUE] ? node_roots(routine, store->in[IN_VALUE]) : NULL)
            if (root->op == OP_ADDRESS && region_is_local(finder->region, root->object))
                return true;
    return false;
}

static bool can_keep(const Finder *finder, const Variable *variable)
{
    const Syntax *loop = finder->loop;
    if (variable->is_class || variable->is_reference || variable->is_vla || variable->is_static ||
        variable->is_volatile || !source_variable_has_named_type(loop, variable) ||
        !source_can_redeclare(loop, variable) || source_is_constant(loop->definition, variable) ||
        source_is_variably_modified(loop, variable))
        return false;
    if (variable->type.kind == TYPE_POINTER)
        return !may_point_into_loop(finder, variable);
    return variable->type.bits || (variable->rank && source_traits(loop, variable).element.bits);
}

static bool keep_variables(const Finder *finder, WayOut *way)
{
    const Definition *definition = finder->loop->definition;
    EACH (Variable, variable, definition->function->variables) {
        if (!variable->name ||
            !source_span_holds(definition, (Span){finder->loop->span.begin, way->span.begin},
                               variable->place))
            continue;
        if (!ends_quietly(finder, variable))
            return false;
        EACH (Syntax, statement, way->statements) {
            if (!source_mentions(statement, variable)->len)
                continue;
            if (!can_keep(finder, variable) || !source_can_rename(statement, variable) ||
                !source_sees(way->statements->pdata[0], variable))
                return false;
            array_add_once(way->kept, variable);
        }
    }
    return true;
}

static bool is_kept(const WayOut *way, const Declarator *declarator)
{
    EACH (Variable, variable, way->kept)
        if (strcmp(variable->name, declarator->name) == 0)
            return true;
    return false;
}

/* As a type, or a constant of which GCC keeps no variable. */
static bool needs_declaration(const WayOut *way, const Syntax *declaration)
{
    const GPtrArray *declarators = source_declarators(declaration);
    EACH (Declarator, declarator, declarators)
        if (source_expands(declaration->definition, way->span, declarator->name) && !is_kept(way, declarator))
            return true;
    EACH (Syntax, statement, declarators->len ? NULL : way->statements)
        if (source_declares_for(declaration, statement))
            return true;
    return false;
}

static bool loses_name(const Finder *finder, const WayOut *way)
{
    for (const Syntax *inner = way->statements->pdata[0]; inner != finder->loop; inner = inner->parent)
        EACH (Syntax, sibling, inner->parent->children)
            if (sibling->span.end <= way->span.begin && sibling->kind == SYNTAX_DECLARATION &&
                needs_declaration(way, sibling))
                return true;
    return false;
}

/* ---- The ways ---- */

static bool is_moved(const Finder *finder, const Syntax *jump)
{
    EACH (WayOut, way, finder->leaving->ways)
        if (way->span.begin <= jump->span.begin && jump->span.end <= way->span.end)
            return true;
    return false;
}

static void add_way(const Finder *finder, const Syntax *jump)
{
    Arena *arena = finder->leaving->grounds->arena;
    WayOut *way = ARENA_NEW(arena, WayOut);
    *way = (WayOut){statements_up_to(finder, jump), jump->span, arena_list(arena), is_nested(finder, jump)};
    way->span.begin = ((const Syntax *)way->statements->pdata[0])->span.begin;
    finder->leaving->goes_on |= jump->kind == SYNTAX_BREAK;
    if (jump->kind == SYNTAX_BREAK && (way->statements->len == 1 || jump->in_macro))
        return;
    if (jump->in_macro)
        refuse(finder, jump, "a macro spells it");
    else if (!keep_variables(finder, way) || loses_name(finder, way) || reads_loop_address(finder, way))
        refuse(finder, jump, "the code before it needs what the loop declares");
    else
        g_ptr_array_insert(finder->leaving->ways, 0, way);
}

static bool holds_moved(const Finder *finder, const Node *node)
{
    EACH (WayOut, way, finder->leaving->ways)
        if (region_span_holds(finder->region, way->span, node))
            return true;
    return false;
}

static bool has_effect(const Node *node)
{
    const Stmt *root = node_root(node);
    bool ends_object = root && root->prototype && root->prototype->is_destructor;
    return (node->op == OP_LOAD || node->op == OP_STORE || node->op == OP_CALL) && !node->block->fails &&
           !ends_object;
}

static void take_piece(const Finder *finder, Piece *piece)
{
    const GPtrArray *jumps = source_crossing_jumps(piece->syntax, false);
    const Syntax *last = NULL;
    for (guint i = jumps->len; i-- > 0;) {
        const Syntax *jump = jumps->pdata[i];
        if (jump->kind == SYNTAX_CONTINUE || is_moved(finder, jump))
            continue;
        last = jump;
        if (leaves(finder, jump))
            add_way(finder, jump);
        else
            refuse(finder, jump, "its label is in another statement");
    }
    finder->leaving->pieces |= last ? PIECE(piece->index) : 0;
    EACH (Node, node, last ? ending_nodes(finder->region) : NULL)
        if (has_effect(node) && region_span_holds(finder->region, piece->span, node) &&
            !holds_moved(finder, node))
            refuse(finder, last, "the code that leads to it would run beside earlier iterations");
    for (guint i = piece->accesses->len; last && i-- > 0;) {
        const Access *access = piece->accesses->pdata[i];
        if (holds_moved(finder, access->node))
            g_ptr_array_remove_index(piece->accesses, i);
    }
}

static bool header_can_end_it(const Finder *finder)
{
    const RoutineLoop *loop = finder->region->loop;
    EACH (RoutineBlock, exit, loop->exits)
        EACH (RoutineBlock, from, exit->predecessors)
            if (routine_loop_holds(loop, from) && block_branch(from) &&
                !region_span_holds(finder->region, finder->region->inside, block_branch(from)))
                return true;
    return false;
}

Leaving *leaving_find(PieceGraph *graph)
{
    Arena *arena = graph->inquiry->checker->arena;
    Region *region = graph->inquiry->region;
    const Syntax *loop = region->statement;
    Leaving *leaving = ARENA_NEW(arena, Leaving);
    *leaving = (Leaving){.ways = arena_list(arena), .grounds = grounds_new(arena)};
    Finder finder = {graph, region, loop,
                     source_crossing_jumps(loop->children->pdata[loop->children->len - 1], true), leaving};
    leaving->goes_on = header_can_end_it(&finder);
    for (guint i = graph->pieces->len; i-- > 1;)
        if (!graph_piece(graph, (int)i)->is_call)
            take_piece(&finder, graph->pieces->pdata[i]);
    return leaving;
}
