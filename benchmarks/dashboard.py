"""How soon an alert is on screen, and each page shows its data, with a million alerts stored.

python -m benchmarks.dashboard [--alerts 1000000] [--days 365] [--loads 40] [--only history]

The server and Chromium are real. The alerts are simulated, and no camera worker runs.
"""

import os
import random
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from playwright.sync_api import Page, ViewportSize, sync_playwright

from benchmarks.dashboard_server import ServerProcess
from benchmarks.stored_alerts import CAMERAS, FILTER_VALUES, RARE_CAMERA, cached_database
from sentinel.server.pages import PAGES

ALERT_TARGET_MS, PAGE_TARGET_MS = 300, 200
VIEWPORT: ViewportSize = {"width": 1440, "height": 900}
ZONES = ("UTC", "America/New_York", "Asia/Kolkata", "Pacific/Auckland")
# What is in each page once its data is.
DATA = {
    "wall": "body:has(#open-alerts .alert) #wall > *",
    "alert": "#incident:not([hidden]) #facts > *",
    "review": "#signals > *",
    "history": "#results[aria-busy=false]:has(.plot svg) #alerts tr",
    "footage": "#recordings > *",
    "recording": "#recording:not([hidden]) #source > *",
    "cameras": "#cameras > *",
    "camera": "#camera:not([hidden])",
    "system": "#no-entries:not([hidden]), #entries tr",
    "deliveries": "#no-subscribers:not([hidden]), #subscribers li",
    "users": "#users tr",
    "audit": "#entries tr",
    "account": "#password",
}
# Resolves when the frame that first holds the element has been drawn.
WATCH = """
window.whenShown = (selector) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`Never shown: ${selector}`)), 20000);
  const look = () => {
    if (!document.querySelector(selector)) return;
    observer.disconnect();
    const note = () => resolve({ sinceLoad: performance.now(), at: Date.now() });
    requestAnimationFrame(() => scheduler.postTask(note, { priority: "user-blocking" }));
  };
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  look();
});
if (window.name) window.shown = whenShown(window.name);
"""
# Leaves out the requests that wait for news, and pictures and video.
API_TIMES = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes("/api/") && !/revision=|previews|[.](jpg|mp4)/.test(name))
  .map(({ duration }) => duration)"""


def main(
    alerts: int = 1_000_000,
    days: Annotated[int, typer.Option(help="How long the alerts took to gather.")] = 365,
    loads: Annotated[int, typer.Option(help="Samples for each row.")] = 40,
    only: Annotated[list[str] | None, typer.Option(help="A page, arrival, filters or csv.")] = None,
    runs: Path = Path("runs/dashboard"),
) -> None:
    wanted = set(only or (*DATA, "arrival", "filters", "csv"))
    database = cached_database(runs, alerts, days)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=runs)))
        with Path(shutil.copy(database, folder)).open() as copy:
            os.fsync(copy)  # Or the server's first checkpoint would have it all to write.
        server = ServerProcess(folder, stack)
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.address, viewport=VIEWPORT, timezone_id=ZONES[1])
        page.add_init_script(WATCH)
        page.goto(server.entry_path)
        print(f"{alerts:,} simulated alerts over {days} days. Times are in ms.\n")
        print("| Measure | Median | 95th percentile | Target | Server CPU, mean |")
        print("|---|---|---|---|---|")
        for name, path in pages(server, wanted):
            time_page(page, server, path, DATA[name], loads)
        if "arrival" in wanted:
            time_arrival(page, server, "/", "#open-alerts .alert", loads)
            time_arrival(page, server, "/history", "#alarm-banner:not([hidden])", loads)
        browser.close()
        if "filters" in wanted:
            time_filters(server, days, 10 * loads)
        if "csv" in wanted:
            time_csv(server)


def pages(server: ServerProcess, wanted: set[str]) -> Iterator[tuple[str, str]]:
    paths = {page.name: page.path for page in PAGES}
    assert set(paths) == set(DATA), "Each page needs a line in DATA."
    paths["alert"] = f"/alerts/{server.alert_id}"
    paths["camera"] = f"/cameras/{CAMERAS[0]}"
    if wanted & {"footage", "recording"}:
        paths["recording"] = f"/footage/{server.upload_footage()}"
    yield from (entry for entry in paths.items() if entry[0] in wanted)
    if "history" in wanted:
        yield "history", "/history?range=all"
        yield "history", f"/history?range=all&camera={RARE_CAMERA}"


def time_page(page: Page, server: ServerProcess, path: str, selector: str, loads: int) -> None:
    """The first load fills the browser's cache, and is left out."""
    shown_ms, api_ms, cpu_s = [], [], []
    page.evaluate("(selector) => { window.name = selector }", selector)
    for number in range(1 + loads):
        cpu_s.append(server.cpu_s())
        page.goto(path, wait_until="commit")
        shown = page.evaluate("window.shown")
        page.wait_for_timeout(300)
        if number:
            shown_ms.append(shown["sinceLoad"])
            api_ms.append(max(page.evaluate(API_TIMES), default=0))
    name = re.sub(r"[0-9a-f-]{36}", "ID", path)
    cpu_ms = 1000 * (server.cpu_s() - cpu_s[1]) / loads
    report(f"`{name}`: data shown", shown_ms, PAGE_TARGET_MS, cpu_ms)
    report(f"`{name}`: slowest API call", api_ms, PAGE_TARGET_MS)


