#pragma once

#include "views/shell/document.h"

#include <QSyntaxHighlighter>

namespace fixscope {

/// Colours comments, literals and keywords, by rules loose enough for C-like languages, Python and
/// the IRs' own texts.
class Highlighter : public QSyntaxHighlighter {
public:
    /// Where `lineComment` is empty, `path` tells what starts a comment.
    Highlighter(const Document& document, QTextDocument& text, const QString& path,
                std::string_view lineComment);

protected:
    void highlightBlock(const QString& text) override;

private:
    const Document& m_document;
    QString m_lineComment;
};

} // namespace fixscope
