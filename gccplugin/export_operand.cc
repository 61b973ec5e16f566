/* Types, variables and operands. */
#include "export.h"

json_t *export_type(tree type)
{
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == NULLPTR_TYPE)
        return json_string("p");
    if (INTEGRAL_TYPE_P(type))
        return json_sprintf("%c%d", TYPE_UNSIGNED(type) ? 'u' : 'i', TYPE_PRECISION(type));
    if (SCALAR_FLOAT_TYPE_P(type))
        return json_sprintf("f%d", TYPE_PRECISION(type));
    return json_string(AGGREGATE_TYPE_P(type) ? "a" : "o");
}

static json_int_t size_of(tree type)
{
    return COMPLETE_TYPE_P(type) ? int_size_in_bytes(type) : -1;
}

static json_t *flag(bool set)
{
    return set ? json_true() : NULL;
}

json_t *export_variable(tree decl)
{
    tree type = TREE_TYPE(decl);
    bool named = DECL_NAME(decl) && (!DECL_ARTIFICIAL(decl) || TREE_CODE(decl) != VAR_DECL);
    bool has_elements = POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE;
    int rank = 0;
    tree element = POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
    for (; TREE_CODE(element) == ARRAY_TYPE; element = TREE_TYPE(element))
        rank++;
    bool is_static = is_global_var(decl);
    json_int_t element_size = has_elements ? size_of(TREE_TYPE(type)) : 0;
    return json_pack("{s:o*,s:o*,s:o,s:I,s:I,s:i,s:o*,s:o*,s:o*,s:o*,s:o*,s:o*,s:o*,s:o*,s:o*}", "name",
                     named ? export_text(IDENTIFIER_POINTER(DECL_NAME(decl))) : NULL, "at",
                     export_place(DECL_SOURCE_LOCATION(decl)), "type", export_type(type), "size",
                     size_of(type), "element", element_size, "rank", rank, "public",
                     flag(is_static && TREE_PUBLIC(decl)), "defined", flag(is_static && !DECL_EXTERNAL(decl)),
                     "const", flag(TREE_READONLY(decl)), "volatile", flag(TREE_THIS_VOLATILE(decl)),
                     "restrict", flag(TYPE_RESTRICT(type)), "enum", flag(TREE_CODE(type) == ENUMERAL_TYPE),
                     "reference", flag(TREE_CODE(type) == REFERENCE_TYPE), "thread_local",
                     flag(is_static && VAR_P(decl) && DECL_THREAD_LOCAL_P(decl)), "class",
                     flag(TREE_ADDRESSABLE(strip_array_types(type))));
}

int export_local(Locals &locals, tree decl)
{
    auto known = locals.index.find(decl);
    if (known != locals.index.end())
        return known->second;
    json_t *local = export_variable(decl);
    if (lang_GNU_CXX() && TREE_ADDRESSABLE(TREE_TYPE(decl)))
        json_object_set_new(local, "shape", json_integer(export_shape(TREE_TYPE(decl))));
    auto array = locals.arrays.find(decl);
    if (array != locals.arrays.end()) {
        json_object_set_new(local, "name", export_text(IDENTIFIER_POINTER(DECL_NAME(array->second))));
        json_object_set_new(local, "at", export_place(DECL_SOURCE_LOCATION(array->second)));
        json_object_set_new(local, "vla", json_true());
    }
    json_array_append_new(locals.list, local);
    return locals.index[decl] = static_cast<int>(json_array_size(locals.list)) - 1;
}

/* A size is a constant, or one of the temporaries that GCC computes where a type is declared. */
static json_t *size_operand(Locals &locals, tree size)
{
    if (size && (TREE_CODE(size) == INTEGER_CST || TREE_CODE(size) == SSA_NAME))
        return export_operand(locals, size);
    auto value = locals.values.find(size);
    return value == locals.values.end() ? NULL : export_operand(locals, value->second);
}

/* An array of one element or none at the end of a struct may be allocated longer than it is declared. */
static bool is_open_ended(tree array)
{
    if (TREE_CODE(array) != COMPONENT_REF)
        return false;
    tree next = DECL_CHAIN(TREE_OPERAND(array, 1));
    while (next && TREE_CODE(next) != FIELD_DECL)
        next = DECL_CHAIN(next);
    bool is_short = size_of(TREE_TYPE(array)) <= size_of(TREE_TYPE(TREE_TYPE(array)));
    return is_short && (!next || TREE_CODE(TREE_TYPE(TREE_OPERAND(array, 0))) == UNION_TYPE);
}

static void add_offset(json_t *steps, json_int_t offset, tree field)
{
    json_t *name = field && DECL_NAME(field) ? export_text(IDENTIFIER_POINTER(DECL_NAME(field))) : NULL;
    if (offset || name)
        json_array_append_new(steps, json_pack("{s:I,s:o*}", "offset", offset, "field", name));
}

static void add_unknown_offset(json_t *steps)
{
    json_array_append_new(steps, json_pack("{s:{s:i,s:s},s:{s:i,s:s}}", "index", "constant", 1, "type", "i64",
                                           "stride", "int", 1, "type", "i64"));
}

static void add_subscript(Locals &locals, json_t *steps, tree reference)
{
    tree array = TREE_OPERAND(reference, 0);
    tree element = TREE_TYPE(TREE_TYPE(array)), domain = TYPE_DOMAIN(TREE_TYPE(array));
    tree aligned_size = TREE_OPERAND(reference, 3);
    json_t *stride = size_operand(locals, aligned_size ? aligned_size : TYPE_SIZE_UNIT(element));
    if (!stride || !integer_zerop(array_ref_low_bound(reference))) {
        json_decref(stride);
        add_unknown_offset(steps);
        return;
    }
    bool is_bounded = domain && !is_open_ended(array) && size_of(TREE_TYPE(array)) != 0;
    json_array_append_new(
        steps,
        json_pack("{s:o,s:o,s:o*,s:o*}", "index", export_operand(locals, TREE_OPERAND(reference, 1)),
                  "stride", stride, "scale", aligned_size ? json_integer(TYPE_ALIGN_UNIT(element)) : NULL,
                  "last", is_bounded ? size_operand(locals, TYPE_MAX_VALUE(domain)) : NULL));
}

