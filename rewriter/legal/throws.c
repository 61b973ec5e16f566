#include "legal/throws.h"

#include "base/each.h"
#include "facts/ending.h"
#include "facts/failure.h"
#include "legal/named.h"

static bool calls(const Node *node, const char *symbol)
{
    return node->op == OP_CALL && node->stmt && node->stmt->callee &&
           g_strcmp0(node->stmt->callee->symbol, symbol) == 0;
}

static bool is_exception(const Shape *shape)
{
    EACH (Shape, base, shape->bases)
        if (g_strcmp0(base->standard, "exception") == 0)
            return true;
    return false;
}

/* What a constructor reads of its message is not among the accesses. */
static bool is_given_result(Region *region, const Node *call)
{
    for (int i = 0; i < call->count; i++)
        EACH (Node, root,
              call->in[i]->type.kind == TYPE_POINTER ? node_roots(region->routine, call->in[i]) : NULL) {
            const Base *base =
                g_hash_table_lookup(region->base_of, region_pointer(region_value(region, root)));
            if (base && base->written && !base->local)
                return true;
        }
    return false;
}

bool throws_is_part(Region *region, const Node *hazard)
{
    if (hazard->hazard == HAZARD_JUMP)
        return hazard->library && (node_allocates(hazard) || strstr(hazard->library->name, "_throw"));
    const Prototype *callee = hazard->op == OP_CALL && hazard->stmt ? hazard->stmt->prototype : NULL;
    return hazard->hazard == HAZARD_UNKNOWN &&
           (ending_holds(region, hazard) || region_reaches(region, hazard)) &&
           !is_given_result(region, hazard) &&
           (calls(hazard, "__cxa_allocate_exception") ||
            (callee && callee->is_standard && callee->is_constructor && callee->owner &&
             is_exception(callee->owner)));
}

/* ---- Handlers ---- */

/* A routine does not hold the code of a handler, so none may lie inside the loop. The library's own only
 * clean up. */
static bool catches_inside(const Region *region)
{
    const Syntax *statement = region->statement;
    EACH (Frame, frame, region->routine->frames) {
        const ProgramFile *file = frame->function->place.file;
        if (frame->parent &&
            (!source_span_holds(statement->definition, statement->span, frame->root->place) ||
             (file && file->system)))
            continue;
        if (frame->is_summary)
            return true;
        EACH (Stmt, stmt, frame->function->stmts)
            if (stmt->callee && g_strcmp0(stmt->callee->symbol, "__cxa_begin_catch") == 0 &&
                (frame->parent || source_span_holds(statement->definition, statement->span, stmt->place)))
                return true;
    }
    return false;
}

/* The text whose variables end before any handler starts. A `try` is a statement of no other kind. */
static Span unwound_span(const Syntax *statement)
{
    while (statement->parent && statement->parent->kind != SYNTAX_OTHER)
        statement = statement->parent;
    return statement->span;
}

static bool ends_quietly(const Region *region, const Stmt *call)
{
    const Syntax *statement = region->statement;
    const Operand *object = &call->operands[0];
    if (!call->prototype || !call->prototype->is_destructor)
        return false;
    const Variable *variable = object->kind == OPERAND_ADDRESS ? object->reference->variable
                               : object->value                 ? object->value->variable
                                                               : NULL;
    if (variable && variable == region->routine->function->result)
        variable = source_returned_variable(statement);
    return container_is_plain(call->prototype->owner) ||
           (variable && variable->name && source_traits(statement, variable).copying <= COPYING_DEEP);
}

/* Block: where the exceptions of the loop go first. The caller owns the array. */
static GPtrArray *first_handlers(const Region *region)
{
    const Syntax *statement = region->statement;
    GPtrArray *blocks = g_ptr_array_new();
    EACH (Stmt, stmt, region->routine->function->stmts)
        if (stmt->callee && stmt->block->handler &&
            source_span_holds(statement->definition, statement->span, stmt->place))
            array_add_once(blocks, stmt->block->handler);
    return blocks;
}

/* On the way to a `catch`, a destructor of the user's or a clean-up function could look at what the loop has
 * written. Only objects that run no such code may end there. */
