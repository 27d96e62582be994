#pragma once

// How a GPU program runs on many invocations at once. It is all that divergence analysis asks of a
// format: where values begin to differ, where control meets again, and what must not differ.

#include "core/ir/program.h"

#include <memory>

namespace fixscope {

/// The widest group of invocations that is sure to agree on a value, or to reach a block together.
/// Neither a subgroup nor a primitive holds the other, but a quad lies within both. The numbers are
/// sets of bits, and a level is below another when it is a subset of it.
enum class Level : std::uint16_t {
    Uniform = 0, ///< A whole draw, or in a stage that has workgroups, a whole workgroup.
    Subgroup = 1,
    Primitive = 2, ///< In a tessellation control shader, a patch.
    Quad = 3,      ///< The four invocations that a derivative is taken over.
    Divergent = 7,
};

constexpr Level operator|(Level left, Level right) {
    return static_cast<Level>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}
constexpr bool isWithin(Level level, Level bound) {
    return (level | bound) == bound;
}

/// The level that the specification promises, and the one that devices give in practice: with
/// maximal reconvergence, and with no writes to memory but the program's own.
struct Uniformity {
    constexpr Uniformity(Level both = Level::Uniform) : promised(both), actual(both) {} // NOLINT
    constexpr Uniformity(Level promised, Level actual) : promised(promised), actual(actual) {}

    Level promised;
    Level actual;

    bool operator==(const Uniformity&) const = default;
};

constexpr Uniformity divergentOnPaper{Level::Divergent, Level::Uniform};
/// Memory may change at any time, but in practice a subgroup reads one address all at once.
constexpr Uniformity readAtOnce{Level::Divergent, Level::Subgroup};

/// What an instruction's result is, apart from the flow around it: the join of `level` and its
/// `operands`. If there is a `ceiling`, an operand that is not uniform counts as that.
struct Origin {
    enum class Kind : std::uint8_t {
        Computed,
        Collective, ///< The result depends on which invocations run the instruction together.
        Atomic,
        OwnResult,
        UnknownInstruction,
        UnknownCall,
        // The rest read the variable `about`.
        BuiltIn,
        Input,
        FlatInput,
        ReadOnly,
        AssumedShared,
        Writable,
        Volatile,
        Unwritten, ///< Writable, but nothing in the module writes to it.
        Workgroup, ///< Writable, but barriers may keep every write away from this read.
        OwnMemory,
        Escaped,
        UnknownPointer,
    };

    Kind kind = Kind::Computed;
    Uniformity level = {};
    OperationId about = {};
    std::span<const OperationId> operands = {};
    Level ceiling = Level::Divergent;
};

/// Something that is undefined unless control, or else each of `operands`, is within `bound`.
struct Requirement {
    enum class Kind : std::uint8_t {
        None,
        Derivative,
        Sample,
        Barrier,
        MeshOutput,
        GroupOperation,
        CooperativeMatrix,
        Operand,
        PushConstantIndex,
        DescriptorIndex,
        MisplacedNonUniform, ///< A descriptor index is marked, but what is accessed is not.
    };

    Kind kind = Kind::None;
    Uniformity bound = {};
    std::vector<OperationId> operands = {};
    /// Where a specification says so.
    std::string_view source = {};

    explicit operator bool() const { return kind != Kind::None; }
};

/// An operation on a buffer, an image or workgroup memory.
struct MemoryAccess {
    enum class Kind : std::uint8_t { None, Load, Store, Atomic, Sample };
    enum class Space : std::uint8_t { Buffer, Image, Shared };

    Kind kind = Kind::None;
    Space space = Space::Buffer;
    /// The operands that say where.
    std::span<const OperationId> address = {};

    explicit operator bool() const { return kind != Kind::None; }
};

/// The members that lead into a composite value, the outermost first.
using MemberPath = std::vector<std::uint32_t>;

class ExecutionModel {
public:
    enum class Ending : std::uint8_t { Jump, Branch, Return, Kill, Unreachable, Unknown };
    /// A set of workgroup variables. Several may share a bit.
    using SharedVariables = std::uint64_t;

