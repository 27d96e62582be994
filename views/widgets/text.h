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

/// Gives a clause its full stop, and a capital unless it starts with the name of what it is about.
inline std::string asSentence(std::string text) {
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    if (end > 0 && end != std::string::npos && text[end] == ' ' &&
        text.compare(end, 4, " is ") != 0) {
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    }
    return text.empty() || text.ends_with('.') ? text : text + '.';
}

/// As typeset(), but as rich text, in which the names are set as code. Nothing else in it is
/// markup.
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
