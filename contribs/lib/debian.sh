# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Debian packages and their sources, for the scripts that set themselves up.

PATH=${LBHOA_SLURM:+$LBHOA_SLURM/sbin:$LBHOA_SLURM/bin:}$PATH:/usr/sbin:/sbin

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$top/build
mkdir -p "$build"

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

as_root() {
	if ((EUID == 0)); then
		"$@"
	else
		sudo "$@"
	fi
}

# package_field PACKAGE FIELD: prints nothing unless the package is installed.
package_field() {
	dpkg-query -W -f "\${db:Status-Status} \${$2}\n" "$1" 2>/dev/null |
		sed -n '1s/^installed //p' || true
}

# Fills a folder with stand-ins for the commands through which packages enable
# and start their services. Other services than ours get the real commands.
write_service_shims() {
	cat >"$1/shim" <<-'EOF'
		#!/bin/sh
		PATH=${PATH#*:}
		case "$*" in
		*slurm* | *munge* | *prometheus*)
			case "${0##*/} $*" in
			*invoke*) exit 0 ;;
			*was-enabled*) exit 1 ;;
			"update-rc.d "*" defaults") set -- "$1" defaults-disabled ;;
			esac
			;;
		esac
		exec "${0##*/}" "$@"
	EOF
	chmod +x "$1/shim"
	local name
	for name in invoke-rc.d update-rc.d deb-systemd-{invoke,helper}; do
		ln -s shim "$1/$name"
	done
}

# install_packages PACKAGE...: installs those that are missing, and only then
# needs root. A Slurm that is already there keeps its version.
install_packages() {
	local package missing=() slurm
	slurm=$(package_field slurm-wlm-basic-plugins Version)
	for package; do
		[[ -z $(package_field "$package" Version) ]] || continue
		[[ $package != *slurm* ]] || package+=${slurm:+=$slurm}
		missing+=("$package")
	done
	((${#missing[@]})) || return 0

	command -v apt-get >/dev/null ||
		die "this needs Debian's apt; elsewhere, see doc/development.md"
	((EUID == 0)) || command -v sudo >/dev/null ||
		die "ask root to install these packages: ${missing[*]}"
	say "installing ${missing[*]}"
	as_root apt-get -qq update || say "going on with the old package lists"

	# Not in /tmp, which may forbid running programs.
	local shims status=0
	shims=$(mktemp -d "$build/shims.XXXXXX")
	write_service_shims "$shims"
	as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
		apt-get -qq install --no-install-recommends --no-remove \
		-o DPkg::Lock::Timeout=300 \
		-o "DPkg::Path=$shims:/usr/sbin:/usr/bin:/sbin:/bin" \
		"${missing[@]}" </dev/null >"$shims/log" || status=$?
	((status == 0)) || tail -n 30 "$shims/log" >&2
	rm -rf "$shims"
	((status == 0)) || die "could not install ${missing[*]}"
}

# Writes the machine's apt sources into a folder, as sources of source code.
write_source_lists() {
	local list='' parts='' file count=0
	eval "$(apt-config shell list Dir::Etc::SourceList/f \
		parts Dir::Etc::SourceParts/d)"
	for file in "$list" "$parts"*.list "$parts"*.sources; do
		[[ -r $file ]] || continue
		count=$((count + 1))
		if [[ $file == *.sources ]]; then
			sed -E 's/^Types:.*/Types: deb-src/I' "$file" \
				>"$1/$count.sources"
		else
			sed -nE 's/^\s*deb(-src)?\s/deb-src /p' "$file" \
				>"$1/$count.list"
		fi
	done
}

# fetch_source NAME VERSION FOLDER: unpacks a source package, with Debian's
# patches, as FOLDER. Needs no root and leaves the machine's apt state alone.
fetch_source() {
	local apt=$3.apt
	rm -rf "$apt"
	mkdir -p "$apt"/{sources,lists/partial,cache/archives/partial}
	write_source_lists "$apt/sources"
	cat >"$apt/conf" <<-EOF
		Dir::Etc::SourceList "/dev/null";
		Dir::Etc::SourceParts "$apt/sources";
		Dir::State::Lists "$apt/lists";
		Dir::Cache "$apt/cache";
		APT::Sandbox::User "$(id -un)";
		#clear APT::Update::Pre-Invoke;
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
	EOF
	# Some repositories offer no source, which matters only if all do.
	apt-get -c "$apt/conf" -qq update 2>"$apt/log" || true
	if ! (cd "$apt" &&
		apt-get -c conf -qq source --download-only --only-source "$1=$2" &&
		dpkg-source -x ./*.dsc tree) >>"$apt/log" 2>&1; then
		cat "$apt/log" >&2
		rm -rf "$apt"
		return 1
	fi
	mv "$apt/tree" "$3"
	rm -rf "$apt"
}
