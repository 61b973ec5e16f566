#!/usr/bin/env bats
# The trials and their options, through `verify` with patches that are right or wrong in known ways.
load helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR/"{project,tmp}
    cd "$BATS_TEST_TMPDIR/project" || return
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    cp "$CUTASK_SOURCE/tests/trials/sums.c" .
    change right.patch 'reduction(+ : total, rough)'
}

teardown() {
    [ -z "$(ls -A "$TMPDIR")" ]
}

# change PATCH CLAUSES [SED-SCRIPT]
change() {
    patch_of sums.c "/for (int i/i #pragma omp parallel for $2
${3-}" >"$1"
}

# The budget ends the timing early, which these tests do not look at.
verify() {
    parrewrite verify --threads 2 --budget 0.01 "$@"
}

@test "a right patch is verified, and the tree stays as it is" {
    before=$(fingerprint)
    run -0 verify right.patch --run '{} 0' --run 'echo 100 | {} -' --run '{} 50 status' sums.c
    says 'same output; no race seen' 'floating-point sums may be reordered'
    [ "$(fingerprint)" = "$before" ]
}

@test "a race is named by both of its lines, though the results agree" {
    change racy.patch 'reduction(+ : total)'
    OMP_DYNAMIC=true OMP_THREAD_LIMIT=1 run -1 verify racy.patch --run '{} 100' sums.c
    says 'it has a race' 'sums.c:36'
}

@test "a difference shows its first line, and the options that allow it" {
    change other.patch 'reduction(+ : total, rough)' 's/"total %ld/"Total %ld/'
    run -1 verify other.patch --run '{} 100' sums.c
    says 'results differ' 'line 1 of standard output' 'original: total 4' 'patched:  Total 4' --ignore --check
    run -0 verify other.patch --run '{} 100 rough' --ignore 'otal ' --tolerance 1e-5 sums.c
    says 'within a tolerance of 1e-05'
    run -0 verify other.patch --run '{} 100' --check "diff -i - \"\$CUTASK_EXPECTED/stdout\"" sums.c
    says 'judged by'
}

@test "rounding that is not allowed asks for --tolerance" {
    run -1 verify right.patch --exact-fp --run '{} 4000 rough' sums.c
    says 'allow it with --tolerance'
}

@test "a patch that is wrong only on the timed input is refused" {
    change short.patch 'reduction(+ : total, rough)' 's/i < count/i < (count > 200 ? 200 : count)/'
    run -1 verify short.patch --run '{} 100' --time '{} 300' sums.c
    says "\`{} 300' as it is timed"
}

@test "a patch must build with and without OpenMP" {
    change bound.patch 'reduction(+ : total, rough)' 's/long total = 0/int omp_in_parallel(void); long total = omp_in_parallel()/'
    run -1 verify bound.patch --run '{} 100' sums.c
    says 'does not build' 'with its own flags' omp_in_parallel
}

@test "the time that another program prints is left out, and the user is told" {
    run -0 verify right.patch --run 'date +%s; {} 100' sums.c
    says 'standard output differs between runs of the original' 'a field of line 1'
}

@test "a comparison that cannot fail verifies nothing, and a file that a run writes is a result" {
    run -1 verify right.patch --run '{} 100 silent' sums.c
    says 'NOT verified'
    run -0 verify right.patch --run '{} 100 file' sums.c
    [ ! -e result.txt ]
}

@test "--time-flags reach the timed build alone" {
    change flagged.patch 'reduction(+ : total, rough)' 's/% 97/% (PAUSE ? 89 : 97)/'
    run -1 verify flagged.patch --run '{} 20' --time-flags -DPAUSE=10 sums.c
    says 'as it is timed'
}

@test "cutask.conf repeats a set-up, and the command line overrides it" {
    printf '\xef\xbb\xbf# the set-up\r\n--run "{} 100 silent"\r\n--threads 2 sums.c -- -DPAUSE=0' >cutask.conf
    run -1 verify right.patch
    says 'NOT verified'
    run -0 parrewrite profile --run '{} 7'
    says 'profiling {} 7' 'profiled 1 run'
    echo '-i' >cutask.conf
    run -2 parrewrite auto
    says 'cutask.conf: --in-place belongs on the command line'
}