static void add_member(json_t *into, json_t *steps, tree field)
{
    tree storage = field;
    if (DECL_BIT_FIELD_TYPE(field)) {
        storage = DECL_BIT_FIELD_REPRESENTATIVE(field) ? DECL_BIT_FIELD_REPRESENTATIVE(field) : field;
        json_object_set_new(into, "size", json_integer(size_of(TREE_TYPE(storage))));
        json_object_set_new(into, "bit_field", json_true());
    }
    if (tree_fits_shwi_p(byte_position(storage)))
        add_offset(steps, int_byte_position(storage), field);
    else
        add_unknown_offset(steps);
}

/* Fills in the base, and the steps from there outwards. */
static void describe(Locals &locals, tree reference, json_t *into, json_t *steps)
{
    if (handled_component_p(reference))
        describe(locals, TREE_OPERAND(reference, 0), into, steps);
    switch (TREE_CODE(reference)) {
    case COMPONENT_REF:
        add_member(into, steps, TREE_OPERAND(reference, 1));
        break;
    case ARRAY_REF:
    case ARRAY_RANGE_REF:
        add_subscript(locals, steps, reference);
        break;
    case IMAGPART_EXPR:
        add_offset(steps, size_of(TREE_TYPE(reference)), NULL_TREE);
        break;
    case BIT_FIELD_REF: /* counts as all of what it is a part of */
        json_object_set_new(into, "size", json_integer(size_of(TREE_TYPE(TREE_OPERAND(reference, 0)))));
        json_object_set_new(into, "bit_field", json_true());
        break;
    case MEM_REF:
        if (TREE_CODE(TREE_OPERAND(reference, 0)) == ADDR_EXPR)
            describe(locals, TREE_OPERAND(TREE_OPERAND(reference, 0), 0), into, steps);
        else
            json_object_set_new(into, "pointer", export_operand(locals, TREE_OPERAND(reference, 0)));
        add_offset(steps, mem_ref_offset(reference).force_shwi().to_constant(), NULL_TREE);
        break;
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
        if (is_global_var(reference))
            json_object_set_new(into, "global", json_integer(export_global(reference)));
        else
            json_object_set_new(into, "local", json_integer(export_local(locals, reference)));
        break;
    case STRING_CST: {
        const char *text = TREE_STRING_POINTER(reference);
        size_t length = strnlen(text, MIN(TREE_STRING_LENGTH(reference), 1024));
        json_object_set_new(into, "text", export_text(std::string(text, length)));
        break;
    }
    default:
        break;
    }
}

static bool passes_union(tree reference)
{
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(TREE_TYPE(TREE_OPERAND(reference, 0))) == UNION_TYPE)
            return true;
    return false;
}

static json_t *memory(Locals &locals, tree reference, tree type, bool is_address)
{
    bool member_array = is_address && TREE_CODE(reference) == COMPONENT_REF &&
                        TREE_CODE(TREE_TYPE(reference)) == ARRAY_TYPE && !is_open_ended(reference);
    bool aliases_all = !is_address && (passes_union(reference) || get_alias_set(reference) == 0);
    json_t *steps = json_array();
    json_t *into = json_pack("{s:o,s:I,s:o*,s:o*,s:o*,s:o*}", "type", export_type(type), "size",
                             size_of(TREE_TYPE(reference)), "address", flag(is_address), "volatile",
                             flag(TREE_THIS_VOLATILE(reference)), "aliases_all", flag(aliases_all),
                             "member_array", flag(member_array));
    describe(locals, reference, into, steps);
    if (json_array_size(steps))
        json_object_set(into, "steps", steps);
    json_decref(steps);
    return into;
}

json_t *export_operand(Locals &locals, tree operand)
{
    tree type = TREE_TYPE(operand);
    switch (TREE_CODE(operand)) {
    case SSA_NAME:
        return json_integer(SSA_NAME_VERSION(operand));
    case WITH_SIZE_EXPR:
    case OBJ_TYPE_REF:
        return export_operand(locals, TREE_OPERAND(operand, 0));
    case INTEGER_CST:
        if (TYPE_PRECISION(type) > 64)
            break;
        return json_pack("{s:I,s:o}", "int", static_cast<json_int_t>(TREE_INT_CST_LOW(operand)), "type",
                         export_type(type));
    case REAL_CST: {
        char text[64];
        real_to_decimal(text, TREE_REAL_CST_PTR(operand), sizeof text, 20, 1);
        return json_pack("{s:s,s:o}", "real", text, "type", export_type(type));
    }
    case ADDR_EXPR:
        if (TREE_CODE(TREE_OPERAND(operand, 0)) == FUNCTION_DECL)
            return json_pack("{s:o,s:s}", "function", export_symbol(TREE_OPERAND(operand, 0)), "type", "p");
        return memory(locals, TREE_OPERAND(operand, 0), type, true);
    default:
        if (DECL_P(operand) || REFERENCE_CLASS_P(operand) || TREE_CODE(operand) == STRING_CST)
            return memory(locals, operand, type, false);
    }
    return json_pack("{s:i,s:o}", "constant", !initializer_zerop(operand), "type", export_type(type));
}
