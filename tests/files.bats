#!/usr/bin/env bats
# A file as users save it gets the patch of the clean file, and keeps its other bytes.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >clean.c <<'END'
#include <stdio.h>
#include <stdlib.h>

static long fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2); /* remark */
}

static long chains(int count)
{
    long x = 1, y = 2;
    for (int k = 0; k < count; k++) // remark
        x = x * 3 % 1001;
    for (int k = 0; k < count; k++)
        y = y * 5 % 1003;
    return x + y;
}

int main(int argc, char **argv)
{
    int count = atoi(argv[argc - 1]), i, scratch[4];
    long sum = 0;
    for (i = 0; i + 1 < count; i++) { /* remark */
        scratch[0] = i; // remark
        sum += scratch[0] % 7;
    }
    printf("%d %ld %ld\n", i, sum, fib(20) + chains(count));
    return 0;
}
END
    cp clean.c patched.c
    parrewrite profile -q --run '{} 90000' patched.c
    parrewrite apply -q --all -i
    [ "$(grep -c 'omp parallel' patched.c)" = 3 ]
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export LC_ALL=C
}

# saved NAME COMMAND...: the patch of the file that the command makes is what it makes of the patched file.
saved() {
    "${@:2}" <"$BATS_FILE_TMPDIR/clean.c" >"$1"
    cp -- "$1" before
    parrewrite profile -q --run '{} 90000' "$1"
    parrewrite apply -q --all >change
    parrewrite apply -q --all -i
    "${@:2}" <"$BATS_FILE_TMPDIR/patched.c" | cmp - "$1"
    cp -- "$1" after
    parrewrite undo
    cmp before "$1"
    patch --binary -p1 <change
    cmp after "$1"
}

@test "CRLF" {
    saved x.c sed 's/$/\r/'
}
@test "a byte order mark" {
    saved x.c sed '1s/^/\xef\xbb\xbf/'
}
@test "tabs" {
    saved x.c sed -E ':a; s/^(\t*)    /\1\t/; ta'
}
@test "Latin-1 comments" {
    saved x.c sed 's/remark/r\xe9sum\xe9/'
}
@test "UTF-8 comments" {
    saved x.c sed 's/remark/\xe6\xb3\xa8\xe9\x87\x8a/'
}
@test "no final newline" {
    saved x.c head -c -1
}
@test "#line" {
    saved x.c sed '/stdlib/a #line 500'
}
@test "code under #if" {
    saved x.c sed -e '/stdlib/a #if 0\nint main(void) { for (;;); }\n#else' -e "\$a #endif"
}
@test "a path with spaces, quotes and accents" {
    mkdir "it's \"here\""
    saved "it's \"here\"/caf$(printf '\303\251') au lait.c" cat
}
@test "a symbolic link stays one" {
    ln -s target.c x.c
    saved x.c cat
    [ -L x.c ]
}

@test "apply leaves out a suggestion whose text does not compile, also in a header" {
    unset CUTASK_COMPILE_CHECK
    mkdir include
    cat >include/total.h <<'END'
#pragma GCC poison reduction
static long total(void)
{
    long sum = 0;
    for (int i = 0; i < 9999; i++)
        sum += cells[i] % 7;
    return sum;
}
END
    cat >main.c <<'END'
static int cells[9999];
#include <total.h>
int main(void)
{
    for (int i = 0; i < 9999; i++)
        cells[i] = i * i;
    return total() < 0;
}
END
    parrewrite profile -q --run '{}' main.c -- -Iinclude
    run -0 parrewrite apply -q --all
    says 'include/total.h:5' 'poisoned' 'is left out' '+++ b/main.c'
    [[ $output != *'+++ b/include'* ]]
    id=$(sed -n 's/ is left out$//p' <<<"$output")
    old=$(fingerprint)
    run -1 parrewrite apply -i "$id"
    says poisoned
    [ "$(fingerprint)" = "$old" ]
}