@test "what cannot be done is refused with its cause, and changes nothing" {
    echo 'int main(void) { return x; }' >bad.c
    echo 'int main(void) { return *(volatile int *)0; }' >crash.c
    change stray.patch '' && sed -i 's/^ .*rough = 0/ other text/' stray.patch
    before=$(fingerprint)
    while IFS='|' read -r expected cause call; do
        eval "run -$expected parrewrite $call"
        says "$cause"
    done <<'END'
1|bad.c:1:25: error|auto -i --run {} bad.c
1|none.c|auto --run {} none.c
1|Segmentation fault|auto --run {} crash.c
1|exits with status 2|auto --run {} sums.c
1|for which {} must stand|auto --run true sums.c
1|raise --timeout|profile --timeout 0.2 --run 'sleep 60; {} 1' sums.c
1|left no profile|profile --build true --run true
1|no unified diff|verify sums.c --run {} sums.c
1|does not apply|verify stray.patch --run {} sums.c
1|parrewrite profile|report
1|nothing to undo|undo
2|say how to run|auto sums.c
2|name the source files|auto --run {}
2|in place of {}|auto --build make --run {}
2|--threads takes a number|auto --threads 0 --run {} sums.c
2|--tolerance takes|auto --tolerance tight --run {} sums.c
2|--ignore: |auto --ignore '(' --run {} sums.c
2|is not a command|speed
END
    [ "$(fingerprint)" = "$before" ]
}

@test "a source that changed since its profile is stale" {
    parrewrite profile -q --run '{} 100' sums.c
    echo >>sums.c
    run -1 parrewrite apply --all -i
    says sums.c changed
}

@test "an interrupt leaves no child and no scratch copy" {
    parrewrite profile --run "setsid sleep 600.$$ & wait; {} 1" sums.c 3>&- &
    eventually is_asleep "600.$$"
    kill -TERM $!
    wait $! || ended=$?
    [ "$ended" = 143 ]
    is_gone "600.$$"
}

@test "a launcher starts every run, and its failure is not taken for the program's" {
    printf '#!/bin/sh\nexec env -i PATH="%s" SIZE=100 "$@"\n' "$PATH" >../launch
    # shellcheck disable=SC2016 # for the run's shell
    run -0 verify right.patch --launcher "sh $BATS_TEST_TMPDIR/launch" --scratch "$TMPDIR" -j 2 --run '{} ${SIZE?}' sums.c
    run -1 parrewrite profile --launcher false --scratch "$TMPDIR" --run '{} 100' sums.c
    says "the launcher \`false' brought back no result"
}

@test "of a launcher's tasks one runs the command, and too few processors are named" {
    printf '#!/bin/sh\ntaskset -c 0 "$@" &\ntaskset -c 0 "$@"\nwait\n' >../launch
    run -0 parrewrite profile --launcher "sh $BATS_TEST_TMPDIR/launch" --scratch "$TMPDIR" --run '{} 100' sums.c
    says 'profiled 1 run'
    run -0 verify right.patch --launcher "sh $BATS_TEST_TMPDIR/launch" --scratch "$TMPDIR" --run '{} 100' sums.c
    says '1 of the 2 processors'
}

@test "a patched header is tried under any option that names its folder" {
    mkdir include
    echo 'enum { ANSWER = 1 };' >include/answer.h
    printf '%s\n' '#include <answer.h>' 'int main(void) { return ANSWER - 1; }' >ask.c
    patch_of include/answer.h 's/1/2/' >answer.patch
    run -1 verify answer.patch --run '{}' ask.c -- -isystem "$PWD/include"
    says 'results differ'
}

@test "a run changes no hidden file of the user's" {
    echo kept >.state
    echo '#include <stdio.h>
int main(void) { return !fopen(".state", "w"); }' >writer.c
    parrewrite profile --run '{}' writer.c
    [ "$(cat .state)" = kept ]
}

@test "the ranks of an MPI program merge into one profile, and pass the trials" {
    cp "$CUTASK_SOURCE/tests/trials/ranks.c" .
    printf '%s\n' "--build 'mpicc.mpich -cc=$CC -O2 ranks.c -o ranks'" "--run 'mpirun.mpich -n 2 ./ranks'" >cutask.conf
    export UCX_TLS=self,sm
    run -0 parrewrite profile
    says 'profiled 2 runs'
    parrewrite report --format json | jq -e '.suggestions[0].function == "squares" and .blocked[0].function == "prefixes"'
    patch_of ranks.c '/int i = 0/i #pragma omp parallel for' >ranks.patch
    run -0 verify ranks.patch
    run -0 parrewrite profile --launcher 'mpiexec.mpich -n 1' --scratch "$TMPDIR" --run ./ranks
}

@test "apply --set turns a knob, and names the settings where there is no such one" {
    cp "$CUTASK_SOURCE/benchsuite/programs/product.c" .
    parrewrite profile -q --run '{} 60' product.c
    parrewrite apply -q --all --only multiply --set nest=inner-interchange --set schedule=guided -i
    grep -F 'parallel for schedule(guided)' product.c
    grep -A 1 -F 'for (int k' product.c | grep -F 'for (int j'
    parrewrite undo
    run -1 parrewrite apply --all --set nest=sideways
    [[ $output == *'offer nest=plain; nest=inner-interchange'* ]]
}
