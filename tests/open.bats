#!/usr/bin/env bats
# What a profile does not show: other settings of the macros, other units and other programs.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive
}

# rewrite FILE...: profiles them, and patches all in place. The originals stay in .before.
rewrite() {
    mkdir .before && cp ./*.[ch]* .before
    parrewrite profile -q --run '{}' "$@"
    run -0 parrewrite apply --all -i
}

# agrees COMPILER ARGUMENT...: the patched program prints what the original does.
agrees() {
    (cd .before && "$@" -o ../.want)
    "$@" -fopenmp -o .got
    for _ in 1 2 3; do
        [ "$(./.got)" = "$(./.want)" ] || return
    done
}

# body FUNCTION FILE: its text.
body() {
    sed -n "/^[a-z].* $1(/,/^}/p" "$2"
}

kernel() {
    cat <<'END'
void shift(unsigned *to, const unsigned *from, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = (from[i] * 40503u + i) % 977;
}
END
}

caller() {
    cat <<'END'
#include <stdio.h>
void shift(unsigned *to, const unsigned *from, int n);
static unsigned a[90001], b[90001];
int main(void)
{
    shift(b, a, 90000);
    printf("%u\n", b[89999] + a[90000]);
}
END
}

@test "a patch follows a macro, or is compiled only for its setting" {
    cp "$CUTASK_SOURCE/tests/open/settings.c" .
    rewrite settings.c
    for function in follows_{size,rows,taps} by_mask ignores_check; do
        body "$function" settings.c | grep -q 'pragma omp'
        [ "$(body "$function" settings.c | grep -c '#if')" = "$(body "$function" .before/settings.c | grep -c '#if')" ]
    done
    for function in by_{constant,enumerator,default,switch,argument,reset,hook,other_callee,later_reader,dropped_reader,member,other_call}; do
        body "$function" settings.c | grep -q 'pragma omp'
    done
    body follows_tiles settings.c | grep -q '#if TILE > 0'
    body follows_step settings.c | grep -q '#if STEP > 0'
    agrees gcc -DN=9000 -DTAPS=200 -DSTEP=3 -DTILE=7 -DMASK=7 -DNDEBUG -fsanitize=address settings.c
    agrees gcc -DSKIP=2 -DGAP=1 -DCOLUMNS=600 -DMODE=2 -DRULE=2 -DNO_RESET -DCOUNTED -DSTATEFUL -DSHOW_LAST \
        -DIN_PLACE -DVERBOSE=1 -DDIMENSIONS=5 settings.c
    for macro in SKIP GAP COLUMNS MODE RULE NO_RESET COUNTED STATEFUL SHOW_LAST VERBOSE DIMENSIONS; do
        diff .before/settings.c settings.c | grep -q "^>.*#if.*$macro"
    done
}

@test "a patch is right or refuses to build under other signs, other types and skipped code" {
    cp "$CUTASK_SOURCE/tests/open/outside.c" .
    rewrite outside.c -- -DNDEBUG
    for function in follows_cells by_{sign,step,index,count,real,typedef,trace,assert,overwrite,offset} \
        by_callers_{reader,pointer}; do
        body "$function" outside.c | grep -q 'pragma omp'
    done
    body by_inner_assert outside.c | grep -q '#if.*NDEBUG'
    agrees gcc -Wall -Wextra -Werror -Wno-unknown-pragmas -DNDEBUG -DAHEAD=9 -DSTRIDE=3 -DINDEX=long -DCOUNT=long \
        -DCELL=double outside.c
    agrees gcc -DAHEAD=-3999 -DSTRIDE=-4 -DSINGLE -DTRACED -DKEEP_LAST -DIN_PLACE -DNEAR outside.c
    for setting in 'INDEX=unsigned char' COUNT=float REAL=float SHOW_WINDOW; do
        run ! gcc -fopenmp -fsyntax-only -DNDEBUG "-D$setting" outside.c
        says "another setting"
    done
}

@test "a patch tests the settings that reach it by a size, a type, an equality or the state of the thread" {
    cp "$CUTASK_SOURCE/tests/open/unseen.c" .
    rewrite unseen.c -- -lm
    for function in follows_size by_{lag,size,equality,type,state,member}; do
        body "$function" unseen.c | grep -q 'pragma omp'
    done
    agrees gcc -DITEM=long unseen.c -lm
    body by_equality unseen.c | grep -q '#if.*!defined(EXPECTED)'
    body by_equality unseen.c | grep -q '#if.*!defined(UPWARD)'
    for setting in WIDTH=5 CELL=long INPUT=double 'STATE=unsigned long' STATE=int REAL_SUMS; do
        run ! gcc -fopenmp -fsyntax-only "-D$setting" unseen.c
        says "another setting"
    done
}

@test "a patch tests the settings that choose a declaration, the meaning of a word or a caller's pointer" {
    cp "$CUTASK_SOURCE/tests/open/chosen.c" .
    rewrite chosen.c
    for function in follows_values by_{initializer,next_enumerator,count,length,record,table,hook,alias} \
        by_{operator,caller,layout}; do
        body "$function" chosen.c | grep -q 'pragma omp'
    done
    [ "$(body follows_values chosen.c | grep -c '#if')" = 0 ]
    agrees gcc -DLAG=1 -DBEFORE=0 -DWITH_ALPHA -DMORE_TAPS -DWITH_STAMP -DFEEDBACK -DPARITY -DIN_PLACE=1 chosen.c
    body by_table chosen.c | grep -q '#if.*!defined(COUNTING)'
    for setting in HOOK=abs COMPACT; do
        run ! gcc -fopenmp -fsyntax-only "-D$setting" chosen.c
        says "another setting"
    done
}

@test "an #if that only surrounds a type or skipped code is not tested" {
    cat >k.h <<'END'
#if !defined(K_H)
#define K_H
typedef int place;
static unsigned a[90000], last;
static void fill(void)
{
    for (place i = 0; i < 90000; i++) {
        last = i * 40503u % 977;
        a[i] = last * last;
    }
}
#ifdef SHOW
static unsigned shown(void) { return last; }
#endif
#endif
END
    printf '%s\n' '#include <stdio.h>' '#include "k.h"' '#include "k.h"' \
        'int main(void) { fill(); printf("%u\n", a[89999]); }' >m.c
    rewrite m.c
    grep -q 'pragma omp' k.h
    agrees gcc m.c
}

@test "a sum that keeps its order keeps its bits under fused multiply-add" {
    cp "$CUTASK_SOURCE/tests/open/fused.c" .
    rewrite fused.c -- -march=native -lm
    for function in dot in_a_chain optional; do
        body "$function" fused.c | grep -q 'pragma omp'
    done
    agrees gcc -O2 -march=native -fno-tree-vectorize fused.c -lm
}

@test "a product that a sum stores whole is not built with fused multiply-add later" {
    [ "$(uname -m)" = x86_64 ] || skip 'this processor always has the instruction'
    cp "$CUTASK_SOURCE/tests/open/fused.c" .
    rewrite fused.c -- -lm
    body behind_a_name fused.c | grep -q 'pragma omp'
    agrees gcc -O2 fused.c -lm
    run ! gcc -fopenmp -fsyntax-only -mfma fused.c
    says "another setting"
    [ "$(grep -c '#error' fused.c)" = 1 ]
}

@test "a callee in another unit refuses the setting that was not analysed" {
    printf '%s\n' 'unsigned calls;' 'unsigned weight(unsigned x)' '{' '#if LEVEL > 1' '    calls++;' '#endif' \
        '    return x * 40503u % 977;' '}' >weight.c
    printf '%s\n' '#include <stdio.h>' 'unsigned weight(unsigned x);' 'static unsigned a[90000];' 'int main(void)' '{' \
        '    for (int i = 0; i < 90000; i++)' '        a[i] = weight(i);' '    printf("%u\n", a[89999]);' '}' >main.c
    rewrite main.c weight.c
    agrees gcc -DLEVEL=1 main.c weight.c
    run ! gcc -fopenmp -DLEVEL=2 -c weight.c
    says "another setting"
}

@test "a macro that #if cannot evaluate is asserted, and code for _OPENMP is doubted" {
    cat >m.c <<'END'
#include <stdio.h>
#ifndef BACK
#define BACK ((int)0)
#endif
static unsigned a[90000], calls;
static void asserted(void)
{
    for (int i = 1; i < 90000; i++)
        a[i] = (a[i - BACK] + i) * 40503u % 977;
}
static void doubted(void)
{
    for (int i = 1; i < 90000; i++) {
        a[i] += i * 40503u % 977;
#ifdef _OPENMP
        calls++;
#endif
    }
}
int main(void)
{
    asserted();
    doubted();
    printf("%u\n", a[89999] + (calls > 90000));
}
END
    rewrite m.c
    agrees gcc -Wall -Werror -Wno-unknown-pragmas m.c
    run ! gcc -fopenmp -DBACK=1 -c m.c
    [ "$(body doubted m.c)" = "$(body doubted .before/m.c)" ]
}

@test "a macro in a template's arguments keeps its value" {
    cat >m.cc <<'END'
#include <cstdio>
#ifndef BACK
#define BACK 0
#endif
static unsigned a[90000];
template <int Back> struct Filter {
    static void run()
    {
        for (int i = 1; i < 90000; i++)
            a[i] = (a[i - Back] + i) * 40503u % 977;
    }
};
using Chosen = Filter<BACK>;
int main()
{
    Chosen::run();
    printf("%u\n", a[89999]);
}
END
    rewrite m.cc
    grep -q 'if BACK == 0' m.cc
    agrees g++ -DBACK=1 m.cc
}

@test "only a header that can be compiled makes a template doubtful" {
    cat >scale.h <<'END'
template <class T> void scale(T *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = a[i] * 40503u % 977;
}
END
    printf '#include "scale.h"\ninline void more(long *a) { scale(a, 9); }\n' >more.h
    cat >m.cc <<'END'
#include "scale.h"
#ifdef MORE
#include "more.h"
#endif
static unsigned a[90000];
int main() { return scale(a, 90000), a[7]; }
END
    parrewrite profile -q --run '{}' m.cc
    run -0 parrewrite apply --all
    says "+    #if !defined(MORE)"

    echo '#include "more.h"' >other.cc
    run -0 parrewrite report
    says "more.h can make other instances"
}

@test "a public function is proved only while nothing else can call it" {
    kernel >shift.c
    caller >main.c
    kernel | sed 's/977/13/' >older.c
    parrewrite profile -q --run '{}' main.c shift.c
    run -0 parrewrite apply --all
    says "shift(): parallel for, proved"

    mkdir check && caller | sed 's/shift(b, a/shift(a + 1, a/' >check/in_place.c
    run -0 parrewrite apply --all
    says "shift(): parallel for, guarded"

    rm -r check
    parrewrite profile -q --run '{}' main.c shift.c -- -fPIC
    run -0 parrewrite apply --all
    says "shift(): parallel for, guarded"
}

@test "a unit that was compiled without the plugin may call what is public" {
    { kernel && caller; } | sed 's/^int main(void)/void start(void);\n&/; s/^    shift(b/    start();\n&/' >main.c
    echo 'void start(void) {}' | gcc -xc -c - -o start.o
    parrewrite profile -q --run '{}' main.c -- "$PWD/start.o"
    run -0 parrewrite apply --all
    says "shift(): parallel for, guarded"
}

@test "an exported function may be handed any function, and an exported buffer stays shared" {
    cat >map.c <<'END'
unsigned scratch[8];
static void spread(unsigned x)
{
    for (int k = 0; k < 8; k++)
        scratch[k] = x * k;
}
void map(unsigned *a, int n, unsigned (*f)(unsigned))
{
    for (int i = 0; i < n; i++)
        a[i] = f(i);
}
void blend(unsigned *a, int n)
{
    for (int i = 0; i < n; i++) {
        spread(i);
        a[i] += scratch[i % 8];
    }
}
END
    cat >main.c <<'END'
#include <stdio.h>
void map(unsigned *a, int n, unsigned (*f)(unsigned)), blend(unsigned *a, int n);
static unsigned a[90000];
static unsigned twice(unsigned x) { return 2 * x; }
int main(void)
{
    map(a, 90000, twice);
    blend(a, 90000);
    printf("%u\n", a[89999]);
}
END
    parrewrite profile -q --run '{}' main.c map.c
    run -0 parrewrite apply --all
    says "map(): parallel for, proved" "threadprivate(scratch)"
    echo 'extern unsigned scratch[8]; int main(void) { map(scratch, 8, next); }' >other.c
    run parrewrite apply --all
    [[ $output != *"map(): parallel"* && $output != *threadprivate* ]]
}

@test "a file that two programs compile with different macros must suit both" {
    cat >sum.c <<'END'
void sum(unsigned *a, int n)
{
    for (int i = 2; i < n; i += 2)
        a[i] = (a[i - BACK] + i) * 40503u % 977;
}
END
    printf '%s\n' '#include <stdio.h>' 'void sum(unsigned *a, int n);' 'static unsigned a[90000];' \
        'int main(void) { sum(a, 90000); printf("%u\n", a[89998]); }' >main.c
    parrewrite profile -q --build 'gcc -DBACK=1 main.c sum.c -o odd && gcc -DBACK=2 main.c sum.c -o even' \
        --run ./odd --run ./even
    run -0 parrewrite explain sum.c:3
    says "the same text is also"
}

@test "a buffer that is read two callers further up stays shared" {
    cat >m.c <<'END'
#include <stdio.h>
static unsigned a[9000], cell[16];
static void fill(unsigned *work)
{
    for (int i = 0; i < 9000; i++) {
        for (int k = 0; k < 16; k++)
            work[k] = i * k;
        a[i] = work[i % 16];
    }
}
static void step(void)
{
    fill(cell);
}
int main(int argc, char **argv)
{
    step();
    printf("%u\n", a[77] + (argc > 1 ? cell[argv[1][0] % 16] : 0));
}
END
    rewrite m.c
    agrees gcc m.c
    [ "$(./.got 3)" = "$(./.want 3)" ]
}

@test "past a limit the evidence falls, and the message names the limit" {
    { kernel | sed 's/^void/static void/' && caller | sed '2d; s/^    shift.*/&&&&/'; } >main.c
    sed -i 's/(from\[i\]/(from[from[i] % 7]/' main.c
    parrewrite profile -q --run '{}' main.c
    run -0 parrewrite apply --all
    says "shift(): parallel for, proved"
    CUTASK_LIMITS=10 run parrewrite apply --all
    [[ $output != *proved* && $output != *observed* ]]
    CUTASK_LIMITS=1 run -0 parrewrite explain main.c:3
    says "past the limit of"
    CUTASK_LIMITS=half run -1 parrewrite report
    says "CUTASK_LIMITS is \`half'"
}
