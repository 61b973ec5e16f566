#include "report/advice.h"

/* These replace the catalogue's advice, which speaks of no variable, and mostly of a loop. The second is for
 * calls and statements, which have no counter. "@" stands for the variable, and NULL for the catalogue's. */
static const struct {
    const char *for_loop, *for_tasks;
} EDITS[REASON_COUNT] = {
    [REASON_CARRIED_VALUE] =
        {"Compute @ from the loop counter alone, or move its recurrence into a loop of its own.",
         "Let each call return its part of @, and combine the parts after the calls."},
    [REASON_CARRIED_STORAGE] = {"Write @ to a second array, or declare it inside the loop if it is scratch.",
                                "Give each call a copy of @, or a part of it that no other call uses."},
    [REASON_FALSE_REDUCTION] =
        {"Store each iteration's term of @ in an array, and combine the terms in a second "
         "loop.",
         "Let each call return its term of @, and combine the terms after the calls."},
    [REASON_SHARED_GENERATOR] = {"Give each iteration its own @, with a seed made from the loop counter.",
                                 "Pass each call its own @, with a seed made from its arguments."},
    [REASON_HIDDEN_STATE] = {NULL,
                             "Use its reentrant form, such as rand_r or strtok_r, and pass each call a state "
                             "of its own."},
    [REASON_INPUT_OUTPUT] = {NULL, "Store the results, and print them after the calls."},
    [REASON_EARLY_EXIT] = {NULL, "Make all of the calls first, and test their results afterwards."},
    [REASON_DATA_SUBSCRIPT] = {"If no two iterations ever use the same element of @, use --assume.",
                               "If no two calls ever use the same element of @, use --assume."},
    [REASON_UNPROVED_SUBSCRIPT] = {"If no two iterations ever meet in @, use --assume.",
                                   "If no two calls ever meet in @, use --assume."},
    [REASON_MAY_OVERLAP] = {"If @ never overlaps the other, declare both restrict, or use --assume.",
                            "If @ never overlaps the other, declare both restrict, or use --assume."},
    [REASON_SCRATCH_EXTENT] = {"Initialize all of @ at the start of each iteration.",
                               "Initialize all of @ at the start of each call."},
    [REASON_LAST_VALUE] = {"Give the code after the loop other storage than @.",
                           "Give the code after the calls other storage than @."},
    [REASON_NO_PRIVATE_COPY] = {"Declare @ inside the loop, or pass it as an argument.",
                                "Declare @ inside the function that uses it, or pass it as an argument."},
};

const char *advice_for(Arena *arena, const Reason *reason, SuggestionKind kind)
{
    bool is_loop = kind == KIND_LOOP || kind == KIND_PIPELINE;
    const char *edit = is_loop ? EDITS[reason->code].for_loop : EDITS[reason->code].for_tasks;
    if (!edit || (is_loop && !reason->variable))
        return reason_kind(reason->code)->advice;
    GString *text = g_string_append(arena_text(arena), edit);
    g_string_replace(text, "@",
                     reason->variable ? arena_printf(arena, "`%s'", reason->variable) : "that storage", 1);
    return text->str;
}
