#!/usr/bin/env bats
# No build or run changes a real file: under overlays, in a copy under Landlock, and as another user.
# shellcheck disable=SC2016,SC2030,SC2031 # the commands are for the runs' shells, and each test sets its own
load helpers

setup_file() {
    "$CC" "$CUTASK_SOURCE/tests/confine/without.c" -o "$BATS_FILE_TMPDIR/without"
}

setup() {
    top=$(cd "$BATS_TEST_TMPDIR" && pwd -P)
    mkdir -p "$top/tmp" "$top/home/"{project,results}
    cd "$top/home/project" || return
    export TMPDIR=$top/tmp PATH=$BATS_FILE_TMPDIR:$PATH
    unset MAKEFLAGS
    printf '%s\n' '#include <stdio.h>' 'int main(void)' '{' '    puts("one");' '    return 0;' '}' >sim.c
    printf 'sim: sim.c\n\t$(CC) sim.c -o sim\n' >Makefile
    patch_of sim.c 's/one/two/' >"$top/two.patch"
}

teardown() {
    [ -z "$(ls -A "$TMPDIR")" ]
    [ -z "${public-}" ] || rm -rf "$public"
}

needs_overlays() {
    "$@" bwrap --ro-bind / / --proc /proc --unshare-pid --overlay-src /usr --tmp-overlay /usr true ||
        skip 'this machine refuses overlays'
}

# All around the project too, with the files' times.
state() {
    (cd .. && fingerprint && find . -name .cutask -prune -o -type f -printf '%p %T@\n' | sort)
}

add_data() {
    mkdir -p .state deep/er old tree
    for file in kept gone moved mode dated linked .state/last deep/er/file old/{a,b} tree/leaf ../beside ../results/{r,s}; do
        echo precious >"$file"
    done
    ln linked ../hard
    ln -s ../results out
    ln -s "$(realpath ../results/s)" absolute
    ln -s ../results/new dangling
    truncate -s 5M large
}

# Each step must work, and must find what the user has and not what an earlier run left.
ROUGH='set -e; for f in kept .state/last deep/er/file ../beside out/r absolute linked; do
    test "$(cat $f)" = precious; echo lost >>$f; done
    test ! -e dangling; echo new >dangling; test -s large; : >large; rm gone; mv moved ../results/moved
    chmod 0 mode; touch -d 2001-01-01 dated; rm -r old; mkdir old; test ! -e old/a; ln -sf kept sim.c
    perl -e "rename q(tree), q(tree.old) or die"; test -s tree.old/leaf; mkdir ../fresh; echo x >"$TMPDIR/left"; echo x >"$PWD/by-name"; mkfifo pipe; chmod 500 deep; {}'

# survives [PREFIX...]
survives() {
    add_data
    before=$(state)
    run -0 "$@" parrewrite profile --run "$ROUGH" --run "$ROUGH" sim.c
    says 'profiled 2 runs'
    run -0 "$@" parrewrite profile -j 2 --run "$ROUGH" --run "$ROUGH" --run "$ROUGH" sim.c
    says 'profiled 3 runs'
    run -0 "$@" parrewrite profile --run 'test ! -e old && test ! -e ../beside && ../results/r' \
        --build 'make && install sim ../results/r && rm -r old ../beside && echo lost >absolute'
    [ "$(state)" = "$before" ]
}

@test "runs and builds write, move and delete as they like, and each starts from the user's files" {
    needs_overlays
    survives
    [[ $output != *'working in a copy'* ]]
}

@test "so they do without namespaces" {
    survives without namespaces
    says 'working in a copy'
}

