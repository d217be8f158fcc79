# usage: zsh -f press_tab.zsh FUNCTIONS_FOLDER LINE
# Types LINE and a tab into an interactive zsh, and prints the line that results.
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "fpath=(${(q)1} \$fpath); autoload -U compinit; compinit -uD"
zpty -w shell 'show() { print -r -- "<""<$BUFFER>"">" }; zle -N show; bindkey "^T" show'
zpty -w shell 'print "RE""ADY"'
zpty -r shell output '*READY*'
zpty -wn shell "$2"$'\t\C-t'
zpty -r shell output '*<<*>>*'
print -r -- ${${output##*<<}%%>>*}
zpty -d shell
