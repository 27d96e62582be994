#include "views/source/edited_text.h"

#include "core/support/error.h"
#include "core/support/system/replace_file.h"
#include "views/shell/dialogs.h"
#include "views/shell/file_watcher.h"
#include "views/shell/user_files.h"
#include "views/shell/workbench.h"
#include "views/source/highlighter.h"
#include "views/widgets/text.h"

#include <QFile>
#include <QPlainTextDocumentLayout>
#include <QScopedValueRollback>
#include <QTextBlock>
#include <QTextCursor>

namespace fixscope {
namespace {

/// Colouring more than this at once would be felt.
constexpr std::size_t longestColoured = 200'000;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// A block's format records the line end before it, if that is not the usual one. There it follows
/// the block through every edit and every undo.
constexpr int lineEndProperty = QTextFormat::UserProperty;

std::optional<std::string> bytesOnDisk(const std::string& path) {
    QFile file(toQt(path));
    // Edits may have made a text longer than any that is opened.
    const bool isOpen = isOnDisk(toQt(path)) &&
                        std::cmp_less_equal(file.size(), 4 * SourceFile::longestText) &&
                        file.open(QIODevice::ReadOnly);
    return isOpen ? std::optional(file.readAll().toStdString()) : std::nullopt;
}

} // namespace

std::optional<std::string> plainTextOf(const std::string& path) {
    std::optional<std::string> text = bytesOnDisk(path);
    if (text && text->starts_with(byteOrderMark)) {
        text->erase(0, byteOrderMark.size());
    }
    return text;
}

EditedText::EditedText(const Document& document, const SourceFile& file,
                       std::string_view lineComment)
    : m_path(file.path) {
    m_editorText.setDocumentLayout(new QPlainTextDocumentLayout(&m_editorText));
    load(file.text);
    if (file.text.size() <= longestColoured) {
        new Highlighter(document, m_editorText, toQt(file.path), lineComment);
    }
    connect(&m_editorText, &QTextDocument::contentsChange, this, &EditedText::takeEdit);
}

QString EditedText::whyReadOnly(const SourceFile& file) {
    if (!file.absence.isEmpty()) {
        return "there is no text to edit";
    }
    if (file.kind == SourceFile::Kind::Recorded) {
        return "another compiler made the module from this text, so editing it would change "
               "nothing here";
    }
    return toQt(file.text).toStdString() == file.text
               ? ""
               : "the text is not UTF-8, so the editor would change bytes that you did not edit";
}

bool EditedText::matchesDisk() const {
    return plainTextOf(m_path) == m_saved;
}

void EditedText::load(const std::string& text) {
    const QScopedValueRollback loading(m_isLoading, true);
    m_saved = m_current = text;
    const QString characters = toQt(text);
    m_usualLineEnd = 2 * characters.count("\r\n") > characters.count('\n') ? "\r\n" : "\n";
    m_editorText.setUndoRedoEnabled(false);
    m_editorText.setPlainText(characters);
    qsizetype position = m_editorText.begin().length() - 1;
    for (QTextBlock block = m_editorText.begin().next(); block.isValid(); block = block.next()) {
        const QString lineEnd =
            characters.mid(position, characters.mid(position, 2) == "\r\n" ? 2 : 1);
        if (lineEnd != m_usualLineEnd) {
            QTextBlockFormat format;
            format.setProperty(lineEndProperty, lineEnd);
            QTextCursor(block).setBlockFormat(format);
        }
        position += lineEnd.size() + block.length() - 1;
    }
    m_editorText.setUndoRedoEnabled(true);
}

void EditedText::takeEdit() {
    // Colouring changes the contents too, but is no edit.
    if (m_isLoading || (!m_editorText.isUndoAvailable() && !m_editorText.isRedoAvailable())) {
        return;
    }
    QString characters = m_editorText.begin().text();
    for (QTextBlock block = m_editorText.begin().next(); block.isValid(); block = block.next()) {
        const QString lineEnd = block.blockFormat().stringProperty(lineEndProperty);
        characters += (lineEnd.isEmpty() ? m_usualLineEnd : lineEnd) + block.text();
    }
    if (std::string text = characters.toStdString(); text != m_current) {
        m_current = std::move(text);
        emit edited();
    }
}

bool EditedText::save(Workbench& bench) {
    return matchesDisk() ? write(bench, m_path, bytesOnDisk(m_path) == m_saved ? "" : byteOrderMark)
                         : saveAs(bench);
}

bool EditedText::saveAs(Workbench& bench) {
    const QString chosen = askWhereToSave(bench, "Save Text As", toQt(m_path));
    return !chosen.isEmpty() && write(bench, chosen.toStdString(), {});
}

bool EditedText::write(Workbench& bench, const std::string& path, std::string_view prefix) {
    try {
        if (!isSameFile(path, m_path)) {
            outputPolicyOf(bench).refuseInput(path);
        }
        replaceFile(path, std::string(prefix) + m_current);
    } catch (const InputError& error) {
        bench.showError(toQt(error.describe(path)));
        return false;
    }
    m_saved = m_current;
    m_path = path;
    bench.showStatus("Saved " + toQt(path));
    return true;
}

} // namespace fixscope
