#include "legal/grounds.h"

#include "base/each.h"
#include "profile/profile.h"

/* More reasons than this tell a reader nothing new. One that blocks always gets in. */
enum { MOST_REASONS = 12 };

Grounds *grounds_new(Arena *arena)
{
    Grounds *grounds = ARENA_NEW(arena, Grounds);
    *grounds =
        (Grounds){arena, arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena), false};
    return grounds;
}

void grounds_add(Grounds *grounds, Reason *reason)
{
    EACH (Reason, known, grounds->reasons)
        if (known->blocks == reason->blocks && strcmp(known->message, reason->message) == 0)
            return;
    if (grounds->reasons->len < MOST_REASONS || (reason->blocks && !grounds_are_blocked(grounds)))
        g_ptr_array_add(grounds->reasons, reason);
}

static char *G_GNUC_PRINTF(2, 0) format_text(Grounds *grounds, const char *format, va_list arguments)
{
    return arena_keep(grounds->arena, g_strdup_vprintf(format, arguments), g_free);
}

static Reason *new_reason(Grounds *grounds, ReasonCode code, bool blocks, const char *message)
{
    Reason *reason = ARENA_NEW(grounds->arena, Reason);
    *reason = (Reason){.code = code, .blocks = blocks, .message = message};
    grounds_add(grounds, reason);
    return reason;
}

Reason *grounds_block(Grounds *grounds, ReasonCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text(grounds, format, arguments);
    va_end(arguments);
    return new_reason(grounds, code, true, message);
}

Reason *grounds_doubt(Grounds *grounds, ReasonCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text(grounds, format, arguments);
    va_end(arguments);
    return new_reason(grounds, code, false, message);
}

Reason *grounds_block_at_limit(Grounds *grounds, Limit passed, const char *subject)
{
    g_autofree char *text = limit_describe(passed);
    return grounds_block(grounds, REASON_TOO_LARGE, "%s is past the limit of %s", subject, text);
}

static void add_text(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, (char *)text);
}

void grounds_guard(Grounds *grounds, const Guard *guard)
{
    EACH (Guard, known, grounds->guards)
        if (known == guard || guard_equal(known, guard))
            return;
    g_ptr_array_add(grounds->guards, (Guard *)guard);
}

void grounds_assume(Grounds *grounds, AssumptionKind kind, const char *first, const char *second)
{
    assumption_add(grounds->assumptions, assumption_new(grounds->arena, kind, first, second));
}

void grounds_note(Grounds *grounds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_text(grounds->notes, format_text(grounds, format, arguments));
    va_end(arguments);
}

void grounds_merge(Grounds *grounds, const Grounds *from)
{
    EACH (Reason, reason, from->reasons)
        grounds_add(grounds, reason);
    EACH (Guard, guard, from->guards)
        grounds_guard(grounds, guard);
    EACH (Assumption, assumption, from->assumptions)
        assumption_add(grounds->assumptions, assumption);
    EACH (char, note, from->notes)
        add_text(grounds->notes, note);
    grounds->reorders_fp |= from->reorders_fp;
}

bool grounds_are_blocked(const Grounds *grounds)
{
    EACH (Reason, reason, grounds->reasons)
        if (reason->blocks)
            return true;
    return false;
}

void reason_at(Reason *reason, const Definition *definition, size_t offset, const char *label)
{
    reason->ends[0] = (ReasonEnd){source_place(definition, offset), NULL, label};
}

const char *grounds_where(Grounds *grounds, const Definition *definition, size_t offset)
{
    return place_text(grounds->arena, source_place(definition, offset));
}