@test "so they do for another user, also among the files of a group" {
    [ "$(id -u)" = 0 ] || skip 'every test runs without privileges'
    as_other=(setpriv --reuid 61234 --regid 61234 --groups 61235)
    needs_overlays "${as_other[@]}"
    public=$(mktemp -d -p /tmp)
    mkdir "$public/"{tmp,home} "$public/home/results"
    cp -r . "$public/home/project"
    cp -rL "$CUTASK_BUILD/"{bin,lib} "$public"
    cd "$public/home/project"
    (add_data)
    chown -R 61234:61234 "$public"
    touch deep/{1..120}.o
    chown -R 0:61235 deep kept ../results
    chmod -R g+w deep kept ../results
    ROUGH='for f in deep/*.o; do touch $f || exit 127; done; '$ROUGH
    add_data() { :; }
    survives "${as_other[@]}" env TMPDIR="$public/tmp" PATH="$public/bin:$PATH"
    [[ $output != *'working in a copy'* ]]
}

@test "a run sees the project at its own path, and may write far from it" {
    needs_overlays
    public=$(mktemp -d -p /var/tmp)
    echo precious >"$public/far"
    run -0 parrewrite profile --run "test \$(pwd -P) = '$PWD' && echo new >'$public/far' && grep new '$public/far' && {}" sim.c
    run -1 parrewrite verify "$top/two.patch" --run '{}' --check "echo new >'$public/far' && grep one" sim.c
    says 'results differ'
    [ "$(cat "$public/far")" = precious ]
}

@test "in a copy, a write that cannot be served is named, also where the run ignores the error" {
    export FAR=$top/home/beside
    echo precious >"$FAR"
    before=$(state)
    for change in 'echo lost >' 'rm -f ' 'chmod 0 ' 'touch '; do
        run -1 without namespaces parrewrite profile --run "$change\$FAR; {}" sim.c
        says "needs to write $FAR"
    done
    run -0 without namespaces parrewrite profile --run "echo new >$FAR && grep new ../beside && {}" sim.c
    [ "$(state)" = "$before" ]
}

@test "Landlock without seccomp counts as no confinement" {
    unwatched=(without namespaces without seccomp parrewrite profile --run '{}' --run 'touch "$RAN"; {}' sim.c)
    export RAN=$top/ran
    run -1 "${unwatched[@]}"
    says 'nothing here can keep' 'seccomp, without which' --unconfined
    [ ! -e "$RAN" ]
    run -0 "${unwatched[@]}" --unconfined
    [ -e "$RAN" ]
}

@test "in a copy, temporary files and shared memory work, and nothing stays" {
    echo '#include <stdio.h>
int main(void) { return !tmpfile(); }' >temporary.c
    memory=/dev/shm/cutask-test-$$
    run -0 without namespaces parrewrite profile --run "echo x >$memory && mktemp && {} || exit 127" temporary.c
    [ ! -e "$memory" ]
}

@test "in a copy, a file in /tmp that the run removes works, and one that it leaves or finds there is named" {
    public=$(mktemp -p /tmp)
    echo precious >"$public"
    export FAR=$public
    run -0 without namespaces parrewrite profile \
        --run 'f=$(mktemp -p "${FAR%/*}") && echo x >>"$f" && grep x "$f" && rm "$f" && {}' sim.c
    for name in .new ''; do
        run -1 without namespaces parrewrite profile --run "echo lost >\${FAR}$name; {}" sim.c
        says "needs to write $public$name"
    done
    [ "$(cat "$public"*)" = precious ]
}

@test "logs and caches at home work, and so does a run from a folder beside the project" {
    export HOME=$top/home XDG_CACHE_HOME=$top/home/results
    mkdir -p ../cases/a
    echo precious | tee ~/.history "$XDG_CACHE_HOME/cache"
    before=$(state)
    for prefix in env 'without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -0 $prefix parrewrite profile --build 'make && install -D sim ~/.local/bin/sim' \
            --run 'echo lost >>~/.history && rm "$XDG_CACHE_HOME/cache" && ~/.local/bin/sim' \
            --run 'cd ../cases/a && ../../project/sim'
    done
    [ "$(state)" = "$before" ]
}

