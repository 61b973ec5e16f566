/* Turns a row of the library's table into loads, stores and a call. */
#include "routine/build.h"

#include "base/each.h"
#include "routine/format.h"
#include "routine/handlers.h"
#include "routine/readers.h"

static const Type pointer_type = {TYPE_POINTER, 64};

typedef struct {
    Builder *builder;
    const LibcFunction *library;
    const char *name;
    const GPtrArray *arguments;
    Node *string; /* that it cuts into tokens */
} Call;

static Node *argument(const Call *call, int index)
{
    return index < (int)call->arguments->len ? call->arguments->pdata[index]
                                             : build_node(call->builder, OP_UNKNOWN, (Type){0}, 0);
}

static Node *size_of(const Call *call, const LibcRange *range)
{
    switch (range->extent) {
    case LIBC_BYTES:
        return build_integer(call->builder, range->n);
    case LIBC_COUNT:
        return argument(call, range->n);
    case LIBC_PRODUCT:
        return build_binary(call->builder, OP_MULTIPLY, (Type){TYPE_SIGNED, 64}, argument(call, range->n),
                            argument(call, range->m));
    default:
        return NULL;
    }
}

static Node *touch(const Call *call, bool writes, Node *address, Node *size)
{
    Node *access = writes ? build_store(call->builder, address, size, NULL)
                          : build_load(call->builder, (Type){0}, address, size);
    access->library = call->library;
    access->name = call->name;
    access->partly = !size;
    return access;
}

/* Some place in the block that a pointer leads to. */
static Node *somewhere_in(const Call *call, Node *pointer)
{
    return build_binary(call->builder, OP_UNKNOWN, pointer_type, pointer, NULL);
}

/* To the facts, posix_memalign is aligned_alloc and a store. */
static Node *aligned_block(const Call *call)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, size_of(call, &call->library->alignment));
    g_ptr_array_add(arguments, size_of(call, &call->library->block));
    return build_library_call(call->builder, libc_find("aligned_alloc"), call->name, arguments, pointer_type);
}

/* The pointer that a call stores in a range, where the row tells it; or NULL. */
static Node *stored_pointer(const Call *call, const LibcRange *range)
{
    const LibcFunction *library = call->library;
    if (library->flags & LIBC_STORES_BLOCK && library->alignment.extent == LIBC_COUNT)
        return aligned_block(call);
    if (library->flags & LIBC_TOKENIZES && !library->state && range->pointer == library->place)
        return somewhere_in(call, call->string);
    return library->flags & LIBC_STORES_ARG && range->pointer ? somewhere_in(call, argument(call, 0)) : NULL;
}

static void touch_range(const Call *call, const LibcRange *range, bool writes)
{
    Node *address = argument(call, range->pointer);
    if (node_is_integer(address, NULL))
        return;
    Node *value = writes ? stored_pointer(call, range) : NULL;
    Node *access = touch(call, writes, address, size_of(call, range));
    access->partly |= range->partly != LIBC_WHOLE;
    access->string =
        range->extent == LIBC_STRING || range->partly == LIBC_TO_TERMINATOR || range->partly == LIBC_TO_LINE;
    if (value) {
        access->in[IN_VALUE] = value;
        access->type = pointer_type;
    }
}

static Node *load_pointer(const Call *call, Node *address)
{
    Node *load = touch(call, false, address, build_integer(call->builder, sizeof(void *)));
    load->type = pointer_type;
    return load;
}

/* ---- Tokens ---- */

static bool is_null(const Operand *operand)
{
    return operand->kind == OPERAND_INTEGER && !operand->integer;
}

/* A function that passes a null string in one call gives the start in the others. */
static bool may_go_on(const Call *call)
{
    if (node_source(argument(call, 0))->op == OP_ADDRESS)
        return false;
    EACH (Stmt, stmt, call->builder->active->frame->function->stmts)
        if (stmt->callee && stmt->operand_count && libc_find(stmt->callee->symbol) == call->library &&
            is_null(&stmt->operands[0]))
            return false;
    return true;
}

/* The string that the last call in sight was given, or one of unknown origin. */
static Node *string_in_state(const Call *call)
{
    Node *string = NULL;
    EACH (RoutineBlock, block, call->builder->routine->blocks)
        EACH (Node, node, block->nodes)
            if (node->op == OP_CALL && node->library == call->library)
                string = node->in[0];
    return string ? somewhere_in(call, string) : build_node(call->builder, OP_UNKNOWN, pointer_type, 0);
}

