#include "views/shell/user_files.h"

#include "core/open/open.h"
#include "core/support/system/file.h"
#include "views/shell/dialogs.h"
#include "views/shell/workbench.h"
#include "views/widgets/text.h"

#include <QFileInfo>

namespace fixscope {
namespace {

void offerToReplace(Workbench& bench, const OtherKindOfFile& error,
                    const std::function<void()>& replace) {
    const auto accept = [&bench, replace] {
        bench.showBanner("error", {});
        replace();
    };
    bench.showBanner("error", toQt(error.describe({})) + '.', true, {{"Replace It", accept}});
}

void saveCopy(Workbench& bench, const QString& path, const QString& copy, bool force) {
    OutputPolicy policy = outputPolicyOf(bench);
    policy.inputs.push_back(path.toStdString());
    policy.replacesOtherKinds = force;
    try {
        writeOutput(copy.toStdString(), readText(path), policy);
        bench.openPath(copy);
    } catch (const OtherKindOfFile& error) {
        offerToReplace(bench, error, [=, &bench] { saveCopy(bench, path, copy, true); });
    } catch (const InputError& error) {
        bench.showError(toQt(error.describe(copy.toStdString())));
    }
}

void startWriting(Workbench& bench, Job& job, const QString& path, const OutputWriter& write,
                  const OutputPolicy& policy) {
    job.start(path.toStdString(), [=, &bench, &job](const std::stop_token& stop) -> Job::Delivery {
        try {
            write(policy, stop);
        } catch (const OtherKindOfFile& error) {
            return [=, &bench, &job] {
                offerToReplace(bench, error, [=, &bench, &job] {
                    startWriting(bench, job, path, write, {policy.inputs, true});
                });
            };
        }
        return [&bench, path] { bench.showStatus("Saved " + path); };
    });
}

} // namespace

std::string readText(const QString& path) {
    if (QFile builtIn(path); path.startsWith(':') && builtIn.open(QIODevice::ReadOnly)) {
        return builtIn.readAll().toStdString();
    }
    return readFile(path.toStdString());
}

void openCopy(Workbench& bench, const QString& path) {
    const QString copy = askWhereToSave(bench, "Save a Copy to Edit", QFileInfo(path).fileName());
    if (!copy.isEmpty()) {
        saveCopy(bench, path, copy, false);
    }
}

OutputPolicy outputPolicyOf(Workbench& bench) {
    const std::string opened = bench.request().path.toStdString();
    return bench.document().hasRun() ? outputPolicyFor(*bench.document().run(), opened)
                                     : OutputPolicy{{opened}};
}

void saveOutput(Workbench& bench, Job& job, const QString& path, const OutputWriter& write) {
    startWriting(bench, job, path, write, outputPolicyOf(bench));
}

} // namespace fixscope