static bool unwinds_quietly(const Region *region)
{
    const Syntax *statement = region->statement;
    g_autoptr(GPtrArray) blocks = first_handlers(region);
    EACH (Block, block, blocks) {
        bool is_caught = false;
        EACH (Stmt, call, block->stmts) {
            is_caught |= call->callee && g_strcmp0(call->callee->symbol, "__cxa_begin_catch") == 0;
            if (!is_caught && call->callee && call->operand_count &&
                call->operands[0].type.kind == TYPE_POINTER &&
                !source_span_holds(statement->definition, statement->span, call->place) &&
                !ends_quietly(region, call))
                return false;
        }
        EACH (Block, next, is_caught ? NULL : block->successors)
            array_add_once(blocks, next);
    }
    return true;
}

/* ---- What the passes write ---- */

static bool is_unwound(const Region *region, const Base *base, Span unwound)
{
    const Object *object = base->object;
    const Definition *definition = region->statement->definition;
    const Node *result = region->routine->result_place;
    if (!object)
        return result && base->atom->node && node_source(base->atom->node) == node_source(result) &&
               unwound.begin == definition->body->span.begin;
    return object->frame && !object->frame->parent && !object->variable->is_static &&
           source_span_holds(definition, unwound, object->variable->place);
}

static bool writes_end_first(Region *region, Span unwound)
{
    GPtrArray *accesses = arena_list(region->arena);
    EACH (Base, base, region->bases)
        if (is_unwound(region, base, unwound))
            g_ptr_array_extend(accesses, base->accesses, NULL, NULL);
    GPtrArray *storage = named_storage(region, accesses);
    EACH (Base, base, region->bases) {
        if (!base->written || base->local || (base->object && base->object->kind == OBJECT_ERRNO))
            continue;
        if (!is_unwound(region, base, unwound) && !g_ptr_array_find(storage, base, NULL))
            return false;
        if (!(base->object && base->object->in_register) && ending_accesses(region, base->accesses)->len)
            return false;
    }
    return true;
}

static bool is_passing(Region *region, const Node *address, int depth)
{
    EACH (Node, root, node_roots(region->routine, address)) {
        const Object *object = root->op == OP_ADDRESS ? root->object : NULL;
        bool is_new =
            object ? object->frame &&
                         (object->frame->parent || !object->variable->name || region_is_local(region, object))
                   : (region_holds(region, root) || ending_holds(region, root)) &&
                         (node_allocates(root) || calls(root, "__cxa_allocate_exception") ||
                          (root->owns && depth && is_passing(region, root->in[IN_ADDRESS], depth - 1)));
        if (!is_new && !(object && object->kind == OBJECT_ERRNO))
            return false;
    }
    return true;
}

/* The check does not see the way to a `throw`, so that may write only what is new. */
static bool throws_quietly(Region *region)
{
    enum { DEEPEST_OWNER = 3 };
    EACH (Node, node, ending_nodes(region))
        if (node->hazard == HAZARD_FAILS ||
            (node->op == OP_STORE && region_span_holds(region, region->inside, node) &&
             !is_passing(region, node->in[IN_ADDRESS], DEEPEST_OWNER)))
            return false;
    return true;
}

/* The iterations after one that throws still run, so they must not rest on its test. */
static bool protects_neighbour(Region *region)
{
    GPtrArray *failures = arena_list(region->arena);
    EACH (RoutineBlock, exit, region->loop->exits)
        EACH (RoutineBlock, block, exit->predecessors) {
            if (!routine_loop_holds(region->loop, block))
                continue;
            Failure *failure = ARENA_NEW(region->arena, Failure);
            *failure = (Failure){.kind = FAILURE_INPUT, .entry = exit, .branch = block_branch(block)};
            g_ptr_array_add(failures, failure);
        }
    EACH (Failure, failure, failures)
        if (failure_protects_neighbour(region, failure, failures) ||
            failure_protects_later_passes(region, failure) || failure_marks_end(region, failure) ||
            failure_finds_terminator(region, failure))
            return true;
    return false;
}

bool throws_can_be_carried(Region *region, const Header *header)
{
    bool throws = false;
    if (!header || !source_is_modern(region->statement->definition) || region->statement->in_macro)
        return false;
    EACH (Node, hazard, region->hazards) {
        if (!throws_is_part(region, hazard) || !region_span_holds(region, header->body->span, hazard))
            return false;
        throws |= hazard->hazard == HAZARD_JUMP;
    }
    /* A later iteration could end the process, where the original has thrown before it. */
    Span unwound = unwound_span(region->statement);
    return throws && !region->failures->len && !catches_inside(region) && unwinds_quietly(region) &&
           writes_end_first(region, unwound) && throws_quietly(region) && !protects_neighbour(region);
}
