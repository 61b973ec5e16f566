/* A dependence that crosses threads is harmless where the patch handles it: by a private copy, a reduction, a
 * guard or a proof. What is left falls under one of the three questions that a patch can rest on. */
#include "recheck/claims.h"

#include "base/each.h"
#include "base/error.h"
#include "facts/region.h"
#include "facts/summarize.h"
#include "profile/profile.h"
#include "recheck/crossings.h"

static const char MARK[] = "/* cutask assumes: ";

typedef enum {
    ABOUT_OVERLAP, /* different pointers do not meet */
    ABOUT_SCRATCH, /* no value flows through storage of which each thread has a copy */
    ABOUT_ORDER,   /* nothing meets: sibling calls, or --assume */
    ABOUT_LEEWAY,  /* digits or messages may differ, which no run can refute */
} Subject;

/* One comment. */
typedef struct {
    const ClaimQuery *query;
    Sources *sources;
    Routines *routines;
    GPtrArray *claims;
    const char *guards; /* the text from the comment to the end of its directive */
    int last_line;      /* of the comment */
} Recheck;

static Subject subject_of(const Claim *claim)
{
    /* The names in quotes are the user's, and say nothing. */
    g_auto(GStrv) pieces = g_regex_split_simple("`[^']*'", claim->text, G_REGEX_RAW, 0);
    g_autofree char *words = g_strjoinv("", pieces);
    if (strstr(words, "the terms of") || strstr(words, "messages to") || strstr(words, "cuts off"))
        return ABOUT_LEEWAY;
    if (strstr(words, "scratch"))
        return ABOUT_SCRATCH;
    return strstr(words, "calls") || strstr(words, "--assume") ? ABOUT_ORDER : ABOUT_OVERLAP;
}

static bool mentions(const char *text, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<!\\w)%s(?!\\w)", escaped);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Of the claims on a subject, the one that names the most of two bases; NULL if it names fewer than `least`.
 */
static Claim *claim_on(const Recheck *recheck, Subject subject, const Base *a, const Base *b, int least)
{
    Claim *best = NULL;
    EACH (Claim, claim, recheck->claims) {
        int named = (a && mentions(claim->text, a->name)) + (b && mentions(claim->text, b->name));
        if (subject_of(claim) == subject && named >= least) {
            best = claim;
            least = named + 1;
        }
    }
    return best;
}

static const Access *access_at(const Region *region, Site site, bool writes)
{
    EACH (const Access, access, region ? region->accesses : NULL)
        if (access->writes == writes && !(access->base->object && access->base->object->in_register) &&
            node_is_site(access->node, site))
            return access;
    return NULL;
}

static bool is_thread_private(const Recheck *recheck, const Variable *variable)
{
    const ClaimQuery *query = recheck->query;
    const char *line;
    for (int number = variable->place.line;
         (line = excerpt_line(query->excerpts, variable->place.file, number)); number++)
        if (strstr(line, "threadprivate") &&
            mentions(directive_arguments(query->arena, line, "threadprivate"), variable->name))
            return true;
    return variable->is_thread_local;
}

static bool is_private(const Recheck *recheck, const Crossing *crossing, const Base *base)
{
    const Variable *variable = base->object ? base->object->variable : NULL;
    const char *listed =
        directive_arguments(recheck->query->arena, crossing->clauses, "(?:first|last)?private|linear");
    /* What a team declares is each thread's own, but what the spawner of tasks declares is not. */
    if (base->local &&
        (directive_is(crossing->directive, "for") || crossing->dependence->kind != DEPENDENCE_RAW))
        return true;
    return base->object &&
           (base->object->kind == OBJECT_ERRNO || mentions(listed, base->name) ||
            (variable && variable->name && variable->is_static && is_thread_private(recheck, variable)));
}

