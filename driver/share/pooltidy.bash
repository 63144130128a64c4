# Bash completion for pooltidy. It reads the program's own help, so it stays true.
# shellcheck shell=bash

_pooltidy() {
  local program=$1 word=$2 previous=$3 subcommand=${COMP_WORDS[1]} choices=
  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n 's/^  \([a-z][a-z-]*\)  *- .*/\1/p')"
  elif [[ $previous == --format ]]; then
    choices=$("$program" "$subcommand" --help | sed -n 's/^    =\([a-z]*\).*/\1/p')
  elif [[ $previous == --checks || $previous == explain ]]; then
    choices=$("$program" checks | cut -d' ' -f1)
  elif [[ $word == -* ]]; then
    choices=$("$program" "$subcommand" --help | sed -n 's/^  \(--*[a-z][a-z-]*\).*/\1/p')
  elif [[ $subcommand == size ]] && ((COMP_CWORD == 2)); then
    choices="connections threads"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _pooltidy pooltidy
