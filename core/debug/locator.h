#pragma once

#include "core/debug/history.h"
#include "core/debug/keys.h"

namespace fixscope {

/// Finds what a key stands for in one run. A key with no part stands for every part, and one with
/// no context for every context.
class Locator {
public:
    explicit Locator(const History& history) : m_history(history), m_keys(history.program()) {}

    const History& history() const { return m_history; }
    Key keyOf(OperationId operation) { return m_keys.of(operation); }
    Key keyOf(const Anchor& anchor) { return m_keys.of(m_history.trace(), anchor); }
    Key keyOf(CellId cell) { return keyOf(m_history.trace().cells[cell].anchor); }

    /// None if the key is detached. For an edge, it is the label of the block that the edge leaves.
    OperationId operationAt(const Key& key) { return m_keys.find(key.scope, key.name); }
    std::vector<CellId> cellsAt(const Key& key);
    /// The steps whose task is at the key. Where tasks are whole blocks, or edges into them, those
    /// of an operation's block stand in for it.
    std::vector<Moment> visitsAt(const Key& key);

private:
    EdgeId edgeAt(const Key& key);
    bool fits(const Key& key, const Anchor& anchor) const;

    const History& m_history;
    Keys m_keys;
};

/// The updates that changed a cell, in order: its history on a watch list.
std::vector<UpdateId> changesOf(const History& history, CellId cell);

} // namespace fixscope
