/* Reads the record of one function. What it accepts, later passes can walk without a check. */
#include "profile/unit_private.h"

#include "base/each.h"

#include <math.h>

enum { DEEPEST_OPERAND = 2 };

typedef struct {
    Linker *linker;
    Arena *arena;
    Function *function;
    Stmt *stmt;
} Reader;

static void read_operand(Reader *reader, const json_t *json, Operand *operand, int depth);

static const Operand *optional_operand(Reader *reader, const json_t *object, const char *key, int depth)
{
    const json_t *json = json_object_get(object, key);
    if (!json)
        return NULL;
    Operand *operand = ARENA_NEW(reader->arena, Operand);
    read_operand(reader, json, operand, depth);
    return operand;
}

static void read_steps(Reader *reader, const json_t *steps, Reference *reference, int depth)
{
    size_t i;
    json_t *json;
    reference->step_count = (int)json_array_size(steps);
    reference->steps = steps ? ARENA_ARRAY(reader->arena, Step, reference->step_count) : NULL;
    json_array_foreach (steps, i, json) {
        Step *step = &reference->steps[i];
        *step = (Step){unit_text(reader->arena, json_object_get(json, "field")),
                       unit_number(json, "offset"),
                       optional_operand(reader, json, "index", depth),
                       optional_operand(reader, json, "stride", depth),
                       MAX(unit_number(json, "scale"), 1),
                       optional_operand(reader, json, "last", depth)};
        reader->linker->damaged |= !step->index != !step->stride;
    }
}

static Reference *read_reference(Reader *reader, const json_t *json, int depth)
{
    Linker *linker = reader->linker;
    Reference *reference = ARENA_NEW(reader->arena, Reference);
    const json_t *local = json_object_get(json, "local"), *global = json_object_get(json, "global");
    Variable *variable = local    ? unit_element(linker, reader->function->variables, local)
                         : global ? unit_element(linker, linker->unit->globals, global)
                                  : NULL;
    if (variable && global && unit_flag(json, "address"))
        variable->address_taken = true;
    *reference = (Reference){
        .variable = variable,
        .pointer = optional_operand(reader, json, "pointer", depth),
        .text = unit_text(reader->arena, json_object_get(json, "text")),
        .size = unit_number(json, "size"),
        .is_volatile = unit_flag(json, "volatile"),
        .is_bit_field = unit_flag(json, "bit_field"),
        .aliases_all = unit_flag(json, "aliases_all"),
        .member_array = unit_flag(json, "member_array"),
    };
    read_steps(reader, json_object_get(json, "steps"), reference, depth);
    return reference;
}

static void read_operand(Reader *reader, const json_t *json, Operand *operand, int depth)
{
    Linker *linker = reader->linker;
    json_int_t version = json_integer_value(json);
    if (depth > DEEPEST_OPERAND || version < 0 ||
        (json_is_integer(json) && version >= reader->function->value_count)) {
        linker->damaged = true;
        return;
    }
    if (json_is_integer(json)) {
        const Value *value = &reader->function->values[version];
        *operand = (Operand){OPERAND_VALUE, value->type, .value = value};
        return;
    }
    operand->type = unit_type(linker, json_object_get(json, "type"));
    if (json_object_get(json, "int")) {
        operand->kind = OPERAND_INTEGER;
        operand->integer = unit_number(json, "int");
    } else if (json_object_get(json, "real")) {
        operand->kind = OPERAND_REAL;
        const char *text = unit_required_text(linker, json, "real");
        /* GCC writes "+QNaN", which strtod() reads as zero. */
        operand->real = g_str_has_suffix(text, "NaN") ? NAN : g_ascii_strtod(text, NULL);
    } else if (json_object_get(json, "function")) {
        operand->kind = OPERAND_FUNCTION;
        operand->symbol = unit_required_text(linker, json, "function");
        linker_mention(linker, operand, operand == reader->stmt->callee ? reader->stmt : NULL);
    } else if (json_object_get(json, "size")) {
        operand->kind = unit_flag(json, "address") ? OPERAND_ADDRESS : OPERAND_MEMORY;
        operand->reference = read_reference(reader, json, depth + 1);
    } else {
        operand->integer = unit_number(json, "constant");
    }
}

