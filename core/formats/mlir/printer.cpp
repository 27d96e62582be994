// The names and lines of an MLIR module. The names of values are read back from the file.

#include "core/formats/mlir/module.h"
#include "core/formats/mlir/spelling.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::mlir {
namespace {

constexpr std::size_t briefOperands = 4;
constexpr std::size_t briefLiteral = 20;
constexpr std::size_t fullLiteral = 80;

/// Empty where the text names no results, as for the operation that an island wraps.
std::vector<ResultGroup> resultGroups(const Module& module, OperationId operation) {
    const Details& details = module.details[operation];
    if (module.operations[operation].kind != OperationKind::Parameter) {
        return mlir::resultGroups(module.file, details.offset, details.results.size());
    }
    const Lexeme name = Lexer(module.file, details.offset).next();
    return name.kind == Lexeme::Kind::Value ? std::vector<ResultGroup>{{name.text}}
                                            : std::vector<ResultGroup>();
}

std::string withoutDialect(std::string_view name) {
    return oneLine(
        name.substr(name.starts_with("tf") || name.starts_with("func.") ? name.find('.') + 1 : 0));
}

std::uint32_t regionNumber(const Module& module, FunctionId function) {
    const OperationId owner = module.functions[function].owner;
    return owner ? function.value - module.details[owner].regions.first : 0;
}

std::string regionRole(const Module& module, FunctionId region) {
    const OperationId owner = module.functions[region].owner;
    const std::uint32_t number = regionNumber(module, region);
    if (module.details[owner].regions.size() == 1) {
        return module.meaning(owner).role == Role::Graph ? "graph" : "body";
    }
    if ((module.meaning(owner).role == Role::WhileRegion ||
         module.mnemonic(owner).ends_with("hlo.while")) &&
        number < 2) {
        return number == 0 ? "cond" : "body";
    }
    if (module.mnemonic(owner) == "tf.IfRegion" && number < 2) {
        return number == 0 ? "then" : "else";
    }
    return fmt::format("region{}", number);
}

std::string operationName(const Module& module, OperationId operation) {
    if (const auto groups = resultGroups(module, operation); !groups.empty()) {
        return std::string(groups.front().name);
    }
    return withoutDialect(module.mnemonic(operation)) + module.id(operation);
}

class LinePrinter {
public:
    LinePrinter(const Module& module, Verbosity verbosity)
        : m_module(module), m_isBrief(verbosity == Verbosity::Brief) {}

    std::vector<Token> print(OperationId operation) && {
        const FunctionId function = m_module.functionOf(operation);
        if (function && m_module.functions[function].header == operation) {
            add(TokenKind::Name, m_module.name(operation), operation);
            add(TokenKind::Plain, m_module.functions[function].blocks.empty() ? "" : ":");
        } else if (m_module.operations[operation].kind == OperationKind::Parameter) {
            add(TokenKind::Name, m_module.name(operation), operation);
            add(TokenKind::Plain, " = ");
            add(TokenKind::Opcode, "argument");
            add(TokenKind::Faint, m_isBrief ? "" : " : " + m_module.caption(operation));
        } else {
            add(TokenKind::Faint, function ? m_module.id(operation) + ' ' : "");
            addResults(operation);
            if (const OperationId inner = m_module.wrapped(operation)) {
                add(TokenKind::Faint, opcode(operation) + ' ');
                addOperation(inner);
                add(TokenKind::Faint, m_module.inputs(operation).empty() ? "" : " after");
                addOperands(operation);
            } else {
                addOperation(operation);
            }
            addTypes(operation);
        }
        return std::move(m_tokens);
    }

private:
    void add(TokenKind kind, std::string text, OperationId target = {}) {
        if (!text.empty()) {
            m_tokens.push_back({kind, std::move(text), target});
        }
    }

    std::string opcode(OperationId operation) const {
        const std::string name = m_module.mnemonic(operation);
        return m_isBrief ? withoutDialect(name) : name;
    }

    void addResults(OperationId operation) {
        auto groups = resultGroups(m_module, operation);
        groups.resize(std::min(groups.size(), m_isBrief ? 1 : groups.size()));
        for (const ResultGroup& group : groups) {
            add(TokenKind::Name, std::string(group.name), operation);
            add(TokenKind::Faint, group.count == 1 ? "" : fmt::format(":{}", group.count));
            add(TokenKind::Plain, &group == &groups.back() ? " = " : ", ");
        }
    }

    void addOperation(OperationId operation) {
        add(TokenKind::Opcode, opcode(operation));
        addOperands(operation);
        addConstant(operation);
        m_module.forEachAttribute(
            operation, [&](const Attribute& attribute) { addAttribute(operation, attribute); });
    }

    void addOperands(OperationId operation) {
        std::size_t listed = 0;
        for (const ValueId input : m_module.inputs(operation)) {
            add(TokenKind::Plain, listed == 0 ? " " : ", ");
            if (m_isBrief && listed == briefOperands) {
                add(TokenKind::Faint, "…");
                return;
            }
            add(TokenKind::Name, m_module.valueName(input), m_module.values[input].definition);
            ++listed;
        }
    }

