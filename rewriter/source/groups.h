/* The #if groups of a file, and the conditions under which their branches are taken. */
#ifndef CUTASK_SOURCE_GROUPS_H
#define CUTASK_SOURCE_GROUPS_H

#include "source/preprocessed.h"

typedef struct {
    const Word *directive; /* its name */
    Span body;
    bool is_taken;
} Branch;

/* From #if to #endif, where the #if itself is not skipped. */
typedef struct {
    View *view;
    Span span;
    GPtrArray *branches;
} Group;

const Word *directive_end(const Word *word);
const GPtrArray *groups_of(View *view);
/* As in `#ifndef X`, `#define X` and nothing more in that line. */
bool group_is_guard(const Group *group);
/* The first mention of a name in the group, after `after` if that is not NULL. */
const Word *group_next_mention(const Group *group, const char *name, const Word *after);
/* Group: those that hold a #define of the name, other than a header's guard. */
const GPtrArray *groups_defining(View *view, const char *name);
/* Whether a later #define or #undef, in the unit or in this file, may change what the name means. */
bool macro_changes_later(const View *view, size_t offset, const char *name);
/* Returns whether it names a macro that a user can set. */
bool group_look_at_names(const Group *group, const Branch *branch, Setting *setting);
void group_add_setting(const Group *group, GPtrArray *settings);
/* Not by an #if inside it, which is a group of its own. */
bool group_skips(const Group *group, const Word *word);
/* The first mention of a name in what a group skips, from `after` on if that is not NULL. */
const Word *group_skipped_word(const Group *group, const char *name, const Word *after);

#endif
