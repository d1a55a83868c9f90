"""The servers that an operator would bring, each real and on loopback.

`python -m tests.services` downloads the S3 server, SeaweedFS, and prints the folder to add to PATH.
"""

import os
import socket
import subprocess
import time
from contextlib import suppress

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from reviewapp.base import environment, folders
from reviewapp.base.postgres import conda_forge
from tests.instances import free_port, wait_for

S3_KEYS = {"AWS_ACCESS_KEY_ID": "errata", "AWS_SECRET_ACCESS_KEY": "a-test-secret"}


class Service:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        folder.mkdir()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with (self.folder / "output.log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, env={**os.environ, **S3_KEYS}, stdout=log, stderr=log
            )

    def wait(self):
        wait_for(self.is_ready, type(self).__name__)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self, after):
        self.kill()
        time.sleep(after)
        self.start()

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Redis(Service):
    """Keeps nothing on disk, so killing it loses every message."""

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def variables(self):
        return {"ERRATA_BROKER_URL": f"redis://127.0.0.1:{self.port}/0"}


class S3(Service):
    def command(self):
        names = ("master.port", "volume.port", "filer.port")
        ports = {name: free_port() for name in (*names, *(f"{name}.grpc" for name in (*names, "s3.port")))}
        options = {
            **ports,
            "s3.port": self.port,
            "s3.port.iceberg": 0,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": ".",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "master.raftHashicorp": "true",
            "volume.max": 20,
            "filer.localSocket": "filer.sock",
            "s3.localSocket": "s3.sock",
        }
        return ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]

    def variables(self):
        return {
            "ERRATA_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "ERRATA_S3_BUCKET": "errata",
            "ERRATA_S3_PREFIX": "live",
            "ERRATA_S3_REGION": "us-east-1",
            "ERRATA_S3_ACCESS_KEY": S3_KEYS["AWS_ACCESS_KEY_ID"],
            "ERRATA_S3_SECRET_KEY": S3_KEYS["AWS_SECRET_ACCESS_KEY"],
        }

    def client(self):
        return boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=10),
            **{name.lower(): value for name, value in S3_KEYS.items()},
        )

    def is_ready(self):
        if not super().is_ready():
            return False
        client = self.client()
        with suppress(BotoCoreError, ClientError):
            client.create_bucket(Bucket="errata")
        with suppress(BotoCoreError, ClientError):
            return client.put_object(Bucket="errata", Key="probe", Body=b"ready")
        return False


if __name__ == "__main__":
    home = environment.folder("ERRATA_HOME", folders.default_home())
    print(conda_forge.programs(home / "seaweedfs", ["seaweedfs"], message="Downloading SeaweedFS ..."))
