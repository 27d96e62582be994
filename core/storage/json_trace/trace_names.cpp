#include "core/storage/json_trace/trace_names.h"

#include "core/solver/cell_name.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr std::size_t mostContexts = (std::size_t{1} << 24U) - 1;

std::uint32_t numberIn(std::vector<std::string>& names,
                       std::unordered_map<std::string, std::uint32_t>& numbers,
                       const std::string& name) {
    const auto [found, isNew] = numbers.try_emplace(name, static_cast<std::uint32_t>(names.size()));
    if (isNew) {
        names.push_back(name);
    }
    return found->second;
}

/// "b1.in" and "b1:in" mean "b1 in".
std::string usualSpelling(std::string_view part) {
    const bool isWord = part.size() > 1 && (part[0] == '.' || part[0] == ':') &&
                        std::isalpha(static_cast<unsigned char>(part[1])) != 0;
    return isWord && part.find_first_of("0123456789") == std::string_view::npos
               ? ' ' + std::string(part.substr(1))
               : std::string(part);
}

} // namespace

Anchor anchorAt(const Program& program, OperationId operation, OperationId target) {
    if (!target) {
        const bool isLabel = program.operations[operation].kind == OperationKind::Label;
        return {operation, 0, isLabel ? Anchor::Kind::Block : Anchor::Kind::Operation};
    }
    const BlockId from = program.operations[operation].block;
    const BlockId to = program.operations[target].block;
    const EdgeId edge = from && to ? program.edgeBetween(from, to) : EdgeId();
    if (!edge) {
        throw InputError(fmt::format("there is no edge from `{}` to `{}`",
                                     program.name(from ? program.label(from) : operation),
                                     program.name(target)));
    }
    return Anchor::of(program, edge);
}

TraceNames::TraceNames(const Program& program, Trace& trace)
    : m_program(program), m_trace(trace), m_ids(program, Keys::Naming::Ids), m_friendly(program) {
    for (Keys* keys : {&m_ids, &m_friendly}) {
        for (const Function& function : program.functions) {
            m_headers.try_emplace(keys->scopeOf(function.header), function.header);
        }
    }
    if (const FunctionId entry = program.entryFunction()) {
        m_scope = m_ids.scopeOf(program.functions[entry].header);
    }
}

bool TraceNames::enter(std::string_view function) {
    const bool exists = m_headers.contains(std::string(withoutSigil(function)));
    if (exists) {
        m_scope = withoutSigil(function);
    }
    return exists;
}

OperationId TraceNames::lookUp(const std::string& scope, std::string_view name) {
    const std::string plain(withoutSigil(name));
    const auto header = m_headers.find(scope);
    for (Keys* keys : {&m_ids, &m_friendly}) {
        OperationId found;
        if (header != m_headers.end()) {
            found = keys->find(keys->scopeOf(header->second), plain);
        }
        found = found ? found : keys->find("", plain);
        if (found) {
            return found;
        }
    }
    return {};
}

OperationId TraceNames::operation(const std::string& scope, std::string_view name) {
    const OperationId found = lookUp(std::string(withoutSigil(scope)), name);
    if (!found) {
        throw InputError(fmt::format("there is no `{}` in `{}`", name, scope));
    }
    return found;
}

std::optional<Key> TraceNames::split(const std::string& scope, std::string_view text) {
    for (const std::size_t cut : partBoundaries(text)) {
        if (lookUp(scope, text.substr(0, cut))) {
            return Key{
                scope, std::string(text.substr(0, cut)), usualSpelling(text.substr(cut)), {}};
        }
    }
    return {};
}

Anchor TraceNames::parse(std::string_view text) {
    std::optional<Key> key;
    const std::size_t slash = text.find('/');
    if (const std::string scope(withoutSigil(text.substr(0, slash)));
        slash != std::string_view::npos && m_headers.contains(scope)) {
        key = split(scope, text.substr(slash + 1));
    }
    key = key ? key : split(m_scope, text);
    if (!key) {
        throw InputError(fmt::format("`{}` names no block or node of `{}`", text, m_scope));
    }
    return find(*key);
}

Anchor TraceNames::find(const Key& key) {
    const OperationId named = operation(key.scope, key.name);
    Anchor anchor;
    if (key.part.starts_with(edgeArrow)) {
        anchor =
            anchorAt(m_program, named, operation(key.scope, key.part.substr(edgeArrow.size())));
    } else {
        anchor = anchorAt(m_program, named);
        anchor.part = numberIn(m_trace.parts, m_parts, key.part);
    }
    const std::uint32_t context = numberIn(m_trace.contexts, m_contexts, key.context);
    if (context > mostContexts) {
        throw InputError("the trace has more than the limit of 16 million contexts");
    }
    anchor.context = context & mostContexts;
    return anchor;
}

} // namespace fixscope
