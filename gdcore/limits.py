"""Bounds on input, work and memory. Anything past one is refused before the work starts."""

FILE_BYTES = 25 * 2**20
ROWS = 500_000
COLUMNS = 500
WEIGHTS = 100

# Numbers this large still square and sum without overflow.
MAGNITUDE = 1e100
RATE = 1e30

DESIGN_CELLS = 15_000_000  # rows × weights
STEPS = 1_000_000
HISTORY_CELLS = 25_000_000  # steps × weights kept; momentum and batches each keep as much again
BATCH_STEPS = 100_000
BATCH_WORK = 1_000_000_000  # steps × rows in a batch × weights
RATE_CHANGES = 20
PINS = 5
