#include "views/shell/user_files.h"

#include "core/support/error.h"
#include "core/support/system/file.h"
#include "core/support/system/replace_file.h"
#include "views/shell/dialogs.h"
#include "views/shell/workbench.h"
#include "views/widgets/text.h"

#include <QFileInfo>

namespace fixscope {

std::string readText(const QString& path) {
    if (QFile builtIn(path); path.startsWith(':') && builtIn.open(QIODevice::ReadOnly)) {
        return builtIn.readAll().toStdString();
    }
    return readFile(path.toStdString());
}

void openCopy(Workbench& bench, const QString& path) {
    const QString copy = askWhereToSave(bench, "Save a Copy to Edit", QFileInfo(path).fileName());
    if (copy.isEmpty()) {
        return;
    }
    try {
        replaceFile(copy.toStdString(), readText(path));
        bench.openPath(copy);
    } catch (const InputError& error) {
        bench.showError(toQt(error.describe(copy.toStdString())));
    }
}

} // namespace fixscope
