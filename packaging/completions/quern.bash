# Bash completion for quern. Commands and options come from --help, and algorithms from `quern list`.

_quern_reply() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# _quern_value QUERN VALUE: completes what --help calls VALUE.
_quern_value() {
    case $2 in
    FILE | MANIFEST) _filedir ;;
    DIR | COPY) _filedir -d ;;
    *\|*) _quern_reply -W "${2//|/ }" -- "$cur" ;;
    ALG*)
        local names
        names=$("$1" list 2>/dev/null | awk '$2 ~ /^[0-9]+$/ { print $1 }')
        _quern_reply -P "${cur%"${cur##*,}"}" -W "$names" -- "${cur##*,}"
        ;;
    esac
}

_quern() {
    local cur prev words cword split
    _init_completion -s || return
    local quern=${words[0]/#\~\//$HOME/} command=${words[1]}

    if ((cword == 1)) || [[ $command == help ]]; then
        local commands
        commands=$("$quern" --help 2>/dev/null |
            sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
        _quern_reply -W "$commands --help --version" -- "$cur"
        return
    fi

    local line options=() pattern='^  (-[[:alnum:]],|   ) (--[a-z0-9-]+)([= ]([^ ]+))?'
    while IFS= read -r line; do
        if [[ $line =~ $pattern ]]; then
            local short=${BASH_REMATCH[1]%,} long=${BASH_REMATCH[2]} value=${BASH_REMATCH[4]}
            if [[ $value && ($prev == "$short" || $prev == "$long") ]]; then
                _quern_value "$quern" "$value"
                return
            fi
            options+=("$long")
        fi
    done < <("$quern" "$command" --help 2>/dev/null)

    if [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _quern_reply -W "${options[*]}" -- "$cur"
    elif [[ $command == list ]]; then
        _quern_value "$quern" ALG
    else
        _filedir
    fi
}

complete -F _quern quern
