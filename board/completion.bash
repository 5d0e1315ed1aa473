# shellcheck shell=bash
# Completes vitrine's commands and options from its own help, and otherwise file names.
_vitrine() {
    local program=$1 word=$2 choices=
    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help | sed -n 's/^  vitrine \([a-z][a-z-]*\).*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        choices="$("$program" "${COMP_WORDS[1]}" --help | grep '^  vitrine ' | tr '[]| ' '\n' |
            grep '^-') --help"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _vitrine vitrine
