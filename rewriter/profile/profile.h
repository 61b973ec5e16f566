/* Reads the files that profiled runs leave, and merges them into one Program. */
#ifndef CUTASK_PROFILE_PROFILE_H
#define CUTASK_PROFILE_PROFILE_H

#include "profile/model.h"

/* Merges every run in a folder, such as .cutask/runs. Refuses a missing or damaged profile by name. */
Program *profile_load(const char *folder, GError **error);
void profile_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, profile_free)

/* Fails, naming the file, if one of the user's sources changed since it was compiled. */
bool profile_check_fresh(const Program *program, GError **error);

/* "file:line", owned by `arena`. */
const char *place_text(Arena *arena, Place place);

/* The site itself, or the nearest call on its path that lies outside the system's headers. */
Site site_of_user(Site site);

/* Sorts an array of Function, the most work first. */
int functions_by_work(gconstpointer a, gconstpointer b);

/* Whether `inner`, which may be NULL, is `outer` or lies in it. */
bool loop_holds(const Loop *outer, const Loop *inner);
/* Whether a call of the same function lies on its path. */
bool context_is_nested(const Context *context);
/* The part of the program's work that this is, from 0 to 1. */
double program_share(const Program *program, double work);
/* For sorting: the heaviest comes first. */
int functions_by_own_work(gconstpointer a, gconstpointer b);
/* A line that names the user's functions which ran on other threads, and were not profiled there; or NULL. */
const char *program_threads_note(Arena *arena, const Program *program);
/* A line that says what a run covered which was stopped at its limit; or NULL. */
const char *program_stop_note(Arena *arena, const Program *program);

#endif