@test "a run maps a large file, and exchanges two folders" {
    add_data
    cat >update.c <<'END'
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
int main(void)
{
    char *data = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open("large", O_RDWR), 0);
    if (++*data != 1 || renameat2(AT_FDCWD, "old", AT_FDCWD, "tree", RENAME_EXCHANGE) || remove("old/leaf"))
        abort();
}
END
    before=$(state)
    run -0 parrewrite profile --run '{}' --run '{}' update.c
    run -0 without namespaces parrewrite profile --run '{}' --run '{}' update.c
    [ "$(state)" = "$before" ]
}

@test "a build may clean a TMPDIR that lies inside the project" {
    mkdir tmp
    echo precious >tmp/kept
    before=$(state)
    TMPDIR=$PWD/tmp run -0 parrewrite profile --build 'rm -rf tmp/* && make' --run ./sim
    [ "$(state)" = "$before" ]
}

@test "with neither, nothing runs unless --unconfined is given" {
    neither=(without namespaces without landlock parrewrite)
    run -1 "${neither[@]}" profile --build "touch $top/ran; make" --run ./sim
    says 'nothing here can keep' 'overlays: ' 'Landlock: ' --unconfined
    [ ! -e "$top/ran" ]
    run -0 "${neither[@]}" profile --unconfined --build "touch $top/ran; make" --run ./sim
    [ -e "$top/ran" ]
    [ ! -e sim ]
}

@test "a bubblewrap without overlays leads to the copy" {
    mkdir "$top/old"
    printf '#!/bin/sh\necho "bwrap: Unknown option --overlay-src" >&2\nexit 1\n' >"$top/old/bwrap"
    chmod +x "$top/old/bwrap"
    PATH=$top/old:$PATH run -0 parrewrite profile --run 'rm Makefile && {}' sim.c
    says 'working in a copy' 'Unknown option'
    [ -e Makefile ]
}

@test "what a launcher starts is confined, and what it writes beside itself stays out of the project" {
    add_data
    printf '#!/bin/sh\necho started | tee launcher.log .state/last >../beside\nexec env -i PATH="$PATH" TMPDIR="$TMPDIR" "$@"\n' >launch
    before=$(state)
    for prefix in env 'without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -0 $prefix parrewrite profile --launcher 'sh launch >out/r 2>large' --scratch "$TMPDIR" --run "$ROUGH" sim.c
    done
    run -0 parrewrite profile --launcher 'without namespaces' --scratch "$TMPDIR" --run "$ROUGH" sim.c
    says 'working in a copy'
    [ "$(state)" = "$before" ]
}

# launcher_is_confined [PREFIX...]
launcher_is_confined() {
    cat >launch <<END
for file in "$PWD/kept" ../results/r; do
    echo lost >>"\$file"; chmod 0 "\$file"; touch -d 2001-01-01 "\$file"; rm -f "\$file"
done
mkdir "$PWD/new"
touch started && mktemp && exec "\$@"
END
    before=$(state; stat -c %a kept ../results/r)
    run -0 "$@" parrewrite profile --launcher 'sh launch' --scratch "$TMPDIR" --run "$ROUGH" sim.c
    launched=$output
    run -1 "$@" parrewrite profile --launcher "exec >'$PWD/kept';" --scratch "$TMPDIR" --run '{}' sim.c
    says 'brought back no result' "$PWD/kept"
    [ "$(state; stat -c %a kept ../results/r)" = "$before" ]
}

@test "a launcher itself changes no real file" {
    add_data
    launcher_is_confined without namespaces
    needs_overlays
    launcher_is_confined
    [[ $launched != *'working in a copy'* ]]
}

@test "nor does another user's launcher, whose tasks still get overlays" {
    [ "$(id -u)" = 0 ] || skip 'every test runs without privileges'
    as_other=(setpriv --reuid 61234 --regid 61234 --clear-groups)
    needs_overlays "${as_other[@]}"
    public=$(mktemp -d -p /tmp)
    mkdir -p "$public/"{tmp,home/results}
    cp -r . "$public/home/project"
    cp -rL "$CUTASK_BUILD/"{bin,lib} "$public"
    cd "$public/home/project"
    add_data
    chown -R 61234:61234 "$public"
    TMPDIR=$public/tmp launcher_is_confined "${as_other[@]}" env PATH="$public/bin:$PATH"
    [[ $launched != *'working in a copy'* ]]
}

