/* Why a region is blocked or doubtful. reasons.def is the catalogue. */
#ifndef CUTASK_LEGAL_REASON_H
#define CUTASK_LEGAL_REASON_H

#include "profile/model.h"

typedef enum {
#define REASON(name, code, summary, advice) REASON_##name,
#include "legal/reasons.def"
#undef REASON
    REASON_COUNT
} ReasonCode;

typedef struct {
    const char *code, *summary, *advice;
} ReasonKind;

const ReasonKind *reason_kind(ReasonCode code);

/* One end of an obstacle. */
typedef struct {
    Place place;       /* no file where there is no such end */
    GPtrArray *calls;  /* Stmt: the calls that lead there from the region, outermost first; or NULL */
    const char *label; /* such as "written here" */
} ReasonEnd;

typedef struct {
    ReasonCode code;
    bool blocks;          /* false for a doubt, which --assume overrides */
    const char *message;  /* one sentence with the variable and the lines */
    const char *variable; /* or NULL */
    ReasonEnd ends[2];
    const Dependence *dependence; /* where a run saw it; or NULL */
    Place untested;               /* code that no run reached, and that a further --run should; or no file */
} Reason;

#endif
