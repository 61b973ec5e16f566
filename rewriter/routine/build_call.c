/* Decides what a call becomes: an inlined frame, a fold, a library's effects, or a hazard. */
#include "routine/build.h"

#include "base/each.h"
#include "base/limits.h"
#include "profile/shape.h"
#include "routine/summary.h"
#include "routine/targets.h"

Node *build_opaque_call(Builder *builder, const char *name, const GPtrArray *arguments, Type type,
                        Hazard hazard)
{
    Node *call = build_node(builder, OP_CALL, type, (int)arguments->len);
    for (int i = 0; i < call->count; i++)
        call->in[i] = arguments->pdata[i];
    call->name = name;
    call->hazard = hazard;
    return call;
}

static Node *call_past_limit(Builder *builder, const char *name, const GPtrArray *arguments, Type type,
                             Limit passed)
{
    Node *call = build_opaque_call(builder, name, arguments, type, HAZARD_TOO_LARGE);
    call->limit = passed;
    return call;
}

static Node *fold(Builder *builder, Activation *target, const GPtrArray *arguments, Type type)
{
    const Function *function = target->frame->function;
    if (g_hash_table_add(builder->routine->routines->recursive, (void *)function)) {
        builder->again = true;
        return NULL;
    }
    Node *call = build_opaque_call(builder, function->name, arguments, type, HAZARD_NONE);
    call->folded = target->frame;
    for (int i = 0; i < MIN(function->parameter_count, call->count); i++) {
        Node *merge = target->frame->parameters[i];
        Node **inputs = ARENA_ARRAY(builder->arena, Node *, merge->count + 1);
        for (int k = 0; k < merge->count; k++)
            inputs[k] = merge->in[k];
        inputs[merge->count++] = call->in[i];
        merge->in = inputs;
    }
    Node *result = build_binary(builder, OP_MERGE, type, call, NULL);
    g_ptr_array_add(target->folds, result);
    return result;
}

static int first_node_of(const Activation *activation)
{
    const GPtrArray *nodes = activation->frame->entry->nodes;
    return ((const Node *)nodes->pdata[0])->id;
}

/* Every callee on the way that has grown past the limit is marked, and the build starts again. */
static bool outgrew_limit(Builder *builder)
{
    for (const Activation *each = builder->active; each->caller; each = each->caller) {
        bool too_deep = builder->active->depth - each->depth >= limit(LIMIT_CALL_DEPTH);
        if (too_deep || builder->routine->node_count - first_node_of(each) > limit(LIMIT_CALLEE_NODES)) {
            g_hash_table_insert(builder->routine->routines->too_large, (void *)each->frame->function,
                                GINT_TO_POINTER(too_deep ? LIMIT_CALL_DEPTH : LIMIT_CALLEE_NODES));
            builder->again = true;
        }
    }
    return builder->again;
}

static Node *result_place_of(Builder *builder, const Function *function)
{
    const Operand *target = builder->stmt->result;
    bool by_reference = function->result && function->result->type.kind == TYPE_POINTER &&
                        function->result_type.kind == TYPE_AGGREGATE;
    if (!by_reference)
        return NULL;
    if (builder->stmt == builder->calling_back.stmt)
        return builder->calling_back.result_place;
    return target && target->reference ? build_reference(builder, target->reference) : NULL;
}

static Limit room_of(const Routine *routine)
{
    return routine->routines->node_count < limit(LIMIT_ALL_NODES) ? LIMIT_ROUTINE_NODES
                                                                  : LIMIT_LATE_ROUTINE_NODES;
}

static bool is_out_of_room(const Routine *routine)
{
    return routine->node_count > limit(room_of(routine));
}

/* A call of the routine's own function is inlined if it can be, since a recursion is planned on its calls. */
static const Summary *summary_to_use(const Routine *routine, const Function *function)
{
    if (is_out_of_room(routine) || g_hash_table_contains(routine->routines->too_large, function))
        return summary_of(routine->routines, function);
    return function == routine->function ? NULL : summary_for_call(routine->routines, function);
}

static Node *inline_call(Builder *builder, const Function *function, const GPtrArray *arguments, Type type)
{
    for (Activation *each = builder->active; each->caller; each = each->caller)
        if (each->frame->function == function)
            return fold(builder, each, arguments, type);
    const Summary *summary = summary_to_use(builder->routine, function);
    void *passed;
    if (!summary &&
        g_hash_table_lookup_extended(builder->routine->routines->too_large, function, NULL, &passed))
        return call_past_limit(builder, function->name, arguments, type, GPOINTER_TO_INT(passed));
    if (!summary && is_out_of_room(builder->routine))
        return call_past_limit(builder, function->name, arguments, type, room_of(builder->routine));
    g_autoptr(GPtrArray) order = summary || function->is_opaque ? NULL : build_order(function);
    if (!summary && (!order || function->is_variadic))
        return build_opaque_call(builder, function->name, arguments, type, HAZARD_UNKNOWN);
    if (outgrew_limit(builder))
        return NULL;

    Node *place = result_place_of(builder, function);
    Node *result = summary ? build_summarized(builder, function, summary, arguments, place)
                           : build_frame(builder, function, arguments, place);
    if (place || builder->again)
        return NULL;
    return result ? result : build_node(builder, OP_UNKNOWN, type, 0);
}

