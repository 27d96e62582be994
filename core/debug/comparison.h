#pragma once

#include "core/debug/fingerprints.h"
#include "core/debug/pairing.h"

namespace fixscope {

/// A final fact on which two runs disagree. A side that has no such fact has no cell.
struct Difference {
    Both<CellId> cells;
    /// The first step in which either run came to its answer. Causes come before their effects.
    Moment settled = 0;
};

/// Where two runs first do something different.
struct Parting {
    enum class Kind : std::uint8_t {
        Start,  ///< A cell starts with different values, as under a pin.
        Task,   ///< They visit different tasks.
        Result, ///< The same task leaves a cell with different values.
        Length, ///< One has ended.
    };

    Kind kind = Kind::Start;
    Moment step = 0;
    Both<CellId> cells = {};
};

class Comparison {
public:
    Comparison(const History& left, const History& right);

    const Pairing& pairing() const { return m_pairing; }
    /// The earliest first.
    const std::vector<Difference>& differences() const { return m_differences; }
    /// None if the runs take the same steps throughout.
    const std::optional<Parting>& parting() const { return m_parting; }
    /// A sentence on where the runs part, which calls them by these names.
    std::string tellParting(const Both<std::string>& names) const;

private:
    bool agree(Both<CellId> cells, Both<Value> values);
    bool visitSameTask(Moment step) const;
    std::optional<Parting> findParting();
    void findDifferences();

    Both<const History*> m_runs;
    Pairing m_pairing;
    Fingerprints m_fingerprints;
    std::vector<Difference> m_differences;
    std::optional<Parting> m_parting;
};

/// The step that explains a cell's final value. One that still awaits something comes after all.
Moment settledAt(const History& history, CellId cell);

} // namespace fixscope
