#!/usr/bin/env bats
# The programs of `make bench`, and its driver.

@test "every row gets its intended suggestion, and its reference applies" {
    "$CUTASK_BUILD/benchsuite/bench" --untimed "$CUTASK_SOURCE/benchsuite" "$BATS_TEST_TMPDIR"
}

@test "the driver writes its tables, and fails on a wrong reference" {
    cd "$BATS_TEST_TMPDIR"
    mkdir -p suite/programs suite/references
    printf '[tiny]\nfunction = main\nkind = loop\nrun = {}\ntime = {}\n' >suite/suite.conf
    printf '#include <stdio.h>\nint main(void) { puts("1"); }\n' >suite/programs/tiny.c
    "$CUTASK_BUILD/benchsuite/bench" --rounds 1 --threads 1,2 --no-baselines suite out
    grep -q '^tiny,cutask,2,.*,1.000,1.000,1.000,$' out/speedups.csv
    grep -q '^geometric mean  *1.00  *1.00' out/tables.txt
    grep -q '^median (range)  *1.00 (1.00-1.00)' out/tables.txt
    [ -s out/speedups.png ]

    sed s/1/2/ suite/programs/tiny.c | diff -u --label a/tiny.c --label b/tiny.c suite/programs/tiny.c - \
        >suite/references/tiny.patch || true
    run "$CUTASK_BUILD/benchsuite/bench" --rounds 1 --threads 2 --no-baselines suite out
    [[ $status == 1 && $output == *"reference: differs"* ]]
}
