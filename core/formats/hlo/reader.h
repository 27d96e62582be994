#pragma once

// The grammar, where [ ] is optional and { } repeats:
//
//     module       ["HloModule" name attributes] tables {computation}
//     computation  ["ENTRY"] name [signature] "{" {instruction} "}" attributes
//     instruction  ["ROOT"] name "=" expression attributes
//     expression   [shape] opcode "(" operands, a literal or a parameter's number ")"
//     operand      [shape] name | expression
//     attributes   {"," key "=" value}
//
// A fragment has no header. It may begin with bare instructions, and may name what it leaves out.
//
// Line breaks mean nothing. As in XLA, a name must be defined before it is used.

#include "core/formats/hlo/module.h"
#include "core/formats/hlo/scanner.h"

#include <deque>

namespace fixscope::hlo {

class Reader {
public:
    explicit Reader(Module& module) : m_module(module), m_scanner(module.fileText()) {}

    /// Fills the module from its text. Throws InputError.
    void read();
    /// Whether `name = shape opcode(` comes next, as it does in lines cut out of a computation.
    static bool beginsInstruction(Scanner ahead);

private:
    /// An instruction whose operands or attributes are still being read.
    struct Unfinished {
        Instruction instruction;
        Opcode opcode = Opcode::Unknown;
        /// Where its operands start in m_operands.
        std::size_t firstOperand = 0;
        bool hasNumber = false;
    };
    /// A computation that is met inside another. It is built once that one is complete, so that
    /// the operations of each are consecutive.
    struct Deferred {
        /// The brace of one that is written in place of a name, or else null.
        const char* brace = nullptr;
        /// For `call-start` and its like: that instruction, and the call that it is short for.
        OperationId start = {};
        Unfinished wrapped = {};
    };

    // Modules and computations, in reader.cpp.
    void readHeader();
    void readComputation();
    void buildDeferred();
    void readBody(Slice name, const char* start);
    /// Reads up to a closing brace or, if they are bare, the end. Says whether one was the ROOT.
    bool readInstructions(const char* start);
    void buildWrapper(const Deferred& deferred);
    void beginComputation(Slice name, std::uint32_t offset);
    void endComputation(OperationId root);
    FunctionId defer(const Deferred& deferred);
    void chooseEntry();
    Slice sliceOf(std::string_view text) const;
    /// `stem`, `stem.1`, `stem.2` and so on, counted over the whole module.
    Slice freshName(const std::string& stem);

    // What a fragment leaves out, in fragment_reader.cpp.
    void readBareInstructions();
    bool mayBeLeftOut(std::string_view name, bool isComputation) const;
    OperationId standInFor(std::string_view name, const char* shape);
    void makeOpaqueIfIncomplete(Unfinished& unfinished);
    void noteWhatIsLeftOut();

    // Instructions, in instruction_reader.cpp.
    OperationId readInstruction(std::string_view name, const char* start);
    Unfinished beginExpression();
    void readOperands(Unfinished& outermost);
    void readAttributes(Unfinished& unfinished);
    void readAttribute(Unfinished& unfinished, std::string_view key);
    void readCallees();
    void readCallee(std::size_t slot);
    void adoptNamedComputations(std::string_view value);
    OperationId finish(Unfinished& unfinished);
    void checkCounts(OperationId operation, const Unfinished& unfinished);
    void beginAsyncCall(OperationId start);
    void continueAsyncCall(OperationId stage);
    void noteUnknown(OperationId operation);
    OperationId append(const Instruction& instruction, Opcode opcode, std::size_t firstOperand);

    Module& m_module;
    Scanner m_scanner;
    TextTable<FunctionId> m_computationNames;
    TextTable<OperationId> m_instructionNames;
    TextTable<OperationId> m_unknownOpcodes;
    std::map<std::string, std::uint32_t> m_stemUses;
    std::deque<Deferred> m_deferred;
    std::vector<OperationId> m_parameters;
    std::vector<OperationId> m_operands;
    std::vector<FunctionId> m_callees;
    FunctionId m_entry;
    FunctionId m_lastNamed;
    std::string_view m_entryLayout;
    bool m_hasHeader = false;
    bool m_isBare = false;
    /// The instruction that is being read names a computation that is left out.
    bool m_lacksCallee = false;
    /// The names that a fragment uses and does not define.
    std::vector<std::string_view> m_leftOut;
    /// With several partitions, a channel joins copies of this same program.
    bool m_isPartitioned = false;
    /// A copy-start earlier in this computation is a cross-program prefetch.
    bool m_prefetchesAcrossRuns = false;
};

} // namespace fixscope::hlo
