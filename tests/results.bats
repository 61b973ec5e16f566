#!/usr/bin/env bats
# What "verified" covers: every result, whatever varies beside it, and only the faults that are the patch's.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$CUTASK_SOURCE"/tests/trials/* .
    touch lock
    change places.c right.patch ''
    change places.c wrong.patch '' 's/int i = 0; i < COUNT/int i = 1; i < COUNT/'
}

# change FILE PATCH CLAUSES [SED-SCRIPT]: makes the file's first loop over `i` parallel.
change() {
    patch_of "$1" "0,/^    for (int i/s//#pragma omp parallel for $3\n&/
${4-}" >"$2"
}

# The budget ends the timing early, which these tests do not look at. Nor do they need optimized code.
verify() {
    [[ " $* " == *' -- '* ]] || set -- "$@" --
    parrewrite verify --threads 2 --budget 0.01 "$@" -O0
}

# runs MODE...: sets `runs` to a --run for each.
runs() {
    runs=()
    local mode
    for mode; do
        runs+=(--run "{} $mode")
    done
}

@test "clocks, seeds and stamps are pinned, so nothing is left out, and loops that wait for the time end" {
    runs calibrated patient seeded stamped clocks
    run -0 verify right.patch "${runs[@]}" places.c
    says 'same output'
    [[ $output != *'leaves out'* && $output != *'real one'* ]]
}

@test "the clocks of C++ are pinned too, also inside a parallel loop" {
    change chrono.cc chrono.patch ''
    run -0 verify chrono.patch --run '{}' chrono.cc -- -static-libstdc++
    [[ $output != *'leaves out'* && $output != *'real one'* ]]
}

@test "a patch may read the time from OpenMP in place of libc" {
    change places.c wtime.patch '' 's/^    return (double)now.tv_sec.*/#ifdef _OPENMP\ndouble omp_get_wtime(void);\nreturn omp_get_wtime();\n#endif\n&/
s/^    clock_gettime.*/#ifndef _OPENMP\n&\n#endif/'
    run -0 verify wtime.patch --run '{} patient' places.c
    [[ $output != *'leaves out'* ]]
}

@test "an original without directives may read the time from OpenMP" {
    printf '#include <omp.h>\n#include <stdio.h>\nint a[99];\nint main(void)\n{\n' >timed.c
    printf '    for (int i = 0; i < 99; i++)\n        a[i] = i;\n' >>timed.c
    printf '    printf("%%d %%d\\n", a[7], omp_get_wtime() > 0);\n}\n' >>timed.c
    change timed.c timed.patch ''
    run -0 verify timed.patch --run '{}' timed.c -- -fopenmp
}

@test "of what varies, only the field, the bytes, the name or the passing lines are left out" {
    runs noisy salted renamed progress deleted
    run -0 verify right.patch "${runs[@]}" places.c
    says 'leaves out a field of line 2' 'of its 24 bytes' 'the name of result-' 'lines that come and go'
}

@test "damage is found wherever it shows" {
    while read -r mode sign; do
        run -1 verify wrong.patch --run "{} $mode" places.c
        says 'results differ' "$sign"
    done <<'END'
seeded line 2 of standard output
banner line 3 of standard output
complaint line 1 of standard error
stamped byte 17 of result.bin
deleted only the original program deletes lock
further only the patched program writes error.log
locked lock has the mode 600 in the original, and 606
folder only the original program writes done/
linked table.o differs
END
}

@test "what a run compiles is no result" {
    run -0 verify right.patch --run "{}; $CC -c places.c -o more.o" places.c
}

@test "the user is told what -fopenmp alone changes, and the patch is not blamed" {
    run -0 verify right.patch --run '{} banner' places.c
    says '-fopenmp alone changes' 'line 2 of standard output'
    run -0 verify right.patch --run '{} banner' --check "cmp - \"\$CUTASK_EXPECTED/stdout\"" places.c
    printf '#ifdef _OPENMP\n#error not ported\n#endif\n' >ported.c
    run -1 verify right.patch --run '{}' places.c ported.c
    says 'even with no patch' 'not ported'
}

@test "a race of the original's own is named, and hides none of the patch's on the same variable" {
    change hidden.c right.patch ''
    run -0 verify right.patch --run '{} own' --run '{} mktime' hidden.c
    says 'a fault of its own' 'hidden.c:35'
    change hidden.c racy.patch '' 's/touch(mode);/last = 1;/'
    run -1 verify racy.patch --run '{} own' hidden.c
    says 'it has a race' 'hidden.c:40'
}

@test "the race check sees what libc reads and writes" {
    change hidden.c racy.patch ''
    for mode in sscanf strncat; do
        run -1 verify racy.patch --run "{} $mode" hidden.c
        says 'it has a race' 'a write at hidden.c:'
    done
}

