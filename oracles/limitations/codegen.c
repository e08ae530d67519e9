// What the x86-64 code generator cannot take.
#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/case/case.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/libllvm/collectors.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"
#include "oracles/assembly/statement.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/managed.h"
#include "oracles/limitations/module_flags.h"
#include "oracles/limitations/search.h"
#include "oracles/x86/intrinsics.h"
#include "oracles/x86/processor.h"
#include "support/words.h"

enum {
    STACK_ALIGNMENT = 16,
    GHC_GENERAL_REGISTERS = 10,
    GHC_VECTOR_REGISTERS = 6,
};

static const char foreign_intrinsics[] =
    "llvm.aarch64.* llvm.amdgcn.* llvm.arm.* llvm.bpf.* llvm.dx.* llvm.hexagon.* llvm.loongarch.* "
    "llvm.mips.* llvm.nvvm.* llvm.ppc.* llvm.r600.* llvm.riscv.* llvm.s390.* llvm.spv.* llvm.ve.* "
    "llvm.wasm.* llvm.xcore.* llvm.vscale.* llvm.ptrauth.* llvm.seh.* llvm.x86.seh.* "
    "llvm.eh.recoverfp llvm.eh.exceptioncode llvm.eh.exceptionpointer* llvm.eh.sjlj.lsda "
    "llvm.eh.sjlj.callsite llvm.eh.sjlj.functioncontext llvm.eh.sjlj.setup.dispatch "
    "llvm.sponentry* *.loop.iterations.* llvm.loop.decrement* llvm.hwasan.* "
    "llvm.experimental.convergence.* llvm.call.preallocated.* llvm.preserve.* llvm.fptrunc.round*";

static const char foreign_personalities[] =
    "__CxxFrameHandler* __C_specific_handler _except_handler* ProcessCLRException *_wasm_* *_seh0 "
    "*_sj0 __xlcxx_personality_v1 __zos_*";

static const char unlowered_intrinsics[] =
    "llvm.type.test llvm.public.type.test llvm.type.checked.load* llvm.ssa.copy* llvm.coro.* "
    "llvm.matrix.* llvm.instrprof.* llvm.experimental.guard llvm.experimental.gc.get.pointer.* "
    "llvm.icall.branch.funnel llvm.gcroot llvm.gcread llvm.gcwrite llvm.callbr.landingpad* "
    "llvm.experimental.widenable.condition";

static bool is_x86_convention(unsigned convention) {
    switch (convention) {
    case LLVMCCallConv:
    case LLVMFastCallConv:
    case LLVMColdCallConv:
    case LLVMGHCCallConv:
    case LLVMHiPECallConv:
    case LLVMPreserveMostCallConv:
    case LLVMPreserveAllCallConv:
    case LLVMSwiftCallConv:
    case LLVMCXXFASTTLSCallConv:
    case CONVENTION_TAIL:
    case CONVENTION_SWIFT_TAIL:
    case CONVENTION_PRESERVE_NONE:
    case CONVENTION_GRAAL:
    case LLVMX86StdcallCallConv:
    case LLVMX86FastcallCallConv:
    case LLVMX86ThisCallCallConv:
    case LLVMIntelOCLBICallConv:
    case LLVMX8664SysVCallConv:
    case LLVMWin64CallConv:
    case LLVMX86VectorCallCallConv:
    case LLVMX86RegCallCallConv:
        return true;
    default:
        return false;
    }
}

static const char *type_limitation(LLVMTypeRef type) {
    const char *found = NULL;
    switch (LLVMGetTypeKind(type)) {
    case LLVMScalableVectorTypeKind:
        return "x86-64 has no scalable vectors";
    case LLVMPPC_FP128TypeKind:
    case LLVMTargetExtTypeKind:
        return "the module uses a type of another target";
    case LLVMVectorTypeKind:
    case LLVMArrayTypeKind:
        return type_limitation(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; !found && i < LLVMCountStructElementTypes(type); i++)
            found = type_limitation(LLVMStructGetTypeAtIndex(type, i));
        return found;
    default:
        return NULL;
    }
}

// LangRef warns that va_arg is not fully supported. These are the types that x86-64 lowers.
static bool va_arg_supports(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar_type(type));
    const unsigned bits = ir_scalar_bits(ir_scalar_type(type));
    const bool in_sse_register = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return in_sse_register && bits * LLVMGetVectorSize(type) == 128;
    return in_sse_register || kind == LLVMFP128TypeKind || kind == LLVMPointerTypeKind ||
           (kind == LLVMIntegerTypeKind && bits <= 64);
}

