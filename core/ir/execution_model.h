#pragma once

// How a GPU program runs on many invocations at once. It is all that divergence analysis asks of a
// format: where values begin to differ, where control meets again, and what must not differ.

#include "core/ir/program.h"

#include <memory>

namespace fixscope {

/// The widest group of invocations that is sure to agree on a value, or to reach a block together.
enum class Level : std::uint32_t {
    Uniform, ///< A whole draw, or in a stage that has workgroups, a whole workgroup.
    Subgroup,
    Quad, ///< The four invocations that a derivative is taken over.
    Divergent,
};

/// What an instruction's result is, apart from the flow around it: the highest of `level` and its
/// `operands`, but no higher than `ceiling`.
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
        Workgroup, ///< Writable, but barriers may keep every write away from this read.
        OwnMemory,
        Escaped,
        UnknownPointer,
    };

    Kind kind = Kind::Computed;
    Level level = Level::Uniform;
    OperationId about = {};
    std::span<const OperationId> operands = {};
    Level ceiling = Level::Divergent;
};

/// Something that is undefined unless control, or else `operand`, is no more divergent than
/// `level`.
struct Requirement {
    enum class Kind : std::uint8_t { None, Derivative, Sample, Barrier, DescriptorIndex };

    Kind kind = Kind::None;
    Level level = Level::Uniform;
    OperationId operand = {};
};

class ExecutionModel {
public:
    enum class Ending : std::uint8_t { Jump, Branch, Return, Kill, Unreachable, Unknown };
    /// A set of workgroup variables. Several may share a bit.
    using SharedVariables = std::uint64_t;

    ExecutionModel() = default;
    ExecutionModel(const ExecutionModel&) = delete;
    ExecutionModel& operator=(const ExecutionModel&) = delete;
    virtual ~ExecutionModel() = default;

    /// Control reconverges where Block::merge says. Otherwise it does so as soon as it can.
    bool isStructured = false;
    /// Whether invocations that a callee parted are together again after the call.
    bool callsReconverge = true;
    /// Control that is no more divergent than this is promised to reconverge at a merge block.
    Level promised = Level::Uniform;

    virtual Origin origin(OperationId operation) = 0;
    virtual Requirement requirement(OperationId operation) = 0;
    virtual Ending ending(BlockId block) const = 0;
    /// None unless the block is declared to be a loop's header.
    virtual BlockId continueTarget(BlockId /*header*/) const { return {}; }
    /// Whether an annotation has no value for the rules at hand to look at.
    virtual bool isMarker(OperationId /*annotation*/) const { return true; }

    /// Whether the whole workgroup waits at the operation, and then sees what the others wrote.
    virtual bool isWorkgroupBarrier(OperationId /*operation*/) const { return false; }
    /// The workgroup variables that a value may point into.
    virtual SharedVariables sharedVariablesAt(OperationId /*pointer*/) const { return 0; }

    /// What the source calls the texture, variable or member that an operation reads or writes,
    /// or else what it calls `about`. Empty for a temporary.
    virtual std::string nameInSource(OperationId operation, OperationId about) const = 0;
};

/// Implemented by the Programs that may be GPU programs.
class Parallel {
public:
    /// With `upstream`, the model has the blind spots of the format's own compiler.
    virtual std::unique_ptr<ExecutionModel> makeExecutionModel(bool upstream) const = 0;

protected:
    ~Parallel() = default;
};

} // namespace fixscope
