#include "ir/libllvm/capabilities.h"

#include "ir/libllvm/library.h"
#include "ir/libllvm/llvm.h"

#include <dlfcn.h>

// How to find out: by one of `symbol`, `sample`, `test` and `since`.
struct sign {
    const char *symbol;
    const char *sample; // It parses, and then prints with `printed` in it.
    bool (*test)(void);
    const char *printed;
    unsigned since; // For what only LangRef or a fatal error would show.
};

// Built-in kinds are numbered first.
static bool knows_nofpclass_metadata(void) {
    LLVMContextRef context = LLVMContextCreate();
    const unsigned unknown = LLVMGetMDKindIDInContext(context, "?", 1);
    const bool knows =
        LLVMGetMDKindIDInContext(context, "nofpclass", strlen("nofpclass")) < unknown;
    LLVMContextDispose(context);
    return knows;
}

// The parser gives an intrinsic that it knows its attributes, and brings an old form up to date.
static const struct sign signs[CAPABILITY_COUNT] = {
    [HAS_SAMESIGN] = {.sample = "define i1 @f(i8 %a) { %b = icmp samesign ult i8 %a, 1 ret i1 %b }",
                      .printed = "samesign"},
    [HAS_SAMESIGN_ACCESSOR] = {.symbol = "LLVMGetICmpSameSign"},
    [HAS_SWITCH_CASE_ACCESSOR] = {.symbol = "LLVMGetSwitchCaseValue"},
    [HAS_AA_PIPELINE_SETTER] = {.symbol = "LLVMPassBuilderOptionsSetAAPipeline"},
    [HAS_CAPTURES] = {.sample = "declare void @f(ptr nocapture)", .printed = "captures"},
    [HAS_NOFPCLASS_METADATA] = {.test = knows_nofpclass_metadata},
    [HAS_MINIMUMNUM] = {.sample = "declare float @llvm.minimumnum.f32(float, float)",
                        .printed = "nounwind"},
    [HAS_CLMUL] = {.sample = "declare i8 @llvm.clmul.i8(i8, i8)", .printed = "nounwind"},
    [HAS_SPLICE_LEFT] =
        {.sample =
             "declare <2 x i8> @llvm.vector.splice.v2i8(<2 x i8>, <2 x i8>, i32)\n"
             "define void @f(<2 x i8> %a) {\n"
             "call <2 x i8> @llvm.vector.splice.v2i8(<2 x i8> %a, <2 x i8> %a, i32 1) ret void }",
         .printed = "splice.left"},
    [HAS_UNSIZED_LIFETIMES] = {.sample =
                                   "declare void @llvm.lifetime.end.p0(i64, ptr)\n"
                                   "define void @f() { %a = alloca i8\n"
                                   "call void @llvm.lifetime.end.p0(i64 1, ptr %a) ret void }",
                               .printed = "end.p0(ptr"},
    [HAS_MASKED_ALIGN_ATTRIBUTE] =
        {.sample = "declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, i32, <2 x i1>)",
         .printed = "), <2 x i1>)"},
    [HAS_EXPANDLOAD_ADDRESS_SPACE] =
        {.sample = "declare <2 x i8> @llvm.masked.expandload.v2i8(ptr, <2 x i1>, <2 x i8>)",
         .printed = "v2i8.p0("},
    [HAS_ONLY_SPEED_PIPELINES] = {.since = 23},
    [HAS_CANONICALIZE_ON_X86] = {.since = 20},
    [HAS_VARIABLE_MATRIX_STRIDE] = {.since = 22},
    [HAS_EMPTY_LANE_MASK] = {.since = 22},
    [HAS_IMPLIED_EVEX512] = {.since = 22},
};

LLVMModuleRef parse_sample(LLVMContextRef context, const char *text) {
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (!LLVMParseIRInContext(context,
                              LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), ""),
                              &module, &message))
        return module;
    LLVMDisposeMessage(message);
    return NULL;
}

static bool prints_with(const char *sample, const char *wanted) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = parse_sample(context, sample);
    char *text = module ? LLVMPrintModuleToString(module) : NULL;
    const bool found = text && strstr(text, wanted);
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
    return found;
}

bool llvm_has(enum capability capability) {
    static enum { UNKNOWN, NO, YES } answers[CAPABILITY_COUNT];
    if (answers[capability] == UNKNOWN) {
        const struct sign *sign = &signs[capability];
        const bool has = sign->symbol   ? dlsym(llvm_loaded()->handle, sign->symbol) != NULL
                         : sign->sample ? prints_with(sign->sample, sign->printed)
                         : sign->test   ? sign->test()
                                        : llvm_major() >= sign->since;
        answers[capability] = has ? YES : NO;
    }
    return answers[capability] == YES;
}