static StmtKind read_kind(Linker *linker, const json_t *json)
{
    static const char *const names[] = {"other",  "assign", "phi",     "call", "branch",
                                        "switch", "return", "clobber", "asm",  "throw"};
    for (size_t kind = 0; kind < G_N_ELEMENTS(names); kind++)
        if (g_strcmp0(names[kind], json_string_value(json)) == 0)
            return (StmtKind)kind;
    linker->damaged = true;
    return STMT_OTHER;
}

static bool is_well_formed(const Stmt *stmt)
{
    const Operand *result = stmt->result;
    if (result && result->kind != OPERAND_VALUE && result->kind != OPERAND_MEMORY)
        return false;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return result && (stmt->code || stmt->operand_count == 1);
    case STMT_PHI:
        return result && result->value && stmt->operand_count == (int)stmt->block->predecessors->len;
    case STMT_BRANCH:
        return stmt->code && stmt->operand_count == 2 && stmt->block->successors->len >= 2;
    case STMT_SWITCH:
        return stmt->operand_count == 1;
    case STMT_CLOBBER:
        return result;
    default:
        return true;
    }
}

/* The arguments of a template are left out unless they are few and plain, as in `sum<int>`. */
static const char *short_name(Arena *arena, const char *name)
{
    enum { LONGEST_ARGUMENTS = 32 };
    const char *start = name && g_str_has_prefix(name, "operator") ? name + strlen("operator") : name;
    if (start != name)
        start += strspn(start, "<=>");
    const char *arguments = start ? strchr(start, '<') : NULL;
    if (!arguments || arguments == name ||
        (strlen(arguments) <= LONGEST_ARGUMENTS && !strpbrk(arguments + 1, "<:(")))
        return name;
    return arena_printf(arena, "%.*s<...>", (int)(arguments - name), name);
}

static void read_stmt(Reader *reader, const json_t *json, Block *block)
{
    Stmt *stmt = reader->stmt = ARENA_NEW(reader->arena, Stmt);
    const json_t *operands = json_object_get(json, "of");
    *stmt = (Stmt){
        .id = (int)reader->function->stmts->len,
        .kind = read_kind(reader->linker, json_object_get(json, "is")),
        .code = g_intern_string(json_string_value(json_object_get(json, "code"))),
        .place = unit_place(reader->linker, json_object_get(json, "at")),
        .block = block,
        .operand_count = (int)json_array_size(operands),
        .operands = ARENA_ARRAY(reader->arena, Operand, json_array_size(operands)),
        .callee_name = short_name(reader->arena, unit_text(reader->arena, json_object_get(json, "name"))),
        .is_const = unit_flag(json, "const"),
        .is_pure = unit_flag(json, "pure"),
    };
    stmt->result = optional_operand(reader, json, "to", 0);
    if (stmt->kind == STMT_CALL) {
        Operand *callee = ARENA_NEW(reader->arena, Operand);
        const json_t *prototype = json_object_get(json, "prototype");
        stmt->prototype =
            prototype ? unit_element(reader->linker, reader->linker->prototypes, prototype) : NULL;
        stmt->callee = callee;
        read_operand(reader, json_object_get(json, "callee"), callee, 0);
    }
    for (int i = 0; i < stmt->operand_count; i++)
        read_operand(reader, json_array_get(operands, i), &stmt->operands[i], 0);
    reader->linker->damaged |= !is_well_formed(stmt);
    if (stmt->result && stmt->result->value)
        ((Value *)stmt->result->value)->definition = stmt;
    g_ptr_array_add(reader->function->stmts, stmt);
    g_ptr_array_add(block->stmts, stmt);
}

static GPtrArray *read_links(Reader *reader, const json_t *numbers)
{
    GPtrArray *blocks = arena_list(reader->arena);
    size_t i;
    json_t *number;
    json_array_foreach (numbers, i, number) {
        Block *block = unit_element(reader->linker, reader->function->blocks, number);
        if (block)
            g_ptr_array_add(blocks, block);
    }
    return blocks;
}

