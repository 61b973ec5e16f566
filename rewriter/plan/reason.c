#include "plan/reason.h"

static const ReasonKind kinds[] = {
#define REASON(name, code, summary, advice) {code, summary, advice},
#include "plan/reasons.def"
#undef REASON
};

const ReasonKind *reason_kind(ReasonCode code)
{
    return &kinds[code];
}
