#include "views/panels/outline_panel.h"

#include "views/widgets/text.h"

#include <QScrollBar>
#include <QVBoxLayout>
#include <numeric>
#include <ranges>
#include <set>

namespace fixscope {
namespace {

constexpr int deepestOutline = 10;

/// For each named function, those that it or its regions call, once each and in order.
Lists<FunctionId, FunctionId> calleesByFunction(const Program& program) {
    std::vector<std::pair<FunctionId, FunctionId>> calls;
    std::set<std::pair<FunctionId, FunctionId>> known;
    for (const FunctionId function : program.functions.ids()) {
        for (const OperationId operation : program.functions[function].operations) {
            for (const FunctionId callee : program.callees(operation)) {
                if (const std::pair call(program.outermost(function), callee);
                    !program.functions[callee].owner && known.insert(call).second) {
                    calls.push_back(call);
                }
            }
        }
    }
    return {program.functions.size(), [&](auto add) {
                for (const auto& [caller, callee] : calls) {
                    add(caller, callee);
                }
            }};
}

} // namespace

OutlinePanel::OutlinePanel(Document& document)
    : Panel(document, "Outline"), m_list(new RowList(document, "Functions")) {
    m_list->setTree(true);
    column().addWidget(m_list);
    refreshOn({});
    connect(&document, &Document::functionChanged, m_list->viewport(),
            qOverload<>(&QWidget::update));
    const auto entryAt = [this](int position) -> Entry& {
        return m_entries[m_shown[static_cast<std::size_t>(position)]];
    };
    connect(m_list, &RowList::picked, this, [&document, entryAt](int position) {
        document.goToFunction(entryAt(position).function);
    });
    connect(m_list, &RowList::marginClicked, this, [this, entryAt](int position) {
        entryAt(position).isOpen ^= true;
        const int scrolled = m_list->verticalScrollBar()->value();
        publish();
        m_list->selectRow(position);
        m_list->verticalScrollBar()->setValue(scrolled);
    });
}

void OutlinePanel::refresh() {
    const Program& program = document().program();
    const Lists<FunctionId, FunctionId> callees = calleesByFunction(program);
    std::vector<bool> isCalled(program.functions.size());
    std::vector<FunctionId> roots;
    for (const FunctionId function : program.functions.ids()) {
        for (const FunctionId callee : callees[function]) {
            isCalled[callee.value] = true;
        }
        if (!program.functions[function].owner) {
            roots.push_back(function);
        }
    }
    // Those that only call each other come last, if nothing before has listed them.
    std::ranges::stable_sort(roots, {}, [&](FunctionId function) {
        return program.functions[function].isEntryPoint ? 0 : isCalled[function.value] ? 2 : 1;
    });
    m_entries.clear();
    m_states.clear();
    std::vector<bool> isListed(program.functions.size());
    for (const FunctionId root : roots) {
        if (!isListed[root.value]) {
            addTree(root, callees, isListed);
        }
    }
    publish();
}

void OutlinePanel::addTree(FunctionId root, const Lists<FunctionId, FunctionId>& callees,
                           std::vector<bool>& isListed) {
    std::vector<std::size_t> ancestors;
    for (std::vector<Entry> pending{{root}}; !pending.empty();) {
        Entry entry = pending.back();
        pending.pop_back();
        for (; std::ssize(ancestors) > entry.depth; ancestors.pop_back()) {
            m_entries[ancestors.back()].end = m_entries.size();
        }
        entry.isRepeated = isListed[entry.function.value];
        isListed[entry.function.value] = true;
        for (const FunctionId callee : std::views::reverse(
                 entry.isRepeated ? std::span<const FunctionId>() : callees[entry.function])) {
            pending.push_back({callee, entry.depth + 1});
        }
        ancestors.push_back(m_entries.size());
        m_entries.push_back(entry);
    }
    for (const std::size_t ancestor : ancestors) {
        m_entries[ancestor].end = m_entries.size();
    }
}

void OutlinePanel::publish() {
    m_shown.clear();
    for (std::size_t number = 0; number < m_entries.size();) {
        m_shown.push_back(number);
        number = m_entries[number].isOpen ? number + 1 : m_entries[number].end;
    }
    m_list->rows().reset(m_shown.size(), [this](int position) {
        return rowFor(m_shown[static_cast<std::size_t>(position)]);
    });
}

const Tally::Counts& OutlinePanel::statesOf(FunctionId function) const {
    const auto [entry, isNew] = m_states.try_emplace(function);
    if (isNew) {
        entry->second = Tally(document().history(),
                              std::array{document().program().functions[function].operations})
                            .at(document().trace().end());
    }
    return entry->second;
}

ListRow OutlinePanel::rowFor(std::size_t number) const {
    const Program& program = document().program();
    const auto& [id, depth, end, isRepeated, isOpen] = m_entries[number];
    const Function& function = program.functions[id];
    ListRow item{{{{TokenKind::Name, program.functionName(id)},
                   {TokenKind::Faint, function.isEntryPoint ? "  entry" : ""}}}};
    const QString operations = counted(function.operations.size(), "line");
    item.row.isDim = function.blocks.empty() || isRepeated;
    item.row.note = function.blocks.empty()      ? "no body"
                    : isRepeated                 ? "as above"
                    : function.blocks.size() > 1 ? counted(function.blocks.size(), "block")
                                                 : operations;
    item.toolTip = toQt(program.functionName(id)) + '\n' + operations;
    item.look =
        id == document().function() && !isRepeated ? ListRow::Look::Current : ListRow::Look::Plain;
    item.indent = std::min(depth, deepestOutline);
    item.branch = end == number + 1 ? ListRow::Branch::None
                  : isOpen          ? ListRow::Branch::Open
                                    : ListRow::Branch::Folded;
    Tally::Counts counts = isRepeated ? Tally::Counts() : statesOf(id);
    const double total = std::reduce(counts.begin(), counts.end());
    for (const State& state : std::views::reverse(document().trace().mainDomain().states())) {
        if (const std::uint32_t count =
                std::exchange(counts[static_cast<std::size_t>(state.tone)], 0);
            count > 0) {
            item.bar.emplace_back(count / total, document().theme().solid(state.tone));
            item.toolTip += '\n' + grouped(count) + ' ' + toQt(state.name);
        }
    }
    return item;
}

} // namespace fixscope
