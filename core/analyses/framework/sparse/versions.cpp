#include "core/analyses/framework/sparse/versions.h"

#include "core/analyses/framework/sparse/renamer.h"

#include <algorithm>

namespace fixscope::sparse {

Versions::Versions(const Program& program, const Storage* storage, const CallGraph& calls,
                   const Variables& variables)
    : m_functions(program.functions.size()) {
    if (storage == nullptr || (variables.slots.empty() && calls.calls.empty())) {
        return;
    }
    Renamer renamer(*this, program, *storage, calls, variables);
    for (const FunctionId function : calls.calleesFirst) {
        renamer.rename(function);
    }
    keepLive(program, renamer.reads);
}

/// Drops what nothing reads, and puts the rest in the order of the program.
void Versions::keepLive(const Program& program, std::span<const Read> reads) {
    std::vector<bool> isLive(m_versions.size());
    std::vector<VersionId> pending;
    for (const Read& read : reads) {
        pending.push_back(read.version);
    }
    for (const Interface& function : m_functions) {
        pending.push_back(function.result);
        pending.insert(pending.end(), function.entries.begin(), function.entries.end());
    }
    while (!pending.empty()) {
        const VersionId version = pending.back();
        pending.pop_back();
        if (version && !isLive[version.value]) {
            isLive[version.value] = true;
            pending.insert(pending.end(), inputs(version).begin(), inputs(version).end());
        }
    }

    const Lists<OperationId, VersionId> made(program.operations.size(), [&](auto add) {
        for (const VersionId version : m_versions.ids()) {
            if (isLive[version.value]) {
                add(m_versions[version].operation, version);
            }
        }
    });
    const Table<VersionId, Version> all = std::exchange(m_versions, {});
    Table<VersionId, VersionId> renumbered(all.size());
    m_firstMade.reserve(program.operations.size() + std::size_t{1});
    for (const OperationId operation : program.operations.ids()) {
        m_firstMade.push_back(m_versions.size());
        for (const VersionId version : made[operation]) {
            renumbered[version] = m_versions.add(all[version]);
        }
    }
    m_firstMade.push_back(m_versions.size());

    const auto renumber = [&](VersionId& version) {
        version = version ? renumbered[version] : version;
    };
    std::ranges::for_each(m_inputs, renumber);
    for (const FunctionId id : m_functions.ids()) {
        Interface& function = m_functions[id];
        const auto [first, last] = program.functions[id].operations;
        function.versions = {m_firstMade[first], m_firstMade[last]};
        function.exits.clear();
        std::ranges::for_each(function.entries, renumber);
        renumber(function.result);
    }
    m_reads = Lists<OperationId, VersionId>(program.operations.size(), [&](auto add) {
        for (const Read& read : reads) {
            add(read.reader, renumbered[read.version]);
        }
    });
}

} // namespace fixscope::sparse
