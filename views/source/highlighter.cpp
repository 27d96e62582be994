#include "views/source/highlighter.h"

#include "views/widgets/text.h"

#include <QRegularExpression>

namespace fixscope {
namespace {

constexpr int insideComment = 1;

const QRegularExpression& lexemes() {
    static const QRegularExpression pattern(
        R"re((?<mark>//|/\*|;|#(?![a-z]))|(?<name>[%@][\w.]+))re"
        R"re(|(?<literal>"[^"]*"|\b(?:\d[\w.]*|true|false)\b\.?))re"
        R"re(|(?<keyword>#\w*|\bOp[A-Z]\w*|\b(?:if|else|for|while|do|switch|case|default|break)re"
        R"re(|continue|return|discard|struct|const|static|uniform|layout|in|out|inout|flat|buffer)re"
        R"re(|shared|varying|attribute|precision|cbuffer|def|class|import|void|char|long)re"
        R"re(|(?:bool|u?int|float|half|double|[biud]?vec|mat)\d?(?:x\d)?|sampler\w+)\b))re");
    return pattern;
}

} // namespace

Highlighter::Highlighter(const Document& document, QTextDocument& text, const QString& path,
                         std::string_view lineComment)
    : QSyntaxHighlighter(&text), m_document(document),
      m_lineComment(!lineComment.empty()   ? toQt(lineComment)
                    : path.endsWith(".py") ? "#"
                                           : "//") {
    connect(&document, &Document::lookChanged, this,
            [this, isDark = document.theme().isDark]() mutable {
                if (std::exchange(isDark, m_document.theme().isDark) != isDark) {
                    rehighlight();
                }
            });
}

void Highlighter::highlightBlock(const QString& text) {
    const Theme& theme = m_document.theme();
    const auto length = static_cast<int>(text.size());
    bool isInComment = previousBlockState() == insideComment;
    for (int position = 0; position < length;) {
        if (isInComment) {
            const auto close = static_cast<int>(text.indexOf("*/", position));
            isInComment = close < 0;
            const int end = isInComment ? length : close + 2;
            setFormat(position, end - position, theme.faint);
            position = end;
            continue;
        }
        const QRegularExpressionMatch match = lexemes().match(text, position);
        if (!match.hasMatch()) {
            break;
        }
        const auto start = static_cast<int>(match.capturedStart());
        position = static_cast<int>(match.capturedEnd());
        if (match.captured().startsWith(m_lineComment)) {
            setFormat(start, length - start, theme.faint);
            break;
        }
        if (match.captured() == "/*" && m_lineComment == "//") {
            isInComment = true;
            setFormat(start, 2, theme.faint);
        } else if (match.hasCaptured("literal") || match.hasCaptured("keyword")) {
            setFormat(
                start, position - start,
                theme.ink(match.hasCaptured("literal") ? TokenKind::Literal : TokenKind::Opcode));
        }
    }
    setCurrentBlockState(isInComment ? insideComment : 0);
}

} // namespace fixscope
