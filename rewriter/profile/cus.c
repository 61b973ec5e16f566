#include "profile/cus.h"

#include "profile/unit.h"

static const char *const kind_names[] = {
    [REGION_FUNCTION] = "function", [REGION_LOOP] = "loop", [REGION_BRANCH] = "branch"};

const char *region_kind_name(RegionKind kind)
{
    return kind_names[kind];
}

static gpointer element(const GPtrArray *array, json_int_t index)
{
    return array && index >= 0 && index < array->len ? array->pdata[index] : NULL;
}

/* The elements of `from` at some ascending indices; NULL if they are anything else. */
static GPtrArray *read_elements(Arena *arena, const json_t *indices, const GPtrArray *from)
{
    GPtrArray *elements = arena_list(arena);
    json_int_t previous = -1;
    for (size_t i = 0; i < json_array_size(indices); i++) {
        json_int_t index = json_integer_value(json_array_get(indices, i));
        if (index <= previous || !element(from, index))
            return NULL;
        g_ptr_array_add(elements, element(from, index));
        previous = index;
    }
    return elements;
}

static CodeRegion *read_region(Arena *arena, const Function *function, json_t *record)
{
    CodeRegion *region = ARENA_NEW(arena, CodeRegion);
    const char *kind = NULL;
    json_t *blocks = NULL;
    int parent = 0;
    if (json_unpack(record, "{s:s,s:i,s:i,s:[ii],s:o}", "kind", &kind, "parent", &parent, "instructions",
                    &region->instructions, "lines", &region->first_line, &region->last_line, "blocks",
                    &blocks))
        return NULL;
    while (region->kind < REGION_BRANCH && !g_str_equal(kind, kind_names[region->kind]))
        region->kind++;
    region->id = (int)function->regions->len;
    region->parent = element(function->regions, parent);
    region->depth = region->parent ? region->parent->depth + 1 : 0;
    region->blocks = read_elements(arena, blocks, function->blocks);
    return region->blocks && (region->parent || region->id == 0) ? region : NULL;
}

static Cu *read_cu(Arena *arena, const Function *function, json_t *record)
{
    json_t *stmts = NULL, *lines = NULL, *variables = NULL;
    int root = 0, region = 0;
    if (json_unpack(record, "{s:i,s:i,s:o,s:o,s:o}", "root", &root, "region", &region, "stmts", &stmts,
                    "lines", &lines, "variables", &variables))
        return NULL;
    Cu *cu = ARENA_NEW(arena, Cu);
    *cu = (Cu){.id = (int)function->cus->len,
               .root = element(function->stmts, root),
               .region = element(function->regions, region),
               .stmts = read_elements(arena, stmts, function->stmts),
               .lines =
                   arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref),
               .variables = arena_list(arena)};
    for (size_t i = 0; i < json_array_size(lines); i++) {
        int line = (int)json_integer_value(json_array_get(lines, i));
        g_array_append_val(cu->lines, line);
    }
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const char *name = unit_text(arena, json_array_get(variables, i));
        if (!name)
            return NULL;
        g_ptr_array_add(cu->variables, (gpointer)name);
    }
    return cu->root && cu->region && cu->stmts && g_ptr_array_find(cu->stmts, cu->root, NULL) ? cu : NULL;
}

bool cus_read(Arena *arena, Function *function, const json_t *record)
{
    const json_t *regions = json_object_get(record, "regions"), *cus = json_object_get(record, "cus");
    function->regions = arena_list(arena);
    function->cus = arena_list(arena);
    for (size_t i = 0; i < json_array_size(regions); i++) {
        CodeRegion *region = read_region(arena, function, json_array_get(regions, i));
        if (!region)
            return false;
        g_ptr_array_add(function->regions, region);
    }
    for (size_t i = 0; i < json_array_size(cus); i++) {
        Cu *cu = read_cu(arena, function, json_array_get(cus, i));
        if (!cu)
            return false;
        g_ptr_array_add(function->cus, cu);
    }
    return function->regions->len > 0;
}
