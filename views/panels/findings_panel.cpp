#include "views/panels/findings_panel.h"

#include "core/findings/causes.h"
#include "core/findings/checks.h"
#include "core/ir/text.h"
#include "views/text.h"
#include "views/widgets.h"

#include <QFileInfo>
#include <QLabel>
#include <QTimer>
#include <QVBoxLayout>

namespace fixscope {
namespace {

constexpr int checkDelayMilliseconds = 600;

QString placeOf(const Program& program, OperationId operation) {
    const SourcePosition source = program.source(operation);
    return source ? QFileInfo(toQt(source.file)).fileName() + ':' + QString::number(source.line)
                  : "line " + QString::number(program.line(operation));
}

/// The options under which a check runs: the user's, as far as they fit another analysis.
RunOptions optionsFor(const Check& check, const RunOptions& shown) {
    if (shown.analysis == check.analysis) {
        return shown;
    }
    RunOptions options{std::string(check.analysis),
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
    column().addWidget(m_list, 1);
    column().addWidget(m_detail);
    column().addWidget(m_causes);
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
            [this](int position) { pick(m_items[static_cast<std::size_t>(position)]); });
    connect(m_causes, &RowList::picked, this, [this, &document](int position) {
        document.goTo(m_causes->rows().at(position).row.operation);
    });
    connect(&document, &Document::runChanged, this, [this, &document] {
        m_detail->hide();
        m_causes->hide();
        if (const auto item = std::exchange(m_awaited, {}); item && item->run == document.run()) {
            pick(*item);
        }
    });
}

void FindingsPanel::refresh() {
    const std::shared_ptr<const Run> run = document().run();
    if (run == m_checked || std::ranges::find(m_items, run, &Item::run) != m_items.end()) {
        publish();
        return;
    }
    m_items.clear();
    m_list->setPlaceholder("Checking…");
    m_job.start(run->input->path, [this, run](const std::stop_token& stop) {
        std::vector<Item> items;
        QStringList subjects;
        for (const Check* check : checksFor(*run->program)) {
            const RunOptions options = optionsFor(*check, run->options);
            const auto checked = options == run->options ? run : solveAgain(*run, options, stop);
            if (checked->trace.converged) {
                subjects << toQt(check->subject);
                for (Finding& finding : check->find(checked->history)) {
                    items.push_back({std::move(finding), checked});
                }
            }
        }
        std::ranges::stable_sort(items, std::greater(),
                                 [](const Item& item) { return item.finding.weight; });
        return [this, run, subjects, items = std::move(items)] {
            if (run == document().run()) {
                m_checked = run;
                m_items = items;
                m_list->setPlaceholder(subjects.isEmpty() ? "No check applies to this run."
                                                          : "Nothing found. Checked for " +
                                                                subjects.join("; ") + '.');
                publish();
            }
        };
    });
}

void FindingsPanel::publish() {
    parentWidget()->setWindowTitle(m_items.empty() ? "Findings"
                                                   : "Findings " + grouped(m_items.size()));
    m_list->rows().reset(m_items.size(), [this](int position) {
        const Finding& finding = m_items[static_cast<std::size_t>(position)].finding;
        ListRow item;
        item.row.aside = toQt(oneLine(finding.message));
        item.row.note = placeOf(document().program(), finding.operation);
        item.row.operation = finding.operation;
        item.row.stripe = document().theme().solid(Tone::Coarse);
        item.toolTip = toQt(finding.kind) + ": " + toQt(finding.message);
        item.look = finding.operation == document().selection() ? ListRow::Look::Selected
                                                                : ListRow::Look::Plain;
        return item;
    });
}

void FindingsPanel::pick(const Item& item) {
    if (item.run != document().run()) {
        m_awaited = item;
        document().load(item.run->input->path, Document::Place::Kept,
                        [run = item.run](const std::stop_token&) { return Session{{run}}; });
        return;
    }
    const Finding& finding = item.finding;
    document().goTo(finding.operation, finding.cause, document().trace().end());
    m_message->setText(toQt(finding.message));
    m_advice->setText(toQt(finding.advice));
    m_detail->show();
    std::vector<ListRow> rows;
    for (const Cause& cause : causeChain(document().history(), finding)) {
        ListRow& row = rows.emplace_back();
        row.row.aside = toQt(oneLine(cause.text));
        row.row.note = placeOf(document().program(), cause.operation);
        row.row.noteIsLink = true;
        row.row.operation = cause.operation;
        row.toolTip = toQt(cause.text);
    }
    m_causes->setFixedHeight(static_cast<int>(rows.size()) * document().theme().rowHeight() + 6);
    m_causes->setVisible(!rows.empty());
    m_causes->rows().reset(std::move(rows));
}

} // namespace fixscope
