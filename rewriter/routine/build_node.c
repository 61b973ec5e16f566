/* Makes nodes, objects and blocks. */
#include "routine/build.h"

static const Type pointer_type = {TYPE_POINTER, 64}, size_type = {TYPE_SIGNED, 64};

Node *routine_new_node(Routine *routine, Op op, Type type, int count)
{
    Node *node = ARENA_NEW(routine->arena, Node);
    node->id = routine->node_count++;
    routine->routines->node_count++;
    node->op = op;
    node->type = type;
    node->count = count;
    node->in = count ? ARENA_ARRAY(routine->arena, Node *, count) : NULL;
    return node;
}

Node *build_node(Builder *builder, Op op, Type type, int count)
{
    Node *node = routine_new_node(builder->routine, op, type, count);
    node->block = builder->block;
    node->position = (int)builder->block->nodes->len;
    node->frame = builder->active->frame;
    node->stmt = builder->stmt;
    g_ptr_array_add(builder->block->nodes, node);
    return node;
}

Node *build_binary(Builder *builder, Op op, Type type, Node *a, Node *b)
{
    Node *node = build_node(builder, op, type, b ? 2 : 1);
    node->in[0] = a;
    if (b)
        node->in[1] = b;
    return node;
}

Node *build_integer(Builder *builder, gint64 value)
{
    Node *node = build_node(builder, OP_INTEGER, size_type, 0);
    node->integer = value;
    return node;
}

Node *build_address(Builder *builder, Object *object)
{
    Node *node = build_node(builder, OP_ADDRESS, pointer_type, 0);
    node->object = object;
    return node;
}

Node *build_load(Builder *builder, Type type, Node *address, Node *size)
{
    Node *node = build_node(builder, OP_LOAD, type, 2);
    node->in[IN_ADDRESS] = address;
    node->in[IN_SIZE] = size;
    return node;
}

Node *build_store(Builder *builder, Node *address, Node *size, Node *value)
{
    Node *node = build_node(builder, OP_STORE, value ? value->type : (Type){0}, 3);
    node->in[IN_ADDRESS] = address;
    node->in[IN_SIZE] = size;
    node->in[IN_VALUE] = value;
    return node;
}

static Object *new_object(Builder *builder, ObjectKind kind, const char *name)
{
    Object *object = ARENA_NEW(builder->arena, Object);
    *object = (Object){.kind = kind, .name = name, .accesses = arena_list(builder->arena)};
    g_ptr_array_add(builder->routine->objects, object);
    return object;
}

Object *build_object(Builder *builder, ObjectKind kind, const char *name)
{
    if (kind == OBJECT_CONSTANT)
        return new_object(builder, kind, name);
    Object *object = g_hash_table_lookup(builder->states, name);
    if (!object)
        g_hash_table_insert(builder->states, (char *)name, object = new_object(builder, kind, name));
    return object;
}

Object *build_variable(Builder *builder, const Variable *variable)
{
    bool is_shared = variable->is_static || !builder->active->caller;
    GHashTable *objects = is_shared ? builder->routine->by_variable : builder->active->objects;
    Object *object = g_hash_table_lookup(objects, variable);
    if (object)
        return object;
    object = new_object(builder, OBJECT_VARIABLE, variable->name ? variable->name : "a temporary");
    object->variable = variable;
    object->frame = variable->is_static ? NULL : builder->active->frame;
    Outside *outside = builder->routine->routines->outside;
    object->escapes = variable->address_taken || (outside && outside_user_of_variable(outside, variable));
    object->size = build_generic_size(builder, variable);
    g_hash_table_insert(objects, (void *)variable, object);
    return object;
}

RoutineBlock *build_block(Builder *builder, const Block *block, const RoutineLoop *loop)
{
    Arena *arena = builder->arena;
    RoutineBlock *made = ARENA_NEW(arena, RoutineBlock);
    *made = (RoutineBlock){.order = -1,
                           .nodes = arena_list(arena),
                           .predecessors = arena_list(arena),
                           .successors = arena_list(arena),
                           .loop = loop,
                           .frame = builder->active->frame,
                           .block = block};
    g_ptr_array_add(builder->routine->blocks, made);
    return made;
}

void build_edge(RoutineBlock *from, RoutineBlock *to)
{
    g_ptr_array_add(from->successors, to);
    g_ptr_array_add(to->predecessors, from);
}
