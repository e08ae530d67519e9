// A pass plugin with planted faults, for the tests of --load-pass-plugin.
#include "llvm/IR/Constants.h"
#include "llvm/IR/GCStrategy.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

static cl::opt<bool> InDefaultPipelines("faulty-in-default-pipelines",
                                        cl::desc("Run narrow-sub at the start of default<On>"));
static cl::opt<bool> RequiredInDefaultPipelines(
    "faulty-required-in-default-pipelines",
    cl::desc("Run fold-offsets at the start of default<On>"));

namespace {

// A vendor's collector, whose references are in address space 10. One kind forgets to ask for
// statepoints to be made.
template <bool IsRewritten> struct VendorGC : GCStrategy {
    VendorGC() {
        UseStatepoints = true;
        UseRS4GC = IsRewritten;
    }
    std::optional<bool> isGCManagedPointer(const Type *Ty) const override {
        return cast<PointerType>(Ty)->getAddressSpace() == 10;
    }
};
GCRegistry::Add<VendorGC<true>> Vendor("vendor", "");
GCRegistry::Add<VendorGC<false>> Forgetful("forgetful", "");

struct Arithmetic : AnalysisInfoMixin<Arithmetic> {
    static AnalysisKey Key;
    using Result = std::vector<BinaryOperator *>;

    Result run(Function &F, FunctionAnalysisManager &) {
        Result Found;
        for (Instruction &I : instructions(F))
            if (auto *Op = dyn_cast<BinaryOperator>(&I))
                Found.push_back(Op);
        return Found;
    }
};
AnalysisKey Arithmetic::Key;

// sub (ext a), (ext b) --> sext (sub (ext a), (ext b)), in the narrowest type that holds it.
struct SubtractionNarrower : PassInfoMixin<SubtractionNarrower> {
    static CastInst *extension(Value *V) {
        return isa<ZExtInst, SExtInst>(V) ? cast<CastInst>(V) : nullptr;
    }

    static unsigned sourceBits(CastInst *Cast) { return Cast->getSrcTy()->getScalarSizeInBits(); }

    PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
        for (BinaryOperator *Sub : Analyses.getResult<Arithmetic>(F)) {
            CastInst *Wider = extension(Sub->getOperand(0));
            CastInst *Other = extension(Sub->getOperand(1));
            if (Sub->getOpcode() != Instruction::Sub || !Wider || !Other)
                continue;
            // The fault: the operands are never swapped back.
            if (sourceBits(Wider) < sourceBits(Other))
                std::swap(Wider, Other);
            unsigned Bits = sourceBits(Wider) + 2;
            if (Bits >= Sub->getType()->getScalarSizeInBits())
                continue;
            Type *Narrow = Sub->getType()->getWithNewBitWidth(Bits);
            auto At = Sub->getIterator();
            Value *Left = CastInst::Create(Wider->getOpcode(), Wider->getOperand(0), Narrow, "", At);
            Value *Right =
                CastInst::Create(Other->getOpcode(), Other->getOperand(0), Narrow, "", At);
            Value *Difference = BinaryOperator::Create(Instruction::Sub, Left, Right, "", At);
            Sub->replaceAllUsesWith(new SExtInst(Difference, Sub->getType(), "", At));
            Sub->eraseFromParent();
        }
        return PreservedAnalyses::none();
    }
};

// add (add x, C1), C2 --> add x, C1 + C2
struct OffsetFolder : PassInfoMixin<OffsetFolder> {
    static ConstantInt *offset(BinaryOperator *Op) {
        return Op && Op->getOpcode() == Instruction::Add ? dyn_cast<ConstantInt>(Op->getOperand(1))
                                                         : nullptr;
    }

    PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
        for (BinaryOperator *Outer : Analyses.getResult<Arithmetic>(F)) {
            auto *Inner = dyn_cast<BinaryOperator>(Outer->getOperand(0));
            if (!offset(Outer) || !offset(Inner))
                continue;
            APInt Sum = offset(Inner)->getValue() + offset(Outer)->getValue();
            Outer->setOperand(0, Inner->getOperand(0));
            Outer->setOperand(1, ConstantInt::get(Outer->getType(), Sum));
            // The fault: nsw holds only if both had it and the sum does not overflow.
            Outer->setHasNoUnsignedWrap(false);
        }
        return PreservedAnalyses::none();
    }

    static bool isRequired() { return true; }
};

// Counts divisions by one.
struct DivisorCounter : PassInfoMixin<DivisorCounter> {
    unsigned Count = 0;

    PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
        for (BinaryOperator *Op : Analyses.getResult<Arithmetic>(F))
            // The fault: a divisor need not be a constant.
            if (Op->getOpcode() == Instruction::UDiv)
                Count += dyn_cast<ConstantInt>(Op->getOperand(1))->isOne();
        return Count ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
};

bool addPass(StringRef Name, FunctionPassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
    if (Name == "narrow-sub")
        Passes.addPass(SubtractionNarrower());
    else if (Name == "fold-offsets")
        Passes.addPass(OffsetFolder());
    else if (Name == "count-divisors")
        Passes.addPass(DivisorCounter());
    else
        return false;
    return true;
}

void registerCallbacks(PassBuilder &Builder) {
    Builder.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &Analyses) {
        Analyses.registerPass([] { return Arithmetic(); });
    });
    Builder.registerPipelineParsingCallback(addPass);
    Builder.registerPipelineStartEPCallback([](ModulePassManager &Passes, OptimizationLevel) {
        if (InDefaultPipelines)
            Passes.addPass(createModuleToFunctionPassAdaptor(SubtractionNarrower()));
        if (RequiredInDefaultPipelines)
            Passes.addPass(createModuleToFunctionPassAdaptor(OffsetFolder()));
    });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "Faulty", "1", registerCallbacks};
}
