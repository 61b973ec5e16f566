#!/usr/bin/env bats
# --launcher on the Slurm that cluster.sh starts.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$CUTASK_SOURCE/benchsuite/programs/raytrace.c" .
    : >"$SLURM_JOBS_LOG"
}

no_job_is_left() {
    [ -z "$(squeue --noheader)" ]
}

@test "auto profiles, checks and times through srun" {
    # shellcheck disable=SC2016 # for the job's shell
    run -0 parrewrite auto --launcher 'srun --cpus-per-task=2' --jobs 2 --threads 2 \
        --run 'test "$SLURM_JOB_ID" && {} 40' --time 'test "$SLURM_JOB_ID" && {} 700' raytrace.c -- -lm
    says 'parallel for' 'same output; no race seen'
    [ "$(grep -c JobState=COMPLETED "$SLURM_JOBS_LOG")" -ge 9 ]
}

@test "variants spreads its runs over the queue" {
    cp "$CUTASK_SOURCE"/benchsuite/templates/wz_{basic,driver}.c .
    run -0 parrewrite variants wz_basic.c --driver wz_driver.c --sizes 50 --threads 1 --repeat 1 --launcher srun --jobs 2 --out results
    says fastest
    grep -q JobState=COMPLETED "$SLURM_JOBS_LOG"
}

@test "a request that Slurm refuses is reported in its words" {
    run -1 parrewrite profile --launcher 'srun --partition=none' --run '{} 40' raytrace.c -- -lm
    says 'brought back no result' 'nvalid partition'
}

@test "an interrupt cancels the job" {
    parrewrite profile --launcher srun --run "touch '$PWD/started'; sleep 600; {}" raytrace.c -- -lm 3>&- &
    eventually test -e started
    kill -TERM $!
    wait $! || true
    eventually no_job_is_left
}
