/* Lowers a summary to the nodes of a frame. What may happen stands in blocks that a branch of unknown outcome
 * leads to: one for what the runs executed, one for the rest, and one for each way to end the process. */
#include "routine/build.h"

#include "base/each.h"
#include "routine/format.h"
#include "routine/summary.h"

static const Type pointer_type = {TYPE_POINTER, 64}, size_type = {TYPE_SIGNED, 64};

typedef struct {
    Builder *builder;
    const Summary *summary;
    const GPtrArray *arguments;
    Node *result_place;
    Node *fresh, *any;
    GHashTable *loaded; /* an Origin, to its node in the present block */
} Lowering;

static Node *lower_origin(Lowering *lowering, const Origin *origin);

static Node *unknown(const Lowering *lowering, Type type)
{
    return build_node(lowering->builder, OP_UNKNOWN, type, 0);
}

static Node *lower_amount(Lowering *lowering, const Amount *amount)
{
    Builder *builder = lowering->builder;
    if (!amount)
        return unknown(lowering, size_type);
    Node *sum = NULL;
    for (int i = 0; i < amount->count; i++) {
        Node *product = build_integer(builder, amount->terms[i].factor);
        for (int k = 0; k < amount->terms[i].degree; k++) {
            Node *value = lower_origin(lowering, amount->terms[i].values[k]);
            product = build_binary(builder, OP_MULTIPLY, size_type,
                                   build_binary(builder, OP_CONVERT, size_type, value, NULL), product);
        }
        sum = sum ? build_binary(builder, OP_ADD, size_type, sum, product) : product;
    }
    return sum ? sum : build_integer(builder, 0);
}

static Node *address_after(Lowering *lowering, Node *pointer, const Amount *offset)
{
    if (offset && !offset->count)
        return pointer;
    return build_binary(lowering->builder, OP_ADD, pointer_type, pointer, lower_amount(lowering, offset));
}

static Node *lower_load(Lowering *lowering, const Origin *origin)
{
    Node *load = g_hash_table_lookup(lowering->loaded, origin);
    if (load)
        return load;
    Node *holder = lower_origin(lowering, origin->holder);
    Node *address = address_after(lowering, holder, origin->offset);
    load = build_load(lowering->builder, origin->type, address,
                      build_integer(lowering->builder, (origin->type.bits + 7) / 8));
    load->reference = origin->reference;
    load->origin = origin->reference ? holder : NULL;
    load->has_plain_type = origin->has_plain_type;
    load->owns = origin->owns;
    g_hash_table_insert(lowering->loaded, (void *)origin, load);
    return load;
}

static Node *lower_origin(Lowering *lowering, const Origin *origin)
{
    Builder *builder = lowering->builder;
    Node *const *parameters = builder->active->frame->parameters;
    switch (origin->kind) {
    case ORIGIN_PARAMETER:
        return parameters[origin->index];
    case ORIGIN_ARGUMENT: {
        const Node *argument = node_source(parameters[origin->index]);
        return argument->op == OP_LOAD ? argument->in[IN_ADDRESS] : lowering->any;
    }
    case ORIGIN_RESULT:
        return lowering->result_place;
    case ORIGIN_VARIABLE:
        return build_address(builder, build_variable(builder, origin->variable));
    case ORIGIN_STATE:
        return build_address(builder, build_object(builder, origin->state, origin->name));
    case ORIGIN_LOADED:
        return lower_load(lowering, origin);
    case ORIGIN_MACRO:
        return routine_macro(builder->routine, origin->macro);
    case ORIGIN_FRESH:
        return lowering->fresh;
    default:
        return lowering->any;
    }
}

static Node *somewhere_in(Lowering *lowering, const Origin *origin)
{
    return origin->kind == ORIGIN_FRESH ? lowering->fresh
                                        : address_after(lowering, lower_origin(lowering, origin), NULL);
}

