#pragma once

#include "core/debug/keys.h"

namespace fixscope {

/// Turns the names that an imported trace uses into anchors. Its functions throw InputError.
class TraceNames {
public:
    /// Parts and contexts are added to `trace` as they are met.
    TraceNames(const Program& program, Trace& trace);

    /// Makes a function the scope of the names that give none, if there is such a function.
    bool enter(std::string_view function);
    /// Reads [SCOPE/]ID[PART] or [SCOPE/]FROM -> TO.
    Anchor parse(std::string_view text);
    Anchor find(const Key& key);
    OperationId operation(const std::string& scope, std::string_view name);

private:
    OperationId lookUp(const std::string& scope, std::string_view name);
    std::optional<Key> split(const std::string& scope, std::string_view text);

    const Program& m_program;
    Trace& m_trace;
    Keys m_ids;
    Keys m_friendly;
    /// Each function's header is here under both its id and its name.
    std::unordered_map<std::string, OperationId> m_headers;
    std::string m_scope;
    std::unordered_map<std::string, std::uint32_t> m_parts{{"", 0}};
    std::unordered_map<std::string, std::uint32_t> m_contexts{{"", 0}};
};

/// The anchor of an operation or, with a `target` label, of the edge from its block to that one.
/// Throws InputError if there is no such edge.
Anchor anchorAt(const Program& program, OperationId operation, OperationId target = {});

} // namespace fixscope
