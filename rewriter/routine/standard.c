#include "routine/standard.h"

#include "base/each.h"

static const struct {
    Family family;
    const char *names;
} classes[] = {
#define CLASSES(family, names) {FAMILY_##family, names},
#define ROW(...)
#include "routine/standard.def"
#undef CLASSES
#undef ROW
};

static const StandardRow rows[] = {
#define CLASSES(...)
#define ROW(family, names, action, uses) {FAMILY_##family, names, ACTION_##action, uses},
#include "routine/standard.def"
};

/* The size of a string that shares its characters with no other. */
enum { SIZE_OF_STRING = 32 };

static bool lists(const char *names, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = length ? strstr(names, name) : NULL; at; at = strstr(at + 1, name))
        if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

/* Another allocator may keep state of its own, or hand out storage that has another name. */
static bool has_plain_allocator(const Shape *shape)
{
    const Shape *last = shape->arguments->len ? shape->arguments->pdata[shape->arguments->len - 1] : NULL;
    return last && g_strcmp0(last->standard, "allocator") == 0;
}

bool standard_owns(Family family)
{
    return family >= FAMILY_VECTOR && family <= FAMILY_NODES;
}

bool standard_is_pictured(Family family)
{
    return family == FAMILY_DEQUE || family == FAMILY_NODES || family == FAMILY_SHARED;
}

Family standard_family(const Shape *shape)
{
    if (!shape || !shape->standard)
        return FAMILY_NONE;
    Family family = FAMILY_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(classes) && family == FAMILY_OTHER; i++)
        if (lists(classes[i].names, shape->standard))
            family = classes[i].family;
    if ((standard_owns(family) && !(shape->element && has_plain_allocator(shape))) ||
        (family == FAMILY_STRING && shape->size != SIZE_OF_STRING))
        return FAMILY_OTHER;
    return family;
}

static const StandardRow *find_row(Family family, const char *name)
{
    const StandardRow *other = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i].family == family && lists(rows[i].names, name))
            return &rows[i];
        else if (rows[i].family == family && strcmp(rows[i].names, "*") == 0)
            other = &rows[i];
    return other;
}

static const Shape *parameter(const Prototype *prototype, guint index)
{
    return index < prototype->parameters->len ? prototype->parameters->pdata[index] : NULL;
}

static const Shape *referred(const Shape *shape)
{
    return shape && shape_is_pointer(shape) ? shape->target : shape;
}

static const char *member_name(const Prototype *prototype)
{
    const Shape *source = parameter(prototype, 1);
    if (prototype->is_constructor || prototype->is_destructor)
        return prototype->is_constructor ? "constructor" : "destructor";
    return strcmp(prototype->name, "operator=") == 0 && source && source->kind == SHAPE_RVALUE
               ? "move="
               : prototype->name;
}

/* An algorithm of std::ranges is the call operator of a class such as __sort_fn. */
char *standard_algorithm_name(const Prototype *prototype)
{
    if (!prototype->owner)
        return g_strdup(prototype->name);
    const char *name = prototype->owner->standard;
    if (!name || strcmp(prototype->name, "operator()") != 0 || !g_str_has_prefix(name, "__") ||
        !g_str_has_suffix(name, "_fn") || strlen(name) <= strlen("___fn"))
        return NULL;
    return g_strndup(name + strlen("__"), strlen(name) - strlen("___fn"));
}

static const StandardRow *row_of_algorithm(const Prototype *prototype)
{
    g_autofree char *name = standard_algorithm_name(prototype);
    return name ? find_row(FAMILY_FREE, name) : NULL;
}

bool standard_folds(const Stmt *call)
{
    const Prototype *prototype = call->prototype;
    const StandardRow *row = prototype && prototype->is_standard ? row_of_algorithm(prototype) : NULL;
    return row && row->uses & USE_FOLDS;
}

static const StandardRow *row_by_name(const Prototype *prototype)
{
    Family family = standard_family(prototype->owner);
    if (prototype->is_method)
        return family == FAMILY_OTHER ? row_of_algorithm(prototype)
                                      : find_row(family, member_name(prototype));
    EACH (Shape, each, prototype->parameters)
        if (each->kind == SHAPE_REFERENCE && standard_family(each->target) == FAMILY_CURSOR &&
            g_str_has_prefix(prototype->name, "operator"))
            return find_row(FAMILY_CURSOR, prototype->name);
    return prototype->owner ? NULL : find_row(FAMILY_FREE, prototype->name);
}

static bool meets_conditions(const StandardRow *row, const Prototype *prototype)
{
    bool has_deque = false, has_owner = false;
    EACH (Shape, each, prototype->parameters) {
        Family family = standard_family(referred(each));
        has_deque |= g_strcmp0(each->standard, "_Deque_iterator") == 0;
        has_owner |= standard_owns(family) || family == FAMILY_STREAM || family == FAMILY_STRING_STREAM;
    }
    return (!(row->uses & USE_IF_CODE) || prototype->owner->element->runs_code) &&
           (!(row->uses & USE_IF_DEQUE) || has_deque) && (!(row->uses & USE_IF_OWNER) || has_owner);
}

/* A shared pointer that is made from a weak one tells whether others still own the object. */
static bool locks(const Prototype *prototype)
{
    const Shape *source = referred(parameter(prototype, 1));
    return prototype->is_constructor && standard_family(source) == FAMILY_SHARED &&
           standard_family(prototype->owner) == FAMILY_SHARED && strstr(source->standard, "weak") &&
           !strstr(prototype->owner->standard, "weak");
}

const StandardRow *standard_row(const Stmt *call)
{
    const Prototype *prototype = call->prototype;
    if (!prototype || !prototype->is_standard || prototype->is_virtual ||
        (int)prototype->parameters->len != call->operand_count)
        return NULL;
    const StandardRow *row = locks(prototype) ? find_row(FAMILY_SHARED, "lock") : row_by_name(prototype);
    return row && row->action != ACTION_INLINE && meets_conditions(row, prototype) ? row : NULL;
}

bool standard_is_helper(const Prototype *prototype)
{
    if (!prototype->is_standard)
        return false;
    Family family = standard_family(prototype->owner ? prototype->owner : referred(parameter(prototype, 0)));
    return family == FAMILY_HELPER || family == FAMILY_STRING ||
           g_str_has_prefix(prototype->name, "_Rb_tree_") ||
           standard_family(prototype->result) == FAMILY_STRING;
}

static bool is_storage(const Step *step)
{
    return step->field && lists("_M_start _M_finish _M_end_of_storage", step->field);
}

bool standard_names_storage(const Reference *reference)
{
    for (int i = 0; reference && i < reference->step_count; i++)
        if (is_storage(&reference->steps[i]))
            return true;
    return false;
}

const Reference *standard_storage_of(const Node *access)
{
    const Node *at = access;
    while (!standard_names_storage(at->reference) && (at == access || at->op == OP_COPY))
        at = at->in[0];
    return (at == access || at->op == OP_COPY) ? at->reference : NULL;
}

gint64 standard_place_in_owner(const Node *load)
{
    const Reference *reference = standard_storage_of(load);
    gint64 place = 0;
    bool is_inside = false;
    for (int i = 0; reference && i < reference->step_count; i++) {
        is_inside |= is_storage(&reference->steps[i]);
        place += is_inside ? reference->steps[i].offset : 0;
    }
    return place;
}
