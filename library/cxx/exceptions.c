// The standard exception classes, and the functions through which libstdc++'s headers throw them.
#include "library/cxx/exceptions.h"

#include "library/cxx/memory.h"
#include "library/cxx/string.h"

enum { LONGEST_MESSAGE = 512 };

struct exception {
    const void *table;
    char *message; // Only in the classes of <stdexcept>.
};

struct exception_table {
    long offset_to_top;
    const struct type_info *type;
    void (*destroy)(struct exception *);
    void (*destroy_and_delete)(struct exception *);
    const char *(*what)(const struct exception *);
};

static _Noreturn void throw_new(const struct exception_table *table, const char *message) {
    struct exception *thrown = __cxa_allocate_exception(sizeof *thrown);
    thrown->table = &table->destroy;
    thrown->message = message ? strdup(message) : NULL;
    __cxa_throw(thrown, table->type, (destructor *)table->destroy);
}

static void destroy_plain(UNUSED struct exception *exception) {
}

static void delete_plain(struct exception *exception) {
    operator_delete(exception);
}

static const struct type_info exception_type = CLASS_TYPE("St9exception");
EXPORT_IN(typeid, exception_type, "_ZTISt9exception");

#define TABLE(name, class, type, kind, what)                                                       \
    static const struct exception_table name##_table = {0, type, destroy_##kind, delete_##kind,    \
                                                        what};                                     \
    EXPORT(name##_table, "_ZTV" class);                                                            \
    EXPORT(destroy_##kind, DESTRUCTORS(class));                                                    \
    EXPORT(delete_##kind, "_ZN" class "D0Ev");                                                     \
    EXPORT(what, "_ZNK" class "4whatEv")

#define DERIVED(name, class, base, kind, what)                                                     \
    static const struct one_base_type name##_type =                                                \
        ONE_BASE_TYPE(class, (const struct type_info *)&base##_type);                              \
    EXPORT(name##_type, "_ZTI" class);                                                             \
    TABLE(name, class, &name##_type.info, kind, what)

static const char *exception_text(UNUSED const struct exception *exception) {
    return "std::exception";
}
TABLE(exception, "St9exception", &exception_type, plain, exception_text);

#define PLAIN(name, class, base, text, throwers)                                                   \
    static const char *name##_text(UNUSED const struct exception *exception) {                     \
        return text;                                                                               \
    }                                                                                              \
    DERIVED(name, class, base, plain, name##_text);                                                \
    static void throw_##name(void) {                                                               \
        throw_new(&name##_table, NULL);                                                            \
    }                                                                                              \
    EXPORT(throw_##name, throwers)

PLAIN(bad_alloc, "St9bad_alloc", exception, "std::bad_alloc", "_ZSt17__throw_bad_allocv");
PLAIN(bad_array_length, "St20bad_array_new_length", bad_alloc, "std::bad_array_new_length",
      "_ZSt28__throw_bad_array_new_lengthv __cxa_throw_bad_array_new_length");
PLAIN(bad_cast, "St8bad_cast", exception, "std::bad_cast",
      "_ZSt16__throw_bad_castv __cxa_bad_cast");
PLAIN(bad_typeid, "St10bad_typeid", exception, "std::bad_typeid",
      "_ZSt18__throw_bad_typeidv __cxa_bad_typeid");
PLAIN(bad_exception, "St13bad_exception", exception, "std::bad_exception",
      "_ZSt21__throw_bad_exceptionv");
PLAIN(bad_function_call, "St17bad_function_call", exception, "bad_function_call",
      "_ZSt25__throw_bad_function_callv");

static const char *bad_weak_ptr_text(UNUSED const struct exception *exception) {
    return "bad_weak_ptr";
}
DERIVED(bad_weak_ptr, "St12bad_weak_ptr", exception, plain, bad_weak_ptr_text);

static void destroy_with_message(struct exception *exception) {
    free(exception->message);
}

static void delete_with_message(struct exception *exception) {
    destroy_with_message(exception);
    operator_delete(exception);
}

static const char *message_of(const struct exception *exception) {
    return exception->message;
}

static struct exception *assign_message(struct exception *to, const struct exception *from) {
    char *message = strdup(from->message);
    free(to->message);
    to->message = message;
    return to;
}

#define WITH_MESSAGE(name, class, base, thrower)                                                   \
    DERIVED(name, class, base, with_message, message_of);                                          \
    static void name##_from_text(struct exception *exception, const char *text) {                  \
        exception->table = &name##_table.destroy;                                                  \
        exception->message = strdup(text);                                                         \
    }                                                                                              \
    EXPORT(name##_from_text, CONSTRUCTORS(class, "PKc"));                                          \
    static void name##_from_string(struct exception *exception, const struct string *text) {       \
        name##_from_text(exception, text->bytes);                                                  \
    }                                                                                              \
    EXPORT(name##_from_string, CONSTRUCTORS(class, "RKN" STRING "E"));                             \
    static void copy_##name(struct exception *exception, const struct exception *original) {       \
        name##_from_text(exception, original->message);                                            \
    }                                                                                              \
    EXPORT(copy_##name, CONSTRUCTORS(class, "RKS_") " " CONSTRUCTORS(class, "OS_"));               \
    EXPORT(assign_message, "_ZN" class "aSERKS_ _ZN" class "aSEOS_");                              \
    static void throw_##name(const char *text) {                                                   \
        throw_new(&name##_table, text);                                                            \
    }                                                                                              \
    EXPORT(throw_##name, thrower "PKc")

WITH_MESSAGE(logic_error, "St11logic_error", exception, "_ZSt19__throw_logic_error");
WITH_MESSAGE(domain_error, "St12domain_error", logic_error, "_ZSt20__throw_domain_error");
WITH_MESSAGE(invalid_argument, "St16invalid_argument", logic_error,
             "_ZSt24__throw_invalid_argument");
WITH_MESSAGE(length_error, "St12length_error", logic_error, "_ZSt20__throw_length_error");
WITH_MESSAGE(out_of_range, "St12out_of_range", logic_error, "_ZSt20__throw_out_of_range");
WITH_MESSAGE(runtime_error, "St13runtime_error", exception, "_ZSt21__throw_runtime_error");
WITH_MESSAGE(range_error, "St11range_error", runtime_error, "_ZSt19__throw_range_error");
WITH_MESSAGE(overflow_error, "St14overflow_error", runtime_error, "_ZSt22__throw_overflow_error");
WITH_MESSAGE(underflow_error, "St15underflow_error", runtime_error,
             "_ZSt23__throw_underflow_error");

// Only to be caught: these have no error code.
static const struct one_base_type system_error_type =
    ONE_BASE_TYPE("St12system_error", &runtime_error_type.info);
EXPORT(system_error_type, "_ZTISt12system_error");
DERIVED(stream_failure, "NSt8ios_base7failureB5cxx11E", system_error, with_message, message_of);

void throw_stream_failure(const char *text) {
    char message[LONGEST_MESSAGE];
    snprintf(message, sizeof message, "%s: iostream error", text);
    throw_new(&stream_failure_table, message);
}
EXPORT(throw_stream_failure, "_ZSt19__throw_ios_failurePKc");

static void throw_formatted_out_of_range(const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    throw_out_of_range(message);
}
EXPORT(throw_formatted_out_of_range, "_ZSt24__throw_out_of_range_fmtPKcz");

static void fail_precondition(UNUSED const char *file, UNUSED int line, UNUSED const char *function,
                              UNUSED const char *condition) {
    abort();
}
EXPORT(fail_precondition, "_ZSt21__glibcxx_assert_failPKciS0_S0_");
