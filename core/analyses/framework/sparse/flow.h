#pragma once

// The ways along which values travel besides operands: through phis, variables and calls.
//
// A function is analysed once in each *context*: normally, once for each chain of calls that leads
// to it. A *site* is an operation or a version of a variable in one context. Many sites only pass
// on what comes from other sites, and an analysis treats them all as it does a phi:
//
//     a phi, or a merge of versions     from each edge into its block
//     a parameter, or an entry version  from each call
//     an exit version                   from each return
//     a call, or a version that it made from the callee's exit version

#include "core/analyses/framework/analysis_info.h"
#include "core/analyses/framework/sparse/versions.h"

namespace fixscope::sparse {

using ContextId = Index<struct ContextTag>;
/// A dense number for each operation, version and edge of each context.
using SiteId = Index<struct SiteTag>;

struct Site {
    ContextId context;
    OperationId operation;
    /// None if the site is the operation's own result.
    VersionId version = {};
    /// Not 0 for a further fact about the same place, of a kind that Driver::addAspect() made.
    std::uint32_t aspect = 0;
};

/// One input of a site that passes values on. It counts only once its edge or its block has run.
struct Incoming {
    /// With no operation, nothing ever comes this way.
    Site value;
    EdgeId edge = {};
    BlockId block = {};
};

/// Where the inputs of a site come from, if it only passes them on.
enum class Way : std::uint8_t { None, Edges, Callers, Returns, Callee };

struct Context {
    FunctionId function;
    /// The calls that share it. None for a root, which is entered from outside.
    std::vector<Site> callers = {};
    /// Its number for an Anchor. Only the sole context of a function that was asked for has 0.
    std::uint32_t number = 0;
    /// Whether the function's facts are the join of this context with others.
    bool isSummarised = false;

    // What to add to an id to get a SiteId, or a position among the contexts' calls.
    std::uint32_t operationOffset = 0;
    std::uint32_t versionOffset = 0;
    std::uint32_t edgeOffset = 0;
    std::uint32_t callOffset = 0;

    bool isRoot() const { return callers.empty(); }
};

class Flow {
public:
    /// Copies of functions may add this many operations. After that, calls share contexts.
    static constexpr std::size_t copyBudget = 400'000;

    /// Under the upstream rules, or for a Program that is no Storage, each function stands alone.
    Flow(Solver& solver, const Request& request);

    const Program& program;
    const Storage* const storage;
    const CallGraph calls;
    const Variables variables;
    const Versions versions;
    /// A function's root, if it has one, is before its other contexts.
    Table<ContextId, Context> contexts;
    /// In the order in which to solve them.
    std::vector<ContextId> roots;

    std::uint32_t siteCount() const { return m_siteCount; }
    bool isInside(const Site& site) const {
        return program.functions[contexts[site.context].function].operations.contains(
            site.operation);
    }
    /// What is declared outside the context's function has one number for all contexts.
    SiteId id(const Site& site) const {
        const Context& context = contexts[site.context];
        if (site.version) {
            return SiteId(site.version.value + context.versionOffset);
        }
        const bool isCopied = context.operationOffset != 0 && isInside(site);
        return SiteId(site.operation.value + (isCopied ? context.operationOffset : 0));
    }
    SiteId id(ContextId context, EdgeId edge) const {
        return SiteId(edge.value + contexts[context].edgeOffset);
    }
    Site site(ContextId context, VersionId version) const {
        return {context, version ? versions[version].operation : OperationId(), version};
    }
    Anchor anchor(const Site& site);
    Anchor anchor(ContextId context, EdgeId edge) const;

    /// None unless the site is a call that is followed.
    ContextId callee(const Site& call) const;
    Way wayInto(const Site& site) const;
    bool passesOn(const Site& site) const { return wayInto(site) != Way::None; }
    /// For a version or a parameter, whether it follows from other sites. Otherwise it is given.
    bool isComputed(const Site& site) const {
        return passesOn(site) ||
               (site.version && versions[site.version].kind == Version::Kind::Store);
    }
    std::size_t incomingCount(const Site& site) const;
    Incoming incoming(const Site& site, std::size_t position) const;

    /// The variable or the parameter that a version belongs to.
    OperationId variableOf(VersionId version) const {
        return variables.variables[variables.slots[versions[version].slot].variable].operation;
    }
    /// Whether a version that nothing made holds what its variable is declared with, rather than
    /// what some unknown caller left there.
    bool isAsDeclared(const Site& site) const;

private:
    void addContexts(const Request& request);
    ContextId addContext(FunctionId function, bool isFirst);
    void nameContexts(std::span<const ContextId> named, bool isWanted);

    Solver& m_solver;
    std::uint32_t m_siteCount = 0;
    std::vector<ContextId> m_callees;
    Table<SlotId, std::uint32_t> m_parts;
};

} // namespace fixscope::sparse
