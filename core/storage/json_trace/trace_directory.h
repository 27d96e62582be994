#pragma once

#include "core/solver/trace.h"
#include "core/support/text_table.h"

#include <deque>
#include <map>

namespace fixscope {

/// The cells or the tasks of an imported trace, by the names that they were declared with and by
/// where they are. Each step looks up several, so the usual cases are in flat tables.
template <typename Id>
class TraceDirectory {
public:
    explicit TraceDirectory(const Program& program) : m_wholes(program.operations.size()) {}

    /// Returns a null id if nothing was declared with that name.
    Id named(std::string_view name) const { return m_byName.find(name); }
    void setName(std::string name, Id id) {
        m_byName.insert(m_names.emplace_back(std::move(name)), id);
    }

    /// Returns the slot for an anchor, which is null until an id is put there.
    Id& at(const Anchor& anchor) {
        if (!anchor.edge() && anchor.part == 0 && anchor.context == 0) {
            return m_wholes[anchor.operation];
        }
        return m_others[{anchor.operation, anchor.part, anchor.kind,
                         std::uint32_t{anchor.context}}];
    }
    void put(const Anchor& anchor, Id id) {
        Id& first = at(anchor);
        first = first ? first : id;
    }

private:
    std::deque<std::string> m_names;
    TextTable<Id> m_byName;
    Table<OperationId, Id> m_wholes;
    std::map<std::tuple<OperationId, std::uint32_t, Anchor::Kind, std::uint32_t>, Id> m_others;
};

} // namespace fixscope
