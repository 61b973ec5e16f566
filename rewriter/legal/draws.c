/* Either remedy hands an iteration its numbers through a variable of its thread, which the generator looks at
 * first. Outside the loop that variable is zero, and the generator does what it did before.
 *
 * Drawing ahead calls the generator as often as the iterations would, and in their order. It gives the same
 * numbers, and leaves the same state, if:
 *
 * - each iteration calls it equally often, and with the same arguments;
 * - nothing else in the loop touches what it writes, or writes what it reads;
 * - it does nothing else that shows: no input, output, allocation or error.
 *
 * A stream for each iteration needs only that every use of the state is a call which the patch can redirect.
 * It is seeded from the iteration's number, so the results do not depend on the threads. */
#include "legal/draws.h"

#include "base/each.h"
#include "facts/ending.h"
#include "facts/stream.h"
#include "routine/summary.h"
#include "source/functions.h"
#include "spell/spell.h"

static const char *const generators[] = {"rand", "random", "drand48", "lrand48", "mrand48", NULL};

static Draws *new_draws(Inquiry *inquiry)
{
    Arena *arena = inquiry->checker->arena;
    Draws *draws = ARENA_NEW(arena, Draws);
    *draws = (Draws){.sites = arena_list(arena),
                     .accesses = arena_list(inquiry->region->arena),
                     .grounds = grounds_new(arena)};
    return draws;
}

/* The report of an error, and a call of the loop's own function, would take numbers that are not theirs. */
static bool stays_in_body(Inquiry *inquiry, const Draws *draws)
{
    Region *region = inquiry->region;
    const Syntax *loop = region->statement, *body = loop->children->pdata[loop->children->len - 1];
    const Base *last = NULL;
    EACH (Access, access, draws->accesses) {
        if (!region_span_holds(region, body->span, access->node) ||
            (access->base != last && ending_accesses(region, access->base->accesses)->len))
            return false;
        last = access->base;
    }
    EACH (Frame, frame, region->routine->frames)
        if (frame->repeat && !frame->repeat->parent)
            return false;
    return draws->accesses->len && !source_is_c99_inline(loop->definition);
}

/* ---- The generators of libc ---- */

static bool is_library_state(const Base *base)
{
    return base->object && base->object->kind == OBJECT_STATE &&
           g_strv_contains(generators, base->object->name);
}

/* Under a macro, the patch defines the generator's name around the function. That would spoil `std::rand`. */
static bool add_site(Inquiry *inquiry, Draws *draws, const Stmt *call)
{
    const char *function =
        call->callee && call->callee->kind == OPERAND_FUNCTION ? call->callee->symbol : NULL;
    const Definition *definition =
        function && g_strv_contains(generators, function)
            ? source_definition(inquiry->checker->sources, call->block->function, NULL)
            : NULL;
    if (!definition || source_is_c99_inline(definition) ||
        source_library_name(definition, function, "stdlib.h") != LIBRARY_DECLARED)
        return false;
    DrawSite *site = ARENA_NEW(inquiry->checker->arena, DrawSite);
    *site = (DrawSite){definition, function, source_callee_at(definition, call->place, function)};
    EACH (DrawSite, known, draws->sites)
        if (known->definition->file == definition->file &&
            known->definition->span.begin == definition->span.begin &&
            known->callee.begin == site->callee.begin && g_str_equal(known->function, function))
            return true;
    g_ptr_array_add(draws->sites, site);
    return site->callee.end || !definition->cxx;
}

static bool add_sites(Inquiry *inquiry, Draws *draws, const Base *state)
{
    EACH (Access, access, state->accesses) {
        g_autoptr(GList) calls = node_stmts(access->node);
        for (const GList *each = calls; each; each = each->next)
            if (!add_site(inquiry, draws, each->data))
                return false;
        if (!calls)
            return false;
        g_ptr_array_add(draws->accesses, access);
    }
    return true;
}

Draws *draws_reseeded(Inquiry *inquiry)
{
    Draws *draws = new_draws(inquiry);
    draws->reseeds = true;
    EACH (Base, base, inquiry->region->bases)
        if (is_library_state(base) && !add_sites(inquiry, draws, base))
            return NULL;
    grounds_note(draws->grounds,
                 "each iteration draws from a stream of its own, so the results change (--reseed)");
    return stays_in_body(inquiry, draws) ? draws : NULL;
}

