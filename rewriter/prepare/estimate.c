/* Tells from the dependences of the runs whether the statements of the new body could be stages. It sees no
 * scalar, and takes a stream that is read to be one that the iteration has opened. Both make it hopeful. */
#include "prepare/spreader.h"

#include "base/each.h"
#include "routine/operands.h"

static Site caller_of(Site site)
{
    return site.context && site.context->parent ? (Site){site.context->parent, site.context->call}
                                                : (Site){NULL, NULL};
}

static bool passes_through(Site site, const Stmt *call)
{
    while (site.stmt && site.stmt != call)
        site = caller_of(site);
    return site.stmt != NULL;
}

static bool is_flow(const Dependence *dependence)
{
    const LibcFunction *library = stmt_library(dependence->sink.stmt);
    return dependence->kind == DEPENDENCE_RAW && !(library && library->flags & LIBC_INPUT);
}

bool estimate_call_carries(const Loop *loop, const Stmt *call)
{
    EACH (Dependence, dependence, loop->carried)
        if (dependence->kind == DEPENDENCE_RAW && passes_through(dependence->source, call) &&
            passes_through(dependence->sink, call))
            return true;
    return false;
}

static Leaf *last_partner(Leaf *leaf)
{
    while (leaf && leaf->partner != leaf)
        leaf = leaf->partner;
    return leaf;
}

static Leaf *leaf_at(const Spreader *spreader, Site site)
{
    for (; site.stmt; site = caller_of(site))
        EACH (Leaf, leaf, spreader->leaves)
            if (leaf->definition->function == site.stmt->block->function &&
                source_span_holds(leaf->definition, leaf->span, site.stmt->place))
                return leaf;
    return NULL;
}

double estimate_slowest(const Spreader *spreader)
{
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    EACH (Dependence, dependence, spreader->loop->carried) {
        Leaf *source = is_flow(dependence) ? last_partner(leaf_at(spreader, dependence->source)) : NULL;
        Leaf *sink = source ? last_partner(leaf_at(spreader, dependence->sink)) : NULL;
        if (sink) {
            source->partner = sink;
            array_add_once(carriers, sink);
        }
    }
    double slowest = spreader->loop->work;
    EACH (Leaf, leaf, spreader->leaves)
        slowest -= leaf->work;
    EACH (Leaf, carrier, carriers) {
        double work = 0;
        EACH (Leaf, leaf, spreader->leaves)
            work += last_partner(leaf) == carrier ? leaf->work : 0;
        slowest = MAX(slowest, work);
    }
    return MAX(slowest, 0);
}

static bool carries_values(const Loop *loop)
{
    EACH (Dependence, dependence, loop->carried)
        if (is_flow(dependence))
            return true;
    return false;
}

double estimate_wavefront(const Spreader *spreader)
{
    const Leaf *last = spreader->leaves->len ? spreader->leaves->pdata[spreader->leaves->len - 1] : NULL;
    const Function *callee = last ? last->definition->function : NULL;
    EACH (Loop, loop, callee && callee != spreader->loop->function ? callee->loops : NULL) {
        const Syntax *statement = loop->is_statement ? source_loop(last->definition, loop) : NULL;
        if (statement && statement->kind == SYNTAX_FOR && statement->span.begin == last->span.begin &&
            carries_values(loop))
            return last->work;
    }
    return 0;
}
