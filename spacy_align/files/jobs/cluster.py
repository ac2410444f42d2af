"""A folder job on Ray Data. On a cluster, every node must see the input and the output folder."""

import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ...errors import AlignError, require
from .folder_job import Engine, FolderJob, Worker

_OBJECT_STORE = 500_000_000  # bytes; Ray would reserve almost a third of the memory
_WORKERS_PER_READER = 16


def import_ray() -> Any:
    """Import Ray, or raise an error that says how to install it."""
    require("ray.data", "ray")
    return require("ray", "ray")


def start_local(cpus: int | None = None) -> Any:
    """Start a Ray that listens on loopback only, with no dashboard and no usage reports."""
    # On every system the second binds Ray to loopback. An earlier import has read it already.
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    ray = import_ray()
    ray._private.ray_constants.ENABLE_RAY_CLUSTER = False
    ray.init(
        address="local",
        num_cpus=cpus,
        include_dashboard=False,
        object_store_memory=_OBJECT_STORE,
        logging_level=logging.ERROR,
        log_to_driver=False,
        _node_ip_address="127.0.0.1",
    )
    return ray


@contextmanager
def _connected(address: str | None, cpus: int | None) -> Iterator[Any]:
    if address is None:
        ray = start_local(cpus)
    else:
        ray = import_ray()
        try:
            ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise AlignError(
                f"No Ray cluster answers at {address} ({error}). Check the address, or leave"
                " --address out."
            ) from None
    try:
        yield ray
    finally:
        ray.shutdown()


def _read(batch: dict[str, np.ndarray], job: FolderJob) -> Iterator[dict[str, Any]]:
    # A row's other fields are any JSON, which Arrow cannot hold. They only pass between our tasks.
    for number in batch["id"].tolist():
        try:
            for part in job.parts(number):
                yield {"part": np.array([pickle.dumps(part)], object)}
        except AlignError as error:
            yield {"part": np.array([pickle.dumps(error)], object)}


class _Actor:
    def __init__(self, job: FolderJob, signature: str) -> None:
        self.problem = ""
        try:
            self.worker = Worker(job)
            if self.worker.aligner.signature != signature:
                self.problem = (
                    f"A Ray worker has {self.worker.aligner.signature}, and the job {signature}."
                    " Install the same versions on every node."
                )
            elif not job.output.is_dir():
                self.problem = f"A Ray worker cannot see {job.output}. Use a shared file system."
        except AlignError as error:
            self.problem = f"On a Ray worker: {error}"

    def __call__(self, batch: dict[str, np.ndarray]) -> Iterator[dict[str, list]]:
        for data in batch["part"]:
            part, pairs, problem = pickle.loads(data), 0, self.problem
            try:
                if isinstance(part, AlignError):
                    raise part
                pairs = 0 if problem else self.worker(part)
            except AlignError as error:
                problem = str(error)
            yield {"pairs": [pairs], "problem": [problem]}


def ray_engine(address: str | None, workers: int | None) -> Engine:
    """Return an engine that runs a job on Ray. By default it has one worker for each core."""

    def run(worker: Worker) -> Iterator[int]:
        job = worker.job
        with _connected(address, workers) as ray:
            logging.getLogger("ray.data").setLevel(logging.ERROR)
            context = ray.data.DataContext.get_current()
            context.enable_progress_bars = context.print_on_execution_start = False
            context.target_max_block_size = 1  # each part is a block, so that workers share evenly
            size = workers or max(1, int(ray.cluster_resources().get("CPU", 1)))
            count = len(job.inputs)
            files = ray.data.range(count, override_num_blocks=count).materialize()
            # Reading is light, and takes no core from the workers.
            readers = ray.data.TaskPoolStrategy(size=1 + size // _WORKERS_PER_READER)
            read = partial(_read, job=job)
            parts = files.map_batches(read, batch_size=None, num_cpus=0, compute=readers)
            actors = ray.data.ActorPoolStrategy(size=size, max_tasks_in_flight_per_actor=2)
            given = job, worker.aligner.signature
            reports = parts.map_batches(
                _Actor, fn_constructor_args=given, batch_size=None, num_cpus=1, compute=actors
            )
            for report in reports.iter_rows():
                if report["problem"]:
                    raise AlignError(report["problem"])
                yield int(report["pairs"])

    return run
