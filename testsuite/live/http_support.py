# SPDX-License-Identifier: GPL-2.0-or-later
"""A client of lbhoad's HTTP API that checks every answer against its OpenAPI file."""

import functools
import http.client
import json
import re
from pathlib import Path

import jsonschema
import yaml

OPENAPI = Path(__file__).resolve().parents[2] / "src/daemon/http/openapi.yaml"


def _tighten(part):
    """An answer must have each listed key, and no other."""
    for each in part.values() if isinstance(part, dict) else part:
        if isinstance(each, dict | list):
            _tighten(each)
    if isinstance(part, dict) and "properties" in part:
        listed = part["properties"].items()
        part.setdefault("required", [k for k, v in listed if "x-optional" not in v])
        part["additionalProperties"] = False


@functools.cache
def document():
    whole = yaml.safe_load(OPENAPI.read_text())
    _tighten(whole)
    return whole


def _operation(method, path):
    for pattern, operations in document()["paths"].items():
        if re.fullmatch(re.sub(r"{\w+}", "[^/]+", pattern), path):
            return pattern, operations.get(method.lower())
    return None, None


def _validate(value, described):
    components = document()["components"]
    if "$ref" in described:
        described = components["responses"][described["$ref"].split("/")[-1]]
    schema = described["content"]["application/json"]["schema"]
    jsonschema.Draft202012Validator({**schema, "components": components}).validate(
        value
    )


class Api:
    def __init__(self, daemon, token=None):
        self.daemon, self.token = daemon, token
        self.served = set()  # the operations that have succeeded

    def call(self, method, path, body=None, headers=()):
        """Returns the response, with `value`: its JSON or its text."""
        path = path if path.startswith("/") else f"/api/v1/{path}"
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if body is not None:
            sent["Content-Type"] = "application/json"
        client = http.client.HTTPConnection(
            "127.0.0.1", self.daemon.http_port, timeout=90
        )
        try:
            data = body
            if isinstance(body, dict):
                data = json.dumps(body, ensure_ascii=False).encode()
            client.request(method, path, data, sent | dict(headers))
            response = client.getresponse()
            response.value = response.read().decode()
        finally:
            client.close()
        pattern, operation = _operation(method, path)
        if response.status < 400:
            self.served.add((method.lower(), pattern))
        if response.headers["Content-Type"] == "application/json" and method != "HEAD":
            response.value = json.loads(response.value)
            if response.status >= 400:
                _validate(response.value, {"$ref": "Refusal"})
            else:
                _validate(response.value, operation["responses"][str(response.status)])
        if response.status == 201:
            _validate(body, operation["requestBody"])
        return response

    def get(self, path):
        response = self.call("GET", path)
        assert response.status == 200, response.value
        return response.value

    def find(self, path):
        """The answer, or None for a refusal."""
        response = self.call("GET", path)
        return response.value if response.status == 200 else None

    def run(self, app, **fields):
        response = self.call("POST", "jobs", {"app": app, **fields})
        assert response.status == 201, response.value
        return response.value["job_id"]

    def refusal(self, path, method="GET", **options):
        """Such as "404 no such path"."""
        response = self.call(method, path, **options)
        assert response.status >= 400, response.value
        return f"{response.status} {response.value['error']}"

    def metrics(self):
        """Each sample's value by its name and labels, once promtool has passed them."""
        text = self.get("/metrics")
        self.daemon.slurm.run("promtool", "check", "metrics", stdin=text)
        samples = [line.split() for line in text.splitlines() if line[0] != "#"]
        return {name.removeprefix("lbhoa_"): float(value) for name, value in samples}
