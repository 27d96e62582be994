#include "views/teaching/prose.h"

#include "views/widgets/theme.h"

#include <QLabel>
#include <QTextBlock>
#include <QTextCursor>

namespace fixscope {

void showMarkdown(QLabel& label, const QString& markdown, const Theme& theme) {
    QTextDocument text;
    text.setDefaultFont(theme.prose);
    text.setMarkdown(markdown,
                     QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                         QTextDocument::MarkdownNoHTML);
    // An image would be read from wherever on the disk the text says.
    for (QTextCursor image;
         !(image = text.find(QString(QChar::ObjectReplacementCharacter))).isNull();) {
        image.removeSelectedText();
    }
    QTextCharFormat code;
    code.setFont(theme.code);
    code.setForeground(theme.opcode);
    const auto isCode = [](const QTextBlock& block) {
        return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
    };
    std::vector<std::pair<int, int>> spans;
    for (QTextBlock block = text.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat spacing = block.blockFormat();
        spacing.setTopMargin(0);
        spacing.setBottomMargin(isCode(block) && isCode(block.next()) ? 0 : theme.px(9));
        spacing.setLineHeight(118, QTextBlockFormat::ProportionalHeight);
        spacing.setNonBreakableLines(false);
        QTextCursor(block).setBlockFormat(spacing);
        for (auto piece = block.begin(); !piece.atEnd(); ++piece) {
            if (isCode(block) || piece.fragment().charFormat().fontFixedPitch()) {
                spans.emplace_back(piece.fragment().position(), piece.fragment().length());
            }
        }
    }
    for (const auto& [position, length] : spans) {
        QTextCursor cursor(&text);
        cursor.setPosition(position);
        cursor.setPosition(position + length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(code);
    }
    label.setTextFormat(Qt::RichText);
    label.setText(text.toHtml());
}

} // namespace fixscope
