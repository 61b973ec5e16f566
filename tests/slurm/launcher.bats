#!/usr/bin/env bats
# --launcher on the Slurm that cluster.sh starts.
load ../helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    cp "$CUTASK_SOURCE/benchsuite/programs/raytrace.c" .
    : >"$SLURM_JOBS_LOG"
}

no_job_is_left() {
    [ -z "$(squeue --noheader)" ]
}

@test "profiles and trials go through srun" {
    # shellcheck disable=SC2016 # for the job's shell
    job=(--launcher 'srun --cpus-per-task=2' --jobs 2 --run 'test "$SLURM_JOB_ID" && {} 40' raytrace.c -- -lm)
    parrewrite profile "${job[@]}"
    parrewrite apply --all >change
    run -0 parrewrite verify change --threads 2 --budget 20 "${job[@]}"
    says 'whole program: ' 'same output; no race seen'
    [ "$(grep -c JobState=COMPLETED "$SLURM_JOBS_LOG")" -ge 9 ]
}

@test "srun's tasks change no real file, and a run cannot start srun itself" {
    echo precious | tee kept ../beside
    run -0 parrewrite profile --launcher srun --run "echo lost >kept && rm ../beside && {} 40" raytrace.c -- -lm
    run -1 parrewrite profile --run "srun rm '$PWD/kept'; {} 40" raytrace.c -- -lm
    says 'give that command as --launcher'
    [ "$(cat kept ../beside)" = $'precious\nprecious' ]
}

@test "srun itself changes no real file, and works without namespaces" {
    echo precious >kept
    "$CC" "$CUTASK_SOURCE/tests/confine/without.c" -o ../without
    for prefix in env '../without namespaces'; do
        # shellcheck disable=SC2086 # two words
        run -0 $prefix parrewrite profile --launcher "echo lost >'$PWD/kept'; srun -o job.log" --run '{} 40' raytrace.c -- -lm
    done
    [ "$(cat kept)" = precious ]
    [ ! -e job.log ]
}

@test "the ranks of an MPI program talk inside a job" {
    cp "$CUTASK_SOURCE/tests/trials/ranks.c" .
    UCX_TLS=self,sm run -0 parrewrite profile --launcher 'srun -c 2' --build "mpicc.mpich -cc=$CC -O2 ranks.c -o ranks" \
        --run 'mpirun.mpich -n 2 ./ranks'
    says 'profiled 2 runs'
}

@test "variants spreads its runs over the queue" {
    cp "$CUTASK_SOURCE"/benchsuite/templates/wz_{basic,driver}.c .
    run -0 parrewrite variants wz_basic.c --driver wz_driver.c --sizes 50 --threads 1 --repeat 1 --launcher srun --jobs 2 --out results
    says winner:
    grep -q JobState=COMPLETED "$SLURM_JOBS_LOG"
}

@test "a request that Slurm refuses is reported in its words" {
    run -1 parrewrite profile --launcher 'srun --partition=none' --run '{} 40' raytrace.c -- -lm
    says 'brought back no result' 'nvalid partition'
}

@test "an interrupt cancels the job" {
    parrewrite profile --launcher srun --run "sleep 600.$$; {}" raytrace.c -- -lm 3>&- &
    eventually is_asleep "600.$$"
    kill -TERM $!
    wait $! || true
    eventually no_job_is_left
}
