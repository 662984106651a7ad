# shellcheck shell=bash
# Completes tenure's commands and options. It reads them from --help, so it never falls behind.

_tenure() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices='' earlier
    for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $earlier != -- ]] || return 0
    done
    # bash splits `--format=json` into three words.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=

    if ((COMP_CWORD == 1)); then
        choices="$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^ \+\(-., \)\?\(--[a-z-]\+\).*/\2/p')
    elif [[ $option == --format || $option == --color ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -e "^ .*$option" |
            grep -owE 'text|line|json|sarif|html|svg|auto|always|never')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _tenure tenure
