/* cutask.so: records what each function means, and instruments it. marks.h lists the steps. */
#include <fnmatch.h>

#include "callees.h"
#include "code.h"
#include "confined.h"
#include "cus.h"
#include "inlining.h"
#include "instrument.h"
#include "marking.h"
#include "places.h"
#include "registration.h"
#include "plugin-version.h"

int plugin_is_GPL_compatible;

static std::vector<std::string> excluded;
static ProbeStyle probe_style = PROBES_INLINE;
static bool dumps, counts_volume;
static bool unit_is_finished; /* the functions that follow are the plugin's own, or GCC's */

static bool is_excluded(tree function)
{
    const char *file = DECL_SOURCE_FILE(function) ?: "";
    for (const std::string &glob : excluded)
        for (const char *name : {function_name(cfun), file, lbasename(file)})
            if (fnmatch(glob.c_str(), name, 0) == 0)
                return true;
    return false;
}

static void record_function(const std::vector<SourceLoop> &loops)
{
    if (POINTER_SIZE != 64)
        fatal_error(UNKNOWN_LOCATION, "cutask needs a target with 64-bit pointers");
    tree function = current_function_decl;
    const char *obstacle = marking_obstacle();
    if (is_excluded(function)) {
        export_opaque_function();
    } else if (obstacle) {
        inform(DECL_SOURCE_LOCATION(function), "cutask takes the effects of %qD as unknown, since %s",
               function, obstacle);
        export_opaque_function();
    } else {
        FunctionIndex index = export_function(loops);
        cus_export(index, dumps);
        marking_place(index);
    }
}

/* Right after `ssa`, names, columns and macro calls are all there, and nothing is inlined or hoisted. */
static unsigned mark_function()
{
    if (unit_is_finished)
        return 0;
    std::vector<SourceLoop> loops = loops_find();
    if (!call_is_library_body(current_function_decl))
        record_function(loops);
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
    return TODO_update_ssa;
}

static unsigned record_unit()
{
    unit_is_finished = true;
    registration_finish(export_unit(), counts_volume);
    return 0;
}

static unsigned join_inlined()
{
    for (tree token : inlining_join())
        instrument_marks(token, probe_style);
    return 0;
}

/* By now GCC has propagated the addresses of locals into the inlined calls. */
static unsigned simplify_marks()
{
    std::vector<Mark> marks = marks_list();
    if (marks.empty())
        return 0;
    loops_normalize();
    Lengths lengths = lengths_measure();
    for (const Mark &mark : marks)
        if (mark.note->kind == MARK_ENTER)
            mark.body->original->is_brief = lengths.is_brief;
    confined_unmark(lengths);
    inlining_choose(lengths);
    loop_optimizer_finalize();
    return TODO_cleanup_cfg | TODO_update_address_taken;
}

/* After the early optimizations, so that a function whose calls were all inlined is gone. */
static unsigned instrument_unit()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
        inlining_release();
        for (const Mark &mark : marks_list())
            if (mark.note->kind == MARK_ENTER)
                instrument_marks(mark_token(mark), probe_style);
        pop_cfun();
    }
    return 0;
}

template <typename Kind> struct Pass : Kind {
    unsigned (*const run)();

    Pass(const pass_data &data, unsigned (*job)()) : Kind(data, g), run(job)
    {
    }

    bool gate(function *) override
    {
        return !seen_error() && !in_lto_p;
    }

    unsigned int execute(function *) override
    {
        return run();
    }
};

static const struct {
    opt_pass_type type;
    const char *name, *after;
    unsigned (*run)();
} passes[] = {
    {GIMPLE_PASS, "cutask", "ssa", mark_function},
    {SIMPLE_IPA_PASS, "cutask_unit", "build_ssa_passes", record_unit},
    {GIMPLE_PASS, "cutask_join", "einline", join_inlined},
    {GIMPLE_PASS, "cutask_simplify", "ethread", simplify_marks},
    {SIMPLE_IPA_PASS, "cutask_probes", "remove_symbols", instrument_unit},
};

static void add_passes(const char *plugin)
{
    for (const auto &row : passes) {
        pass_data data = {row.type, row.name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
        register_pass_info place = {NULL, row.after, 1, PASS_POS_INSERT_AFTER};
        if (row.type == GIMPLE_PASS)
            place.pass = new Pass<gimple_opt_pass>(data, row.run);
        else
            place.pass = new Pass<simple_ipa_opt_pass>(data, row.run);
        register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &place);
    }
}

/* These early passes would copy a mark, part it from its entry, or make a loop around that. */
static void override_gate(void *runs, void *)
{
    for (const char *name : {"ethread", "tailr", "fnsplit"})
        if (current_pass->name && strcmp(current_pass->name, name) == 0 &&
            symtab->state < IPA_SSA_AFTER_INLINING)
            *static_cast<bool *>(runs) = false;
}

static void before_genericize(void *function, void *)
{
    loops_mark(static_cast<tree>(function));
}

static void after_parsing(void *function, void *)
{
    places_repair(static_cast<tree>(function));
}

static bool read_argument(const plugin_argument &argument)
{
    static const std::map<std::string, ProbeStyle> styles = {
        {"plain", PROBES_PLAIN}, {"batched", PROBES_BATCHED}, {"inline", PROBES_INLINE}};
    std::string key = argument.key, value = argument.value ?: "";
    if (key == "exclude" && !value.empty())
        excluded.push_back(value);
    else if (key == "dump" && value.empty())
        dumps = true;
    else if (key == "volume" && value.empty())
        counts_volume = true;
    else if (key == "probes" && styles.count(value))
        probe_style = styles.at(value);
    else if (key == "strip" && !value.empty())
        export_strip_paths(value);
    else
        return false;
    return true;
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    /* GCC's own check also compares the arguments of configure, which a relocated install changes. */
    if (strcmp(version->basever, gcc_version.basever) != 0 ||
        strcmp(version->datestamp, gcc_version.datestamp) != 0) {
        error("cutask was built for GCC %s, and this is GCC %s; build with %qs, or configure cutask with "
              "this compiler",
              gcc_version.basever, version->basever, CUTASK_CC);
        return 1;
    }
    for (int i = 0; i < plugin->argc; i++)
        if (!read_argument(plugin->argv[i]))
            error("cutask does not know the argument %qs", plugin->argv[i].key);

    /* A program with OpenMP pragmas is profiled in sequential order. */
    if (flag_openmp)
        flag_openmp = warn_unknown_pragmas = 0;

    code_start(plugin->base_name);
    register_callback(plugin->base_name, PLUGIN_PRE_GENERICIZE, before_genericize, NULL);
    register_callback(plugin->base_name, PLUGIN_FINISH_PARSE_FUNCTION, after_parsing, NULL);
    register_callback(plugin->base_name, PLUGIN_OVERRIDE_GATE, override_gate, NULL);
    add_passes(plugin->base_name);
    return 0;
}
