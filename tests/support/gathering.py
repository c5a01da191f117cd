"""Makes callers of a batcher meet, however their threads are scheduled."""

from tests.support.waiting import until


def gathered(batcher, count):
    """Holds the batcher up until `count` pictures wait. Gives the list of its batches' sizes."""
    sizes, run = [], batcher._run

    def counted(images):
        sizes.append(len(images))
        return run(images)

    batcher._run = counted
    batcher._runner.submit(until, lambda: len(batcher._waiting) == count)
    return sizes
