/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/plugin_file.h"

#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_SYMBOL "plugin_version"
#define BOARD_PREFIX "lbhoa_board_v"
#define NATIVE_CLASS (__ELF_NATIVE_CLASS == 64 ? ELFCLASS64 : ELFCLASS32)

typedef struct {
	const char *data;
	size_t len;
	ElfW(Ehdr) header;
} elf_t;

static bool _copy(const elf_t *elf, uint64_t offset, void *to, size_t size)
{
	if (offset > elf->len || size > elf->len - offset)
		return false;
	memcpy(to, elf->data + offset, size);
	return true;
}

static bool _section(const elf_t *elf, size_t index, ElfW(Shdr) * section)
{
	return index < elf->header.e_shnum &&
	       _copy(elf, elf->header.e_shoff + index * sizeof(*section),
		     section, sizeof(*section));
}

static bool _find_version(const elf_t *elf, const ElfW(Shdr) * symbols,
			  uint32_t *version)
{
	char name[sizeof(VERSION_SYMBOL)];
	ElfW(Shdr) names, home;
	ElfW(Sym) symbol;

	if (!_section(elf, symbols->sh_link, &names))
		return false;
	for (uint64_t at = 0;
	     at < symbols->sh_size &&
	     _copy(elf, symbols->sh_offset + at, &symbol, sizeof(symbol));
	     at += sizeof(symbol))
		if (_copy(elf, names.sh_offset + symbol.st_name, name,
			  sizeof(name)) &&
		    !memcmp(name, VERSION_SYMBOL, sizeof(name)))
			return symbol.st_shndx != SHN_UNDEF &&
			       _section(elf, symbol.st_shndx, &home) &&
			       _copy(elf,
				     home.sh_offset + symbol.st_value -
					     home.sh_addr,
				     version, sizeof(*version));
	return false;
}

static unsigned _board_version(const elf_t *elf)
{
	const size_t prefix = strlen(BOARD_PREFIX);
	const char *name = memmem(elf->data, elf->len, BOARD_PREFIX, prefix);
	char digits[8] = "";

	if (name)
		_copy(elf, (size_t) (name - elf->data) + prefix, digits,
		      sizeof(digits) - 1);
	return (unsigned) strtoul(digits, NULL, 10);
}

int lb_plugin_file_parse(const char *data, size_t len, lb_plugin_file_t *plugin,
			 lb_error_t *err)
{
	elf_t elf = {.data = data, .len = len};
	ElfW(Shdr) section;
	uint32_t version;

	if (!_copy(&elf, 0, &elf.header, sizeof(elf.header)) ||
	    memcmp(elf.header.e_ident, ELFMAG, SELFMAG) != 0)
		return lb_fail(err, "it is not a shared library");
	if (elf.header.e_ident[EI_CLASS] != NATIVE_CLASS)
		return lb_fail(err, "it is for another kind of processor");
	/* The table of sections ends the file. */
	if (!_section(&elf, elf.header.e_shnum - 1U, &section))
		return lb_fail(err, "it is cut short");
	for (size_t s = 0; _section(&elf, s, &section); s++) {
		if (section.sh_type != SHT_DYNSYM)
			continue;
		if (!_find_version(&elf, &section, &version))
			break;
		*plugin = (lb_plugin_file_t){version, elf.header.e_machine,
					     _board_version(&elf)};
		return 0;
	}
	return lb_fail(err, "it is not a Slurm plugin");
}