/* The string that a call cuts: the one that it is given, or the rest of the one before. */
static Node *touch_tokens(const Call *call)
{
    const LibcFunction *library = call->library;
    bool takes_start = library->state || library->place;
    if (takes_start && !node_is_integer(argument(call, 0), NULL)) {
        if (library->place && may_go_on(call))
            load_pointer(call, argument(call, library->place));
        return argument(call, 0);
    }
    Node *rest = library->state ? string_in_state(call) : load_pointer(call, argument(call, library->place));
    for (int writes = 0; writes < 2; writes++)
        touch(call, writes, rest, NULL)->string = true;
    return rest;
}

/* ---- Streams and hidden state ---- */

static Node *state_address(const Call *call, const char *name)
{
    return build_address(call->builder, build_object(call->builder, OBJECT_STATE, name));
}

static void update_state(const Call *call, Node *address)
{
    /* The program can read any byte of a state that it is given a pointer to. */
    Node *size = call->library->flags & LIBC_RETURNS_STATE ? NULL : build_integer(call->builder, 1);
    for (int writes = 0; writes < 2; writes++)
        touch(call, writes, address, size)->stream = call->library->flags & (LIBC_INPUT | LIBC_OUTPUT);
}

/* The standard streams are states by name, however they are reached. */
static const char *standard_stream(const Node *stream)
{
    static const char *const names[][2] = {
        {"stdout", "stdout"},    {"stderr", "stderr"},    {"stdin", "stdin"},   {"_ZSt4cout", "stdout"},
        {"_ZSt4cerr", "stderr"}, {"_ZSt4clog", "stdout"}, {"_ZSt3cin", "stdin"}};
    const Node *source = node_source(stream);
    while (source->op == OP_CALL && source->library && source->library->flags & LIBC_RETURNS_ARG)
        source = node_source(source->in[0]);
    if (source->op == OP_LOAD)
        source = node_source(source->in[IN_ADDRESS]);
    const Variable *variable = source->op == OP_ADDRESS ? source->object->variable : NULL;
    for (size_t i = 0; variable && i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(variable->symbol, names[i][0]) == 0)
            return names[i][1];
    return NULL;
}

/* The standard stream that a call uses, by a row's word, a FILE or a descriptor; or NULL. */
static const char *standard_target(const Call *call)
{
    const LibcFunction *library = call->library;
    gint64 descriptor;
    if (library->flags & LIBC_STREAM)
        return standard_stream(argument(call, library->stream));
    if (library->flags & LIBC_DESCRIPTOR && node_is_integer(argument(call, 0), &descriptor))
        return descriptor == 0 ? "stdin" : descriptor == 1 ? "stdout" : descriptor == 2 ? "stderr" : NULL;
    return g_strcmp0(library->state, "stderr") == 0 ? "stderr" : NULL;
}

/* Both outputs may share a terminal, so they have one state. A message that no run printed has its own, if
 * the stream's lock keeps it whole. */
static const char *state_of_standard(const Call *call, const char *stream)
{
    bool is_idle_message = (call->library->flags & (LIBC_OUTPUT | LIBC_UNLOCKED)) == LIBC_OUTPUT &&
                           !call->builder->stmt->block->count;
    if (strcmp(stream, "stderr") != 0)
        return stream;
    return is_idle_message ? STATE_OF_MESSAGES : "stdout";
}

/* Two streams can be one file. What one has flushed, the other may read. */
static void touch_files(const Call *call)
{
    unsigned flags = call->library->flags;
    if (flags & LIBC_PUBLISHES)
        update_state(call, state_address(call, "files"));
    else if (flags & (LIBC_STREAM | LIBC_DESCRIPTOR) && flags & LIBC_INPUT)
        touch(call, false, state_address(call, "files"), build_integer(call->builder, 1));
}

static void open_reader(const Call *call)
{
    Node *byte = build_integer(call->builder, 1);
    touch(call, false, state_address(call, "files"), byte);
    for (int writes = 0; writes < 2; writes++)
        touch(call, writes, state_address(call, STATE_OF_READERS), byte);
}

static void touch_states(const Call *call)
{
    const LibcFunction *library = call->library;
    Node *stream = library->flags & LIBC_STREAM ? argument(call, library->stream) : NULL;
    const char *standard = standard_target(call), *state = library->state;
    if (!state && !stream && library->flags & (LIBC_INPUT | LIBC_OUTPUT))
        state = "files";
    if (state && strcmp(state, "stderr") != 0)
        update_state(call, state_address(call, state));
    /* A call that takes a name may need the folder that another has made. */
    bool takes_name = !(library->flags & (LIBC_STREAM | LIBC_DESCRIPTOR));
    if (!standard && (takes_name || call->builder->routine->routines->files_repeat) &&
        !stmt_closes_reader(call->builder->stmt))
        touch_files(call);
    if (g_str_has_prefix(library->name, "_ZNSi") && (standard || node_source(stream)->op != OP_ADDRESS) &&
        readers_flush_unlocked(call->builder->routine->routines->program))
        update_state(call, state_address(call, "stdout"));
    /* A null stream stands for all of them. */
    if (standard || (stream && node_is_integer(stream, NULL)))
        update_state(call, state_address(call, standard ? state_of_standard(call, standard) : "stdout"));
    else if (stream)
        update_state(call, stream);
}

