"""The domain: everything that the Lambda handlers share."""

import gc

# A function's imports make many objects and no garbage. At Python's own threshold, looking through them again and again
# takes a tenth of a cold start. They come to about half of this number.
gc.set_threshold(500_000)
