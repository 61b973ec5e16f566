#include "emit/pattern.h"

void emit_loop(Emitter *emitter)
{
    size_t begin = emitter->suggestion->span.begin;
    edits_lines_before(emitter->edits, emitter->file, begin, source_indent(emitter->file, begin),
                       "#pragma omp parallel for\n");
}