/* `source` and `sink` are NULL where the code does not show them. */
static Claim *claim_broken_by(const Recheck *recheck, const Crossing *crossing, const Base *source,
                              const Base *sink)
{
    const char *reduced = directive_arguments(recheck->query->arena, crossing->clauses, "\\w*reduction");
    if (sink && mentions(reduced, sink->name))
        return NULL;
    if (sink && is_private(recheck, crossing, sink))
        return crossing->dependence->kind == DEPENDENCE_RAW
                   ? claim_on(recheck, ABOUT_SCRATCH, sink, NULL, !sink->object ? 0 : 1)
                   : NULL;
    bool two = source && sink && source != sink;
    if (two && mentions(recheck->guards, source->name) && mentions(recheck->guards, sink->name))
        return claim_on(recheck, ABOUT_OVERLAP, source, sink, 2);
    if (crossing->has_depend)
        return two ? claim_on(recheck, ABOUT_OVERLAP, source, sink, 2) : NULL;
    Claim *overlap = NULL;
    if (two || !sink || sink->atom->depth != DEPTH_FIXED)
        overlap = claim_on(recheck, ABOUT_OVERLAP, source, sink, 0);
    return overlap ? overlap : claim_on(recheck, ABOUT_ORDER, NULL, NULL, 0);
}

static ReasonEnd end_of(Arena *arena, Site site, const Access *access, const char *verb)
{
    if (!access)
        return (ReasonEnd){site.stmt ? site.stmt->place : (Place){0}, NULL,
                           arena_printf(arena, "%s here", verb)};
    GPtrArray *calls = arena_list(arena);
    for (const Frame *frame = access->node->frame; frame->parent; frame = frame->parent)
        g_ptr_array_insert(calls, 0, (gpointer)frame->call);
    return (ReasonEnd){node_place(access->node), calls,
                       arena_printf(arena, "`%s' is %s here", access->base->name, verb)};
}

static bool is_same_line(Place a, Place b)
{
    return a.file == b.file && a.line == b.line;
}

static void check_crossing(const Recheck *recheck, const Region *region, const Crossing *crossing)
{
    Arena *arena = recheck->query->arena;
    const Dependence *dependence = crossing->dependence;
    bool wrote = dependence->kind != DEPENDENCE_WAR, writes = dependence->kind != DEPENDENCE_RAW;
    const Access *source = dependence->source.stmt ? access_at(region, dependence->source, wrote) : NULL;
    const Access *sink = access_at(region, dependence->sink, writes);
    Claim *claim = claim_broken_by(recheck, crossing, source ? source->base : NULL, sink ? sink->base : NULL);
    if (!claim)
        return;
    Reason *reason = ARENA_NEW(arena, Reason);
    *reason =
        (Reason){.message = directive_is(crossing->directive, "section|task")
                                ? "two tasks that may run at once use the same memory"
                                : "two iterations that may run at once use the same memory",
                 .ends = {end_of(arena, dependence->source, source, wrote ? "written" : "read"),
                          end_of(arena, dependence->sink, sink, writes ? "then overwritten" : "then read")},
                 .dependence = dependence};
    EACH (const Reason, known, claim->seen)
        if (is_same_line(known->ends[0].place, reason->ends[0].place) &&
            is_same_line(known->ends[1].place, reason->ends[1].place))
            return;
    g_ptr_array_add(claim->seen, reason);
}

static void check_scope(const Recheck *recheck, const Syntax *scope)
{
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *crossings = crossings_in(scratch, recheck->sources, scope);
    Routine *routine = crossings->len ? routine_of(recheck->routines, scope->definition->function) : NULL;
    const Region *region = routine ? region_of_statements(scratch, routine, scope, scope) : NULL;
    EACH (const Crossing, crossing, crossings)
        check_crossing(recheck, region, crossing);
}

/* Adds the functions that the scope calls, at any depth; tells whether it ran. */
static bool add_callees(const Syntax *scope, GPtrArray *callees)
{
    bool ran = false;
    EACH (const Stmt, stmt, scope->definition->function->stmts) {
        if (!stmt->block->count || !source_span_holds(scope->definition, scope->span, stmt->place))
            continue;
        ran = true;
        if (stmt->kind == STMT_CALL && stmt->callee->function)
            array_add_once(callees, stmt->callee->function);
    }
    return ran;
}

