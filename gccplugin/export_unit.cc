/* What a unit's functions share: its files, flags and static variables. */
#include "export.h"

#include "dialect.h"
#include "registration.h"

static std::string records;
static std::string stripped;
static std::map<std::string, int> file_index;
static std::map<unsigned, int> global_index;
static json_t *files, *globals;

void export_strip_paths(const std::string &prefix)
{
    stripped = prefix;
}

static std::string mapped(std::string text)
{
    size_t at = stripped.empty() ? std::string::npos : text.find(stripped), end = at + stripped.size();
    if (at != std::string::npos && (end == text.size() || text[end] == '/'))
        text.erase(at, stripped.size());
    return text;
}

json_t *export_text(const std::string &bytes)
{
    std::string text;
    for (unsigned char byte : bytes) {
        if (byte >= 0x80)
            text += static_cast<char>(0xc0 | byte >> 6);
        text += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3f) : byte);
    }
    return json_stringn(text.data(), text.size());
}

static std::string line_of(json_t *record)
{
    char *text = json_dumps(record, JSON_COMPACT | JSON_ENSURE_ASCII);
    std::string line = std::string(text) + "\n";
    free(text);
    json_decref(record);
    return line;
}

void export_record(json_t *record)
{
    records += line_of(record);
}

std::string export_digest(const std::string &bytes)
{
    md5_ctx state;
    unsigned char sum[16];
    md5_init_ctx(&state);
    md5_process_bytes(bytes.data(), bytes.size(), &state);
    md5_finish_ctx(&state, sum);
    std::string text;
    for (unsigned char byte : sum)
        text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return text;
}

static std::string file_digest(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return "";
    std::string bytes;
    char chunk[1 << 14];
    while (size_t count = fread(chunk, 1, sizeof chunk, file))
        bytes.append(chunk, count);
    fclose(file);
    return export_digest(bytes);
}

static std::string real_path(const char *name)
{
    char *real = lrealpath(name);
    std::string path = real[0] == '/' ? real : std::string(getpwd()) + "/" + real;
    free(real);
    return mapped(path);
}

static int file_number(const char *name, bool system)
{
    auto known = file_index.find(name);
    if (known != file_index.end())
        return known->second;
    files = files ? files : json_array();
    json_array_append_new(files, json_pack("{s:o,s:s,s:b}", "path", export_text(real_path(name)), "md5",
                                           system ? "" : file_digest(name).c_str(), "system", system));
    return file_index[name] = static_cast<int>(json_array_size(files)) - 1;
}

json_t *export_place(location_t place)
{
    expanded_location at = expand_location(place);
    if (!at.file || at.line == 0)
        return NULL;
    return json_pack("[iii]", file_number(at.file, at.sysp), at.line, at.column);
}

static json_t *own_symbol(tree decl)
{
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return export_text(name + (name[0] == '*'));
}

json_t *export_symbol(tree decl)
{
    symtab_node *node = symtab_node::get(decl);
    return own_symbol(node ? node->ultimate_alias_target()->decl : decl);
}

json_t *export_aliases(tree function)
{
    json_t *aliases = json_array();
    ipa_ref *alias;
    FOR_EACH_ALIAS(cgraph_node::get(function), alias)
    if (TREE_PUBLIC(alias->referring->decl))
        json_array_append_new(aliases, own_symbol(alias->referring->decl));
    return aliases;
}

int export_global(tree decl)
{
    auto known = global_index.find(DECL_UID(decl));
    if (known != global_index.end())
        return known->second;
    json_t *global = export_variable(decl);
    json_object_set_new(global, "symbol", export_symbol(decl));
    tree owner = decl_function_context(decl);
    if (owner && !DECL_EXTERNAL(decl))
        json_object_set_new(global, "owner", export_symbol(owner));
    if (owner && lang_GNU_CXX() && TREE_ADDRESSABLE(TREE_TYPE(decl)))
        json_object_set_new(global, "shape", json_integer(export_shape(TREE_TYPE(decl))));
    globals = globals ? globals : json_array();
    json_array_append_new(globals, global);
    return global_index[DECL_UID(decl)] = static_cast<int>(json_array_size(globals)) - 1;
}

/* Headers that hold only macros or types have no place in a record, but a change to them counts. */
static void list_included_files()
{
    for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
        if (map->reason == LC_ENTER && !map->sysp && map->to_file && map->to_file[0] != '<')
            file_number(map->to_file, false);
    }
}

