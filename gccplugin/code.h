/* Builds the statements that the plugin adds to a function. */
#ifndef CUTASK_GCCPLUGIN_CODE_H
#define CUTASK_GCCPLUGIN_CODE_H

#include "gcc.h"

/* Statements in the making. Each of the functions that insert them leaves it empty. */
struct Code {
    gimple_seq stmts = NULL;
};

/* Keeps the types that are made here from GCC's collector. */
void code_start(const char *plugin);

/* A constant of the type that hooks take: 64 bits, unsigned. */
tree code_number(uint64_t number);

void code_add(Code &code, gimple *stmt);
/* Computes an expression, and returns its value; as a word, for code_word. */
tree code_value(Code &code, tree expression);
tree code_word(Code &code, tree expression);
/* A new name for a value, which no later statement of the program can overwrite. */
tree code_copy(Code &code, tree expression, tree type = uint64_type_node);
tree code_compute(Code &code, tree_code operation, tree left, tree right);

/* A word of the runtime's, which nothing of the program's aliases. The compiler keeps the accesses to a
 * volatile one in order with inline probes. */
tree code_load(Code &code, tree base, size_t offset, bool is_volatile);
void code_store(Code &code, tree base, size_t offset, tree value, bool is_volatile);

/* Calls the function whose address is at `offset` from `base`, and returns its result. It takes words, of
 * which those after the first `fixed` are variadic, unless that is 0. */
tree code_call(Code &code, tree base, size_t offset, const std::vector<tree> &arguments, size_t fixed = 0);

/* The operands of an asm. */
struct Asm {
    vec<tree, va_gc> *outputs = NULL, *inputs = NULL, *clobbers = NULL;
};

void code_add_operand(vec<tree, va_gc> *&operands, const std::string &constraint, tree value);
void code_add_clobber(Asm &operands, const char *name);
/* It is volatile. GCC counts its instructions, and so does not copy many probes to inline or unroll. */
void code_add_asm(Code &code, const std::string &text, const Asm &operands);

/* From the function, with the names that it defines. */
void code_remove(gimple *stmt);

void code_insert_before(Code &code, gimple *stmt);
/* Where a statement falls through to; nowhere if it does not. */
void code_insert_after(Code &code, gimple *stmt);
void code_insert_at_start(Code &code, basic_block block);
/* These two return the edge that leads on. */
edge code_insert_on_edge(Code &code, edge link);
/* `code`, and then `greater` if the first word is greater than the second, or else `otherwise`. */
edge code_insert_choice(Code &code, edge link, tree first, tree second, Code &greater, Code &otherwise);

#endif
