#include "views/source/edited_texts.h"

#include "views/shell/dialogs.h"
#include "views/widgets/text.h"

#include <QFileInfo>
#include <QKeyEvent>
#include <algorithm>

namespace fixscope {
namespace {

/// How long typing must pause before the analysis follows.
constexpr int pauseMilliseconds = 300;

} // namespace

EditedTexts::EditedTexts(Workbench& bench) : QObject(&bench), m_bench(bench) {
    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseMilliseconds);
    connect(&m_pause, &QTimer::timeout, this,
            [this] { analyse(m_bench.document().run()->input->options); });
    connect(&bench.document(), &Document::sessionOpened, this,
            [this](const Session& /*session*/, Document::Place place) {
                if (place == Document::Place::Fresh) {
                    close();
                }
            });
    connect(this, &EditedTexts::changed, this, [this] { m_bench.setWindowModified(isModified()); });
    bench.addGuard([this] { return mayLeave(); });
    bench.addReloadGuard([this] { return mayReload(); });
    bench.installEventFilter(this);
}

EditedTexts::Entry* EditedTexts::find(const SourceFile& file) {
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& entry) {
        return entry.kind == file.kind && entry.isOf(file.path);
    });
    return found == m_entries.end() ? nullptr : &*found;
}

QTextDocument& EditedTexts::textOf(const SourceFile& file) {
    if (const Entry* entry = find(file)) {
        return entry->edited->editorText();
    }
    const Document& document = m_bench.document();
    const bool isListing = file.kind == SourceFile::Kind::Listing;
    auto edited = std::make_unique<EditedText>(
        document, file, isListing ? document.program().format().lineComment : "");
    connect(edited.get(), &EditedText::edited, this, [this] {
        m_pause.start();
        emit changed();
    });
    m_entries.push_back({std::move(edited), file.kind, file.path, file.text});
    return m_entries.back().edited->editorText();
}

bool EditedTexts::isAnalysed(const SourceFile& file) {
    const Entry* entry = find(file);
    return entry == nullptr || entry->edited->text() == file.text;
}

bool EditedTexts::isModified() const {
    return std::ranges::any_of(m_entries,
                               [](const Entry& entry) { return entry.edited->isModified(); });
}

void EditedTexts::follow(std::span<const SourceFile> files) {
    for (const SourceFile& file : files) {
        if (Entry* entry = find(file);
            entry != nullptr && !entry->edited->isModified() && file.text != entry->sent) {
            entry->edited->load(entry->sent = file.text);
        }
    }
    emit changed();
}

void EditedTexts::analyse(const ReadOptions& options) {
    m_pause.stop();
    const Run& run = *m_bench.document().run();
    Input input = *run.input;
    input.options = options;
    for (Entry& entry : m_entries) {
        const EditedText& edited = *entry.edited;
        if (entry.kind == SourceFile::Kind::Included) {
            input.includes[entry.origin] = entry.sent = edited.text();
        } else if (entry.kind != SourceFile::Kind::Recorded && entry.isOf(run.input->path) &&
                   (edited.isModified() || !edited.text().empty())) {
            input.bytes = entry.sent = edited.text();
            input.path = edited.path();
        }
    }
    // A text that has moved to another folder still means the files that were beside it.
    if (const QString folder = QFileInfo(toQt(run.input->path)).absolutePath();
        !run.program->includes.empty() && folder != QFileInfo(toQt(input.path)).absolutePath()) {
        input.options.includeFolders.push_back(folder.toStdString());
    }
    m_bench.document().reload(std::move(input));
}

bool EditedTexts::save() {
    const bool isSaved = std::ranges::all_of(m_entries, [this](const Entry& entry) {
        return !entry.edited->isModified() || entry.edited->save(m_bench);
    });
    takeSaved();
    return isSaved;
}

void EditedTexts::saveAs(const SourceFile& file) {
    textOf(file);
    if (find(file)->edited->saveAs(m_bench)) {
        takeSaved();
    }
}

void EditedTexts::takeSaved() {
    const Input& input = *m_bench.document().run()->input;
    for (Entry& entry : m_entries) {
        if (entry.kind != SourceFile::Kind::Included && entry.edited->path() != entry.origin &&
            entry.edited->path() != input.path) {
            entry.origin = input.path;
            emit m_bench.fileSaved(toQt(entry.edited->path()));
            m_pause.start();
        }
    }
    if (!isModified()) {
        m_bench.showBanner("edits", {});
    }
    emit changed();
}

void EditedTexts::discard() {
    m_pause.stop();
    for (Entry& entry : m_entries) {
        if (entry.edited->isModified()) {
            entry.edited->revert();
            entry.sent = entry.edited->text();
        }
    }
    emit changed();
}

bool EditedTexts::mayLeave() {
    const auto unsaved = std::ranges::find_if(
        m_entries, [](const Entry& entry) { return entry.edited->isModified(); });
    if (unsaved == m_entries.end()) {
        return true;
    }
    const auto answer = askWhetherToSave(
        m_bench, "Save your edits to " + QFileInfo(toQt(unsaved->edited->path())).fileName() + '?');
    // A late analysis of the old text must not replace what is opened next.
    if (answer == QMessageBox::Discard || (answer == QMessageBox::Save && save())) {
        m_pause.stop();
        return true;
    }
    return false;
}

bool EditedTexts::mayReload() {
    if (!isModified()) {
        return true;
    }
    const bool hasChanged = std::ranges::any_of(m_entries, [](const Entry& entry) {
        return entry.kind != SourceFile::Kind::Recorded && !entry.edited->matchesDisk();
    });
    const auto reload = [this] {
        discard();
        m_bench.reload();
    };
    if (hasChanged) {
        m_bench.showBanner("edits", "The file changed on disk. Your unsaved edits are kept.", false,
                           {{"Discard my edits", reload}});
    } else {
        m_bench.showStatus("Not reloaded, since there are unsaved edits.");
    }
    return false;
}

void EditedTexts::close() {
    m_pause.stop();
    emit closing();
    m_entries.clear();
    m_bench.setWindowModified(false);
}

/// While there are edits, Ctrl+S saves them, whatever else it is bound to.
bool EditedTexts::eventFilter(QObject* /*watched*/, QEvent* event) {
    const bool isKey =
        event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save) || !isModified()) {
        return false;
    }
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        save();
    }
    return true;
}

} // namespace fixscope
