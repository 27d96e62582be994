// What the file calls things and where they stand in it, and in the source. LLVM's parser keeps
// neither lines nor the numbers of unnamed values, so those are found again in the text.

#include "core/formats/llvm/plugin/module.h"
#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace fixscope::llvm_ir {
namespace {

constexpr std::size_t longestCaseLabel = 24;
constexpr std::size_t longestLiteral = 40;

/// A line of the text, as far as it tells what stands on it.
struct Line {
    /// The value or label that it defines, without the `%`.
    ::llvm::StringRef name;
    /// Its first keyword: "define", an opcode, or ":" for a label and "@" for a global.
    ::llvm::StringRef keyword;

    explicit Line(::llvm::StringRef text) {
        text = text.ltrim();
        const bool isLocal = text.consume_front("%");
        const auto wordEnd = [&] {
            return text.starts_with("\"") ? text.find('"', 1) + 1 : text.find_first_of(" \t\r=:;");
        };
        name = text.take_front(wordEnd());
        text = text.drop_front(name.size()).ltrim();
        if (name.starts_with("@") || text.starts_with(":")) {
            keyword = name.starts_with("@") ? "@" : ":";
            return;
        }
        keyword = isLocal ? "" : std::exchange(name, "");
        if ((isLocal && text.consume_front("=")) || keyword.ends_with("tail")) {
            do {
                text = text.ltrim();
                keyword = text.take_front(wordEnd());
                text = text.drop_front(keyword.size());
            } while (keyword.ends_with("tail"));
        }
        // The parser turns these calls into records, which are no instructions.
        if (keyword == "call" && text.contains("@llvm.dbg.")) {
            keyword = "";
        }
    }
};

std::string quotedIfOdd(::llvm::StringRef name) {
    const bool isPlain = !::llvm::isDigit(name.front()) && ::llvm::all_of(name, [](char byte) {
        return ::llvm::isAlnum(byte) || ::llvm::StringRef("._-$").contains(byte);
    });
    return isPlain ? name.str() : '"' + oneLine(name) + '"';
}

} // namespace

const Module::Spelling& Module::spelling() const {
    std::call_once(m_isSpelled, [this] {
        const auto held = lock();
        numberValues();
        findLines();
        readDebugInfo();
        labelCases();
    });
    return m_spelling;
}

void Module::numberValues() const {
    m_spelling.numbers = Table<OperationId, std::uint32_t>(m_firstConstant);
    std::uint32_t nextGlobal = 0;
    std::uint32_t nextLocal = 0;
    for (const OperationId operation : m_spelling.numbers.ids()) {
        const bool isGlobal = ::llvm::isa<::llvm::GlobalValue>(value(operation));
        nextLocal = isGlobal ? 0 : nextLocal;
        if (operations[operation].hasResult && !value(operation).hasName()) {
            m_spelling.numbers[operation] = (isGlobal ? nextGlobal : nextLocal)++;
        }
    }
}

/// Each operation takes the next line that starts as it would. One that finds none before its
/// function ends, because it shares a line, takes that of the operation before it.
void Module::findLines() const {
    if (m_text.empty()) {
        return;
    }
    ::llvm::SmallVector<::llvm::StringRef> texts;
    ::llvm::StringRef(m_text).split(texts, '\n');
    const std::vector<Line> lines(texts.begin(), texts.end());
    m_spelling.lines = Table<OperationId, std::uint32_t>(operations.size(), 0);
    std::uint32_t next = 0;
    std::size_t end = lines.size();
    const auto find = [&](const auto& matches) {
        const auto found = std::find_if(lines.begin() + next,
                                        lines.begin() + static_cast<std::ptrdiff_t>(end), matches);
        return static_cast<std::uint32_t>(found - lines.begin());
    };
    const auto startsFunction = [](const Line& line) {
        return line.keyword == "define" || line.keyword == "declare";
    };
    const auto place = [&](OperationId operation, std::uint32_t found) {
        if (found < end) {
            next = found + 1;
            lines[found].name.getAsInteger(10, m_spelling.numbers[operation]);
        } else {
            end = next; // Looking again for each would be quadratic.
        }
        m_spelling.lines[operation] = std::max(next, 1U);
    };
    for (const ::llvm::GlobalVariable& global : m_module->globals()) {
        place(operationOf(global), find([](const Line& line) { return line.keyword == "@"; }));
    }
    next = 0;
    std::uint32_t nextDefinition = 0;
    for (const Function& function : functions) {
        // The parser adds and drops declarations of intrinsics, so a header is known by its name.
        end = lines.size();
        const std::string symbol =
            '@' +
            quotedIfOdd(value(function.header).hasName() ? value(function.header).getName() : "_") +
            '(';
        if (nextDefinition < next || &function == &*functions.begin()) {
            nextDefinition = find([](const Line& line) { return line.keyword == "define"; });
        }
        if (function.blocks.empty()) {
            end = nextDefinition;
            const std::uint32_t found = find([&](const Line& line) {
                return startsFunction(line) &&
                       texts[static_cast<std::size_t>(&line - lines.data())].contains(symbol);
            });
            place(function.header, found);
            continue;
        }
        place(function.header, nextDefinition);
        end = find(startsFunction);
        for (const OperationId operation :
             IndexRange<OperationId>{function.header.value + 1, function.operations.last}) {
            const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&value(operation));
            const BlockId block = operations[operation].block;
            if (!block) {
                m_spelling.lines[operation] = next;
            } else if (instruction != nullptr) {
                const ::llvm::StringRef opcode = instruction->getOpcodeName();
                place(operation, find([&](const Line& line) { return line.keyword == opcode; }));
            } else {
                // A block need not have a label, so look no further than its first instruction.
                const ::llvm::StringRef first =
                    ::llvm::cast<::llvm::BasicBlock>(value(operation)).front().getOpcodeName();
                const std::uint32_t found = find(
                    [&](const Line& line) { return line.keyword == ":" || line.keyword == first; });
                m_spelling.lines[operation] = next;
                if (found < end && lines[found].keyword == ":") {
                    place(operation, found);
                }
            }
        }
    }
}

