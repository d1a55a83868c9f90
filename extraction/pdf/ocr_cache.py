"""What OCR has read of one file so far, kept in the file's cache."""

import msgspec

from extraction.pdf.cache import Cache
from extraction.pdf.messages import OcrPage, Skim


class _Results(msgspec.Struct):
    skims: dict[int, Skim]
    readings: dict[int, OcrPage]


class OcrCache:
    """Each page has its own cache entry, so a run that was killed loses one page at most."""

    def __init__(self, cache: Cache, page_count: int) -> None:
        self._cache = cache
        names, pages = cache.names(), range(1, page_count + 1)
        skims = {page: cache.load(f"skim-{page}", Skim) for page in pages if f"skim-{page}" in names}
        readings = {page: cache.load(f"ocr-{page}", OcrPage) for page in pages if f"ocr-{page}" in names}
        self.skims = {page: skim for page, skim in skims.items() if skim}
        self.readings = {page: reading for page, reading in readings.items() if reading}

    def keep_skim(self, page: int, skim: Skim) -> None:
        self._cache.store(f"skim-{page}", skim)
        self.skims[page] = skim

    def keep_reading(self, page: int, reading: OcrPage) -> None:
        self._cache.store(f"ocr-{page}", reading)
        self.readings[page] = reading

    def export(self) -> bytes | None:
        return msgspec.json.encode(_Results(self.skims, self.readings)) if self.skims or self.readings else None

    def adopt(self, exported: bytes) -> None:
        results = msgspec.json.decode(exported, type=_Results)
        for page in results.skims.keys() - self.skims.keys():
            self.keep_skim(page, results.skims[page])
        for page in results.readings.keys() - self.readings.keys():
            self.keep_reading(page, results.readings[page])
