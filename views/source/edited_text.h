#pragma once

#include "views/source/source_map.h"

#include <QTextDocument>

namespace fixscope {

class Document;
class Workbench;

/// One text in an editor, and the file that it came from. Saving changes no byte that was not
/// edited: each line keeps its own line end, and the file its byte-order mark.
class EditedText : public QObject {
    Q_OBJECT

public:
    /// `lineComment` is empty unless the text is an IR's own.
    EditedText(const Document& document, const SourceFile& file, std::string_view lineComment);

    /// Says why a text cannot be edited. Empty if it can.
    static QString whyReadOnly(const SourceFile& file);
    static bool isEditable(const SourceFile& file) { return whyReadOnly(file).isEmpty(); }

    QTextDocument& editorText() { return m_editorText; }
    /// The text as it would be saved.
    const std::string& text() const { return m_current; }
    /// Where it came from, or was last saved.
    const std::string& path() const { return m_path; }
    /// What the file held when it was last read or saved.
    const std::string& saved() const { return m_saved; }
    void setSaved(std::string text) { m_saved = std::move(text); }
    bool isModified() const { return m_current != m_saved; }
    /// Whether the file still holds what the edits started from.
    bool matchesDisk() const;

    /// Takes the text as what the file holds.
    void load(const std::string& text);
    void revert() { load(std::string(m_saved)); }
    /// Asks where to save unless the file matchesDisk(). Both return false if nothing was saved.
    bool save(Workbench& bench);
    bool saveAs(Workbench& bench);

signals:
    void edited();

private:
    void takeEdit();
    bool write(Workbench& bench, const std::string& path, std::string_view prefix);

    QTextDocument m_editorText;
    std::string m_path;
    std::string m_saved;
    std::string m_current;
    /// The line end of every line that does not record another.
    QString m_usualLineEnd;
    bool m_isLoading = false;
};

/// What a file of the user's holds, without a byte-order mark. None for anything else, and for a
/// file that is too long to edit.
std::optional<std::string> plainTextOf(const std::string& path);

} // namespace fixscope
