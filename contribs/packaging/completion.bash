# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Completion for lbhoa, lbhoad, lbhoa-agent and lbhoa-probe. All that it offers
# it reads from their --help.

# The commands, or a command's actions. $1 is its help and $2 its name.
_lbhoa_words() {
	sed -nE "/^Commands:/,/^\$/s/^  ([a-z]+) .*/\1/p
		s/^(Usage:| {6}) lbhoa $2 \[?([a-z]+)([] ].*)?\$/\2/p" <<<"$1"
}

_lbhoa_options() {
	sed -nE 's/^ {2}(-., | {4})?(--[a-z-]+(( [A-Z]+)?, --[a-z-]+)*).*/\2/p' <<<"$1" |
		grep -oE -- '--[a-z-]+'
}

# What the help $1 calls the value of the option $2; nothing if it takes none.
_lbhoa_value() {
	[[ $2 =~ ^--?[a-z-]+$ ]] || return 0
	sed -nE "s/^ {2}(-., | {4})?$2(, --[a-z-]+)? \[?([A-Z]+|[a-z]+(\|[a-z]+)+).*/\3/p" \
		<<<"$1"
}

_lbhoa() {
	local word=$2 previous=${COMP_WORDS[COMP_CWORD - 1]} command=("$1")
	local help usage kind choices=
	# Bash splits --option=value into three words.
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	[[ $word != = ]] || word=

	help=$("$1" --help 2>/dev/null)
	while ((${#command[@]} < COMP_CWORD)) && _lbhoa_words "$help" "${command[*]:1}" |
		grep -qxF -- "${COMP_WORDS[${#command[@]}]}"; do
		command+=("${COMP_WORDS[${#command[@]}]}")
		help=$("${command[@]}" --help 2>/dev/null)
	done

	kind=$(_lbhoa_value "$help" "$previous")
	if [[ -z $kind && $word == -* ]]; then
		choices=$(_lbhoa_options "$help")
	elif [[ -z $kind ]]; then
		((${#command[@]} < COMP_CWORD)) ||
			choices=$(_lbhoa_words "$help" "${command[*]:1}")
		# An action's own line of the usage, or else the first.
		usage=$(grep -m1 -E "^(Usage:| {6}) lbhoa ${command[*]:1} " <<<"$help")
		[[ $choices ]] || kind=$(grep -oE ' (APP|[a-z]+\|[a-z]+)\b|JOBID|HOSTLIST' \
			<<<"${usage:-${help%%$'\n'*}}" | tr -d ' ' | grep -m1 . || echo FILE)
		((${#command[@]} == COMP_CWORD)) || [[ $kind != APP ]] || kind=FILE
		((${#command[@]} == COMP_CWORD)) || [[ $kind != *\|* ]] || kind=USER
	fi
	case $kind in
	JOBID) choices=$(timeout 2 squeue --me -ho %F 2>/dev/null) ;;
	HOSTLIST) choices=$(timeout 2 sinfo -hNo %N 2>/dev/null) ;;
	APP) choices=$(timeout 2 "$1" app list 2>/dev/null |
		awk 'NR > 1 { print $1; print $1 "/" $2 }') ;;
	USER) choices=$(compgen -u -- "$word") ;;
	*\|*) choices=${kind//|/ } ;;
	FILE | DIR | PATH) compopt -o default 2>/dev/null ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -F _lbhoa lbhoa lbhoad lbhoa-agent lbhoa-probe
