#include "core/debug/keys.h"

#include "core/support/text.h"

namespace fixscope {

std::string Key::text() const {
    return (scope.empty() ? "" : scope + '/') + name + part +
           (context.empty() ? "" : " (" + context + ')');
}

Keys::Keys(const Program& program, Naming naming)
    : m_program(program), m_naming(naming), m_scopes(1),
      m_scopeOfFunction(program.functions.size(), 0), m_scopeByName{{"", 0}},
      m_names(program.operations.size()) {
    for (const FunctionId function : program.functions.ids()) {
        if (!program.functions[function].owner) {
            const auto number = static_cast<std::uint32_t>(m_scopes.size());
            const std::string word = wordFor(program.functions[function].header);
            std::string name = word;
            for (std::uint32_t suffix = number; !m_scopeByName.try_emplace(name, number).second;) {
                name = word + '~' + std::to_string(suffix++);
            }
            m_scopeOfFunction[function] = number;
            m_scopes.push_back({std::move(name), {}});
        }
    }
    std::uint32_t covered = 0;
    for (const FunctionId function : program.functions.ids()) {
        const IndexRange<OperationId> operations = program.functions[function].operations;
        m_scopeOfFunction[function] = m_scopeOfFunction[program.outermost(function)];
        m_scopes[m_scopeOfFunction[function]].operations.push_back(operations);
        m_scopes[0].operations.push_back({covered, std::max(covered, operations.first)});
        covered = std::max(covered, operations.last);
    }
    m_scopes[0].operations.push_back({covered, program.operations.size()});
}

Keys::Scope& Keys::scopeAround(OperationId operation) {
    const FunctionId function = m_program.functionOf(operation);
    return m_scopes[function ? m_scopeOfFunction[function] : 0];
}

std::string Keys::wordFor(OperationId operation) const {
    // A literal's name is its value, which many may share.
    const bool usesId =
        m_naming == Naming::Ids || m_program.operations[operation].kind == OperationKind::Constant;
    return std::string(withoutSigil(usesId ? m_program.id(operation) : m_program.name(operation)));
}

void Keys::fill(Scope& scope) {
    if (std::exchange(scope.isFilled, true)) {
        return;
    }
    std::unordered_map<std::string, std::uint32_t> repeats;
    for (const IndexRange<OperationId> range : scope.operations) {
        std::string_view lastNamed;
        std::uint32_t distance = 0;
        for (const OperationId operation : range) {
            const bool mayBeNamed =
                m_program.operations[operation].hasResult || !m_program.hasControlFlow();
            std::string& name = m_names[operation] = mayBeNamed ? wordFor(operation) : "";
            const bool isNamed = !name.empty();
            if (!isNamed) {
                name = std::string(lastNamed) + '+' + std::to_string(++distance);
            }
            while (!scope.byName.insert(name, operation)) {
                name += '~' + std::to_string(++repeats[name] + 1);
            }
            if (isNamed) {
                lastNamed = name;
                distance = 0;
            }
        }
    }
}

const std::string& Keys::nameOf(OperationId operation) {
    if (m_names[operation].empty()) {
        fill(scopeAround(operation));
    }
    return m_names[operation];
}

Key Keys::of(const Trace& trace, const Anchor& anchor) {
    Key key = of(anchor.operation);
    key.context = trace.contexts[anchor.context];
    if (const EdgeId edge = anchor.edge()) {
        key.name = nameOf(m_program.label(m_program.edges[edge].from));
        key.part = std::string(edgeArrow) + nameOf(m_program.label(m_program.edges[edge].to));
    } else {
        key.part = trace.partOf(anchor);
    }
    return key;
}

OperationId Keys::find(std::string_view scopeName, const std::string& name) {
    const auto number = m_scopeByName.find(std::string(scopeName));
    if (number == m_scopeByName.end()) {
        return {};
    }
    Scope& scope = m_scopes[number->second];
    fill(scope);
    return scope.byName.find(name);
}

} // namespace fixscope
