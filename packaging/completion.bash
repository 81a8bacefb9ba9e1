# Bash completion for odori. The words come from the command's own help; the rest are file names.
# shellcheck shell=bash
_odori() {
    local odori=$1 current=$2 previous=$3 words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$odori" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
    elif [[ $current == -* ]]; then
        words="--help $("$odori" help "${COMP_WORDS[1]}" | sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p')"
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$("$odori" help "${COMP_WORDS[1]}" |
            sed -En "s/^  $previous ([a-z|]+)( .*)?\$/\\1/p" | tr '|' ' ')
    fi 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _odori odori
