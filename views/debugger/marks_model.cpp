#include "views/debugger/marks_model.h"

#include "core/ir/text.h"
#include "views/text.h"

namespace fixscope {

MarksModel::MarksModel(Workbench& bench) : QObject(&bench), m_document(bench.document()) {
    connect(&m_document, &Document::sessionOpened, this, &MarksModel::takeSession);
    connect(&m_document, &Document::runChanged, this, &MarksModel::changed);
    m_document.addDecorator([this](Row& row) { decorate(row); });
    m_document.setStopFinder([this](Moment from, bool isForward) -> std::optional<Moment> {
        const auto halt = nextHalt(m_marks.breakpoints, m_hits, from,
                                   isForward ? Heading::Forward : Heading::Reverse);
        return halt ? std::optional(halt->step) : std::nullopt;
    });
}

void MarksModel::takeSession(const Session& session, Document::Place place) {
    if (place == Document::Place::Fresh) {
        m_marks = session.marks;
    } else {
        // These are the pins that an edit has cut loose.
        std::ranges::copy(session.marks.idlePins, std::back_inserter(m_marks.idlePins));
    }
    std::erase_if(m_marks.idlePins, [&](const std::string& pin) {
        return std::ranges::count(m_document.run()->options.pins, pin) > 0;
    });
    m_locator.emplace(m_document.history());
    locate();
}

void MarksModel::change(const std::function<void(Marks&)>& edit) {
    edit(m_marks);
    locate();
    emit changed();
    emit m_document.lookChanged();
}

void MarksModel::locate() {
    m_hits.clear();
    m_breaking.clear();
    m_noted.clear();
    for (const Breakpoint& breakpoint : m_marks.breakpoints) {
        m_hits.push_back(findHits(*m_locator, breakpoint));
        if (const OperationId operation = m_locator->operationAt(breakpoint.where)) {
            m_breaking[operation] = m_breaking[operation] || breakpoint.enabled;
        }
    }
    for (const Note& note : m_marks.notes) {
        if (const OperationId operation = m_locator->operationAt(note.where)) {
            m_noted[operation] = toQt(oneLine(note.text, 80));
        }
    }
}

void MarksModel::decorate(Row& row) const {
    const Theme& theme = m_document.theme();
    if (const auto found = m_breaking.find(row.operation); found != m_breaking.end()) {
        row.dot = found->second ? theme.alarm.ink : theme.faint;
    }
    if (const auto found = m_noted.find(row.operation); found != m_noted.end()) {
        row.note = "✎ " + found->second;
    }
}

OperationId MarksModel::target() const {
    return m_document.selection() ? m_document.selection() : m_document.currentOperation();
}

Key MarksModel::targetKey() {
    // The first cell is also what a click on the operation itself selects.
    const auto cells = m_document.history().cellsOf(target());
    const CellId cell = m_document.selection() ? m_document.subject() : CellId();
    return cell && cell != cells.front() ? m_locator->keyOf(cell) : m_locator->keyOf(target());
}

void MarksModel::setPins(std::vector<std::string> pins) {
    RunOptions options = m_document.run()->options;
    options.pins = std::move(pins);
    options.choices.clear();
    m_document.setOptions(options);
}

} // namespace fixscope
