#include <dlfcn.h>

#include "registration.h"

#include "common/probes.h"

/* Before the program's own constructors, and after its destructors. */
enum { PRIORITY = MAX_RESERVED_INIT_PRIORITY - 1 };

/* GCC's symbol table keeps it from the collector. */
static tree idle_hub;

static tree word_of(uint64_t number)
{
    return build_int_cstu(ptr_type_node, number);
}

static tree address_of(tree decl)
{
    return fold_convert(ptr_type_node, build_fold_addr_expr(decl));
}

static tree text_of(const std::string &bytes)
{
    return fold_convert(ptr_type_node, build_string_literal(bytes.size() + 1, bytes.c_str()));
}

static tree declare_words(const char *prefix, size_t count)
{
    tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, create_tmp_var_name(prefix),
                           build_array_type_nelts(ptr_type_node, MAX(count, 1)));
    TREE_STATIC(decl) = TREE_ADDRESSABLE(decl) = TREE_USED(decl) = DECL_ARTIFICIAL(decl) =
        DECL_IGNORED_P(decl) = 1;
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    varpool_node::get_create(decl);
    return decl;
}

bool registration_owns(tree decl)
{
    return DECL_NAME(decl) &&
           strncmp(IDENTIFIER_POINTER(DECL_NAME(decl)), "__cutask_", strlen("__cutask_")) == 0;
}

/* The words that are not given are zero. */
static tree define_words(tree decl, const std::vector<tree> &words)
{
    vec<constructor_elt, va_gc> *elements = NULL;
    for (size_t i = 0; i < words.size(); i++)
        CONSTRUCTOR_APPEND_ELT(elements, size_int(i), words[i]);
    if (elements) {
        DECL_INITIAL(decl) = build_constructor(TREE_TYPE(decl), elements);
        TREE_STATIC(DECL_INITIAL(decl)) = 1;
    }
    varpool_node::finalize_decl(decl);
    return address_of(decl);
}

static tree idle_address()
{
    if (!idle_hub)
        idle_hub = declare_words("__cutask_idle", sizeof(Hub) / sizeof(uint64_t));
    return address_of(idle_hub);
}

tree registration_head(const std::string &info, size_t words)
{
    tree scratch = define_words(declare_words("__cutask_scratch", words), {});
    return define_words(declare_words("__cutask_head", sizeof(FunctionHead) / sizeof(uint64_t)),
                        {idle_address(), word_of(UNMET_IDENTITY), idle_address(), scratch, text_of(info)});
}

/* The hook that does nothing and returns zero, whatever it is given. */
static tree define_idle_hook()
{
    tree hook = build_decl(BUILTINS_LOCATION, FUNCTION_DECL, create_tmp_var_name("__cutask_nothing"),
                           build_function_type_list(ptr_type_node, NULL_TREE));
    tree result = DECL_RESULT(hook) = build_decl(BUILTINS_LOCATION, RESULT_DECL, NULL_TREE, ptr_type_node);
    DECL_CONTEXT(result) = hook;
    DECL_ARTIFICIAL(result) = DECL_IGNORED_P(result) = 1;
    TREE_STATIC(hook) = TREE_USED(hook) = TREE_ADDRESSABLE(hook) = DECL_ARTIFICIAL(hook) =
        DECL_IGNORED_P(hook) = 1;
    DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(hook) = 1;
    SET_DECL_ASSEMBLER_NAME(hook, DECL_NAME(hook));
    DECL_INITIAL(hook) = make_node(BLOCK);
    BLOCK_SUPERCONTEXT(DECL_INITIAL(hook)) = hook;
    DECL_SAVED_TREE(hook) =
        build1(RETURN_EXPR, void_type_node, build2(MODIFY_EXPR, ptr_type_node, result, null_pointer_node));
    push_struct_function(hook);
    gimplify_function_tree(hook);
    cgraph_node::add_new_function(hook, false);
    pop_cfun();
    return hook;
}

