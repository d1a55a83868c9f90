"""Has Schemathesis call every API operation with generated input, and fails on any answer of 500 or above.

    python -m benchmarks.fuzz_api [--examples 30] [--seed 1]

It runs against a demo instance of its own, on loopback, and is given real ids so that it gets past "not found".
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import httpx

from tests.instances import Instance, wait_for


def configuration(api: httpx.Client) -> str:
    def listed(path: str, key: str = "id") -> list[object]:
        return [item[key] for item in api.get(path).json()["items"]]

    dictionaries = {
        "documents": listed("/documents?status=in_review&status=failed") + listed("/documents?status=approved&limit=3"),
        "numbers": list(range(1, 12)),
        "fields": ["revenue", "period_end", "currency", "eps_diluted", "amount", "balance_sheet.1.amount"],
        "tables": ["income_statement", "balance_sheet", "share_classes"],
        "types": listed("/document-types", "name"),
    }
    bound = {"path.id": "numbers", "path.n": "numbers", "path.name": "fields", "path.type": "types"}
    bound["path.table"] = "tables"
    return "\n".join(
        [
            *(f"dictionaries.{name}.values = {json.dumps(values)}" for name, values in dictionaries.items()),
            "[parameters]",
            *(f'"{parameter}" = {{ dictionary = "{name}", probability = 0.8 }}' for parameter, name in bound.items()),
            "[[operations]]",
            'include-path-regex = "/documents/"',
            'parameters = { "path.id" = { dictionary = "documents", probability = 0.9 } }',
        ]
    )


def fuzz(instance: Instance, options: argparse.Namespace, *selection: str) -> bool:
    with instance.api() as api:
        (settings := instance.folder / "schemathesis.toml").write_text(configuration(api))
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "--config-file", settings),
            *("run", f"{instance.url}/api/v1/openapi.json", "--url", instance.url, *selection),
            *("--header", f"Authorization: {api.headers['Authorization']}", "--checks", "not_a_server_error"),
            *("--max-examples", options.examples, "--seed", options.seed, "--phases", "examples,coverage,fuzzing"),
            *("--rate-limit", "80/s", "--max-redirects", 0, "--continue-on-failure", "--warnings", "off"),
        ]
    return subprocess.run(list(map(str, command)), cwd=instance.folder).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=int, default=30, help="for each operation")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    with Instance() as instance:
        instance.serve().run("demo")
        passed = [fuzz(instance, options, "--exclude-path-regex", "/(webhooks|users|tokens)")]
        # With no worker, the server cannot call the webhook addresses that the fuzzer makes up.
        instance.stop()
        instance.launch("web", "--port", instance.port)
        wait_for(lambda: instance.is_healthy("/healthz/web"), "the web process")
        # These go last because they can end the fuzzer's own access.
        passed += [
            fuzz(instance, options, "--include-path-regex", f"/{part}") for part in ("webhooks", "(users|tokens)")
        ]
        if not all(passed):
            print(instance.output()[-20_000:])
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