/* A team's tasks may be made in the functions that it calls. */
static void check_team(const Recheck *recheck, const Syntax *scope)
{
    GPtrArray *callees = arena_list(recheck->query->arena);
    bool reached = add_callees(scope, callees);
    check_scope(recheck, scope);
    EACH (const Function, callee, callees) {
        const Definition *definition = source_definition(recheck->sources, callee, NULL);
        GPtrArray *directives = definition ? source_directives(definition) : NULL;
        bool has_team = false;
        EACH (const Directive, directive, directives)
            has_team |= directive_is(directive, "parallel");
        if (definition && !has_team) {
            add_callees(definition->body, callees);
            check_scope(recheck, definition->body);
        }
    }
    EACH (Claim, claim, recheck->claims)
        claim->reached |= reached;
}

static bool check_comment(Recheck *recheck, const Function *function, Place place, GError **error)
{
    Arena *arena = recheck->query->arena;
    const Definition *definition = source_definition(recheck->sources, function, error);
    GPtrArray *directives = definition ? source_directives(definition) : NULL;
    EACH (const Directive, directive, directives) {
        int line = source_place(definition, directive->offset).line;
        if (!directive->statement || line < place.line)
            continue;
        recheck->guards = directive_arguments(arena, directive->text, "if");
        while (--line > recheck->last_line)
            recheck->guards = arena_printf(arena, "%s %s", recheck->guards,
                                           excerpt_line(recheck->query->excerpts, place.file, line));
        check_team(recheck, directive_is(directive, "parallel") ? directive->statement : definition->body);
        return true;
    }
    if (definition)
        (void)error_fail(error, "no OpenMP directive follows this assumption; remove the comment");
    g_prefix_error(error, "%s: ", place_text(arena, place));
    return false;
}

/* The instances of a template, and the copies of a function in a header, share their claims. */
static GPtrArray *claims_at(Arena *arena, GPtrArray *all, Place place, const char *list)
{
    GPtrArray *claims = arena_list(arena);
    EACH (Claim, claim, all)
        if (is_same_line(claim->place, place))
            g_ptr_array_add(claims, claim);
    const char *end = strstr(list, "*/");
    g_autofree char *printable = excerpt_printable(list, end ? (size_t)(end - list) : strlen(list));
    g_auto(GStrv) texts = g_strsplit(claims->len ? "" : printable, "; ", 0);
    for (char **text = texts; *text; text++) {
        Claim *claim = ARENA_NEW(arena, Claim);
        *claim = (Claim){arena_strdup(arena, g_strstrip(*text)), place, false, arena_list(arena)};
        g_ptr_array_add(claims, claim);
        g_ptr_array_add(all, claim);
    }
    return claims;
}

/* A long comment goes on in the lines below. */
static const char *list_at(const ClaimQuery *query, Place place, const char *list, int *last_line)
{
    for (*last_line = place.line; !strstr(list, "*/"); ++*last_line) {
        const char *line = excerpt_line(query->excerpts, place.file, *last_line + 1);
        if (!line)
            break;
        list = arena_printf(query->arena, "%s %s", list, line + strspn(line, " \t"));
    }
    return list;
}

GPtrArray *claims_check(const ClaimQuery *query, const char *effects, GError **error)
{
    g_autoptr(Routines) routines = routines_new(query->program, effects, error);
    if (!routines)
        return NULL;
    routines->summarize = summarize_routine;
    g_autoptr(Sources) sources = sources_new(query->program);
    GPtrArray *all = arena_list(query->arena);
    EACH (const Function, function, query->program->functions) {
        if (!function->place.file || function->place.file->system || !plan_only_allows(query->only, function))
            continue;
        for (Place place = function->place; place.line <= function->end_line; place.line++) {
            const char *line = excerpt_line(query->excerpts, place.file, place.line);
            const char *mark = line ? strstr(line, MARK) : NULL;
            if (!mark)
                continue;
            place.column = (int)(mark - line) + 1;
            Recheck recheck = {query, sources, routines, .guards = ""};
            recheck.claims = claims_at(query->arena, all, place,
                                       list_at(query, place, mark + strlen(MARK), &recheck.last_line));
            if (function->calls && !check_comment(&recheck, function, place, error))
                return NULL;
        }
    }
    return all;
}
