#include "emit/text.h"

#include "base/each.h"
#include "plan/task.h"
#include "source/scan.h"

void text_change(Emitter *emitter, GPtrArray *replacements, Span span, const char *text)
{
    EACH (Replacement, known, replacements)
        if (known->span.begin == span.begin && known->span.end == span.end && strcmp(known->text, text) == 0)
            return;
    Replacement *replacement = ARENA_NEW(emitter->arena, Replacement);
    *replacement = (Replacement){span, arena_strdup(emitter->arena, text)};
    g_ptr_array_add(replacements, replacement);
}

/* The first byte is replaced too, so that the line goes only with the text that it stands before. */
void text_keep_line_numbers(Emitter *emitter)
{
    EACH (LineUse, use, source_line_uses(emitter->file))
        text_change(emitter, emitter->standing, (Span){use->offset, use->offset + 1},
                    arena_printf(emitter->arena, "\n#line %d\n%s%c", use->line,
                                 source_indent(emitter->file, use->offset),
                                 emitter->file->text[use->offset]));
}

const char *text_twin(Emitter *emitter, const Variable *variable, const char *name)
{
    bool is_aligned = source_has_attributes(emitter->definition->body, variable);
    return arena_printf(emitter->arena,
                        is_aligned ? "__typeof__(%1$s) __attribute__((__aligned__(__alignof__(%1$s)))) %2$s"
                                   : "__typeof__(%1$s) %2$s",
                        variable->name, name);
}

const char *text_unwarned(Emitter *emitter, const char *declaration)
{
    return arena_printf(emitter->arena,
                        "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wshadow\"\n%s"
                        "#pragma GCC diagnostic pop\n",
                        declaration);
}

/* The lines stand at the function's braces, where they cannot part a statement from its `if` or its
 * directive. */
void text_allow_unset(Emitter *emitter)
{
    Span body = emitter->definition->body->span;
    if (emitter->definition->body->in_macro)
        return;
    edits_lines_after_once(emitter->edits, emitter->file, body.begin + 1, "",
                           "#pragma GCC diagnostic push\n"
                           "#pragma GCC diagnostic ignored \"-Wuninitialized\"\n"
                           "#ifndef __clang__\n"
                           "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n"
                           "#endif\n");
    edits_lines_before_once(emitter->edits, emitter->file, body.end - 1, "", "#pragma GCC diagnostic pop\n");
}

const char *text_hoist(Emitter *emitter, const Syntax *declaration, GPtrArray *replacements)
{
    GString *hoisted = arena_text(emitter->arena);
    size_t done = declaration->span.begin;
    EACH (Declarator, declarator, source_declarators(declaration)) {
        const Variable *variable = task_variable(declaration, declarator);
        g_string_append_printf(hoisted, "%s;\n", source_declarator(declaration, variable, variable->name));
        if (!declarator->initializer)
            continue;
        text_change(emitter, replacements, (Span){done, declarator->name_span.begin},
                    done == declaration->span.begin ? "" : ", ");
        done = declarator->span.end;
    }
    text_change(emitter, replacements, (Span){done, declaration->span.end},
                done == declaration->span.begin ? "" : ";");
    return hoisted->str;
}

/* C++ converts no number to an enum by itself. */
const char *text_zero(Emitter *emitter, const Variable *variable)
{
    return variable->is_enum && emitter->definition->cxx
               ? arena_printf(emitter->arena, "(__typeof__(%s))0", variable->name)
               : "0";
}

GPtrArray *text_names(Emitter *emitter, const GPtrArray *variables)
{
    GPtrArray *names = arena_list(emitter->arena);
    EACH (Variable, variable, variables)
        g_ptr_array_add(names, (char *)variable->name);
    return names;
}

const char *text_declarator(Emitter *emitter, const char *type, const char *name)
{
    return arena_printf(emitter->arena, "%s%s%s", type, g_str_has_suffix(type, "*") ? "" : " ", name);
}

/* Whether the call is an operand of one of the language's own operators, which take only its value. */
static bool is_plain_operand(const Expression *around, const Expression *call)
{
    static const char *const passes_on[] = {"", "call", "{}", "()", "?:", ",", "cast", NULL};
    EACH (Expression, operand, around->operands) {
        if (operand->span.begin > call->span.begin || operand->span.end < call->span.end)
            continue;
        if (operand->span.begin != call->span.begin || operand->span.end != call->span.end)
            return is_plain_operand(operand, call);
        return !around->overloaded && !g_strv_contains(passes_on, around->operator);
    }
    return false;
}

