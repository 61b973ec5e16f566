/* C++ types by their canonical names, the prototypes of calls, and the methods of each virtual table. */
#include "export.h"

static json_t *shapes, *prototypes;
static std::map<unsigned, int> shape_index; /* by TYPE_UID */
static std::map<std::string, int> prototype_index;

static const char *name_of(tree decl)
{
    return decl && DECL_P(decl) && DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

/* The debug and parallel modes have other classes under the same names. A specialization that the user writes
 * is the user's. */
static bool is_standard(tree decl)
{
    static const std::set<std::string> others = {"__debug", "__cxx1998", "__parallel", "tr1", "experimental"};
    std::string outermost;
    if (!decl || !DECL_P(decl) || !DECL_IN_SYSTEM_HEADER(decl))
        return false;
    for (tree scope = decl; scope; scope = TYPE_P(scope) ? TYPE_CONTEXT(scope) : DECL_CONTEXT(scope))
        if (TREE_CODE(scope) == NAMESPACE_DECL && strcmp(name_of(scope), "::") != 0 &&
            others.count(outermost = name_of(scope)))
            return false;
    return outermost == "std" || outermost == "__gnu_cxx";
}

static const char *kind_of(tree type)
{
    switch (TREE_CODE(type)) {
    case POINTER_TYPE:
        return "pointer";
    case REFERENCE_TYPE:
        return TYPE_REF_IS_RVALUE(type) ? "rvalue" : "reference";
    case ARRAY_TYPE:
        return "array";
    case RECORD_TYPE:
        return "class";
    case UNION_TYPE:
        return "union";
    case FUNCTION_TYPE:
    case METHOD_TYPE:
        return "function";
    default:
        return VOID_TYPE_P(type) ? "void" : "number";
    }
}

static bool has_target(tree type)
{
    return POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE;
}

/* The same in all units, whatever the aliases and qualifiers. */
static std::string canonical_name(tree type)
{
    type = TYPE_MAIN_VARIANT(type);
    if (has_target(type))
        return canonical_name(TREE_TYPE(type)) + " " + kind_of(type);
    tree decl = TYPE_NAME(type);
    return decl && DECL_P(decl) ? lang_hooks.decl_printable_name(decl, 2) : kind_of(type);
}

static void add_bases(tree binfo, json_t *bases)
{
    for (unsigned i = 0; binfo && i < BINFO_N_BASE_BINFOS(binfo); i++) {
        json_array_append_new(bases, json_integer(export_shape(BINFO_TYPE(BINFO_BASE_BINFO(binfo, i)))));
        add_bases(BINFO_BASE_BINFO(binfo, i), bases);
    }
}

static void append_to(json_t *object, const char *key, json_t *item)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

static void describe_standard(tree type, json_t *into)
{
    json_object_set_new(into, "standard", export_text(name_of(TYPE_NAME(type))));
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == TYPE_DECL &&
            (strcmp(name_of(field), "value_type") == 0 || strcmp(name_of(field), "element_type") == 0))
            json_object_set_new(into, "element", json_integer(export_shape(TREE_TYPE(field))));
    tree arguments = lang_hooks.get_innermost_generic_args(type);
    for (int i = 0; arguments && i < TREE_VEC_LENGTH(arguments); i++) {
        tree argument = TREE_VEC_ELT(arguments, i);
        if (RECORD_OR_UNION_TYPE_P(argument) || POINTER_TYPE_P(argument))
            append_to(into, "arguments", json_integer(export_shape(argument)));
    }
}

static void describe_class(tree type, json_t *into)
{
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD_TYPE(field) && !DECL_VIRTUAL_P(field) &&
            DECL_FIELD_OFFSET(field) && tree_fits_shwi_p(byte_position(field)))
            append_to(into, "members",
                      json_pack("[Ii]", static_cast<json_int_t>(int_byte_position(field)),
                                export_shape(TREE_TYPE(field))));
    if (TYPE_BINFO(type) && BINFO_N_BASE_BINFOS(TYPE_BINFO(type))) {
        json_object_set_new(into, "bases", json_array());
        add_bases(TYPE_BINFO(type), json_object_get(into, "bases"));
    }
    if (TREE_ADDRESSABLE(type))
        json_object_set_new(into, "runs_code", json_true());
    if (is_standard(TYPE_NAME(type)))
        describe_standard(type, into);
}

int export_shape(tree type)
{
    type = TYPE_MAIN_VARIANT(type);
    auto known = shape_index.find(TYPE_UID(type));
    if (known != shape_index.end())
        return known->second;
    json_int_t size = COMPLETE_TYPE_P(type) ? int_size_in_bytes(type) : -1;
    json_t *shape =
        json_pack("{s:s,s:s,s:o,s:I}", "id", export_digest(canonical_name(type)).substr(20).c_str(), "is",
                  kind_of(type), "type", export_type(type), "size", size);
    shapes = shapes ? shapes : json_array();
    json_array_append_new(shapes, shape);
    int index = shape_index[TYPE_UID(type)] = static_cast<int>(json_array_size(shapes)) - 1;
    if (has_target(type)) {
        json_object_set_new(shape, "target", json_integer(export_shape(TREE_TYPE(type))));
        if (TYPE_READONLY(strip_array_types(TREE_TYPE(type))))
            json_object_set_new(shape, "const", json_true());
    } else if (RECORD_OR_UNION_TYPE_P(type)) {
        describe_class(type, shape);
    }
    return index;
}

