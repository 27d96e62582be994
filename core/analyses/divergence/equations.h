#pragma once

#include "core/analyses/divergence/cells.h"

namespace fixscope::divergence {

struct Input {
    LevelCell cell;
    OperationId about = {};
    /// The words for when this input is the one that raises the level.
    const Rule* rule = nullptr;
    /// As in an Influence.
    bool escalates = false;
    bool isSecondary = false;
};

/// A site's level is the highest of `level` and its inputs, but no higher than `ceiling`.
struct Equation {
    Level level = Level::Uniform;
    Level ceiling = Level::Divergent;
    /// The words for when no input is higher than `level`.
    const Rule* rule = nullptr;
    OperationId about;
    std::vector<Input> inputs;
};

/// Writes down the equation of each site: these are the transfer functions.
class Equations {
public:
    explicit Equations(Cells& cells);

    /// Valid until the next call.
    const Equation& of(const Site& site);

private:
    void ofValue(const Site& site);
    void ofLoad(const Site& load);
    void ofStore(const Site& version);
    void ofPhi(const Site& phi);
    void ofBlock(ContextId context, BlockId block);
    void ofCallReturn(const Site& call);

    void startAt(Level level, const Rule& rule, OperationId about = {});
    void add(const Site& site, const Rule& rule, OperationId about = {});
    void addUse(const Site& value, BlockId user, const Rule& rule, OperationId about = {});
    void addLoopsLeft(const Site& value, BlockId user);
    void addInfluences(ContextId context, IndexRange<InfluenceId> influences, BlockId user);
    void addKills(const Site& call);
    BlockId blockOf(const Site& site) const { return m_program.operations[site.operation].block; }

    Cells& m_cells;
    const Program& m_program;
    const sparse::Flow& m_flow;
    const Control& m_control;
    /// Sorted. The reads of workgroup memory that no write can race with.
    std::vector<OperationId> m_settledReads;
    Equation m_equation;
};

} // namespace fixscope::divergence
