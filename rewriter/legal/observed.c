/* Maps the dependences of the runs onto a region's accesses. */
#include "legal/evidence.h"

#include "base/each.h"
#include "profile/profile.h"
#include "routine/summary.h"

/* `root` is the statement of the region's function that leads to the site, or NULL for any. */
static GPtrArray *accesses_at(Inquiry *inquiry, Site site, const Stmt *root, bool writes)
{
    GPtrArray *found = arena_list(inquiry->region->arena);
    EACH (Access, access, site.stmt ? g_hash_table_lookup(inquiry->by_stmt, site.stmt) : NULL) {
        const Node *node = access->node;
        if (access->writes == writes && !(node->object && node->object->in_register) &&
            (root ? node_root(node) == root && (!node->frame->contexts || node_is_site(node, site))
                  : node_is_site(node, site)))
            g_ptr_array_add(found, access);
    }
    return found;
}

static bool has_library_access(const GPtrArray *accesses)
{
    EACH (Access, access, accesses)
        if (node_is_of_library(access->node))
            return true;
    return false;
}

/* One statement can make several accesses. Those with one base are the likely ends. */
static void add_observed(Inquiry *inquiry, GPtrArray *list, const Dependence *dependence,
                         const Meeting *meeting)
{
    if (g_strcmp0(dependence->data, "errno") == 0)
        return;
    const GPtrArray *sources = accesses_at(inquiry, dependence->source, meeting ? meeting->source : NULL,
                                           dependence->kind != DEPENDENCE_WAR);
    /* An accessor of the C++ library, such as a string's operator[], has accesses only at its call. */
    if (!sources->len && dependence->source.stmt && dependence->kind == DEPENDENCE_WAR)
        sources =
            accesses_at(inquiry, site_of_user(dependence->source), meeting ? meeting->source : NULL, false);
    const GPtrArray *sinks = accesses_at(inquiry, dependence->sink, meeting ? meeting->sink : NULL,
                                         dependence->kind != DEPENDENCE_RAW);
    guint before = list->len;
    /* A call of the C++ library does not tell which of its arguments a statement inside it touches. */
    bool takes_all = has_library_access(sources) || has_library_access(sinks);
    for (int loose = takes_all; loose < 2 && list->len == before; loose++)
        EACH (Access, sink, sinks)
            for (guint i = 0; i < MAX(sources->len, 1); i++) {
                Access *source = sources->len ? sources->pdata[i] : NULL;
                if (source && (loose ? source->node->stream != sink->node->stream
                                     : !overlap_same_shape(source->base, sink->base)))
                    continue;
                Observed *observed = ARENA_NEW(inquiry->region->arena, Observed);
                *observed = (Observed){dependence, source, sink};
                g_ptr_array_add(list, observed);
            }
}

static bool is_inside(const Region *region, const Stmt *stmt)
{
    const Definition *definition = region->statement->definition;
    return source_span_holds(definition, region->loop ? region->statement->span : region->inside,
                             stmt->place);
}

static bool is_within_pass(const Region *region, const Loop *carrier)
{
    const RoutineLoop *loop = carrier ? routine_loop(region->routine, carrier) : NULL;
    return !carrier || (loop && loop->header->order > region->begin.block->order &&
                        loop->last <= region->end.block->order);
}

const GPtrArray *observed_dependences(Inquiry *inquiry, When when)
{
    const Region *region = inquiry->region;
    if (inquiry->all_observed[when])
        return inquiry->all_observed[when];
    GPtrArray *list = inquiry->all_observed[when] = arena_list(region->arena);
    EACH (Dependence, dependence, when == WHEN_LATER_PASS ? region->loop->loop->carried : NULL)
        add_observed(inquiry, list, dependence, NULL);
    EACH (Meeting, meeting, when == WHEN_SAME_PASS ? region->routine->function->meetings : NULL)
        if (is_within_pass(region, meeting->dependence->loop) && is_inside(region, meeting->sink) &&
            (!meeting->source || is_inside(region, meeting->source)))
            add_observed(inquiry, list, meeting->dependence, meeting);
    return list;
}

const Observed *observed_flow(Inquiry *inquiry, const GPtrArray *accesses)
{
    EACH (Observed, observed, inquiry->region->loop ? observed_dependences(inquiry, WHEN_LATER_PASS) : NULL)
        if (observed->dependence->kind == DEPENDENCE_RAW &&
            g_ptr_array_find((GPtrArray *)accesses, observed->sink, NULL))
            return observed;
    return NULL;
}

static bool leaks(Inquiry *inquiry, const GPtrArray *accesses, const GPtrArray *storage, const Access *write,
                  const Dependence *flow)
{
    const GPtrArray *sinks = accesses_at(inquiry, flow->sink, NULL, false);
    EACH (Access, sink, sinks)
        if (sink->base == write->base || g_ptr_array_find((GPtrArray *)accesses, sink, NULL) ||
            (storage && g_ptr_array_find((GPtrArray *)storage, sink->base, NULL)))
            return false;
    return sinks->len && accesses_at(inquiry, flow->source, NULL, true)->len <= 1;
}

bool observed_leak(Inquiry *inquiry, const GPtrArray *accesses, const GPtrArray *storage)
{
    EACH (Access, write, accesses) {
        if (!write->writes || (write->base->object && write->base->object->tracked))
            continue;
        g_autoptr(GPtrArray) flows = node_flows(inquiry->region->routine->routines, write->node);
        EACH (Dependence, flow, flows)
            if (leaks(inquiry, accesses, storage, write, flow))
                return true;
    }
    return false;
}
