#pragma once

// For the tests of the readers that stand on LLVM and MLIR, which may not have been built.

#include "core/formats/formats.h"
#include "core/support/error.h"
#include "tests/support/fixtures.h"

#include <QCoreApplication>
#include <QFile>

namespace fixscope::test {

inline bool hasPlugin(const QString& name) {
    return QFile::exists(QCoreApplication::applicationDirPath() + "/fixscope-" + name + ".so");
}

/// What one of LLVM's tools, in the version that the readers were built with, writes for an input.
/// Empty if it is not installed.
inline std::string runTool(const QString& tool, const QStringList& arguments,
                           const std::string& input) {
    return runProcess(FIXSCOPE_LLVM_TOOLS "/" + tool, arguments, QByteArray::fromStdString(input))
        .bytes.toStdString();
}

/// The message with which a module named `f` is refused.
inline QString errorOf(const std::string& bytes) {
    try {
        readProgram({bytes, {}, {}});
        return "it was read";
    } catch (const InputError& error) {
        return QString::fromStdString(error.describe("f"));
    }
}

} // namespace fixscope::test

#define SKIP_WITHOUT_PLUGIN(name)                                                                  \
    if (!fixscope::test::hasPlugin(name)) {                                                        \
        QSKIP("this reader was not built");                                                        \
    }
