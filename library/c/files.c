// The standard files. Standard input is empty, and what goes to standard error is dropped. No other
// file can be opened.
#include "library/c/errors.h"
#include "library/runtime.h"

enum { OUTPUT_DESCRIPTOR = 1, ERROR_DESCRIPTOR = 2 };

struct file {
    bool is_at_end;
};

static struct file input_file, error_file;
static struct file *standard_input = &input_file, *standard_error = &error_file;
EXPORT(standard_input, "stdin");
EXPORT(standard_error, "stderr");

static bool is_output(const struct file *file) {
    return file != &input_file && file != &error_file;
}

static size_t write_items(const void *data, size_t size, size_t count, struct file *file) {
    return is_output(file) ? fwrite(data, size, count, stdout) : count;
}
EXPORT_IN(files, write_items, "fwrite");

static int write_text(const char *text, struct file *file) {
    write_items(text, 1, strlen(text), file);
    return 1;
}
EXPORT_IN(files, write_text, "fputs");

static int write_byte(int c, struct file *file) {
    const uint8_t byte = c;
    write_items(&byte, 1, 1, file);
    return byte;
}
EXPORT_IN(files, write_byte, "fputc putc");

static int print_from_list(struct file *file, const char *format, va_list arguments) {
    return is_output(file) ? vprintf(format, arguments) : vsnprintf(NULL, 0, format, arguments);
}
EXPORT_IN(files, print_from_list, "vfprintf");

static int print(struct file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = print_from_list(file, format, arguments);
    va_end(arguments);
    return length;
}
EXPORT_IN(files, print, "fprintf");

static int succeed_on_file(UNUSED struct file *file) {
    return 0;
}
EXPORT_IN(files, succeed_on_file, "fflush");
EXPORT(succeed_on_file, "ferror");

static int set_buffering(UNUSED struct file *file, UNUSED char *buffer, UNUSED int mode,
                         UNUSED size_t size) {
    return 0;
}
EXPORT(set_buffering, "setvbuf");

static void set_buffer(UNUSED struct file *file, UNUSED char *buffer) {
}
EXPORT(set_buffer, "setbuf");

static void print_error(UNUSED const char *label) {
}
EXPORT(print_error, "perror");

static long write_to_descriptor(int descriptor, const void *data, size_t size) {
    if (descriptor == OUTPUT_DESCRIPTOR || descriptor == ERROR_DESCRIPTOR)
        return (long)write_items(data, 1, size,
                                 descriptor == OUTPUT_DESCRIPTOR ? stdout : &error_file);
    error_number = ERROR_BAD_DESCRIPTOR;
    return -1;
}
EXPORT(write_to_descriptor, "write");

static long read_from_descriptor(int descriptor, UNUSED void *data, UNUSED size_t size) {
    if (descriptor)
        error_number = ERROR_BAD_DESCRIPTOR;
    return descriptor ? -1 : 0;
}
EXPORT(read_from_descriptor, "read");

static int read_input(void) {
    input_file.is_at_end = true;
    return END_OF_FILE;
}
EXPORT(read_input, "getchar");

static int read_byte(UNUSED struct file *file) {
    return read_input();
}
EXPORT(read_byte, "getc fgetc");

static char *read_line(UNUSED char *line, UNUSED int room, UNUSED struct file *file) {
    read_input();
    return NULL;
}
EXPORT(read_line, "fgets");

static size_t read_items(UNUSED void *data, UNUSED size_t size, UNUSED size_t count,
                         UNUSED struct file *file) {
    read_input();
    return 0;
}
EXPORT(read_items, "fread");

static int scan_input(UNUSED const char *format, ...) {
    return read_input();
}
EXPORT(scan_input, "scanf __isoc99_scanf __isoc23_scanf");

static int is_at_end(const struct file *file) {
    return !is_output(file) && file->is_at_end;
}
EXPORT(is_at_end, "feof");

static int print_to_heap(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    *text = malloc(length + 1);
    va_start(arguments, format);
    vsnprintf(*text, length + 1, format, arguments);
    va_end(arguments);
    return length;
}
EXPORT(print_to_heap, "asprintf");
