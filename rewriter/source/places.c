/* Between GCC's places and the text. GCC places a statement at its operator, so all matching is by
 * containment. */
#include "source/parsed.h"

static const BodyLine *line_of(const Body *body, guint line)
{
    return &g_array_index(body->lines, BodyLine, line - body->first_line);
}

static bool find_line(const Body *body, Place place, guint *line)
{
    if (!body->renumbered) {
        *line = (guint)place.line - 1;
        return *line - body->first_line < body->lines->len &&
               strcmp(place.file->path, body->public.file->path) == 0;
    }
    bool found = false;
    for (guint i = 0; i < body->lines->len && !(found && line_of(body, *line)->has_code); i++) {
        Presumed presumed = line_of(body, body->first_line + i)->presumed;
        if (presumed.line == place.line && strcmp(presumed.path, place.file->path) == 0) {
            *line = body->first_line + i;
            found = true;
        }
    }
    return found;
}

size_t body_offset(const Body *body, Place place)
{
    guint line;
    if (!place.file || !find_line(body, place, &line))
        return NOWHERE;
    const File *file = body->file;
    size_t start = file_line_start(file, line);
    if (place.column == 0)
        return line_of(body, line)->first_word;
    return MIN(start + (size_t)place.column - 1, file_line_start(file, line + 1) - 1);
}

bool source_span_holds(const Definition *definition, Span span, Place place)
{
    return span_holds(span, body_offset(body_of(definition), place));
}

Place source_place(const Definition *definition, size_t offset)
{
    const Body *body = body_of(definition);
    const File *file = body->file;
    guint line = file_line(file, offset);
    Presumed presumed = {file->public.path, (int)line + 1};
    if (line - body->first_line < body->lines->len)
        presumed = line_of(body, line)->presumed;
    const ProgramFile *known = g_hash_table_lookup(file->sources->program_files, presumed.path);
    return (Place){known ? known : definition->function->place.file, presumed.line,
                   (int)(offset - MIN(offset, file_line_start(file, line))) + 1};
}

/* The first of some statements in the order of the text that holds an offset, or NULL. */
static const Syntax *holder(const GPtrArray *statements, size_t offset)
{
    guint low = 0, high = statements->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (((const Syntax *)statements->pdata[middle])->span.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const Syntax *found = low < statements->len ? statements->pdata[low] : NULL;
    return found && span_holds(found->span, offset) ? found : NULL;
}

/* All of a macro call has one place, so that says nothing on which of its parts is meant. */
const Syntax *source_statement_at(const Definition *definition, Place place)
{
    size_t offset = body_offset(body_of(definition), place);
    const Syntax *statement = definition->body;
    if (!span_holds(statement->span, offset))
        return NULL;
    for (const Syntax *inner; (inner = holder(statement->children, offset)); statement = inner)
        if (inner->shares_span && statement->in_macro && inner->span.begin == statement->span.begin)
            break;
    return statement;
}

/* ---- Loops ---- */

/* `do ... while (0)` is a block. */
static bool repeats(const Syntax *statement)
{
    if (statement->kind != SYNTAX_DO)
        return syntax_is_loop(statement);
    CXEvalResult value = clang_Cursor_Evaluate(node_of(statement)->parts[HEADER_CONDITION]);
    bool never =
        value && clang_EvalResult_getKind(value) == CXEval_Int && !clang_EvalResult_getAsLongLong(value);
    clang_EvalResult_dispose(value);
    return !never;
}

/* The text from the loop's place over the branches of its own blocks. */
static Span reach_of(const Body *body, const Loop *loop, size_t offset)
{
    Span reach = {offset, offset + 1};
    EACH (const Block, block, loop->function->blocks) {
        if (block->loop != loop || !block->stmts->len)
            continue;
        const Stmt *last = block->stmts->pdata[block->stmts->len - 1];
        size_t at = last->kind == STMT_BRANCH ? body_offset(body, last->place) : NOWHERE;
        if (span_holds(body->public.body->span, at))
            reach = (Span){MIN(reach.begin, at), MAX(reach.end, at + 1)};
    }
    return reach;
}

static bool is_taken_by_inner(const Definition *definition, const Loop *loop, const Syntax *statement)
{
    EACH (const Loop, inner, loop->function->loops) {
        const Syntax *taken = inner->parent == loop ? source_loop(definition, inner) : NULL;
        if (taken && syntax_encloses(taken, statement))
            return true;
    }
    return false;
}

/* The innermost loop statement around a loop's place need not be its own: a `do` is placed at its body,
 * which may be another loop, and the loops of one macro call have one place. */
static const Syntax *match_loop(const Body *body, const Loop *loop)
{
    size_t offset = body_offset(body, loop->place);
    if (!loop->is_statement || offset == NOWHERE)
        return NULL;
    Span reach = reach_of(body, loop, offset);
    const Syntax *found = NULL;
    EACH (const Syntax, statement, body->nodes) {
        if (!span_covers(statement->span, reach) || !repeats(statement) ||
            is_taken_by_inner(&body->public, loop, statement))
            continue;
        /* Two loops side by side in one macro call cannot be told apart, and neither can be edited. */
        if (found && !syntax_encloses(found, statement))
            break;
        found = statement;
    }
    /* A loop that the compiler made, as to destroy an array, lies in the statement of the loop around it. */
    if (found && !found->in_macro && found->children->len && loop->parent) {
        size_t outer = body_offset(body, loop->parent->place);
        Span inside = ((const Syntax *)found->children->pdata[0])->span;
        if (found->kind != SYNTAX_DO && span_holds(inside, offset) && outer >= found->span.begin &&
            outer < inside.begin)
            return NULL;
    }
    return found;
}

const Syntax *source_loop(const Definition *definition, const Loop *loop)
{
    Body *body = body_of(definition);
    gpointer found;
    if (!g_hash_table_lookup_extended(body->loops, loop, NULL, &found)) {
        found = (gpointer)match_loop(body, loop);
        g_hash_table_insert(body->loops, (gpointer)loop, found);
    }
    return found;
}

/* ---- Text ---- */

const char *source_text(const Definition *definition, Span span)
{
    size_t length = span.end - span.begin;
    return memcpy(arena_alloc(body_of(definition)->arena, length + 1), definition->file->text + span.begin,
                  length);
}

GPtrArray *source_tokens(const Definition *definition, Span span)
{
    const Body *body = body_of(definition);
    GPtrArray *tokens = arena_list(body->arena);
    for (const Word *word = view_word(body->view, span.begin);
         *word->public.text && word->public.span.end <= span.end; word++)
        g_ptr_array_add(tokens, (gpointer)&word->public);
    return tokens;
}

bool source_recurses(const Definition *definition, Span span)
{
    EACH (Stmt, call, definition->function->callers)
        if (call->block->function == definition->function && source_span_holds(definition, span, call->place))
            return true;
    return false;
}