/* `calls` has a node of each. */
static bool count_draws(Inquiry *inquiry, Draws *draws, const GPtrArray *calls, Type type,
                        double work_of_call)
{
    Region *region = inquiry->region;
    const Poly *count = poly_constant(region->arena, 0);
    EACH (Node, call, calls) {
        count =
            call->frame->repeat ? NULL : poly_add(region->arena, count, stream_runs_in_pass(region, call));
        draws->work += work_of_call * (double)node_runs(call);
    }
    const char *text = count ? spell_wide_value(region, count) : NULL;
    draws->count = text ? arena_strdup(inquiry->checker->arena, text) : NULL;
    draws->type = spell_number_type(type);
    return draws->count && draws->type && stays_in_body(inquiry, draws);
}

static Draws *library_ahead(Inquiry *inquiry, const Base *state)
{
    Draws *draws = new_draws(inquiry);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    const Node *first = ((const Access *)state->accesses->pdata[0])->node;
    EACH (Access, access, state->accesses) {
        if (access->node->effect || access->node->library != first->library)
            return NULL;
        if (access->writes)
            g_ptr_array_add(calls, access->node);
    }
    if (!add_sites(inquiry, draws, state))
        return NULL;
    const char *name = first->library->name;
    Type type = {g_str_equal(name, "drand48") ? TYPE_REAL : TYPE_SIGNED, g_str_equal(name, "rand") ? 32 : 64};
    draws->call = arena_printf(inquiry->checker->arena, "%s()", name);
    return source_library_name(inquiry->region->statement->definition, name, "stdlib.h") != LIBRARY_HIDDEN &&
                   count_draws(inquiry, draws, calls, type, first->library->cost)
               ? draws
               : NULL;
}

/* ---- The user's own ---- */

/* The copies of one text in several units are one generator. */
static bool is_same_text(const Function *a, const Function *b)
{
    return a->place.file == b->place.file && a->place.line == b->place.line &&
           a->place.column == b->place.column;
}

static bool runs_inside(const Frame *frame, const Function *generator)
{
    while (frame->parent && frame->function != generator)
        frame = frame->parent;
    return frame->parent != NULL;
}

static const Variable *reference_to(Region *region, const Base *base)
{
    EACH (Object, object, region->routine->objects) {
        const Variable *variable = object->variable;
        bool is_named = variable && variable->is_reference && variable->name && object->frame &&
                        !object->frame->parent && source_sees(region->statement, variable);
        const Node *value =
            is_named ? routine_value_at(region->routine, object, 0, variable->type, region_entry(region))
                     : NULL;
        if (value && poly_as_atom(region_value(region, value)) == base->atom)
            return variable;
    }
    return NULL;
}

/* C++ converts no `void *`, so the argument must be a whole variable, or what one leads to. */
static const char *spell_object(Region *region, const Variable *parameter, const Base *base)
{
    const Variable *whole = base->object ? base->object->variable : spell_base_variable(region, base);
    whole =
        whole && whole->name && source_sees(region->statement, whole) ? whole : reference_to(region, base);
    if (!whole)
        return NULL;
    bool is_own = base->object && whole == base->object->variable && !whole->rank,
         is_pointer = !is_own && !whole->is_reference;
    if ((is_own ? whole->size : whole->element_size) != parameter->element_size)
        return NULL;
    return arena_printf(region->arena, "%s%s",
                        is_pointer != parameter->is_reference ? ""
                        : is_pointer                          ? "*"
                                                              : "&",
                        whole->name);
}

static const char *spell_argument(Region *region, const Variable *parameter, const Node *argument)
{
    const Poly *value = argument && parameter->type.bits ? region_value(region, argument) : NULL;
    if (!value || poly_depth(value) > DEPTH_FIXED)
        return NULL;
    const Atom *pointer = region_pointer(value);
    const Base *base = pointer ? g_hash_table_lookup(region->base_of, pointer) : NULL;
    if (!base)
        return type_is_whole(parameter->type) && !parameter->is_enum ? spell_value(region, value) : NULL;
    if (region->statement->definition->cxx)
        return poly_as_atom(value) ? spell_object(region, parameter, base) : NULL;
    const char *address =
        spell_pointer(region, base, poly_subtract(region->arena, value, poly_atom(region->arena, pointer)));
    return address ? arena_printf(region->arena, "(void *)%s", spell_operand(region->arena, address)) : NULL;
}

static const char *spell_call(Region *region, const Frame *frame)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (int i = 0; i < frame->function->parameter_count; i++) {
        const char *argument =
            spell_argument(region, frame->function->variables->pdata[i], frame->parameters[i]);
        if (!argument)
            return NULL;
        g_ptr_array_add(arguments, (char *)argument);
    }
    return arena_printf(region->arena, "%s(%s)", frame->function->name,
                        arena_join(region->arena, ", ", arguments));
}

