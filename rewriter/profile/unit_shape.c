/* Reads the types, prototypes and virtual tables of a C++ unit. */
#include "profile/unit_private.h"

#include "base/each.h"
#include "profile/shape.h"

const Shape *unit_shape(Linker *linker, const json_t *index)
{
    return index ? unit_element(linker, linker->shapes, index) : NULL;
}

static const Shape *required_shape(Linker *linker, const json_t *index)
{
    return unit_element(linker, linker->shapes, index);
}

static GPtrArray *read_shape_list(Linker *linker, const json_t *indices)
{
    GPtrArray *shapes = arena_list(linker->arena);
    size_t i;
    json_t *index;
    json_array_foreach (indices, i, index)
        if (required_shape(linker, index))
            g_ptr_array_add(shapes, (Shape *)required_shape(linker, index));
    return shapes;
}

static ShapeKind read_shape_kind(Linker *linker, const json_t *json)
{
    static const char *const names[] = {"number", "pointer", "reference", "rvalue", "array",
                                        "class",  "union",   "function",  "void"};
    for (size_t kind = 0; kind < G_N_ELEMENTS(names); kind++)
        if (g_strcmp0(names[kind], json_string_value(json)) == 0)
            return (ShapeKind)kind;
    linker->damaged = true;
    return SHAPE_NUMBER;
}

static void read_class(Linker *linker, const json_t *json, Shape *shape)
{
    shape->runs_code = unit_flag(json, "runs_code");
    shape->members = arena_list(linker->arena);
    shape->bases = read_shape_list(linker, json_object_get(json, "bases"));
    shape->standard = unit_text(linker->arena, json_object_get(json, "standard"));
    shape->element = unit_shape(linker, json_object_get(json, "element"));
    shape->arguments = read_shape_list(linker, json_object_get(json, "arguments"));
    size_t i;
    json_t *pair;
    json_array_foreach (json_object_get(json, "members"), i, pair) {
        ShapeMember *member = ARENA_NEW(linker->arena, ShapeMember);
        *member = (ShapeMember){json_integer_value(json_array_get(pair, 0)),
                                required_shape(linker, json_array_get(pair, 1))};
        g_ptr_array_add(shape->members, member);
    }
}

static void read_shape(Linker *linker, const json_t *json, Shape *shape)
{
    *shape = (Shape){.id = g_intern_string(unit_required_text(linker, json, "id")),
                     .kind = read_shape_kind(linker, json_object_get(json, "is")),
                     .type = unit_type(linker, json_object_get(json, "type")),
                     .size = unit_number(json, "size"),
                     .is_const = unit_flag(json, "const")};
    if (shape_is_pointer(shape) || shape->kind == SHAPE_ARRAY)
        shape->target = required_shape(linker, json_object_get(json, "target"));
    if (shape->kind == SHAPE_CLASS || shape->kind == SHAPE_UNION)
        read_class(linker, json, shape);
}

static Prototype *read_prototype(Linker *linker, const json_t *json)
{
    Prototype *prototype = ARENA_NEW(linker->arena, Prototype);
    *prototype = (Prototype){.name = unit_required_text(linker, json, "name"),
                             .owner = unit_shape(linker, json_object_get(json, "class")),
                             .parameters = read_shape_list(linker, json_object_get(json, "parameters")),
                             .result = required_shape(linker, json_object_get(json, "result")),
                             .is_standard = unit_flag(json, "standard"),
                             .is_method = unit_flag(json, "method"),
                             .is_constructor = unit_flag(json, "constructor"),
                             .is_destructor = unit_flag(json, "destructor"),
                             .is_virtual = unit_flag(json, "virtual")};
    const Shape *self = prototype->parameters->len ? prototype->parameters->pdata[0] : NULL;
    linker->damaged |= (prototype->is_virtual && !prototype->owner) ||
                       (prototype->is_method && !(self && shape_is_pointer(self)));
    return prototype;
}

static void read_virtual_table(Linker *linker, const json_t *table)
{
    size_t i;
    json_t *json;
    json_array_foreach (json_object_get(table, "methods"), i, json) {
        Operand *function = ARENA_NEW(linker->arena, Operand);
        *function = (Operand){
            OPERAND_FUNCTION, {TYPE_POINTER, 64}, .symbol = unit_required_text(linker, json, "function")};
        linker_mention(linker, function, NULL);
        Method *method = ARENA_NEW(linker->arena, Method);
        *method = (Method){required_shape(linker, json_object_get(table, "class")),
                           unit_element(linker, linker->prototypes, json_object_get(json, "prototype")),
                           function, unit_flag(json, "moves")};
        g_ptr_array_add(linker->program->methods, method);
    }
}

void unit_read_shapes(Linker *linker, const json_t *record)
{
    const json_t *shapes = json_object_get(record, "shapes");
    linker->unit->has_shapes = shapes != NULL;
    linker->shapes = arena_list(linker->arena);
    linker->prototypes = arena_list(linker->arena);
    size_t i;
    json_t *json;
    json_array_foreach (shapes, i, json)
        g_ptr_array_add(linker->shapes, ARENA_NEW(linker->arena, Shape));
    json_array_foreach (shapes, i, json)
        read_shape(linker, json, linker->shapes->pdata[i]);
    json_array_foreach (json_object_get(record, "prototypes"), i, json)
        g_ptr_array_add(linker->prototypes, read_prototype(linker, json));
    json_array_foreach (json_object_get(record, "virtual_tables"), i, json)
        read_virtual_table(linker, json);
}
