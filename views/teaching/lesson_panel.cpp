// Plays a lesson: each page puts its program, run and moment in the window.

#include "core/open/open.h"
#include "core/support/error.h"
#include "core/teaching/prediction.h"
#include "core/teaching/scene.h"
#include "views/shell/file_watcher.h"
#include "views/shell/start_page.h"
#include "views/shell/user_files.h"
#include "views/teaching/feature.h"
#include "views/teaching/prose.h"
#include "views/teaching/question_card.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace fixscope {
namespace {

/// The entry of Session::view by which the panel knows a run that it asked for.
constexpr const char* lessonMark = "lesson page";

class LessonPanel : public Panel {
public:
    explicit LessonPanel(Workbench& bench)
        : Panel(bench.document(), "Lesson"), m_bench(bench), m_caption(makeParagraph({}, "muted")),
          m_title(makeParagraph()), m_text(makeParagraph()), m_card(new QuestionCard(bench)),
          m_answer(makeParagraph()), m_scroller(makeScroller(new QWidget)),
          m_count(makeLabel({}, "muted")), m_back(makeButton("Back", "", [this] { turn(-1); })),
          m_next(makeButton("Next", "primary", [this] { turn(1); })),
          m_watcher([this] { open(m_path, m_page); }) {
        layOut();
        addCommands();
        connect(m_card, &QuestionCard::revealed, this, &LessonPanel::showAnswer);
        connect(&document(), &Document::sessionOpened, this, [this](const Session& session) {
            m_isArriving = session.view.contains(lessonMark) && m_coming != nullptr;
        });
        connect(&document(), &Document::runChanged, this, &LessonPanel::takeRun);
        connect(&document(), &Document::lookChanged, this, &LessonPanel::showText);
        leave();
    }

    void open(const QString& path, std::size_t page = 0) {
        m_path = path;
        m_watcher.watch({path});
        try {
            const auto lesson =
                std::make_shared<const Lesson>(parseLesson(readText(path), path.toStdString()));
            stage(lesson, std::min(page, lesson->pages.size() - 1));
        } catch (const InputError& error) {
            m_bench.showError(toQt(error.describe(path.toStdString())));
        }
    }

private:
    void layOut() {
        m_title->setAccessibleName("Lesson page");
        m_text->setAccessibleName("Lesson text");
        m_answer->setAccessibleName("Lesson answer");
        auto* rows = new QVBoxLayout(m_scroller->widget());
        rows->setContentsMargins(12, 10, 12, 8);
        rows->setSpacing(8);
        for (QWidget* part :
             std::array<QWidget*, 5>{m_caption, m_title, m_text, m_card, m_answer}) {
            rows->addWidget(part);
        }
        rows->addStretch(1);
        auto* turning = new QHBoxLayout;
        turning->setContentsMargins(12, 6, 12, 10);
        turning->addWidget(m_back);
        turning->addWidget(m_count, 1, Qt::AlignCenter);
        turning->addWidget(m_next);
        column().addWidget(m_scroller, 1);
        column().addLayout(turning);
    }

    void addCommands() {
        constexpr auto menu = Workbench::Menu::Lessons;
        std::vector<StartPage::Card> cards;
        for (const QFileInfo& file : QDir(":/lessons").entryInfoList({"*.md"})) {
            const QString path = file.filePath();
            const Lesson lesson = parseLesson(readText(path), path.toStdString());
            const auto start = [this, path] { open(path); };
            cards.push_back({toQt(lesson.title), toQt(lesson.summary).simplified(),
                             grouped(cards.size() + 1), start});
            m_bench.addCommand(menu, plainCaption(cards.back().title), {}, start,
                               Workbench::Need::Nothing);
        }
        m_bench.panels().startPage.setSection("Lessons", cards);
        m_bench.menu(menu).addSeparator();
        const auto add = [&](const char* text, const char* keys,
                             const std::function<void()>& action) {
            m_commands.push_back(m_bench.addCommand(menu, text, QKeySequence(keys), action,
                                                    Workbench::Need::Nothing));
        };
        // A presenter's remote control sends these keys.
        add("Next Page", "PgDown", [this] { turn(1); });
        add("Previous Page", "PgUp", [this] { turn(-1); });
        add("Edit a Copy of This Lesson…", "", [this] { openCopy(m_bench, toQt(m_lesson->path)); });
        add("Leave the Lesson", "", [this] { leave(); });
        m_bench.addOpener([this](const QString& path) {
            if (path.endsWith(".md", Qt::CaseInsensitive)) {
                open(path);
            }
            return path.endsWith(".md", Qt::CaseInsensitive);
        });
    }

    /// Going on from an open question shows its answer first.
    void turn(int pages) {
        const std::size_t page = m_page + static_cast<std::size_t>(pages);
        if (pages > 0 && m_card->isWaiting()) {
            m_card->giveUp();
        } else if (m_lesson && page < m_lesson->pages.size()) {
            stage(m_lesson, page);
        }
    }