    ExecutionModel() = default;
    ExecutionModel(const ExecutionModel&) = delete;
    ExecutionModel& operator=(const ExecutionModel&) = delete;
    virtual ~ExecutionModel() = default;

    /// The rules are those of SPIRV-Tools' linter, which go by control dependence alone.
    bool followsLinter = false;
    /// Control reconverges where Block::merge says. Otherwise it does so as soon as it can.
    bool isStructured = false;
    /// Whether invocations that a callee parted are together again after the call.
    bool callsReconverge = true;
    /// Control that is within this level is promised to reconverge at a merge block.
    Level promised = Level::Uniform;

    /// The source meant invocations that it ends to go on as helpers, as HLSL's `discard` does.
    bool killsStandForDemotion = false;

    virtual Origin origin(OperationId operation) = 0;
    /// Whether all invocations get the same argument from outside the module.
    virtual bool isUniformArgument(OperationId parameter) const = 0;
    /// The operand that a member of a value is copied from, if any. `path` then leads into that.
    virtual OperationId memberSource(OperationId /*value*/, MemberPath& /*path*/) const {
        return {};
    }
    /// Whether each component of a vector depends only on the same one of its vector operands.
    virtual bool isComponentwise(OperationId /*value*/) const { return false; }
    virtual bool isVector(OperationId /*value*/) const { return false; }
    /// Whether a member is uniform although the whole value may not be.
    virtual bool isUniformMember(OperationId /*value*/, const MemberPath& /*path*/) const {
        return false;
    }
    /// Whether a value may be taken to equal any other that a phi chooses from.
    virtual bool isUndefined(OperationId /*value*/) const { return false; }
    /// Whether an invocation may be in another subgroup after the operation.
    virtual bool repacks(OperationId /*operation*/) const { return false; }

    virtual Requirement controlRequirement(OperationId operation) const = 0;
    virtual Requirement operandRequirement(OperationId /*operation*/) const { return {}; }

    virtual Ending ending(BlockId block) const = 0;
    /// None unless the block is declared to be a loop's header.
    virtual BlockId continueTarget(BlockId /*header*/) const { return {}; }
    /// Whether an annotation has no value for the rules at hand to look at.
    virtual bool isMarker(OperationId /*annotation*/) const { return true; }

    /// Whether the whole workgroup waits at the operation, and then sees what the others wrote.
    virtual bool isWorkgroupBarrier(OperationId /*operation*/) const { return false; }
    /// The workgroup variables that a value may point into.
    virtual SharedVariables sharedVariablesAt(OperationId /*pointer*/) const { return 0; }

    virtual MemoryAccess memoryAccess(OperationId operation) const = 0;
    /// How many 32-bit registers a result takes. An address or a handle that a compiler can work
    /// out takes none.
    virtual std::uint64_t scalarsOf(OperationId value) const = 0;
    /// The same for a type that Storage names.
    virtual std::uint64_t scalarsOfType(OperationId /*type*/) const { return 0; }
    /// A few words on how the program is launched: "compute, 8 × 8".
    virtual std::string launch() const = 0;

    /// What the source calls the texture or the member that an operation accesses.
    virtual std::string accessedName(OperationId operation) const = 0;
    /// What the source calls `about`, or the member of it that the operation reads or writes.
    /// Empty for a temporary.
    virtual std::string nameInSource(OperationId operation, OperationId about) const = 0;
};

/// Implemented by the Programs that may be GPU programs.
class Parallel {
public:
    virtual bool isForGpu() const { return true; }
    /// With `upstream`, the model has the blind spots of the format's own compiler.
    virtual std::unique_ptr<ExecutionModel> makeExecutionModel(bool upstream) const = 0;

protected:
    ~Parallel() = default;
};

} // namespace fixscope
