#include "core/teaching/prediction.h"

#include "core/analyses/framework/dense/problem.h"

#include <algorithm>
#include <map>

namespace fixscope {
namespace {

/// One spelling for all the ways in which a person might type a word.
std::string normalised(std::string_view text) {
    std::string plain;
    for (std::size_t next = 0; next < text.size(); ++next) {
        const char byte = text[next];
        const bool startsName = next == 0 && (byte == '.' || byte == '@');
        if (text.substr(next).starts_with("∞")) {
            plain += "inf";
            next += std::string_view("∞").size() - 1;
        } else if (byte != ' ' && byte != '%' && byte != '+' && !startsName) {
            plain += byte;
        }
    }
    // One value may be written as bounds, and a boolean as a number: x=[1,1], x=true, x=1.
    if (const std::size_t equals = plain.rfind('='); equals != std::string::npos) {
        const std::string value = plain.substr(equals + 1);
        const std::string low = value.substr(value.empty() ? 0 : 1, value.find(',') - 1);
        plain.replace(equals + 1, std::string::npos,
                      value == "true"                        ? "1"
                      : value == "false"                     ? "0"
                      : value == '[' + low + ',' + low + ']' ? low
                                                             : value);
    }
    return plain;
}

Verdict compareSets(std::string_view actual, std::string_view guess) {
    const auto index = [](std::string_view text) {
        std::map<std::string, std::string> members;
        if (text != "empty" && text != "∅") {
            for (const std::string& member : membersIn(text)) {
                members.emplace(normalised(member), member);
            }
        }
        return members;
    };
    const auto wanted = index(actual);
    const auto guessed = index(guess);
    Verdict verdict;
    for (const auto& [key, member] : wanted) {
        if (!guessed.contains(key)) {
            verdict.missing.push_back(member);
        }
    }
    for (const auto& [key, member] : guessed) {
        if (!wanted.contains(key)) {
            verdict.extra.push_back(member);
        }
    }
    verdict.isRight = verdict.missing.empty() && verdict.extra.empty();
    return verdict;
}

} // namespace

CellId cellToPredict(const History& history, Moment step, CellId preferred) {
    const Trace& trace = history.trace();
    CellId chosen;
    for (const UpdateId id : step == 0 ? IndexRange<UpdateId>() : trace.updatesOf(step)) {
        const CellId cell = trace.updates[id].cell;
        if (cell && cell == preferred) {
            return cell;
        }
        if (cell && trace.cells[cell].domain->report() != Domain::Report::Nothing) {
            chosen = cell;
        }
    }
    return chosen;
}

Verdict judge(const Domain& domain, Value value, std::string_view guess) {
    const std::string shown = domain.detail(value, ValueStyle::whole());
    const std::string printed = domain.detail(value, ValueStyle::printed());
    const std::string_view state = domain.state(value).name;
    if (domain.report() == Domain::Report::PartWithValue) {
        // A lattice has one bottom, so the name of its lowest state is enough for that.
        const bool namesTheSet =
            guess == state && (shown.empty() || state == domain.states().front().name);
        return namesTheSet || compareSets(printed, guess).isRight ? Verdict{true, {}, {}}
                                                                  : compareSets(shown, guess);
    }
    const std::string plain = normalised(guess);
    return {plain == normalised(std::string(state) + shown) ||
                (!plain.empty() && (plain == normalised(shown) || plain == normalised(printed))),
            {},
            {}};
}

} // namespace fixscope
