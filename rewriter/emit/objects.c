#include "emit/objects.h"

#include "base/each.h"
#include "spell/spell.h"

/* Enough for the threads of a large machine to even out their work. */
enum { PARTS = 512 };

static void rename_object(Emitter *emitter, const Share *share, const char *stand_in)
{
    EACH (Span, span, share->mentions) {
        const GPtrArray *tokens = source_tokens(emitter->definition, *span);
        const char *last = ((const Token *)tokens->pdata[tokens->len - 1])->text;
        edits_replace(emitter->edits, emitter->file, *span,
                      share->is_this         ? arena_printf(emitter->arena, "%s.%s", stand_in, last)
                      : share->is_pointed_to ? arena_printf(emitter->arena, "(&%s)", stand_in)
                                             : stand_in);
    }
}

/* The loop may write members that it leaves with the original, and that a copy takes along. */
void emit_object_copy(ShareWriter *writer, const Share *share)
{
    static const char barrier[] = "#pragma omp barrier\n";
    g_string_append_printf(writer->declarations,
                           share->forwards ? "%1$s(static_cast<const __typeof__(%2$s) &>(%2$s));\n"
                                           : "%1$s(%2$s);\n",
                           share->declarator, share->original);
    if (!share->is_container && !strstr(writer->set_up->str, barrier))
        g_string_prepend(writer->set_up, barrier);
    rename_object(writer->emitter, share, share->name);
}

static const char *joining(Emitter *emitter, const Share *share)
{
    Arena *arena = emitter->arena;
    const char *step = emitter->definition->indent_step,
               *part = source_fresh_name(emitter->definition, "part"),
               *item = source_fresh_name(emitter->definition, "item"),
               *head = arena_printf(arena, "for (auto &%s : %s)\n%s", part, share->name, step);
    if (share->is_text)
        return arena_printf(arena, "%s%s += %s;\n", head, share->original, part);
    return arena_printf(arena, "%sfor (auto &&%s : %s)\n%s%s%s%spush_back(std::move(%s));\n", head, item,
                        part, step, step, share->original + share->is_pointed_to,
                        share->is_pointed_to ? "->" : ".", item);
}

const char *emit_parts(Emitter *emitter, const Sharing *sharing, const char *turn, const char *count,
                       SharingText *text)
{
    Arena *arena = emitter->arena;
    if (!sharing->appends)
        return NULL;
    const char *chunk = source_fresh_name(emitter->definition, "chunk");
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "vector");
    text->before =
        arena_printf(arena,
                     "%s/* Each chunk appends to a part of its own, and the parts are joined in order. */\n"
                     "const long %s = %s / %d + 1;\n",
                     text->before, chunk, spell_operand(arena, count), PARTS);
    EACH (Share, share, sharing->shares) {
        if (share->home != HOME_PARTS)
            continue;
        text->before = arena_printf(arena, "%sstd::vector<__typeof__(%s)> %s(%d);\n", text->before,
                                    share->original, share->name, PARTS);
        text->after = arena_printf(arena, "%s%s", text->after, joining(emitter, share));
        rename_object(emitter, share,
                      arena_printf(arena, "%s[%s / %s]", share->name, spell_operand(arena, turn), chunk));
    }
    return chunk;
}

static const char *gather_range(Emitter *emitter, const Header *header, Wrapper *wrapper, const char *items)
{
    const Definition *definition = emitter->definition;
    const char *range = source_text(definition, header->statement->condition),
               *at = source_fresh_name(definition, "at"), *end = source_fresh_name(definition, "stop");
    if (header->preamble.end > header->preamble.begin)
        wrapper_before(wrapper, "%s\n",
                       g_strchomp(arena_strdup(emitter->arena, source_text(definition, header->preamble))));
    if (header->names_range) {
        wrapper_before(wrapper, "auto &&%s = %s;\n", source_fresh_name(definition, "range"), range);
        range = source_fresh_name(definition, "range");
    }
    wrapper_before(wrapper, "std::vector<decltype(%s.begin())> %s;\n", range, items);
    wrapper_before(wrapper,
                   "for (auto %s = %s.begin(), %s = %s.end(); %s != %s; ++%s)\n%s%s.push_back(%s);\n", at,
                   range, end, range, at, end, at, definition->indent_step, items, at);
    return arena_printf(emitter->arena, "%s = *", source_text(definition, header->statement->init));
}

static const char *gather_named(Emitter *emitter, const Header *header, Wrapper *wrapper, const char *items)
{
    const Definition *definition = emitter->definition;
    const char *name = header->iterator->name, *init = source_text(definition, header->statement->init);
    if (*init)
        wrapper_before(wrapper, "%s;\n", init);
    wrapper_before(wrapper, "std::vector<decltype(%s)> %s;\n", name, items);
    wrapper_before(wrapper, "for (; %s; ++%s)\n%s%s.push_back(%s);\n",
                   source_text(definition, header->statement->condition), name, definition->indent_step,
                   items, name);
    /* Without OpenMP no clause keeps the end in it. */
    if (!source_span_holds(definition, header->statement->init, header->iterator->place)) {
        const char *end = source_fresh_name(definition, "stop");
        wrapper_before(wrapper, "const auto %s = %s;\n", end, name);
        wrapper_after(wrapper, "%s = %s;\n", name, end);
    }
    return arena_printf(emitter->arena, "%s = ", name);
}

const char *emit_gathering(Emitter *emitter, const Header *header, Wrapper *wrapper, const char *turn,
                           const char *turns)
{
    const char *items = source_fresh_name(emitter->definition, "positions");
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "vector");
    const char *start = (header->iterator ? gather_named : gather_range)(emitter, header, wrapper, items);
    wrapper_before(wrapper, "%s = (long)%s.size();\n", turns, items);
    return arena_printf(emitter->arena, "%s%s[%s];\n", start, items, turn);
}

const char *emit_catching(Emitter *emitter, const char *turn, SharingText *text)
{
    Arena *arena = emitter->arena;
    const char *step = emitter->definition->indent_step,
               *thrown = source_fresh_name(emitter->definition, "thrown"),
               *first = source_fresh_name(emitter->definition, "thrown_at");
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "exception");
    text->before =
        arena_printf(arena, "%sstd::exception_ptr %s;\nlong %s = 0;\n", text->before, thrown, first);
    text->after =
        arena_printf(arena, "%sif (%s)\n%sstd::rethrow_exception(%s);\n", text->after, thrown, step, thrown);
    const char *own = arena_printf(arena, "(long)%s", spell_operand(arena, turn));
    const char *keeping =
        arena_printf(arena,
                     "#pragma omp critical(first_exception)\n"
                     "if (!%s || %s < %s) {\n%s%s = std::current_exception();\n%s%s = %s;\n}\n",
                     thrown, own, first, step, thrown, step, first, own);
    return arena_printf(arena, "} catch (...) {\n%s}\n", emit_indented(emitter, step, keeping));
}