const char *text_of_result(const Syntax *statement, const Expression *call, const char *name)
{
    const Definition *definition = statement->definition;
    const Expression *whole =
        source_expression(definition, statement->kind == SYNTAX_IF ? statement->condition : statement->span);
    bool is_plain = whole && statement->kind != SYNTAX_DECLARATION && is_plain_operand(whole, call);
    return definition->cxx && !is_plain ? source_as_temporary(definition, name) : name;
}

int text_by_start(gconstpointer a, gconstpointer b)
{
    Span first = (*(Replacement *const *)a)->span, second = (*(Replacement *const *)b)->span;
    return first.begin != second.begin ? (first.begin > second.begin) - (first.begin < second.begin)
                                       : (first.end > first.begin) - (second.end > second.begin);
}

const char *text_replaced(Emitter *emitter, Span span, const GPtrArray *replacements)
{
    GString *text = arena_text(emitter->arena);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    if (replacements)
        g_ptr_array_extend(sorted, (GPtrArray *)replacements, NULL, NULL);
    g_ptr_array_extend(sorted, emitter->standing, NULL, NULL);
    size_t done = span.begin;
    g_ptr_array_sort(sorted, text_by_start);
    EACH (Replacement, replacement, sorted)
        if (replacement->span.begin >= done && replacement->span.end <= span.end) {
            g_string_append_len(text, emitter->file->text + done, (gssize)(replacement->span.begin - done));
            g_string_append(text, replacement->text);
            done = replacement->span.end;
        }
    g_string_append_len(text, emitter->file->text + done, (gssize)(span.end - done));
    return text->str;
}

static size_t end_with_comments(const SourceFile *file, size_t offset)
{
    size_t end = scan_own_comments(file, offset);
    return end == file->size || strchr("\r\n", file->text[end]) ? scan_blanks_back(file->text, end) : offset;
}

/* From the first comment after the statement before it; `*spaced` tells of an empty line above. */
static Span span_with_comments(const Syntax *statement, bool *spaced)
{
    const SourceFile *file = statement->definition->file;
    const Syntax *parent = statement->parent;
    Span span = {statement->span.begin, end_with_comments(file, statement->span.end)};
    guint index;
    *spaced = false;
    if (!parent || parent->kind != SYNTAX_BLOCK || !g_ptr_array_find(parent->children, statement, &index))
        return span;
    size_t from =
        end_with_comments(file, index ? ((const Syntax *)parent->children->pdata[index - 1])->span.end
                                      : parent->span.begin + 1);
    if (from >= span.begin || source_has_directive(statement->definition, (Span){from, span.begin}))
        return span;
    span.begin = from + strspn(file->text + from, " \t\r\n");
    const char *line_end = memchr(file->text + from, '\n', span.begin - from);
    *spaced = line_end && memchr(line_end + 1, '\n', span.begin - (size_t)(line_end + 1 - file->text));
    return span;
}

static const char *lines_of(Emitter *emitter, const Syntax *statement, Span span,
                            const GPtrArray *replacements)
{
    const char *indent = source_indent(emitter->file, statement->span.begin);
    g_auto(GStrv) lines =
        g_strsplit(g_strchomp((char *)text_replaced(emitter, span, replacements)), "\n", -1);
    GString *text = arena_text(emitter->arena);
    for (int i = 0; lines[i]; i++) {
        size_t skipped = 0;
        while (i && indent[skipped] && lines[i][skipped] == indent[skipped])
            skipped++;
        g_string_append_printf(text, "%.*s\n", (int)strcspn(lines[i] + skipped, "\r"), lines[i] + skipped);
    }
    return text->str;
}

const char *text_comments(Emitter *emitter, const Syntax *statement)
{
    bool spaced;
    return lines_of(emitter, statement,
                    (Span){span_with_comments(statement, &spaced).begin, statement->span.begin}, NULL);
}

const char *text_of_bare_statement(Emitter *emitter, const Syntax *statement)
{
    return lines_of(emitter, statement, statement->span, NULL);
}

const char *text_of_changed(Emitter *emitter, const Syntax *statement, const GPtrArray *replacements)
{
    return lines_of(emitter, statement, statement->span, replacements);
}

const char *text_of_part(Emitter *emitter, const Syntax *statement, Span part)
{
    return lines_of(emitter, statement, part, NULL);
}

const char *text_of_statements(Emitter *emitter, const GPtrArray *statements, const GPtrArray *replacements)
{
    GString *text = arena_text(emitter->arena);
    EACH (Syntax, statement, statements) {
        bool spaced;
        Span span = span_with_comments(statement, &spaced);
        g_string_append_printf(text, "%s%s", spaced && text->len ? "\n" : "",
                               lines_of(emitter, statement, span, replacements));
    }
    return text->str;
}