static const Loop *loop_numbered(Reader *reader, const json_t *number)
{
    return json_integer_value(number) == -1 ? NULL
                                            : unit_element(reader->linker, reader->function->loops, number);
}

static void read_block(Reader *reader, const json_t *json, Block *block)
{
    const json_t *handler = json_object_get(json, "handler");
    block->loop = loop_numbered(reader, json_object_get(json, "loop"));
    block->predecessors = read_links(reader, json_object_get(json, "from"));
    block->successors = read_links(reader, json_object_get(json, "to"));
    block->handler = handler ? unit_element(reader->linker, reader->function->blocks, handler) : NULL;
    size_t i;
    json_t *stmt;
    json_array_foreach (json_object_get(json, "stmts"), i, stmt)
        read_stmt(reader, stmt, block);
}

static void read_loop(Reader *reader, const json_t *json)
{
    Function *function = reader->function;
    Loop *loop = ARENA_NEW(reader->arena, Loop);
    *loop = (Loop){
        .id = (int)function->loops->len,
        .function = function,
        .parent = loop_numbered(reader, json_object_get(json, "parent")),
        .header = unit_element(reader->linker, function->blocks, json_object_get(json, "header")),
        .place = unit_place(reader->linker, json_object_get(json, "at")),
        .is_statement = unit_flag(json, "statement"),
        .carried = arena_list(reader->arena),
    };
    g_ptr_array_add(function->loops, loop);
}

static bool edges_agree(const Function *function)
{
    guint out = 0, in = 0;
    EACH (Block, block, function->blocks) {
        out += block->successors->len;
        in += block->predecessors->len;
        EACH (Block, next, block->successors)
            if (!g_ptr_array_find(next->predecessors, block, NULL))
                return false;
    }
    return in == out && function->blocks->len >= 2;
}

static void read_body(Reader *reader, const json_t *record)
{
    Function *function = reader->function;
    const json_t *values = json_object_get(record, "values"), *blocks = json_object_get(record, "blocks");
    size_t i;
    json_t *json;
    function->value_count = (int)json_array_size(values);
    function->values = ARENA_ARRAY(reader->arena, Value, function->value_count);
    json_array_foreach (values, i, json) {
        const json_t *variable = json_array_get(json, 1);
        function->values[i].type = unit_type(reader->linker, json_array_get(json, 0));
        function->values[i].variable =
            variable ? unit_element(reader->linker, function->variables, variable) : NULL;
    }
    json_array_foreach (blocks, i, json) {
        Block *block = ARENA_NEW(reader->arena, Block);
        *block = (Block){.id = (int)i, .function = function, .stmts = arena_list(reader->arena)};
        g_ptr_array_add(function->blocks, block);
    }
    json_array_foreach (json_object_get(record, "loops"), i, json)
        read_loop(reader, json);
    json_array_foreach (blocks, i, json)
        read_block(reader, json, function->blocks->pdata[i]);
    if ((json = json_object_get(record, "result")))
        function->result = unit_element(reader->linker, function->variables, json);
    reader->linker->damaged |= !edges_agree(function);
    if (function->unit->cxx && !reader->linker->damaged && function->place.file &&
        !function->place.file->system)
        captures_place(function);
}

static Function *read_heading(Linker *linker, const json_t *record)
{
    Arena *arena = linker->arena;
    Function *function = ARENA_NEW(arena, Function);
    *function = (Function){
        .name = short_name(arena, unit_required_text(linker, record, "name")),
        .symbol = unit_required_text(linker, record, "symbol"),
        .unit = linker->unit,
        .place = unit_place(linker, json_object_get(record, "at")),
        .end_line = (int)unit_number(record, "end"),
        .is_public = unit_flag(record, "public"),
        .is_variadic = unit_flag(record, "variadic"),
        .is_opaque = unit_flag(record, "opaque"),
        .result_type = unit_type(linker, json_object_get(record, "type")),
        .parameter_count = (int)unit_number(record, "parameters"),
        .variables = arena_list(arena),
        .blocks = arena_list(arena),
        .stmts = arena_list(arena),
        .loops = arena_list(arena),
        .callers = arena_list(arena),
        .contexts = arena_list(arena),
        .meetings = arena_list(arena),
    };
    size_t i;
    json_t *json;
    json_array_foreach (json_object_get(record, "variables"), i, json) {
        Variable *variable = unit_variable(linker, json);
        variable->function = function;
        g_ptr_array_add(function->variables, variable);
    }
    linker->damaged |=
        function->parameter_count < 0 || function->parameter_count > (int)function->variables->len;
    return function;
}

