#pragma once

#include "core/solver/trace.h"
#include "core/support/text_table.h"

#include <unordered_map>

namespace fixscope {

/// Names a cell or a task in words that outlast a run, and an edit to the module too.
struct Key {
    std::string scope;
    /// An operation without a name is counted from the last that has one: "body+3".
    std::string name;
    /// As in Trace::parts or, for an edge, an arrow and the name of its target.
    std::string part;
    std::string context;

    auto operator<=>(const Key&) const = default;
    std::string text() const;
};

/// The keys of a program's operations, worked out a function at a time when they are first asked
/// for. So each thread needs its own.
class Keys {
public:
    enum class Naming : std::uint8_t {
        Friendly, ///< These survive compiling a changed source.
        Ids,      ///< These are the file's own.
    };

    explicit Keys(const Program& program, Naming naming = Naming::Friendly);

    /// Empty for a global.
    const std::string& scopeOf(OperationId operation) { return scopeAround(operation).name; }
    const std::string& nameOf(OperationId operation);
    Key of(OperationId operation) { return {scopeOf(operation), nameOf(operation), {}, {}}; }
    Key of(const Trace& trace, const Anchor& anchor);
    /// None if the program has no such operation.
    OperationId find(std::string_view scope, const std::string& name);

private:
    struct Scope {
        std::string name;
        std::vector<IndexRange<OperationId>> operations;
        TextTable<OperationId> byName = {};
        bool isFilled = false;
    };

    Scope& scopeAround(OperationId operation);
    std::string wordFor(OperationId operation) const;
    void fill(Scope& scope);

    const Program& m_program;
    Naming m_naming;
    /// The globals come first.
    std::vector<Scope> m_scopes;
    Table<FunctionId, std::uint32_t> m_scopeOfFunction;
    std::unordered_map<std::string, std::uint32_t> m_scopeByName;
    Table<OperationId, std::string> m_names;
};

/// Begins the part of an edge's key.
inline constexpr std::string_view edgeArrow = " -> ";

} // namespace fixscope
