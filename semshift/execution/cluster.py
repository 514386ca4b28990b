"""Workers on a Dask cluster, which runs a lost worker's tasks again on the others."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from semshift import __version__
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError

CONNECT_SECONDS = 10
# A Dask worker has threads, but a process has one tagger and one model, which keep state.
_TURN = threading.Lock()


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address

    @property
    def size(self) -> int:
        """Asked each time, since workers come and go."""
        return max(1, len(self.client.nthreads()))

    def submit(self, work: Callable[[Any], Any], task: object) -> Any:
        # Wrapped, since Dask would walk a list in search of its own objects.
        return self.client.submit(_Call(work, task, __version__), pure=False)

    @contextmanager
    def explaining_losses(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        try:
            yield
        except (KilledWorker, CancelledError, ClosedClientError, OSError) as error:
            connected = self.client.status == "running" and not isinstance(error, CommClosedError)
            if connected and isinstance(error, OSError):
                raise  # The task's own, not a timeout in reaching the scheduler.
            cause = "keeps losing workers, perhaps for memory" if isinstance(error, KilledWorker) else "is gone"
            raise SemshiftError(
                f"the cluster at {self.address} {cause}. What was done is kept: run it again."
            ) from error


class _Call:
    def __init__(self, work: Callable[[Any], Any], task: object, version: str) -> None:
        self.work, self.task, self.version = work, task, version

    def __call__(self) -> Any:
        if self.version != __version__:
            raise SemshiftError(f"a worker has semshift {__version__}, not {self.version}. Install the same on all.")
        with _TURN:
            return self.work(self.task)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError as error:
        raise SemshiftError("--scheduler needs Dask. Install semshift with its dask extra.") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It logs a lost scheduler with a traceback.
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SemshiftError(
            f"cannot reach a Dask scheduler at {address} ({error}). Check the address, as in tcp://HOST:8786."
        ) from error
    with client:
        if not client.nthreads():
            log.info("Waiting for workers. Start them with: dask worker %s --nthreads 1", address)
        yield Cluster(client, address)
