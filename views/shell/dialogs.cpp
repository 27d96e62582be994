#include "views/shell/dialogs.h"

#include "views/shell/file_watcher.h"
#include "views/shell/workbench.h"
#include "views/widgets/text.h"

#include <QFileDialog>
#include <QSettings>

namespace fixscope {
namespace {

QDir folderInUse(Workbench& bench) {
    const auto& run = bench.document().run();
    // A recorded run names a file on the disk of whoever made it.
    for (const QString& path :
         {run && !run->isRecorded ? toQt(run->input->path) : QString(), bench.request().path,
          bench.settings().value("recent").toStringList().value(0)}) {
        if (isOnDisk(path)) {
            return QFileInfo(path).absoluteDir();
        }
    }
    return QDir::current();
}

} // namespace

QString askWhichFile(Workbench& bench, const QString& title, const QString& filter) {
    return QFileDialog::getOpenFileName(&bench, title, folderInUse(bench).path(), filter);
}

QString askWhichFolder(Workbench& bench, const QString& title) {
    return QFileDialog::getExistingDirectory(&bench, title, folderInUse(bench).path());
}

QString askWhereToSave(Workbench& bench, const QString& title, const QString& suggestion,
                       const QStringList& filters) {
    const QFileInfo suggested(suggestion);
    QFileDialog dialog(&bench, title,
                       isOnDisk(suggestion) && suggested.isAbsolute() ? suggested.path()
                                                                      : folderInUse(bench).path());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suggested.suffix());
    if (!filters.isEmpty()) {
        dialog.setNameFilters(filters);
        QObject::connect(&dialog, &QFileDialog::filterSelected, [&](const QString& filter) {
            dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
        });
    }
    dialog.selectFile(suggested.fileName().remove('<').remove('>'));
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

QString moduleNameWith(Workbench& bench, const QString& suffix) {
    return QFileInfo(toQt(bench.document().run()->input->path)).completeBaseName() + '.' + suffix;
}

QMessageBox::StandardButton askWhetherToSave(QWidget& parent, const QString& question) {
    QMessageBox box(QMessageBox::NoIcon, "Unsaved Work", {},
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    box.setDefaultButton(QMessageBox::Save);
    return static_cast<QMessageBox::StandardButton>(box.exec());
}

} // namespace fixscope