static void lower_access(Lowering *lowering, const Effect *effect, const Origin *value)
{
    Builder *builder = lowering->builder;
    Node *pointer = lower_origin(lowering, effect->pointer);
    if (!pointer || node_is_integer(pointer, NULL))
        return;
    Node *address = address_after(lowering, pointer, effect->low);
    Node *size = effect->size ? lower_amount(lowering, effect->size) : NULL;
    Node *access = effect->writes
                       ? build_store(builder, address, size, value ? somewhere_in(lowering, value) : NULL)
                       : build_load(builder, (Type){0}, address, size);
    access->type = value ? pointer_type : effect->type;
    access->has_plain_type = effect->type.bits > 0;
    access->effect = effect;
    access->partly = !effect->is_certain || value;
    access->stream = effect->stream;
    access->frees = effect->frees;
    access->library = effect->library;
    access->name = effect->name;
}

static void lower_effects(Lowering *lowering, bool writes, bool ran, bool on_failure)
{
    EACH (Effect, effect, lowering->summary->effects) {
        /* A read of what the callee wrote itself goes with the writes. */
        if ((effect->writes || effect->prior != PRIOR_NOTHING) != writes || effect->ran != ran ||
            effect->on_failure != on_failure || effect->is_certain)
            continue;
        lower_access(lowering, effect, NULL);
    }
}

static void lower_pointer_stores(Lowering *lowering, bool ran)
{
    EACH (Effect, effect, lowering->summary->effects)
        EACH (Origin, value, effect->values)
            if (effect->ran == ran)
                lower_access(lowering, effect, value);
}

static void lower_call(Lowering *lowering, const InnerCall *inner)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (int i = 0; i < inner->argument_count; i++)
        g_ptr_array_add(arguments, unknown(lowering, (Type){0}));
    if (inner->hazard == HAZARD_UNKNOWN || inner->hazard == HAZARD_TOO_LARGE ||
        inner->hazard == HAZARD_ASSEMBLY)
        g_ptr_array_extend(arguments, (GPtrArray *)lowering->arguments, NULL, NULL);
    Node *call = build_opaque_call(lowering->builder, inner->name, arguments, (Type){0}, inner->hazard);
    call->library = inner->library;
    call->stmt = inner->stmt;
    call->limit = inner->limit;
}

static bool ends_process(const InnerCall *inner)
{
    return inner->hazard == HAZARD_ENDS || inner->hazard == HAZARD_FAILS;
}

/* Node: the pointers among the further arguments of a variadic function. The caller owns the array. */
static GPtrArray *further_pointers(const Lowering *lowering)
{
    GPtrArray *pointers = g_ptr_array_new();
    guint first = (guint)lowering->builder->active->frame->function->parameter_count;
    for (guint i = first; i < lowering->arguments->len; i++) {
        Node *argument = lowering->arguments->pdata[i];
        if (argument->type.kind == TYPE_POINTER && !node_is_integer(argument, NULL))
            g_ptr_array_add(pointers, argument);
    }
    return pointers;
}

/* Any constant among the arguments may be the format. */
static bool may_store_count(const Lowering *lowering)
{
    EACH (Node, argument, lowering->arguments) {
        const Node *source = node_source(argument);
        bool is_text =
            source->op == OP_ADDRESS && source->object->kind == OBJECT_CONSTANT && source->object->name;
        g_autofree char *letters = is_text ? format_conversions(source->object->name, false) : NULL;
        if (letters && strchr(letters, 'n'))
            return true;
    }
    return false;
}

/* What va_arg gives cannot be traced, so it may be any of these pointers, and may be kept. */
static void touch_varargs(Lowering *lowering)
{
    Builder *builder = lowering->builder;
    const Summary *summary = lowering->summary;
    g_autoptr(GPtrArray) pointers = further_pointers(lowering);
    EACH (Node, pointer, pointers) {
        if (summary->reads_varargs) {
            Node *read = build_load(builder, (Type){0}, pointer, NULL);
            read->partly = read->string = true;
        }
        if (summary->reads_varargs && may_store_count(lowering))
            build_store(builder, pointer, NULL, NULL)->partly = true;
        if (summary->takes_varargs) {
            build_load(builder, (Type){0}, address_after(lowering, pointer, NULL), NULL)->partly = true;
            build_binary(builder, OP_CONVERT, size_type, pointer, NULL);
        }
    }
}

