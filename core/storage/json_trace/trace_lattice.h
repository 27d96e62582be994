#pragma once

#include "core/storage/json_trace/json_record.h"
#include "core/storage/stored_domain.h"

#include <unordered_map>

namespace fixscope {

class TraceNames;

/// Fills a StoredDomain from the `lattice` record of a trace, and from the values that it goes on
/// to mention. Its functions throw InputError.
class TraceLattice {
public:
    TraceLattice(StoredDomain& domain, const Record& record, TraceNames& names);

    StoredDomain& domain() const { return m_domain; }
    /// Whether the `lattice` record did not say how facts are reported.
    bool leavesReportOpen() const { return m_leavesReportOpen; }
    Value bottom() { return intern({0, {}}); }
    Value valueOf(const Json& json);

private:
    void readStates(const Record& record);
    void readOrder(std::span<const Json> pairs);
    std::uint32_t stateNamed(const std::string& name) const;
    Value intern(StoredValue value, const std::string& variant = {});

    StoredDomain& m_domain;
    TraceNames& m_names;
    bool m_leavesReportOpen;
    /// The state of a value that is given as a detail alone.
    std::optional<std::uint32_t> m_usualState;
    std::unordered_map<std::string, Value> m_values;
};

} // namespace fixscope
