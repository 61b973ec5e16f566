#include "emit/settings.h"

#include "base/each.h"
#include "source/settings.h"

static const char refusal[] = "cutask's patch holds only for another setting of these macros";

static void refuse_otherwise(Emitter *emitter, const SourceFile *file, size_t offset, const char *condition)
{
    edits_lines_before_once(
        emitter->edits, file, offset, source_indent(file, offset),
        arena_printf(emitter->arena, "#if !(%s)\n#error \"%s\"\n#endif\n", condition, refusal));
}

static void assert_in_place(Emitter *emitter, const Setting *setting)
{
    if (!setting->for_compiler) {
        refuse_otherwise(emitter, setting->file, setting->offset, setting->condition);
        return;
    }
    const char *indent = arena_printf(emitter->arena, "%s%s", source_indent(setting->file, setting->offset),
                                      emitter->definition->indent_step);
    edits_lines_after_once(emitter->edits, setting->file, setting->offset, indent,
                           arena_printf(emitter->arena, "%s(%s, \"%s\");\n",
                                        setting->unit->cxx ? "static_assert" : "__extension__ _Static_assert",
                                        setting->condition, refusal));
}

static bool adds_only_directives(const Emitter *emitter, void (*emit)(Emitter *))
{
    g_autoptr(Edits) edits = edits_new();
    Emitter trial = *emitter;
    trial.edits = edits;
    emit(&trial);
    return emitter->suggestion->kind == KIND_LOOP && edits_are_directives(edits);
}

void emit_under_settings(Emitter *emitter, void (*emit)(Emitter *))
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    EACH (Setting, setting, emitter->suggestion->settings)
        if (source_can_test(emitter->definition, setting))
            g_ptr_array_add(conditions, setting);
        else
            assert_in_place(emitter, setting);
    const char *condition = settings_condition(emitter->arena, conditions);
    size_t offset = emitter->suggestion->span.begin;
    const char *indent = source_indent(emitter->file, offset);
    bool encloses = conditions->len && adds_only_directives(emitter, emit);
    if (encloses)
        edits_lines_before(emitter->edits, emitter->file, offset, indent,
                           arena_printf(emitter->arena, "#if %s\n", condition));
    else if (conditions->len)
        refuse_otherwise(emitter, emitter->file, offset, condition);
    emit(emitter);
    if (encloses)
        edits_lines_before(emitter->edits, emitter->file, offset, indent, "#endif\n");
}
