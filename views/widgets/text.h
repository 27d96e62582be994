#pragma once

#include <QLocale>
#include <QRegularExpression>
#include <QStringList>
#include <span>
#include <string_view>

namespace fixscope {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// "1,024"
inline QString grouped(std::size_t number) {
    return QLocale(QLocale::English).toString(static_cast<qulonglong>(number));
}

/// "1 block", "1,024 blocks"
inline QString counted(std::size_t number, const QString& noun) {
    return grouped(number) + ' ' + noun + (number == 1 ? "" : "s");
}

/// "a, b, c"
inline QString joined(std::span<const std::string> texts) {
    QStringList list;
    std::ranges::transform(texts, std::back_inserter(list), toQt);
    return list.join(", ");
}

/// A message for a terminal puts names between backticks. A window has real quotation marks.
inline QString typeset(std::string_view message) {
    static const QRegularExpression quoted("`([^`]*)`");
    return toQt(message).replace(quoted, "‘\\1’");
}

/// The same as rich text, in which the names are set as code. Nothing else in it is markup.
inline QString typesetRich(std::string_view message) {
    static const QRegularExpression quoted("`([^`]*)`");
    return toQt(message).toHtmlEscaped().replace(
        quoted, "<span style='font-family:JetBrains Mono,monospace'>\\1</span>");
}

/// For measuring the room that a changing number needs, in a font whose digits differ in width.
inline QString widestDigits(QString text) {
    for (QChar& character : text) {
        character = character.isDigit() ? QChar('4') : character;
    }
    return text;
}

/// Qt reads a tooltip as HTML if it looks like HTML, so a module's text must be escaped.
inline QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text
                          : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// Menus and buttons read `&` as marking a shortcut.
inline QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

} // namespace fixscope
