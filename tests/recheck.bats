#!/usr/bin/env bats
# parrewrite recheck, on the patches of `apply`. In tests/report/assumed.c, the first argument picks a function, and
# the second the input that breaks its assumption.
bats_require_minimum_version 1.5.0

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$CUTASK_SOURCE/tests/report/assumed.c" .
    parrewrite profile -q --run '{} all 0' assumed.c -- -lm
    parrewrite apply -q --all -i
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

recheck() {
    parrewrite recheck --run "{} $*" assumed.c -- -lm
}

# Exactly the assumptions of one function are broken.
breaks() {
    run -1 recheck "$1" 1
    [ "$(grep -c ': broken: ' <<<"$output")" = 1 ]
    grep -E ": broken: .*$2" <<<"$output"
}

@test "every assumption holds on an input like the profiled one, and the store stays" {
    before=$(find .cutask -type f -exec cksum {} +)
    run -0 recheck all 0
    [ "$(grep -c ': holds: ' <<<"$output")" -ge 5 ]
    [[ $output != *"not reached"* ]]
    [ "$(find .cutask -type f -exec cksum {} +)" = "$before" ]
}

@test "arrays that overlap break a loop, and both ends are shown" {
    breaks scale "\`from'"
    grep -F "\`to' is written here" <<<"$output"
    grep -F "\`from' is then read here" <<<"$output"
    grep -F ': not reached: ' <<<"$output"
}

@test "work in place breaks nothing, since no two iterations meet" {
    run -0 recheck scale 2
}

@test "two rows that are one break a loop" {
    breaks rows rows
}

@test "a value that flows through scratch storage breaks a loop" {
    breaks scratch scratch
}

@test "arrays that overlap break sections" {
    breaks pair "\`left'"
}

@test "a shared subtree breaks a recursion" {
    breaks tree ''
}

@test "a program that states nothing passes, and a stray comment is an error" {
    cd "$BATS_TEST_TMPDIR"
    printf 'int main(void)\n{\n    return 0;\n}\n' >plain.c
    run -0 parrewrite recheck --run '{}' plain.c
    [[ $output == *"states no assumption"* ]]
    sed -i '2a /* cutask assumes: nothing */' plain.c
    run -1 parrewrite recheck --run '{}' plain.c
    [[ $output == *"plain.c:3: no OpenMP directive"* ]]
}

@test "a reordered sum is stated in the patch, and no input breaks that" {
    cd "$BATS_TEST_TMPDIR"
    cp "$CUTASK_SOURCE/tests/programs/loops/reordered.c" .
    parrewrite profile -q --run '{} 3000' reordered.c
    run -2 parrewrite apply --all --exact-fp --reorder-fp
    [[ $output == *"not both"* ]]
    echo --reorder-fp >cutask.conf
    parrewrite apply -q --all -i
    [ "$(grep -c 'cutask assumes: the terms of' reordered.c)" = 4 ]
    run -0 parrewrite recheck --run '{} 500' reordered.c
    [[ $output != *broken* ]]
}
