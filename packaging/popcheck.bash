# Bash completion for popcheck(1).
# shellcheck shell=bash

# Adds what compgen finds for the word being completed.
_popcheck_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

# Adds folders, and the files whose names end in $1.
_popcheck_offer_files() {
  compopt -o filenames 2> /dev/null
  _popcheck_offer -o plusdirs -f -X "!*$1"
}

_popcheck_offer_models() {
  _popcheck_offer -W "$("$program" list 2> /dev/null | cut -d ' ' -f 1)"
  _popcheck_offer_files .pop
}

_popcheck() {
  local program=${1/#\~\//$HOME/} current=$2 previous=$3 command=${COMP_WORDS[1]}
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _popcheck_offer -W "check schedule replay step simulate impossibility sweep gate list --help --version"
    return 0
  fi

  # Bash splits --option=value into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $previous in
    --fairness) _popcheck_offer -W "cover weak global" ;;
    --start) _popcheck_offer -W "clean any" ;;
    --engine) _popcheck_offer -W "$("$program" check --help 2> /dev/null | sed -n 's/,//g; s/.*--engine KIND\(.*\)(.*/\1/p')" ;;
    --model) _popcheck_offer_models ;;
    --json | --html | --junit | --dot | --csv | --tikz | --latex | --resume) _popcheck_offer_files "" ;;
    --from) _popcheck_offer_files .json ;;
    --traces | --itf)
      compopt -o filenames 2> /dev/null
      _popcheck_offer -d
      ;;
    --cover | --agents | -D | --define | --init | --design-for | --property | --threads | --memory) ;;
    --legitimate | --expected-time | --until | --runs | --hide | --show) ;;
    --timeout | --case-timeout | --seed | --steps | --critical | --token | --only | --shard) ;;
    *) if [[ $current == -* ]]; then _popcheck_offer_options; else _popcheck_offer_subject; fi ;;
  esac
  return 0
}

_popcheck_offer_subject() {
  case $command in
    check | step | simulate | impossibility | sweep) _popcheck_offer_models ;;
    replay) _popcheck_offer_files .json ;;
    gate) _popcheck_offer_files .toml ;;
  esac
}

_popcheck_offer_options() {
  local limits="--threads --memory --timeout -q --quiet"
  local model="--cover --agents -D --define --init --property"
  local setting="--fairness --start --design-for"
  local search="--engine --no-symmetry --legitimate --stabilization-time --expected-time --coverage"
  local batch="--case-timeout --resume"
  local lens="--hide --show"
  local traces="--traces --itf --html"
  local options=""
  case $command in
    check) options="$limits $model $setting $search $traces $lens --tikz --junit --dot" ;;
    schedule) options=$limits ;;
    replay) options="$limits $lens --tikz --model --itf --html" ;;
    step) options="$limits $model $setting $lens --tikz --html --from" ;;
    simulate) options="$limits $model $setting $traces $lens --tikz --seed --steps --until --runs" ;;
    impossibility) options="$limits $model $traces $lens --tikz --critical --token" ;;
    sweep) options="$limits $model $setting $search $batch $lens --html --csv --latex" ;;
    gate) options="$limits $batch $traces --junit --only --shard" ;;
  esac
  _popcheck_offer -W "-h --help --json $options"
}

complete -F _popcheck popcheck popcheck-mpi
