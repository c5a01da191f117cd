"""Gathers the pictures of several cameras into batches, without ever waiting for more."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from sentinel.geometry import Image


class Batcher[Result]:
    """Pictures that arrive while a batch runs form the next ones, by size, the oldest first."""

    def __init__(self, run: Callable[[list[Image]], Sequence[Result]], largest: int) -> None:
        self._run = run
        self._largest = largest
        self._waiting: dict[Future[Result], Image] = {}
        self._lock = threading.Lock()
        # Always the same thread, because PyTorch keeps its CUDA handles and plans by thread.
        self._runner = ThreadPoolExecutor(1, "batches")

    def __call__(self, image: Image) -> Result:
        """Raises whatever its batch raised."""
        answer: Future[Result] = Future()
        with self._lock:
            self._waiting[answer] = image
        # There is a turn for each picture, and a turn takes at least one, so none is left behind.
        self._runner.submit(self._run_next)
        return answer.result()

    def _run_next(self) -> None:
        if not (batch := self._take()):
            return
        try:
            answers = list(zip(batch, self._run(list(batch.values())), strict=True))
        except BaseException as error:
            for answer in batch:
                answer.set_exception(error)
        else:
            for answer, result in answers:
                answer.set_result(result)

    def _take(self) -> dict[Future[Result], Image]:
        with self._lock:
            shape = next((image.shape for image in self._waiting.values()), None)
            alike = [answer for answer, image in self._waiting.items() if image.shape == shape]
            return {answer: self._waiting.pop(answer) for answer in alike[: self._largest]}
