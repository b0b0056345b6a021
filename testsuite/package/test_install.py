# SPDX-License-Identifier: GPL-2.0-or-later
"""Installs on a running Slurm host, switches over, and removes it all again."""

import json

import pytest
from package_support import LBHOA_CONF

INSTALL = "apt-get -qy install /packages/*.deb"
PURGE = "apt-get -qy purge 'slurm-lbhoa-*'"
UNITS = "lbhoad lbhoa-agent lbhoa-probe"
SLURM_AS_IT_IS = """
systemctl show -p MainPID slurmctld slurmd munge
find /etc/slurm /usr/lib/*/slurm-wlm -type f -exec cksum {} +
"""


def install(host, kind):
    """Returns the plugins' folder."""
    if kind == "source":
        host.run("systemd-sysusers; systemctl daemon-reload")
        return "/usr/local/lib/slurm"
    host.run(INSTALL)
    return host.out("echo /usr/lib/*/slurm-lbhoa")


def test_installing_changes_nothing(host):
    site = host("deb")
    before = site.out(SLURM_AS_IT_IS)
    install(site, "deb")
    assert site.out(SLURM_AS_IT_IS) == before
    states = site.out(f"systemctl show --value -p ActiveState,UnitFileState {UNITS}")
    assert sorted(states.split()) == ["disabled"] * 3 + ["inactive"] * 3
    site.switch(None)
    assert site.node_of_long_task() == "n1"
    site.run("! grep -E 'lbhoa|adaptive' /proc/$(pidof -s slurmctld)/maps")


@pytest.mark.parametrize("kind", ["deb", "source"])
def test_the_main_job_and_the_units(host, kind):
    site = host(kind)
    assert site.out("ls -A /srv") == ""
    site.write("/etc/slurm/lbhoa.conf", LBHOA_CONF.replace("=agent", "=none"))
    site.switch(install(site, kind))
    assert site.node_of_long_task() == "n2"

    site.write("/etc/slurm/lbhoa.conf", LBHOA_CONF)
    site.run(f"scontrol reconfigure; systemctl enable --now {UNITS}")
    site.wait_for("lbhoa nodes n1 | grep agent")
    (node,) = json.loads(site.out("lbhoa nodes n1 --json"))["nodes"]
    assert node["busy"]["source"] == "agent"
    site.run("systemctl reload lbhoad")
    for unit, user in (("lbhoad", "slurm"), ("lbhoa-agent", "lbhoa")):
        process = f"/proc/$(systemctl show --value -p MainPID {unit})"
        assert site.out(f"stat -c %U {process}") == user
        assert site.out(f"grep ^Seccomp: {process}/status").split()[1] == "2"
        assert site.out(f"systemctl show --value -p NRestarts {unit}") == "0"
    site.run(f"systemctl stop {UNITS}; ! systemctl is-failed {UNITS}")


def test_the_catalogue_and_the_page_work_under_the_units(host):
    site = host("deb")
    site.write("/etc/slurm/lbhoa.conf", LBHOA_CONF + "ProbePeriod=0:02\n")
    site.switch(install(site, "deb"))
    app = {"name": "id", "version": "1", "description": "Who", "command": "{path}"}
    site.write("/tmp/id.json", json.dumps(app))
    site.run(f"useradd alice; systemctl start {UNITS}")
    site.wait_for("lbhoa app grant deployer alice")
    site.run("""
        lbhoa app publish /tmp/id.json
        lbhoa app deploy id --nodes ALL --path /usr/bin/id --as alice \\
            --probe 'test $({path} -un) = alice'
        cd /tmp; timeout 120 lbhoa app run id -- --wait -o id.out
    """)
    assert site.out("cat /tmp/id.out").startswith("uid=0(root)")
    page = site.out(r"""
        exec 3<>/dev/tcp/127.0.0.1/6838
        printf 'GET / HTTP/1.0\r\nHost: localhost\r\n\r\n' >&3
        cat <&3
    """)
    assert "</html>" in page


def test_the_units_hardening_hides_nothing_from_the_agent(host):
    site = host("deb")
    install(site, "deb")
    site.write("/etc/default/lbhoa-agent", "LBHOA_AGENT_OPTIONS=--json\n")
    site.run("systemctl start lbhoa-agent")
    reports = "journalctl -u lbhoa-agent -o cat | grep '^{'"
    site.wait_for(reports)
    confined = json.loads(site.out(reports).splitlines()[0])
    free = json.loads(site.out("lbhoa-agent --once --json"))
    assert confined["cpus"] == free["cpus"]
    assert confined["split"] != "assumed"
    assert confined["mem_available_mb"] > 0


def test_removal_waits_for_slurm_conf_and_leaves_nothing(host):
    site = host("deb")
    site.switch(install(site, "deb"))
    site.run(f"systemctl enable --now {UNITS}")
    refused = site.run("apt-get -qy remove slurm-lbhoa-plugins", check=False)
    assert refused.returncode
    assert "still names these plugins" in refused.stdout + refused.stderr
    site.run("sinfo")

    site.switch(None)
    site.run(PURGE)
    site.run("! pidof lbhoad lbhoa-agent lbhoa-probe")
    assert site.out("find /etc /usr /lib/ -name '*lbhoa*' -o -name 'select_ada*'") == ""
    site.switch(None)
    assert site.node_of_long_task() == "n1"


def test_another_slurm_is_refused(host):
    site = host("deb")
    site.run(r"""
        sed -i '/^Package: slurm-wlm-basic-plugins$/,/^$/s/^Version: .*/&+u1/' \
            /var/lib/dpkg/status
    """)
    for name in ("plugins", "tools"):
        result = site.run(f"dpkg -i /packages/slurm-lbhoa-{name}_*", check=False)
        assert "depends on slurm-wlm-basic-plugins (= " in result.stderr
    site.run("dpkg -i /packages/slurm-lbhoa-agent_*")