def time_arrival(page: Page, server: ServerProcess, path: str, element: str, count: int) -> None:
    """Timed from just before the alert's transaction, so the commit itself is included."""
    rng, delays_ms = random.Random(0), []
    page.evaluate("window.name = ''")
    page.goto(path)
    page.wait_for_timeout(1000)
    for _ in range(count):
        alert_id = str(uuid.uuid4())
        selector = f'{element}[data-alert-id="{alert_id}"]'
        page.evaluate("(selector) => { window.shown = whenShown(selector) }", selector)
        # At any point in the page's cycle of asking for news.
        page.wait_for_timeout(rng.uniform(200, 1200))
        began_s = server.raise_alert(alert_id)
        delays_ms.append(page.evaluate("window.shown")["at"] - 1000 * began_s)
        server.resolve(alert_id)
    report(f"A new alert on `{path}`", delays_ms, ALERT_TARGET_MS)


def time_filters(server: ServerProcess, days: int, count: int) -> None:
    """Random combinations of common, rare and absent values, over random ranges and zones."""
    rng, now = random.Random(0), datetime.now(UTC)
    queries = []
    for _ in range(count):
        names = rng.sample(list(FILTER_VALUES), rng.choice([0, 1, 1, 2, 3, 5]))
        query = {name: rng.choice(FILTER_VALUES[name]) for name in names}
        if length := rng.choice([None, None, 1, 7, 31, 90, 180]):
            until = now - timedelta(days=rng.uniform(0, max(days - length, 0)))
            query |= {"since": (until - timedelta(length)).isoformat(), "until": until.isoformat()}
        queries.append(query)
    charts = [query | {"zone": rng.choice(ZONES)} for query in queries]
    for name, path, asked in (("list", "history", queries), ("charts", "history/trend", charts)):
        cpu_s = server.cpu_s()
        answers = (server.api.get(path, params=query).raise_for_status() for query in asked)
        times_ms = [answer.elapsed / timedelta(milliseconds=1) for answer in answers]
        cpu_ms = 1000 * (server.cpu_s() - cpu_s) / count
        report(f"History's {name}, {count} random filters", times_ms, PAGE_TARGET_MS, cpu_ms)


def time_csv(server: ServerProcess) -> None:
    began_s, lines, size, resident = time.perf_counter(), 0, 0, []
    with server.api.stream("GET", "history/alerts.csv", params={"zone": ZONES[1]}) as response:
        for part in response.raise_for_status().iter_bytes(1 << 20):
            lines, size = lines + part.count(b"\n"), size + len(part)
            resident.append(server.resident_mb())
    rate = (lines - 1) / (time.perf_counter() - began_s)
    print(f"\nCSV: {lines - 1:,} alerts in {size / 1e6:.0f} MB, at {rate:,.0f} a second.")
    print(f"The server's memory meanwhile: {min(resident):.0f} to {max(resident):.0f} MB.")


def report(name: str, times_ms: list[float], target_ms: int, cpu_ms: float | None = None) -> None:
    median, high = np.percentile(times_ms, [50, 95])
    target = f"{target_ms}{'' if high <= target_ms else ', missed'}"
    cpu = "" if cpu_ms is None else f"{cpu_ms:.0f}"
    print(f"| {name} | {median:.0f} | {high:.0f} | {target} | {cpu} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
