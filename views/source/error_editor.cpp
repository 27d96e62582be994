#include "views/source/feature.h"

#include "core/open/open.h"
#include "core/storage/stored_module.h"
#include "core/support/system/replace_file.h"
#include "views/shell/autosave.h"
#include "views/shell/dialogs.h"
#include "views/source/edited_text.h"
#include "views/source/source_view.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QDataStream>
#include <QDialog>
#include <QFileInfo>
#include <QTextBlock>
#include <QTimer>
#include <QToolButton>
#include <ranges>

namespace fixscope {
namespace {

constexpr int checkingPauseMilliseconds = 300;
/// There is no run to make a session of, so these texts are autosaved in a file of their own.
constexpr const char* autosaveExtension = "edits";

/// None for a file that the editor cannot hold.
std::optional<SourceFile> editableFile(const std::string& path) {
    const SourceFile file{path, SourceFile::Kind::Input, plainTextOf(path).value_or("")};
    const bool fits = !file.text.empty() && file.text.size() <= SourceFile::longestText &&
                      file.text.find('\0') == std::string::npos && EditedText::isEditable(file);
    return fits ? std::optional(file) : std::nullopt;
}

class ErrorEditor : public QDialog {
public:
    ErrorEditor(Workbench& bench, Workbench::Request request, const SourceFile& file,
                SettingsForm* settings)
        : QDialog(&bench), m_bench(bench), m_request(std::move(request)),
          m_view(new SourceView(bench.document())), m_settings(settings),
          m_list(new RowList(bench.document(), "Errors")),
          m_open(makeButton("Open", "primary", [this] { saveAndOpen(); })),
          m_autosave(bench, autosaveExtension) {
        setAttribute(Qt::WA_DeleteOnClose);
        resize(bench.size() * 0.8);
        m_view->setAccessibleName("Text with errors");

        m_settings->readOptionsEdited = [this] { check(); };
        auto* top = new QHBoxLayout;
        top->addWidget(m_view, 2);
        top->addWidget(m_settings, 1);
        m_settings->setVisible(m_settings->presentText(file.text, m_request.read));
        auto* column = new QVBoxLayout(this);
        column->addLayout(top, 4);
        column->addWidget(m_list, 1);
        column->addWidget(m_open, 0, Qt::AlignRight);

        m_pause.setSingleShot(true);
        m_pause.setInterval(checkingPauseMilliseconds);
        connect(&m_pause, &QTimer::timeout, this, &ErrorEditor::check);
        connect(&m_pause, &QTimer::timeout, this, &ErrorEditor::autosave);
        connect(this, &QDialog::finished, this, [this] {
            m_pause.stop();
            m_autosave.discard();
        });
        connect(&m_job, &Job::failed, this,
                [this](const QString& error) { list(faultsIn(error)); });
        connect(m_list, &RowList::picked, this,
                [this](int position) { goTo(m_faults[static_cast<std::size_t>(position)]); });
        showFile(file);
    }

    /// The editor goes before the texts that it shows.
    ~ErrorEditor() override { delete m_view; }

    /// Opens an editor with the texts that autosave() wrote.
    static void restore(Workbench& bench, const QString& orphan, SettingsFormMaker makeForm) {
        QFile file(orphan);
        QList<QStringList> texts;
        if (file.open(QIODevice::ReadOnly)) {
            QDataStream stream(&file);
            stream >> texts;
        }
        if (texts.isEmpty() ||
            std::ranges::any_of(texts, [](const QStringList& text) { return text.size() != 3; })) {
            return bench.showError("The autosaved text cannot be read. It is in " + orphan);
        }
        const auto typed = [](const QStringList& text) {
            return SourceFile{text[0].toStdString(), SourceFile::Kind::Input,
                              text[2].toStdString()};
        };
        auto* editor = new ErrorEditor(bench, {texts.front()[0], {}, {.prefersLeading = true}},
                                       typed(texts.front()), makeForm());
        for (const QStringList& text : std::views::reverse(texts)) {
            editor->showFile(typed(text));
            editor->m_texts[editor->m_shown]->setSaved(text[1].toStdString());
        }
        editor->m_open->setText("Save and Open");
        editor->m_autosave.adopt(orphan);
        editor->check();
        editor->open();
    }

    void list(std::vector<Fault> faults) {
        m_faults = std::move(faults);
        std::vector<ListRow> rows;
        for (const auto& [file, line, cause] : m_faults) {
            ListRow& item = rows.emplace_back();
            item.row.aside = item.toolTip = cause;
            item.row.note =
                line == 0 ? "" : QFileInfo(toQt(file)).fileName() + ':' + QString::number(line);
            item.row.stripe = m_bench.document().theme().alarm.ink;
        }
        m_list->setPlaceholder("No errors are left.");
        m_list->rows().reset(std::move(rows));
        m_view->setFaults(m_faults, m_shown);
    }

