"""Time that stands still while this laptop sleeps, so that nobody is blamed for that silence."""

import asyncio
import time

#: A ticking clock is read at least twice a second, so a longer gap was sleep.
_GAP = 2.0
#: Wi-Fi comes back a little after the lid opens.
WAKING = 5.0


class Clock:
    """One that is not `ticking` is read too seldom to tell sleep, and simply runs."""

    def __init__(self, *, ticking: bool = True) -> None:
        self._ticking = ticking
        #: When this laptop last woke, by `now`.
        self.woke_at = 0.0
        self._loop = asyncio.get_running_loop()
        self._awake = 0.0
        self._waking = 0.0
        self._last: tuple[float, float] | None = None

    def now(self) -> float:
        # The loop's time runs during sleep on Windows, but elsewhere only the wall clock does.
        reading = self._loop.time(), time.time()
        last, self._last = self._last or reading, reading
        passed = reading[0] - last[0]
        if self._ticking and max(passed, reading[1] - last[1]) > _GAP:
            self.woke_at, self._waking = self._awake, WAKING
        else:
            self._awake += max(0.0, passed - self._waking)
            self._waking = max(0.0, self._waking - passed)
        return self._awake
