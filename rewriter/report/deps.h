/* The program's dependences as a user reads them: one for each pair of lines, whatever the call paths. */
#ifndef CUTASK_REPORT_DEPS_H
#define CUTASK_REPORT_DEPS_H

#include "report/report.h"

typedef struct {
    const Stmt *stmt; /* NULL for the unnamed source of a WAR */
    const Stmt *via;  /* the call in the carrying loop that leads there; or NULL */
} DepEnd;

typedef struct {
    DependenceKind kind;
    DepEnd source, sink;
    const Loop *loop; /* that carries it, or NULL */
    const char *data;
    bool scalar; /* read from the code, and not seen by a run */
} Dep;

/* Dep, by the place of the sink: those of the runs, and the scalars that loops carry. */
GPtrArray *deps_list(const Report *report);

/* "RAW", "WAR" or "WAW". */
const char *deps_kind_name(DependenceKind kind);
/* No file for an end without a statement. */
Place deps_place(const Stmt *stmt);

#endif