/* Node: the start of each call; NULL unless all are in sight, and are written alike. */
static GPtrArray *calls_of(Inquiry *inquiry, Draws *draws, const Function *generator)
{
    Region *region = inquiry->region;
    GPtrArray *calls = arena_list(region->arena);
    EACH (Frame, frame, region->routine->frames) {
        const Node *start = frame->parent && frame->entry->order >= 0 ? frame->entry->nodes->pdata[0] : NULL;
        if (!start || !(region_holds(region, start) || ending_holds(region, start)) ||
            runs_inside(frame->parent, generator))
            continue;
        bool is_own = frame->function == generator;
        const Summary *summary =
            frame->is_summary && !is_own ? summary_of(region->routine->routines, frame->function) : NULL;
        EACH (Function, callee, summary ? summary->functions : NULL)
            if (is_same_text(callee, generator))
                return NULL;
        const char *call = is_own ? spell_call(region, frame) : NULL;
        if (is_same_text(frame->function, generator) &&
            (!call || (draws->call && !g_str_equal(call, draws->call))))
            return NULL;
        if (is_own) {
            draws->call = arena_strdup(inquiry->checker->arena, call);
            g_ptr_array_add(calls, (Node *)start);
        }
    }
    return calls;
}

static bool does_more_than_draw(Inquiry *inquiry, const Function *generator)
{
    Region *region = inquiry->region;
    EACH (Node, node, region->hazards)
        if (node->hazard != HAZARD_FAILS || runs_inside(node->frame, generator))
            return true;
    EACH (Failure, failure, inquiry->failures)
        if (runs_inside(failure->witness->frame, generator))
            return true;
    EACH (Access, access, region->accesses) {
        const Object *object = access->base->object;
        bool is_callers =
            access->base->local && !(object && object->frame && runs_inside(object->frame, generator));
        if (runs_inside(access->node->frame, generator) &&
            (access->node->stream || access->node->frees || is_callers))
            return true;
    }
    return false;
}

/* Lists the state, and shows that the generator and the rest of the loop leave each other alone. */
static bool stands_apart(Inquiry *inquiry, Draws *draws, const Function *generator)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (Access, access, inquiry->region->accesses) {
        const Object *object = access->base->object;
        if (!access->base->local && !(object && object->kind == OBJECT_ERRNO))
            g_ptr_array_add(runs_inside(access->node->frame, generator) ? draws->accesses : others, access);
    }
    for (When when = WHEN_SAME_PASS; when <= WHEN_LATER_PASS; when++)
        if (evidence_conflicts(inquiry, draws->accesses, others, when, draws->grounds)->len ||
            evidence_conflicts(inquiry, others, draws->accesses, when, draws->grounds)->len)
            return false;
    return true;
}

/* The patch puts its test before the generator's first statement, which C89 allows only after declarations.
 */
static Draws *function_ahead(Inquiry *inquiry, const Function *generator)
{
    Draws *draws = new_draws(inquiry);
    const Definition *definition = source_definition(inquiry->checker->sources, generator, NULL);
    if (!definition || definition->c89 || definition->body->in_macro ||
        definition->body->kind != SYNTAX_BLOCK || generator->is_variadic ||
        !source_can_return_number(definition) ||
        !source_sees_function(inquiry->region->statement, generator) ||
        does_more_than_draw(inquiry, generator))
        return NULL;
    draws->generator = definition;
    const GPtrArray *calls = calls_of(inquiry, draws, generator);
    return calls && calls->len && stands_apart(inquiry, draws, generator) &&
                   count_draws(inquiry, draws, calls, generator->result_type,
                               generator->work / MAX((double)generator->calls, 1))
               ? draws
               : NULL;
}

/* The innermost function that will do leaves the least work to one thread. */
Draws *draws_ahead(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    EACH (Observed, seen, observed_dependences(inquiry, WHEN_LATER_PASS)) {
        if (!seen->source || seen->dependence->kind != DEPENDENCE_RAW || seen->sink->base->local)
            continue;
        const Base *base = seen->sink->base;
        Draws *draws =
            is_library_state(base) && array_add_once(tried, base) ? library_ahead(inquiry, base) : NULL;
        for (const Frame *frame = seen->source->node->frame; !draws && frame->parent; frame = frame->parent)
            if (frame->function->result_type.bits && array_add_once(tried, frame->function))
                draws = function_ahead(inquiry, frame->function);
        if (draws)
            return draws;
    }
    return NULL;
}
