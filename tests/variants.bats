#!/usr/bin/env bats
# parrewrite variants, end to end.
load helpers

setup() {
    WZ=$CUTASK_SOURCE/benchsuite/templates
    mkdir "$BATS_TEST_TMPDIR/a \"quoted\" place"
    cd "$BATS_TEST_TMPDIR/a \"quoted\" place" || return
    cat >driver.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    printf("third: %.15f\n", (double)VARIANT(atoi(argv[argc - 1])));
    return 0;
}
END
}

# A template whose variants run the statements given as TAG VALUE pairs.
template() {
    printf '//=f_%%(how)s\n//?REAL %%s(int n)\n//:how %s\n{\n    %%(how)s;\n    return n / (REAL)3;\n}\n' "$*" >t.c
}

measure() {
    parrewrite variants t.c --driver driver.c --sizes 1 --threads 1 --repeat 1 --out out "$@"
}

status_of() {
    jq -r --arg name "$1" '.ranking[] | select(.label == $name) | .status' out/results.json
}

@test "--emit writes one source for each variant that passes the filters" {
    parrewrite variants "$WZ/wz_basic.c" "$WZ/wz_fission.c" --emit out
    [ "$(find out -name 'wz_basic_*.c' | wc -l)" = 16 ]
    [ "$(find out -name 'wz_fission_*.c' | wc -l)" = 16 ]
    [ -z "$(find out -name '*_ii_*' -o -name '*_jj_*')" ]
    grep -qF 'schedule(dynamic,10)' out/wz_fission_ji_col_d10_simd.c
    gcc -fopenmp -Wall -Werror -DREAL=double -fsyntax-only out/wz_basic_row_guided_simd.c
}

@test "a variant that fails to build, crashes, hangs or is wrong is a row" {
    template broken 'no_such' right _ crash 'abort()' hang 'pause()' quits 'exit(3)' wrong 'n++'
    run -0 measure --timeout 2
    [ "$(status_of f_broken) $(status_of f_crash) $(status_of f_hang)" = "no-build crash timeout" ]
    [ "$(status_of f_quits) $(status_of f_wrong) $(status_of f_right)" = "fails inaccurate ok" ]
    [[ $output == *"t.c:5:"* && $output == *"winner: f_right"* ]]
    [ "$(wc -l <out/results.csv)" -ge 7 ]
}

@test "precisions are held against the widest, within --tolerance" {
    template only _
    measure --precision float,double --tolerance 1e-12
    [ "$(status_of 'f_only float') $(jq -r .winner out/results.json)" = "inaccurate f_only double" ]
    measure --precision float,double
    [ "$(status_of 'f_only float')" = ok ]
}

@test "only the time inside the variant counts, and gives its performance" {
    template sleeps 'usleep(2000)'
    measure --operations '4e9*n^2' --sizes 2
    jq -e '.ranking[0].measurements[1] | .seconds >= 0.002 and (.gops * .seconds - 16 | fabs) < 0.01' out/results.json
}

@test "plots are drawn, and flags stay text in them" {
    template one _
    # shellcheck disable=SC2016 # the backquotes are the test
    measure --sizes 2 --flags -O1 --flags '-DX='\''`touch ran`<&@'\' --operations n
    for plot in ranking time performance accuracy threads; do
        xmllint --nonet --noout "out/$plot.svg"
        [ -s "out/$plot.png" ]
    done
    grep -qF 'touch ran' out/ranking.svg
    [ -z "$(find . -name ran)" ]
}

@test "an interrupted study goes on from its stored runs, until a header changes" {
    template a _ b 'if_(access("again",0))_system("sleep_60.'$$'")'
    echo '#include "extra.h"' >>driver.c
    touch extra.h
    parrewrite variants t.c --driver driver.c --sizes 1 --threads 1 --repeat 1 --out out --timeout 90 3>&- &
    eventually is_asleep "60.$$"
    run -1 measure
    [[ $output == *"another parrewrite"* ]]
    kill $!
    wait $! || true
    touch again
    printf '{"version":1,"ke' >>out/runs.jsonl
    run -0 measure --timeout 90
    [[ $output == *"1 runs are stored"* ]]
    run -0 measure --timeout 90
    [[ $output == *"16 runs are stored"* && $output != *round* ]]
    echo 'int extra;' >extra.h
    run -0 measure --timeout 90
    [[ $output == *"; 0 runs are stored"* ]]
}

@test "runs go through a launcher, several at a time" {
    template a _ b _
    sed -i '/printf/i if (!getenv("LAUNCHED")) abort();' driver.c
    printf '#!/bin/sh\nLAUNCHED=1 exec "$@"\n' >../launch
    chmod +x ../launch
    measure --launcher "$BATS_TEST_TMPDIR/launch" --jobs 2
    [ "$(status_of f_a) $(status_of f_b)" = "ok ok" ]
}

@test "a driver may declare VARIANT, with its own types, in C++" {
    printf '#include <cstdio>\nstruct Pair { int a, b; };\nint VARIANT(const Pair &);\n' >driver.cc
    printf 'int main() { std::printf("%%d\\n", VARIANT({7, 4})); }\n' >>driver.cc
    printf '//=rest\n//?static int %%s(const Pair &p)\n{ return p.a %% p.b; }\n' >t.c
    parrewrite variants t.c --driver driver.cc --sizes 1 --repeat 1 --out out
    [ "$(status_of rest)" = ok ]
}

@test "wrong calls and useless drivers are refused" {
    template a _
    run -2 parrewrite variants t.c --driver driver.c
    run -2 measure --sizes 10,big
    run -2 measure --operations 'n^'
    run -2 measure --reference f_none
    run -1 parrewrite variants missing.c
    echo 'int main(void) { return 0 && VARIANT(1); }' >driver.c
    run -1 measure
    [[ $output == *"never returns from a call of VARIANT"* ]]
}
