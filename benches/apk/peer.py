"""Prints the seconds that androguard takes to analyse an APK: pip install androguard."""

import sys
import time

from androguard.misc import AnalyzeAPK  # type: ignore[import-not-found]
from loguru import logger  # type: ignore[import-not-found]

# Its log would take longer than its work.
logger.remove()
start = time.perf_counter()
AnalyzeAPK(sys.argv[1])
print(time.perf_counter() - start)