/* A pure function of a library can name each public variable. */
static void read_public_variables(Builder *builder)
{
    EACH (Variable, variable, builder->routine->routines->program->globals)
        if (variable->is_public && !variable->is_const && !variable->is_thread_local)
            build_load(builder, (Type){0}, build_address(builder, build_variable(builder, variable)), NULL)
                ->partly = true;
}

/* GCC's word is taken for a callee that neither has a body nor is in the table. */
static Node *unlisted_call(Builder *builder, const char *name, const GPtrArray *arguments, Type type)
{
    const Stmt *call = builder->stmt;
    bool is_direct = call->callee->kind == OPERAND_FUNCTION && call != builder->calling_back.stmt;
    if (is_direct && call->is_pure)
        EACH (Node, argument, arguments)
            if (argument->type.kind == TYPE_POINTER)
                build_load(builder, (Type){0}, argument, NULL)->partly = true;
    bool harmless = is_direct && (call->is_const || call->is_pure);
    Node *node = build_opaque_call(builder, name, arguments, type, harmless ? HAZARD_NONE : HAZARD_UNKNOWN);
    if (node_reads_unseen(node))
        read_public_variables(builder);
    return node;
}

static Node *call_function(Builder *builder, const Operand *callee, const GPtrArray *arguments, Type type)
{
    const Function *function = callee->function;
    const LibcFunction *library = routines_library(builder->routine->routines, callee->symbol);
    const char *name = builder->stmt->callee == callee && builder->stmt->callee_name
                           ? builder->stmt->callee_name
                           : callee->symbol;
    name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
    bool is_users = function && function->place.file && !function->place.file->system &&
                    !function->is_opaque &&
                    !g_hash_table_contains(builder->routine->routines->declared, callee->symbol);
    if (library && !is_users)
        return build_library_call(builder, library, name, arguments, type);
    return function ? inline_call(builder, function, arguments, type)
                    : unlisted_call(builder, name, arguments, type);
}

static bool fits_signature(const char *kinds, const GPtrArray *arguments)
{
    for (guint i = 0; i < arguments->len; i++) {
        TypeKind given = ((const Node *)arguments->pdata[i])->type.kind;
        if (kinds[i] != (given == TYPE_POINTER ? 'p' : given == TYPE_REAL ? 'f' : 'o'))
            return false;
    }
    return !kinds[arguments->len];
}

static bool fits(const Program *program, const Operand *target, const GPtrArray *arguments, Type type)
{
    const Function *function = target->function;
    const char *kinds = function ? NULL : g_hash_table_lookup(program->signatures, target->symbol);
    if (kinds && !fits_signature(kinds, arguments))
        return false;
    /* A C++ program takes the addresses of standard destructors and std::endl only to hand them to its
     * library. */
    if (!function)
        return !g_regex_match_simple("^_ZNSt.*D1Ev$|^_ZSt4endl", target->symbol, G_REGEX_RAW, 0);
    if (function->parameter_count != (int)arguments->len && !function->is_variadic)
        return false;
    for (int i = 0; i < MIN(function->parameter_count, (int)arguments->len); i++) {
        TypeKind wanted = ((const Variable *)function->variables->pdata[i])->type.kind;
        TypeKind given = ((const Node *)arguments->pdata[i])->type.kind;
        if ((wanted == TYPE_POINTER) != (given == TYPE_POINTER) ||
            (wanted == TYPE_REAL) != (given == TYPE_REAL))
            return false;
    }
    return type.kind == TYPE_OTHER || (type.kind == TYPE_REAL) == (function->result_type.kind == TYPE_REAL);
}

/* Whether a library's result goes straight into the pointer. */
static bool comes_from_library(const Operand *pointer, int depth)
{
    const Stmt *stmt = pointer->value && depth > 0 ? pointer->value->definition : NULL;
    if (stmt && stmt->kind == STMT_CALL)
        return stmt->callee->kind == OPERAND_FUNCTION && !stmt->callee->function;
    const Reference *place = pointer->kind == OPERAND_MEMORY ? pointer->reference : NULL;
    if (place)
        return place->variable && place->variable->is_static && !place->variable->is_defined;
    for (int i = 0; stmt && i < stmt->operand_count; i++)
        if (comes_from_library(&stmt->operands[i], depth - 1))
            return true;
    return false;
}

