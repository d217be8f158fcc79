#compdef quern
# Commands and options come from --help, and algorithms from `quern list`.

local quern=${words[1]} line action MATCH MBEGIN MEND
local -a subcommands specs algorithms match mbegin mend

if ((CURRENT == 2)) || [[ ${words[2]} == help ]]; then
    subcommands=(${(f)"$(_call_program commands $quern --help |
        sed -n '/^Commands:/,/^$/s/^  \([a-z]*\)  */\1:/p')"})
    _describe command subcommands
    return
fi

algorithms=($(_call_program algorithms $quern list | awk '$2 ~ /^[0-9]+$/ { print $1 }'))
for line in ${(f)"$(_call_program options $quern ${(q)words[2]} --help)"}; do
    [[ $line =~ '^  (-[[:alnum:]],|   ) (--[a-z0-9-]+)([= ]([^ ]+))? *(.*)' ]] || continue
    local short=${${match[1]%,}// /} long=$match[2] value=$match[4]
    local text="[${match[5]//(#m)[\[\]\\]/\\$MATCH}]"
    case $value in
    FILE | MANIFEST) action=_files ;;
    DIR | COPY) action='_files -/' ;;
    *\|*) action="(${value//|/ })" ;;
    ALG*) action='_sequence compadd - $algorithms' ;;
    *) action=' ' ;;
    esac
    specs+=("*$long${value:+=}$text${value:+:$value:$action}")
    [[ -n $short ]] && specs+=("*$short${value:++}$text${value:+:$value:$action}")
done

if [[ ${words[2]} == list ]]; then
    specs+=('*:algorithm:compadd -a algorithms')
else
    specs+=('*:file:_files')
fi
shift words
((CURRENT--))
_arguments -s -S : $specs
