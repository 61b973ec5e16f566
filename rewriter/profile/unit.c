#include "base/file.h"
#include "profile/unit_private.h"

#include "base/each.h"
#include "profile/slots.h"

Linker *linker_new(Program *program)
{
    Linker *linker = g_new0(Linker, 1);
    Arena *arena = program->arena;
    linker->program = program;
    linker->arena = arena;
    linker->files = g_hash_table_new(g_str_hash, g_str_equal);
    linker->globals = g_hash_table_new(g_str_hash, g_str_equal);
    linker->functions = g_hash_table_new(g_str_hash, g_str_equal);
    linker->owners = g_hash_table_new(NULL, NULL);
    linker->digests = g_hash_table_new(NULL, NULL);
    linker->ambiguous = g_hash_table_new(g_str_hash, g_str_equal);
    linker->mentions = g_ptr_array_new_with_free_func(g_free);
    program->units = arena_list(arena);
    program->files = arena_list(arena);
    program->globals = arena_list(arena);
    program->functions = arena_list(arena);
    program->taken = arena_list(arena);
    program->initial_functions = arena_list(arena);
    program->cast_members = arena_list(arena);
    program->methods = arena_list(arena);
    program->signatures =
        arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    return linker;
}

void linker_free(Linker *linker)
{
    g_hash_table_unref(linker->files);
    g_hash_table_unref(linker->globals);
    g_hash_table_unref(linker->functions);
    g_hash_table_unref(linker->owners);
    g_hash_table_unref(linker->digests);
    g_hash_table_unref(linker->ambiguous);
    g_ptr_array_unref(linker->mentions);
    g_free(linker);
}

bool linker_is_damaged(const Linker *linker)
{
    return linker->damaged;
}

const char *linker_key(Linker *linker, const Unit *unit, const char *symbol)
{
    return unit ? arena_printf(linker->arena, "%s %s", unit->id, symbol) : symbol;
}

void linker_mention(Linker *linker, Operand *operand, Stmt *call)
{
    Mention mention = {operand, linker->unit, call};
    g_ptr_array_add(linker->mentions, g_memdup2(&mention, sizeof mention));
}

const char *unit_text(Arena *arena, const json_t *text)
{
    char *bytes = arena_strdup(arena, json_string_value(text)), *to = bytes;
    if (!bytes)
        return NULL;
    for (const char *from = json_string_value(text); *from; from = g_utf8_next_char(from))
        *to++ = (char)g_utf8_get_char(from);
    *to = '\0';
    return bytes;
}

const char *unit_required_text(Linker *linker, const json_t *object, const char *key)
{
    const char *text = unit_text(linker->arena, json_object_get(object, key));
    linker->damaged |= !text;
    return text ? text : "";
}

bool unit_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

gint64 unit_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

void *unit_element(Linker *linker, const GPtrArray *list, const json_t *index)
{
    json_int_t at = json_integer_value(index);
    if (json_is_integer(index) && at >= 0 && at < list->len)
        return list->pdata[at];
    linker->damaged = true;
    return NULL;
}

Place unit_place(Linker *linker, const json_t *place)
{
    if (!place)
        return (Place){0};
    return (Place){unit_element(linker, linker->unit->files, json_array_get(place, 0)),
                   (int)json_integer_value(json_array_get(place, 1)),
                   (int)json_integer_value(json_array_get(place, 2))};
}

Type unit_type(Linker *linker, const json_t *type)
{
    static const char letters[] = "oiufpa"; /* in the order of TypeKind */
    const char *text = json_string_value(type), *letter = text && *text ? strchr(letters, *text) : NULL;
    if (!letter) {
        linker->damaged = true;
        return (Type){0};
    }
    gint64 bits = *text == 'p' ? 64 : g_ascii_strtoll(text + 1, NULL, 10);
    return (Type){(TypeKind)(letter - letters), (int)CLAMP(bits, 0, 128)};
}