static bool can_lead_outside(const Builder *builder)
{
    enum { LONGEST_CHAIN = 5 };
    Outside *outside = builder->routine->routines->outside;
    return outside && (outside_supplies_functions(outside, builder->routine->function) ||
                       comes_from_library(builder->stmt->callee, LONGEST_CHAIN));
}

/* Operand: the overriders of a virtual method of the user's. Those that get another `this` are in `moved`
 * too. */
static void add_overriders(const Builder *builder, GPtrArray *targets, GPtrArray *moved)
{
    const Prototype *prototype = builder->stmt->prototype;
    if (!prototype || !prototype->is_virtual || prototype->owner->standard)
        return;
    g_autoptr(GPtrArray) methods = shape_overriders(builder->routine->routines->program, prototype);
    EACH (Method, method, methods) {
        g_ptr_array_add(targets, (Operand *)method->function);
        if (method->moves_this)
            g_ptr_array_add(moved, (Operand *)method->function);
    }
}

static Node *call_target(Builder *builder, const Operand *target, const GPtrArray *arguments, Type type,
                         bool moves_this)
{
    g_autoptr(GPtrArray) passed = g_ptr_array_copy((GPtrArray *)arguments, NULL, NULL);
    Node *self = moves_this && passed->len ? passed->pdata[0] : NULL;
    if (self)
        passed->pdata[0] = build_binary(builder, OP_ADD, self->type, self,
                                        build_node(builder, OP_UNKNOWN, (Type){TYPE_SIGNED, 64}, 0));
    return call_function(builder, target, passed, type);
}

static bool can_flow(GHashTable *symbols, const Operand *target)
{
    return g_hash_table_contains(symbols, g_intern_string(target->symbol));
}

/* The address of a virtual method is taken for its table, which no plain function pointer is read from. */
static bool is_out_of_plain_reach(const Builder *builder, const Operand *target)
{
    const Prototype *call = builder->stmt->prototype;
    EACH (Method, method,
          call && !call->is_method && builder->stmt != builder->calling_back.stmt
              ? builder->routine->routines->program->methods
              : NULL)
        if (g_str_equal(method->function->symbol, target->symbol))
            return true;
    return false;
}

/* A pointer can lead to any function of its shape whose address can flow there. */
static Node *call_pointer(Builder *builder, Node *callee, const GPtrArray *arguments, Type type)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new(), moved = g_ptr_array_new();
    add_overriders(builder, targets, moved);
    g_autoptr(GHashTable) flowing = targets->len || builder->stmt == builder->calling_back.stmt
                                        ? NULL
                                        : targets_of(builder->routine->routines, builder->stmt->callee);
    EACH (Operand, target, targets->len ? NULL : builder->routine->routines->program->taken)
        if ((!flowing || can_flow(flowing, target)) && !is_out_of_plain_reach(builder, target) &&
            fits(builder->routine->routines->program, target, arguments, type))
            g_ptr_array_add(targets, target);
    if (targets->len > (guint)limit(LIMIT_CALL_TARGETS))
        return call_past_limit(builder, "a function pointer", arguments, type, LIMIT_CALL_TARGETS);
    if (!targets->len)
        return build_opaque_call(builder, "a function pointer", arguments, type, HAZARD_UNKNOWN);

    build_binary(builder, OP_SWITCH, (Type){0}, callee, NULL);
    RoutineBlock *before = builder->block, *after = build_block(builder, before->block, before->loop);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    EACH (Operand, target, targets) {
        build_edge(before, builder->block = build_block(builder, before->block, before->loop));
        Node *result = call_target(builder, target, arguments, type, g_ptr_array_find(moved, target, NULL));
        if (builder->again)
            return NULL;
        g_ptr_array_add(results, result ? result : build_node(builder, OP_UNKNOWN, type, 0));
        build_edge(builder->block, after);
    }
    if (can_lead_outside(builder)) {
        build_edge(before, builder->block = build_block(builder, before->block, before->loop));
        g_ptr_array_add(results,
                        build_opaque_call(builder, "a function pointer", arguments, type, HAZARD_UNKNOWN));
        build_edge(builder->block, after);
    }
    builder->block = after;
    Node *phi = build_opaque_call(builder, NULL, results, type, HAZARD_NONE);
    phi->op = OP_PHI;
    return phi;
}

Node *build_call_of(Builder *builder, Node *callee, const GPtrArray *arguments, Type type)
{
    const Node *source = node_source(callee);
    return source->op == OP_FUNCTION ? call_function(builder, source->function, arguments, type)
                                     : call_pointer(builder, callee, arguments, type);
}

Node *build_call(Builder *builder, const Stmt *call)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    Node *callee = build_operand(builder, call->callee);
    for (int i = 0; i < call->operand_count; i++)
        g_ptr_array_add(arguments, build_operand(builder, &call->operands[i]));
    Type type = call->result ? call->result->type : (Type){0};
    Node *result = NULL;
    return build_standard(builder, arguments, type, &result)
               ? result
               : build_call_of(builder, callee, arguments, type);
}
