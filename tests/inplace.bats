#!/usr/bin/env bats
# -i and undo lose nothing: not to a kill, a full disk, a later edit or a second parrewrite.
load helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    for name in one two; do
        printf 'int %s[999];\nvoid fill_%s(void)\n{\n    for (int i = 0; i < 999; i++)\n        %s[i] = i * i;\n}\n' \
            $name $name $name >$name.c
    done
    echo 'void fill_one(void), fill_two(void); int main(void) { fill_one(); fill_two(); }' >main.c
    chmod 640 one.c
    ln two.c second-name
    parrewrite profile -q --run '{}' main.c one.c two.c
    old=$(fingerprint)
    parrewrite apply -q --all -i
    new=$(fingerprint)
    [ "$(grep -l 'pragma omp' one.c two.c second-name | wc -l)" = 3 ]
    parrewrite undo
    [ "$(fingerprint)" = "$old" ]
}

# disturbed FAULT CALL N ARGUMENT...: runs parrewrite with a fault in its Nth system call of that name; fails if there is none.
disturbed() {
    ASAN_OPTIONS=detect_leaks=0 strace -o ../trace -e trace="$2" -e inject="$2:$1:when=$3" parrewrite "${@:4}" -q || true
    grep -q 'INJECTED\|killed by' ../trace
}

steps=(write fsync ftruncate '/^rename' '/^unlink' '/chmod')

@test "a kill at each step of -i leaves a state that undo mends" {
    kills=0
    for call in "${steps[@]}"; do
        for ((n = 1; ; n++)); do
            disturbed signal=KILL "$call" $n apply --all -i || n=0
            parrewrite undo || true
            [ "$(fingerprint)" = "$old" ]
            ((n > 0)) || break
            kills=$((kills + 1))
        done
    done
    [ $kills -ge 20 ]
}

@test "so does a kill at each step of undo, and the next edit starts from it" {
    for call in "${steps[@]}"; do
        for ((n = 1; ; n++)); do
            parrewrite apply -q --all -i
            disturbed signal=KILL "$call" $n undo || n=0
            [ "$(fingerprint)" != "$new" ] || parrewrite undo
            parrewrite apply -q --all -i
            [ "$(fingerprint)" = "$new" ]
            parrewrite undo
            [ "$(fingerprint)" = "$old" ]
            ((n > 0)) || break
        done
    done
}

@test "a disk that is full at any write changes all files or none" {
    for ((n = 1; ; n++)); do
        disturbed error=ENOSPC write $n apply --all -i || break
        [ "$(fingerprint)" != "$new" ] || parrewrite undo
        [ "$(fingerprint)" = "$old" ]
    done
    [ $n -gt 3 ]
}

@test "undo refuses where the user has edited since" {
    parrewrite apply --all -i
    echo '/* mine */' >>two.c
    edited=$(fingerprint)
    run -1 parrewrite undo
    says 'two.c was edited'
    [ "$(fingerprint)" = "$edited" ]
}

@test "of two edits at once, one is made" {
    parrewrite apply --all -i 3>&- &
    parrewrite apply --all -i || true
    wait $! || true
    [ "$(fingerprint)" = "$new" ]
    parrewrite undo
    [ "$(fingerprint)" = "$old" ]
}
