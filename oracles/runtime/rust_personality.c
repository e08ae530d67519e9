// A personality that reads a function's exception table as Rust's does. It knows no types: a pad
// whose first action is no cleanup stops every exception.
#include "oracles/runtime/runtime.h"

#include <string.h>

enum { ENCODING_ULEB128 = 1, ENCODING_UDATA4 = 3, ENCODING_OMITTED = 0xff };

static uint64_t read_leb128(const unsigned char **next, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const unsigned char byte = *(*next)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return is_signed && byte & 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7)
                                                          : value;
    }
    return value;
}

static uint64_t read_call_site_field(const unsigned char **next, unsigned encoding) {
    if (encoding == ENCODING_ULEB128)
        return read_leb128(next, false);
    uint32_t value;
    memcpy(&value, *next, sizeof value);
    *next += sizeof value;
    return value;
}

struct landing {
    uintptr_t pad; // 0 where there is none.
    int64_t type;  // 0 for a cleanup, above for a catch, and below for a filter.
};

// Fails for a call that the table lacks, and which so must not unwind.
static bool find_landing(struct _Unwind_Context *frame, struct landing *landing) {
    const unsigned char *next = _Unwind_GetLanguageSpecificData(frame);
    if (!next)
        return true;
    if (*next++ != ENCODING_OMITTED)
        dv_host_give_up("Rust's personality meets landing pads in a section of their own");
    if (*next++ != ENCODING_OMITTED)
        read_leb128(&next, false);
    const unsigned encoding = *next++;
    if (encoding != ENCODING_ULEB128 && encoding != ENCODING_UDATA4)
        dv_host_give_up("Rust's personality meets an unknown encoding of call sites");
    const uint64_t table_size = read_leb128(&next, false);
    const unsigned char *const actions = next + table_size;
    const uintptr_t function = _Unwind_GetRegionStart(frame);
    const uint64_t call = _Unwind_GetIP(frame) - 1 - function;
    while (next < actions) {
        const uint64_t start = read_call_site_field(&next, encoding);
        const uint64_t length = read_call_site_field(&next, encoding);
        const uint64_t pad = read_call_site_field(&next, encoding);
        const uint64_t action = read_leb128(&next, false);
        if (call - start >= length)
            continue;
        next = actions + action - 1;
        *landing = (struct landing){pad ? function + pad : 0,
                                    action ? (int64_t)read_leb128(&next, true) : 0};
        return true;
    }
    return false;
}

_Unwind_Reason_Code dv_rust_personality(int version, _Unwind_Action actions,
                                        __attribute__((unused)) _Unwind_Exception_Class class,
                                        struct _Unwind_Exception *exception,
                                        struct _Unwind_Context *frame) {
    const bool searches = actions & _UA_SEARCH_PHASE;
    struct landing landing = {0};
    if (version != 1 || !find_landing(frame, &landing))
        return searches ? _URC_FATAL_PHASE1_ERROR : _URC_FATAL_PHASE2_ERROR;
    if (!landing.pad || (landing.type < 0 && actions & _UA_FORCE_UNWIND))
        return _URC_CONTINUE_UNWIND;
    if (searches)
        return landing.type ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
    _Unwind_SetGR(frame, __builtin_eh_return_data_regno(0), (uintptr_t)exception);
    _Unwind_SetGR(frame, __builtin_eh_return_data_regno(1), 0);
    _Unwind_SetIP(frame, landing.pad);
    return _URC_INSTALL_CONTEXT;
}

#ifdef DIVERGE_STANDALONE
__typeof__(dv_rust_personality) rust_eh_personality
    __attribute__((weak, alias("dv_rust_personality")));
#endif