// A frame that is both realigned and of dynamic size is addressed through RBX.
static bool needs_base_pointer(LLVMValueRef function) {
    bool dynamic = false, realigned = ir_attribute(function, FUNCTION_INDEX, "stackrealign") ||
                                      ir_attribute(function, FUNCTION_INDEX, "alignstack");
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (!LLVMIsAAllocaInst(instruction))
                continue;
            dynamic |= block != LLVMGetEntryBasicBlock(function) ||
                       !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
            realigned |= LLVMGetAlignment(instruction) > STACK_ALIGNMENT;
        }
    }
    return dynamic && realigned;
}

// GHC's convention has no stack arguments, and registers only for these types.
static bool fits_ghc_registers(LLVMTypeRef type) {
    const unsigned count = LLVMCountParamTypes(type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, parameters);
    unsigned general = 0, vector = 0;
    for (unsigned i = 0; i < count; i++) {
        const LLVMTypeKind kind = LLVMGetTypeKind(parameters[i]);
        const unsigned bits = ir_scalar_bits(ir_scalar_type(parameters[i]));
        if (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind)
            general += (bits + 63) / 64;
        else if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
                 (kind == LLVMVectorTypeKind && (bits == 32 || bits == 64) &&
                  bits * LLVMGetVectorSize(parameters[i]) == 128))
            vector++;
        else
            return false;
    }
    return general <= GHC_GENERAL_REGISTERS && vector <= GHC_VECTOR_REGISTERS;
}

static const char *signature_limitation(unsigned convention, LLVMTypeRef type) {
    if (!is_x86_convention(convention))
        return "the module uses a calling convention that x86-64 Linux programs cannot call";
    if (convention == LLVMGHCCallConv && !fits_ghc_registers(type))
        return "the GHC convention has no register for an argument";
    const bool needs_fixed_arguments =
        convention == LLVMFastCallConv || convention == LLVMGHCCallConv ||
        convention == LLVMHiPECallConv || pops_arguments(convention) ||
        convention == LLVMX86RegCallCallConv || convention == LLVMX86VectorCallCallConv;
    return needs_fixed_arguments && LLVMIsFunctionVarArg(type)
               ? "the calling convention does not support variadic functions"
               : NULL;
}

// LangRef wants a swifterror alloca or parameter. The verifier does not look inside a statepoint.
static bool passes_foreign_error_slot(LLVMValueRef call) {
    for (unsigned i = 0; i < site_argument_count(call); i++) {
        if (ir_attribute(call, site_attribute_index(call, i), "swifterror") &&
            !ir_is_error_slot(site_argument(call, i)))
            return true;
    }
    return false;
}

// Front ends raise the attribute for each intrinsic that they call.
static bool lacks_registers(LLVMValueRef function, const struct x86_intrinsic *intrinsic) {
    g_autofree char *width = ir_function_setting(function, "min-legal-vector-width");
    return width && intrinsic->bits == 512 && g_ascii_strtoull(width, NULL, 0) <= 256;
}

static const char *call_limitation(LLVMValueRef call) {
    // Its parts go on by musttail calls, which only this convention allows between any prototypes.
    if (ir_calls(call, "llvm.coro.id.async") &&
        !pops_arguments(LLVMGetFunctionCallConv(ir_function_of(call))))
        return "on x86-64, an async coroutine needs a convention with guaranteed tail calls";
    if (ir_is_statepoint(call) && passes_foreign_error_slot(call))
        return "a swifterror argument is neither a swifterror alloca nor such a parameter";
    const struct x86_intrinsic *intrinsic = x86_intrinsic_of(ir_callee(call));
    if (intrinsic && !x86_immediate_fits(intrinsic, call))
        return "an immediate operand of an x86 intrinsic sets reserved bits";
    if (intrinsic && intrinsic->is_avx512 && lacks_registers(ir_function_of(call), intrinsic))
        return "an x86 intrinsic is wider than its function's \"min-legal-vector-width\"";
    const unsigned convention = LLVMGetInstructionCallConv(call);
    if (LLVMIsAInvokeInst(call) &&
        (convention == CONVENTION_PRESERVE_NONE || convention == LLVMGHCCallConv ||
         convention == LLVMHiPECallConv) &&
        needs_base_pointer(ir_function_of(call)))
        return "LLVM cannot keep a base pointer across an invoke that preserves no registers";
    const char *found = managed_call_limitation(call);
    if (found || (convention == LLVMAnyRegCallConv && ir_is_patchpoint(call)))
        return found;
    // The operands of these are not lowered as a variadic list.
    if (is_x86_convention(convention) &&
        (ir_is_patchpoint(call) || ir_is_guard(call) || ir_is_deoptimize(call)))
        return ir_is_patchpoint(call)
                   ? signature_limitation(convention, patchpoint_callee_type(call))
                   : NULL;
    return signature_limitation(convention, site_type(call));
}