void Module::readDebugInfo() const {
    for (const OperationId operation : m_spelling.numbers.ids()) {
        const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&value(operation));
        if (instruction == nullptr) {
            continue;
        }
        for (const ::llvm::DbgVariableRecord& record :
             ::llvm::filterDbgVars(instruction->getDbgRecordRange())) {
            const ::llvm::Value* held =
                record.getNumVariableLocationOps() == 1 && !record.isKillLocation()
                    ? record.getVariableLocationOp(0)
                    : nullptr;
            if (::llvm::isa_and_nonnull<::llvm::Instruction, ::llvm::Argument>(held)) {
                m_spelling.variables.try_emplace(operationOf(*held).value,
                                                 record.getVariable()->getName());
            }
        }
        const ::llvm::DILocation* location = instruction->getDebugLoc();
        const ::llvm::DIFile* file = location == nullptr ? nullptr : location->getFile();
        if (file != nullptr &&
            m_spelling.fileNumbers.try_emplace(file, m_spelling.files.size()).second) {
            const bool isWhole =
                file->getFilename().starts_with("/") || file->getDirectory().empty();
            m_spelling.files.emplace_back(
                ((isWhole ? "" : file->getDirectory().str() + '/') + file->getFilename()).str(),
                file);
        }
    }
}

void Module::labelCases() const {
    for (const BlockId block : blocks.ids()) {
        const auto* choice = ::llvm::dyn_cast<::llvm::SwitchInst>(&value(terminator(block)));
        if (choice == nullptr) {
            continue;
        }
        const auto labelOf = [&](const ::llvm::BasicBlock* target) -> std::string& {
            return m_spelling
                .cases[edgeBetween(block, operations[operationOf(*target)].block).value];
        };
        labelOf(choice->getDefaultDest()) = "default";
        for (const auto& arm : choice->cases()) {
            if (std::string& text = labelOf(arm.getCaseSuccessor());
                text.size() <= longestCaseLabel) {
                text += (text.empty() ? "case " : ", ") +
                        constantText(*arm.getCaseValue(), longestCaseLabel);
            }
        }
    }
}

std::string Module::id(OperationId operation) const {
    const ::llvm::Value& named = value(operation);
    if (!operations[operation].hasResult) {
        return {};
    }
    if (isImplicit(operation) && !named.hasName()) {
        const auto* constant = ::llvm::dyn_cast<::llvm::Constant>(&named);
        return constant == nullptr ? "asm" : constantText(*constant, longestLiteral);
    }
    std::string bare = named.hasName() ? quotedIfOdd(named.getName())
                                       : std::to_string(spelling().numbers[operation]);
    if (::llvm::isa<::llvm::Function>(named)) {
        return bare;
    }
    return (::llvm::isa<::llvm::GlobalValue>(named) ? '@' : '%') + bare;
}

std::string Module::name(OperationId operation) const {
    if (::llvm::isa<::llvm::Function>(value(operation))) {
        return '@' + id(operation);
    }
    if (!value(operation).hasName() && !isImplicit(operation)) {
        const std::string_view variable = spelling().variables.lookup(operation.value);
        if (!variable.empty()) {
            return '%' + oneLine(variable) + '.' + id(operation).substr(1);
        }
    }
    return id(operation);
}

std::string Module::edgeLabel(EdgeId edge) const {
    const auto successors = blocks[edges[edge].from].successors;
    const ::llvm::Value& last = value(terminator(edges[edge].from));
    if (successors.size() == 2 && ::llvm::isa<::llvm::BranchInst>(last)) {
        return edge == successors.front() ? "true" : "false";
    }
    if (successors.size() == 2 && ::llvm::isa<::llvm::InvokeInst>(last)) {
        return edge == successors.front() ? "returns" : "unwinds";
    }
    return oneLine(spelling().cases.lookup(edge.value), longestCaseLabel);
}

std::uint32_t Module::line(OperationId operation) const {
    return spelling().lines.empty() ? Program::line(operation) : spelling().lines[operation];
}

SourcePosition Module::source(OperationId operation) const {
    const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&value(operation));
    const ::llvm::DILocation* location =
        instruction == nullptr ? nullptr : instruction->getDebugLoc().get();
    if (location == nullptr || location->getFile() == nullptr) {
        return {};
    }
    return {spelling().files[spelling().fileNumbers.lookup(location->getFile())].first,
            location->getLine(), location->getColumn()};
}

std::vector<std::string> Module::sourceFiles() const {
    std::vector<std::string> paths;
    for (const auto& [path, file] : spelling().files) {
        if (!::llvm::is_contained(paths, path)) {
            paths.push_back(path);
        }
    }
    return paths;
}

std::string_view Module::sourceText(std::string_view wanted) const {
    for (const auto& [path, file] : spelling().files) {
        if (path == wanted && file->getSource()) {
            return *file->getSource();
        }
    }
    return {};
}

} // namespace fixscope::llvm_ir
