// What divergence analysis needs to know of kernels for AMDGPU and NVPTX. The upstream rules have
// the sources of divergence that LLVM's own targets name, for which "uniform" means across a wave.

#include "core/formats/llvm/plugin/module.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

namespace fixscope::llvm_ir {
namespace {

/// Both targets number their address spaces so.
namespace space {
constexpr unsigned generic = 0;
constexpr unsigned shared = 3;
constexpr unsigned constant = 4;
constexpr unsigned local = 5;
} // namespace space

bool startsWithAny(::llvm::StringRef name, std::initializer_list<::llvm::StringRef> prefixes) {
    return std::ranges::any_of(prefixes,
                               [&](::llvm::StringRef prefix) { return name.starts_with(prefix); });
}

/// An intrinsic's name without `llvm.` and its target. Empty for any other value.
::llvm::StringRef intrinsicName(const ::llvm::Value& value) {
    const auto* call = ::llvm::dyn_cast<::llvm::IntrinsicInst>(&value);
    ::llvm::StringRef name = call == nullptr ? "" : call->getCalledFunction()->getName();
    for (const char* prefix : {"llvm.", "amdgcn.", "nvvm.", "read.ptx.sreg."}) {
        name.consume_front(prefix);
    }
    return name;
}

bool isBarrier(const ::llvm::Value& value) {
    const ::llvm::StringRef name = intrinsicName(value);
    return name == "s.barrier" || name == "bar.sync" || name.starts_with("barrier0") ||
           startsWithAny(name, {"s.barrier.signal", "s.barrier.wait"}) ||
           (name.starts_with("barrier.cta.") && name.contains(".aligned.all"));
}

class KernelModel final : public ExecutionModel {
public:
    KernelModel(const Module& module, const ::llvm::Module& code, bool upstream)
        : m_module(module), m_code(code), m_isUpstream(upstream),
          m_isAmd(::llvm::Triple(code.getTargetTriple()).isAMDGCN()) {
        promised = Level::Divergent;
        std::vector<const ::llvm::Function*> pending;
        for (const ::llvm::Function& function : code) {
            for (const ::llvm::BasicBlock& block : function) {
                for (const ::llvm::Instruction& instruction : block) {
                    noteWrites(instruction);
                    if (isBarrier(instruction) && m_waiting.insert(&function).second) {
                        pending.push_back(&function);
                    }
                }
            }
        }
        while (!pending.empty()) {
            const ::llvm::Function* callee = pending.back();
            pending.pop_back();
            for (const ::llvm::User* user : callee->users()) {
                if (const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(user);
                    call != nullptr && m_waiting.insert(call->getFunction()).second) {
                    pending.push_back(call->getFunction());
                }
            }
        }
    }

    Origin origin(OperationId operation) override {
        const ::llvm::Value& value = m_module.value(operation);
        if (const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&value);
            instruction != nullptr && instruction->isAtomic() &&
            !(m_isUpstream && m_isAmd && ::llvm::isa<::llvm::LoadInst>(value))) {
            return {Origin::Kind::Atomic, Level::Divergent};
        }
        if (const auto* load = ::llvm::dyn_cast<::llvm::LoadInst>(&value)) {
            return ofLoad(operation, *load);
        }
        if (const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(&value)) {
            return ofCall(operation, *call);
        }
        return {.operands = m_module.operands(operation)};
    }

    bool isUniformArgument(OperationId parameter) const override {
        const auto& argument = ::llvm::cast<::llvm::Argument>(m_module.value(parameter));
        return m_module.functions[m_module.functionOf(parameter)].isEntryPoint ||
               (m_isAmd && argument.hasInRegAttr());
    }
    bool isUndefined(OperationId value) const override {
        return ::llvm::isa<::llvm::UndefValue>(m_module.value(value));
    }

    /// Calls are not followed, so one that leads to a barrier counts as one.
    Requirement controlRequirement(OperationId operation) const override {
        const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(&m_module.value(operation));
        const bool waits =
            call != nullptr && (isBarrier(*call) || m_waiting.contains(call->getCalledFunction()));
        return waits ? Requirement{Requirement::Kind::Barrier} : Requirement();
    }

    Ending ending(BlockId block) const override {
        const ::llvm::Value& last = m_module.value(m_module.terminator(block));
        if (m_module.blocks[block].successors.empty()) {
            return ::llvm::isa<::llvm::UnreachableInst>(last) ? Ending::Unreachable
                                                              : Ending::Return;
        }
        return m_module.blocks[block].successors.size() == 1 ? Ending::Jump
               : m_module.condition(block)                   ? Ending::Branch
                                                             : Ending::Unknown;
    }

