#include "core/analyses/framework/sparse/call_graph.h"

#include <algorithm>
#include <ranges>

namespace fixscope::sparse {

CallGraph::CallGraph(const Program& program, const Storage* storage)
    : m_program(program), m_functions(program.functions.size()) {
    m_parameters = Lists<FunctionId, OperationId>(program.functions.size(), [&](auto add) {
        for (const FunctionId function : program.functions.ids()) {
            for (const OperationId operation : program.functions[function].operations) {
                if (program.operations[operation].kind == OperationKind::Label) {
                    break;
                }
                if (program.operations[operation].kind == OperationKind::Parameter) {
                    add(function, operation);
                }
            }
        }
    });
    if (storage != nullptr) {
        for (const FunctionId function : program.functions.ids()) {
            m_functions[function].isOpen |= storage->isExported(function);
            collectCalls(function);
        }
    }
    orderFunctions();
    for (const FunctionId function : std::views::reverse(calleesFirst)) {
        m_functions[function].runsUnseen |= hasBlindCalls && isOpen(function);
        for (const CallId call : callsIn(function)) {
            m_functions[calls[call].callee].runsUnseen |= runsUnseen(function);
        }
    }
}

void CallGraph::collectCalls(FunctionId function) {
    const OperationId firstHeader = m_program.functions.begin()->header;
    for (const OperationId id : m_program.functions[function].operations) {
        const Operation& operation = m_program.operations[id];
        if (operation.kind == OperationKind::Annotation) {
            continue;
        }
        const auto operands = m_program.operands(id);
        bool isFollowed = false;
        for (const OperationId& operand : operands) {
            const bool mayBeFunction =
                operand >= firstHeader &&
                m_program.operations[operand].kind == OperationKind::Declaration;
            const FunctionId named = mayBeFunction ? m_program.functionOf(operand) : FunctionId();
            if (!named) {
                continue;
            }
            if (operation.kind == OperationKind::Call && operation.block &&
                &operand == operands.data() && !m_program.functions[named].blocks.empty() &&
                parameters(named).size() + 1 == operands.size()) {
                calls.add({id, function, named});
                isFollowed = true;
            } else {
                m_functions[named].isOpen = true;
                hasForeignCalls |= m_program.functions[named].blocks.empty();
                hasBlindCalls = true;
            }
        }
        if (operation.kind == OperationKind::Call && !isFollowed) {
            hasBlindCalls = hasForeignCalls = true;
        }
    }
}

void CallGraph::orderFunctions() {
    enum class Progress : std::uint8_t { Unseen, Open, Done };
    Table<FunctionId, Progress> progress(m_program.functions.size(), Progress::Unseen);
    std::vector<std::pair<FunctionId, IndexRange<CallId>>> path;
    const auto enter = [&](FunctionId function) {
        if (progress[function] == Progress::Unseen) {
            progress[function] = Progress::Open;
            path.emplace_back(function, callsIn(function));
        }
    };
    for (const FunctionId root : m_program.functions.ids()) {
        if (!m_program.functions[root].blocks.empty()) {
            enter(root);
        }
        while (!path.empty()) {
            auto& [function, rest] = path.back();
            if (rest.empty()) {
                progress[function] = Progress::Done;
                calleesFirst.push_back(function);
                path.pop_back();
                continue;
            }
            FunctionId& callee = calls[CallId(rest.first++)].callee;
            if (progress[callee] == Progress::Open) {
                m_functions[std::exchange(callee, {})].isOpen = true;
                hasBlindCalls = true;
            } else {
                m_functions[callee].isCalled = true;
                enter(callee);
            }
        }
    }
    for (const Call& call : std::exchange(calls, {})) {
        if (call.callee) {
            calls.add(call);
        }
    }
}

CallId CallGraph::firstFrom(std::uint32_t operation) const {
    const auto found =
        std::ranges::lower_bound(calls, OperationId(operation), {}, &Call::operation);
    return CallId(static_cast<std::size_t>(found - calls.begin()));
}

CallId CallGraph::find(OperationId operation) const {
    if (m_program.operations[operation].kind != OperationKind::Call) {
        return {};
    }
    const CallId call = firstFrom(operation.value);
    return call.value < calls.size() && calls[call].operation == operation ? call : CallId();
}

IndexRange<CallId> CallGraph::callsIn(FunctionId function) const {
    const auto [first, last] = m_program.functions[function].operations;
    return {firstFrom(first).value, firstFrom(last).value};
}

IndexRange<CallId> CallGraph::callsIn(BlockId block) const {
    const auto [first, last] = m_program.blocks[block].operations;
    return {firstFrom(first).value, firstFrom(last).value};
}

} // namespace fixscope::sparse
