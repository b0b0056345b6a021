# SPDX-License-Identifier: GPL-2.0-or-later
# Turns the output of --help into the sections of a man page.

function entry(line,    name) {
	# A name and its values are followed by two spaces or a lower-case word.
	if (match(line, /  | [a-z][a-z]+[ ,]/)) {
		name = substr(line, 1, RSTART - 1)
		line = trim(substr(line, RSTART))
	} else {
		name = line
		line = ""
	}
	if (!listed++)
		heading(".SH", "OPTIONS")
	open_block("list")
	print ".TP\n" bold(name)
	if (line != "")
		print escape(line)
}

NR == 1 { heading(".SH", "SYNOPSIS") }

NR == 1 || (!described && /^ /) {
	sub(/^Usage:/, "")
	if (NR > 1 && $1 ~ /^lbhoa/)
		print ".br"
	print escape(trim($0))
	next
}

/^$/ { close_block(); next }

/^[A-Z][^.]*:$/ && (block == "" || block == "heading") {
	described = listed = 1
	sub(/:$/, "")
	if (!headed++)
		heading(".SH", $0 == "Commands" ? "COMMANDS" : "OPTIONS")
	if ($0 != "Commands" && $0 != "Options")
		heading(".SS", $0)
	titled = 1
	next
}

!described++ { heading(".SH", "DESCRIPTION") }

/^  -|^      --/ || (/^  [^ ]/ && (block == "list" || titled) && !/^  lbhoa /) {
	titled = 0
	headed = 1
	entry(trim($0))
	next
}

/^ / && block == "list" && !/^  lbhoa / { print escape(trim($0)); next }

/^ / { open_block("code"); print escape(substr($0, 3)); next }

{ titled = 0; open_block("text"); print escape($0) }

END { close_block() }