const char *text_block(Emitter *emitter, const char *head, const char *lines)
{
    return arena_printf(emitter->arena, "%s%s{\n%s}\n", head, *head ? " " : "",
                        emit_indented(emitter, emitter->definition->indent_step, lines));
}

/* The first few entries are enough, and a pause at each would take long. */
const char *text_paused(Emitter *emitter, const char *statement)
{
    static const char pause[] =
        "{ static int cutask_pauses; extern int cutask_sleep(unsigned) __asm__(\"usleep\"); "
        "if (__atomic_fetch_add(&cutask_pauses, 1, __ATOMIC_RELAXED) < 3) cutask_sleep(20000); }\n";
    if (emitter->purpose != EMIT_RACE_CHECK)
        return statement;
    return text_block(emitter, "", arena_printf(emitter->arena, "%s%s", pause, statement));
}

const Syntax *text_next_in_line(const Emitter *emitter, const Syntax *statement)
{
    const Syntax *block = statement->parent;
    guint at;
    if (!block || block->kind != SYNTAX_BLOCK || block->in_macro ||
        !g_ptr_array_find(block->children, statement, &at) || at + 1 == block->children->len)
        return NULL;
    const Syntax *next = block->children->pdata[at + 1];
    size_t end = statement->span.end;
    return end + strspn(emitter->file->text + end, " \t") == next->span.begin ? next : NULL;
}

void text_split_line(Emitter *emitter, const Syntax *moved, const char *indent)
{
    while (moved && moved->children->len) {
        const Syntax *next = text_next_in_line(emitter, moved);
        if (next)
            edits_replace(emitter->edits, emitter->file, (Span){moved->span.end, next->span.begin},
                          arena_printf(emitter->arena, "\n%s", indent));
        moved = next;
    }
}

void text_put(Emitter *emitter, const Syntax *first, const Syntax *last, const char *lines)
{
    bool spaced;
    Span span = {span_with_comments(first, &spaced).begin, span_with_comments(last, &spaced).end};
    const char *indent = source_indent(emitter->file, first->span.begin);
    char *text = arena_strdup(emitter->arena, emit_indented(emitter, indent, lines));
    bool starts_line = scan_is_first_in_line(emitter->file->text, span.begin);
    /* A last line with a comment or a directive must not take in the code that follows. */
    if (strchr("\r\n", emitter->file->text[span.end + strspn(emitter->file->text + span.end, " \t")]))
        text[strlen(text) - 1] = '\0';
    const Syntax *next = text_next_in_line(emitter, last);
    if (next) {
        text = arena_printf(emitter->arena, "%s%s", text, indent);
        span.end = next->span.begin;
    }
    edits_replace(emitter->edits, emitter->file, span,
                  starts_line ? text + strlen(indent) : arena_printf(emitter->arena, "\n%s", text));
    text_split_line(emitter, next, indent);
}

void text_change_statements(Emitter *emitter, GPtrArray *replacements, const Syntax *first,
                            const Syntax *last, const char *lines)
{
    bool spaced;
    const char *text = emitter->file->text, *outer = source_indent(emitter->file, first->span.begin);
    Span span = {span_with_comments(first, &spaced).begin, span_with_comments(last, &spaced).end};
    bool starts_line = scan_is_first_in_line(text, span.begin),
         ends_line = strchr("\r\n", text[span.end + strspn(text + span.end, " \t")]) != NULL,
         is_arm = !starts_line && first->parent->kind != SYNTAX_BLOCK;
    const char *indent =
        arena_printf(emitter->arena, "%s%s", outer, is_arm ? emitter->definition->indent_step : "");
    const char *indented = g_strchomp(arena_strdup(emitter->arena, emit_indented(emitter, indent, lines)));
    span.begin = starts_line ? span.begin : scan_blanks_back(text, span.begin);
    /* The next statement in the line may have made its own break. */
    EACH (Replacement, next, replacements)
        ends_line |= next->span.begin == span.end && next->text[0] == '\n';
    span.end += ends_line ? 0 : strspn(text + span.end, " \t");
    text_change(emitter, replacements, span,
                arena_printf(emitter->arena, "%s%s%s%s", starts_line ? "" : "\n",
                             indented + (starts_line ? strspn(indented, " \t") : 0), ends_line ? "" : "\n",
                             ends_line ? "" : outer));
}
