#include "callees.h"

static std::map<unsigned, int> forgotten_flags; /* by DECL_UID */

static const LibcFunction *row_named(tree function)
{
    const LibcFunction *row = libc_find(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
    return row || !fndecl_built_in_p(function) ? row : libc_find(IDENTIFIER_POINTER(DECL_NAME(function)));
}

bool call_is_library_body(tree function)
{
    return DECL_EXTERNAL(function) && row_named(function);
}

static bool has_own_body(tree function)
{
    cgraph_node *node = cgraph_node::get(function);
    return node && node->definition && !call_is_library_body(function);
}

static bool passes_pointer(const gcall *stmt, int position)
{
    if (static_cast<unsigned>(position) >= gimple_call_num_args(stmt))
        return false;
    tree argument = gimple_call_arg(stmt, position);
    return POINTER_TYPE_P(TREE_TYPE(argument)) || integer_zerop(argument);
}

/* Another file of the program may define a function of its own under a name of the library. */
static bool fits(const gcall *stmt, const LibcFunction *row)
{
    for (const LibcRange &range : row->ranges)
        if (range.mode && !passes_pointer(stmt, range.pointer))
            return false;
    return (!(row->flags & (LIBC_PRINTS | LIBC_SCANS)) || passes_pointer(stmt, row->format)) &&
           (!(row->flags & LIBC_STREAM) || passes_pointer(stmt, row->stream));
}

static const LibcFunction *row_of(const gcall *stmt)
{
    if (gimple_call_internal_p(stmt))
        return libc_find((std::string(".") + internal_fn_name(gimple_call_internal_fn(stmt))).c_str());
    tree callee = gimple_call_fndecl(stmt);
    const LibcFunction *row = callee && !has_own_body(callee) ? row_named(callee) : NULL;
    return row && fits(stmt, row) ? row : NULL;
}

static bool may_enter_program(const gcall *stmt, const LibcFunction *row)
{
    if (row)
        return row->flags & LIBC_CALLS;
    if (gimple_call_internal_p(stmt) || gimple_call_flags(stmt) & ECF_RETURNS_TWICE)
        return false;
    tree callee = gimple_call_fndecl(stmt);
    return !callee || has_own_body(callee) || !fndecl_built_in_p(callee) ||
           strncmp(IDENTIFIER_POINTER(DECL_NAME(callee)), "__", 2) != 0;
}

/* Watching costs two hooks around every sqrt, so only a unit that names errno pays for it. A format may print
 * errno, which therefore must stay as it is. */
static bool watches_errno(const gcall *stmt, const LibcFunction *row)
{
    static const bool is_named = symtab_node::get_for_asmname(get_identifier("__errno_location"));
    return is_named && row->flags & LIBC_SETS_ERRNO && !(row->flags & (LIBC_PRINTS | LIBC_OUTPUT)) &&
           !(gimple_call_flags(stmt) & (ECF_CONST | ECF_PURE));
}

Call call_classify(gcall *stmt)
{
    const LibcFunction *row = row_of(stmt);
    Call call = {stmt, may_enter_program(stmt, row), row, false, false, false};
    if (!row || gimple_call_flags(stmt) & (ECF_NORETURN | ECF_RETURNS_TWICE) || gimple_call_must_tail_p(stmt))
        return call;
    call.watches_errno = watches_errno(stmt, row);
    call.before = call.watches_errno || row->flags & LIBC_PRINTS;
    for (const LibcRange &range : row->ranges)
        call.before |= libc_reads_early(row, &range);
    call.after = call.before || row->ranges[0].mode || row->state ||
                 row->flags & (LIBC_ALLOCATES | LIBC_FREES | LIBC_SCANS | LIBC_STREAM);
    return call;
}

bool call_may_leave(const Call &call)
{
    return call.has_slot || gimple_call_flags(call.stmt) & ECF_RETURNS_TWICE ||
           (call.row && call.row->flags & (LIBC_JUMPS | LIBC_FLUSHES));
}

void call_forget_purity(tree function)
{
    int flags = flags_from_decl_or_type(function) & (ECF_CONST | ECF_PURE);
    if (!flags || fndecl_built_in_p(function) || (DECL_IN_SYSTEM_HEADER(function) && !has_own_body(function)))
        return;
    forgotten_flags[DECL_UID(function)] = flags;
    TREE_READONLY(function) = DECL_PURE_P(function) = DECL_LOOPING_CONST_OR_PURE_P(function) = 0;
}

int call_flags(const gcall *stmt)
{
    tree callee = gimple_call_fndecl(stmt);
    auto forgotten = callee ? forgotten_flags.find(DECL_UID(callee)) : forgotten_flags.end();
    return gimple_call_flags(stmt) | (forgotten == forgotten_flags.end() ? 0 : forgotten->second);
}
