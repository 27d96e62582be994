#include "views/source/drafts.h"

#include "core/formats/replace_file.h"
#include "core/ir/error.h"
#include "views/source/highlighter.h"
#include "views/text.h"

#include <QFileDialog>
#include <QKeyEvent>
#include <QMessageBox>
#include <QPlainTextDocumentLayout>
#include <QScopedValueRollback>
#include <algorithm>

namespace fixscope {
namespace {

/// How long typing must pause before the analysis follows.
constexpr int pauseMilliseconds = 300;
/// Colouring more than this at once would be felt.
constexpr std::size_t longestColoured = 200'000;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::string keyOf(const SourceFile& file) {
    return file.kind == SourceFile::Kind::Recorded ? '\0' + file.path : file.path;
}

/// None for what is not a file of the user's, such as an example or pasted text.
std::optional<std::string> bytesOnDisk(const std::string& path) {
    QFile file(toQt(path));
    const bool isOpen =
        !path.starts_with(':') && QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly);
    return isOpen ? std::optional(file.readAll().toStdString()) : std::nullopt;
}

bool holds(const std::optional<std::string>& bytes, const std::string& text) {
    return bytes == text || bytes == std::string(byteOrderMark) + text;
}

} // namespace

Drafts::Drafts(Workbench& bench) : QObject(&bench), m_bench(bench) {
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
    bench.addGuard([this] { return mayLeave(); });
    bench.addReloadGuard([this] { return mayReload(); });
    bench.installEventFilter(this);
}

bool Drafts::isEditable(const SourceFile& file) {
    // Text in another encoding would not survive the editor.
    return file.kind != SourceFile::Kind::Recorded && file.absence.isEmpty() &&
           toQt(file.text).toStdString() == file.text;
}

QTextDocument& Drafts::textOf(const SourceFile& file) {
    Draft& draft = m_drafts[keyOf(file)];
    if (!draft.text) {
        draft.text = std::make_unique<QTextDocument>();
        draft.text->setDocumentLayout(new QPlainTextDocumentLayout(draft.text.get()));
        draft.kind = file.kind;
        load(draft, file.text);
        if (file.text.size() <= longestColoured) {
            const bool isListing = file.kind == SourceFile::Kind::Listing;
            new Highlighter(m_bench.document(), *draft.text, toQt(file.path),
                            isListing ? m_bench.document().program().format() : "");
        }
        // Colouring changes the contents too, but is no edit.
        connect(draft.text.get(), &QTextDocument::contentsChange, this,
                [this, &draft] { takeEdit(draft); });
    }
    return *draft.text;
}

void Drafts::load(Draft& draft, const std::string& text) {
    const QScopedValueRollback loading(m_isLoading, true);
    draft.saved = draft.current = draft.sent = text;
    draft.text->setPlainText(toQt(text));
}

void Drafts::takeEdit(Draft& draft) {
    if (m_isLoading || (!draft.text->isUndoAvailable() && !draft.text->isRedoAvailable())) {
        return;
    }
    const char* lineEnd = draft.saved.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    std::string text = draft.text->toRawText()
                           .replace(QChar::ParagraphSeparator, lineEnd)
                           .replace(QChar::LineSeparator, lineEnd)
                           .toStdString();
    if (text != draft.current) {
        draft.current = std::move(text);
        m_pause.start();
        emit changed();
    }
}

bool Drafts::isAnalysed(const SourceFile& file) const {
    const auto found = m_drafts.find(keyOf(file));
    return found == m_drafts.end() || found->second.current == file.text;
}

bool Drafts::isModified() const {
    return std::ranges::any_of(
        m_drafts, [](const auto& entry) { return entry.second.current != entry.second.saved; });
}

void Drafts::follow(std::span<const SourceFile> files) {
    for (const SourceFile& file : files) {
        const auto found = m_drafts.find(keyOf(file));
        if (found != m_drafts.end() && found->second.current == found->second.saved &&
            file.text != found->second.sent) {
            load(found->second, file.text);
        }
    }
    emit changed();
}

void Drafts::analyse(const ReadOptions& options) {
    m_pause.stop();
    Input input = *m_bench.document().run()->input;
    input.options = options;
    for (auto& [path, draft] : m_drafts) {
        if (draft.kind == SourceFile::Kind::Included) {
            input.includes[path] = draft.sent = draft.current;
        } else if (path == input.path && (!draft.saved.empty() || !draft.current.empty())) {
            input.bytes = draft.sent = draft.current;
        }
    }
    m_bench.document().reload(std::move(input));
}

bool Drafts::save() {
    for (auto& [path, draft] : m_drafts) {
        if (draft.current != draft.saved &&
            !save(draft.savedAs.empty() ? path : draft.savedAs, draft)) {
            return false;
        }
    }
    return true;
}

/// A file is replaced without a question only if it still holds what the edits started from.
bool Drafts::save(const std::string& path, Draft& draft) {
    if (const auto bytes = bytesOnDisk(path); holds(bytes, draft.saved)) {
        return write(path, draft, bytes == draft.saved ? "" : byteOrderMark);
    }
    const QString suggested = path.starts_with(':') ? QFileInfo(toQt(path)).fileName() : toQt(path);
    const std::string chosen =
        QFileDialog::getSaveFileName(&m_bench, "Save Text As", suggested).toStdString();
    if (chosen.empty() || !write(chosen, draft)) {
        return false;
    }
    draft.savedAs = chosen;
    return true;
}

bool Drafts::write(const std::string& path, Draft& draft, std::string_view prefix) {
    try {
        replaceFile(path, std::string(prefix) + draft.current);
    } catch (const InputError& error) {
        m_bench.showError(toQt(error.describe(path)));
        return false;
    }
    draft.saved = draft.current;
    m_bench.showBanner("drafts", {});
    m_bench.showStatus("Saved " + toQt(path));
    emit changed();
    return true;
}

void Drafts::discard() {
    m_pause.stop();
    for (auto& [path, draft] : m_drafts) {
        if (draft.current != draft.saved) {
            load(draft, std::string(draft.saved));
        }
    }
    emit changed();
}

bool Drafts::mayLeave() {
    if (!isModified()) {
        return true;
    }
    const auto answer =
        QMessageBox::question(&m_bench, "Unsaved Edits", "Save your edits to the text?",
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    // A late analysis of the old text must not replace what is opened next.
    if (answer == QMessageBox::Discard || (answer == QMessageBox::Save && save())) {
        m_pause.stop();
        return true;
    }
    return false;
}

bool Drafts::mayReload() {
    if (!isModified()) {
        return true;
    }
    const bool hasChanged = std::ranges::any_of(m_drafts, [](const auto& entry) {
        const auto& [path, draft] = entry;
        return draft.kind != SourceFile::Kind::Recorded && !holds(bytesOnDisk(path), draft.saved);
    });
    const auto reload = [this] {
        discard();
        m_bench.reload();
    };
    if (hasChanged) {
        m_bench.showBanner("drafts", "The file changed on disk. Your unsaved edits are kept.",
                           false, {{"Discard my edits", reload}});
    } else {
        m_bench.showStatus("Not reloaded, since there are unsaved edits.");
    }
    return false;
}

void Drafts::close() {
    m_pause.stop();
    emit closing();
    m_drafts.clear();
}

/// While there are edits, Ctrl+S saves them, whatever else it is bound to.
bool Drafts::eventFilter(QObject* /*watched*/, QEvent* event) {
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