static const char *instruction_limitation(LLVMValueRef instruction) {
    const char *found = type_limitation(LLVMTypeOf(instruction));
    for (int i = LLVMGetNumOperands(instruction); !found && i-- > 0;)
        found = type_limitation(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    if (found)
        return found;
    switch (ir_opcode(instruction)) {
    case LLVMAlloca:
        return type_limitation(LLVMGetAllocatedType(instruction));
    case LLVMGetElementPtr:
        return type_limitation(LLVMGetGEPSourceElementType(instruction));
    case LLVMVAArg:
        return va_arg_supports(LLVMTypeOf(instruction))
                   ? NULL
                   : "LLVM does not implement va_arg of this type on x86-64";
    case LLVMResume:
        return LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == LLVMTokenTypeKind
                   ? "LLVM cannot resume from a token landing pad"
                   : NULL;
    case LLVMCatchSwitch:
    case LLVMCatchPad:
    case LLVMCleanupPad:
        return "the module uses Windows exception handling";
    case LLVMCall:
    case LLVMInvoke:
        return call_limitation(instruction);
    default:
        return NULL;
    }
}

static const char *function_limitation(LLVMValueRef function) {
    if (LLVMIsDeclaration(function)) {
        if (!LLVMGetFirstUse(function) || !g_str_has_prefix(ir_name(function), "llvm."))
            return NULL;
        if (word_is_among(ir_name(function), foreign_intrinsics))
            return "the module calls an intrinsic of another target";
        return LLVMGetIntrinsicID(function) ? NULL
                                            : "the module calls an intrinsic that this LLVM lacks";
    }
    if (LLVMHasPersonalityFn(function) &&
        word_is_among(ir_name(LLVMGetPersonalityFn(function)), foreign_personalities))
        return "the module uses another system's exception handling";
    if (LLVMGetGC(function) && !llvm_collector(LLVMGetGC(function)))
        return "the module names a garbage collector that LLVM does not have";
    g_autofree char *features = ir_function_setting(function, "target-features");
    g_autofree char *soft_float = ir_function_setting(function, "use-soft-float");
    if ((features && features_break_abi(features)) || g_strcmp0(soft_float, "true") == 0)
        return "a function's features change the x86-64 calling convention";
    const char *found =
        signature_limitation(LLVMGetFunctionCallConv(function), LLVMGlobalGetValueType(function));
    for (unsigned i = 0; !found && i < LLVMCountParams(function); i++)
        found = type_limitation(LLVMTypeOf(LLVMGetParam(function, i)));
    return found;
}

const char *codegen_limitation(LLVMModuleRef module) {
    const char *found = find_shape(module, function_limitation, instruction_limitation);
    found = found ? found : reserved_register_limitation(module);
    FOR_EACH_GLOBAL(global, module) {
        found = found ? found : type_limitation(LLVMGlobalGetValueType(global));
    }
    return found;
}

const char *module_limitation(LLVMModuleRef module) {
    const char *found = codegen_limitation(module);
    found = found ? found : input_limitation(module);
    return !found && module_uses_gc(module) && !module_has_statepoints(module)
               ? rewrite_limitation(module)
               : found;
}

static const char *unlowered(LLVMValueRef function) {
    return LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function) &&
                   word_is_among(ir_name(function), unlowered_intrinsics)
               ? "the module calls an intrinsic that a pass must lower before code generation"
               : NULL;
}

const char *lowering_limitation(LLVMModuleRef module) {
    return find_shape(module, unlowered, unlowered_bundle);
}

// Of a function or a variable.
static const char *hazardous_global(LLVMValueRef global) {
    LLVMComdatRef comdat = LLVMGetComdat(global);
    if (comdat && LLVMGetComdatSelectionKind(comdat) != LLVMAnyComdatSelectionKind &&
        LLVMGetComdatSelectionKind(comdat) != LLVMNoDeduplicateComdatSelectionKind)
        return "the module has a comdat of a kind that ELF lacks";
    LLVMValueRef data = LLVMIsAGlobalVariable(global) ? LLVMGetInitializer(global) : NULL;
    if (data && LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(global)),
                                  LLVMTypeOf(data)) > INT32_MAX)
        return "a variable is larger than the 2 GiB of the psABI's small code model";
    FOR_EACH_USE(use, global) {
        if (LLVMIsAConstantPtrAuth(LLVMGetUser(use)))
            return "the module has a ptrauth constant, which is for another target";
    }
    return NULL;
}

// LangRef: not all targets support all types. These have those of C's long and long long.
static bool rounds_to_odd_width(LLVMValueRef call) {
    const bool is_long = ir_calls(call, "llvm.lrint") || ir_calls(call, "llvm.lround");
    if (!is_long && !ir_calls(call, "llvm.llrint") && !ir_calls(call, "llvm.llround"))
        return false;
    const unsigned bits = ir_scalar_bits(ir_scalar_type(LLVMTypeOf(call)));
    return bits != 64 && !(is_long && bits == 32);
}