/* `decl` is NULL for a call through a pointer. */
static int prototype_of(tree type, tree decl, tree dispatcher)
{
    std::string key = std::to_string(decl ? DECL_UID(decl) : 0) + " " + std::to_string(TYPE_UID(type)) + " " +
                      std::to_string(dispatcher ? TYPE_UID(dispatcher) : 0);
    auto known = prototype_index.find(key);
    if (known != prototype_index.end())
        return known->second;
    json_t *prototype =
        json_pack("{s:o,s:i}", "name", export_text(name_of(decl)), "result", export_shape(TREE_TYPE(type)));
    for (tree each = TYPE_ARG_TYPES(type); each && !VOID_TYPE_P(TREE_VALUE(each)); each = TREE_CHAIN(each))
        append_to(prototype, "parameters", json_integer(export_shape(TREE_VALUE(each))));
    tree owner = dispatcher ? dispatcher : decl ? DECL_CONTEXT(decl) : NULL_TREE;
    if (owner && RECORD_OR_UNION_TYPE_P(owner))
        json_object_set_new(prototype, "class", json_integer(export_shape(owner)));
    const std::pair<const char *, bool> flags[] = {{"standard", is_standard(decl)},
                                                   {"method", TREE_CODE(type) == METHOD_TYPE},
                                                   {"virtual", dispatcher != NULL_TREE},
                                                   {"constructor", decl && DECL_CXX_CONSTRUCTOR_P(decl)},
                                                   {"destructor", decl && DECL_CXX_DESTRUCTOR_P(decl)}};
    for (const auto &flag : flags)
        if (flag.second)
            json_object_set_new(prototype, flag.first, json_true());
    prototypes = prototypes ? prototypes : json_array();
    json_array_append_new(prototypes, prototype);
    return prototype_index[key] = static_cast<int>(json_array_size(prototypes)) - 1;
}

static tree method_in_slot(tree type, tree slot)
{
    tree entry = TYPE_BINFO(type) ? chain_index(tree_to_uhwi(slot), BINFO_VIRTUALS(TYPE_BINFO(type))) : NULL;
    return entry && TREE_CODE(TREE_VALUE(entry)) == FUNCTION_DECL ? TREE_VALUE(entry) : NULL_TREE;
}

json_t *export_prototype(const gcall *call)
{
    if (!lang_GNU_CXX() || gimple_call_internal_p(call))
        return NULL;
    tree type = gimple_call_fntype(call), target = gimple_call_fn(call), decl = gimple_call_fndecl(call);
    if (decl || TREE_CODE(target) != OBJ_TYPE_REF || TREE_CODE(type) != METHOD_TYPE)
        return json_integer(prototype_of(decl ? TREE_TYPE(decl) : type, decl, NULL_TREE));
    tree dispatcher = TYPE_MAIN_VARIANT(TYPE_METHOD_BASETYPE(type));
    tree method = method_in_slot(dispatcher, OBJ_TYPE_REF_TOKEN(target));
    return json_integer(prototype_of(type, method, method ? dispatcher : NULL_TREE));
}

/* A thunk moves `this`, and goes on to its target. */
static json_t *describe_method(cgraph_node *node)
{
    bool is_thunk = node->thunk && node->callees;
    tree decl = is_thunk ? node->callees->callee->decl : node->decl;
    return json_pack("{s:o,s:i,s:o*}", "function", export_symbol(decl), "prototype",
                     prototype_of(TREE_TYPE(decl), decl, NULL_TREE), "moves", is_thunk ? json_true() : NULL);
}

static json_t *list_virtual_tables()
{
    json_t *tables = json_array();
    varpool_node *node;
    FOR_EACH_VARIABLE (node) {
        tree owner = DECL_CONTEXT(node->decl);
        if (!DECL_VIRTUAL_P(node->decl) || !owner || TREE_CODE(owner) != RECORD_TYPE)
            continue;
        json_t *table = json_pack("{s:i}", "class", export_shape(owner));
        ipa_ref *reference;
        for (unsigned i = 0; node->iterate_reference(i, reference); i++)
            if (cgraph_node *method = dyn_cast<cgraph_node *>(reference->referred))
                append_to(table, "methods", describe_method(method));
        json_array_append_new(tables, table);
    }
    return tables;
}

void export_shapes(json_t *unit)
{
    if (!lang_GNU_CXX())
        return;
    json_object_set_new(unit, "virtual_tables", list_virtual_tables());
    json_object_set_new(unit, "shapes", shapes ? shapes : json_array());
    json_object_set_new(unit, "prototypes", prototypes ? prototypes : json_array());
}

bool export_is_string(tree type)
{
    tree decl = TYPE_NAME(TYPE_MAIN_VARIANT(type));
    return COMPLETE_TYPE_P(type) && is_standard(decl) && strcmp(name_of(decl), "basic_string") == 0;
}
