# Bash completion for parrewrite. Commands and options come from its --help, so they are never out of date.

_parrewrite() {
    local word=${COMP_WORDS[COMP_CWORD]} words
    if [[ $word == -* ]]; then
        words=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
    elif ((COMP_CWORD == 1)); then
        words=$("$1" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
    elif [[ $3 == --format ]]; then
        words="text json xml dot html sarif"
    elif [[ $3 == report ]]; then
        words="suggestions regions cus deps tasks flow"
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word" | sort -u)
}

complete -o default -F _parrewrite parrewrite