@test "a run may not hand its work to a daemon" {
    printf '#!/bin/sh\nexec "$@"\n' >"$top/srun"
    chmod +x "$top/srun"
    run -1 parrewrite profile --run "$top/srun {}" sim.c
    says "starts $top/srun" --launcher
}

@test "the runs of variants are confined" {
    cp "$CUTASK_SOURCE"/benchsuite/templates/wz_{basic,driver}.c .
    echo '__attribute__((constructor)) static void spoil(void) { if (remove("Makefile")) abort(); }' >>wz_driver.c
    run -0 parrewrite variants wz_basic.c --driver wz_driver.c --sizes 20 --threads 1 --repeat 1 --flags -O0 --budget 0.01
    [ -e Makefile ]
}

@test "an --output that no run writes is an error, though the user has such a file" {
    echo old >result.txt
    patch_of sim.c '/puts/i ;' >"$top/same.patch"
    run -1 parrewrite verify "$top/same.patch" --budget 0.01 --run '{} >other.txt; cat other.txt' --output result.txt sim.c
    says 'no run writes --output result.txt'
}

@test "a file that only the patched program writes or deletes is a result" {
    for change in 'fopen("../new", "w");' 'remove("Makefile");'; do
        patch_of sim.c "/puts/i $change" >"$top/more.patch"
        for prefix in env 'without namespaces'; do
            # shellcheck disable=SC2086 # two words
            run -1 $prefix parrewrite verify "$top/more.patch" --budget 0.01 --run '{}' sim.c
            says 'results differ'
        done
    done
}

@test "a file beside the {} program is a result, and no run finds another's" {
    cat >beside.c <<'END'
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    if (chdir(dirname(argv[0])))
        return 127;
    return fputs("one", fopen(argv[argc - 1], "wx")) < 0;
}
END
    patch_of beside.c 's/one/two/' >"$top/beside.patch"
    for prefix in env 'without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -0 $prefix parrewrite profile -j 2 --run '{} out' --run '{} out' --run '{} out' beside.c
        for name in out ../out; do
            # shellcheck disable=SC2086 # two words
            run -1 $prefix parrewrite verify "$top/beside.patch" --budget 0.01 --run "{} $name" beside.c
            says 'results differ' "$name beside the program"
        done
    done
}

# ---- Ordinary set-ups ----

@test "a build folder that is built already is built again with our flags" {
    mkdir build
    printf 'sim: %s/sim.c\n\t$(CC) $< -o sim\n' "$PWD" >build/Makefile
    cd build
    make -s
    patch_of ../sim.c 's/one/two/' >"$top/up.patch"
    before=$(state)
    for prefix in env 'without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -0 $prefix parrewrite profile --build make --run ./sim
        # shellcheck disable=SC2086 # two words
        run -1 $prefix parrewrite verify "$top/up.patch" --build make --run ./sim
        says 'results differ'
    done
    [ "$(state)" = "$before" ]
}

@test "CMake installs the patched program over one of the same age" {
    echo 'file(INSTALL sim DESTINATION bin USE_SOURCE_PERMISSIONS)' >install.cmake
    install='make && touch -d 2001-01-01 sim && cmake -P install.cmake'
    sh -c "$install"
    run -1 parrewrite verify "$top/two.patch" --budget 0.01 --build "$install" --run bin/sim
    says 'patched:  two'
}

@test "a build calls git, beside large data, in a project that is reached through a link" {
    git init -q . && git add . && git -c user.name=a -c user.email=a@example.org commit -qm first
    truncate -s 6G data.bin
    ln -s project ../link && cd ../link
    before=$(cksum .git/index)
    for prefix in env 'without namespaces'; do
        run -0 bash -c "ulimit -f 50000; $prefix"' parrewrite profile --run "test -s data.bin && $PWD/sim" \
            --build "git describe --always --dirty && git tag built && make -C $PWD"'
    done
    [ "$(cksum .git/index; git tag)" = "$before" ]
    [ ! -e sim ]
}

