#include "views/source/edited_texts.h"

#include "views/shell/dialogs.h"
#include "views/widgets/text.h"

#include <QDataStream>
#include <QFileInfo>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <algorithm>
#include <set>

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
                // What was typed may not belong to this run. If it does, follow() sends it.
                m_pause.stop();
                if (place == Document::Place::Fresh) {
                    close();
                }
            });
    connect(this, &EditedTexts::changed, this, [this] {
        // Restored edits come before the first title, which has the place for the mark.
        m_bench.setWindowModified(hasUnsavedEdits() && m_bench.windowTitle().contains("[*]"));
    });
    bench.addGuard([this] { return mayLeave(); });
    bench.addReloadGuard([this] { return mayReload(); });
    bench.installEventFilter(this);
}

bool EditedTexts::Entry::isOf(const std::string& path) const {
    return origin == path || edited->path() == path || isSameFile(edited->path(), path);
}

EditedTexts::Entry* EditedTexts::find(const SourceFile& file) {
    const auto found = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return entry.isInRun && entry.isOf(file); });
    return found == m_entries.end() ? nullptr : &*found;
}

EditedTexts::Entry& EditedTexts::add(const SourceFile& file) {
    const Document& document = m_bench.document();
    const bool isListing = file.kind == SourceFile::Kind::Listing;
    m_entries.push_back(
        {std::make_unique<EditedText>(document, file,
                                      isListing ? document.program().format().lineComment : ""),
         file.kind, file.path, file.text, file.text});
    Entry& entry = m_entries.back();
    connect(entry.edited.get(), &EditedText::edited, this, [this, &entry] {
        entry.wasTypedIn = true;
        m_pause.start();
        emit changed();
    });
    return entry;
}

QTextDocument& EditedTexts::textOf(const SourceFile& file) {
    const Entry* entry = find(file);
    return (entry != nullptr ? *entry : add(file)).edited->editorText();
}

bool EditedTexts::isAnalysed(const SourceFile& file) {
    const Entry* entry = find(file);
    return entry == nullptr || entry->edited->text() == file.text;
}

bool EditedTexts::isModified() const {
    return std::ranges::any_of(
        m_entries, [](const Entry& entry) { return entry.isInRun && entry.isUnsaved(); });
}

bool EditedTexts::hasUnsavedEdits() const {
    return std::ranges::any_of(m_entries, &Entry::isUnsaved);
}

std::string EditedTexts::unsavedEdits() const {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (const Entry& entry : m_entries) {
        if (entry.isUnsaved()) {
            const QString path = toQt(entry.edited->path());
            stream << entry.kind << entry.isInRun << toQt(entry.origin)
                   << (QFileInfo::exists(path) ? QFileInfo(path).absoluteFilePath() : path)
                   << toQt(entry.edited->saved()) << toQt(entry.analysed)
                   << toQt(entry.edited->text());
        }
    }
    return bytes.toStdString();
}

void EditedTexts::restore(const std::string& edits) {
    for (QDataStream stream(QByteArray::fromStdString(edits)); !stream.atEnd();) {
        SourceFile::Kind kind{};
        bool isInRun = false;
        std::array<QString, 5> fields;
        auto& [origin, path, saved, analysed, text] = fields;
        stream >> kind >> isInRun >> origin >> path >> saved >> analysed >> text;
        if (stream.status() != QDataStream::Ok) {
            break;
        }
        // A relative path may mean another file to this process than to the one that ended.
        const bool isSame = isSameFile(origin.toStdString(), path.toStdString());
        Entry& entry = add({(isSame ? origin : path).toStdString(), kind, text.toStdString()});
        entry.edited->setSaved(saved.toStdString());
        entry.origin = origin.toStdString();
        entry.sent = entry.analysed = analysed.toStdString();
        entry.isInRun = isInRun;
        entry.wasTypedIn = true;
    }
    emit changed();
}

/// Chooses what the editor shows for a text of a new run. Null if it has never shown that file.
EditedTexts::Entry* EditedTexts::versionFor(const SourceFile& file) {
    Entry* shown = find(file);
    if (shown != nullptr && !shown->edited->isModified() && shown->edited->text() != file.text &&
        !shown->edited->matchesDisk()) {
        // Another program has saved the file.
        shown->edited->load(shown->sent = file.text);
    }
    const auto wasRun = [&](const Entry& entry) {
        return entry.sent == file.text || entry.analysed == file.text;
    };
    if (shown != nullptr && wasRun(*shown)) {
        return shown;
    }
    Entry* unsaved = nullptr;
    for (Entry& entry : m_entries) {
        if (entry.isOf(file) && wasRun(entry)) {
            return &entry;
        }
        unsaved = entry.isOf(file) && entry.isUnsaved() ? &entry : unsaved;
    }
    if (shown == nullptr) {
        // The window has come back to a file, and read it from the disk again.
        return unsaved;
    }
    // This is another version of the file that was shown.
    Entry& version = add(file);
    version.edited->setSaved(shown->edited->saved());
    return &version;
}

