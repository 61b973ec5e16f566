/* Between unit.c, which reads what functions share, and unit_function.c. */
#ifndef CUTASK_PROFILE_UNIT_PRIVATE_H
#define CUTASK_PROFILE_UNIT_PRIVATE_H

#include "profile/unit.h"

struct Linker {
    Program *program;
    Arena *arena;
    Unit *unit;
    bool damaged;
    GHashTable *files;              /* by digest and path */
    GHashTable *globals;            /* by linker_key */
    GHashTable *functions;          /* by linker_key */
    GHashTable *owners;             /* a static local, to the key of its function */
    GHashTable *digests;            /* a public Function of the user's, to a hash of its code */
    GHashTable *ambiguous;          /* the public symbols that have different bodies */
    GPtrArray *mentions;            /* Mention */
    GPtrArray *shapes, *prototypes; /* of `unit` */
};

/* A function's symbol in a unit's code or initializers. */
typedef struct {
    Operand *operand;
    const Unit *unit;
    Stmt *call; /* NULL where the address is taken */
} Mention;

/* Public symbols are one name space, and each unit's own are another. */
const char *linker_key(Linker *linker, const Unit *unit, const char *symbol);
void linker_mention(Linker *linker, Operand *operand, Stmt *call);

/* These mark the linker as damaged where the JSON is not what it should be. */
const char *unit_required_text(Linker *linker, const json_t *object, const char *key);
Place unit_place(Linker *linker, const json_t *place);
Type unit_type(Linker *linker, const json_t *type);
Variable *unit_variable(Linker *linker, const json_t *record);

/* NULL for no index. */
const Shape *unit_shape(Linker *linker, const json_t *index);
void unit_read_shapes(Linker *linker, const json_t *record);

/* Corrects the places of a C++ function's loads. */
void captures_place(Function *function);

#endif
