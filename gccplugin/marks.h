/* A mark stands for a probe while GCC inlines and simplifies a function:
 *
 *     marking.cc     places the marks, right after the function is recorded
 *     inlining.cc    chooses what GCC inlines, and joins the marks that come with it to the caller's
 *     confined.cc    drops the marks of locals whose every use the code shows
 *     instrument.cc  turns the rest into probes
 *
 * A mark is an empty volatile asm, which keeps its order with the other marks and hides no memory from GCC.
 * Its operands are its number, the token of the entry that it follows, and the values that its probe needs.
 */
#ifndef CUTASK_GCCPLUGIN_MARKS_H
#define CUTASK_GCCPLUGIN_MARKS_H

#include "code.h"

#include "common/probes.h"

enum MarkKind {
    MARK_ENTER, /* defines the token */
    MARK_RETURN,
    MARK_COUNT,
    MARK_ENTER_LOOP,
    MARK_ITERATE,
    MARK_ACCESS, /* with the address and the size */
    MARK_CALL,   /* before one that may return other than once */
    MARK_BEFORE, /* a library call, with its arguments */
    MARK_AFTER,  /* with its result and its arguments */
    MARK_ESCAPE, /* with a pointer that is stored, or becomes a number. It gets no probe */
};

/* What a mark says, in the numbers of its function's record. Loops count from 1, and 0 is none. */
struct Note {
    MarkKind kind;
    uint32_t stmt;
    uint32_t loop;  /* the innermost around it */
    uint32_t index; /* of a counter, or of the loop that is entered */
    /* Of an access. */
    SiteMode mode;
    uint32_t size; /* 0 if only the run can tell */
    unsigned plane;
    bool is_volatile;
    alias_set_type alias_set;
    /* Of a call. */
    bool has_slot, flushes, watches_errno;
    std::string name; /* of a library function, or of a variable that is born */
};

/* A function as it was recorded. */
struct Original {
    unsigned function; /* its DECL_UID */
    uint32_t id, counters;
    std::vector<uint32_t> outer_loops; /* for each loop, the one around it */
    std::vector<int32_t> terms;        /* as in FunctionInfo */
    bool is_brief;                     /* no call of it is long enough to be worth a second thread */
};

/* One copy of an original's code: the function itself, or an inlined call. */
struct Body {
    Original *original;
    Body *caller;
    const Note *call;
    /* Where a dependence may be missing, since a write lost its mark. */
    bool is_partial;
    std::set<uint32_t> partial_loops;
};

struct Mark {
    gasm *stmt;
    const Note *note;
    Body *body;
    /* As the tables of the compiled function number them. */
    uint32_t loop;
    uint32_t slot; /* the index of its counter, site, call or loop */
};

/* Notes and bodies last as long as the unit. */
Body *body_new(const Body &body);

/* Adds the entry of a body, and returns its token. */
tree mark_entry(Code &code, Body *body);
void mark_add(Code &code, tree token, Body *body, const Note &note, const std::vector<tree> &values = {});

/* False if the statement is no mark. */
bool mark_read(gimple *stmt, Mark &mark);
/* Those of `cfun`, block by block and in each block's order. */
std::vector<Mark> marks_list();

tree mark_token(const Mark &mark);
tree mark_value(const Mark &mark, size_t index);
size_t mark_value_count(const Mark &mark);

void mark_move(const Mark &mark, tree token, Body *body);
void mark_remove(const Mark &mark);

#endif
