#include "routine/files.h"

#include "base/each.h"
#include "routine/operands.h"

/* The calls that open a file or tell its size, and the argument that names it; -1 for those that can lead to
 * any file. */
static const struct {
    const char *symbol;
    int name;
} openers[] = {
    {"fopen", 0},
    {"fopen64", 0},
    {"freopen", 0},
    {"freopen64", 0},
    {"open", 0},
    {"open64", 0},
    {"creat", 0},
    {"creat64", 0},
    {"openat", 1},
    {"openat64", 1},
    {"stat", 0},
    {"stat64", 0},
    {"lstat", 0},
    {"lstat64", 0},
    {"rename", 0},
    {"fdopen", -1},
    {"fileno", -1},
    {"dup", -1},
    {"dup2", -1},
    {"dup3", -1},
    {"pipe", -1},
    {"pipe2", -1},
    {"socketpair", -1},
    {"popen", -1},
    {"mkstemp", -1},
    {"mkstemp64", -1},
    {"_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode", 1},
};

/* Of pointers and parameters between an open call and the place of its name. */
enum { DEEPEST_NAME = 8 };

typedef struct {
    GHashTable *places; /* a text for each place that a name comes from */
    bool repeats;
} Names;

/* All names that the program computes share one place, since two of them may be equal. */
static char *files_place(const Operand *name)
{
    const Stmt *definition = operand_definition(name);
    bool is_loaded = definition && definition->kind == STMT_ASSIGN && definition->operand_count == 1;
    const Reference *reference = is_loaded ? definition->operands[0].reference : name->reference;
    if (reference && reference->text)
        return g_strconcat("\"", reference->text, NULL);
    if (!reference || !is_loaded)
        return g_strdup("computed");
    gint64 offset = 0;
    const Stmt *sum = reference->pointer ? operand_definition(reference->pointer) : NULL;
    if (sum && g_strcmp0(sum->code, "pointer_plus_expr") == 0 && sum->operand_count == 2)
        offset = sum->operands[1].integer;
    for (int i = 0; i < reference->step_count; i++)
        offset += reference->steps[i].offset;
    return g_strdup_printf("%p %" G_GINT64_FORMAT, (void *)reference->variable, offset);
}

static void files_add_name(Names *names, const Function *function, const Operand *name, int depth)
{
    name = operand_source(name);
    const Stmt *definition = operand_definition(name);
    guint index;
    if (depth > DEEPEST_NAME) {
        names->repeats = true;
    } else if (definition && definition->kind == STMT_PHI) {
        for (int i = 0; i < definition->operand_count && !names->repeats; i++)
            files_add_name(names, function, &definition->operands[i], depth + 1);
    } else if (name->kind == OPERAND_VALUE && !definition && !function->address_taken &&
               g_ptr_array_find(function->variables, name->value->variable, &index)) {
        EACH (Stmt, call, function->callers)
            if ((int)index < MIN(call->operand_count, function->parameter_count) && !names->repeats)
                files_add_name(names, call->block->function, &call->operands[index], depth + 1);
    } else if (name->kind != OPERAND_INTEGER) {
        names->repeats |= !g_hash_table_add(names->places, files_place(name));
    }
}

static void files_add_call(Names *names, const Stmt *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(openers); i++) {
        if (!stmt_calls(call, openers[i].symbol))
            continue;
        if (openers[i].name < 0 || openers[i].name >= call->operand_count)
            names->repeats = true;
        else
            files_add_name(names, call->block->function, &call->operands[openers[i].name], 0);
    }
}

bool files_may_repeat(const Program *program)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Names names = {places, false};
    bool has_main = false;
    EACH (Function, function, program->functions) {
        has_main |= strcmp(function->symbol, "main") == 0;
        EACH (Stmt, stmt, function->stmts)
            if (stmt->callee && !stmt->callee->function)
                files_add_call(&names, stmt);
    }
    /* A computed name may equal any other. Without main, code that is not in sight opens files too. */
    guint count = g_hash_table_size(places);
    return names.repeats || !has_main || (count > 1 && g_hash_table_contains(places, "computed"));
}