    bool isWorkgroupBarrier(OperationId operation) const override {
        return isBarrier(m_module.value(operation)) &&
               !intrinsicName(m_module.value(operation)).contains("signal");
    }

    SharedVariables sharedVariablesAt(OperationId pointer) const override {
        const ::llvm::Value& value = m_module.value(pointer);
        // A function that is called may write to any of them.
        if (const auto* function = ::llvm::dyn_cast<::llvm::Function>(&value)) {
            return function->isIntrinsic() || function->onlyReadsMemory() ||
                           (!function->isDeclaration() && !m_storing.contains(function))
                       ? 0
                       : ~SharedVariables{0};
        }
        if (!value.getType()->isPointerTy()) {
            return 0;
        }
        const ::llvm::Value& object = *::llvm::getUnderlyingObject(&value);
        const unsigned where = spaceOf(value);
        if (const auto* global = ::llvm::dyn_cast<::llvm::GlobalVariable>(&object);
            global != nullptr && global->hasInitializer()) {
            return where == space::shared
                       ? SharedVariables{1} << (m_module.operationOf(object).value % 64)
                       : 0;
        }
        return where == space::shared || where == space::generic ? ~SharedVariables{0} : 0;
    }

    MemoryAccess memoryAccess(OperationId operation) const override {
        const ::llvm::Value& value = m_module.value(operation);
        const bool isStore = ::llvm::isa<::llvm::StoreInst>(value);
        if (!isStore &&
            !::llvm::isa<::llvm::LoadInst, ::llvm::AtomicRMWInst, ::llvm::AtomicCmpXchgInst>(
                value)) {
            return {};
        }
        const auto address = m_module.operands(operation).subspan(isStore ? 1 : 0, 1);
        const unsigned where = spaceOf(m_module.value(address.front()));
        using enum MemoryAccess::Kind;
        return {where == space::local                  ? None
                : isStore                              ? Store
                : ::llvm::isa<::llvm::LoadInst>(value) ? Load
                                                       : Atomic,
                where == space::shared ? MemoryAccess::Space::Shared : MemoryAccess::Space::Buffer,
                address};
    }

    std::uint64_t scalarsOf(OperationId value) const override {
        const auto lock = m_module.lock();
        ::llvm::Type* type = m_module.value(value).getType();
        return type->isSized()
                   ? (m_code.getDataLayout().getTypeSizeInBits(type).getKnownMinValue() + 31) / 32
                   : 0;
    }
    std::string launch() const override { return m_isAmd ? "AMDGPU" : "NVPTX"; }

    std::string accessedName(OperationId operation) const override {
        const MemoryAccess access = memoryAccess(operation);
        return access ? m_module.name(objectOf(access.address.front())) : "";
    }
    std::string nameInSource(OperationId operation, OperationId about) const override {
        return about == operation && !intrinsicName(m_module.value(about)).empty()
                   ? intrinsicName(m_module.value(about)).str()
                   : m_module.name(about);
    }

private:
    OperationId objectOf(OperationId pointer) const {
        const OperationId object =
            m_module.operationOf(*::llvm::getUnderlyingObject(&m_module.value(pointer)));
        return object ? object : pointer;
    }

    /// A generic pointer is in the space of what it points into, where that can be seen.
    unsigned spaceOf(const ::llvm::Value& pointer) const {
        constexpr unsigned global = 1;
        const ::llvm::Value& object = *::llvm::getUnderlyingObject(&pointer);
        const unsigned own = pointer.getType()->getPointerAddressSpace();
        const unsigned declared =
            own != space::generic ? own : object.getType()->getPointerAddressSpace();
        if (::llvm::isa<::llvm::AllocaInst>(object)) {
            return space::local;
        }
        return declared == space::generic && isKernelArgument(object) ? global : declared;
    }
    bool isKernelArgument(const ::llvm::Value& object) const {
        return ::llvm::isa<::llvm::Argument>(object) &&
               isUniformArgument(m_module.operationOf(object));
    }

    void noteWrites(const ::llvm::Instruction& instruction) {
        if (!instruction.mayWriteToMemory() || ::llvm::isa<::llvm::LoadInst>(instruction) ||
            isBarrier(instruction)) {
            return;
        }
        m_storing.insert(instruction.getFunction());
        for (const ::llvm::Value* operand : instruction.operand_values()) {
            if (const auto* callee = ::llvm::dyn_cast<::llvm::Function>(operand)) {
                if (!callee->isIntrinsic()) {
                    m_written.insert(instruction.getFunction());
                }
            } else if (operand->getType()->isPointerTy() && spaceOf(*operand) != space::local &&
                       spaceOf(*operand) != space::shared) {
                const ::llvm::Value* object = ::llvm::getUnderlyingObject(operand);
                m_written.insert(isKernelArgument(*object) ||
                                         ::llvm::isa<::llvm::GlobalVariable>(object)
                                     ? object
                                     : instruction.getFunction());
            }
        }
    }

