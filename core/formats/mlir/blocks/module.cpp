#include "core/formats/mlir/blocks/module.h"

#include "core/formats/mlir/category.h"
#include "core/formats/mlir/spelling.h"
#include "core/support/place.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <unordered_map>
#include <unordered_set>

namespace fixscope::mlir::blocks {
namespace {

constexpr std::size_t briefInputs = 6;

} // namespace

void Module::finish() {
    m_lineStarts = findLineStarts(file);
    std::ranges::transform(names, std::back_inserter(m_categories), categoryOf);
    spellResults();
    // Functions and what stands outside them share one scope.
    std::vector<OperationId> global;
    std::vector<std::vector<OperationId>> local(functions.size());
    for (const OperationId operation : operations.ids()) {
        const FunctionId function = functionOf(operation);
        (function && rows[operation].form != Row::Form::Header ? local[function.value] : global)
            .push_back(operation);
    }
    makeIds(global);
    for (const auto& scope : local) {
        makeIds(scope);
    }
    linkPredecessors();
}

/// The results of one operation are consecutive rows with the same offset.
void Module::spellResults() {
    const auto isResult = [&](OperationId row) {
        return operations[row].hasResult &&
               (rows[row].form == Row::Form::Operation || rows[row].form == Row::Form::Result);
    };
    for (OperationId first(0); first.value < rows.size();) {
        IndexRange<OperationId> results{first.value, first.value + 1};
        while (results.last < rows.size() &&
               rows[OperationId(results.last)].form == Row::Form::Result &&
               rows[OperationId(results.last)].offset == rows[first].offset) {
            ++results.last;
        }
        const auto groups = isResult(first) ? resultGroups(file, rows[first].offset, results.size())
                                            : std::vector<ResultGroup>();
        for (const OperationId result : results) {
            if (isResult(result)) {
                rows[result].spelling = groups.empty()
                                            ? fmt::format("%unnamed{}", line(result))
                                            : resultName(groups, result.value - first.value);
            }
        }
        first = OperationId(results.last);
    }
}

/// Regions side by side may use the same name, so later ones are numbered: `%x.2`.
void Module::makeIds(std::span<const OperationId> scope) {
    std::unordered_set<std::string> taken;
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const OperationId operation : scope) {
        taken.insert(rows[operation].spelling);
    }
    for (const OperationId operation : scope) {
        Row& row = rows[operation];
        row.id = row.spelling;
        if (std::size_t& count = uses[row.spelling]; count++ != 0 && !row.id.empty()) {
            for (--count; !taken.insert(row.id).second;) {
                row.id = fmt::format("{}.{}", row.spelling, ++count);
            }
        }
        row.id = oneLine(row.id);
    }
}

std::string Module::name(OperationId operation) const {
    return (rows[operation].form == Row::Form::Header ? "@" : "") + id(operation);
}

std::string Module::mnemonic(OperationId operation) const {
    const Operation& row = operations[operation];
    if (row.kind == OperationKind::Phi) {
        return "phi";
    }
    switch (rows[operation].form) {
    case Row::Form::Label:
        return "label";
    case Row::Form::Argument:
        return row.block ? "argument" : "parameter";
    default:
        return oneLine(names[row.opcode]);
    }
}

std::vector<Token> Module::tokens(OperationId operation, Verbosity verbosity) const {
    const Row& row = rows[operation];
    const OperationKind kind = operations[operation].kind;
    std::vector<Token> line;
    if (row.form == Row::Form::Header || row.form == Row::Form::Label) {
        return {{TokenKind::Name, name(operation), operation},
                {TokenKind::Plain, kind == OperationKind::Label ? ":" : ""}};
    }
    if (operations[operation].hasResult) {
        line = {{TokenKind::Name, name(operation), operation}, {TokenKind::Plain, " = "}};
    }
    if (row.form == Row::Form::Operation ||
        (row.form == Row::Form::Result && kind != OperationKind::Phi)) {
        // Another operation may follow on the same line.
        std::string_view text = std::string_view(file).substr(row.offset);
        if (const OperationId next(operation.value + 1); next.value < rows.size() &&
                                                         rows[next].form == Row::Form::Operation &&
                                                         rows[next].offset > row.offset) {
            const auto groups = resultGroups(file, rows[next].offset, 1);
            text = text.substr(0, (groups.empty() ? rows[next].offset
                                                  : static_cast<std::size_t>(
                                                        groups.front().name.data() - file.data())) -
                                      row.offset);
        }
        addWritten(line, text, verbosity, [&](const Lexeme& written) {
            for (const OperationId target : row.mentions) {
                if (rows[target].spelling ==
                    written.text.substr(written.kind == Lexeme::Kind::Symbol ? 1 : 0)) {
                    return Token{TokenKind::Name, name(target), target};
                }
            }
            return Token{TokenKind::Name, oneLine(written.text)};
        });
        return line;
    }
    line.push_back({TokenKind::Opcode, kind == OperationKind::Phi ? "φ" : mnemonic(operation)});
    for (std::size_t count = 0; const OperationId input : operands(operation)) {
        const bool isLabel = operations[input].kind == OperationKind::Label;
        line.push_back(
            {TokenKind::Plain, count == 0 || (isLabel && kind == OperationKind::Phi) ? " " : ", "});
        if (verbosity == Verbosity::Brief && count == 2 * briefInputs) {
            line.push_back({TokenKind::Faint, "…"});
            break;
        }
        line.push_back({isLabel ? TokenKind::Faint : TokenKind::Name, name(input), input});
        ++count;
    }
    if (verbosity == Verbosity::Full && !row.type.empty()) {
        line.push_back({TokenKind::Faint, " : " + row.type});
    }
    return line;
}

std::uint32_t Module::line(OperationId operation) const {
    return static_cast<std::uint32_t>(
        std::ranges::upper_bound(m_lineStarts, rows[operation].offset) - m_lineStarts.begin());
}

bool Module::isImplicit(OperationId operation) const {
    return rows[operation].form == Row::Form::Implicit && !operations[operation].hasResult;
}

std::vector<Property> Module::properties(OperationId operation) const {
    std::vector<Property> found;
    if (!rows[operation].type.empty()) {
        found.push_back({"Type", rows[operation].type});
    }
    if (rows[operation].form == Row::Form::Operation) {
        found.push_back({"As written", text(operation, Verbosity::Full)});
    }
    if (operations[operation].kind == OperationKind::Opaque &&
        rows[operation].form == Row::Form::Operation) {
        found.push_back({"Meaning", "not known, so it may do anything"});
    }
    return found;
}

std::vector<FunctionId> Module::callees(OperationId operation) const {
    std::vector<FunctionId> found;
    for (const OperationId target : rows[operation].mentions) {
        if (rows[target].form == Row::Form::Header &&
            rows[operation].form == Row::Form::Operation) {
            found.push_back(functionOf(target));
        }
    }
    return found;
}

Category Module::category(OperationId operation) const {
    return rows[operation].form == Row::Form::Operation ? m_categories[operations[operation].opcode]
                                                        : Category::Other;
}

Storage::Role Module::role(OperationId operation) const {
    const Operation& row = operations[operation];
    return row.kind == OperationKind::Terminator && blocks[row.block].successors.empty() &&
                   rows[operation].isReturn
               ? Role::Return
               : Role::None;
}

} // namespace fixscope::mlir::blocks
