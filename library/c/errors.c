// <errno.h> and <assert.h>
#include "library/c/errors.h"

#include "library/runtime.h"

int error_number;

static int *error_number_address(void) {
    return &error_number;
}
EXPORT(error_number_address, "__errno_location");

static const char *error_text(int number) {
    static const char *const texts[] = {
        [0] = "Success",
        [ERROR_PERMISSION] = "Operation not permitted",
        [ERROR_NO_FILE] = "No such file or directory",
        [ERROR_INTERRUPTED] = "Interrupted system call",
        [ERROR_IO] = "Input/output error",
        [ERROR_BAD_DESCRIPTOR] = "Bad file descriptor",
        [ERROR_AGAIN] = "Resource temporarily unavailable",
        [ERROR_NO_MEMORY] = "Cannot allocate memory",
        [ERROR_ACCESS] = "Permission denied",
        [ERROR_BUSY] = "Device or resource busy",
        [ERROR_EXISTS] = "File exists",
        [ERROR_INVALID] = "Invalid argument",
        [ERROR_DOMAIN] = "Numerical argument out of domain",
        [ERROR_RANGE] = "Numerical result out of range",
    };
    return (unsigned)number < COUNT(texts) && texts[number] ? texts[number] : "Unknown error";
}
EXPORT(error_text, "strerror");

// The message would go to standard error, which is not compared.
static void fail_assertion(UNUSED const char *condition, UNUSED const char *file,
                           UNUSED unsigned line, UNUSED const char *function) {
    abort();
}
EXPORT(fail_assertion, "__assert_fail");
