#include "core/analyses/framework/sparse/flow.h"

#include <algorithm>
#include <ranges>

namespace fixscope::sparse {
namespace {

/// A context's name gives no more of its chain of calls than this.
constexpr std::size_t callsNamed = 3;

std::size_t positionIn(const auto& sorted, auto item) {
    return static_cast<std::size_t>(std::ranges::lower_bound(sorted, item) - sorted.begin());
}

} // namespace

Flow::Flow(Solver& solver, const Request& request)
    : program(request.program),
      storage(request.followsUpstream() ? nullptr : program.as<Storage>()), calls(program, storage),
      variables(program, storage, calls), versions(program, storage, calls, variables),
      m_solver(solver),
      m_siteCount(program.operations.size() + versions.size() + program.edges.size()),
      m_parts(variables.slots.size(), 0) {
    addContexts(request);
}

void Flow::addContexts(const Request& request) {
    // A function that was asked for needs its callers, for what they pass to it.
    std::vector<bool> isWanted(program.functions.size());
    for (const FunctionId function : request.functions) {
        isWanted[function.value] = true;
    }
    std::vector<bool> leadsToWanted = isWanted;
    for (const FunctionId function : calls.calleesFirst) {
        for (const CallId call : calls.callsIn(function)) {
            if (leadsToWanted[calls.calls[call].callee.value]) {
                leadsToWanted[function.value] = true;
            }
        }
    }

    Table<FunctionId, std::vector<Site>> callers(program.functions.size());
    std::size_t budget = copyBudget;
    for (const FunctionId function : std::views::reverse(calls.calleesFirst)) {
        std::vector<ContextId> added;
        const bool isRoot = !calls.isCalled(function) || calls.isOpen(function) ||
                            program.functions[function].isEntryPoint;
        if (isRoot && leadsToWanted[function.value]) {
            added.push_back(roots.emplace_back(addContext(function, true)));
        }
        // Keep apart each chain of calls if there is room, or else each call, or else nothing.
        std::vector<Site>& sites = callers[function];
        std::ranges::stable_sort(sites, {}, &Site::operation);
        const std::size_t size =
            program.functions[function].operations.size() + versions.in(function).size();
        const bool splitsChains = sites.size() * size <= budget / 2;
        for (std::size_t position = 0; position < sites.size(); ++position) {
            const Site& site = sites[position];
            const bool isOtherCall =
                position > 0 && site.operation != sites[position - 1].operation;
            if (position == 0 || splitsChains || (isOtherCall && size <= budget)) {
                budget -= position == 0 ? 0 : size;
                added.push_back(addContext(function, added.empty()));
            }
            contexts[added.back()].callers.push_back(site);
            m_callees[calls.find(site.operation).value + contexts[site.context].callOffset] =
                added.back();
        }
        nameContexts(added, isWanted[function.value]);
        for (const ContextId context : added) {
            for (const CallId call : calls.callsIn(function)) {
                callers[calls.calls[call].callee].push_back({context, calls.calls[call].operation});
            }
        }
    }
    std::ranges::sort(roots, {}, [&](ContextId root) {
        const FunctionId function = contexts[root].function;
        return std::pair(function != request.functions.front(), function);
    });
}

/// A function's first context uses the program's own numbering, so most modules need no more.
ContextId Flow::addContext(FunctionId id, bool isFirst) {
    const Function& function = program.functions[id];
    Context context{id};
    context.versionOffset = program.operations.size();
    context.edgeOffset = context.versionOffset + versions.size();
    const auto makeRoom = [this](auto range) {
        return std::exchange(m_siteCount, m_siteCount + range.size()) - range.first;
    };
    if (!isFirst) {
        context.operationOffset = makeRoom(function.operations);
        context.versionOffset = makeRoom(versions.in(id));
        context.edgeOffset =
            makeRoom(IndexRange<EdgeId>{program.blocks[function.blocks.front()].successors.first,
                                        program.blocks[function.blocks.back()].successors.last});
    }
    context.callOffset = static_cast<std::uint32_t>(m_callees.size()) - calls.callsIn(id).first;
    m_callees.resize(m_callees.size() + calls.callsIn(id).size());
    return contexts.add(std::move(context));
}

void Flow::nameContexts(std::span<const ContextId> named, bool isWanted) {
    if (named.size() == 1 && isWanted) {
        return;
    }
    for (std::size_t ordinal = 0; const ContextId id : named) {
        std::string name = contexts[id].isRoot() ? "from outside" : "via";
        ContextId link = id;
        std::size_t length = 0;
        for (; length < callsNamed && !contexts[link].isRoot(); ++length) {
            const Site& call = contexts[link].callers.front();
            const bool isShared = contexts[link].callers.size() > 1;
            link = call.context;
            name += (length == 0 ? " " : ", ") + program.name(call.operation) + " in " +
                    program.functionName(contexts[link].function) + (isShared ? " and others" : "");
        }
        ++ordinal;
        name += contexts[link].isRoot() ? "" : ", … #" + std::to_string(ordinal);
        contexts[id].number = m_solver.addContext(std::move(name));
        contexts[id].isSummarised = isWanted;
    }
}

Anchor Flow::anchor(const Site& site) {
    const bool isLabel = program.operations[site.operation].kind == OperationKind::Label;
    Anchor anchor{site.operation, 0,
                  isLabel && !site.version ? Anchor::Kind::Block : Anchor::Kind::Operation};
    anchor.context = contexts[site.context].number & 0xFFFFFFU;
    if (site.version) {
        const SlotId slot = versions[site.version].slot;
        if (m_parts[slot] == 0) {
            m_parts[slot] = m_solver.addPart(variables.partName(slot));
        }
        anchor.part = m_parts[slot];
    }
    return anchor;
}

Anchor Flow::anchor(ContextId context, EdgeId edge) const {
    Anchor anchor = Anchor::of(program, edge);
    anchor.context = contexts[context].number & 0xFFFFFFU;
    return anchor;
}

ContextId Flow::callee(const Site& call) const {
    const CallId found = calls.find(call.operation);
    return found ? m_callees[found.value + contexts[call.context].callOffset] : ContextId();
}

Way Flow::wayInto(const Site& site) const {
    if (site.version) {
        switch (versions[site.version].kind) {
        case Version::Kind::Entry:
            return contexts[site.context].isRoot() ? Way::None : Way::Callers;
        case Version::Kind::Merge:
            return Way::Edges;
        case Version::Kind::Call:
            return Way::Callee;
        case Version::Kind::Exit:
            return Way::Returns;
        default:
            return Way::None;
        }
    }
    switch (program.operations[site.operation].kind) {
    case OperationKind::Phi:
        return Way::Edges;
    case OperationKind::Parameter: {
        const Context& context = contexts[site.context];
        const bool isPassed =
            !context.isRoot() &&
            std::ranges::binary_search(calls.parameters(context.function), site.operation);
        return isPassed ? Way::Callers : Way::None;
    }
    case OperationKind::Call: {
        const ContextId inner = callee(site);
        return inner && versions.result(contexts[inner].function) ? Way::Callee : Way::None;
    }
    default:
        return Way::None;
    }
}

std::size_t Flow::incomingCount(const Site& site) const {
    switch (wayInto(site)) {
    case Way::Callers:
        return contexts[site.context].callers.size();
    case Way::Callee:
        return 1;
    default:
        return site.version ? versions.inputs(site.version).size()
                            : program.operands(site.operation).size() / 2;
    }
}

Incoming Flow::incoming(const Site& at, std::size_t position) const {
    const FunctionId function = contexts[at.context].function;
    const BlockId block = program.operations[at.operation].block;
    const auto input = [&](ContextId context) {
        return site(context, versions.inputs(at.version)[position]);
    };
    switch (wayInto(at)) {
    case Way::Callers: {
        const Site& call = contexts[at.context].callers[position];
        const BlockId calling = program.operations[call.operation].block;
        if (!at.version) {
            const std::size_t parameter = positionIn(calls.parameters(function), at.operation);
            return {{call.context, program.operands(call.operation)[1 + parameter]}, {}, calling};
        }
        // A call that the entry cannot reach has read nothing.
        const auto passed = versions.readBy(call.operation);
        const std::size_t entry = positionIn(versions.entries(function), at.version);
        return {site(call.context, passed.empty() ? VersionId() : passed[entry]), {}, calling};
    }
    case Way::Callee: {
        const ContextId inner = callee(at);
        const FunctionId called = contexts[inner].function;
        return {at.version ? input(inner) : site(inner, versions.result(called)),
                {},
                program.functions[called].blocks.front()};
    }
    case Way::Returns:
        return {input(at.context), {}, versions.returns(function)[position]};
    default: {
        if (at.version) {
            return {input(at.context), program.predecessors[block][position]};
        }
        const auto operands = program.operands(at.operation);
        const BlockId from = program.operations[operands[2 * position + 1]].block;
        const EdgeId edge = program.edgeBetween(from, block);
        return {{at.context, edge ? operands[2 * position] : OperationId()}, edge};
    }
    }
}

bool Flow::isAsDeclared(const Site& site) const {
    const FunctionId function = contexts[site.context].function;
    return versions[site.version].kind == Version::Kind::Fresh ||
           (program.functions[function].isEntryPoint && !calls.isOpen(function) &&
            program.operations[variableOf(site.version)].kind == OperationKind::Variable);
}

} // namespace fixscope::sparse
