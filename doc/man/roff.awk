# SPDX-License-Identifier: GPL-2.0-or-later
# What help.awk and markdown.awk share.

# Text that roff prints as it is, even at the start of a line.
function escape(text,    out, c, i) {
	for (i = 1; i <= length(text); i++) {
		c = substr(text, i, 1)
		if (c == "\\") c = "\\e"
		else if (c == "-") c = "\\-"
		else if (c == "'") c = "\\(aq"
		else if (c == "\"") c = "\\(dq"
		else if (c == "`") c = "\\(ga"
		else if (c == "~") c = "\\(ti"
		else if (c == "." && i == 1) c = "\\&."
		out = out c
	}
	return out
}

function trim(text) {
	sub(/^ +/, "", text)
	sub(/ +$/, "", text)
	return text
}

function bold(text) {
	return "\\fB" escape(text) "\\fR"
}

function heading(macro, text) {
	close_block()
	print macro " \"" escape(text) "\""
	block = "heading"
}

# Ends the block before, unless it is of this kind. Returns whether it did.
function open_block(kind,    first) {
	if (block == kind)
		return 0
	first = block == "heading"
	close_block()
	if (!first && kind != "list")
		print ".PP"
	if (kind == "code")
		print ".RS 4\n.EX"
	block = kind
	return 1
}

function close_block() {
	if (block == "code")
		print ".EE\n.RE"
	if (block != "heading")
		block = ""
}
