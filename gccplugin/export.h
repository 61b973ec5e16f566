/* A unit's static facts as JSON Lines, which rewriter/profile/unit.c reads. */
#ifndef CUTASK_GCCPLUGIN_EXPORT_H
#define CUTASK_GCCPLUGIN_EXPORT_H

#include "loops.h"

/* The numbers by which the profile names the parts of a function. */
struct FunctionIndex {
    int id;                          /* in the unit */
    std::vector<basic_block> blocks; /* the entry, the exit, then the others */
    std::vector<gimple *> stmts;     /* without labels, hints and virtual PHIs; gimple_uid is the index + 1 */
    std::vector<SourceLoop> loops;
};

/* For a build in a copy of the tree that lies under `prefix`: the profile names the originals. */
void export_strip_paths(const std::string &prefix);

/* Records `cfun`, which must not be instrumented yet. */
FunctionIndex export_function(const std::vector<SourceLoop> &loops);
/* Records `cfun` as a function of unknown effects, and returns its number. */
int export_opaque_function();

/* Adds a record after those so far, and releases it. */
void export_record(json_t *record);
/* [file, line, column], or NULL. */
json_t *export_place(location_t place);
/* Any bytes as a JSON string: each byte is the code point of its value. */
json_t *export_text(const std::string &bytes);

/* Whether a type is one of the standard strings. */
bool export_is_string(tree type);

/* All records of the unit, its own first. */
std::string export_unit();

/* ---- Between the export's own files ---- */

json_t *export_type(tree type);
json_t *export_variable(tree decl);
/* That of what an alias stands for, such as the one body of a C++ constructor. */
json_t *export_symbol(tree decl);
/* The other names by which other units may call a function. */
json_t *export_aliases(tree function);
/* The index of a variable of static storage in the unit. */
int export_global(tree decl);

std::string export_digest(const std::string &bytes);

void export_note_casts(gimple *stmt);
/* The members that hold a function, and that a cast of their struct gives another name. */
json_t *export_cast_members();

/* The index of a C++ type in the unit. */
int export_shape(tree type);
/* The index of a C++ call's prototype, or NULL. */
json_t *export_prototype(const gcall *call);
/* Adds all of those to the unit's record, with its virtual tables. */
void export_shapes(json_t *unit);

/* The variables of the function that is being recorded. */
struct Locals {
    std::map<tree, int> index;
    std::map<tree, tree> arrays; /* the pointer behind each variable-length array, to that array */
    std::map<tree, tree> values; /* each of GCC's temporaries, to its SSA name */
    json_t *list;
};
int export_local(Locals &locals, tree decl);
json_t *export_operand(Locals &locals, tree operand);

#endif
