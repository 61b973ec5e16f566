#include "report/target.h"

#include "base/each.h"
#include "base/error.h"
#include "partition/uses.h"
#include "profile/profile.h"

#include <stdlib.h>

static const ProgramFile *find_file(const Program *program, const char *name, GError **error)
{
    g_autofree char *path = realpath(name, NULL), *suffix = g_strconcat("/", name, NULL);
    g_autoptr(GPtrArray) ending = g_ptr_array_new();
    EACH (ProgramFile, file, program->files) {
        if (g_strcmp0(file->path, path) == 0)
            return file;
        if (g_str_has_suffix(file->path, suffix))
            g_ptr_array_add(ending, file);
    }
    if (ending->len == 1)
        return ending->pdata[0];
    if (ending->len == 0)
        (void)error_fail(error, "%s is not a source of the profiled program", name);
    else
        (void)error_fail(error, "%s may mean %s or %s; give its folder too", name,
                         ((ProgramFile *)ending->pdata[0])->name, ((ProgramFile *)ending->pdata[1])->name);
    return NULL;
}

/* A lambda lies inside its function. Of the copies of a function in a header, the busiest speaks. */
static const Function *find_function(const Program *program, Place place)
{
    const Function *best = NULL;
    EACH (const Function, function, program->functions) {
        /* The result type may stand on the line above the name. */
        if (function->place.file != place.file || place.line < function->place.line - 1 ||
            place.line > function->end_line)
            continue;
        if (!best || (function->place.line > best->place.line && function->place.line <= place.line) ||
            (function->place.line == best->place.line && function->work > best->work) ||
            best->place.line > place.line)
            best = function;
    }
    return best;
}

typedef struct {
    int first, last;
} Lines;

/* The lines of the loop's statement; of a loop made with goto, those of its instructions. */
static Lines lines_of(const Plan *plan, const Loop *loop)
{
    const Definition *definition = source_definition(plan->sources, loop->function, NULL);
    const Syntax *statement = definition ? source_loop(definition, loop) : NULL;
    if (statement)
        return (Lines){source_place(definition, statement->span.begin).line,
                       source_place(definition, statement->span.end - 1).line};
    Lines lines = {loop->place.line, loop->place.line};
    EACH (const Stmt, stmt, loop->function->stmts)
        if (stmt->place.file == loop->place.file && loop_holds(loop, stmt->block->loop))
            lines = (Lines){MIN(lines.first, stmt->place.line), MAX(lines.last, stmt->place.line)};
    return lines;
}

static const Loop *find_loop(const Plan *plan, const Function *function, int line)
{
    const Loop *innermost = NULL;
    EACH (const Loop, loop, function->loops) {
        Lines lines = lines_of(plan, loop);
        if (lines.first == line)
            return loop;
        if (lines.first < line && line <= lines.last)
            innermost = loop;
    }
    return innermost;
}

bool target_find(const Plan *plan, const char *text, Target *target, GError **error)
{
    const Suggestion *suggestion = plan_find(plan, text);
    if (suggestion) {
        *target = (Target){suggestion->function, suggestion->loop, suggestion->place};
        return true;
    }
    /* A column, as compilers print it, is accepted and ignored. */
    g_auto(GStrv) pieces = g_regex_split_simple("^(.+?):([0-9]{1,9})(?::[0-9]+)?:?$", text, G_REGEX_RAW, 0);
    if (g_strv_length(pieces) < 3)
        return error_usage(error, "`%s' is neither FILE:LINE nor the ID of a suggestion", text);
    Place place = {find_file(plan->program, pieces[1], error), (int)strtol(pieces[2], NULL, 10), 0};
    if (!place.file)
        return false;
    const Function *function = find_function(plan->program, place);
    if (!function)
        return error_fail(error, "%s:%d: no compiled function holds this line", place.file->name, place.line);
    *target = (Target){function, find_loop(plan, function, place.line), place};
    return true;
}
