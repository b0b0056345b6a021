# SPDX-License-Identifier: GPL-2.0-or-later
# Turns a page of the manual into the sections of a man page.
#   only   the one heading to take, with what is below it; or empty for all
#   skip   a pattern for the headings to leave out
#   title  the heading of the first section
#   pages  the file doc/man/pages, to turn links into the names of man pages

function reference(target,    file) {
	file = target
	sub(/#.*/, "", file)
	if (file == "")
		return ""
	if (target ~ /^command\.md#lbhoa-/)
		return " (" escape(substr(target, 12)) "(1))"
	return " (" escape(file in page_of ? page_of[file] : file) ")"
}

function inline(text,    out, mark, at) {
	while (match(text, /`[^`]+`|\*\*[^*]+\*\*|\[[^][]+\]\([^)]+\)/)) {
		out = out escape(substr(text, 1, RSTART - 1))
		mark = substr(text, RSTART, RLENGTH)
		text = substr(text, RSTART + RLENGTH)
		if (mark ~ /^`/) {
			out = out bold(substr(mark, 2, length(mark) - 2))
		} else if (mark ~ /^\*/) {
			gsub(/`/, "", mark)
			out = out bold(substr(mark, 3, length(mark) - 4))
		} else {
			at = index(mark, "](")
			out = out inline(substr(mark, 2, at - 2)) \
			      reference(substr(mark, at + 2, length(mark) - at - 2))
		}
	}
	return out escape(text)
}

function cells(line, cell,    count, i) {
	gsub(/\\\|/, "\001", line)
	count = split(line, cell, "|") - 2
	for (i = 1; i <= count; i++) {
		cell[i] = trim(cell[i + 1])
		gsub(/\001/, "|", cell[i])
	}
	return count
}

# A terminal is too narrow for the tables, so each row becomes an entry.
function row(line,    cell, count, i, printed) {
	count = cells(line, cell)
	print ".TP\n\\&" inline(cell[1])
	for (i = 2; i <= count; i++) {
		if (cell[i] == "")
			continue
		if (printed++)
			print ".br"
		if (count > 2 && column[i] !~ /^(Meaning|)$/)
			printf "%s: ", inline(column[i])
		print inline(cell[i])
	}
}

# A paragraph is gathered first, since a link may span two lines.
function flush() {
	if (pending != "")
		print inline(pending)
	pending = ""
}

BEGIN {
	while ((getline line <pages) > 0) {
		split(line, field, "\t")
		if (line !~ /^#/ && !(field[2] in page_of)) {
			sub(/\.[0-9]$/, "(" substr(field[1], length(field[1])) ")", field[1])
			page_of[field[2]] = field[1]
		}
	}
}

/^```/ { fenced = !fenced; next }

!fenced && /^#+ / {
	flush()
	level = length($1)
	name = substr($0, level + 2)
	gsub(/`/, "", name)
	if (level <= taken)
		taken = 0
	if (level <= skipped)
		skipped = 0
	if (skip != "" && level > 1 && !skipped && name ~ skip)
		skipped = level
	if (!taken && (only == "" || name == only)) {
		taken = level
		heading(".SH", title)
	} else if (taken && !skipped) {
		if (level == taken + 1)
			heading(".SH", toupper(name))
		else
			heading(".SS", name)
	}
	next
}

!taken || skipped { next }

fenced { flush(); open_block("code"); print "\\&" escape($0); next }

/^$/ { flush(); close_block(); next }

/^    / && pending == "" { open_block("code"); print "\\&" escape(substr($0, 5)); next }

/^\|[-|: ]+$/ { next }

/^\|/ {
	flush()
	if (open_block("list"))
		cells($0, column)
	else
		row($0)
	next
}

/^(-|[0-9]+\.) / {
	flush()
	open_block("list")
	print ($1 == "-" ? ".IP \\(bu 2" : ".IP " $1 " 4")
	pending = substr($0, length($1) + 2)
	next
}

{
	if (pending == "")
		open_block("text")
	pending = trim(pending " " trim($0))
}

END { flush(); close_block() }
