#include "core/formats/spirv/names.h"

#include "core/formats/spirv/sources.h"
#include "core/support/text.h"
#include "core/support/text_table.h"

#include <fmt/format.h>

namespace fixscope::spirv {
namespace {

constexpr std::size_t longestName = 120;
constexpr std::size_t longestLiteral = 24;

} // namespace

Names::Names(const Module& module)
    : m_module(module), m_constants(module, false), m_names(module.operations.size()) {
    collect();
    markShared();
}

void Names::offer(Word id, std::string_view text) {
    const OperationId named = m_module.definition(id);
    // A name of digits alone would pass for another result's id.
    if (named && m_names[named].text.empty() &&
        text.find_first_not_of("0123456789") != std::string_view::npos) {
        // glslang appends the parameter types to a function's name: `blur(vf2;f1;`.
        const bool isFunction = m_module.opcode(named) == spv::OpFunction;
        m_names[named].text = isFunction ? text.substr(0, text.find('(')) : text;
    }
}

void Names::collectDebugNames() {
    for (const OperationId operation : m_module.operations.ids()) {
        if (m_module.operations[operation].kind != OperationKind::Annotation &&
            !m_module.globals().contains(operation)) {
            continue;
        }
        const DebugBinding binding = debugBinding(m_module, operation);
        if (binding.value && m_module.operations[binding.value].kind != OperationKind::Constant) {
            offer(m_module.instruction(binding.value).result, binding.name);
        }
    }
}

void Names::collect() {
    for (Word id = m_module.spelling().firstNamedId;
         const std::string& typed : m_module.spelling().ids) {
        offer(id++, typed);
    }
    for (const OperationId operation : m_module.globals()) {
        const Words arguments = m_module.instruction(operation).arguments;
        if (m_module.opcode(operation) == spv::OpName) {
            offer(arguments[0], stringIn(arguments.subspan(1)));
        } else if (m_module.opcode(operation) == spv::OpMemberName) {
            m_members[{arguments[0], arguments[1]}] = stringIn(arguments.subspan(2));
        }
    }
    collectDebugNames();
    const Vocabulary& builtIns = *Vocabulary::named("BuiltIn");
    for (const OperationId operation : m_module.globals()) {
        const Instruction instruction = m_module.instruction(operation);
        const Words arguments = instruction.arguments;
        if (instruction.opcode == spv::OpEntryPoint) {
            offer(arguments[1], stringIn(arguments.subspan(2)));
        } else if (instruction.opcode == spv::OpDecorate &&
                   arguments[1] == spv::DecorationBuiltIn) {
            const Term* builtIn = builtIns.find(arguments[2]);
            offer(arguments[0], builtIn == nullptr ? "" : builtIn->name);
        } else if (std::string type = describeType(instruction); !type.empty()) {
            offer(instruction.result, m_invented[operation] = std::move(type));
        }
    }
}

std::string Names::describeType(const Instruction& type) const {
    const auto part = [&](std::size_t argument) {
        const OperationId declaration = m_module.definition(type.arguments[argument]);
        return declaration ? m_names[declaration].text.substr(0, longestName) : "";
    };
    switch (type.opcode) {
    case spv::OpTypeVoid:
        return "void";
    case spv::OpTypeBool:
        return "bool";
    case spv::OpTypeInt:
    case spv::OpTypeFloat: {
        const bool isFloat = type.opcode == spv::OpTypeFloat;
        const std::string base = isFloat ? "float" : type.arguments[1] != 0 ? "int" : "uint";
        return type.arguments[0] == 32 ? base : base + std::to_string(type.arguments[0]);
    }
    case spv::OpTypeVector:
        return fmt::format("v{}{}", type.arguments[1], part(0));
    case spv::OpTypeMatrix:
        return fmt::format("mat{}{}", type.arguments[1], part(0));
    case spv::OpTypePointer:
        return part(1).empty() ? "" : fmt::format("ptr_{}", part(1));
    default:
        return {};
    }
}

void Names::markShared() {
    using Owners = TextTable<OperationId>;
    const auto claim = [this](Owners& owners, OperationId operation) {
        const std::string_view text = m_names[operation].text;
        if (!text.empty() && !owners.insert(text, operation)) {
            m_names[operation].isShared = m_names[owners.find(text)].isShared = true;
        }
    };
    Owners globals;
    for (const OperationId operation : m_module.globals()) {
        // Types are not values, so a variable may share its name with one.
        if (!m_invented.contains(operation) && m_module.opcode(operation) != spv::OpTypeStruct) {
            claim(globals, operation);
        }
    }
    for (const Function& function : m_module.functions) {
        claim(globals, function.header);
    }
    for (const Function& function : m_module.functions) {
        Owners locals;
        for (const OperationId operation : function.operations) {
            if (operation != function.header && !m_names[operation].text.empty()) {
                claim(locals, operation);
                m_names[operation].isShared |=
                    static_cast<bool>(globals.find(m_names[operation].text));
            }
        }
    }
}

std::string Names::identifier(OperationId operation) const {
    const auto [text, isShared] = m_names[operation];
    std::string id = m_module.id(operation);
    if (text.empty()) {
        return id;
    }
    const std::string name = '%' + oneLine(text, longestName);
    const bool isAsTyped = id.substr(1) == text;
    return (isShared || text.size() > longestName) && !isAsTyped ? name + '.' + id.substr(1) : name;
}

std::string Names::inSource(OperationId operation) const {
    return oneLine(m_names[operation].text, longestName);
}

std::string_view Names::member(Word type, Word member) const {
    const auto found = m_members.find({type, member});
    return found == m_members.end() ? std::string_view() : found->second.substr(0, longestName);
}

std::string Names::of(OperationId operation) const {
    const ConstantId constant = m_constants.declaredBy(operation);
    return constant ? m_constants.text(constant, longestLiteral) : identifier(operation);
}

} // namespace fixscope::spirv
