# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa calibrate`: MPI benchmarks' output, and the workers' socket."""

import json
import socket
import subprocess
from statistics import mean

import pytest
from conftest import COMMAND

SIZES = [2**power for power in range(23)]
MIB = 2**20


def usec(size):
    """A link of 8 Gbit/s with a latency of 20 us."""
    return 20 + size / 1000


def bps(size):
    return 8e6 * size / usec(size)


def lines(row, sizes=SIZES):
    return "".join(row(size) + "\n" for size in sizes)


def osu(test, column, value, sizes=SIZES):
    head = f"\n# OSU MPI {test} Test v7.5\n# Datatype: MPI_CHAR.\n# Size   {column}\n"
    return head + lines(lambda s: f"{s:<10}{value(s):18.2f}", sizes)


def osu_latency(value=usec, sizes=SIZES):
    return osu("Latency", "Avg Latency(us)", value, sizes)


def osu_bw(value):
    return osu("Bandwidth", "Bandwidth (MB/s)", value)


def imb(name, processes=2, slower=1, mega=1e6):
    head = f"#----\n# Benchmarking {name} \n# #processes = {processes} \n#----\n"
    if name == "PingPong":
        head += "       #bytes #repetitions      t[usec]   Mbytes/sec\n"
        return head + lines(
            lambda s: f"{s:13} 1000 {usec(s):12.2f} {bps(s) / 8 / mega:12.2f}",
            [0, *SIZES],
        )
    head += "       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\n"
    return head + lines(lambda s: f"{s:13} 1000 0.10 {slower * usec(s):.2f} 5.00")


# NetPIPE adds sizes between the powers of two, and beside each.
NETPIPE = sorted(
    {max(s * k // 2 + d, 1) for s in SIZES for k in (2, 3) for d in (0, 3)}
)
NETPIPE = [size for size in NETPIPE if size <= SIZES[-1]]
OUTPUTS = {
    "osu_latency": "Loading module mpi\n" + osu_latency().replace("\n", "\r\n"),
    "osu_bw": osu_bw(lambda s: bps(s) / 8e6),
    "labelled": osu_latency().replace("\n", "\n0: "),
    "beside osu_bibw": osu("Bi-Directional Bandwidth", "", float) + osu_latency(),
    "imb": "# List of Benchmarks to run:\n# PingPong\n" + imb("PingPong"),
    "old imb": imb("PingPong", mega=MIB) + "8388608 time-out.\n",
    "imb untitled": imb("PingPong").rpartition("#----\n")[2],
    "netpipe 3": lines(
        lambda s: f"{s:8} {bps(s) / MIB:f} {usec(s) / 1e6:12.8f}", NETPIPE
    ),
    "netpipe 3 screen": lines(
        lambda s: (
            f"  7: {s:7} bytes 99 times --> {bps(s) / MIB:8.2f} Mbps in"
            f" {usec(s):10.2f} usec"
        ),
        NETPIPE,
    ),
    "netpipe 5": lines(
        lambda s: f"{s:9} {bps(s) / 1e9:9.3f} 0.000 9.000 {usec(s):7.2f}", NETPIPE
    ),
}


def derive(lbhoa, text, *words, status=0):
    words = "calibrate", "n[1-4]", "--only=network", "--mpi=-", "--json", *words
    env = {"SLURM_CONF": "missing.conf"}
    return json.loads(lbhoa(*words, stdin=text, status=status, env=env).stdout)


@pytest.mark.parametrize("output", OUTPUTS)
def test_every_benchmark_gives_the_same(lbhoa, output):
    report = derive(lbhoa, OUTPUTS[output], "--link=10G")
    (link,) = report["links"]
    assert link["peak_bps"] == pytest.approx(bps(SIZES[-1]), rel=1e-3)
    assert link["mean_bps"] == pytest.approx(mean(map(bps, SIZES)), rel=1e-3)
    heavy = round(100 - mean(map(bps, SIZES)) / 1e8)
    assert report["conf"].endswith(
        f"NetLight=20\nNetHeavy={heavy}\nNodeName=n[1-4] Bandwidth=10G\n"
    )


def test_a_stream_shows_what_the_link_carries(lbhoa):
    alone = derive(lbhoa, osu_latency())
    assert "give --link" in alone["doubts"]["NetLight"]
    assert "Bandwidth=7.962G" in alone["conf"]
    both = derive(lbhoa, osu_latency() + osu_bw(lambda s: min(s, 1250)))
    assert both["conf"] == derive(lbhoa, osu_latency(), "--link=10G")["conf"]


def test_each_primitive_of_two_processes_counts_once(lbhoa):
    text = imb("PingPong") + imb("Bcast", slower=2) + imb("Bcast", 4, slower=9)
    (link,) = derive(lbhoa, text)["links"]
    assert link["mean_bps"] == pytest.approx(0.75 * mean(map(bps, SIZES)), rel=1e-3)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (osu_latency(sizes=SIZES[:12]), "to at least 1 MiB"),
        (osu_bw(lambda s: 100), "is flat"),
        (osu_bw(lambda s: 0), "is flat"),
        (osu_latency(lambda s: usec(s) * (1 + s.bit_length() % 2 * 4)), "too noisy"),
        (osu_latency(lambda s: 1e5 + usec(s)), "still rises"),
        (osu_latency(lambda s: usec(s) / 5), "more than the link's 10"),
        (imb("Bcast"), "no ping-pong"),
    ],
)
def test_a_bad_curve_gives_its_cause_and_no_line(lbhoa, text, doubt):
    conf = derive(lbhoa, text, "--link=10G", status=1)["conf"].splitlines()
    assert doubt in conf[-1]
    assert all(line.startswith("# No ") for line in conf)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n4 5 6\n", "no rates found"),
        (osu("Allreduce Latency", "", usec), "no rates found"),
        (osu_latency() + "8388608 9000.00 Fail\n", "line 28: the benchmark's valid"),
        (osu_latency(lambda s: 0), "line 5: 1 bytes at inf bit/s is out of range"),
    ],
)
def test_other_output_is_refused(lbhoa, text, cause):
    assert cause in lbhoa("calibrate", "--mpi=-", stdin=text, status=1).stderr