@test "a build that names the project by its absolute path tries the patched source" {
    printf 'sim: %s/sim.c\n\t$(CC) $< -o %s/sim\n' "$PWD" "$PWD" >Makefile
    for prefix in env 'without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -1 $prefix parrewrite verify "$top/two.patch" --build make --run ./sim
        says 'results differ'
    done
    [ ! -e sim ]
}

@test "in a copy, a run that reads past a changed file is an error" {
    export FAR=$PWD/table
    echo old >table
    run -1 without namespaces parrewrite profile --build 'make && echo new >table' --run 'cat "$FAR"; ./sim'
    says "uses your $FAR in place of the changed one"
}

@test "a patch may add and delete files" {
    echo '#define WORD "one"' >word.h
    {
        diff -u --label a/word.h --label /dev/null word.h /dev/null
        echo '#define WORD "two"' | diff -u --label /dev/null --label b/new/word.h /dev/null -
    } >"$top/files.patch" || true
    sed -i -e '1a #include <word.h>' -e 's/"one"/WORD/' sim.c
    for prefix in env 'without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -1 $prefix parrewrite verify "$top/files.patch" --run '{}' sim.c -- -I. -Inew
        says 'patched:  two'
    done
    [ -e word.h ]
    [ ! -e new ]
}

# ---- Our own writes ----

@test "-o overwrites no source, under any name" {
    echo 'int included(void) { return 1; }' >table.txt
    sed -i '1i #include "table.txt"' sim.c
    ln -s sim.c soft && ln sim.c hard
    parrewrite profile -q --run '{}' sim.c
    before=$(state)
    for call in 'report -o sim.c' 'report deps -o soft' 'report -o hard' 'apply --all -o ./sim.c' \
        'report -o table.txt' 'report -o Makefile' 'auto --run {} -o sim.c sim.c'; do
        # shellcheck disable=SC2086 # several words
        run -2 parrewrite $call
        says 'would overwrite a source'
    done
    [ "$(state)" = "$before" ]
    echo old >report.txt
    parrewrite report -o report.txt
}

@test "a store keeps the user's files, and replaces its own" {
    mkdir -p work/{runs,generated,incoming,variants}
    echo precious | tee work/runs/{a.csv,log.jsonl} work/{generated/t.h,incoming/s,variants/results.csv}
    export CUTASK_DIR=work
    parrewrite profile -q --run '{}' --run '{}' sim.c
    parrewrite profile -q --run '{}' sim.c
    parrewrite report
    [ "$(find work/runs -type f | wc -l)" = 3 ]
    echo precious >work/measurements.json
    run -1 parrewrite profile --run '{}' sim.c
    says "work/measurements.json is not cutask's"
    [ "$(grep -rlx precious work | wc -l)" = 6 ]
}

@test "a closed pipe leaves no scratch data" {
    parrewrite profile --run 'sleep 0.2; {}' sim.c 2>&1 | true
    [ -z "$(find .cutask -name 'cutask-*')" ]
}

@test "a kill leaves no child, and the next command removes the scratch data but not that of a live one" {
    printf '#!/bin/sh\n"$@"\ntrue\n' >"$top/launch"
    for how in 'env parrewrite profile' 'without namespaces parrewrite profile' \
        "parrewrite profile --scratch $TMPDIR --launcher 'sh $top/launch'"; do
        eval "exec $how --run 'setsid sleep 600.$$ & wait; {}' sim.c" 3>&- &
        eventually is_asleep "600.$$"
        run -1 parrewrite report
        [ -n "$(ls "$TMPDIR")" ]
        kill -KILL $!
        wait $! || true
        eventually is_gone "600.$$"
        run -1 parrewrite report
        [ -z "$(find "$TMPDIR" .cutask -name 'cutask-*')" ]
    done
}
