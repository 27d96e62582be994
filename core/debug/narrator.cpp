#include "core/debug/narrator.h"

#include "core/ir/source_names.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr std::size_t itemsListed = 4;
constexpr std::size_t sentencesTold = 3;
/// How many operations after a value its assignment is looked for.
constexpr std::uint32_t assignmentDistance = 4;

/// "a", "a and b", "a, b, c, d and 7 more"
std::string list(std::vector<std::string> items, std::size_t total) {
    if (total > items.size()) {
        items.push_back(fmt::format("{} more", total - items.size()));
    }
    std::string text;
    for (std::size_t item = 0; item < items.size(); ++item) {
        text += (item == 0 ? "" : item + 1 == items.size() ? " and " : ", ") + items[item];
    }
    return text;
}

} // namespace

std::string Narrator::name(const Anchor& anchor) const {
    const Program& program = m_history.program();
    if (const EdgeId edge = anchor.edge()) {
        const auto [from, to] = program.edges[edge];
        const auto blockName = [&](BlockId block) {
            const std::string known = sourceName(program.label(block));
            return known.empty() ? program.name(program.label(block)) : known;
        };
        return blockName(from) + " → " + blockName(to);
    }
    if (std::string known = sourceName(anchor.operation); !known.empty()) {
        const std::string& part = m_history.trace().partOf(anchor);
        if (program.operations[anchor.operation].kind != OperationKind::Label || part.empty()) {
            return known;
        }
        // A block's part is a side of it, or else a variable whose assignments meet there.
        if (part == inPart || part == outPart) {
            return known + part;
        }
        const bool isVariable = part.starts_with(" [") && part.ends_with(']');
        return isVariable
                   ? fmt::format("`{}` at {}", withoutSigil(part.substr(2, part.size() - 3)), known)
                   : known;
    }
    const Operation& operation = program.operations[anchor.operation];
    std::string name;
    if (operation.hasResult || !program.hasControlFlow()) {
        name = program.name(anchor.operation);
    } else if (operation.kind == OperationKind::Terminator) {
        const bool leaves = program.blocks[operation.block].successors.empty();
        name = (leaves ? "the return in " : "the branch in ") +
               program.name(program.label(operation.block));
    } else {
        name = program.mnemonic(anchor.operation);
    }
    const Trace& trace = m_history.trace();
    name += trace.partOf(anchor);
    return anchor.context == 0 ? name : name + " (" + trace.contexts[anchor.context] + ")";
}

std::string Narrator::nameWithin(Anchor anchor, std::uint32_t context) const {
    if (anchor.context == context) {
        anchor.context = 0;
    }
    return name(anchor);
}

std::string Narrator::sourceName(OperationId operation) const {
    const Program& program = m_history.program();
    if (m_terms != Terms::Source || !program.hasControlFlow()) {
        return {};
    }
    const Operation& record = program.operations[operation];
    if (!record.block || record.kind == OperationKind::Variable ||
        record.kind == OperationKind::Parameter) {
        return record.hasResult && record.kind != OperationKind::Constant
                   ? '`' + std::string(withoutSigil(program.name(operation))) + '`'
                   : "";
    }
    const std::uint32_t line = program.source(operation).line;
    if (line == 0 || record.kind == OperationKind::Constant) {
        return {};
    }
    if (record.kind == OperationKind::Label) {
        return fmt::format("line {}", line);
    }
    // A value goes by the variable that it is read from, or that it is about to be assigned to.
    const std::uint32_t last = std::min(program.blocks[record.block].operations.last,
                                        operation.value + assignmentDistance);
    for (const OperationId next : IndexRange<OperationId>{operation.value, last}) {
        const auto mention = mentionOf(program, next);
        if (mention && !mention->name.empty() &&
            (next == operation || mention->value == operation)) {
            return '`' + mention->name + '`';
        }
        // An address goes by the variable that it points into.
        if (mention && mention->declaration && next != operation &&
            program.operands(next).front() == operation) {
            return '`' + mention->name.substr(0, mention->name.find_first_of(".[")) + '`';
        }
    }
    if (record.kind == OperationKind::Terminator) {
        return fmt::format("the {} on line {}",
                           program.blocks[record.block].successors.empty() ? "return" : "branch",
                           line);
    }
    if (operation == program.condition(record.block)) {
        return fmt::format("the condition on line {}", line);
    }
    return fmt::format("the {} on line {}", program.mnemonic(operation), line);
}

std::string Narrator::value(CellId cell, Value value, std::size_t limit) const {
    return m_history.trace().cells[cell].domain->text(value, ValueStyle::upTo(limit));
}