/* ---- Formats ---- */

/* NULL for a format in data. */
static const char *format_of(const Call *call)
{
    const Node *source = node_source(argument(call, call->library->format));
    return source->op == OP_ADDRESS && source->object->kind == OBJECT_CONSTANT ? source->object->name : NULL;
}

static void touch_formatted(const Call *call)
{
    bool scans = call->library->flags & LIBC_SCANS;
    int first = call->library->format + 1;
    g_autofree char *letters = format_of(call) ? format_conversions(format_of(call), scans) : NULL;
    if (!node_is_integer(argument(call, call->library->format), NULL))
        touch(call, false, argument(call, call->library->format), NULL)->string = true;
    for (int i = first; i < (int)call->arguments->len; i++) {
        int letter = letters && i - first < (int)strlen(letters) ? letters[i - first] : 's';
        if (argument(call, i)->type.kind == TYPE_POINTER && (scans || letter != 'p'))
            touch(call, scans || letter == 'n', argument(call, i), NULL)->string =
                letter == 's' || letter == '[';
    }
}

static bool reads_errno(const Call *call)
{
    return call->library->uses & LIBC_USES_ERRNO ||
           (call->library->flags & LIBC_PRINTS && format_of(call) && format_prints_errno(format_of(call)));
}

static Node *errno_address(Builder *builder)
{
    return build_address(builder, build_object(builder, OBJECT_ERRNO, "errno"));
}

/* ---- The call ---- */

/* The callback runs any number of times, with pointers into the ranges. Once tells its effects. */
static void call_back(const Call *call)
{
    Builder *builder = call->builder;
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    for (int i = 0; i < 2; i++) {
        const LibcRange *range = &call->library->ranges[call->library->ranges[i].mode ? i : 0];
        Node *start = argument(call, range->pointer), *size = size_of(call, range);
        if (size)
            start = build_binary(builder, OP_WITHIN, start->type, start, size);
        Node *offset = build_node(builder, OP_UNKNOWN, (Type){TYPE_SIGNED, 64}, 0);
        g_ptr_array_add(pointers, build_binary(builder, OP_ADD, start->type, start, offset));
    }
    for (int i = call->library->callback + 1; i < (int)call->arguments->len; i++)
        g_ptr_array_add(pointers, argument(call, i));
    const Stmt *stmt = builder->stmt;
    build_node(builder, OP_SWITCH, (Type){0}, 0);
    RoutineBlock *before = builder->block, *after = build_block(builder, before->block, before->loop);
    build_edge(before, builder->block = build_block(builder, before->block, before->loop));
    build_call_of(builder, argument(call, call->library->callback), pointers, (Type){TYPE_SIGNED, 32});
    build_edge(builder->block, after);
    build_edge(before, after);
    builder->block = after;
    builder->stmt = stmt;
}

/* The library's own complaints about sizes end a program that does not expect them, as abort does. */
static bool is_size_complaint(const char *symbol)
{
    return strstr(symbol, "bad_alloc") || strstr(symbol, "bad_array_new_length") ||
           strstr(symbol, "length_error") || strstr(symbol, "bad_cast") ||
           strstr(symbol, "bad_function_call");
}

static bool can_be_caught(const Call *call)
{
    const Builder *builder = call->builder;
    return handlers_can_catch(builder->routine->routines, builder->active->frame, builder->stmt);
}

/* An input can ask `new` for more than there is. A small block of fixed size is taken to be had. */
static bool is_throwing_new(const Call *call)
{
    const char *symbol = call->library->name;
    return call->library->flags & LIBC_ALLOCATES && g_str_has_prefix(symbol, "_Zn") &&
           !strstr(symbol, "nothrow") && !node_is_integer(argument(call, 0), NULL);
}

/* A status that is not known may be zero. Only its low byte counts. */
static bool is_error_status(const Node *status)
{
    const Node *source = node_source(status),
               *address = source->op == OP_LOAD ? node_source(source->in[IN_ADDRESS]) : NULL;
    return source->op == OP_INTEGER
               ? (source->integer & 0xff) != 0
               : address && address->op == OP_ADDRESS && address->object->kind == OBJECT_ERRNO;
}

