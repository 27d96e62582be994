#pragma once

#include "views/source/source_map.h"
#include "views/workbench.h"

#include <QTextDocument>
#include <QTimer>

namespace fixscope {

/// The texts that are open in the editor. It has the analysis follow their edits, saves them, and
/// sees that no edit is lost.
class Drafts : public QObject {
    Q_OBJECT

public:
    explicit Drafts(Workbench& bench);

    /// Made when first asked for. It lasts until another module is opened.
    QTextDocument& textOf(const SourceFile& file);
    static bool isEditable(const SourceFile& file);
    /// Whether the editor holds just what the run was made from, so that its lines are right.
    bool isAnalysed(const SourceFile& file) const;
    bool isModified() const;

    /// Takes in the texts of a new run, except where there are unsaved edits.
    void follow(std::span<const SourceFile> files);
    /// Analyses the texts as they stand, read with these options.
    void analyse(const ReadOptions& options);
    /// Saves every edited text. False if some remain unsaved.
    bool save();

signals:
    void changed();
    /// The texts are about to be destroyed.
    void closing();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Draft {
        std::unique_ptr<QTextDocument> text;
        SourceFile::Kind kind = SourceFile::Kind::Recorded;
        /// What the file held when it was last read or written.
        std::string saved;
        /// What the editor holds, with the file's own line ends.
        std::string current;
        /// What was last handed to the analysis.
        std::string sent;
        /// Where the user chose to save it, if not where it came from.
        std::string savedAs;
    };

    void load(Draft& draft, const std::string& text);
    void takeEdit(Draft& draft);
    void discard();
    bool mayLeave();
    bool mayReload();
    bool save(const std::string& path, Draft& draft);
    bool write(const std::string& path, Draft& draft, std::string_view prefix = {});
    void close();

    Workbench& m_bench;
    /// By path. A text that is only shown has a key that no path can be.
    std::map<std::string, Draft> m_drafts;
    QTimer m_pause;
    bool m_isLoading = false;
};

} // namespace fixscope
