#include "facts/alignment.h"

#include "base/each.h"
#include "base/limits.h"
#include "routine/callers.h"

/* No instruction and no device asks for more than a page. `given` is 0 where the argument is no constant. */
static Alignment of_allocator(const LibcFunction *library, gint64 given)
{
    const LibcRange *asked = &library->alignment;
    gint64 bytes = asked->extent == LIBC_COUNT ? given : MAX(asked->n, ALIGNMENT_OF_MALLOC);
    bytes = MIN(bytes, ALIGNMENT_OF_PAGE);
    return bytes > 0 ? (Alignment){bytes, bytes} : (Alignment){1, ALIGNMENT_OF_PAGE};
}

static gint64 widest_in_program(const Routines *routines)
{
    gint64 most = ALIGNMENT_OF_MALLOC;
    EACH (Function, function, routines->program->functions)
        EACH (Stmt, stmt, function->stmts) {
            const LibcFunction *library = stmt->callee && stmt->callee->symbol
                                              ? routines_library(routines, stmt->callee->symbol)
                                              : NULL;
            if (!library || library->flags & LIBC_ON_STACK)
                continue;
            int index = library->alignment.n;
            bool is_constant = index < stmt->operand_count && stmt->operands[index].kind == OPERAND_INTEGER;
            gint64 own = of_allocator(library, is_constant ? stmt->operands[index].integer : 0).most;
            most = MAX(most, own);
        }
    return most;
}

static Alignment of_allocation(const Node *call)
{
    gint64 given = 0;
    if (call->library->alignment.n < call->count)
        node_is_integer(call->in[call->library->alignment.n], &given);
    return of_allocator(call->library, given);
}

typedef struct {
    Arena *arena;
    Alignment found;
    bool is_complete;
} Trace;

static void trace_pointer(Trace *trace, Routine *routine, const Node *pointer, int budget);

static void trace_callers(Trace *trace, Routine *routine, const Node *root, int budget)
{
    const GPtrArray *callers = budget > 0 ? callers_of(trace->arena, routine) : NULL;
    trace->is_complete &= callers != NULL;
    EACH (Caller, caller, callers) {
        const Node *argument = caller_value(caller, root);
        trace->is_complete &= argument != NULL;
        if (trace->is_complete && node_source(argument) != root)
            trace_pointer(trace, caller->routine, argument, budget - 1);
    }
}

static void trace_pointer(Trace *trace, Routine *routine, const Node *pointer, int budget)
{
    EACH (Node, root, node_roots(routine, pointer)) {
        /* An offset may lie between the two. */
        if (root != node_source(pointer) || root->op == OP_ADDRESS)
            trace->found.least = 1;
        if (node_allocates(root)) {
            Alignment own = of_allocation(root);
            trace->found = (Alignment){MIN(trace->found.least, own.least), MAX(trace->found.most, own.most)};
        } else if (root->op != OP_ADDRESS) {
            trace_callers(trace, routine, root, budget);
        }
    }
}

Alignment alignment_of_block(Region *region, const Base *base)
{
    Trace trace = {region->arena, {ALIGNMENT_OF_PAGE, ALIGNMENT_OF_MALLOC}, true};
    trace_pointer(&trace, region->routine, base->atom->node, limit(LIMIT_ALLOCATION_DEPTH));
    if (trace.is_complete)
        return trace.found;
    gint64 widest = widest_in_program(region->routine->routines);
    return (Alignment){1, MAX(trace.found.most, widest)};
}
