// errno, and the values that Linux gives it.
#pragma once

enum {
    ERROR_PERMISSION = 1,
    ERROR_NO_FILE = 2,
    ERROR_INTERRUPTED = 4,
    ERROR_IO = 5,
    ERROR_BAD_DESCRIPTOR = 9,
    ERROR_AGAIN = 11,
    ERROR_NO_MEMORY = 12,
    ERROR_ACCESS = 13,
    ERROR_BUSY = 16,
    ERROR_EXISTS = 17,
    ERROR_INVALID = 22,
    ERROR_DOMAIN = 33,
    ERROR_RANGE = 34,
};

extern int error_number;