void EditedTexts::follow(std::span<const SourceFile> files) {
    std::set<const Entry*> inRun;
    m_editable.clear();
    for (const SourceFile& file : files) {
        if (EditedText::isEditable(file)) {
            m_editable.push_back({file.path, file.kind, file.text});
        }
        if (Entry* entry = versionFor(file)) {
            inRun.insert(entry);
            entry->analysed = file.text;
            const std::string& text = entry->edited->text();
            if (text != file.text && (!entry->isInRun || text != entry->sent)) {
                m_pause.start();
            }
            if (!entry->isInRun && plainTextOf(entry->edited->path()) == text) {
                entry->edited->setSaved(text);
            }
        }
    }
    for (Entry& entry : m_entries) {
        entry.isInRun = inRun.contains(&entry);
    }
    emit changed();
}

const SourceFile* EditedTexts::editable(const std::string& path) const {
    const auto found = std::ranges::find(m_editable, path, &SourceFile::path);
    return found == m_editable.end() ? nullptr : &*found;
}

void EditedTexts::insertLine(const SourceFile& file, std::uint32_t above, const QString& text) {
    static const QRegularExpression indent("^[ \t]*");
    const QTextBlock block = textOf(file).findBlockByNumber(static_cast<int>(above) - 1);
    QTextCursor(block).insertText(indent.match(block.text()).captured() + text + '\n');
}

void EditedTexts::analyse(const ReadOptions& options) {
    m_pause.stop();
    const Run& run = *m_bench.document().run();
    Input input = *run.input;
    input.options = options;
    for (Entry& entry : m_entries) {
        const EditedText& edited = *entry.edited;
        if (!entry.isInRun) {
            continue;
        }
        if (entry.kind == SourceFile::Kind::Included) {
            input.includes[entry.origin] = input.includes[edited.path()] = entry.sent =
                edited.text();
        } else if (entry.kind != SourceFile::Kind::Recorded && entry.isOf(run.input->path) &&
                   (edited.isModified() || !edited.text().empty())) {
            input.bytes = entry.sent = edited.text();
            input.path = isSameFile(input.path, edited.path()) ? input.path : edited.path();
        }
    }
    // A text that has moved to another folder still means the files that were beside it.
    if (const QString folder = QFileInfo(toQt(run.input->path)).absolutePath();
        !run.program->includes.empty() && folder != QFileInfo(toQt(input.path)).absolutePath()) {
        input.options.includeFolders.push_back(folder.toStdString());
    }
    m_bench.document().reload(std::move(input));
}

bool EditedTexts::saveEntry(Entry& entry, bool asksWhere) {
    EditedText& text = *entry.edited;
    if (!(asksWhere ? text.saveAs(m_bench) : text.save(m_bench))) {
        return false;
    }
    entry.wasTypedIn = false;
    for (const Entry& version : m_entries) {
        if (isSameFile(version.edited->path(), text.path())) {
            version.edited->setSaved(text.text());
        }
    }
    return true;
}

bool EditedTexts::save() {
    const bool isSaved = std::ranges::all_of(m_entries, [this](Entry& entry) {
        return !entry.isInRun || !entry.isUnsaved() || saveEntry(entry, false);
    });
    takeSaved();
    return isSaved;
}

void EditedTexts::saveAs(const SourceFile& file) {
    textOf(file);
    if (saveEntry(*find(file), true)) {
        takeSaved();
    }
}

void EditedTexts::takeSaved() {
    const Input& input = *m_bench.document().run()->input;
    for (Entry& entry : m_entries) {
        if (entry.isInRun && entry.kind != SourceFile::Kind::Included &&
            entry.edited->path() != entry.origin && !isSameFile(entry.edited->path(), input.path)) {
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
        if (entry.isInRun && entry.isUnsaved()) {
            entry.edited->revert();
            entry.sent = entry.analysed = entry.edited->text();
        }
    }
    emit changed();
}

bool EditedTexts::mayLeave() {
    for (Entry& entry : m_entries) {
        if (!entry.isUnsaved()) {
            continue;
        }
        const auto answer = askWhetherToSave(
            m_bench, "Save your edits to " + QFileInfo(toQt(entry.edited->path())).fileName() +
                         (entry.isInRun ? "?" : ", which the window is not showing now?"));
        if (answer != QMessageBox::Discard &&
            (answer != QMessageBox::Save || !saveEntry(entry, false))) {
            emit changed();
            return false;
        }
    }
    emit changed();
    // A late analysis of the old text must not replace what is opened next.
    m_pause.stop();
    return true;
}

bool EditedTexts::mayReload() {
    if (!isModified()) {
        return true;
    }
    const bool hasChanged = std::ranges::any_of(m_entries, [](const Entry& entry) {
        return entry.isInRun && entry.kind != SourceFile::Kind::Recorded &&
               !entry.edited->matchesDisk();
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
    m_editable.clear();
    m_bench.setWindowModified(false);
}

/// While there are edits, Ctrl+S saves them, whatever else it is bound to.
bool EditedTexts::eventFilter(QObject* /*watched*/, QEvent* event) {
    const bool isKey =
        event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save) ||
        !hasUnsavedEdits()) {
        return false;
    }
    event->accept();
    if (event->type() == QEvent::KeyPress && isModified()) {
        save();
    } else if (event->type() == QEvent::KeyPress) {
        const Entry& hidden = *std::ranges::find_if(m_entries, &Entry::isUnsaved);
        m_bench.showStatus("Nothing was saved. Your edits to " +
                           QFileInfo(toQt(hidden.edited->path())).fileName() +
                           " are not shown now; go back to them to save them.");
    }
    return true;
}

} // namespace fixscope
