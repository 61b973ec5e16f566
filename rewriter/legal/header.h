/* The header of a counted loop, as OpenMP takes it or as a patch can rewrite it. emit/header.h writes it. */
#ifndef CUTASK_LEGAL_HEADER_H
#define CUTASK_LEGAL_HEADER_H

#include "legal/evidence.h"

typedef enum { RELATION_LESS, RELATION_AT_MOST, RELATION_UNEQUAL } Relation;

/* One side of the condition, as it is before the first iteration. */
typedef struct {
    const Expression *expression; /* NULL for the zero that `while (n)` does not spell */
    int shift;                    /* what the condition adds to it first, as --n does */
} HeaderEnd;

/* How a patch counts the turns of a loop whose header cannot stay. */
typedef struct {
    gint64 step;           /* by which the ends approach each other; 0 where it is known only at run time */
    const char *step_text; /* and then this is it */
    Type distance;         /* holds the distance of the ends, where their own type does not; else no bits */
    int reverse_bits;      /* of an unsigned counter that a "negative" step may lead down past zero; or 0 */
    const Expression *test_effect; /* what the condition does besides, such as n--; or NULL */
    bool has_laps;   /* the counter may step over the end of its type, and the loop then goes on */
    bool seals_body; /* the step cannot simply follow the body, which has a `continue` or hides its names */
} Turns;

/* It lives on the plan's arena. */
typedef struct {
    const Syntax *statement, *body;
    bool canonical; /* it can stay as it is; else the patch counts turns */
    /* The loop goes on while `low` stands in the `relation` to `high`. The start of a canonical one stands in
     * for its counter. */
    bool has_ends; /* false for a range-for, and where a macro hides their text */
    HeaderEnd low, high;
    Relation relation;
    Type compared; /* the type in which they are compared, if it is a number */
    /* Of a canonical one. */
    const Variable *counter; /* NULL for a range-for */
    const Expression *start;
    gint64 stride; /* its size; 0 where it is known only at run time */
    bool rises;
    bool declares_counter;
    bool start_is_plain; /* it is arithmetic on names and numbers, and reads nothing else */
    bool needs_entry;    /* OpenMP counts rightly only where there is an iteration, so that is tested first */
    /* Of a range-for. OpenMP takes no init-statement, and each thread may evaluate the range by itself. */
    Span preamble;    /* its init-statement, with the semicolon; or empty */
    bool names_range; /* the range is evaluated once, before the threads start */
    /* Of one whose iterators are gathered first: see legal/gather.h. */
    bool gathers;
    const Variable *iterator; /* NULL for a range-for */
    bool keeps_step;          /* the step does more than move the iterator */
    /* Of another. */
    Turns turns;
} Header;

/* NULL, with the reason in `grounds`, unless the number of iterations is known at the start and only the
 * condition ends the loop. Under `may_stay` false it is never canonical. */
Header *header_of(Checker *checker, Region *region, bool may_stay, Grounds *grounds);

/* Whether it counts a variable, and its text can be moved as it is. Takes NULL. */
bool header_is_plain(const Header *header);
/* The init-statement of a range-for, as in Header. */
Span header_preamble(const Syntax *statement);
/* The variable of that name which outlives a pass, and which the region writes; or NULL. */
const Variable *header_written_variable(const Region *region, const char *name);
/* Whether a declaration in the body gives another meaning, at `offset`, to a name of the expression. */
bool header_hides(const Header *header, const Expression *expression, size_t offset);
/* Whether the expression names the variable, or any with its name. */
bool header_mentions(const Expression *expression, const Variable *variable);

#endif