static void lower_test(Lowering *lowering, const AddressTest *test)
{
    Builder *builder = lowering->builder;
    Node *first = somewhere_in(lowering, test->first);
    Node *second = test->second ? somewhere_in(lowering, test->second) : build_integer(builder, 0);
    second->type = pointer_type;
    build_binary(builder, test->op, size_type, first, second);
}

static void lower_sized_arrays(Lowering *lowering)
{
    const Summary *summary = lowering->summary;
    if (!summary->stacked)
        return;
    g_autoptr(GPtrArray) size = g_ptr_array_new();
    g_ptr_array_add(size, lower_amount(lowering, summary->stacked));
    build_opaque_call(lowering->builder, summary->stacker->name, size, pointer_type, HAZARD_NONE)->library =
        summary->stacker;
}

/* A pointer that the callee stores can change where its own paths lead, so these are followed again. */
static void lower_body(Lowering *lowering, bool ran)
{
    bool stores_pointers = false;
    EACH (Effect, effect, lowering->summary->effects)
        stores_pointers |= effect->values->len > 0;
    for (int round = 0; round <= stores_pointers; round++) {
        g_hash_table_remove_all(lowering->loaded);
        lower_effects(lowering, false, ran, false);
        lower_effects(lowering, true, ran, false);
        if (!round)
            lower_pointer_stores(lowering, ran);
    }
    EACH (AddressTest, test, lowering->summary->tests)
        if (test->ran == ran)
            lower_test(lowering, test);
    EACH (InnerCall, inner, lowering->summary->calls)
        if (inner->ran == ran && !ends_process(inner))
            lower_call(lowering, inner);
}

/* Opens a block that may run. Returns the one before it. */
static RoutineBlock *open_branch(Lowering *lowering, bool ran)
{
    Builder *builder = lowering->builder;
    RoutineBlock *before = builder->block;
    build_binary(builder, OP_BRANCH, (Type){0}, unknown(lowering, (Type){TYPE_UNSIGNED, 1}), NULL);
    builder->block = build_block(builder, before->block, before->loop);
    builder->block->is_idle = !ran;
    build_edge(before, builder->block);
    g_hash_table_remove_all(lowering->loaded);
    return before;
}

static void close_branch(Lowering *lowering, RoutineBlock *before)
{
    Builder *builder = lowering->builder;
    RoutineBlock *after = build_block(builder, before->block, before->loop);
    build_edge(builder->block, after);
    build_edge(before, after);
    builder->block = after;
    g_hash_table_remove_all(lowering->loaded);
}

static void lower_endings(Lowering *lowering)
{
    const Summary *summary = lowering->summary;
    const InnerCall *last = NULL;
    EACH (InnerCall, inner, summary->calls)
        last = ends_process(inner) ? inner : last;
    EACH (InnerCall, inner, summary->calls) {
        if (!ends_process(inner))
            continue;
        RoutineBlock *before = inner == last && !summary->returns ? NULL : open_branch(lowering, inner->ran);
        lower_effects(lowering, false, false, true);
        touch_varargs(lowering);
        lower_call(lowering, inner);
        if (before)
            close_branch(lowering, before);
    }
}

static void start_pointers(Lowering *lowering)
{
    const Summary *summary = lowering->summary;
    g_autoptr(GPtrArray) size = g_ptr_array_new();
    lowering->any = unknown(lowering, pointer_type);
    g_ptr_array_add(size, unknown(lowering, size_type));
    const GPtrArray *lists[] = {summary->results, summary->stored};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (Origin, origin, lists[i])
            if (origin->kind == ORIGIN_FRESH && !lowering->fresh) {
                lowering->fresh = build_opaque_call(lowering->builder, origin->allocator->name, size,
                                                    pointer_type, HAZARD_NONE);
                lowering->fresh->library = origin->allocator;
            }
}

static bool loses_track(const Summary *summary, const Function *function)
{
    EACH (Effect, effect, summary->effects)
        for (const Origin *origin = effect->pointer; origin; origin = origin->holder)
            if (origin->kind == ORIGIN_ANY)
                return true;
    const GPtrArray *lists[] = {summary->results, summary->stored};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (Origin, origin, lists[i])
            if (origin->kind == ORIGIN_ANY)
                return true;
    return function->result_type.kind == TYPE_AGGREGATE;
}

