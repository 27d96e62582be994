#pragma once

// Examples, lessons and scripts are built in. Users copy them, and edit the copy in another
// program.

#include <QString>
#include <string>

namespace fixscope {

class Workbench;

/// The text of a built-in file or of one on disk. Throws InputError.
std::string readText(const QString& path);
/// Asks where to put a copy of a file, writes it, and opens it.
void openCopy(Workbench& bench, const QString& path);

} // namespace fixscope
