# shellcheck shell=bash
# Bash completion for rollscope. Options and their choices are read from --help, so they stay in step.

_rollscope() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' help command=()
  case ${COMP_WORDS[1]} in
    report | shot | export | record | diff | gpus | rules | calibrate) ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}") ;;
  esac
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    COMPREPLY=()
    [[ $previous == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- "$current")
    return
  fi
  help=$("$1" "${command[@]}" --help 2>/dev/null)
  case $previous in
    --gpu | --virtual | --before-gpu | --after-gpu)
      words='polaris10 vega10 raven renoir navi10 navi21 vangogh rembrandt navi31 navi33 phoenix strix1 gfx1201'
      ;;
    --view) words='overview timeline rolls what-if events state shaders compute waves instructions system' ;;
    --*) words=$(sed -n "s/^ *$previous [^ ]*{\([^}]*\)}.*/\1/p" <<<"$help" | tr , ' ') ;;
  esac
  if [[ -z $words && $current == -* ]]; then
    words=$(grep -oE -- '--[a-z][a-z-]+' <<<"$help" | sort -u)
  elif ((COMP_CWORD == 1)); then
    words='report shot export record diff gpus rules calibrate'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _rollscope rollscope
