/* A call of an algorithm of the C++ library that is one plain loop, such as std::transform. */
#ifndef CUTASK_FACTS_ALGORITHM_H
#define CUTASK_FACTS_ALGORITHM_H

#include "facts/region.h"

typedef enum {
    ALGORITHM_FOR_EACH,
    ALGORITHM_TRANSFORM,
    ALGORITHM_GENERATE,
    ALGORITHM_ACCUMULATE,
    ALGORITHM_COUNT_IF,
} AlgorithmKind;

/* What an argument is for. */
typedef enum {
    ROLE_BEGIN = 'b',
    ROLE_END = 'e',
    ROLE_RANGE = 'r', /* it stands for both */
    ROLE_SECOND = 's',
    ROLE_OUTPUT = 'o',
    ROLE_START = 'i',
    ROLE_FUNCTION = 'f',
} Role;

/* One way to call an algorithm. */
typedef struct {
    const char *name;
    const char *roles; /* one for each argument that is written */
    AlgorithmKind kind;
    bool is_of_ranges;
} AlgorithmForm;

/* Whether the call is of such an algorithm, with any arguments. */
bool algorithm_has_form(const Stmt *call);
/* The form of a call that writes so many arguments; or NULL. */
const AlgorithmForm *algorithm_form(const Stmt *call, guint arguments);
/* Whether it returns what it has gathered from all elements. */
bool algorithm_folds(const AlgorithmForm *form);
/* The library's loop in a call that the routine's own function makes; NULL unless there is just one. */
const RoutineLoop *algorithm_loop(const Routine *routine, const Stmt *call);
/* The type of the parameter with a role, in the function that has the loop; or NULL. */
const Shape *algorithm_shape(const AlgorithmForm *form, const RoutineLoop *loop, Role role);
/* The role of the parameter of that function which an object is; or 0. */
Role algorithm_role(const AlgorithmForm *form, const RoutineLoop *loop, const Object *object);
/* Whether no code of the user's lies between a frame and the routine's own. */
bool algorithm_is_librarys(const Frame *frame);

#endif