def test_lines_that_the_parser_would_refuse_are_not_printed(lbhoa):
    series = [
        {"kind": "stream", "nodes": n, "points": [[s, k * bps(s)] for s in SIZES]}
        for k, n in enumerate(["n[1-2]", "n[2-3]"], 1)
    ]
    text = json.dumps({"version": 1, "series": series})
    result = lbhoa("calibrate", "--from=-", stdin=text, status=1)
    assert "lbhoa.conf would refuse" in result.stderr
    assert not result.stdout


OWN, PEER, STRANGER = "127.0.0.2", "127.0.0.3", "127.0.0.4"
CALL, ANSWER = b"c" * 32, b"a" * 32


@pytest.fixture
def worker():
    """worker(node, addresses) starts one end of the pair "first" and "second"."""
    started = []

    def start(node, addresses, more=""):
        process = subprocess.Popen(
            [COMMAND, "calibrate", "--worker=network"],
            env={"SLURM_JOB_ID": "1", "SLURMD_NODENAME": node},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        process.stdin.write(f"first {addresses} {(CALL + ANSWER).decode()}\n{more}")
        process.stdin.flush()
        assert process.stdout.readline().startswith("ready")
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


def call(port, source, secret):
    with socket.create_connection((OWN, port), 20, (source, 0)) as connection:
        try:
            connection.sendall(secret)
            return connection.recv(32)
        except ConnectionError:
            return b""


def test_the_listener_binds_one_address_and_takes_only_its_peer(worker):
    process = worker("first", f"{OWN} {PEER}")
    port = int(process.stdout.readline().split()[1])
    with socket.socket() as beside:
        beside.bind((STRANGER, port))
    assert call(port, STRANGER, CALL) == b""
    assert call(port, PEER, b"x" * 32) == b""
    assert call(port, PEER, CALL) == ANSWER
    assert process.wait(20) == 1
    assert "first: lost its peer" in process.stderr.read()


def test_the_caller_comes_from_its_address_and_checks_the_answer(worker):
    with socket.create_server((OWN, 0)) as server:
        server.settimeout(20)
        port = f"{server.getsockname()[1]}\n"
        process = worker("second", f"{OWN} {PEER}", port)
        connection, (source, _) = server.accept()
        with connection:
            assert source == PEER
            connection.sendall(connection.recv(32))
            assert "did not answer as this job's peer" in process.stderr.read()
        process = worker("second", f"{OWN} 0.0.0.0", port)
        assert "not the address of one node" in process.stderr.read()
