#include "runtime/units.h"

#include "runtime/memory.h"

Unit *units;

Unit *unit_add(const char *records, const StaticInfo *statics)
{
    static Unit **end = &units;
    static unsigned count;
    Unit *unit = memory_alloc(sizeof *unit);
    if (!unit)
        return NULL;
    *unit = (Unit){.index = count++, .records = records, .statics = statics};
    *end = unit;
    end = &unit->next;
    return unit;
}

uint32_t head_word(const FunctionHead *head, size_t offset)
{
    uint32_t word;
    for (size_t i = 0; i < sizeof word; i++)
        ((char *)&word)[i] = head->info[offset + i];
    return word;
}

/* The tables are copied, since dlclose may take them away before the profile is written. */
static Function *function_new(const FunctionHead *head)
{
    static unsigned count;
    const FunctionInfo *info = memory_copy(head->info, head_word(head, offsetof(FunctionInfo, size)));
    Function *function = memory_alloc(sizeof *function);
    if (++count >> FUNCTION_BITS)
        runtime_fail(FAULT_LIMIT);
    if (!info || !function || runtime.fault)
        return NULL;
    function->unit = head->idle->unit;
    function->number = count;
    function->info = info;
    function->bodies = (const BodyInfo *)(info + 1);
    function->sites = (const SiteInfo *)(function->bodies + info->bodies);
    function->calls = (const CallInfo *)(function->sites + info->sites);
    function->loops = (const LoopInfo *)(function->calls + info->calls);
    function->terms = (const int32_t *)(function->loops + info->loops);
    function->names = (const char *)(function->terms + info->terms);
    return function;
}

Function *function_meet(FunctionHead *head)
{
    if (head->identity != UNMET_IDENTITY)
        return (Function *)(uintptr_t)head->identity;
    Function *function = function_new(head);
    if (function) {
        head->identity = (uintptr_t)function;
        head->hub = runtime.hub;
    }
    return function;
}
