# Fish completion for quern. Commands and options come from --help, and algorithms from `quern list`.

command -q quern; or return

function __quern_algorithms
    quern list | string replace -rf '^(\S+) +\d+ +(.*?)  .*' '$1\t$2'
end

function __quern_command_is
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

function __quern_add_option -a name line
    string match -qr -- \
        '^  (-(?<short>\w),|   ) --(?<long>[a-z0-9-]+)([= ](?<value>\S+))? *(?<text>.*)' $line
    or return
    set -l spec -l $long -d "$text"
    test -n "$short"; and set -a spec -s $short
    switch "$value"
        case ''
        case FILE MANIFEST
            set -a spec -rF
        case DIR COPY
            set -a spec -xa '(__fish_complete_directories)'
        case '*|*'
            set -a spec -xa (string replace -a '|' ' ' $value)
        case 'ALG*'
            set -a spec -xa '(__fish_complete_list , __quern_algorithms)'
        case '*'
            set -a spec -x
    end
    complete -c quern -n "__quern_command_is $name" $spec
end

function __quern_add_commands
    for entry in (quern --help | sed -n '/^Commands:/,/^$/s/^  //p')
        string match -qr '^(?<name>\S+) +(?<summary>.*)' -- $entry
        complete -c quern -n '__fish_is_first_arg; or __quern_command_is help' -fa $name -d $summary
        for line in (quern $name --help)
            __quern_add_option $name $line
        end
    end
end

complete -c quern -n __fish_is_first_arg -f -l help -l version
complete -c quern -n '__quern_command_is list' -fa '(__quern_algorithms)'
__quern_add_commands
