#pragma once

// Questions that wait for their answer. Those about files start in the folder of what is open, and
// give an empty path if the user thinks better of it.

#include <QMessageBox>

namespace fixscope {

class Workbench;

QString askWhichFile(Workbench& bench, const QString& title, const QString& filter = {});
QString askWhichFolder(Workbench& bench, const QString& title);
/// Each filter is as in "SVG (*.svg)". A name that is typed with no suffix gets the filter's, or
/// else that of `suggestion`.
QString askWhereToSave(Workbench& bench, const QString& title, const QString& suggestion,
                       const QStringList& filters = {});
/// The name of the open module with another suffix.
QString moduleNameWith(Workbench& bench, const QString& suffix);

/// Save, Discard or Cancel.
QMessageBox::StandardButton askWhetherToSave(QWidget& parent, const QString& question);

} // namespace fixscope
