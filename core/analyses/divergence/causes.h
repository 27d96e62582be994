#pragma once

#include "core/ir/execution_model.h"
#include "core/results/finding.h"

#include <unordered_map>

namespace fixscope {

/// Tells a chain of divergence in the words of the source, for someone who has never read SPIR-V.
/// It leaves out the links that only pass a value along.
std::vector<Cause> inShaderTerms(const History& history, std::span<const Answer> answers);

/// Finds the input or the instruction at which each divergence began. It remembers the way, so
/// that asking of every branch costs no more than the run did.
class FirstCauses {
public:
    FirstCauses(const History& history, const ExecutionModel& model)
        : m_history(history), m_model(model) {}

    /// Its name in the source, for a cell that is not uniform.
    std::string nameFor(CellId cell);

private:
    UpdateId lastChange(CellId cell, UpdateId horizon) const;

    const History& m_history;
    const ExecutionModel& m_model;
    /// For each update that has been asked about, the last on its chain of first causes.
    std::unordered_map<std::uint32_t, UpdateId> m_ends;
};

} // namespace fixscope