static const char *hazardous_function(LLVMValueRef function) {
    const char *found = hazardous_global(function);
    if (found)
        return found;
    if (g_str_has_prefix(ir_name(function), "llvm.x86.") && LLVMGetFirstUse(function) &&
        !x86_intrinsic_of(function))
        return "the module calls an x86 intrinsic, which the chosen CPU may lack";
    if (LLVMGetFirstUse(function) &&
        word_is_among(ir_name(function), "llvm.vp.* llvm.experimental.vp.*"))
        return "the module calls a vector-predicated intrinsic, which x86-64 may not lower";
    return ir_attribute(function, FUNCTION_INDEX, "naked") ? "the module has a naked function"
                                                           : NULL;
}

// LangRef lets the personality decide. The code generator takes a pointer and a selector.
static bool is_exception_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMTokenTypeKind ||
           (LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 2 &&
            LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) == LLVMPointerTypeKind &&
            LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 1)) == LLVMIntegerTypeKind);
}

static const char *hazardous_instruction(LLVMValueRef instruction) {
    const LLVMOpcode opcode = ir_opcode(instruction);
    if ((opcode == LLVMLandingPad && !is_exception_type(LLVMTypeOf(instruction))) ||
        (opcode == LLVMResume && !is_exception_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)))))
        return "an exception in the module is not a pointer and a selector";
    if (has_unreportable_operand(instruction))
        return "a stack map cannot describe the type of an operand";
    if (opcode == LLVMCall && rounds_to_odd_width(instruction))
        return "the module rounds to an integer that is no C long";
    if (!calls_inline_asm(instruction))
        return NULL;
    g_autoptr(asm_statement) statement = asm_read(instruction);
    return asm_is_plain(statement) ? NULL : "the module has inline assembly, which may be at fault";
}

// LangRef leaves their form to the object format. ELF wants a key and a value.
static bool has_foreign_linker_options(LLVMModuleRef module) {
    static const char name[] = "llvm.linker.options";
    const unsigned count = LLVMGetNamedMetadataNumOperands(module, name);
    g_autofree LLVMValueRef *options = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, name, options);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMGetMDNodeNumOperands(options[i]) != 2)
            return true;
    }
    return false;
}

const char *codegen_hazard(LLVMModuleRef module) {
    if (has_foreign_linker_options(module))
        return "the module has linker options for another object format";
    const char *found = find_shape(module, hazardous_function, hazardous_instruction);
    FOR_EACH_GLOBAL(global, module) {
        found = found ? found : hazardous_global(global);
    }
    return found ? found : module_flag_limitation(module);
}

static bool lays_out_like_x86_64(LLVMModuleRef module) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef byte = LLVMInt8TypeInContext(context);
    LLVMTypeRef probes[] = {
        LLVMInt1TypeInContext(context),
        byte,
        LLVMInt16TypeInContext(context),
        LLVMInt32TypeInContext(context),
        LLVMInt64TypeInContext(context),
        LLVMInt128TypeInContext(context),
        LLVMIntTypeInContext(context, 256),
        LLVMHalfTypeInContext(context),
        LLVMFloatTypeInContext(context),
        LLVMDoubleTypeInContext(context),
        LLVMX86FP80TypeInContext(context),
        LLVMFP128TypeInContext(context),
        LLVMPointerTypeInContext(context, 0),
        LLVMPointerTypeInContext(context, 1),
        LLVMVectorType(byte, 8),
        LLVMVectorType(byte, 16),
        LLVMVectorType(byte, 32),
        LLVMStructTypeInContext(context, &byte, 1, false),
    };
    LLVMTargetDataRef own = LLVMGetModuleDataLayout(module);
    LLVMTargetDataRef wanted = LLVMCreateTargetData(TARGET_LAYOUT);
    bool alike = LLVMByteOrder(own) == LLVMLittleEndian &&
                 !strpbrk(LLVMGetDataLayoutStr(module), "APG"); // Other address spaces.
    for (size_t i = 0; alike && i < G_N_ELEMENTS(probes); i++)
        alike = LLVMABISizeOfType(own, probes[i]) == LLVMABISizeOfType(wanted, probes[i]) &&
                LLVMABIAlignmentOfType(own, probes[i]) == LLVMABIAlignmentOfType(wanted, probes[i]);
    LLVMDisposeTargetData(wanted);
    return alike;
}

const char *target_limitation(LLVMModuleRef module) {
    if (!word_is_among(LLVMGetTarget(module), "x86_64* amd64*"))
        return "the module is for another target than x86-64; 'diverge import' can retarget it";
    if (word_is_among(LLVMGetDataLayoutStr(module), TARGET_LAYOUT " " TARGET_LAYOUT "-ni:*") ||
        lays_out_like_x86_64(module))
        return NULL;
    return "the module's data layout is not that of x86-64; 'diverge import' can retarget it";
}