static json_t *compiler_flags()
{
    json_t *flags = json_array();
    for (unsigned i = 1; i < save_decoded_options_count; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        if (option.opt_index == OPT_SPECIAL_input_file || option.opt_index == OPT_o)
            continue;
        for (size_t k = 0; k < option.canonical_option_num_elements; k++)
            json_array_append_new(flags, export_text(mapped(option.canonical_option[k])));
    }
    return flags;
}

static json_t *header_folders()
{
    json_t *folders = json_array();
    for (const cpp_dir *folder : dialect_folders())
        json_array_append_new(folders, json_pack("{s:o,s:b}", "path", export_text(real_path(folder->name)),
                                                 "system", folder->sysp != 0));
    return folders;
}

/* The members that an initializer sets to a function; "" stands for a variable, or an element of one. */
static void list_members(tree value, tree function, const char *member, json_t *members)
{
    unsigned i;
    tree index, part;
    if (!value || value == error_mark_node)
        return;
    STRIP_NOPS(value);
    if (TREE_CODE(value) == ADDR_EXPR && TREE_OPERAND(value, 0) == function)
        json_array_append_new(members, export_text(member));
    if (TREE_CODE(value) != CONSTRUCTOR)
        return;
    FOR_EACH_CONSTRUCTOR_ELT(CONSTRUCTOR_ELTS(value), i, index, part)
    {
        bool is_named = index && TREE_CODE(index) == FIELD_DECL && DECL_NAME(index);
        list_members(part, function, is_named ? IDENTIFIER_POINTER(DECL_NAME(index)) : member, members);
    }
}

/* What initializers point to. Addresses that code takes are in the functions' records. */
static void list_taken(json_t *functions, json_t *members, json_t *variables)
{
    varpool_node *node;
    FOR_EACH_VARIABLE (node) {
        ipa_ref *reference;
        if (registration_owns(node->decl))
            continue;
        for (unsigned i = 0; node->iterate_reference(i, reference); i++) {
            tree target = reference->referred->decl;
            if (TREE_CODE(target) != FUNCTION_DECL) {
                json_array_append_new(variables, json_integer(export_global(target)));
                continue;
            }
            json_t *names = json_array();
            list_members(DECL_INITIAL(node->decl), target, "", names);
            json_array_append_new(functions, export_symbol(target));
            json_array_append_new(members, names);
        }
    }
}

/* The parameters of each function whose address the unit takes, and whose body it lacks: p for a pointer, f
 * for a floating-point number, and o for any other. */
static json_t *list_signatures()
{
    json_t *signatures = json_array();
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        tree type = TREE_TYPE(node->decl), parameter;
        function_args_iterator each;
        std::string kinds;
        if (!TREE_ADDRESSABLE(node->decl) || node->definition || !prototype_p(type) || stdarg_p(type))
            continue;
        FOREACH_FUNCTION_ARGS(type, parameter, each)
        if (!VOID_TYPE_P(parameter))
            kinds += POINTER_TYPE_P(parameter) || TREE_ADDRESSABLE(parameter) ? 'p'
                     : SCALAR_FLOAT_TYPE_P(parameter)                         ? 'f'
                                                                              : 'o';
        json_array_append_new(signatures, json_pack("{s:o,s:s}", "function", export_symbol(node->decl),
                                                    "parameters", kinds.c_str()));
    }
    return signatures;
}

std::string export_unit()
{
    json_t *functions = json_array(), *members = json_array(), *variables = json_array();
    list_taken(functions, members, variables);
    int source = file_number(main_input_filename, false);
    list_included_files();
    json_t *unit = json_pack("{s:s,s:i,s:o,s:b,s:O,s:O*,s:o,s:o}", "t", "unit", "source", source, "directory",
                             export_text(mapped(getpwd())), "cxx", lang_GNU_CXX(), "files", files, "globals",
                             globals, "taken_functions", functions, "taken_globals", variables);
    json_object_set_new(unit, "taken_members", members);
    json_object_set_new(unit, "cast_members", export_cast_members());
    json_object_set_new(unit, "signatures", list_signatures());
    export_shapes(unit);
    /* The flags stay out of the digest, since they name temporary files. */
    std::string id = export_digest(line_of(json_incref(unit)) + records);
    json_object_set_new(unit, "flags", compiler_flags());
    json_object_set_new(unit, "standard", dialect_standard());
    json_object_set_new(unit, "features", dialect_features());
    json_object_set_new(unit, "folders", header_folders());
    json_object_set_new(unit, "id", json_string(id.c_str()));
    return line_of(unit) + records;
}
