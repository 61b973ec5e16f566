#include <fnmatch.h>

#include "dialect.h"

#include "export.h"

/* The link-time compiler has no preprocessor, and loads the plugin too. */
cpp_dir *get_added_cpp_dirs(incpath_kind) __attribute__((weak)); // NOLINT(readability-redundant-declaration)

static bool is_c_family()
{
    return lang_GNU_C() || lang_GNU_CXX();
}

static bool has_old_definition()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
    if (DECL_ARGUMENTS(node->decl) && !prototype_p(TREE_TYPE(node->decl)))
        return true;
    return false;
}

/* The language's name is such as "GNU C23" or "GNU C++17". GCC takes a K&R definition in C23, which has none.
 */
json_t *dialect_standard()
{
    if (!is_c_family())
        return NULL;
    std::string version = lang_hooks.name + strlen("GNU C");
    std::transform(version.begin(), version.end(), version.begin(), [](char c) { return TOLOWER(c); });
    if (version[0] == '2' && has_old_definition())
        version = "17";
    return export_text("gnu" + version);
}

/* Macros that describe the compiler and its types stay out: they would lead another one into code for GCC. */
static bool names_feature(const char *name)
{
    for (const char *own :
         {"__GNU", "__GCC", "__GXX", "__STDC", "__FLT", "__DBL", "__LDBL", "__BFLT", "__DEC"})
        if (strncmp(name, own, strlen(own)) == 0)
            return false;
    return fnmatch("__[0-9A-Z]*__", name, 0) == 0 || fnmatch("__FP_FAST_*", name, 0) == 0;
}

static bool is_built_in_one(const cpp_macro *macro)
{
    if (macro->fun_like || macro->count != 1 || macro->exp.tokens[0].type != CPP_NUMBER)
        return false;
    const cpp_string &number = macro->exp.tokens[0].val.str;
    const char *file = expand_location(macro->line).file;
    return number.len == 1 && number.text[0] == '1' && file && file[0] == '<' &&
           (macro->line == BUILTINS_LOCATION || strcmp(file, expand_location(BUILTINS_LOCATION).file) == 0);
}

static int note_feature(cpp_reader *, hashnode entry, const void *names)
{
    const cpp_hashnode *node = CPP_HASHNODE(entry);
    const char *name = reinterpret_cast<const char *>(HT_STR(entry));
    if (cpp_user_macro_p(node) && node->value.macro && names_feature(name) &&
        is_built_in_one(node->value.macro))
        static_cast<std::set<std::string> *>(const_cast<void *>(names))->insert(name);
    return 1;
}

json_t *dialect_features()
{
    std::set<std::string> names;
    if (is_c_family())
        ht_forall(ident_hash, note_feature, &names);
    json_t *features = json_array();
    for (const std::string &name : names)
        json_array_append_new(features, export_text(name));
    return features;
}

std::vector<const cpp_dir *> dialect_folders()
{
    std::vector<const cpp_dir *> folders;
    for (const cpp_dir *folder = get_added_cpp_dirs(INC_BRACKET); folder; folder = folder->next)
        folders.push_back(folder);
    return folders;
}
