#include "views/user_files.h"

#include "core/formats/file.h"
#include "core/formats/replace_file.h"
#include "core/ir/error.h"
#include "views/dialogs.h"
#include "views/text.h"
#include "views/workbench.h"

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
