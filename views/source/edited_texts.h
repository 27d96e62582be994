#pragma once

#include "views/shell/workbench.h"
#include "views/source/edited_text.h"

#include <QTimer>
#include <list>

namespace fixscope {

/// The texts that are open in the editor. It has the analysis follow their edits, saves them, and
/// sees that no edit is lost.
class EditedTexts : public QObject {
    Q_OBJECT

public:
    explicit EditedTexts(Workbench& bench);

    /// Made when first asked for. It lasts until another module is opened.
    QTextDocument& textOf(const SourceFile& file);
    /// Whether the editor holds just what the run was made from, so that its lines are right.
    bool isAnalysed(const SourceFile& file);
    /// Whether a text of the present run differs from its file. These are what save() saves.
    bool isModified() const;
    /// Whether any edits are unsaved, in the present run or in a text that it has moved on from.
    bool hasUnsavedEdits() const;
    /// The unsaved edits as they were typed, for restore() to bring back after a crash.
    std::string unsavedEdits() const;
    void restore(const std::string& edits);

    /// Has the editor show the texts of a new run, with any unsaved edits to them.
    void follow(std::span<const SourceFile> files);
    /// The text of the present run that has this path and can be edited. Null if there is none.
    const SourceFile* editable(const std::string& path) const;
    /// Adds a line above another, as far in as that one, as if the user had typed it.
    void insertLine(const SourceFile& file, std::uint32_t above, const QString& text);
    /// Analyses the texts as they stand, read with these options.
    void analyse(const ReadOptions& options);
    /// Saves the edited texts of the present run. Returns false if some remain unsaved.
    bool save();
    /// The window goes on with the new file, if this is the text that was opened.
    void saveAs(const SourceFile& file);

signals:
    void changed();
    /// The texts are about to be destroyed.
    void closing();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// One version of one file. A file has several once the sides of a comparison are swapped.
    struct Entry {
        std::unique_ptr<EditedText> edited;
        SourceFile::Kind kind = SourceFile::Kind::Recorded;
        /// The path that the module knew it by, which saving as another file leaves as it is.
        std::string origin;
        /// What was last handed to the analysis, and what the last run was made from. They differ
        /// while the text has errors.
        std::string sent;
        std::string analysed;
        /// False while the window shows another file of a dump, or another version of this one.
        bool isInRun = true;
        bool wasTypedIn = false;

        bool isOf(const std::string& path) const;
        bool isOf(const SourceFile& file) const { return kind == file.kind && isOf(file.path); }
        bool isUnsaved() const { return edited->isModified() && (isInRun || wasTypedIn); }
    };

    Entry* find(const SourceFile& file);
    Entry& add(const SourceFile& file);
    Entry* versionFor(const SourceFile& file);
    bool saveEntry(Entry& entry, bool asksWhere);
    void takeSaved();
    void discard();
    bool mayLeave();
    bool mayReload();
    void close();

    Workbench& m_bench;
    std::list<Entry> m_entries;
    /// The texts of the present run that can be edited, without their operations.
    std::vector<SourceFile> m_editable;
    QTimer m_pause;
};

} // namespace fixscope
