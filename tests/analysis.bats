#!/usr/bin/env bats
# The analysis that is kept beside the profile, and the workers that make it.
load helpers

KEPT=.cutask/parrewrite-analysis.cache

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir project system && cd project || return
    echo 'int scale(int);' >../system/scale.h
    echo '#define FACTOR 40503u' >../system/other.h
    cat >shift.c <<'END'
#include <scale.h>
#ifdef __clang__
#include <other.h>
#endif
void shift(unsigned *to, const unsigned *from, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = (from[i] * 40503u + i) % 977;
}
END
    cat >main.c <<'END'
#include <stdio.h>
#include <unistd.h>
void shift(unsigned *to, const unsigned *from, int n);
static unsigned a[9001], b[9001];
static void mark(void)
{
    for (int i = 0; i < 9000; i++)
        a[i] += (unsigned)getpagesize();
}
int main(int argc, char **argv)
{
    mark();
    for (int i = 0; i < argc; i++)
        shift(b, a, 9000);
    printf("%u\n", b[8999]);
}
END
    profile '{}'
}

profile() {
    parrewrite profile -q --run "$1" main.c shift.c -- -isystem ../system
}

# is_kept ARGUMENT...: the command leaves the file as it is.
is_kept() {
    local before
    before=$(stat -c '%i %y' $KEPT)
    parrewrite "$@" >../output || return 2
    [ "$(stat -c '%i %y' $KEPT)" = "$before" ]
}

# is_remade ARGUMENT...: the command writes the file again, and prints what it does without one.
is_remade() {
    run -1 is_kept "$@"
    rm $KEPT
    parrewrite "$@" | cmp - ../output
}

evidence() {
    jq -r '.suggestions[] | select(.function == "shift") | .evidence' ../output
}

@test "one analysis serves every view, explain and apply" {
    for view in '--format json' '--format html' '--format sarif' '--format dot' prediction tasks; do
        rm -f $KEPT
        # shellcheck disable=SC2086 # the view has several words
        parrewrite report $view >../fresh
        # shellcheck disable=SC2086
        is_kept report $view
        cmp ../fresh ../output
    done
    is_kept explain shift.c:7
    grep -q 'proved for every input' ../output
    is_kept report --only shift
    is_kept apply --all
    grep -q '^+.*pragma omp parallel for' ../output
    rm $KEPT
    parrewrite apply --all | cmp - ../output
}

@test "a file that can call a function makes the kept analysis stale" {
    parrewrite report --format json >../output
    [ "$(evidence)" = proved ]
    mkdir tools && echo 'void f(unsigned *p) { shift(p + 1, p, 9); }' >tools/user.c
    is_remade report --format json
    [ "$(evidence)" = guarded ]
    sed -i s/shift/shaft/ tools/user.c
    is_remade report --format json
    [ "$(evidence)" = proved ]
}

@test "so do a new profile, a header, effects, options, limits and another parrewrite" {
    parrewrite report >/dev/null
    profile '{} 1 2 3'
    is_remade report
    echo >>../system/scale.h
    is_remade report
    echo >>../system/other.h
    is_remade report
    is_remade report --threads 77
    is_remade report --threads 77 --exact-fp
    parrewrite report >/dev/null
    CUTASK_LIMITS=50 is_remade report
    echo 'getpagesize(): cost 5' >../effects
    is_remade report --effects ../effects
    echo '# nothing' >../effects
    is_remade report --effects ../effects
    mkdir ../bin && cp "$(command -v parrewrite)" ../bin
    PATH=$PWD/../bin:$PATH is_remade report --effects ../effects
    echo >>shift.c
    run -1 parrewrite report
    says 'the profile is stale'
}

@test "a damaged analysis is made again, and a link in its place is not followed" {
    parrewrite report >/dev/null
    truncate -s -1 $KEPT
    is_remade report
    sed -i 's/parallel for/parallel fur/' $KEPT
    is_remade report
    : >$KEPT
    is_remade report
    echo mine >../notes && ln -sf "$PWD/../notes" $KEPT
    parrewrite report | cmp - ../output
    [ "$(cat ../notes)" = mine ]
}

@test "commands work where the analysis cannot be kept" {
    parrewrite report >../fresh
    rm $KEPT
    bwrap --ro-bind / / --dev /dev --proc /proc true || skip 'no namespaces'
    bwrap --ro-bind / / --dev /dev --proc /proc parrewrite report | cmp - ../fresh
    [ ! -e $KEPT ]
}

@test "the analysis of many files is the same on one processor, and their patches fit together" {
    rm ./*.c
    for i in {1..20}; do
        printf '#define N %d\nint t%d[N];\nvoid f%d(void)\n{\n' $((900 + i)) "$i" "$i" >"f$i.c"
        printf '    for (int i = 0; i < N; i++)\n        t%d[i] = i %% 7;\n}\n' "$i" >>"f$i.c"
    done
    { seq -f 'void f%g(void);' 20 && echo 'int main(void) {' && seq -f 'f%g();' 20 && echo '}'; } >main.c
    parrewrite profile -q --run '{}' ./*.c
    parrewrite report --format sarif --all >../many
    rm $KEPT
    one=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
    taskset -c "$one" parrewrite report --format sarif --all | cmp - ../many
    parrewrite apply --all -i
    [ "$(grep -l 'omp parallel for' f*.c | wc -l)" = 20 ]
    gcc -fopenmp ./*.c -o ../patched && ../patched
}

@test "pointers that hundreds of struct copies hand on meet a limit" {
    rm ./*.c
    {
        printf '#include <stdlib.h>\nstruct cell { unsigned *p; long tag; };\nunsigned out[50];\nint main(void) {\n'
        printf 'for (int i = 0; i < 50; i++) {\nunsigned x = i;\nstruct cell *s = malloc(8 * sizeof *s);\n'
        printf 'for (int k = 0; k < 8; k++) s[k].p = calloc(1, 8);\n'
        for k in {1..150}; do
            echo "s[$((k % 7)) + (x & 1)].p = calloc(1, 8); *s[x >> $((k % 9)) & 7].p += $k;"
            echo "s[x >> $((k % 5)) & 7] = s[(x + $k) & 7]; x = x * 3 + *s[x & 7].p;"
        done
        printf 'out[i] = x;\n}\n}\n'
    } >copies.c
    parrewrite profile -q --run '{}' copies.c
    run -0 parrewrite report
    says 'past the limit'
}