/* It refuses every address, and has no stubs. */
static void define_idle_hub()
{
    tree hub = idle_address(), hook = define_idle_hook();
    std::vector<tree> words(sizeof(Hub) / sizeof(uint64_t), null_pointer_node);
    words[offsetof(Hub, call) / sizeof(uint64_t)] = fold_build_pointer_plus_hwi(hub, offsetof(Hub, no_call));
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        words[offsetof(Hub, refused) / sizeof(uint64_t) + plane] = word_of(UINT64_MAX);
    for (size_t at = offsetof(Hub, hooks); at < offsetof(Hub, hooks.enter_stub); at += sizeof(uint64_t))
        words[at / sizeof(uint64_t)] = address_of(hook);
    define_words(idle_hub, words);
}

static bool may_be_pointed_to(varpool_node *node)
{
    tree decl = node->decl;
    return node->definition && !node->alias && !DECL_EXTERNAL(decl) && !DECL_ARTIFICIAL(decl) &&
           DECL_NAME(decl) && !TREE_READONLY(decl) && !DECL_THREAD_LOCAL_P(decl) &&
           !DECL_HARD_REGISTER(decl) && !node->comdat_local_p() &&
           (TREE_PUBLIC(decl) || TREE_ADDRESSABLE(decl)) &&
           ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(decl))) && tree_fits_uhwi_p(DECL_SIZE_UNIT(decl));
}

static tree define_statics()
{
    std::vector<tree> words;
    varpool_node *node;
    FOR_EACH_VARIABLE (node)
        if (may_be_pointed_to(node)) {
            TREE_ADDRESSABLE(node->decl) = 1;
            words.insert(words.end(),
                         {address_of(node->decl), word_of(tree_to_uhwi(DECL_SIZE_UNIT(node->decl))),
                          text_of(IDENTIFIER_POINTER(DECL_NAME(node->decl)))});
        }
    return define_words(declare_words("__cutask_statics", words.size() + 1), words);
}

/* The runtime lies beside the plugin. */
static std::string runtime_path()
{
    Dl_info plugin = {};
    dladdr(reinterpret_cast<void *>(&registration_finish), &plugin);
    char *real = lrealpath(plugin.dli_fname);
    std::string path = std::string(real, lbasename(real) - real) + "libcutask-rt.so";
    free(real);
    return path;
}

/* A pointer to a function that takes and returns words. */
static tree function_type(size_t arguments)
{
    std::vector<tree> types(arguments, ptr_type_node);
    return build_function_type_array(ptr_type_node, static_cast<int>(arguments), types.data());
}

static tree call_of(tree function, std::vector<tree> arguments)
{
    return build_call_array_loc(BUILTINS_LOCATION, ptr_type_node,
                                fold_convert(build_pointer_type(function_type(arguments.size())), function),
                                static_cast<int>(arguments.size()), arguments.data());
}

static tree call_of(const char *name, const std::vector<tree> &arguments)
{
    tree function = build_fn_decl(name, function_type(arguments.size()));
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    return call_of(build_fold_addr_expr(function), arguments);
}

/* Opening the runtime here spares the user a flag for the linker. Without it, the program runs idle. */
static tree constructor_body(const std::string &records, bool volume)
{
    std::string path = runtime_path(),
                complaint = "cutask: no profile, since " + path + " cannot be loaded\n";
    tree library = save_expr(call_of("dlopen", {text_of(path), word_of(RTLD_NOW)}));
    tree registers = call_of(
        call_of("dlsym", {library, text_of(REGISTER_UNIT_SYMBOL)}),
        {word_of(PROBES_VERSION), idle_address(), text_of(records), define_statics(), word_of(volume)});
    tree complains =
        call_of("__write", {word_of(STDERR_FILENO), text_of(complaint), word_of(complaint.size())});
    return build3(COND_EXPR, void_type_node, build2(NE_EXPR, boolean_type_node, library, null_pointer_node),
                  registers, complains);
}

static tree destructor_body()
{
    tree position = size_int(offsetof(Hub, hooks.end_unit) / sizeof(uint64_t));
    return call_of(build4(ARRAY_REF, ptr_type_node, idle_hub, position, NULL_TREE, NULL_TREE),
                   {idle_address()});
}

void registration_finish(const std::string &records, bool volume)
{
    define_idle_hub();
    cgraph_build_static_cdtor('I', constructor_body(records, volume), PRIORITY);
    cgraph_build_static_cdtor('D', destructor_body(), PRIORITY);
}