Variable *unit_variable(Linker *linker, const json_t *record)
{
    Variable *variable = ARENA_NEW(linker->arena, Variable);
    *variable = (Variable){
        .name = unit_text(linker->arena, json_object_get(record, "name")),
        .place = unit_place(linker, json_object_get(record, "at")),
        .type = unit_type(linker, json_object_get(record, "type")),
        .size = unit_number(record, "size"),
        .element_size = unit_number(record, "element"),
        .rank = (int)CLAMP(unit_number(record, "rank"), 0, 64),
        .is_public = unit_flag(record, "public"),
        .is_defined = unit_flag(record, "defined"),
        .is_const = unit_flag(record, "const"),
        .is_volatile = unit_flag(record, "volatile"),
        .is_restrict = unit_flag(record, "restrict"),
        .is_enum = unit_flag(record, "enum"),
        .is_reference = unit_flag(record, "reference"),
        .is_thread_local = unit_flag(record, "thread_local"),
        .is_class = unit_flag(record, "class"),
        .is_vla = unit_flag(record, "vla"),
        .shape = unit_shape(linker, json_object_get(record, "shape")),
    };
    return variable;
}

static const char *display_name(Arena *arena, const char *path)
{
    g_autofree char *here = file_real_path(".");
    return arena_strdup(arena, file_shown(here, path));
}

static ProgramFile *read_file(Linker *linker, const json_t *record)
{
    const char *path = unit_required_text(linker, record, "path"),
               *md5 = unit_required_text(linker, record, "md5");
    /* Two versions of one file stay two, so that the older is found stale. */
    const char *key = arena_printf(linker->arena, "%s %s", md5, path);
    ProgramFile *file = g_hash_table_lookup(linker->files, key);
    if (file)
        return file;
    file = ARENA_NEW(linker->arena, ProgramFile);
    *file = (ProgramFile){path, display_name(linker->arena, path), md5, unit_flag(record, "system")};
    g_hash_table_insert(linker->files, (char *)key, file);
    g_ptr_array_add(linker->program->files, file);
    return file;
}

static Variable *read_global(Linker *linker, const json_t *record)
{
    Variable *variable = unit_variable(linker, record);
    variable->is_static = true;
    variable->symbol = unit_required_text(linker, record, "symbol");
    const char *key = linker_key(linker, variable->is_public ? NULL : linker->unit, variable->symbol);
    Variable *known = g_hash_table_lookup(linker->globals, key);
    if (known) {
        variable->address_taken = known->address_taken;
        variable->in_initializer = known->in_initializer;
        if (variable->is_defined && !known->is_defined)
            *known = *variable;
        return known;
    }
    g_hash_table_insert(linker->globals, (char *)key, variable);
    g_ptr_array_add(linker->program->globals, variable);
    const char *owner = unit_text(linker->arena, json_object_get(record, "owner"));
    if (owner)
        g_hash_table_insert(linker->owners, variable, (char *)linker_key(linker, linker->unit, owner));
    return variable;
}

static void add_initial_function(Linker *linker, const char *symbol, const json_t *members)
{
    for (size_t i = 0; symbol && i < MAX(json_array_size(members), 1); i++) {
        InitialFunction *initial = ARENA_NEW(linker->arena, InitialFunction);
        *initial = (InitialFunction){symbol, unit_text(linker->arena, json_array_get(members, i))};
        g_ptr_array_add(linker->program->initial_functions, initial);
    }
}

static void read_cast_members(Linker *linker, const json_t *names)
{
    Program *program = linker->program;
    if (!json_is_array(names))
        program->cast_members = NULL;
    for (size_t i = 0; program->cast_members && i < json_array_size(names); i++) {
        const char *name = unit_text(linker->arena, json_array_get(names, i));
        if (name)
            array_add_once(program->cast_members, g_intern_string(name));
    }
}

