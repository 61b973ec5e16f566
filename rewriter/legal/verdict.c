#include "legal/verdict.h"

#include "base/each.h"
#include "profile/profile.h"

/* More reasons than this tell a reader nothing new. One that blocks always gets in. */
enum { MOST_REASONS = 12 };

Verdict *verdict_new(Arena *arena)
{
    Verdict *verdict = ARENA_NEW(arena, Verdict);
    *verdict =
        (Verdict){arena, arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena), false};
    return verdict;
}

void verdict_add(Verdict *verdict, Reason *reason)
{
    EACH (Reason, known, verdict->reasons)
        if (known->blocks == reason->blocks && strcmp(known->message, reason->message) == 0)
            return;
    if (verdict->reasons->len < MOST_REASONS || (reason->blocks && !verdict_is_blocked(verdict)))
        g_ptr_array_add(verdict->reasons, reason);
}

static char *G_GNUC_PRINTF(2, 0) format_text(Verdict *verdict, const char *format, va_list arguments)
{
    return arena_keep(verdict->arena, g_strdup_vprintf(format, arguments), g_free);
}

static Reason *new_reason(Verdict *verdict, ReasonCode code, bool blocks, const char *message)
{
    Reason *reason = ARENA_NEW(verdict->arena, Reason);
    *reason = (Reason){.code = code, .blocks = blocks, .message = message};
    verdict_add(verdict, reason);
    return reason;
}

Reason *verdict_block(Verdict *verdict, ReasonCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text(verdict, format, arguments);
    va_end(arguments);
    return new_reason(verdict, code, true, message);
}

Reason *verdict_doubt(Verdict *verdict, ReasonCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text(verdict, format, arguments);
    va_end(arguments);
    return new_reason(verdict, code, false, message);
}

static void add_text(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, (char *)text);
}

void verdict_guard(Verdict *verdict, const char *condition)
{
    add_text(verdict->guards, arena_strdup(verdict->arena, condition));
}

void verdict_assume(Verdict *verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_text(verdict->assumptions, format_text(verdict, format, arguments));
    va_end(arguments);
}

void verdict_note(Verdict *verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_text(verdict->notes, format_text(verdict, format, arguments));
    va_end(arguments);
}

void verdict_merge(Verdict *verdict, const Verdict *from)
{
    EACH (Reason, reason, from->reasons)
        verdict_add(verdict, reason);
    EACH (char, guard, from->guards)
        add_text(verdict->guards, guard);
    EACH (char, assumption, from->assumptions)
        add_text(verdict->assumptions, assumption);
    EACH (char, note, from->notes)
        add_text(verdict->notes, note);
    verdict->reorders_fp |= from->reorders_fp;
}

bool verdict_is_blocked(const Verdict *verdict)
{
    EACH (Reason, reason, verdict->reasons)
        if (reason->blocks)
            return true;
    return false;
}

Evidence verdict_evidence(const Verdict *verdict)
{
    if (verdict->reasons->len)
        return EVIDENCE_DOUBTFUL;
    if (verdict->assumptions->len)
        return EVIDENCE_OBSERVED;
    return verdict->guards->len ? EVIDENCE_GUARDED : EVIDENCE_PROVED;
}

void reason_at(Reason *reason, const Definition *definition, size_t offset, const char *label)
{
    reason->ends[0] = (ReasonEnd){source_place(definition, offset), NULL, label};
}

const char *verdict_where(Verdict *verdict, const Definition *definition, size_t offset)
{
    return place_text(verdict->arena, source_place(definition, offset));
}
