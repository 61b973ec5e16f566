#!/usr/bin/env bats
# The plugin and the runtime by hand: kinds of access, ways to link, and ways to end.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$CUTASK_SOURCE"/tests/profiler/*.c .
}

build() {
    "$CC" -fplugin="$CUTASK_BUILD/lib/cutask/cutask.so" -fchecking=2 "$@"
}

# carried FILE: the profile has a carried read-after-write into the marked lines of the file, and into no other.
carried() {
    diff <(grep -n 'carried \*/' "$1" | cut -d: -f1) <(parrewrite report deps --all --format json |
        jq '[.dependences[] | select(.kind == "RAW" and .loop and (.scalar | not)) | .sink.line] | unique[]')
    rm -r .cutask
}

@test "odd types, odd control and library calls are exact, and reused storage is new" {
    "$CC" accesses.c -lm -o native
    for flags in -O0 -O1 '-O2 -D_FORTIFY_SOURCE=2' '-O3 -march=native -flto' '-Os -fplugin-arg-cutask-probes=plain'; do
        # shellcheck disable=SC2086 # several words
        build $flags accesses.c -lm
        [ "$(./a.out <part.c)" = "$(./native <part.c)" ]
        carried accesses.c
    done
}

@test "inlining changes no count, and only a confined local loses its dependences" {
    for level in O0 O2; do
        build -$level -fplugin-arg-cutask-exclude=excluded locals.c
        [ "$(./a.out)" = '2016 3372' ]
        parrewrite report regions --all --format json >$level.json
        jq -r 'select(.t == "raw").variable' .cutask/runs/* >$level.names
        jq -rs 'map(select(.t == "function").name) as $names | .[] | select(.partial) |
            "\($names[.function]) \([.loops[].untracked])"' .cutask/runs/* >$level.partial
        carried locals.c
    done
    diff O0.json O2.json
    [ "$(grep -c confined O0.names)" -gt 0 ]
    [ "$(grep -c confined O2.names)" = 0 ]
    grep -q stored O2.names
    [ "$(cat O0.partial)" = '' ]
    [ "$(cat O2.partial)" = 'scale [true]' ]
}

@test "a call is inlined under a handler that may catch faults" {
    echo 'static int get(int *p) { return *p; } int main(int n, char **) { try { return get(&n) - 1; } catch (...) { return 9; } }' >x.cc
    build -O2 -fnon-call-exceptions x.cc -lstdc++
    ./a.out
}

@test "static and shared libraries, dlopen and LTO" {
    build -O2 -fPIC -c part.c
    ar rc libstatic.a part.o
    build -shared part.o -o libpart.so
    for link in '-u shift libstatic.a' '-Wl,--no-as-needed ./libpart.so' '-flto part.c'; do
        # shellcheck disable=SC2086 # several words
        build -O2 host.c $link
        [ "$(./a.out)" = 9 ]
        carried part.c
    done
    for compiler in build "$CC"; do
        "$compiler" host.c
        [ "$(./a.out ./libpart.so)" = 9 ]
        carried part.c
    done
}

@test "a profile survives every way to end" {
    build -O2 endings.c
    for ending in return:0 exit:3 _exit:4 exec:4 atexit:0 longjmp:0; do
        run "-${ending#*:}" ./a.out "${ending%:*}"
        run -0 parrewrite report
        [[ $output != *partial* ]]
        carried endings.c
    done
}

@test "a run that a signal ends is marked, and ends by that signal" {
    build -O2 endings.c
    for ending in abort:134 2:130 15:143; do
        run "-${ending#*:}" env --default-signal ./a.out "${ending%:*}"
        run -0 parrewrite report
        says 'ended early'
        carried endings.c
    done
}

@test "fork gives a profile for each process" {
    build -O2 endings.c
    ./a.out fork
    run -0 parrewrite report
    says '2 runs'
    carried endings.c
}

@test "a second thread runs unprofiled, and the report names what it ran" {
    for probes in inline plain; do
        build -O2 -fplugin-arg-cutask-probes=$probes endings.c
        run -0 ./a.out thread
        says 99
        run -0 parrewrite report
        says 'only the first thread is profiled' 'walk_beside()'
        carried endings.c
    done
}

@test "a program with OpenMP pragmas is profiled in order" {
    sed -i '/for (/i #pragma omp parallel for' part.c
    build -O2 -fopenmp host.c part.c
    [ "$(OMP_NUM_THREADS=4 ./a.out)" = 9 ]
    carried part.c
}

@test "a profile does not grow with the length of the run" {
    echo 'int a[99]; int main(int n, char **v) { for (n = __builtin_strlen(v[1]); n--;) for (int i = 1; i < 99; i++) a[i] += a[i - 1]; }' >x.c
    build -O2 x.c
    CUTASK_DIR=short ./a.out 12345
    CUTASK_DIR=long ./a.out "$(seq 9999)"
    [ "$(cat short/runs/* | wc -l)" = "$(cat long/runs/* | wc -l)" ]
}

@test "a truncated profile is refused by name" {
    build endings.c
    ./a.out
    profile=$(echo .cutask/runs/*)
    for cut in '-n -1' '-c -40' '-c 0'; do
        # shellcheck disable=SC2086 # several words
        head $cut "$profile" >short && mv short "$profile"
        run -1 parrewrite report
        says "$profile"
    done
}

@test "a function that cannot be instrumented is named, and its effects are unknown" {
    echo '__attribute__((naked)) void bare(void) { __asm__("ret"); } int main(void) { for (int i = 0; i < 9; i++) bare(); }' >x.c
    [ "$(uname -m)" = x86_64 ] || skip "the assembly is for x86-64"
    run -0 build x.c
    says bare unknown
    ./a.out
    run -0 parrewrite explain x.c:1
    says unknown-callee
}

@test "a long run is stopped, and is no evidence for a loop that it never finished" {
    cat >long.c <<'END'
#include <stdlib.h>
typedef struct Node { long value; struct Node *next; } Node;
static void sweep(Node **lists, int count)
{
    for (int i = 0; i < count; i++)
        for (Node *node = lists[i]; node; node = node->next)
            for (long k = 1; k < 500000; k++)
                node->value = (node->value * 3 + k) % 1001;
}
int main(int argc, char **argv)
{
    static Node *lists[20000];
    for (int i = 0; i < 20000; i++)
        lists[i] = calloc(1, sizeof(Node));
    for (int round = 0; round < 20000; round++)
        sweep(lists, atoi(argv[1]));
}
END
    run -0 parrewrite profile --profile-limit 1 --run '{} 20000' long.c
    says 'was stopped' '5 of the 5 loops' --profile-limit
    run -0 parrewrite report
    says 'its profile is partial' 'long.c:5: ' '[partly-observed]'
    parrewrite profile --profile-limit 1 --run '{} 4' long.c
    run -0 parrewrite report --all
    [[ $output == *'assumes that the blocks'* && $output != *partly-observed* ]]
}
