#pragma once

#include "core/analyses/registry.h"
#include "core/debug/history.h"

#include <QStringList>

namespace fixscope::test {

/// The absolute path of a file of the project, such as "resources/examples/x.spvasm".
std::string projectFile(std::string_view path);

/// A module given as text or bytes, and a run on it.
struct Solved {
    explicit Solved(std::string bytes, const RunOptions& options = {});

    /// "STATE" or "STATE DETAIL" at the end of the run, for an id or SCOPE/ID as `solve` prints it.
    std::string fact(std::string_view id) const;
    /// Every fact, as `solve --format tsv` prints them.
    std::string facts() const;

    std::unique_ptr<Program> program;
    Trace trace;
    History history;
};

struct Exit {
    int status = 0;
    QString output;
    QString errors;
    /// The output again, for when it is not text.
    QByteArray bytes = {};
};

/// Runs the real program, with no display.
Exit runFixscope(const QStringList& arguments, const QByteArray& input = {});

/// The same for any program. The status is -1 if it crashed or could not be started. After either,
/// ThreadSanitizer lets a test start no more threads, so the window's tests do without them.
Exit runProcess(const QString& program, const QStringList& arguments, const QByteArray& input);

} // namespace fixscope::test