std::string Narrator::fill(std::string_view pattern, CellId cell, UpdateId update) const {
    std::string text;
    while (true) {
        const std::size_t open = pattern.find('{');
        const std::size_t close = pattern.find('}', open);
        if (close == std::string_view::npos) {
            return text.append(pattern);
        }
        text += pattern.substr(0, open);
        text += expand(pattern.substr(open + 1, close - open - 1), cell, update);
        pattern.remove_prefix(close + 1);
    }
}

std::string Narrator::expand(std::string_view placeholder, CellId cell, UpdateId id) const {
    const Trace& trace = m_history.trace();
    const Program& program = m_history.program();
    const Value initial = cell ? trace.cells[cell].initial : Value();
    const Update update =
        id ? trace.updates[id] : Update{nullptr, cell, initial, initial, 0, 0, {}};
    const Anchor& self = cell ? trace.cells[cell].anchor : trace.anchorOf(update.step);
    const BlockId block = program.operations[self.operation].block;
    if (placeholder == "self") {
        return nameWithin(self, self.context);
    }
    if (cell && (placeholder == "old" || placeholder == "new")) {
        return value(cell, placeholder == "old" ? update.before : update.after);
    }
    if (placeholder == "op") {
        return program.mnemonic(self.operation);
    }
    if (placeholder == "block" && block) {
        return name(Anchor::of(program, block));
    }
    if (placeholder == "about" && update.about) {
        return name(Anchor{update.about});
    }
    if (placeholder == "causes.aside" && id) {
        return aside(id, self.context);
    }
    const auto causes = id ? trace.causesOf(id) : std::span<const CellId>();
    const auto number = static_cast<std::size_t>(placeholder.empty() ? -1 : placeholder[0] - '0');
    if (number < std::min<std::size_t>(causes.size(), 10)) {
        const CellId cause = causes[number];
        const EdgeId edge = trace.cells[cause].anchor.edge();
        if (placeholder.ends_with(".value")) {
            return value(cause, m_history.valueBefore(cause, id));
        }
        return placeholder.ends_with(".from") && edge
                   ? name(Anchor::of(program, program.edges[edge].from))
                   : nameWithin(trace.cells[cause].anchor, self.context);
    }
    return fmt::format("{{{}}}", placeholder);
}

std::string Narrator::aside(UpdateId update, std::uint32_t context) const {
    std::vector<std::string> items;
    for (const CellId cause : m_history.trace().causesOf(update)) {
        const std::string held = value(cause, m_history.valueBefore(cause, update));
        const std::string named = nameWithin(m_history.trace().cells[cause].anchor, context);
        const std::string item = fmt::format("{} is {}", named, held);
        if (named != held && std::ranges::find(items, item) == items.end()) {
            items.push_back(items.size() == itemsListed ? "so on" : item);
        }
        if (items.size() > itemsListed) {
            break;
        }
    }
    return items.empty() ? "" : " (" + list(items, 0) + ")";
}

std::string Narrator::tell(Moment step) const {
    const Trace& trace = m_history.trace();
    std::string text;
    std::size_t told = 0;
    for (const UpdateId id : trace.updatesOf(step)) {
        // After the first, a conclusion that only keeps a reason for later would repeat it.
        const Update& update = trace.updates[id];
        if (told == 0 || update.changed() || update.rule->role == Rule::Role::Idle) {
            text += (told == 0 ? "" : " ") + fill(update.rule->sentence, update.cell, id);
            if (++told == sentencesTold) {
                break;
            }
        }
    }
    return text;
}

std::string Narrator::tellQueued(Moment step) const {
    const Trace& trace = m_history.trace();
    const auto queued = trace.queuedBy(step);
    std::vector<std::string> names;
    for (const TaskId task : queued.first(std::min(queued.size(), itemsListed))) {
        names.push_back(nameWithin(trace.tasks[task].anchor, trace.anchorOf(step).context));
    }
    return "Queued " + (queued.empty() ? "nothing" : list(names, queued.size())) + ".";
}

std::string Narrator::tellOrigin(const Visit& visit) const {
    const Trace& trace = m_history.trace();
    if (visit.wokenBy) {
        const Anchor& anchor = trace.cells[visit.wokenBy].anchor;
        return anchor.edge() ? "edge " + name(anchor) : name(anchor) + " changed";
    }
    if (std::ranges::binary_search(trace.phases, visit.queuedAt, {}, &Phase::start)) {
        return "at the start";
    }
    const Anchor& queuer = trace.anchorOf(visit.queuedAt);
    return (queuer.edge() ? "edge " : "by ") + name(queuer);
}

} // namespace fixscope
