#include "views/panels/set_changes.h"

#include "core/teaching/block_story.h"
#include "views/widgets/text.h"

#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t membersNamed = 8;

} // namespace

QString addedAndRemoved(const std::vector<std::string>& added,
                        const std::vector<std::string>& removed) {
    const auto firstOf = [](const std::vector<std::string>& members) {
        QStringList names;
        for (const std::string& member : members | std::views::take(membersNamed)) {
            names << toQt(member);
        }
        return members.size() > membersNamed ? names << "…" : names;
    };
    QStringList gained = firstOf(added);
    QStringList lost;
    QStringList moved;
    for (const QString& old : firstOf(removed)) {
        const QString variable = old.left(old.indexOf('=') + 1);
        const auto found = std::ranges::find_if(gained, [&](const QString& member) {
            return !variable.isEmpty() && member.startsWith(variable);
        });
        if (found == gained.end()) {
            lost << old;
        } else {
            moved << old + " → " + gained.takeAt(found - gained.begin()).mid(variable.size());
        }
    }
    QStringList parts;
    for (const auto& [sign, names] : {std::pair{"", moved}, {"+ ", gained}, {"− ", lost}}) {
        if (!names.isEmpty()) {
            parts << sign + names.join(", ");
        }
    }
    return parts.join("  ");
}

QString describeDifferences(const History& history, Moment step) {
    if (!hasBlockFacts(history.trace())) {
        return {};
    }
    QStringList lines;
    for (const auto& [cell, added, removed] : differencesAt(history, step, membersNamed + 1)) {
        const std::string& part = history.trace().partOf(history.trace().cells[cell].anchor);
        if (!added.empty() || !removed.empty()) {
            lines << toQt(part).trimmed().leftJustified(4) + addedAndRemoved(added, removed);
        }
    }
    return lines.join('\n');
}

} // namespace fixscope