    /// A tensor's elements are not copied from the parser, so they are cut from the file.
    void addConstant(OperationId operation) {
        const std::string name = m_module.mnemonic(operation);
        if (name != "tf.Const" && name != "arith.constant") {
            return;
        }
        constexpr std::string_view opening = "dense<";
        std::string_view text = m_module.file;
        text = text.substr(m_module.details[operation].offset, 4 * fullLiteral);
        text = text.substr(0, text.find('\n'));
        if (const std::size_t start = text.find(opening); start != std::string_view::npos) {
            text.remove_prefix(start + opening.size());
            add(TokenKind::Literal, ' ' + oneLine(text.substr(0, text.find('>')), literalLimit()));
        }
    }

    void addAttribute(OperationId operation, const Attribute& attribute) {
        const std::string& name = m_module.strings[attribute.name];
        const std::string& text = m_module.strings[attribute.text];
        const bool isTelling =
            attribute.isSymbol || name == "shared_name" || name == "key" || name == "sym_name";
        if (text.empty() || (m_isBrief && !isTelling)) {
            return;
        }
        add(TokenKind::Faint, m_isBrief ? " " : ' ' + oneLine(name) + '=');
        if (!attribute.isSymbol) {
            add(TokenKind::Literal, oneLine(text, literalLimit()));
            return;
        }
        const FunctionId callee = m_module.resolve(operation, attribute.text);
        add(TokenKind::Name, '@' + oneLine(text),
            callee ? m_module.functions[callee].header : OperationId());
    }

    void addTypes(OperationId operation) {
        if (m_isBrief) {
            return;
        }
        std::string_view separator = " : ";
        for (const ValueId result : m_module.details[operation].results) {
            add(TokenKind::Faint, std::string(std::exchange(separator, ", ")) +
                                      oneLine(m_module.strings[m_module.values[result].type]));
        }
    }

    std::size_t literalLimit() const { return m_isBrief ? briefLiteral : fullLiteral; }

    const Module& m_module;
    bool m_isBrief;
    std::vector<Token> m_tokens;
};

} // namespace

std::string Module::id(OperationId operation) const {
    const FunctionId function = functionOf(operation);
    if (!function) {
        return oneLine(attribute(operation, "sym_name"));
    }
    const auto [header, owner] = std::pair(functions[function].header, functions[function].owner);
    if (operation == header && !owner) {
        return m_functionNames.at(function);
    }
    if (details[operation].name) {
        return fmt::format("#{}", details[operation].number);
    }
    const std::string region = fmt::format("#{}:r{}", details[owner ? owner : header].number,
                                           regionNumber(*this, function));
    return operation == header ? region : fmt::format("{}a{}", region, details[operation].number);
}

std::string Module::name(OperationId operation) const {
    const FunctionId function = functionOf(operation);
    if (!function || functions[function].header != operation) {
        return operationName(*this, operation);
    }
    const OperationId owner = functions[function].owner;
    return owner ? operationName(*this, owner) + '.' + regionRole(*this, function)
                 : '@' + id(operation);
}

std::string Module::valueName(ValueId value) const {
    const OperationId definition = values[value].definition;
    const std::uint32_t offset = position(value);
    if (std::string name = resultName(resultGroups(*this, definition), offset); !name.empty()) {
        return name;
    }
    return details[definition].name ? fmt::format("{}:{}", id(definition), offset) : id(definition);
}

std::string Module::mnemonic(OperationId operation) const {
    if (const NameId name = details[operation].name) {
        return oneLine(names[name]);
    }
    return operations[operation].kind == OperationKind::Parameter ? "argument" : "region";
}

std::vector<Token> Module::tokens(OperationId operation, Verbosity verbosity) const {
    return LinePrinter(*this, verbosity).print(operation);
}

std::vector<Property> Module::properties(OperationId operation) const {
    std::vector<Property> found;
    for (const ValueId result : details[operation].results) {
        found.push_back(
            {details[operation].results.size() == 1 ? "Type" : "Type of " + valueName(result),
             oneLine(strings[values[result].type], 4 * fullLiteral)});
    }
    const OperationId inner = wrapped(operation);
    forEachAttribute(inner ? inner : operation, [&](const Attribute& attribute) {
        if (!strings[attribute.text].empty()) {
            found.push_back({oneLine(strings[attribute.name]),
                             oneLine(strings[attribute.text], 4 * fullLiteral)});
        }
    });
    return found;
}

std::string Module::caption(OperationId operation) const {
    const auto results = details[operation].results;
    const std::string_view type =
        results.empty() ? std::string_view() : strings[values[results.front()].type];
    const bool yieldsNothing = type.empty() || type == "!tf_executor.control";
    return yieldsNothing && operations[operation].kind != OperationKind::Label
               ? "no value"
               : oneLine(type, fullLiteral);
}

} // namespace fixscope::mlir
