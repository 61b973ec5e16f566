/* What can be kept of the sources without their syntax trees, and what those trees were made from. */
#ifndef CUTASK_SOURCE_TREES_H
#define CUTASK_SOURCE_TREES_H

#include "base/codec.h"
#include "source/source.h"

/* The path of each file that libclang has read, to its file_stamp at that time. */
GHashTable *sources_stamps(const Sources *sources);
/* The version of libclang. */
const char *sources_parser(void);

void source_code_file(Sources *sources, Codec *codec, const SourceFile **file);
/* A Definition that is read has no statements. It serves source_place and source_span_holds. */
void source_code_definition(Sources *sources, Codec *codec, const Function *function,
                            const Definition **definition);

#endif