    Origin ofLoad(OperationId operation, const ::llvm::LoadInst& load) const {
        const auto address = m_module.operands(operation);
        const OperationId about = objectOf(address.front());
        const unsigned where =
            m_isUpstream ? load.getPointerAddressSpace() : spaceOf(*load.getPointerOperand());
        if (where == space::generic || where == space::local) {
            return {where == space::local ? Origin::Kind::OwnMemory : Origin::Kind::UnknownPointer,
                    Level::Divergent, about};
        }
        const ::llvm::Value& object = m_module.value(about);
        const auto* argument = ::llvm::dyn_cast<::llvm::Argument>(&object);
        if (!m_isUpstream && load.isVolatile()) {
            return {Origin::Kind::Volatile, Level::Divergent, about};
        }
        if (m_isUpstream || where == space::constant ||
            load.hasMetadata(::llvm::LLVMContext::MD_invariant_load) ||
            (argument != nullptr && argument->onlyReadsMemory() &&
             (argument->hasNoAliasAttr() || argument->hasByValAttr()))) {
            return {Origin::Kind::ReadOnly, Level::Uniform, about, address};
        }
        if (where == space::shared) {
            return {Origin::Kind::Workgroup, readAtOnce, about, address};
        }
        const bool isKnown =
            isKernelArgument(object) || ::llvm::isa<::llvm::GlobalVariable>(object);
        return !isKnown || m_written.contains(&object) || m_written.contains(load.getFunction())
                   ? Origin{Origin::Kind::Writable, readAtOnce, about, address}
                   : Origin{Origin::Kind::Unwritten, divergentOnPaper, about, address};
    }

    Origin ofCall(OperationId operation, const ::llvm::CallBase& call) const {
        const ::llvm::StringRef name = intrinsicName(call);
        const auto operands = m_module.operands(operation);
        if (startsWithAny(name, {"workitem.id.", "tid.", "laneid", "lanemask.", "mbcnt."})) {
            return {Origin::Kind::BuiltIn, Level::Divergent, operation};
        }
        if (name.empty() || (m_isUpstream && !m_isAmd)) {
            return {Origin::Kind::UnknownCall, Level::Divergent,
                    operands.empty() ? operation : operands.back()};
        }
        if (startsWithAny(name, {"workgroup.id.", "ctaid.", "nctaid.", "ntid.", "warpsize",
                                 "dispatch.", "implicitarg.", "kernarg."})) {
            return {Origin::Kind::BuiltIn, Level::Uniform, operation};
        }
        if (startsWithAny(name, {"readfirstlane", "readlane", "ballot", "icmp", "fcmp", "vote.",
                                 "redux.", "warpid", "wave.id", "wave.reduce"})) {
            return m_isUpstream ? Origin() : Origin{Origin::Kind::Collective, Level::Subgroup};
        }
        if (name.starts_with("barrier") && isBarrier(call)) {
            return {Origin::Kind::Collective, Level::Uniform};
        }
        const bool isPerLane =
            call.isConvergent() || name.contains("atomic") ||
            startsWithAny(name, {"interp.", "ps.live", "live.mask", "lds.", "inverse.ballot"});
        if (isPerLane || (!m_isUpstream && !call.doesNotAccessMemory())) {
            return {Origin::Kind::OwnResult, Level::Divergent};
        }
        return {.operands = operands};
    }

    const Module& m_module;
    const ::llvm::Module& m_code;
    bool m_isUpstream;
    bool m_isAmd;
    /// The functions that may wait at a barrier.
    ::llvm::DenseSet<const ::llvm::Function*> m_waiting;
    /// Those that may write to any memory.
    ::llvm::DenseSet<const ::llvm::Function*> m_storing;
    /// The arguments and globals that are written, and the functions that may write anywhere.
    ::llvm::DenseSet<const ::llvm::Value*> m_written;
};

} // namespace

bool Module::isForGpu() const {
    const ::llvm::Triple triple(m_module->getTargetTriple());
    return triple.isAMDGCN() || triple.isNVPTX();
}

std::unique_ptr<ExecutionModel> Module::makeExecutionModel(bool upstream) const {
    return std::make_unique<KernelModel>(*this, *m_module, upstream);
}

} // namespace fixscope::llvm_ir