/* The library sets its own variable, where no copy can follow it. */
static bool sets_named_variable(const Call *call)
{
    if (!call->library->variables)
        return false;
    g_auto(GStrv) names = g_strsplit(call->library->variables, " ", -1);
    EACH (Variable, variable, call->builder->routine->routines->program->globals)
        if (variable->is_public && g_strv_contains((const char *const *)names, variable->symbol))
            return true;
    return false;
}

/* The library's own manipulators touch only the stream. */
static bool has_users_manipulator(const Call *call)
{
    if (!(call->library->flags & LIBC_MANIPULATES))
        return false;
    const Node *source = node_source(argument(call, call->library->callback));
    return source->op != OP_FUNCTION || !g_str_has_prefix(source->function->symbol, "_ZSt");
}

static Hazard hazard_of(const Call *call)
{
    unsigned flags = call->library->flags;
    if (flags & LIBC_ENDS)
        return flags & LIBC_STATUS && !is_error_status(argument(call, 0)) ? HAZARD_ENDS : HAZARD_FAILS;
    if (flags & LIBC_JUMPS && !is_size_complaint(call->library->name) &&
        strstr(call->library->name, "_throw"))
        return can_be_caught(call) || handlers_lie_outside(call->builder->routine->routines,
                                                           call->builder->routine->function)
                   ? HAZARD_JUMP
                   : HAZARD_FAILS;
    if (flags & LIBC_JUMPS)
        return is_size_complaint(call->library->name) && !can_be_caught(call) ? HAZARD_FAILS : HAZARD_JUMP;
    if (is_throwing_new(call) && can_be_caught(call))
        return HAZARD_JUMP;
    return flags & LIBC_VA_LIST || sets_named_variable(call) || has_users_manipulator(call) ? HAZARD_UNKNOWN
                                                                                            : HAZARD_NONE;
}

static void touch_all(const Call *call)
{
    const LibcFunction *library = call->library;
    for (int writes = 0; writes < 2; writes++)
        for (int i = 0; i < LIBC_MOST_RANGES; i++)
            if (library->ranges[i].mode & (writes ? LIBC_WRITES : LIBC_READS))
                touch_range(call, &library->ranges[i], writes);
    if (library->flags & (LIBC_PRINTS | LIBC_SCANS))
        touch_formatted(call);
    if (reads_errno(call))
        touch(call, false, errno_address(call->builder), build_integer(call->builder, sizeof(int)));
    if (library->flags & LIBC_FILLS_LINE)
        touch(call, true,
              build_load(call->builder, argument(call, 0)->type, argument(call, 0),
                         build_integer(call->builder, 8)),
              NULL)
            ->string = true;
    if (library->flags & LIBC_FREES && !node_is_integer(argument(call, 0), NULL))
        touch(call, true, argument(call, 0), NULL)->frees = true;
    (stmt_opens_reader(call->builder->stmt) ? open_reader : touch_states)(call);
}

Node *build_library_call(Builder *builder, const LibcFunction *library, const char *name,
                         const GPtrArray *arguments, Type type)
{
    Call call = {builder, library, name, arguments, NULL};
    if (g_str_has_prefix(library->name, "expect") && arguments->len)
        return arguments->pdata[0];
    if (library->flags & LIBC_RETURNS_ERRNO)
        return errno_address(builder);
    if (library->flags & LIBC_TOKENIZES)
        call.string = touch_tokens(&call);
    if (library->flags & LIBC_CALLS)
        call_back(&call);
    touch_all(&call);

    /* The pointer that the result leads into comes first. An allocation has its size as one more input. */
    g_autoptr(GPtrArray) inputs = g_ptr_array_copy((GPtrArray *)arguments, NULL, NULL);
    if (library->returned || call.string)
        g_ptr_array_insert(inputs, 0, call.string ? call.string : argument(&call, library->returned));
    if (library->flags & LIBC_ALLOCATES) {
        Node *size = size_of(&call, &library->block);
        g_ptr_array_add(inputs, size ? size : build_node(builder, OP_UNKNOWN, (Type){TYPE_SIGNED, 64}, 0));
    }
    Node *node = build_opaque_call(builder, name, inputs, type, hazard_of(&call));
    node->library = library;
    if (library->flags & LIBC_RETURNS_TABLE)
        return build_address(builder, build_object(builder, OBJECT_CONSTANT, NULL));
    if (library->flags & LIBC_RETURNS_STATE && library->state)
        return build_address(builder, build_object(builder, OBJECT_STATE, library->state));
    return node;
}
