#include "views/debugger/marks_model.h"

#include "core/support/text.h"
#include "views/widgets/text.h"

namespace fixscope {
namespace {

/// Naming the operations of a larger function would be felt at the first mark.
constexpr std::uint32_t mostNamedAtOnce = 50'000;
constexpr int idleMilliseconds = 1000;

std::vector<Key*> keysIn(Marks& marks) {
    std::vector<Key*> keys;
    keys.reserve(marks.breakpoints.size() + marks.notes.size());
    for (Breakpoint& breakpoint : marks.breakpoints) {
        keys.push_back(&breakpoint.where);
    }
    for (Note& note : marks.notes) {
        keys.push_back(&note.where);
    }
    for (Key& key : marks.watches) {
        keys.push_back(&key);
    }
    return keys;
}

} // namespace

MarksModel::MarksModel(Workbench& bench) : QObject(&bench), m_document(bench.document()) {
    connect(&m_document, &Document::sessionOpened, this, &MarksModel::takeSession);
    connect(&m_document, &Document::runChanged, this, &MarksModel::changed);
    m_document.addPreparer([this](Document::Place place) { return prepare(place); });
    m_idle.setSingleShot(true);
    m_idle.setInterval(idleMilliseconds);
    connect(&m_idle, &QTimer::timeout, this, &MarksModel::learnNames);
    connect(&m_document, &Document::functionChanged, &m_idle, qOverload<>(&QTimer::start));
    m_document.addDecorator([this](Row& row) { decorate(row); });
    m_document.setStopFinder([this](Moment from, bool isForward) -> std::optional<Moment> {
        const auto halt = nextHalt(m_marks.breakpoints, m_hits, from,
                                   isForward ? Heading::Forward : Heading::Reverse);
        return halt ? std::optional(halt->step) : std::nullopt;
    });
}

Document::Preparation MarksModel::prepare(Document::Place place) {
    return [this, kept = m_marks,
            earlier = place == Document::Place::Kept ? m_document.run()
                                                     : nullptr](const Session& session) {
        const Run& run = *session.runs.front();
        Prepared prepared{
            {}, earlier ? makeBulky<Carrier>(*earlier->program, *run.program) : nullptr, earlier};
        Marks marks = earlier ? kept : session.marks;
        // Both remember what they work out, so asking again on the UI thread is quick.
        for (const Key* key : keysIn(marks)) {
            if (!prepared.locator) {
                prepared.locator = makeBulky<Locator>(run.history);
            }
            prepared.locator->operationAt(earlier ? prepared.carrier->carry(*key) : *key);
        }
        return [this, prepared] { m_prepared = prepared; };
    };
}

void MarksModel::learnNames() {
    const Function& function = m_document.program().functions[m_document.function()];
    if (m_locator || function.operations.size() <= mostNamedAtOnce) {
        return;
    }
    m_learning.start({}, [this, run = m_document.run(),
                          last = function.operations.back()](const std::stop_token&) {
        auto locator = makeBulky<Locator>(run->history);
        locator->keyOf(last);
        return [this, locator] { m_locator = m_locator ? m_locator : locator; };
    });
}

Locator& MarksModel::locator() {
    if (!m_locator) {
        m_locator = makeBulky<Locator>(m_document.history());
    }
    return *m_locator;
}

void MarksModel::takeSession(const Session& session, Document::Place place) {
    const Prepared prepared = std::exchange(m_prepared, {});
    if (place == Document::Place::Fresh) {
        m_marks = session.marks;
    } else {
        for (Key* key : keysIn(m_marks)) {
            *key = prepared.carrier->carry(*key);
        }
        // These pins no longer fit the module after an edit.
        std::ranges::copy(session.marks.idlePins, std::back_inserter(m_marks.idlePins));
    }
    std::erase_if(m_marks.idlePins, [&](const std::string& pin) {
        return std::ranges::count(m_document.run()->options.pins, pin) > 0;
    });
    m_locator = prepared.locator;
    m_learning.cancel();
    m_idle.start();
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
        m_hits.push_back(findHits(locator(), breakpoint));
        if (const OperationId operation = locator().operationAt(breakpoint.where)) {
            m_breaking[operation] = m_breaking[operation] || breakpoint.enabled;
        }
    }
    for (const Note& note : m_marks.notes) {
        if (const OperationId operation = locator().operationAt(note.where)) {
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
    return cell && cell != cells.front() ? locator().keyOf(cell) : locator().keyOf(target());
}

void MarksModel::setPins(std::vector<std::string> pins) {
    RunOptions options = m_document.run()->options;
    options.pins = std::move(pins);
    options.choices.clear();
    m_document.setOptions(options);
}

} // namespace fixscope
