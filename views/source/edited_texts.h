#pragma once

#include "views/shell/workbench.h"
#include "views/source/edited_text.h"

#include <QTimer>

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
    bool isModified() const;

    /// Takes in the texts of a new run, except where there are unsaved edits.
    void follow(std::span<const SourceFile> files);
    /// Analyses the texts as they stand, read with these options.
    void analyse(const ReadOptions& options);
    /// Saves every edited text. False if some remain unsaved.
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
    struct Entry {
        std::unique_ptr<EditedText> edited;
        SourceFile::Kind kind = SourceFile::Kind::Recorded;
        /// The path that the module knew it by, which saving as another file leaves as it is.
        std::string origin;
        /// What was last handed to the analysis.
        std::string sent;

        bool isOf(const std::string& path) const {
            return origin == path || edited->path() == path;
        }
    };

    Entry* find(const SourceFile& file);
    void takeSaved();
    void discard();
    bool mayLeave();
    bool mayReload();
    void close();

    Workbench& m_bench;
    std::vector<Entry> m_entries;
    QTimer m_pause;
};

} // namespace fixscope
