#include "legal/frame.h"

#include "base/each.h"
#include "facts/liveness.h"
#include "profile/profile.h"

static const char *const on_frame[] = {"alloca",         "va_start",    "va_copy",    "va_end",
                                       ".VA_ARG",        "va_arg_pack", "apply_args", "frame_address",
                                       "return_address", NULL};

/* The name of a callee that has no body, without the prefix of GCC's built-ins; else "". */
static const char *built_in(const Stmt *stmt)
{
    static const char prefix[] = "__builtin_";
    const char *symbol = stmt->callee && !stmt->callee->function ? stmt->callee->symbol : NULL;
    return !symbol ? "" : symbol + (g_str_has_prefix(symbol, prefix) ? strlen(prefix) : 0);
}

static bool is_frame_call(const Syntax *statement, const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && g_strv_contains(on_frame, built_in(stmt)) &&
           source_span_holds(statement->definition, statement->span, stmt->place);
}

const Stmt *frame_call_in(const Syntax *statement)
{
    EACH (Stmt, stmt, statement->definition->function->stmts)
        if (is_frame_call(statement, stmt))
            return stmt;
    return NULL;
}

bool frame_grows(const Function *function)
{
    EACH (Stmt, stmt, function->stmts)
        if (g_str_has_prefix(built_in(stmt), "alloca"))
            return true;
    return false;
}

static bool leads_to_block(Region *region, const Node *value, const Stmt *call)
{
    EACH (Node, root, value ? node_roots(region->routine, value) : NULL)
        if (root->stmt == call && !root->frame->parent)
            return true;
    return false;
}

/* Whether a pointer to the block can be left where code after the loop reads it. A copy of many bytes has no
 * value, and may copy such a pointer from where the iteration keeps it. */
static bool outlives_loop(Region *region, const Stmt *call)
{
    bool is_in_memory = false, copies_memory = false;
    EACH (Access, access, region->accesses) {
        const Node *value = access->writes ? access->node->in[IN_VALUE] : NULL;
        bool in_register = access->base->object && access->base->object->in_register;
        bool points = leads_to_block(region, value, call);
        is_in_memory |= points && !in_register;
        if (!access->writes || access->base->local)
            continue;
        copies_memory |= !value || !value->type.bits || value->type.kind == TYPE_POINTER;
        if (points && !(in_register && liveness_after(region, access->base) == LIVENESS_DEAD))
            return true;
    }
    return is_in_memory && copies_memory;
}

void frame_check_loop(Inquiry *inquiry, Grounds *grounds)
{
    Region *region = inquiry->region;
    EACH (Stmt, stmt, region->routine->function->stmts) {
        bool allocates = strcmp(built_in(stmt), "alloca") == 0;
        if (!is_frame_call(region->statement, stmt) || (allocates && !outlives_loop(region, stmt)))
            continue;
        grounds_block(grounds, REASON_NO_PRIVATE_COPY,
                      allocates
                          ? "the block that `alloca' gives at %s is needed after the threads have ended"
                          : "the call at %s works on the function's frame, which the threads do not have",
                      place_text(grounds->arena, stmt->place))
            ->ends[0] = (ReasonEnd){stmt->place, NULL, "here"};
        return;
    }
}
