#include "tests/support/fixtures.h"

#include "core/debug/facts.h"
#include "core/formats/formats.h"

#include <QCoreApplication>
#include <QProcess>

namespace fixscope::test {

std::string projectFile(std::string_view path) {
    return SOURCE_FOLDER "/" + std::string(path);
}

Solved::Solved(std::string bytes, const RunOptions& options)
    : program(readProgram({std::move(bytes), {}, {}})), trace(solve(*program, options)),
      history(*program, trace) {}

std::string Solved::fact(std::string_view id) const {
    std::string found;
    forEachFact(history, trace.end(), [&](const Fact& fact) {
        if (fact.id == id || std::string(fact.scope) + '/' + fact.id == id) {
            found += (found.empty() ? "" : "; ") + fact.state;
            found += (fact.detail.empty() ? "" : " ") + fact.detail;
        }
    });
    return found;
}

std::string Solved::facts() const {
    std::string rows;
    forEachFact(history, trace.end(), [&](const Fact& fact) {
        rows.append(fact.scope) += '\t' + fact.id + '\t' + fact.state + '\t' + fact.detail + '\n';
    });
    return rows;
}

Exit runProcess(const QString& program, const QStringList& arguments, const QByteArray& input) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    const QByteArray output = process.readAllStandardOutput();
    return {ended ? process.exitCode() : -1, output, process.readAllStandardError(), output};
}

Exit runFixscope(const QStringList& arguments, const QByteArray& input) {
    return runProcess(QCoreApplication::applicationDirPath() + "/fixscope", arguments, input);
}

} // namespace fixscope::test