    void goTo(const Fault& fault) {
        if (const auto file = editableFile(fault.file)) {
            showFile(*file);
            m_view->setTextCursor(QTextCursor(m_view->document()->findBlockByNumber(
                std::min(fault.line, m_view->blockCount()) - 1)));
            m_view->centerCursor();
        }
        m_view->setFocus();
    }

    void reject() override {
        const auto answer =
            isModified() ? askWhetherToSave(*this, "Save your edits?") : QMessageBox::Discard;
        if (answer == QMessageBox::Discard || (answer == QMessageBox::Save && save())) {
            QDialog::reject();
        }
    }

private:
    void showFile(const SourceFile& file) {
        std::unique_ptr<EditedText>& edited = m_texts[m_shown = file.path];
        if (!edited) {
            edited = std::make_unique<EditedText>(m_bench.document(), file, "");
            connect(edited.get(), &EditedText::edited, this, [this] {
                m_open->setText(isModified() ? "Save and Open" : "Open");
                m_pause.start();
            });
        }
        setWindowTitle(QFileInfo(toQt(file.path)).fileName());
        m_view->setText(&edited->editorText());
        m_view->setFaults(m_faults, m_shown);
    }

    bool isModified() const {
        return std::ranges::any_of(m_texts,
                                   [](const auto& entry) { return entry.second->isModified(); });
    }

    /// Each text is its path, what its file held, and what was typed. The opened one comes first.
    void autosave() {
        if (!isModified()) {
            return m_autosave.discard();
        }
        QList<QStringList> texts;
        for (const auto& [path, edited] : m_texts) {
            texts.insert(toQt(path) == m_request.path ? 0 : texts.size(),
                         {QFileInfo(toQt(path)).absoluteFilePath(), toQt(edited->saved()),
                          toQt(edited->text())});
        }
        QByteArray bytes;
        QDataStream stream(&bytes, QIODevice::WriteOnly);
        stream << texts;
        m_autosave.write(
            [bytes](const std::string& path) { replaceFile(path, bytes.toStdString()); },
            QFileInfo(m_request.path).fileName());
    }

    void check() {
        Input input{{}, m_request.path.toStdString(), m_settings->readOptions()};
        for (const auto& [path, edited] : m_texts) {
            (path == input.path ? input.bytes : input.includes[path]) = edited->text();
        }
        m_job.start(input.path, [this, input](const std::stop_token&) {
            readModule(input);
            return [this] { list({}); };
        });
    }

    bool save() {
        return std::ranges::all_of(m_texts, [this](const auto& entry) {
            return !entry.second->isModified() || entry.second->save(m_bench);
        });
    }

    void saveAndOpen() {
        if (save()) {
            accept();
            m_bench.open({toQt(m_texts.at(m_request.path.toStdString())->path()),
                          m_settings->readOptions(), m_request.options});
        }
    }

    Workbench& m_bench;
    Workbench::Request m_request;
    SourceView* m_view;
    SettingsForm* m_settings;
    RowList* m_list;
    QToolButton* m_open;
    Autosave m_autosave;
    /// The text that was opened, and each included one that has been shown.
    std::map<std::string, std::unique_ptr<EditedText>> m_texts;
    std::string m_shown;
    std::vector<Fault> m_faults;
    QTimer m_pause;
    Job m_job;
};

} // namespace

void addErrorEditor(Workbench& bench, SettingsFormMaker makeForm) {
    auto* orphans = new Autosave(bench, autosaveExtension);
    orphans->setParent(&bench);
    orphans->offerOrphans([&bench, makeForm](const QString& orphan) {
        ErrorEditor::restore(bench, orphan, makeForm);
    });
    QObject::connect(
        &bench, &Workbench::openingFailed, &bench, [&bench, makeForm](const QString& error) {
            const std::string path = bench.request().path.toStdString();
            const auto file = editableFile(path);
            const std::vector<Fault> faults = faultsIn(error);
            if (!file || isRecording(file->text) ||
                (faults.front().file != path && !isSourceText(file->text))) {
                return;
            }
            const auto edit = [&bench, makeForm, path, faults, request = bench.request()] {
                if (const auto present = editableFile(path)) {
                    auto* dialog = new ErrorEditor(bench, request, *present, makeForm());
                    dialog->list(faults);
                    dialog->open();
                    dialog->goTo(faults.front());
                }
            };
            bench.showBanner("error", error, true, {{"Edit…", edit}});
        });
}

} // namespace fixscope