    void stage(const std::shared_ptr<const Lesson>& lesson, std::size_t number) {
        const LessonPage& page = lesson->pages[number];
        const bool isSameProgram =
            document().hasRun() && document().run()->input->bytes == page.program->bytes;
        if (!isSameProgram && !m_bench.mayLeave()) {
            return;
        }
        const RunOptions options = awaitsTrust(*lesson, page) ? RunOptions() : page.options;
        const bool isSameRun =
            m_lesson && isSameProgram && m_run.lock() == document().run() && m_options == options;
        m_coming = lesson;
        m_comingPage = number;
        m_comingOptions = options;
        if (isSameRun) {
            return showPage();
        }
        document().load(page.program->path,
                        isSameProgram ? Document::Place::Kept : Document::Place::Fresh,
                        [page, options](const std::stop_token& stop) {
                            Session session = openInput(*page.program, options, stop);
                            session.view[lessonMark] = "";
                            return session;
                        });
    }

    void takeRun(Document::Place place) {
        if (std::exchange(m_isArriving, false)) {
            showPage();
        } else if (place == Document::Place::Fresh) {
            leave();
        } else if (m_lesson) {
            // The reader is trying something, and the question was about the other run.
            showAnswer();
        }
    }

    void showPage() {
        m_lesson = std::exchange(m_coming, {});
        m_page = m_comingPage;
        m_options = m_comingOptions;
        m_run = document().run();
        const LessonPage& page = m_lesson->pages[m_page];
        m_card->clear();
        m_scene = {0, {}, page.text, page.answer};
        Docks::raise(*this);
        m_bench.showBanner("script", {});
        try {
            if (awaitsTrust(*m_lesson, page)) {
                offerScript();
            } else {
                m_scene = findScene(*m_lesson, page, document().history());
                m_bench.showBanner("error", {});
                goToScene(page.asks());
            }
        } catch (const InputError& error) {
            m_bench.showError(toQt(error.describe(m_lesson->path)));
        }
        m_answer->hide();
        m_scroller->verticalScrollBar()->setValue(0);
        showText();
        if (!m_card->isWaiting()) {
            m_next->setFocus();
        }
    }

    /// Until the reader trusts a lesson's script, its pages show the program's usual analysis.
    bool awaitsTrust(const Lesson& lesson, const LessonPage& page) const {
        return page.options.namesScript() && !lesson.path.starts_with(':') &&
               lesson.path != m_trusted;
    }

    void offerScript() {
        const auto trust = [this] {
            m_trusted = m_lesson->path;
            stage(m_lesson, m_page);
        };
        m_bench.showBanner("script",
                           "This page needs a script that came with the lesson, which has not been "
                           "run. Run it only if you trust where it came from.",
                           false, {{"Run the script", trust}});
    }

    void goToScene(bool asks) {
        const CellId cell =
            asks ? cellToPredict(document().history(), m_scene.moment, m_scene.cell) : m_scene.cell;
        document().goTo(cell ? document().trace().cells[cell].anchor.operation : OperationId(),
                        cell, m_scene.moment - (asks ? 1 : 0));
        if (asks) {
            m_card->ask(m_scene.moment, cell);
        }
    }

    void showAnswer() {
        m_answer->setVisible(!m_scene.answer.empty());
        m_next->setFocus();
        // This waits until the layout has made room.
        QTimer::singleShot(0, this, [this] {
            m_scroller->verticalScrollBar()->setValue(m_scroller->verticalScrollBar()->maximum());
        });
    }

    void showText() {
        const Theme& theme = document().theme();
        const std::size_t pages = m_lesson ? m_lesson->pages.size() : 0;
        QFont large = theme.heading;
        large.setPixelSize(theme.px(17));
        m_title->setFont(large);
        m_caption->setText(m_lesson ? toQt(m_lesson->title) : "Choose one from the Lessons menu.");
        m_title->setText(m_lesson ? toQt(m_lesson->pages[m_page].title) : "");
        showMarkdown(*m_text, toQt(m_scene.text), theme);
        showMarkdown(*m_answer, toQt(m_scene.answer), theme);
        m_count->setText(m_lesson ? grouped(m_page + 1) + " of " + grouped(pages) : "");
        m_back->setEnabled(m_page > 0);
        m_next->setEnabled(m_page + 1 < pages);
        for (QAction* command : m_commands) {
            command->setEnabled(m_lesson != nullptr);
        }
    }

    void leave() {
        if (m_lesson) {
            m_bench.showBanner("script", {});
        }
        m_trusted.clear();
        m_lesson = m_coming = nullptr;
        m_page = 0;
        m_scene = {};
        m_watcher.watch({});
        m_card->clear();
        showText();
        if (parentWidget() != nullptr) {
            parentWidget()->hide();
        }
    }

    Workbench& m_bench;
    QLabel* m_caption;
    QLabel* m_title;
    QLabel* m_text;
    QuestionCard* m_card;
    QLabel* m_answer;
    QScrollArea* m_scroller;
    QLabel* m_count;
    QToolButton* m_back;
    QToolButton* m_next;
    std::vector<QAction*> m_commands;
    FileWatcher m_watcher;
    QString m_path;

    std::shared_ptr<const Lesson> m_lesson;
    std::size_t m_page = 0;
    LessonScene m_scene;
    RunOptions m_options;
    /// The path of the lesson whose scripts the reader has agreed to run.
    std::string m_trusted;
    /// The run that the page was shown with, before any changes of the reader's own.
    std::weak_ptr<const Run> m_run;
    /// The page whose run is being solved.
    std::shared_ptr<const Lesson> m_coming;
    std::size_t m_comingPage = 0;
    RunOptions m_comingOptions;
    bool m_isArriving = false;
};

} // namespace

void addLessons(Workbench& bench) {
    bench.addPanel(new LessonPanel(bench), Workbench::Side::LeftTab, false);
}

} // namespace fixscope