/* Over the operations and constants, and not over what each unit numbers in its own way. */
static guint digest_of(const json_t *json)
{
    static const char *const keys[] = {"blocks", "stmts", "of", "to", "steps", "index", NULL};
    guint digest = (guint)unit_number(json, "int") * 31 + (guint)unit_number(json, "offset");
    const char *code = json_string_value(json_object_get(json, "code"));
    digest += code ? g_str_hash(code) : 0;
    for (size_t i = 0; i < json_array_size(json); i++)
        digest = digest * 33 + digest_of(json_array_get(json, i));
    for (const char *const *key = keys; json_is_object(json) && *key; key++)
        digest = digest * 37 + digest_of(json_object_get(json, *key));
    return digest;
}

static bool is_users(const Function *function)
{
    return function->place.file && !function->place.file->system;
}

/* An inline function or a template's instance that an earlier unit had, with the same statements. */
static Function *earlier_copy(Linker *linker, const Function *function, const json_t *record)
{
    Function *known = function->is_public ? g_hash_table_lookup(linker->functions, function->symbol) : NULL;
    const json_t *blocks = json_object_get(record, "blocks");
    size_t i, stmts = 0;
    json_t *block;
    json_array_foreach (blocks, i, block)
        stmts += json_array_size(json_object_get(block, "stmts"));
    bool same = known && known->place.file == function->place.file &&
                known->place.line == function->place.line && known->blocks->len == json_array_size(blocks) &&
                known->stmts->len == stmts &&
                known->loops->len == json_array_size(json_object_get(record, "loops"));
    guint digest = function->is_public && is_users(function) ? digest_of(record) : 0;
    g_hash_table_insert(linker->digests, (void *)function, GUINT_TO_POINTER(digest));
    same = same && GPOINTER_TO_UINT(g_hash_table_lookup(linker->digests, known)) == digest;
    if (known && !same && is_users(function) && !g_str_equal(function->symbol, "main"))
        g_hash_table_add(linker->ambiguous, (char *)function->symbol);
    return same ? known : NULL;
}

static void add_aliases(Linker *linker, Function *function, const json_t *aliases)
{
    size_t i;
    json_t *alias;
    json_array_foreach (aliases, i, alias)
        if (json_is_string(alias))
            g_hash_table_insert(linker->functions, (char *)unit_text(linker->arena, alias), function);
}

/* Where a program defines a function that GCC knows, such as malloc, GCC gives the place of the header's
 * declaration. */
static void place_at_body(Function *function)
{
    EACH (Stmt, stmt, function->stmts) {
        if (!stmt->place.file)
            continue;
        if (function->place.file && function->place.file->system && !stmt->place.file->system)
            function->place = stmt->place;
        return;
    }
}

Function *linker_read_function(Linker *linker, json_t *record)
{
    if (!linker->unit)
        return NULL;
    Function *function = read_heading(linker, record), *known = earlier_copy(linker, function, record);
    if (known) {
        function = known;
    } else {
        if (!function->is_opaque)
            read_body(&(Reader){linker, linker->arena, function, NULL}, record);
        place_at_body(function);
        g_ptr_array_add(linker->program->functions, function);
        if (function->is_public && !g_hash_table_contains(linker->functions, function->symbol))
            g_hash_table_insert(linker->functions, (char *)function->symbol, function);
        add_aliases(linker, function, json_object_get(record, "aliases"));
    }
    g_hash_table_insert(linker->functions, (char *)linker_key(linker, linker->unit, function->symbol),
                        function);
    g_ptr_array_add(linker->unit->functions, function);
    return linker->damaged ? NULL : function;
}
