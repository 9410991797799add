import signal

# A background job, as some CI systems start, begins with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
