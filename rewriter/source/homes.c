/* Where the text of a function lies, also in a file that cannot be edited. */
#include "source/preprocessed.h"

Home *home_of(Sources *sources, const Function *function)
{
    Home *home = NULL;
    if (!function->place.file || function->place.file->system)
        return NULL;
    Parsed *parsed = parsed_unit(sources, function->unit);
    if (g_hash_table_lookup_extended(parsed->homes, function, NULL, (void **)&home))
        return home;
    const Candidate *candidate = parsed->tree ? parsed_candidate(parsed, function) : NULL;
    CXFile handle = NULL;
    if (candidate)
        location_offset(cursor_start(candidate->body), &handle);
    if (handle) {
        View *view = parsed_view(parsed, handle);
        view_load(view);
        home = ARENA_NEW(parsed->arena, Home);
        *home = (Home){parsed, candidate, view, view_span(view, candidate->cursor), NULL, NULL, NULL};
    }
    home = home && home->span.begin != NOWHERE ? home : NULL;
    g_hash_table_insert(parsed->homes, (void *)function, home);
    return home;
}

size_t home_offset(const Home *home, Place place)
{
    const File *file = home->view->file;
    if (!place.file || !place.column || !g_str_equal(place.file->path, file->public.path))
        return NOWHERE;
    return file_line_start(file, (guint)place.line - 1) + (size_t)place.column - 1;
}

size_t source_offset(Sources *sources, const Function *function, Place place)
{
    const Home *home = home_of(sources, function);
    if (!home || !home->view->renumbered)
        return home ? home_offset(home, place) : NOWHERE;
    const Definition *definition = source_definition(sources, function, NULL);
    return definition ? body_offset(body_of(definition), place) : NOWHERE;
}
