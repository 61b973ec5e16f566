/* A copy of static storage that callees name. A small variable is threadprivate itself. A large one would
 * take each thread's stack, so a threadprivate pointer stands in its place, in all functions that the region
 * reaches. */
#include "legal/copier.h"

#include "base/each.h"
#include "facts/refill.h"
#include "legal/stack.h"
#include "spell/copy.h"

static void record(Checker *checker, const Variable *variable, const char *pointer)
{
    if (g_hash_table_contains(checker->thread_homes, variable))
        return;
    ThreadHome *home = ARENA_NEW(checker->arena, ThreadHome);
    home->pointer = pointer;
    g_hash_table_insert(checker->thread_homes, (void *)variable, home);
    checker->thread_bytes += pointer ? 0 : variable->size;
}

/* Each thread would run a constructor of its own. */
static bool can_be_threadprivate(const Original *original, const Variable *variable, const Share *share)
{
    const Definition *owner =
        variable->function ? source_definition(original->inquiry->checker->sources, variable->function, NULL)
                           : original->region->statement->definition;
    bool is_bytes = variable->type.bits || !original->region->routine->function->unit->cxx ||
                    (owner && source_traits(owner->body, variable).copying != COPYING_CODE);
    return is_bytes && !variable->in_initializer && !variable->is_class && variable->size > 0 &&
           (!share->copy_in || copy_can_name(original->region, variable));
}

bool copy_as_threadprivate(const Original *original, const Variable *variable, Share *share)
{
    Checker *checker = original->inquiry->checker;
    const ThreadHome *known = g_hash_table_lookup(checker->thread_homes, variable);
    GPtrArray *declarations = source_declarations(checker->sources, variable);
    if (!declarations || !can_be_threadprivate(original, variable, share) || (known && known->pointer))
        return false;
    /* `copyin` assigns. */
    if (share->copy_in && copy_traits(original, variable).has_const_member)
        return false;
    record(checker, variable, NULL);
    copy_by_clause(share, variable);
    share->home = HOME_THREAD;
    share->declarations = declarations;
    return true;
}

/* ---- Behind a pointer ---- */

/* Function: those that the region calls, on any path, and that name the variable. */
static GPtrArray *callees_naming(const Region *region, const Variable *variable)
{
    GPtrArray *found = arena_list(region->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (Frame, frame, region->routine->frames)
        if (frame->parent &&
            source_span_holds(region->statement->definition, region->statement->span, frame->root->place) &&
            g_hash_table_add(seen, (void *)frame->function) && function_names(frame->function, variable))
            g_ptr_array_add(found, (Function *)frame->function);
    return found;
}

static bool add_mentions(const Syntax *statement, Span span, const Declaration *declaration, Share *share,
                         Arena *arena)
{
    const Definition *definition = statement->definition;
    Mentions mentions = source_survey(statement, span, share->variable);
    if (mentions.is_hidden || mentions.is_qualified ||
        (mentions.spans->len && (definition->file != declaration->file ||
                                 strcmp(source_fresh_name(definition, share->name), share->name) != 0)))
        return false;
    EACH (Span, mention, mentions.spans) {
        Declaration *edit = ARENA_NEW(arena, Declaration);
        *edit = (Declaration){definition->file, *mention};
        g_ptr_array_add(share->far_mentions, edit);
    }
    return true;
}

/* The loop cannot name a callee's own variable, so that callee allocates on first use. The block then starts
 * with zeros, and a statement follows the declaration. */
static bool can_allocate_lazily(const Definition *owner, const Variable *variable)
{
    const Syntax *declaration = owner ? source_statement_at(owner, variable->place) : NULL;
    if (!declaration || declaration->kind != SYNTAX_DECLARATION || declaration->parent != owner->body ||
        owner->c89)
        return false;
    EACH (Declarator, declarator, source_declarators(declaration))
        if (declarator->initializer)
            return false;
    return true;
}

static bool behind_pointer(const Original *original, const char *known_name, Share *share)
{
    Checker *checker = original->inquiry->checker;
    const Syntax *loop = original->region->statement;
    const Variable *variable = original->route.variable;
    GPtrArray *declarations = source_declarations(checker->sources, variable);
    if (!declarations || declarations->len != 1 || !can_be_threadprivate(original, variable, share))
        return false;
    const Declaration *declaration = declarations->pdata[0];
    const Definition *owner =
        variable->function ? source_definition(checker->sources, variable->function, NULL) : NULL;
    share->home = HOME_THREAD;
    share->shape = SHAPE_WHOLE;
    share->variable = variable;
    share->original = variable->name;
    share->name = known_name
                      ? known_name
                      : spell_copy_name(checker->arena, owner ? owner : loop->definition, variable->name);
    share->declarator = spell_copy_declarator(checker->arena, SHAPE_WHOLE, variable->name, share->name);
    share->declarations = declarations;
    share->far_mentions = arena_list(checker->arena);
    share->owner = owner;
    if (variable->function ? share->copy_in || !can_allocate_lazily(owner, variable)
                           : !source_sees(loop, variable) || loop->definition->file != declaration->file ||
                                 strcmp(source_fresh_name(loop->definition, share->name), share->name) != 0)
        return false;
    EACH (Function, function, callees_naming(original->region, variable)) {
        const Definition *callee = source_definition(checker->sources, function, NULL);
        if (!callee || !add_mentions(callee->body, callee->body->span, declaration, share, checker->arena))
            return false;
    }
    if (!add_mentions(loop, original->region->inside, declaration, share, checker->arena) ||
        source_survey(loop, loop->step, variable).spans->len || !copy_align(original, variable, share))
        return false;
    record(checker, variable, share->name);
    return true;
}

bool copy_in_thread(const Original *original, Share *share, Grounds *grounds)
{
    Inquiry *inquiry = original->inquiry;
    const Variable *variable = original->route.variable;
    const ThreadHome *known = g_hash_table_lookup(inquiry->checker->thread_homes, variable);
    Share wanted = *share;
    if (known ? known->pointer != NULL : !stack_suits_static(inquiry, variable->size)) {
        if (behind_pointer(original, known ? known->pointer : NULL, share))
            return true;
        *share = wanted;
    }
    if (known || stack_has_room_for_static(inquiry, variable->size))
        return copy_as_threadprivate(original, variable, share);
    /* No other suggestion counts with storage that takes --assume. */
    GPtrArray *declarations = source_declarations(inquiry->checker->sources, variable);
    if (!declarations || !can_be_threadprivate(original, variable, share))
        return false;
    copy_by_clause(share, variable);
    share->home = HOME_THREAD;
    share->declarations = declarations;
    sharing_blame(inquiry,
                  grounds_doubt(grounds, REASON_THREAD_STACK,
                                "a copy of `%s' would take %" G_GINT64_FORMAT
                                " MB of each thread's stack, which may have only 2",
                                variable->name, (variable->size >> 20) + 1),
                  sharing_first_write(original->base->accesses), "written here");
    return true;
}
