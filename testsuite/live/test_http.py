# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoad's HTTP server, in all that needs no slurmrestd."""

import contextlib
import select
import socket
import time

from daemon_support import Lbhoad
from http_support import OPENAPI, Api

from localcluster import Node

PAGE = OPENAPI.parents[1] / "page"
CONF = """LoadSources=agent,calendar HttpHosts=portal,Portal.example.org
NodeName=n2 Speed=2 Busy=Tue/09:30-11:00/80
"""


def test_nodes_weeks_metrics_and_the_page(cluster):
    slurm = cluster(nodes=[Node("n1", cpus=2), Node("n2")])
    daemon = Lbhoad(slurm, CONF).start_http()
    api = Api(daemon)
    daemon.tell("n1", other=0.5)
    slurm.wait_for(lambda: "'agent'" in repr(api.find("nodes")))
    n1, n2 = api.get("nodes")["nodes"]
    assert (n1["busy"]["value"], n1["class"], n1["allowed_cpus"]) == (0.5, "medium", 1)
    assert n2["speed"] == {"value": 2, "source": "config", "age": None}

    metrics = api.metrics()
    assert metrics['node_load_ratio{node="n1"}'] == 0.5
    assert metrics['node_allowed_cpus{node="n1"}'] == 1
    assert 0 <= metrics['node_load_age_seconds{node="n1"}'] < 300
    assert 'node_load_age_seconds{node="n2"}' not in metrics
    assert metrics['node_load_info{node="n1",source="agent",class="medium"}'] == 1
    assert metrics['daemon_events_total{event="accepted"}'] == 1

    def known(week, key):
        return {hour: v for hour, v in enumerate(week[key]) if v is not None}

    def hour_now():
        return time.localtime().tm_wday * 24 + time.localtime().tm_hour

    # A load enters the week once a later report says how long it lasted.
    slurm.wait_for(
        lambda: (
            daemon.tell("n1", other=0.5) or any(api.get("nodes/n1/week")["measured"])
        ),
        interval_sec=1,
    )
    before, week, after = hour_now(), api.get("nodes/n1/week"), hour_now()
    assert week["hour"] in (before, after)
    lately = {(week["hour"] - back) % 168: 0.5 for back in (0, 1)}
    assert known(week, "measured").items() <= lately.items()
    assert known(week, "learned") == known(week, "calendar") == {}
    assert known(api.get("nodes/n2/week"), "calendar") == {33: 0.4, 34: 0.8}

    site = api.get("site")
    assert (site["cluster"], site["tokens"], site["user"]) == ("local", False, None)
    assert "503 this needs a Slurm token" in api.refusal("jobs")
    assert api.get("openapi.yaml") == OPENAPI.read_text()
    assert api.get("/") == (PAGE / "index.html").read_text()
    for file in PAGE.iterdir():
        response = api.call("GET", f"/{file.name}")
        assert response.value == file.read_text()
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert api.call("HEAD", "nodes").status == 200

    for path in (
        "/api/v2/nodes",
        "nodes/",
        "nodes/n3/week",
        "/../slurm.conf",
        "/" + "x" * 300,
    ):
        assert api.refusal(path).startswith("404 "), path
    assert api.refusal("nodes/%ff%0a%22/week").endswith('no node "??""')
    assert api.call("DELETE", "jobs").headers["Allow"] == "GET, HEAD, POST"
    assert api.refusal("nodes", "POST", body={}).startswith("405 ")
    form = {"Content-Type": "text/plain"}
    assert api.refusal("jobs", "POST", body={}, headers=form).startswith("415 ")

    own = f"127.0.0.1:{daemon.http_port}"
    for host, origin, status in [
        ("LOCALHOST:1", None, 200),
        ("[::1]:8080", "http://[::1]:8080", 200),
        ("portal.example.org", "https://portal.example.org", 200),
        (own, "https://portal:8443", 200),
        ("example.org", None, 421),
        ("localhost.example.org", None, 421),
        ("127.0.0.1.example.org", None, 421),
        (own, "http://127.0.0.1:1", 403),
        (own, "null", 403),
    ]:
        headers = {"Host": host} | ({"Origin": origin} if origin else {})
        assert api.call("GET", "nodes", headers=headers).status == status, headers


def test_a_taken_port_and_a_new_one(cluster):
    slurm = cluster(nodes=[Node("n1")])
    daemon = Lbhoad(slurm)
    with socket.create_server(("127.0.0.1", daemon.http_port)):
        assert "in use" in daemon.start().wait_for_event("no_http")["message"]
        daemon.tell("n1", other=0)
    daemon.wait_for_event("http")

    def listens(port):
        with socket.socket() as client:
            return not client.connect_ex(("127.0.0.1", port))

    old, daemon.http_port = daemon.http_port, slurm.claim_port()
    daemon.configure("")
    assert f":{daemon.http_port}/" in daemon.wait_for_event("http", 1)["message"]
    assert Api(daemon).get("site") and not listens(old)
    daemon.configure("HttpPort=none")
    slurm.wait_for(lambda: not listens(daemon.http_port))
    assert daemon.stop() == 0


def test_oversized_and_slow_requests_delay_nothing(cluster):
    slurm = cluster(nodes=[Node("n1")])
    daemon = Lbhoad(slurm).start_http()
    api = Api(daemon)
    with contextlib.ExitStack() as stack:

        def send(text):
            address = "127.0.0.1", daemon.http_port
            client = stack.enter_context(socket.create_connection(address, timeout=60))
            client.sendall(text.encode())
            return client

        def is_open(client):
            poll = select.poll()
            poll.register(client, select.POLLIN)
            return not poll.poll(0)

        post = "POST /api/v1/jobs HTTP/1.1\r\nHost: localhost\r\n"
        slow = [
            send(post + ("X-Slow: " if n % 2 else "Content-Length: 60000\r\n\r\n"))
            for n in range(300)
        ]
        for request, status in [
            (f"{post}Content-Length: 65537\r\n\r\n", b"413"),
            (f"{post}Content-Length: {2**32 + 1}\r\n\r\n", b"413"),
            (f"{post}Transfer-Encoding: chunked\r\n\r\n", b"411"),
            (f"{post}X-Long: {'x' * 40000}", b"431"),
            (f"GET /{'x' * 40000}", b"414"),
        ]:
            assert send(request).recv(100).split()[1] == status
        # All this is done while the latest slow client is still being waited for.
        last = send(post + "X-Slow: ")
        daemon.tell("n1", other=0.25)
        daemon.wait_for_published("other", {"n1": 0.25})
        assert api.get("site") and is_open(last)
        assert not is_open(slow[0]) and daemon.counts()["http_dropped"] >= 300 - 256

        def drip():
            with contextlib.suppress(OSError):
                last.send(b"x")
            return not any(map(is_open, [*slow, last]))

        slurm.wait_for(drip, what="the slow clients to be dropped")
    assert daemon.counts()["lost"] == 0
