import asyncio
import time

from p2pcats.ui.background import on_thread


def test_cancelling_ends_the_job_at_its_next_report():
    ended = []

    def endless(report):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            report(1, 2)
        ended.append("by itself")

    async def cancel_once_shown():
        shown = asyncio.Queue()
        task = asyncio.create_task(on_thread(endless, lambda *report: shown.put_nowait(report)))
        assert await shown.get() == (1, 2)
        task.cancel()

    asyncio.run(cancel_once_shown())  # which waits for the thread
    assert not ended
