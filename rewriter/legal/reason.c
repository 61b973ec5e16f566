#include "legal/reason.h"

static const ReasonKind kinds[] = {
#define REASON(name, code, summary, advice) {code, summary, advice},
#include "legal/reasons.def"
#undef REASON
};

const ReasonKind *reason_kind(ReasonCode code)
{
    return &kinds[code];
}
