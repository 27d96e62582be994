#include "views/shell/workbench.h"

#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QLabel>
#include <QMenuBar>
#include <QProgressBar>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>
#include <ranges>

namespace fixscope {
namespace {

/// Work that ends sooner than this shows no progress, which would only flicker.
constexpr int patienceMilliseconds = 100;
constexpr qsizetype bannerLines = 4;

/// A message with its buttons beside it, or below it where they would squeeze the text.
class Banner : public QFrame {
public:
    explicit Banner(QLabel* message) : buttons(new QHBoxLayout), m_parts(new QHBoxLayout(this)) {
        m_parts->setContentsMargins(12, 6, 8, 6);
        m_parts->addWidget(message, 1);
        m_parts->addLayout(buttons);
        m_parts->setAlignment(buttons, Qt::AlignRight);
    }

    QHBoxLayout* buttons;

protected:
    void resizeEvent(QResizeEvent* /*event*/) override {
        constexpr int shortestLine = 45;
        const int room = width() - buttons->sizeHint().width();
        m_parts->setDirection(room < shortestLine * fontMetrics().averageCharWidth()
                                  ? QBoxLayout::TopToBottom
                                  : QBoxLayout::LeftToRight);
    }

private:
    QBoxLayout* m_parts;
};

} // namespace

Workbench::Workbench(QSettings& settings)
    : m_settings(settings), m_centre(new QVBoxLayout), m_bannerColumn(new QVBoxLayout),
      m_stage(new QSplitter), m_progress(new QWidget), m_activity(makeLabel({}, "muted")) {
    setWindowTitle("Fixscope[*]");
    setContextMenuPolicy(Qt::NoContextMenu);
    addToolZones();
    for (int number = 0; const char* title :
                         {"&File", "&View", "&Run", "&Debug", "&Compare", "&Lessons", "&Help"}) {
        QMenu* added = menuBar()->addMenu(title);
        added->menuAction()->setVisible(false);
        m_menus[static_cast<Menu>(number++)] = added;
    }
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(m_centre);
    m_centre->setContentsMargins({});
    m_centre->setSpacing(0);
    m_centre->addLayout(m_bannerColumn);
    m_centre->addWidget(m_stage, 1);
    m_stage->setHandleWidth(1);
    m_stage->hide();

    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setAccessibleName("Progress");
    auto* progress = new QHBoxLayout(m_progress);
    progress->setContentsMargins({});
    progress->addWidget(m_activity);
    progress->addWidget(bar);
    progress->addWidget(makeButton("Cancel", "link", [this] {
        for (const auto& [job, activity] : m_jobs) {
            if (job) {
                job->cancel();
            }
        }
    }));
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(8, 0, 8, 0);
    statusBar()->setMinimumHeight(28);
    statusBar()->addPermanentWidget(m_progress);
    m_progress->hide();

    watch(m_document.job(), "Solving");
    watch(m_document.summaryJob(), "Summing up");
    connect(&m_document, &Document::loadingStarted, this,
            [this](const std::string& file, Document::Place place) {
                m_isLoadingRequest =
                    place == Document::Place::Fresh && toQt(file) == m_request.path;
            });
    connect(&m_document.job(), &Job::failed, this, [this](const QString& error) {
        if (m_isLoadingRequest) {
            emit openingFailed(error);
        }
    });
    connect(&m_document, &Document::sessionOpened, this, &Workbench::takeRun);
    connect(&m_document, &Document::lookChanged, this, &Workbench::takeTheme);
    m_document.setTheme(Theme(settings.value("dark", true).toBool(),
                              std::clamp(settings.value("scale", 1).toDouble(), 0.7, 3.0)));
}

Workbench::~Workbench() {
    // The parts look at the document, so they go before it does, the newest first.
    disconnect(&m_document, nullptr, nullptr, nullptr);
    for (const auto& [job, activity] : m_jobs) {
        if (job) {
            job->disconnect(this);
        }
    }
    m_docks.clear();
    delete takeCentralWidget();
}

void Workbench::addToolZones() {
    auto* strip = new QWidget;
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins({});
    for (QHBoxLayout*& zone : m_zones) {
        auto* holder = new QWidget;
        zone = new QHBoxLayout(holder);
        zone->setContentsMargins({});
        zone->setSpacing(4);
        // The two sides get the same width, whatever they hold, for as long as it fits.
        const bool isSide = &zone != &m_zones[1];
        holder->setSizePolicy(isSide ? QSizePolicy::Ignored : QSizePolicy::Fixed,
                              QSizePolicy::Preferred);
        zone->setSizeConstraint(QLayout::SetMinimumSize);
        row->addWidget(holder, isSide ? 1 : 0);
    }
    toolBar(Zone::Left).setAlignment(Qt::AlignLeft);
    strip->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    QToolBar* bar = addToolBar("Run");
    bar->setObjectName("Run");
    bar->setMovable(false);
    bar->addWidget(strip);
}

QMenu& Workbench::menu(Menu menu) {
    m_menus[menu]->menuAction()->setVisible(true);
    return *m_menus[menu];
}

void Workbench::takeTheme() {
    const Theme& theme = m_document.theme();
    if (std::exchange(m_appliedTheme, {theme.isDark, theme.scale}) != m_appliedTheme) {
        QApplication::setFont(theme.prose);
        QApplication::setPalette(theme.palette());
        qApp->setStyleSheet(theme.styleSheet());
    }
}

void Workbench::takeRun() {
    for (const auto& [topic, banner] : std::exchange(m_banners, {})) {
        banner->hide();
        banner->deleteLater();
    }
    for (QAction* action : m_runCommands) {
        action->setEnabled(true);
    }
    if (!m_docks.areArranged()) {
        m_docks.arrange(m_settings.value("docks").toByteArray());
    }
}

QAction* Workbench::addCommand(Menu where, const QString& text, const QKeySequence& keys,
                               const std::function<void()>& action, Need need) {
    QAction* added = menu(where).addAction(text, keys, this, action);
    if (need == Need::Run) {
        added->setEnabled(m_document.hasRun());
        m_runCommands.push_back(added);
    }
    return added;
}

QAction* Workbench::addSwitch(Menu where, const QString& text, const QString& key, bool isOnAtFirst,
                              const std::function<void(bool)>& apply) {
    QAction* added = menu(where).addAction(text);
    added->setCheckable(true);
    added->setChecked(m_settings.value(key, isOnAtFirst).toBool());
    apply(added->isChecked());
    connect(added, &QAction::toggled, this, [this, key, apply](bool isOn) {
        m_settings.setValue(key, isOn);
        apply(isOn);
    });
    return added;
}

void Workbench::watch(Job& job, const QString& activity) {
    m_jobs.emplace_back(&job, activity);
    connect(&job, &Job::failed, this, &Workbench::showError);
    connect(&job, &Job::runningChanged, this, [this] {
        QTimer::singleShot(isBusy() ? patienceMilliseconds : 0, this, &Workbench::refreshProgress);
    });
}

Job& Workbench::addJob(const QString& activity) {
    auto* job = new Job;
    job->setParent(this);
    watch(*job, activity);
    return *job;
}

bool Workbench::isBusy() const {
    return std::ranges::any_of(
        m_jobs, [](const auto& watched) { return watched.first && watched.first->isRunning(); });
}

void Workbench::refreshProgress() {
    for (const auto& [job, activity] : std::views::reverse(m_jobs)) {
        if (job && job->isRunning()) {
            m_activity->setText(activity + "…");
        }
    }
    m_progress->setVisible(isBusy());
}

void Workbench::showBanner(const QString& topic, const QString& text, bool isError,
                           const Actions& actions) {
    if (auto old = m_banners.extract(topic)) {
        old.mapped()->hide();
        old.mapped()->deleteLater();
    }
    if (text.isEmpty()) {
        return;
    }

    QStringList lines = text.split('\n');
    if (const qsizetype rest = lines.size() - bannerLines; rest > 1) {
        lines = lines.first(bannerLines)
                << "…and " + grouped(static_cast<std::size_t>(rest)) + " more.";
    }
    QLabel* message = makeParagraph(lines.join('\n'));
    message->setAccessibleName(isError ? "Error" : "Notice");
    message->setAlignment(Qt::AlignVCenter);
    auto* banner = new Banner(message);
    banner->setProperty("role", isError ? "alarm" : "notice");
    for (const auto& [caption, action] : actions) {
        banner->buttons->addWidget(makeButton(caption, "tab", action));
    }
    banner->buttons->addWidget(
        makeButton("Dismiss", "link", [this, topic] { showBanner(topic, {}); }));
    m_bannerColumn->addWidget(banner);
    m_banners[topic] = banner;
}

void Workbench::showError(const QString& text) {
    showBanner("error", text, true);
    emit errorShown(text);
}

void Workbench::showStatus(const QString& text) {
    statusBar()->showMessage(text);
}

void Workbench::open(const Request& request, const std::function<void()>& usual) {
    const Request earlier = std::exchange(m_request, request);
    for (const auto& opener : std::views::reverse(m_openers)) {
        if (opener(request.path)) {
            return;
        }
    }
    if (!mayLeave()) {
        m_request = earlier;
    } else if (usual) {
        usual();
    } else {
        m_document.open(request.path.toStdString(), request.read, request.options);
    }
}

void Workbench::reload() {
    if (std::ranges::all_of(m_reloadGuards, [](const auto& guard) { return guard(); })) {
        m_document.reload();
    }
}

void Workbench::addReloadGuard(std::function<bool()> mayReload) {
    m_reloadGuards.push_back(std::move(mayReload));
}

void Workbench::addOpener(std::function<bool(const QString&)> opener) {
    m_openers.push_back(std::move(opener));
}

void Workbench::addGuard(std::function<bool()> mayLeave) {
    m_guards.push_back(std::move(mayLeave));
}

bool Workbench::mayLeave() const {
    return std::ranges::all_of(m_guards, [](const auto& guard) { return guard(); });
}

bool Workbench::event(QEvent* event) {
    // Each menu sends an empty tip as it is hovered, which would wipe the status line.
    return event->type() == QEvent::StatusTip || QMainWindow::event(event);
}

void Workbench::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayLeave());
    m_settings.setValue("geometry", saveGeometry());
    if (event->isAccepted() && m_docks.areArranged()) {
        m_settings.setValue("docks", m_docks.state());
    }
}

} // namespace fixscope
