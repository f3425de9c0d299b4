import os

# The functions run with one thread for numpy. More would spin while idle, and count as processor time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
