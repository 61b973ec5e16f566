/* Turns a row of the library's table into loads, stores and a call. */
#include "routine/build.h"

#include "base/each.h"
#include "routine/handlers.h"

typedef struct {
    Builder *builder;
    const LibcFunction *library;
    const char *name;
    const GPtrArray *arguments;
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

static void touch_range(const Call *call, const LibcRange *range, bool writes)
{
    Node *address = argument(call, range->pointer);
    if (node_is_integer(address, NULL))
        return;
    Node *access = touch(call, writes, address, size_of(call, range));
    access->partly |= range->partly != LIBC_WHOLE;
    access->string =
        range->extent == LIBC_STRING || range->partly == LIBC_TO_TERMINATOR || range->partly == LIBC_TO_LINE;
    if (writes && (call->library->flags & LIBC_STORES_ARG) && range->pointer != 0)
        access->in[IN_VALUE] =
            build_binary(call->builder, OP_UNKNOWN, address->type, argument(call, 0), NULL);
}

static void update_state(const Call *call, Node *address)
{
    for (int writes = 0; writes < 2; writes++)
        touch(call, writes, address, build_integer(call->builder, 1))->stream =
            call->library->flags & (LIBC_INPUT | LIBC_OUTPUT);
}

/* The standard streams are states by name, however they are reached. Both outputs may share a terminal. */
static const char *standard_stream(const Node *stream)
{
    static const char *const names[][2] = {{"stdout", "stdout"},    {"stderr", "stdout"},
                                           {"stdin", "stdin"},      {"_ZSt4cout", "stdout"},
                                           {"_ZSt4cerr", "stdout"}, {"_ZSt3cin", "stdin"}};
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

static void touch_states(const Call *call)
{
    const LibcFunction *library = call->library;
    Node *stream = library->flags & LIBC_STREAM ? argument(call, library->stream) : NULL;
    const char *state = stream && standard_stream(stream) ? standard_stream(stream) : library->state;
    if (!state && !stream && library->flags & (LIBC_INPUT | LIBC_OUTPUT))
        state = "files";
    if (state)
        update_state(call, build_address(call->builder, build_object(call->builder, OBJECT_STATE, state)));
    if (stream && !standard_stream(stream))
        update_state(call, stream);
}

/* The conversions of a format, one letter for each argument that it takes; NULL for a format in data. */
static char *conversions(const Node *format, bool scans)
{
    const Node *source = node_source(format);
    if (source->op != OP_ADDRESS || source->object->kind != OBJECT_CONSTANT || !source->object->name)
        return NULL;
    GString *letters = g_string_new(NULL);
    for (const char *at = source->object->name; (at = strchr(at, '%')) && at[1]; at++) {
        size_t length = strspn(++at, "0123456789.*-+ #'hlLqjzt");
        bool skipped = scans && *at == '*';
        for (; length > 0; length--, at++)
            if (*at == '*' && !scans)
                g_string_append_c(letters, 'd');
        if (!*at)
            break;
        if (*at != '%' && !skipped)
            g_string_append_c(letters, *at);
    }
    return g_string_free(letters, FALSE);
}

static void touch_formatted(const Call *call)
{
    bool scans = call->library->flags & LIBC_SCANS;
    int first = call->library->format + 1;
    g_autofree char *letters = conversions(argument(call, call->library->format), scans);
    touch(call, false, argument(call, call->library->format), NULL)->string = true;
    for (int i = first; i < (int)call->arguments->len; i++) {
        int letter = letters && i - first < (int)strlen(letters) ? letters[i - first] : 's';
        if (argument(call, i)->type.kind == TYPE_POINTER && (scans || letter != 'p'))
            touch(call, scans || letter == 'n', argument(call, i), NULL)->string =
                letter == 's' || letter == '[';
    }
}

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

/* A status that is not known may be zero. */
static bool is_error_status(const Node *status)
{
    const Node *source = node_source(status),
               *address = source->op == OP_LOAD ? node_source(source->in[IN_ADDRESS]) : NULL;
    return source->op == OP_INTEGER
               ? source->integer != 0
               : address && address->op == OP_ADDRESS && address->object->kind == OBJECT_ERRNO;
}

static Hazard hazard_of(const Call *call)
{
    unsigned flags = call->library->flags;
    if (flags & LIBC_ENDS)
        return call->arguments->len == 1 && !is_error_status(argument(call, 0)) ? HAZARD_ENDS : HAZARD_FAILS;
    if (flags & LIBC_JUMPS)
        return is_size_complaint(call->library->name) && !can_be_caught(call) ? HAZARD_FAILS : HAZARD_JUMP;
    if (is_throwing_new(call) && can_be_caught(call))
        return HAZARD_JUMP;
    return flags & LIBC_VA_LIST ? HAZARD_UNKNOWN : HAZARD_NONE;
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
    if (library->flags & LIBC_FILLS_LINE)
        touch(call, true,
              build_load(call->builder, argument(call, 0)->type, argument(call, 0),
                         build_integer(call->builder, 8)),
              NULL)
            ->string = true;
    if (library->flags & LIBC_FREES && !node_is_integer(argument(call, 0), NULL))
        touch(call, true, argument(call, 0), NULL)->frees = true;
    touch_states(call);
}

Node *build_library_call(Builder *builder, const LibcFunction *library, const char *name,
                         const GPtrArray *arguments, Type type)
{
    Call call = {builder, library, name, arguments};
    if (g_str_has_prefix(library->name, "expect") && arguments->len)
        return arguments->pdata[0];
    if (library->flags & LIBC_RETURNS_ERRNO)
        return build_address(builder, build_object(builder, OBJECT_ERRNO, "errno"));
    if (library->flags & LIBC_CALLS)
        call_back(&call);
    touch_all(&call);

    /* An allocation has its size as one more input, where the arguments tell it. */
    g_autoptr(GPtrArray) inputs = g_ptr_array_copy((GPtrArray *)arguments, NULL, NULL);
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
