#pragma once

#include "core/analyses/divergence/cells.h"

namespace fixscope::divergence {

struct Input {
    LevelCell cell;
    OperationId about = {};
    /// The words for when this input is the one that raises the level.
    const Rule* rule = nullptr;
    Weight weight = Weight::Plain;
    /// The invocations may have been regrouped since it was made.
    bool isRepacked = false;
};

/// A site's level is the join of `level` and its inputs. The ceiling is as in an Origin.
struct Equation {
    Uniformity level;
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
    /// Where a value is used. With no block, it is outside every loop.
    struct User {
        BlockId block;
        OperationId operation;
    };
    /// A value or one member of it, that the equation still has to take in.
    struct Use {
        Site value;
        MemberPath path;
        User user;
        bool isRepacked = false;
    };

    void ofValue(const Site& site);
    void ofLoad(const Site& load);
    void ofStore(const Site& version);
    void ofPhi(const Site& phi);
    void ofBlock(ContextId context, BlockId block);
    void ofCallReturn(const Site& call);

    void startAt(Uniformity level, const Rule& rule, OperationId about = {});
    void add(const Site& site, const Rule& rule, OperationId about = {});
    void addUse(const Use& use, const Rule& rule, OperationId about = {});
    /// Adds what chooses among a phi's inputs, and lists those in `uses`.
    void expandPhi(const Use& phi, std::vector<Use>& uses);
    void addLoopsLeft(const Site& value, BlockId user);

    // members.cpp
    /// Adds only what a member of a composite was copied from.
    void addMember(Use use, const Rule& rule, OperationId about = {});
    /// Lists in m_pending where a member comes from. False if it is not copied from anywhere.
    bool traceMember(const Use& use);
    bool traceComponent(const Use& use);
    bool traceLoad(const Use& load);

    User userAt(const Site& site) const { return {blockOf(site), site.operation}; }
    void addInfluences(ContextId context, IndexRange<InfluenceId> influences, BlockId user);
    void addKills(const Site& call);
    BlockId blockOf(const Site& site) const { return m_program.operations[site.operation].block; }

    Cells& m_cells;
    const Program& m_program;
    const sparse::Flow& m_flow;
    const Control& m_control;
    /// Sorted. The reads of workgroup memory that no write can race with.
    std::vector<sparse::SiteId> m_settledReads;
    Equation m_equation;
    std::vector<Use> m_pending;
};

} // namespace fixscope::divergence
