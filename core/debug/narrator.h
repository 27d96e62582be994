#pragma once

// Puts a trace into words, by filling in the templates of its rules. The placeholders are:
//
//     {self}           the cell that the conclusion is about, or else the task
//     {old} {new}      its value before and after
//     {op} {block}     its operation's mnemonic, and the block that it is in
//     {about}          the operation that the conclusion mentions besides
//     {0} {1} ...      a cause
//     {0.value}        its value at the time
//     {0.from}         for an edge, the block that it leaves
//     {causes.aside}   " (%a is 1 and %b is 2)", or nothing if the causes are all literals

#include "core/debug/history.h"

namespace fixscope {

/// How much of a value fits in a sentence or on a chip.
constexpr std::size_t briefValue = 24;

class Narrator {
public:
    enum class Terms : std::uint8_t {
        Instructions,
        Source, ///< Values go by their variables and blocks by their lines, wherever those are
                ///< known.
    };

    explicit Narrator(const History& history, Terms terms = Terms::Instructions)
        : m_history(history), m_terms(terms) {}

    std::string name(const Anchor& anchor) const;
    std::string name(CellId cell) const { return name(m_history.trace().cells[cell].anchor); }
    std::string value(CellId cell, Value value, std::size_t limit = briefValue) const;

    /// Fills in a template for an update or, with none, for the value that `cell` starts with. It
    /// names
    /// a calling context only where that is not the conclusion's own.
    std::string fill(std::string_view pattern, CellId cell, UpdateId update) const;
    /// What a step concluded, and why.
    std::string tell(Moment step) const;
    /// What a step put on the worklists.
    std::string tellQueued(Moment step) const;
    /// What put a task on its worklist, in a few words.
    std::string tellOrigin(const Visit& visit) const;

private:
    std::string expand(std::string_view placeholder, CellId cell, UpdateId id) const;
    std::string aside(UpdateId update, std::uint32_t context) const;
    /// Leaves out the calling context if it is `context`.
    std::string nameWithin(Anchor anchor, std::uint32_t context) const;
    /// Empty for an operation that has no line.
    std::string sourceName(OperationId operation) const;

    const History& m_history;
    Terms m_terms;
};

} // namespace fixscope
