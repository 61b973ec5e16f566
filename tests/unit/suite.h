/* The end of a unit test's main. */
#ifndef CUTASK_TESTS_SUITE_H
#define CUTASK_TESTS_SUITE_H

#include <check.h>

/* Runs the tests, and gives the exit status. */
static inline int run_suite(const char *name, TCase *tests)
{
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}

#endif
