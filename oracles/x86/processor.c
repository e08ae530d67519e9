#include "oracles/x86/processor.h"

#include "ir/libllvm/capabilities.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/llvm.h"
#include "support/words.h"

#include <dlfcn.h>

enum { MOST_FEATURES = 512 };

// llvm::StringRef and a SmallVector of them: the C API cannot list a CPU's features.
struct string_ref {
    const char *text;
    size_t length;
};

struct string_vector {
    struct string_ref *items;
    uint32_t count, room;
    struct string_ref storage[MOST_FEATURES];
};

// Only intrinsics lead to these instructions, and the interpreter runs none of those.
static const char intrinsic_only[] =
    "aes vaes sha sha512 sm3 sm4 kl widekl rdrnd rdseed rdpid rdpru fsgsbase "
    "invpcid xsave* clflushopt clwb clzero cldemote mwaitx wbnoinvd pku sgx shstk rtm lwp ptwrite "
    "pconfig waitpkg movdiri movdir64b enqcmd serialize tsxldtrk uintr hreset usermsr amx-*";

// A CPU without these takes their instructions for no-ops.
static const char hints[] = "prefetchi";

// The host's list leaves these out on some versions. They count as absent unless it has them.
static const char needs_confirming[] =
    "avx* egpr push2pop2 ppx ndd ccmp nf cf zu apxf jmpabs 3dnow* sse-unaligned-mem";

static char *host_cpu;
static GStrv host_features;
static bool (*is_known_cpu)(struct string_ref cpu);
static void (*get_features)(struct string_ref cpu, struct string_vector *features, bool with_plus);

void processor_prepare(void) {
    if (host_features)
        return;
    char *features = LLVMGetHostCPUFeatures();
    host_features = g_strsplit(features, ",", -1);
    LLVMDisposeMessage(features);
    host_cpu = LLVMGetHostCPUName();
    void *library = llvm_loaded()->handle;
    is_known_cpu = dlsym(library, "_ZN4llvm3X8630validateCPUSpecificCPUDispatchENS_9StringRefE");
    get_features = dlsym(
        library, "_ZN4llvm3X8617getFeaturesForCPUENS_9StringRefERNS_15SmallVectorImplIS1_EEb");
}

const char *host_cpu_name(void) {
    processor_prepare();
    return host_cpu;
}

static bool host_lacks(const char *feature) {
    if (word_is_among(feature, intrinsic_only) || word_is_among(feature, hints))
        return false;
    for (char **known = host_features; *known; known++) {
        if (strcmp(*known + 1, feature) == 0)
            return **known == '-';
    }
    return word_is_among(feature, needs_confirming);
}

// NULL where they are unknown. Those of the baseline may be left out.
static GStrv features_of_cpu(const char *cpu) {
    if (!*cpu || strcmp(cpu, "x86-64") == 0)
        return g_new0(char *, 1);
    const struct string_ref name = {cpu, strlen(cpu)};
    if (!is_known_cpu || !get_features || !is_known_cpu(name))
        return NULL;
    struct string_vector features = {.items = features.storage, .room = MOST_FEATURES};
    get_features(name, &features, false);
    GStrv names = g_new0(char *, features.count + 1);
    for (unsigned i = 0; i < features.count; i++)
        names[i] = g_strndup(features.items[i].text, features.items[i].length);
    return names;
}

// The last mention of a feature counts.
static bool is_turned_off(const char *feature, GStrv entries) {
    bool off = false;
    for (char **entry = entries; *entry; entry++) {
        if (**entry && strcmp(*entry + 1, feature) == 0)
            off = **entry == '-';
    }
    return off;
}

// As for `native`. A virtual machine may hide features of its CPU model, so the host's list
// decides.
static bool describes_host(const char *cpu, GStrv entries) {
    if (strcmp(cpu, host_cpu) != 0)
        return false;
    for (char **known = host_features; *known; known++) {
        if (**known == '-' && !is_turned_off(*known + 1, entries))
            return false;
    }
    return true;
}

static char *missing_for_cpu(const char *cpu, GStrv entries) {
    if (describes_host(cpu, entries))
        return NULL;
    g_auto(GStrv) features = features_of_cpu(cpu);
    if (!features)
        return g_strdup(cpu);
    for (char **feature = features; *feature; feature++) {
        if (host_lacks(*feature) && !is_turned_off(*feature, entries))
            return g_strdup(*feature);
    }
    return NULL;
}

// Whether turning a feature on turns the other on too, and so turning that off turns this off.
static bool implies(const char *feature, const char *other) {
    static const char *const rules[][2] = {
        {"ssse3 sse4a", "sse3"},
        {"sse4.1", "ssse3"},
        {"sse4.2", "sse4.1"},
        {"avx", "sse4.2"},
        {"avx2 fma f16c fma4 xop vpclmulqdq", "avx"},
        {"vpclmulqdq", "pclmul"},
        {"avx512f avxvnni* avxifma avxneconvert vaes", "avx2"},
        {"avx512f", "fma"},
        {"avx512f", "f16c"},
        {"avx512bw avx512cd avx512dq avx512vl avx512ifma avx512vnni avx512vp*", "avx512f"},
        {"avx512vbmi avx512vbmi2 avx512bitalg avx512bf16 avx512fp16", "avx512bw"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (word_is_among(feature, rules[i][0]) && implies(rules[i][1], other))
            return true;
    }
    return strcmp(feature, other) == 0;
}

// Up to LLVM 21, AVX-512 features give 512-bit registers by themselves only on the default CPU.
static bool is_built_in(const char *cpu, const char *wanted) {
    const bool is_width = strcmp(wanted, "evex512") == 0;
    if (strcmp(wanted, "sse2") == 0 || (is_width && (llvm_has(HAS_IMPLIED_EVEX512) || !*cpu ||
                                                     word_is_among(cpu, "x86-64 generic"))))
        return true;
    g_auto(GStrv) features = features_of_cpu(cpu);
    for (char **feature = features; feature && *feature; feature++) {
        if (implies(*feature, is_width ? "avx512f" : wanted))
            return true;
    }
    return false;
}

bool processor_has(const char *cpu, const char *features, const char *wanted) {
    processor_prepare();
    bool has = is_built_in(cpu, wanted);
    g_auto(GStrv) entries = g_strsplit(features, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        if (**entry == '+' && !has)
            has = implies(*entry + 1, wanted);
        else if (**entry == '-' && has)
            has = !implies(wanted, *entry + 1);
    }
    return has;
}

char *missing_host_feature(const char *cpu, const char *features) {
    processor_prepare();
    g_auto(GStrv) entries = g_strsplit(features, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        if (**entry == '+' && host_lacks(*entry + 1))
            return g_strdup(*entry + 1);
    }
    return missing_for_cpu(cpu, entries);
}

bool features_break_abi(const char *features) {
    g_auto(GStrv) entries = g_strsplit(features, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        if (word_is_among(*entry, "-sse -sse2 -x87 -64bit -64bit-mode +16bit-mode +32bit-mode "
                                  "+soft-float +tagged-globals +x32"))
            return true;
    }
    return false;
}
