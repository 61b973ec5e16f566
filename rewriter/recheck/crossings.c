#include "recheck/crossings.h"

#include "base/each.h"

#include <stdlib.h>

/* Balanced parentheses, as the first group of a pattern. */
#define PARENTHESES "(\\((?:[^()]++|(?1))*\\))"

typedef struct {
    Arena *arena;
    Sources *sources;
    const Definition *definition;
    GPtrArray *directives, *crossings;
} Finder;

bool directive_is(const Directive *directive, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("\\bomp\\b(?:[^(]|" PARENTHESES ")*?\\b(?:%s)\\b", words);
    return g_regex_match_simple(pattern, directive->text, G_REGEX_RAW, 0);
}

const char *directive_arguments(Arena *arena, const char *text, const char *names)
{
    g_autofree char *pattern = g_strdup_printf("\\b(?:%s)\\s*" PARENTHESES, names);
    g_auto(GStrv) pieces = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);
    GPtrArray *arguments = arena_list(arena);
    for (guint i = 1; i < g_strv_length(pieces); i += 2)
        g_ptr_array_add(arguments, pieces[i]);
    return arena_join(arena, "", arguments);
}

static bool lies_in(const Syntax *inner, const Syntax *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static bool is_under(const Directive *directive, const Stmt *stmt)
{
    const Syntax *statement = directive->statement;
    return statement && source_span_holds(statement->definition, statement->span, stmt->place);
}

static bool is_exclusive(const Finder *finder, const Stmt *stmt)
{
    const Definition *definition = source_definition(finder->sources, stmt->block->function, NULL);
    GPtrArray *directives = definition ? source_directives(definition) : NULL;
    EACH (const Directive, directive, directives)
        if (is_under(directive, stmt) && directive_is(directive, "critical|atomic|ordered") &&
            !directive_is(directive, "for"))
            return true;
    return false;
}

static bool is_protected(const Finder *finder, Site site)
{
    if (!site.stmt || is_exclusive(finder, site.stmt))
        return true;
    for (const Context *context = site.context; context && context->call; context = context->parent)
        if (is_exclusive(finder, context->call))
            return true;
    return false;
}

static const char *clauses_of(const Finder *finder, const Directive *directive)
{
    GPtrArray *texts = arena_list(finder->arena);
    EACH (const Directive, outer, finder->directives)
        if (lies_in(directive->statement, outer->statement))
            g_ptr_array_add(texts, (char *)outer->text);
    return arena_join(finder->arena, " ", texts);
}

static void add(const Finder *finder, Crossing crossing)
{
    if (is_protected(finder, crossing.dependence->sink) && is_protected(finder, crossing.dependence->source))
        return;
    Crossing *copy = ARENA_NEW(finder->arena, Crossing);
    *copy = crossing;
    g_ptr_array_add(finder->crossings, copy);
}

/* Whether the directive deals out the loop's iterations: it is its own, or collapsed into that. */
static bool is_shared(const Finder *finder, const Directive *directive, const Loop *loop)
{
    const char *collapse = directive_arguments(finder->arena, directive->text, "collapse");
    for (long levels = *collapse ? strtol(collapse + 1, NULL, 10) : 1; loop && levels > 0; levels--) {
        if (source_loop(finder->definition, loop) == directive->statement)
            return true;
        loop = loop->parent;
    }
    return false;
}

static void add_iterations(const Finder *finder, const Directive *directive)
{
    const char *clauses = clauses_of(finder, directive);
    EACH (const Loop, loop, finder->definition->function->loops)
        EACH (const Dependence, dependence, is_shared(finder, directive, loop) ? loop->carried : NULL)
            add(finder, (Crossing){dependence, directive, clauses, false});
}

/* Whether the task is waited for on the way to `next`: between two offsets, or where a construct ends. */
static bool is_joined(const Finder *finder, const Syntax *task, const Syntax *next, size_t from, size_t to)
{
    EACH (const Directive, other, finder->directives) {
        bool stands_between = !other->statement && from <= other->offset && other->offset < to;
        bool ends_between = lies_in(task, other->statement) && !lies_in(next, other->statement);
        if ((stands_between && directive_is(other, "taskwait|barrier")) ||
            (ends_between && directive_is(other, "parallel|sections|taskgroup")))
            return true;
    }
    return false;
}

static bool escapes(const Finder *finder, const Syntax *task, const Meeting *meeting)
{
    const Syntax *sink = source_statement_at(finder->definition, meeting->sink->place);
    const Loop *carrier = meeting->dependence->loop;
    const Syntax *loop = carrier ? source_loop(finder->definition, carrier) : NULL;
    if (!sink || (lies_in(sink, task) && (!loop || lies_in(loop, task))))
        return false;
    if (loop && !lies_in(loop, task))
        return !is_joined(finder, task, loop, task->span.end, loop->span.end) &&
               !is_joined(finder, task, sink, loop->span.begin, sink->span.begin);
    return !is_joined(finder, task, sink, task->span.end,
                      sink->span.begin >= task->span.end ? sink->span.begin : sink->span.end);
}

static bool has_depend(const Finder *finder, const Stmt *stmt)
{
    EACH (const Directive, directive, finder->directives)
        if (is_under(directive, stmt) && directive_is(directive, "depend"))
            return true;
    return false;
}

static void add_meetings(const Finder *finder, const Directive *directive)
{
    const char *clauses = clauses_of(finder, directive);
    EACH (const Meeting, meeting, finder->definition->function->meetings)
        if (meeting->source && is_under(directive, meeting->source) &&
            escapes(finder, directive->statement, meeting))
            add(finder, (Crossing){meeting->dependence, directive, clauses,
                                   has_depend(finder, meeting->source) && has_depend(finder, meeting->sink)});
}

GPtrArray *crossings_in(Arena *arena, Sources *sources, const Syntax *scope)
{
    Finder finder = {arena, sources, scope->definition, source_directives(scope->definition),
                     arena_list(arena)};
    EACH (const Directive, directive, finder.directives) {
        if (!lies_in(directive->statement, scope))
            continue;
        if (directive_is(directive, "for|taskloop"))
            add_iterations(&finder, directive);
        else if (directive_is(directive, "section|task"))
            add_meetings(&finder, directive);
    }
    return finder.crossings;
}