/* A pointer that cannot be traced, or a struct that is returned, may hold any that the callee put into
 * memory. A conversion to a number lets such a pointer escape, and an untyped read tells that foreign bytes
 * are copied. */
static void let_stored_escape(Lowering *lowering, const Function *function)
{
    Builder *builder = lowering->builder;
    bool is_any = false;
    if (!loses_track(lowering->summary, function))
        return;
    EACH (Origin, origin, lowering->summary->stored) {
        build_binary(builder, OP_CONVERT, size_type, lower_origin(lowering, origin), NULL);
        is_any |= origin->kind != ORIGIN_FRESH;
    }
    if (is_any && function->result_type.kind == TYPE_AGGREGATE)
        build_load(builder, (Type){0}, lowering->any, NULL)->partly = true;
}

static Node *lower_result(Lowering *lowering, Type type)
{
    const GPtrArray *results = lowering->summary->results;
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    EACH (Origin, origin, results)
        g_ptr_array_add(pointers, somewhere_in(lowering, origin));
    g_autoptr(GPtrArray) further = further_pointers(lowering);
    EACH (Node, pointer, further)
        if (results->len && lowering->summary->takes_varargs)
            g_ptr_array_add(pointers, address_after(lowering, pointer, NULL));
    if (pointers->len == 1)
        return pointers->pdata[0];
    Node *result = build_opaque_call(lowering->builder, NULL, pointers, type, HAZARD_NONE);
    result->op = OP_UNKNOWN;
    return result;
}

/* A summary does not tell what becomes of a number, so each gets a user of unknown kind. */
static void use_numbers(Lowering *lowering)
{
    Builder *builder = lowering->builder;
    EACH (Origin, origin, lowering->summary->numbered) {
        Node *number = build_binary(builder, OP_CONVERT, size_type, lower_origin(lowering, origin), NULL);
        build_binary(builder, OP_UNKNOWN, size_type, number, NULL);
    }
    EACH (Node, argument, lowering->arguments)
        if (argument->type.kind != TYPE_POINTER && argument->type.kind != TYPE_AGGREGATE)
            build_binary(builder, OP_UNKNOWN, size_type, argument, NULL);
}

static void lower_arithmetic(Lowering *lowering)
{
    const Summary *summary = lowering->summary;
    if (summary->real_stmt)
        unknown(lowering, (Type){TYPE_REAL, 64})->stmt = summary->real_stmt;
    if (!summary->division)
        return;
    Node *number = unknown(lowering, size_type);
    build_binary(lowering->builder, OP_DIVIDE, size_type, number, number)->stmt = summary->division;
}

static bool has_idle_part(const Summary *summary)
{
    EACH (Effect, effect, summary->effects)
        if (!effect->ran && !effect->on_failure)
            return true;
    EACH (AddressTest, test, summary->tests)
        if (!test->ran)
            return true;
    EACH (InnerCall, inner, summary->calls)
        if (!inner->ran && !ends_process(inner))
            return true;
    return false;
}

Node *build_summary(Builder *builder, const Summary *summary, const GPtrArray *arguments, Node *result_place)
{
    const Function *function = builder->active->frame->function;
    g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL);
    Lowering lowering = {builder, summary, arguments, result_place, NULL, NULL, loaded};
    start_pointers(&lowering);
    if (!result_place)
        lowering.result_place = lowering.any;
    let_stored_escape(&lowering, function);
    use_numbers(&lowering);
    lower_arithmetic(&lowering);
    for (int ran = 1; ran >= !has_idle_part(summary) && summary->returns; ran--) {
        RoutineBlock *before = open_branch(&lowering, ran);
        touch_varargs(&lowering);
        if (ran)
            lower_sized_arrays(&lowering);
        lower_body(&lowering, ran);
        close_branch(&lowering, before);
    }
    lower_endings(&lowering);
    EACH (Effect, effect, summary->effects)
        if (effect->is_certain)
            lower_access(&lowering, effect, NULL);
    return lower_result(&lowering, function->result_type);
}
