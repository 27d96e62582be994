#pragma once

#include "core/ir/arithmetic.h"
#include "core/ir/described.h"
#include "core/ir/execution_model.h"
#include "core/ir/folder.h"
#include "core/ir/source_names.h"

#include <llvm/ADT/DenseMap.h>
#include <memory>
#include <mutex>

namespace llvm {
class BasicBlock;
class Constant;
class DIFile;
class Function;
class Instruction;
class LLVMContext;
class Module;
class Type;
class Value;
} // namespace llvm

/// Not fixscope::llvm, inside which `llvm::` would no longer mean LLVM.
namespace fixscope::llvm_ir {

/// An LLVM module as a Program. The structure is copied; names, types and constants stay in LLVM's
/// objects, which are asked when they are needed.
///
/// Globals come first, then each function, and last the constants that instructions use.
class Module final : public Program,
                     public Foldable,
                     public Arithmetic,
                     public Described,
                     public SourceNames,
                     public Parallel {
public:
    /// `text` is what the module was parsed from, or empty for bitcode.
    Module(std::unique_ptr<::llvm::LLVMContext> context, std::unique_ptr<::llvm::Module> module,
           std::string text);
    ~Module() override;

    /// The text is a fragment that lacks some types, so no address can be computed.
    bool hasInventedTypes = false;

    ::llvm::Value& value(OperationId operation) const { return *m_values[operation]; }
    /// The operation that stands for one of an instruction's operands. None for metadata.
    OperationId operationOf(const ::llvm::Value& value) const {
        return m_operations.lookup(&value);
    }
    /// Making a constant changes LLVM's context, which threads share. Hold this to make or print
    /// one.
    std::unique_lock<std::recursive_mutex> lock() const { return std::unique_lock(m_mutex); }
    std::string constantText(const ::llvm::Constant& constant, std::size_t limit) const;

    static constexpr FormatInfo formatInfo{"llvm", "LLVM IR", ";"};
    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override;
    std::string name(OperationId operation) const override;
    std::string mnemonic(OperationId operation) const override;
    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override;
    std::string edgeLabel(EdgeId edge) const override;
    std::uint32_t line(OperationId operation) const override;
    bool isImplicit(OperationId operation) const override {
        return operation.value >= m_firstConstant;
    }
    SourcePosition source(OperationId operation) const override;
    std::vector<std::string> sourceFiles() const override;
    std::string_view sourceText(std::string_view file) const override;
    std::vector<FunctionId> callees(OperationId operation) const override;
    std::string caption(OperationId operation) const override;
    std::unique_ptr<Folder> makeFolder(bool upstream) const override;
    bool isForGpu() const override;
    std::unique_ptr<ExecutionModel> makeExecutionModel(bool upstream) const override;
    IntegerOperation integerOperation(OperationId operation) const override;
    bool isComputation(OperationId operation) const override;
    std::vector<Property> properties(OperationId operation) const override;
    std::vector<StackFrame> sourceStack(OperationId operation) const override;
    std::optional<Mention> mention(OperationId operation) const override;

private:
    /// What only a person needs, and so is worked out when it is first asked for.
    struct Spelling {
        /// Bitcode has no lines, so for it this is empty.
        Table<OperationId, std::uint32_t> lines;
        /// The number by which the text refers to each value that has no name.
        Table<OperationId, std::uint32_t> numbers;
        /// The source variable that a value holds or, for an alloca, is the address of.
        ::llvm::DenseMap<std::uint32_t, std::string_view> variables;
        std::vector<std::pair<std::string, const ::llvm::DIFile*>> files;
        ::llvm::DenseMap<const ::llvm::DIFile*, std::size_t> fileNumbers;
        /// The cases that lead along each edge out of a switch.
        ::llvm::DenseMap<std::uint32_t, std::string> cases;
    };

    OperationId add(::llvm::Value& value, OperationKind kind, BlockId block = {});
    void addFunction(::llvm::Function& function);
    void addOperands(::llvm::Instruction& instruction);
    void addEdges(BlockId block);
    const Spelling& spelling() const;
    void numberValues() const;
    void findLines() const;
    void readDebugInfo() const;
    void labelCases() const;

    std::unique_ptr<::llvm::LLVMContext> m_context;
    std::unique_ptr<::llvm::Module> m_module;
    std::string m_text;
    Table<OperationId, ::llvm::Value*> m_values;
    ::llvm::DenseMap<const ::llvm::Value*, OperationId> m_operations;
    std::uint32_t m_firstConstant = 0;
    /// For each block, the last one that got an edge to it.
    Table<BlockId, BlockId> m_lastSource;

    mutable std::recursive_mutex m_mutex;
    mutable std::once_flag m_isSpelled;
    mutable Spelling m_spelling;
};

std::string typeText(const ::llvm::Type& type);
/// Whether it calls an intrinsic that is as good as an instruction, such as llvm.smax.
bool isArithmeticCall(const ::llvm::Value& value);

} // namespace fixscope::llvm_ir
