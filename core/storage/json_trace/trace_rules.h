#pragma once

#include "core/storage/json_trace/json_record.h"
#include "core/storage/stored_domain.h"

namespace fixscope {

/// The rules of an imported trace. Its functions throw InputError.
class TraceRules {
public:
    // These rules explain the records that give no words of their own.
    static constexpr Rule startsAt{"start", "its first value", "{self} starts as {new}."};
    static constexpr Rule becomes{"transfer", "was {old}",
                                  "{self} goes from {old} to {new}{causes.aside}."};
    static constexpr Rule stays{"transfer", "unchanged", "{self} stays {new}{causes.aside}."};
    static constexpr Rule staysAsExplained{stays.name, stays.brief, stays.sentence,
                                           Rule::Role::Idle};
    static constexpr Rule onlyVisited{"visit", "visited",
                                      "{self} is visited, and nothing changes."};

    void declare(const Record& record);
    /// Returns the rule that a record names or spells out, or `otherwise` if it does neither.
    const Rule* in(const Record& record, const Rule* otherwise);
    std::shared_ptr<const void> storage() const { return m_rules; }

private:
    std::shared_ptr<StoredRules> m_rules = std::make_shared<StoredRules>();
    std::unordered_map<std::string, const Rule*> m_byName;
};

} // namespace fixscope
