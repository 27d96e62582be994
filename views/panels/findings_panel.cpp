#include "views/panels/findings_panel.h"

#include "core/analyses/registry.h"
#include "core/results/causes.h"
#include "core/support/text.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QFileInfo>
#include <QLabel>
#include <QTimer>
#include <QVBoxLayout>

namespace fixscope {
namespace {

constexpr int checkDelayMilliseconds = 600;
constexpr std::size_t longestLine = 200;

QString placeOf(const Program& program, OperationId operation) {
    const SourcePosition source = program.source(operation);
    return source ? QFileInfo(toQt(source.file)).fileName() + ':' + QString::number(source.line)
                  : "line " + QString::number(program.line(operation));
}

/// The options under which a check runs: the user's, as far as they fit another analysis.
RunOptions optionsFor(const AnalysisInfo& analysis, const RunOptions& shown) {
    if (shown.analysis == analysis.name) {
        return shown;
    }
    RunOptions options{std::string(analysis.name),
                       shown.rules == "upstream" ? "upstream" : "default"};
    options.specializations = shown.specializations;
    return options;
}

} // namespace

FindingsPanel::FindingsPanel(Document& document)
    : Panel(document, "Findings"), m_list(new RowList(document, "Findings")),
      m_causes(new RowList(document, "Causes of the finding")), m_message(makeParagraph()),
      m_advice(makeParagraph({}, "muted")), m_detail(new QFrame) {
    m_detail->setProperty("role", "notice");
    auto* detail = new QVBoxLayout(m_detail);
    detail->addWidget(m_message);
    detail->addWidget(m_advice);
    m_detail->hide();
    m_causes->hide();
    column().addWidget(m_list, 2);
    column().addWidget(m_detail);
    column().addWidget(m_causes, 3);
    refreshOn({});
    // While hidden it checks too, so that its tab can show a count, but after the first picture.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    delay->setInterval(checkDelayMilliseconds);
    connect(&document, &Document::runChanged, delay, qOverload<>(&QTimer::start));
    connect(delay, &QTimer::timeout, this, [this] {
        if (!isVisible()) {
            refresh();
        }
    });
    connect(&m_job, &Job::failed, m_list, &RowList::setPlaceholder);
    connect(m_list, &RowList::picked, this,
            [this](int position) { pick(static_cast<std::size_t>(position) / rowsEach()); });
    connect(m_causes, &RowList::picked, this, [this, &document](int position) {
        document.goTo(m_causes->rows().at(position).row.operation);
    });
    for (const RowList* list : {m_list, m_causes}) {
        connect(list, &RowList::opened, &document, &Document::sourceRequested);
        connect(list, &RowList::picked, this, [&document](int, const RowHit& hit) {
            if (hit.isNote) {
                emit document.sourceRequested();
            }
        });
    }
    connect(&document, &Document::sessionOpened, this, [this, &document] {
        m_lines.reset();
        if (holdsSource(document.program())) {
            m_lines.emplace(document.program());
        }
    });
    connect(&document, &Document::runChanged, this, [this, &document] {
        m_detail->hide();
        m_causes->hide();
        m_picked.reset();
        if (const auto awaited = std::exchange(m_awaited, {});
            awaited && *awaited < m_items.size() && m_items[*awaited].run == document.run()) {
            pick(*awaited);
        }
    });
    document.addDecorator([this](Row& row) { decorate(row); });
}

void FindingsPanel::decorate(Row& row) const {
    if (const auto found = m_firstItems.find(row.operation);
        found != m_firstItems.end() && m_checked->program == document().run()->program) {
        row.warning = typeset(m_items[found->second].finding.message);
    }
}

void FindingsPanel::refresh() {
    const std::shared_ptr<const Run> run = document().run();
    if (run == m_checked || std::ranges::find(m_items, run, &Item::run) != m_items.end()) {
        publish();
        return;
    }
    m_items.clear();
    m_firstItems.clear();
    m_checked = nullptr;
    publish();
    m_list->setPlaceholder("Checking…");
    m_job.start(run->input->path, [this, run](const std::stop_token& stop) {
        std::vector<Item> items;
        QStringList subjects;
        for (const AnalysisInfo* analysis : checkedAnalyses(*run->program)) {
            const Check* check = analysis->check;
            const RunOptions options = optionsFor(*analysis, run->options);
            const auto checked = options == run->options ? run : solveAgain(*run, options, stop);
            if (checked->trace.converged) {
                subjects << toQt(check->subject);
                for (Finding& finding : check->find(checked->history)) {
                    items.push_back({std::move(finding), checked});
                }
            }
        }
        // Those that weigh nothing are in the order of the source.
        std::ranges::stable_sort(items, {}, [&](const Item& item) {
            const auto [file, line, column] = item.finding.weight == 0
                                                  ? run->program->source(item.finding.operation)
                                                  : SourcePosition();
            return std::tuple(item.finding.severity, ~item.finding.weight, file, line);
        });
        std::map<OperationId, std::size_t> firstItems;
        for (std::size_t position = 0; const Item& item : items) {
            firstItems.try_emplace(item.finding.operation, position++);
        }
        return [this, run, subjects, items = std::move(items),
                firstItems = std::move(firstItems)]() mutable {
            if (run == document().run()) {
                m_checked = run;
                m_items = std::move(items);
                m_firstItems = std::move(firstItems);
                m_list->setPlaceholder(subjects.isEmpty() ? "No check applies to this run."
                                                          : "Nothing found. Checked for " +
                                                                subjects.join("; ") + '.');
                publish();
                emit document().lookChanged();
            }
        };
    });
}

ListRow FindingsPanel::rowOn(OperationId operation, const std::string& words, int position) const {
    ListRow item;
    item.row.operation = operation;
    item.toolTip = typeset(words);
    const bool isFirst = static_cast<std::size_t>(position) % rowsEach() == 0;
    if (isFirst) {
        item.row.aside = typeset(oneLine(words));
    } else {
        item.row.tokens = {{TokenKind::Plain, oneLine(m_lines->of(operation), longestLine)}};
        item.indent = 1;
    }
    if (!isFirst || !m_lines) {
        item.row.note = placeOf(document().program(), operation);
        item.row.noteIsLink = true;
    }
    return item;
}

void FindingsPanel::publish() {
    parentWidget()->setWindowTitle(m_items.empty() ? "Findings"
                                                   : "Findings " + grouped(m_items.size()));
    m_list->rows().reset(m_items.size() * rowsEach(), [this](int position) {
        const std::size_t number = static_cast<std::size_t>(position) / rowsEach();
        const Finding& finding = m_items[number].finding;
        ListRow item =
            rowOn(finding.operation,
                  (finding.severity == Severity::Warning ? "" : "Portability: ") + finding.message,
                  position);
        const Tone tone = finding.severity == Severity::Warning ? Tone::Coarse : Tone::Partial;
        item.row.stripe = document().theme().solid(tone);
        item.toolTip.prepend(toQt(severityName(finding.severity)) + ", " + toQt(finding.kind) +
                             ": ");
        item.look = number == m_picked ? ListRow::Look::Selected : ListRow::Look::Plain;
        return item;
    });
}

void FindingsPanel::pick(std::size_t position) {
    const auto& [finding, run] = m_items[position];
    if (run != document().run()) {
        m_awaited = position;
        document().load(run->input->path, Document::Place::Kept,
                        [checked = run](const std::stop_token&) { return Session{{checked}}; });
        return;
    }
    m_picked = position;
    // A change of analysis has filled the list again.
    if (!m_list->currentIndex().isValid()) {
        m_list->setCurrentIndex(m_list->rows().index(static_cast<int>(position * rowsEach())));
    }
    document().goTo(finding.operation, finding.cause);
    document().showResult();
    m_message->setText(typeset(finding.message));
    m_advice->setText(typeset(finding.advice));
    m_detail->show();
    const std::vector<Cause> causes = causeChain(
        document().history(),
        findAnalysis(document().program(), document().run()->options.analysis).retell, finding);
    const std::size_t count = causes.size() * rowsEach();
    m_causes->setMaximumHeight(static_cast<int>(count) * document().theme().rowHeight() + 6);
    m_causes->setVisible(count > 0);
    m_causes->rows().reset(count, [this, causes](int row) {
        const Cause& cause = causes[static_cast<std::size_t>(row) / rowsEach()];
        return rowOn(cause.operation, cause.text, row);
    });
    // Once the list has made way for those.
    QTimer::singleShot(0, this, [this, position] {
        m_list->bringIntoSight(static_cast<int>((position + 1) * rowsEach()) - 1);
    });
}

} // namespace fixscope
