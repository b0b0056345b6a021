# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh

# await COMMAND...: repeats it until it succeeds. Hosts start in any order.
await() {
	"$@" >/dev/null 2>&1 && return
	echo "${PWD##*/}: waiting for: $*"
	until "$@" >/dev/null 2>&1; do
		sleep 0.5
	done
}

await_munge() {
	await munge --no-input
}

# For daemons that read slurm.conf and talk to the controller.
await_cluster() {
	await test -e /etc/slurm/slurm.conf
	await getent hosts controller
	await_munge
}
