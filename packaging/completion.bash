# shellcheck shell=bash
# Commands, options and LLVM versions come from the program itself, so they cannot go stale.
_diverge() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $previous == --family ]]; then
        words="arith phi eh statepoint vararg abi"
    elif [[ $previous == --reach ]]; then
        words="front-end supported off-path"
    elif [[ $previous == --codegen ]]; then
        words="O0 O1 O2 O3"
    elif [[ $previous == --llvm || $previous == --baseline ]]; then
        words=$("$1" --version | sed -n 's/^LLVM \([0-9]*\) .*/\1/p')
    elif [[ $current == -* ]]; then
        words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _diverge diverge
