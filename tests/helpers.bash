# What several bats files share.
bats_require_minimum_version 1.5.0
# A patch that does not compile must fail its test, and not be left out.
export CUTASK_COMPILE_CHECK=0

# patch_of FILE SED-SCRIPT: prints the diff that the script makes.
patch_of() {
    sed "$2" "$1" | diff -u --label "a/$1" --label "b/$1" "$1" - || true
}

# Prints the names, modes and contents of the tree here, less the store.
fingerprint() {
    find . -name .cutask -prune -o -printf '%p %m %l\n' -type f -exec cksum {} + | sort
}

# says TEXT...: the output of the last `run` holds each text.
says() {
    local text
    for text; do
        # shellcheck disable=SC2154 # bats sets it
        [[ $output == *"$text"* ]] || return
    done
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.05
    done
    return 1
}

# is_asleep SECONDS, is_gone SECONDS: whether `sleep SECONDS` runs. A confined run can leave no other sign.
is_asleep() {
    grep -qsaP "^sleep\\x00$1\\x00" /proc/[0-9]*/cmdline
}

is_gone() {
    ! is_asleep "$1"
}