static void read_taken(Linker *linker, const json_t *record)
{
    size_t i;
    json_t *item;
    read_cast_members(linker, json_object_get(record, "cast_members"));
    json_array_foreach (json_object_get(record, "taken_globals"), i, item) {
        Variable *variable = unit_element(linker, linker->unit->globals, item);
        if (variable)
            variable->address_taken = variable->in_initializer = true;
    }
    json_array_foreach (json_object_get(record, "signatures"), i, item) {
        const char *symbol = unit_required_text(linker, item, "function"),
                   *kinds = unit_required_text(linker, item, "parameters");
        if (symbol && kinds)
            g_hash_table_insert(linker->program->signatures, (char *)symbol, (char *)kinds);
    }
    json_array_foreach (json_object_get(record, "taken_functions"), i, item) {
        Operand *operand = ARENA_NEW(linker->arena, Operand);
        *operand = (Operand){OPERAND_FUNCTION, {TYPE_POINTER, 64}, .symbol = unit_text(linker->arena, item)};
        linker->damaged |= !operand->symbol;
        linker_mention(linker, operand, NULL);
        add_initial_function(linker, operand->symbol,
                             json_array_get(json_object_get(record, "taken_members"), i));
    }
}

static GPtrArray *read_texts(Arena *arena, json_t *array)
{
    GPtrArray *texts = arena_list(arena);
    size_t i;
    json_t *item;
    json_array_foreach (array, i, item)
        if (json_is_string(item))
            g_ptr_array_add(texts, (char *)unit_text(arena, item));
    return texts;
}

static GPtrArray *read_folders(Linker *linker, json_t *array)
{
    GPtrArray *folders = arena_list(linker->arena);
    size_t i;
    json_t *item;
    json_array_foreach (array, i, item) {
        HeaderFolder *folder = ARENA_NEW(linker->arena, HeaderFolder);
        *folder = (HeaderFolder){unit_required_text(linker, item, "path"), unit_flag(item, "system")};
        g_ptr_array_add(folders, folder);
    }
    return folders;
}

Unit *linker_read_unit(Linker *linker, json_t *record)
{
    Arena *arena = linker->arena;
    Unit *unit = linker->unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){
        .id = unit_required_text(linker, record, "id"),
        .directory = unit_required_text(linker, record, "directory"),
        .cxx = unit_flag(record, "cxx"),
        .flags = read_texts(arena, json_object_get(record, "flags")),
        .standard = unit_text(arena, json_object_get(record, "standard")),
        .features = read_texts(arena, json_object_get(record, "features")),
        .folders = read_folders(linker, json_object_get(record, "folders")),
        .files = arena_list(arena),
        .functions = arena_list(arena),
        .globals = arena_list(arena),
    };
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(record, "files"), i, item)
        g_ptr_array_add(unit->files, read_file(linker, item));
    unit_read_shapes(linker, record);
    json_array_foreach (json_object_get(record, "globals"), i, item)
        g_ptr_array_add(unit->globals, read_global(linker, item));
    unit->source = unit_element(linker, unit->files, json_object_get(record, "source"));
    read_taken(linker, record);
    g_ptr_array_add(linker->program->units, unit);
    return linker->damaged ? NULL : unit;
}

static Function *bound_function(Linker *linker, const Mention *mention)
{
    g_autofree char *key = g_strdup_printf("%s %s", mention->unit->id, mention->operand->symbol);
    Function *own = g_hash_table_lookup(linker->functions, key);
    if (own || g_hash_table_contains(linker->ambiguous, mention->operand->symbol))
        return own;
    return g_hash_table_lookup(linker->functions, mention->operand->symbol);
}

void linker_finish(Linker *linker)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    /* Nothing tells which of two bodies another unit's call reaches, so each has callers out of sight. */
    EACH (Function, function, linker->program->functions)
        function->address_taken |=
            function->is_public && g_hash_table_contains(linker->ambiguous, function->symbol);
    EACH (Mention, mention, linker->mentions) {
        Function *function = bound_function(linker, mention);
        mention->operand->function = function;
        if (mention->call && function)
            g_ptr_array_add(function->callers, mention->call);
        if (mention->call)
            continue;
        if (function)
            function->address_taken = true;
        if (g_hash_table_add(taken,
                             function ? (void *)function : (void *)g_intern_string(mention->operand->symbol)))
            g_ptr_array_add(linker->program->taken, mention->operand);
    }
    EACH (Variable, variable, linker->program->globals) {
        const char *owner = g_hash_table_lookup(linker->owners, variable);
        variable->function = owner ? g_hash_table_lookup(linker->functions, owner) : NULL;
    }
    slots_index(linker->program);
}
