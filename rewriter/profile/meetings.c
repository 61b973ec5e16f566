/* Finds where the two call paths of each dependence part, and marks what a budget has hidden. */
#include "profile/loader.h"

#include "base/each.h"
#include "profile/profile.h"
#include "profile/readers.h"

/* A point on a call path. `stmt` is NULL where the path is known only to pass through the context. */
typedef struct {
    const Node *node;
    const Stmt *stmt;
} Point;

static Point point_of(Site site)
{
    return (Point){(const Node *)site.context, site.stmt};
}

static Point above(Point point)
{
    return (Point){point.node->anchor, point.node->anchor_call};
}

static Point climb(Point point, int depth)
{
    while (point.node && point.node->depth > depth)
        point = above(point);
    return point;
}

static void add_meeting(Arena *arena, const Dependence *dependence, const Stmt *source, Point sink)
{
    Meeting *meeting = ARENA_NEW(arena, Meeting);
    *meeting = (Meeting){dependence, &sink.node->context, source, sink.stmt};
    g_ptr_array_add(sink.node->context.function->meetings, meeting);
}

/* An unnamed reader may lie on any path through the iteration that holds both. */
static void meet_unnamed(Arena *arena, const Found *found)
{
    const Dependence *dependence = &found->dependence;
    const Node *carrier = (const Node *)dependence->loop_context, *top = carrier ? carrier : found->within;
    for (Point sink = point_of(dependence->sink); sink.node; sink = above(sink)) {
        if (sink.stmt && (!carrier || sink.node == carrier))
            add_meeting(arena, dependence, NULL, sink);
        if (sink.node == top)
            break;
    }
}

/* Climbs to the context in which the two paths part, and tells whether there is one. */
static bool find_parting(const Dependence *dependence, Point *source, Point *sink)
{
    const Node *carrier = (const Node *)dependence->loop_context;
    int depth = carrier ? carrier->depth : MIN(source->node->depth, sink->node->depth);
    *source = climb(*source, depth);
    *sink = climb(*sink, depth);
    while (!carrier && source->node != sink->node) {
        *source = above(*source);
        *sink = above(*sink);
    }
    return source->node && source->node == sink->node && (!carrier || sink->node == carrier);
}

static void meet(Arena *arena, const Dependence *dependence)
{
    Point source = point_of(dependence->source), sink = point_of(dependence->sink);
    if (find_parting(dependence, &source, &sink) && source.stmt && sink.stmt)
        add_meeting(arena, dependence, source.stmt, sink);
}

ReaderPlace readers_place(const Dependence *dependence, const Stmt *sink, const Stmt **call)
{
    const Found *found = (const Found *)dependence;
    const Node *carrier = (const Node *)dependence->loop_context;
    Point reader = {found->level, NULL}, writer = point_of(dependence->sink);
    if (!found->has_level)
        return READER_ANYWHERE;
    if (!found->level || (carrier && carrier->depth >= found->level->depth))
        return READER_ON_LEVEL;
    if (!find_parting(dependence, &reader, &writer))
        return READER_ELSEWHERE;
    if (reader.node == found->level)
        return READER_ON_LEVEL;
    *call = reader.stmt;
    return writer.stmt == sink ? READER_IN_CALL : READER_ELSEWHERE;
}

/* The unrolled levels of a recursion stand for the deeper ones. */
static bool is_deeper_level(const Node *node)
{
    for (const Node *outer = node->anchor; node->context.folded && outer; outer = outer->anchor)
        if (outer->context.function == node->context.function && !outer->context.flat)
            return true;
    return false;
}

static void mark_function(const Node *node)
{
    if (!node->context.function->partly_observed && !is_deeper_level(node))
        ((Function *)node->context.function)->partly_observed = true;
}

/* What happens in a flat callee is seen from its anchor alone. The functions in between miss it, and so does
 * the anchor where it knows only the loop. */
static void mark_path(const Arc *arc)
{
    const Node *callee = arc->callee;
    for (const Node *node = arc->caller; node; node = node->anchor) {
        if (node != callee->anchor || !callee->anchor_call)
            mark_function(node);
        if (node == callee->anchor)
            break;
    }
}

static void mark_hidden(const Node *node)
{
    EACH (Loop, loop, node->context.function->loops)
        if (node->untracked[loop->id] && !is_deeper_level(node))
            loop->partly_observed = true;
    EACH (const Arc, arc, node->arcs)
        if (arc->callee->context.flat)
            mark_path(arc);
}

/* What a stopped run entered only once may not have ended, and the rest of it is unseen. Code that it entered
 * again has ended before, and is as well observed as on a shorter input. */
static void mark_unfinished(const Program *program)
{
    guint64 stops = (guint64)program->stopped_runs;
    EACH (Function, function, program->functions) {
        guint64 entries = 0;
        EACH (const Context, context, function->contexts)
            entries += context->folded || context_is_nested(context) ? 0 : context->calls;
        function->partly_observed |= entries && entries <= stops;
        EACH (Loop, loop, function->loops)
            loop->partly_observed |= loop->entries && loop->entries <= stops;
    }
}

void meetings_compute(Program *program)
{
    EACH (const Found, found, program->dependences)
        if (found->dependence.source.stmt)
            meet(program->arena, &found->dependence);
        else
            meet_unnamed(program->arena, found);
    EACH (const Node, node, program->contexts)
        mark_hidden(node);
    if (program->stopped_runs)
        mark_unfinished(program);
}
