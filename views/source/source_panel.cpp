#include "views/source/source_panel.h"

#include "views/source/definition.h"
#include "views/source/settings_form.h"
#include "views/source/source_view.h"
#include "views/widgets/choice_button.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>

namespace fixscope {
namespace {

/// A menu longer than this is no use. Selecting an operation still shows any file.
constexpr std::size_t mostFilesListed = 60;
constexpr qsizetype faultsListed = 4;

QString titleOf(const SourceFile& file) {
    const QString name = QFileInfo(toQt(file.path)).fileName();
    return name.isEmpty() || name == "-" ? "(unnamed)" : name;
}

/// The first operation of the function that is shown which has a source line.
OperationId firstOnALine(const Document& document) {
    const IndexRange<OperationId> operations =
        document.program().functions[document.function()].operations;
    const auto found = std::ranges::find_if(operations, [&](OperationId operation) {
        return static_cast<bool>(document.program().source(operation));
    });
    return found == operations.end() ? OperationId() : *found;
}

} // namespace

SourcePanel::SourcePanel(Workbench& bench, EditedTexts& texts, SettingsForm* settings)
    : Panel(bench.document(), "Source"), m_bench(bench), m_texts(texts),
      m_fileMenu(new QMenu(this)), m_fileButton(new ChoiceButton(document(), "File", *m_fileMenu)),
      m_state(makeParagraph({}, "muted")),
      m_settingsButton(makeButton("Settings", "tab", [this] { showSettings(); })),
      m_settings(settings), m_settingsArea(new QScrollArea), m_message(makeParagraph({}, "muted")),
      m_legend(makeRichParagraph("Legend")), m_view(new SourceView(document())),
      m_searchBar(new SearchBar("Search the source", *m_view)) {
    m_state->setAccessibleName("State of the text");
    m_state->setContentsMargins(11, 4, 11, 4);
    m_message->setAccessibleName("About the text");
    m_message->setContentsMargins(11, 4, 11, 4);
    m_legend->setProperty("role", "note");
    m_legend->setContentsMargins(11, 3, 11, 3);
    m_settingsButton->setCheckable(true);
    m_settingsArea->setWidget(m_settings);
    m_settingsArea->setWidgetResizable(true);
    m_settingsArea->hide();
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(8, 2, 8, 6);
    bar->setSpacing(8);
    bar->addWidget(m_fileButton);
    bar->addStretch();
    bar->addWidget(m_settingsButton);
    column().addLayout(bar);
    column().addWidget(m_settingsArea);
    column().addWidget(m_searchBar);
    column().addWidget(m_view, 1);
    column().addWidget(m_legend);
    column().addWidget(m_message);
    column().addWidget(m_state);

    Document& shown = document();
    m_settings->readOptionsEdited = [this] { m_texts.analyse(m_settings->readOptions()); };
    m_settings->specializationsEdited = [this, &shown] {
        RunOptions options = shown.run()->options;
        options.specializations = m_settings->specializations();
        shown.setOptions(options);
    };
    bench.watch(m_job, "Finding the source lines");
    connect(&shown, &Document::sessionOpened, this, [this] {
        m_isMapped = false;
        m_isTextShown = false;
        m_view->setFacts(nullptr);
    });
    connect(&shown, &Document::runChanged, this, &SourcePanel::takeRun);
    connect(&shown, &Document::cursorChanged, this, [&] { follow(shown.currentOperation()); });
    connect(&shown, &Document::selectionChanged, this, [&] { follow(shown.selection()); });
    connect(&shown, &Document::revealRequested, this, [&] { follow(shown.selection()); });
    connect(&shown, &Document::functionChanged, this, [this] {
        if (!document().selection()) {
            follow(firstOnALine(document()));
        }
    });
    connect(m_view, &SourceView::definitionRequested, this, &SourcePanel::goToDefinition);
    bench.addCommand(Workbench::Menu::View, "Go to &Definition", QKeySequence("F12"),
                     [this] { m_view->askForDefinition(); });
    connect(&shown, &Document::sourceRequested, this, [this] { Docks::raise(*this); });
    for (const auto change : {&Document::selectionChanged, &Document::lookChanged,
                              &Document::faceChanged, &Document::summaryChanged}) {
        connect(&shown, change, this, &SourcePanel::showRemark);
    }
    connect(m_searchBar, &SearchBar::asked, this,
            [this](const QString& query, SearchBar::From from) {
                if (!query.isEmpty() && !m_view->search(query, from)) {
                    m_searchBar->tellNoMatch();
                }
            });
    connect(&shown.job(), &Job::failed, this, &SourcePanel::takeError);
    connect(&texts, &EditedTexts::changed, this, &SourcePanel::showState);
    connect(&texts, &EditedTexts::closing, this, [this] { m_view->setText(nullptr); });
}

const SourceFile* SourcePanel::file() const {
    return m_files && m_fileNumber < m_files->size() ? &(*m_files)[m_fileNumber] : nullptr;
}

void SourcePanel::takeRun(Document::Place place) {
    const std::shared_ptr<const Run> run = document().run();
    m_view->setFaults({}, {});
    if (place == Document::Place::Fresh) {
        m_files = nullptr;
        m_isPlaced = false;
        const OperationId shown =
            document().selection() ? document().selection() : firstOnALine(document());
        const bool hasSource =
            shown && document().showsResult() && !document().sourceLine(shown).empty();
        if (hasSource || (!run->program->compiled.empty() && isSourceText(run->input->bytes))) {
            comeForward();
        }
    }
    const auto known = m_filesProgram.lock() == run->program ? m_files : nullptr;
    m_job.start(run->input->path, [this, run, known](const std::stop_token&) -> Job::Delivery {
        auto files =
            known ? known : std::make_shared<const std::vector<SourceFile>>(mapSources(*run));
        return [this, run, files] {
            const std::string shownPath = file() == nullptr ? "" : file()->path;
            m_isMapped = true;
            m_files = files;
            m_filesProgram = run->program;
            const auto same = std::ranges::find(*m_files, shownPath, &SourceFile::path);
            m_fileNumber =
                same == m_files->end() ? 0 : static_cast<std::size_t>(same - m_files->begin());
            const int scrolled = m_view->verticalScrollBar()->value();
            m_texts.follow(*m_files);
            m_view->verticalScrollBar()->setValue(scrolled);

            refresh();
        };
    });
}

/// Source needs more room than a listing, but a width that the user then chooses is left alone.
void SourcePanel::comeForward() {
    Docks::raise(*this);
    if (!std::exchange(m_hasComeForward, true)) {
        QTimer::singleShot(0, this, [this] {
            m_bench.resizeDocks({qobject_cast<QDockWidget*>(parentWidget())},
                                {std::max(width(), m_bench.width() * 36 / 100)}, Qt::Horizontal);
        });
    }
}

void SourcePanel::setInSight(bool isInSight) {
    m_isInSight = isInSight;
    // A panel that has only just been shown has no height yet to scroll by.
    QTimer::singleShot(0, this, [this] {
        refresh();
        follow(m_isMapped ? document().selection() : OperationId());
    });
}

void SourcePanel::refresh() {
    if (!m_isMapped || !m_isInSight) {
        return;
    }
    m_fileMenu->clear();
    for (std::size_t number = 0; number < std::min(m_files->size(), mostFilesListed); ++number) {
        m_fileMenu->addAction(plainCaption(titleOf((*m_files)[number])), this,
                              [this, number] { showFile(number); });
    }
    showFile(m_fileNumber);
    showSettings();
    if (!std::exchange(m_isPlaced, true)) {
        for (const OperationId operation :
             document().program().functions[document().function()].operations) {
            if (const std::uint32_t line = m_view->lineOf(operation)) {
                m_view->verticalScrollBar()->setValue(static_cast<int>(line) - 2);
                break;
            }
        }
        follow(document().selection() ? document().selection() : document().currentOperation());
    }
}

void SourcePanel::showFile(std::size_t number) {
    m_fileNumber = number;
    const SourceFile* shown = file();
    m_view->setText(shown == nullptr ? nullptr : &m_texts.textOf(*shown));
    m_isTextShown = true;
    m_view->setReadOnly(shown == nullptr || !EditedText::isEditable(*shown));
    m_view->setTextInteractionFlags(m_view->textInteractionFlags() | Qt::TextSelectableByKeyboard);
    m_view->setPlaceholderText(
        shown != nullptr ? shown->absence
                         : "This module records no source lines. Compile it with debug information "
                           "(-g), or open the source itself.");
    m_fileButton->setVisible(shown != nullptr);
    if (shown != nullptr) {
        m_fileButton->setChoice(titleOf(*shown));
        m_fileButton->setToolTip(plainToolTip(toQt(shown->path)));
    }
    showState();
}

void SourcePanel::showState() {
    const SourceFile* shown = file();
    const bool isCurrent =
        m_isMapped && m_isTextShown && shown != nullptr && m_texts.isAnalysed(*shown);
    m_view->setFacts(isCurrent ? shown : nullptr);
    m_state->setText(m_texts.isModified() ? "Edited; Ctrl+S saves"
                     : shown != nullptr && !EditedText::isEditable(*shown)
                         ? "Read-only: " + EditedText::whyReadOnly(*shown)
                         : "");
    m_state->setVisible(!m_state->text().isEmpty());
    showRemark();
}

void SourcePanel::showRemark() {
    QStringList lines;
    for (const auto& [line, cause] : m_view->faults()) {
        lines << (lines.size() < faultsListed ? QString("Line %1: ").arg(line) + cause : "…");
    }
    lines.removeDuplicates();
    m_legend->setText(m_view->legend());
    m_legend->setVisible(!m_legend->text().isEmpty());
    // Result has the finding in its own column.
    if (const QString warning = m_view->warningOn(m_view->lineOf(document().selection()));
        !warning.isEmpty() && !document().showsResult()) {
        lines << warning;
    }

    m_message->setText(lines.join('\n'));
    m_message->setVisible(!lines.isEmpty());
}

void SourcePanel::saveAs() {
    if (const SourceFile* shown = file(); shown != nullptr && EditedText::isEditable(*shown)) {
        m_texts.saveAs(*shown);
    } else {
        m_bench.showStatus("The Source panel shows no text that can be edited.");
    }
}

void SourcePanel::showSettings() {
    const bool hasSettings = m_settings->presentRun(*document().run());
    m_settingsButton->setVisible(hasSettings);
    m_settingsArea->setVisible(hasSettings && m_settingsButton->isChecked());
    m_settingsArea->setFixedHeight(std::min(m_settings->sizeHint().height(), height() / 2));
}

void SourcePanel::takeError(const QString& message) {
    if (file() == nullptr) {
        return;
    }
    const std::vector<Fault> faults = faultsIn(message);
    m_view->setFaults(faults, file()->path);
    showState();
    // Said once is enough, and a banner would move the graph at each slip of the finger.
    if (m_view->hasFocus() && m_view->faults().size() == faults.size()) {
        m_bench.showBanner("error", {});
    }
}

void SourcePanel::goToDefinition(const QString& name, std::uint32_t line) {
    const auto found =
        m_isMapped ? findDefinition(*m_files, m_fileNumber, line, name) : std::nullopt;
    if (!found) {
        return m_bench.showStatus("No definition of " + name + " was found.");
    }
    // So that Go Back returns here.
    document().goTo(document().selection());
    if (found->file != m_fileNumber) {
        m_view->setFaults({}, {});
        showFile(found->file);
    }
    m_view->goToLine(found->line, found->column);
}

void SourcePanel::follow(OperationId operation) {
    if (!operation || !m_isMapped || !m_isInSight || m_view->isPicking() || file() == nullptr) {
        return;
    }
    if (m_view->lineOf(operation) == 0 && file()->kind != SourceFile::Kind::Listing) {
        const std::uint32_t line = document().program().source(operation).line;
        const auto holder = std::ranges::find_if(*m_files, [&](const SourceFile& other) {
            return other.kind != SourceFile::Kind::Listing &&
                   std::ranges::binary_search(other.operationsOn(line), operation);
        });
        if (holder != m_files->end()) {
            m_view->setFaults({}, {});
            showFile(static_cast<std::size_t>(holder - m_files->begin()));
        }
    }
    m_view->bringIntoSight(m_view->lineOf(operation));
}

} // namespace fixscope
