#include "views/source/definition.h"

#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {
namespace {

/// In order. A name is declared where it follows a type, `def`, `class` or `#define`, or where it
/// starts a line of Python that assigns it.
std::vector<SourceDefinition> declarationsIn(std::span<const SourceFile> files, std::size_t number,
                                             const QString& name) {
    const QString before =
        files[number].path.ends_with(".py")
            ? R"((?:\b(?:def|class)\s+|^\s*(?=\w+\s*=[^=])|^\s*def\s.*[(,]\s*))"
            : R"((?:\b(?!(?:return|else|case|goto)\b)\w+(?:<[^<>]*>)?(?:\s+[*&]*|[*&]+\s+)))";
    const QRegularExpression declaration(before + "(" + QRegularExpression::escape(name) + ")\\b");
    std::vector<SourceDefinition> found;
    for (std::uint32_t line = 1; const QString& text : toQt(files[number].text).split('\n')) {
        if (const auto match = declaration.match(text.section("//", 0, 0)); match.hasMatch()) {
            found.push_back({number, line, static_cast<int>(match.capturedStart(1))});
        }
        ++line;
    }
    return found;
}

} // namespace

std::optional<SourceDefinition> findDefinition(std::span<const SourceFile> files, std::size_t from,
                                               std::uint32_t line, const QString& name) {
    if (from >= files.size()) {
        return {};
    }
    if (const std::vector<SourceDefinition> own = declarationsIn(files, from, name); !own.empty()) {
        const auto below = std::ranges::upper_bound(own, line, {}, &SourceDefinition::line);
        return below == own.begin() ? *below : *(below - 1);
    }
    for (std::size_t number = 0; number < files.size(); ++number) {
        if (const std::vector<SourceDefinition> other = declarationsIn(files, number, name);
            !other.empty() && files[number].kind != SourceFile::Kind::Listing) {
            return other.front();
        }
    }
    return {};
}

} // namespace fixscope
