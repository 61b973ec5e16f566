#!/usr/bin/env bats
# --reseed changes the random numbers, but not with the number of threads.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$CUTASK_SOURCE/tests/trials/darts.c" .
    export OMP_WAIT_POLICY=passive
}

@test "it is offered but no default, and gives one result on any threads" {
    parrewrite profile --run '{} 50' darts.c
    run -0 parrewrite explain darts.c:18
    says --reseed
    run parrewrite apply --all
    [[ $output != *cutask_stream* ]]
    run -0 parrewrite apply --all --reseed -i
    says 'near_axis(): parallel for, reseeded' 'heights(): 3 stages, reseeded' 'the results change'
    $CC -O2 -Wall -Wextra -Wshadow -Werror -Wno-unknown-pragmas darts.c -o plain
    $CC -O2 -Wall -Wextra -Wshadow -Werror -fopenmp darts.c -o threaded
    ./plain 5000 >expected
    for threads in 1 3 8; do
        OMP_NUM_THREADS=$threads ./threaded 5000 | cmp - expected
    done
    # 60.9% of a quarter disk lie below half its height.
    grep -q '^0\.61 ' expected
    [ "$(sort -u expected | wc -l)" -gt 3000 ]
    [ "$(./threaded 20 2)" != "$(./threaded 20 3)" ]
}

@test "a trial compares with the sequential program that has the same streams" {
    run parrewrite auto --reseed --threads 2 --budget 30 --only heights --run '{} 50' --time '{} 3000' darts.c
    grep -qE '"verdict": *"(kept|no-faster|inconclusive)"' .cutask/measurements.json
    [[ $output != *differs* ]]
}
