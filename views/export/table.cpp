// The iteration table of a textbook: what each step took from the worklist, what it changed, and
// what waited afterwards.

#include "core/debug/narrator.h"
#include "core/debug/waiting.h"
#include "views/export/export.h"
#include "views/widgets/text.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <utility>

namespace fixscope {
namespace {

constexpr std::size_t tasksInCell = 8;
constexpr std::size_t longestValue = 400;

/// A step has a row for each change that it makes, and at least one.
std::vector<QStringList> rowsOfStep(const Run& run, const Waiting& waiting, Moment step) {
    const Trace& trace = run.trace;
    const Narrator narrator(run.history);
    std::vector<QStringList> rows;
    for (const UpdateId id : step == 0 ? IndexRange<UpdateId>() : trace.updatesOf(step)) {
        if (const Update& update = trace.updates[id]; update.changed()) {
            rows.push_back({"", "", toQt(narrator.name(update.cell)),
                            toQt(narrator.value(update.cell, update.before, longestValue)),
                            toQt(narrator.value(update.cell, update.after, longestValue)), ""});
        }
    }
    rows.resize(std::max<std::size_t>(rows.size(), 1), QStringList(6));
    for (QStringList& row : rows) {
        row[0] = QString::number(step);
        row[1] = step == 0 ? "" : toQt(narrator.name(trace.anchorOf(step)));
    }
    rows.back().back() = waitingNames(run, waiting, step, tasksInCell);
    return rows;
}

QString markdownText(QString text) {
    static const QRegularExpression special(R"(([\\`*_\[\]<>|&$~!]))");
    return text.replace(special, R"(\\1)");
}

QString latexText(const QString& text) {
    static const QHash<QChar, QString> spellings{{u'\\', "\\textbackslash{}"},
                                                 {u'~', "\\textasciitilde{}"},
                                                 {u'^', "\\textasciicircum{}"},
                                                 {u'<', "\\textless{}"},
                                                 {u'>', "\\textgreater{}"},
                                                 {u'|', "\\textbar{}"},
                                                 {u'→', "$\\rightarrow$"},
                                                 {u'…', "\\ldots{}"},
                                                 {u'∞', "$\\infty$"},
                                                 {u'∅', "$\\emptyset$"},
                                                 {u'−', "$-$"},
                                                 {u'[', "{[}"}};
    QString escaped;
    for (const QChar character : text) {
        escaped += QStringView(u"&%$#_{}").contains(character)
                       ? QString('\\') + character
                       : spellings.value(character, character);
    }
    return escaped;
}

/// A spreadsheet would run a field that starts like a formula, unless it starts with an apostrophe.
QString csvText(QString text) {
    static const QRegularExpression formula(R"(^([=+@\t\r]|-(?![0-9.e+-]+$)))");
    if (formula.match(text).hasMatch()) {
        text.prepend('\'');
    }
    return '"' + text.replace('"', "\"\"") + '"';
}

} // namespace

QString waitingNames(const Run& run, const Waiting& waiting, Moment moment, std::size_t most) {
    QStringList names;
    for (const std::uint32_t visit : waiting.at(moment, most + 1)) {
        names << (std::cmp_equal(names.size(), most)
                      ? "…"
                      : toQt(Narrator(run.history).name(run.trace.anchorOf(visit + 1))));
    }
    return names.join(", ");
}

void exportTable(const Run& run, Moments steps, const QString& path, const OutputPolicy& policy,
                 const std::stop_token& stop) {
    const QString kind = QFileInfo(path).suffix().toLower();
    const auto lineOf = [&](QStringList row) {
        for (QString& field : row) {
            field = kind == "md"    ? markdownText(field)
                    : kind == "tex" ? latexText(field)
                                    : csvText(field);
        }
        return (kind == "md"    ? "| " + row.join(" | ") + " |\n"
                : kind == "tex" ? row.join(" & ") + " \\\\\n"
                                : row.join(',') + "\r\n")
            .toStdString();
    };
    const std::string heading = lineOf({"Step", "Task", "Fact", "Before", "After", "Worklist"});
    const std::string opening = kind == "md" ? heading + "|--:|---|---|---|---|---|\n"
                                : kind == "tex"
                                    ? "\\begin{tabular}{rlllll}\n" + heading + "\\hline\n"
                                    : heading;
    const std::string closing = kind == "tex" ? "\\end{tabular}\n" : "";
    const auto source = [&](const ByteSink& sink) {
        const Waiting waiting(run.trace);
        sink(opening);
        for (Moment step = steps.first; step <= steps.last && !stop.stop_requested(); ++step) {
            for (QStringList& row : rowsOfStep(run, waiting, step)) {
                sink(lineOf(std::move(row)));
            }
        }
        sink(closing);
        return !stop.stop_requested();
    };
    writeOutput(path.toStdString(), source, opening + closing, policy);
}

} // namespace fixscope
