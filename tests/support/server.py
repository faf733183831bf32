"""`treadle serve` as a process of its own, for tests of starting, stopping and killing, and for benchmarks."""

import os
import re
import ssl
import subprocess
import sys
import time
from pathlib import Path

import httpx

TREADLE = (sys.executable, "-m", "treadle")


def without_stock_models(folder: Path) -> dict[str, str]:
    """Settings under which no stock model is on disk or can be fetched, so that starting up loads none."""
    return {"HF_HUB_CACHE": str(folder / "hub"), "HF_HUB_OFFLINE": "1"}


class Server:
    def __init__(
        self,
        folder: Path,
        env: dict[str, str] | None = None,
        command: tuple[str, ...] = TREADLE,
        options: tuple[str, ...] = (),
    ) -> None:
        self.folder, self.command = folder, [*command, "serve", *options]
        self.env = {**os.environ, "TREADLE_DATA_DIR": str(folder / "data"), **(env or {})}
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.url = ""

    def __enter__(self) -> "Server":
        return self.start()

    def __exit__(self, *details: object) -> None:
        self.stop()

    def start(self) -> "Server":
        """After a stop, on the same port."""
        port = self.url.rpartition(":")[2] or "0"
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, "--port", port], env=self.env, cwd=self.folder, stdout=output, stderr=output
            )
        self.url = self.wait_for(r"Treadle is at (\S+)/ ")
        httpx.get(f"{self.url}/healthz", timeout=120).raise_for_status()
        return self

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(60)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def output(self) -> str:
        return (self.folder / "output").read_text()

    def wait_for(self, pattern: str) -> str:
        """The first group of `pattern`, once the server has printed it."""
        deadline = time.monotonic() + 120
        while not (found := re.search(pattern, self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.02)
        return found[1]

    def admin_link(self) -> str:
        return self.wait_for(r"(http\S+/join/\S+)")

    def join(self, link: str, name: str) -> httpx.Client:
        return join(self.url, link, name)


def join(url: str, link: str, name: str, trust: ssl.SSLContext | bool = True) -> httpx.Client:
    """Create an account through an invitation link, and return a client for the API that uses its token."""
    with httpx.Client(base_url=url, timeout=120, verify=trust, headers={"Origin": url}) as pages:

        def submit(path: str, **fields: str) -> str:
            pages.get(path)
            return pages.post(path, data={"csrfmiddlewaretoken": pages.cookies["treadle_csrf"], **fields}).text

        submit(link, username=name, password1="warp and weft", password2="warp and weft")
        submit("/account/", name="script")
        [token] = re.findall(r'<t-copy value="(.+?)"', pages.get("/account/").text)
    return httpx.Client(
        base_url=f"{url}/api/v1/", headers={"Authorization": f"Bearer {token}"}, timeout=120, verify=trust
    )
