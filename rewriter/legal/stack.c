#include "legal/stack.h"

#include "base/each.h"
#include "facts/extent.h"
#include "routine/threads.h"
#include "spell/guard.h"

/* Small arrays go with the scalars. */
enum { SMALL = 4 << 10, LEAST_GUARDED = 64 << 10 };

static gint64 size_on_stack(const Variable *variable)
{
    return variable->is_static || variable->type.bits ? 0 : MAX(variable->size, 0);
}

static gint64 size_of_frame(const Function *function)
{
    gint64 size = 0;
    EACH (Variable, variable, function->variables)
        size += size_on_stack(variable);
    return size;
}

/* A declaration among a run of statements stays with the thread that runs the function. */
static gint64 declared_in(const Region *region, Span span)
{
    const Definition *definition = region->statement->definition;
    gint64 size = 0;
    EACH (Variable, variable, region->routine->function->variables) {
        if (size_on_stack(variable) < SMALL || !source_span_holds(definition, span, variable->place))
            continue;
        const Syntax *declaration = source_statement_at(definition, variable->place);
        if (region->loop || !declaration || declaration->parent != region->statement->parent)
            size += variable->size;
    }
    return size;
}

typedef struct {
    gint64 size;
    const Frame *frame; /* the last on the deepest path of calls; or NULL */
} Depth;

static Depth depth_of(const Region *region, Span span)
{
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    Depth deepest = {0, NULL};
    EACH (Frame, frame, region->routine->frames) {
        if (!frame->parent || frame->entry->order < 0 ||
            !region_reaches(region, frame->entry->nodes->pdata[0]))
            continue;
        gsize size = GPOINTER_TO_SIZE(g_hash_table_lookup(depths, frame->parent)) +
                     (gsize)size_of_frame(frame->function);
        g_hash_table_insert(depths, frame, GSIZE_TO_POINTER(size));
        /* A summary does not tell which of its functions call each other, so all of them may. */
        if (frame->parent->is_summary)
            g_hash_table_insert(depths, (Frame *)frame->parent, GSIZE_TO_POINTER(size));
        if ((gint64)size > deepest.size &&
            source_span_holds(region->statement->definition, span, frame->root->place))
            deepest = (Depth){(gint64)size, frame};
    }
    deepest.size += declared_in(region, span);
    return deepest;
}

/* All but the threadprivate storage that patches add. */
static gint64 need_of(Inquiry *inquiry)
{
    const Region *region = inquiry->region;
    if (!inquiry->framed) {
        inquiry->framed = 1 + depth_of(region, region->loop ? region->statement->span : region->inside).size;
        EACH (Variable, variable, inquiry->checker->program->globals)
            inquiry->framed += variable->is_thread_local ? MAX(variable->size, 0) : 0;
    }
    return inquiry->framed + inquiry->stacked;
}

bool stack_has_room(Inquiry *inquiry, gint64 size)
{
    return size > 0 &&
           (size <= SMALL || need_of(inquiry) + inquiry->checker->thread_bytes + size <= STACK_ROOM);
}

bool stack_suits(Inquiry *inquiry, gint64 size)
{
    return stack_has_room(inquiry, size) &&
           (size <= SMALL ||
            inquiry->stacked + inquiry->checker->thread_bytes + size <= MOST_COPIED_ON_STACK);
}

bool stack_has_room_for_static(Inquiry *inquiry, gint64 size)
{
    const Checker *checker = inquiry->checker;
    return stack_has_room(inquiry, size) &&
           (size <= SMALL || checker->deepest_stack + checker->thread_bytes + size <= STACK_ROOM);
}

bool stack_suits_static(Inquiry *inquiry, gint64 size)
{
    return stack_suits(inquiry, size) && stack_has_room_for_static(inquiry, size);
}

/* The sum of their sizes, as far as the region's start tells them. */
static const Poly *size_of_sized_arrays(Inquiry *inquiry)
{
    Region *region = inquiry->region;
    const Poly *sum = poly_constant(region->arena, 0);
    g_autoptr(GPtrArray) calls = extent_sized_arrays(region);
    EACH (Node, call, calls) {
        const Poly *size = extent_of_sized_array(region, call);
        sum = size ? poly_add(region->arena, sum, size) : sum;
    }
    return sum;
}

/* The first thread's stack may have no limit, so the original can pass any size. */
static void guard_sized_arrays(Inquiry *inquiry, gint64 room, Grounds *grounds)
{
    Region *region = inquiry->region;
    const Poly *size = size_of_sized_arrays(inquiry);
    if (!size || poly_is_constant(size, NULL))
        return;
    gint64 most = LEAST_GUARDED;
    while (2 * most <= room)
        most *= 2;
    Disjunction *options = arena_list(region->arena);
    g_ptr_array_add(options, (Poly *)poly_subtract(region->arena, poly_constant(region->arena, most), size));
    const Guard *guard = guard_of_signs(region, options);
    if (!spell_guard(region->arena, region, guard))
        return;
    grounds_guard(grounds, guard);
    Checker *checker = inquiry->checker;
    checker->deepest_stack = MAX(checker->deepest_stack, need_of(inquiry) + MIN(most, room));
}

/* Other patches may add threadprivate storage, which STACK_ROOM bounds. The test starts a team, which would
 * not get the signal mask of one that runs the loop. */
static bool ask_at_run_time(Inquiry *inquiry, gint64 need, Grounds *grounds)
{
    if (!(inquiry->may_carry & CARRY_STACK) || !inquiry->may_guard || inquiry->carries & CARRY_MASK)
        return false;
    inquiry->carries |= CARRY_STACK;
    inquiry->needed_stack = need + STACK_ROOM + (128 << 10);
    guard_sized_arrays(inquiry, LEAST_GUARDED, grounds);
    grounds_note(grounds,
                 "the loop runs on one thread unless each has %" G_GINT64_FORMAT
                 " MB of stack, which OMP_STACKSIZE sets",
                 (inquiry->needed_stack >> 20) + 1);
    return true;
}

void stack_check(Inquiry *inquiry, Span span, Grounds *grounds)
{
    Checker *checker = inquiry->checker;
    gint64 need = need_of(inquiry), spare = STACK_ROOM - checker->thread_bytes - need;
    if (spare >= 0) {
        checker->deepest_stack = MAX(checker->deepest_stack, need);
        if (inquiry->may_guard)
            guard_sized_arrays(inquiry, spare, grounds);
        return;
    }
    const Region *region = inquiry->region;
    Depth own = depth_of(region, span);
    gint64 lacking =
        -spare - (depth_of(region, region->loop ? region->statement->span : region->inside).size - own.size);
    if (lacking <= 0) {
        checker->deepest_stack = MAX(checker->deepest_stack, STACK_ROOM - checker->thread_bytes + lacking);
        return;
    }
    if (ask_at_run_time(inquiry, need, grounds))
        return;
    Reason *reason =
        grounds_doubt(grounds, REASON_THREAD_STACK,
                      "each thread would need %" G_GINT64_FORMAT " MB of stack, and may have only 2",
                      ((STACK_ROOM + lacking) >> 20) + 2);
    reason_at(reason, region->statement->definition, span.begin, "here");
}
