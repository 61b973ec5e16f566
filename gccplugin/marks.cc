#include "marks.h"

static const char mark_text[] = "# cutask";

enum { NUMBER, TOKEN, FIRST_VALUE };

static std::vector<std::unique_ptr<Note>> notes;
static std::vector<std::unique_ptr<Body>> bodies;
static std::vector<std::pair<const Note *, Body *>> meanings; /* by a mark's number */

Body *body_new(const Body &body)
{
    bodies.emplace_back(new Body(body));
    return bodies.back().get();
}

static tree number_for(const Note *note, Body *body)
{
    meanings.push_back({note, body});
    return code_number(meanings.size() - 1);
}

/* The hooks of a library call read the program's strings, so the stores to those must stay. */
static void add(Code &code, tree output, tree token, Body *body, const Note &note,
                const std::vector<tree> &values)
{
    notes.emplace_back(new Note(note));
    Asm mark;
    if (output)
        code_add_operand(mark.outputs, "=r", output);
    code_add_operand(mark.inputs, "r", number_for(notes.back().get(), body));
    code_add_operand(mark.inputs, "r", token);
    for (tree value : values)
        code_add_operand(mark.inputs, "r", value);
    if (note.kind == MARK_BEFORE || note.kind == MARK_AFTER)
        code_add_clobber(mark, "memory");
    code_add_asm(code, mark_text, mark);
}

tree mark_entry(Code &code, Body *body)
{
    Note note = {};
    note.kind = MARK_ENTER;
    tree token = make_ssa_name(uint64_type_node);
    add(code, token, code_number(0), body, note, {});
    return token;
}

void mark_add(Code &code, tree token, Body *body, const Note &note, const std::vector<tree> &values)
{
    add(code, NULL_TREE, token, body, note, values);
}

static tree &input(const gasm *stmt, size_t index)
{
    return TREE_VALUE(gimple_asm_input_op(stmt, static_cast<unsigned>(index)));
}

bool mark_read(gimple *stmt, Mark &mark)
{
    gasm *assembly = dyn_cast<gasm *>(stmt);
    if (!assembly || gimple_asm_ninputs(assembly) < FIRST_VALUE ||
        strcmp(gimple_asm_string(assembly), mark_text) != 0)
        return false;
    const auto &meaning = meanings[tree_to_uhwi(input(assembly, NUMBER))];
    mark = {assembly, meaning.first, meaning.second, 0, 0};
    return true;
}

std::vector<Mark> marks_list()
{
    std::vector<Mark> marks;
    Mark mark;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (mark_read(gsi_stmt(at), mark))
                marks.push_back(mark);
    return marks;
}

tree mark_token(const Mark &mark)
{
    return mark.note->kind == MARK_ENTER ? TREE_VALUE(gimple_asm_output_op(mark.stmt, 0))
                                         : input(mark.stmt, TOKEN);
}

tree mark_value(const Mark &mark, size_t index)
{
    return input(mark.stmt, FIRST_VALUE + index);
}

size_t mark_value_count(const Mark &mark)
{
    return gimple_asm_ninputs(mark.stmt) - FIRST_VALUE;
}

void mark_move(const Mark &mark, tree token, Body *body)
{
    input(mark.stmt, NUMBER) = number_for(mark.note, body);
    input(mark.stmt, TOKEN) = token;
    update_stmt(mark.stmt);
}

void mark_remove(const Mark &mark)
{
    code_remove(mark.stmt);
}