@test "a reordered sum may move as far as rounding moves it, and nothing else may" {
    change residual.c sum.patch 'reduction(+ : sum, count)'
    run -0 verify sum.patch --run '{}' residual.c
    says 'when the original rounds up or down'
    run -1 verify sum.patch --run '{}' --exact-fp residual.c
    change residual.c off.patch 'reduction(+ : sum, count)' 's/sum = 0,/sum = 1e-10,/'
    run -1 verify off.patch --run '{}' residual.c
    says 'line 1 of standard output'
    change residual.c slightly.patch 'reduction(+ : sum, count)' 's/sum - exact/& + 1e-15/'
    run -1 verify slightly.patch --run '{}' residual.c
    says 'built without -fopenmp'
}

@test "a sum in long double gets an allowance too" {
    sed -i 's/double/long double/; s/1\.0\b/1.0L/g; s/%.3E/%.3LE/; /fwrite/d' residual.c
    change residual.c sum.patch 'reduction(+ : sum, count)'
    run -0 verify sum.patch --run '{}' residual.c
    says 'when the original rounds up or down'
}

@test "the address sanitizer, static linking and link-time optimization may be among the flags" {
    change hidden.c racy.patch ''
    for flags in -fsanitize=address '-static -flto'; do
        # shellcheck disable=SC2086 # two flags
        run -0 verify right.patch --run '{} clocks' places.c -- $flags
        [[ $output != *'leaves out'* ]]
    done
    run -1 verify racy.patch --run '{} memcpy' hidden.c -- -fsanitize=address,undefined
    says 'it has a race'
    for flag in -fsanitize=address -static; do
        run -0 parrewrite profile --run '{}' places.c -- "$flag"
        says 'profiled 1 run'
    done
}

@test "verify names a region on which no result depends" {
    patch_of twice.c '/for (int i/i #pragma omp parallel for' >both.patch
    run -1 verify -q both.patch --run '{} 0' twice.c -- -Wall -Werror
    [[ $output == 'twice.c:32: this region of the patched file is NOT verified'* && ${#lines[@]} = 2 ]]
    says 'verified only in part'
}

@test "a region is not checked by the time that it takes, or by results that are left out" {
    change stopwatch.c stopwatch.patch ''
    run -1 verify stopwatch.patch --run '{}' stopwatch.c
    says 'NOT verified'
    run -1 verify wrong.patch --run '{} scaled' places.c
    says 'NOT verified' 'give the program a fixed seed'
}

@test "a region that a macro makes is skipped too" {
    patch_of twice.c '1i #define OMP(words) _Pragma(#words)
0,/^    for (int i/s//OMP(omp parallel for)\n&/' >macro.patch
    run -0 verify macro.patch --run '{} 0' twice.c
    run -1 verify macro.patch --run '{} 0 silent' twice.c
    says 'NOT verified'
}

@test "the shims link beside a shared library that waits and opens files" {
    printf '#include <stdio.h>\n#include <time.h>\nint nap(void) { return nanosleep(&(struct timespec){0}, 0) + !fopen("lock", "r"); }' >nap.c
    "$CC" -shared -fPIC nap.c -o libnap.so
    run -0 verify right.patch --run '{} calibrated' places.c -- -Wl,--no-as-needed,-rpath,"$PWD" libnap.so
}

@test "auto leaves out what it cannot check, says how to take it, and verifies the rest" {
    printf '\xef\xbb\xbf# caf\xe9\rusleep(time):\tpure' >effects
    # Under a launcher, no run waits for other work to leave the processors.
    run -0 parrewrite auto -i --launcher env --scratch "$BATS_FILE_TMPDIR" --threads 2 --effects effects \
        --only fill_shown --only fill_unshown --run '{} 0' --time '{} 15000' twice.c
    says 'twice.c:31: ' 'is left out, as it cannot be checked' 'same output; no race seen'
    [ "$(grep -c 'omp parallel' twice.c)" = 1 ]
    jq -e '.verified and any(.suggestions[]; .verdict == "unchecked")' .cutask/measurements.json
    eval "$(sed -n 's/^to take it anyway: //p' <<<"$output") --effects effects"
    [ "$(grep -c 'omp parallel' twice.c)" = 2 ]
}

@test "auto tries all regions at once, finds the one at fault, and keeps the others" {
    cp "$CUTASK_SOURCE/tests/trials/parts.c" .
    printf '%s: pure\n' 'usleep(time)' 'gettid()' >effects
    run -0 parrewrite auto -i --launcher env --scratch "$BATS_FILE_TMPDIR" --threads 2 --effects effects \
        --run '{} 0' --time '{} 15000' parts.c -- -D_GNU_SOURCE -O0
    says 'trying 3 suggestions together' 'dropped: results differ' 'same output; no race seen' 'on 16 threads'
    jq -e '[.suggestions[] | select(.verdict == "kept" and .local.ratio > 1) | .line] | sort == [23, 25]' \
        .cutask/measurements.json
}

@test "auto says truly why it has no patch" {
    echo 'usleep(time): pure' >effects
    echo '--threads 2 --effects effects --run "{} 0" twice.c' >cutask.conf
    run -0 parrewrite auto --budget 0.001
    says 'no patch: ' 'before the time ran out'
    [[ $output != *'worth changing'* ]]
    run -1 parrewrite auto --time '{} 0 fail'
    says "the timed run \`{} 0 fail'" 'exits with status 4'
}
