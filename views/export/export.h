#pragma once

#include "views/graph/scene.h"
#include "views/theme.h"

namespace fixscope {

/// The moments to export, both included.
struct Moments {
    Moment first = 0;
    Moment last = 0;
};

/// Whether the extension of `path` asks for a table of steps, not a picture. Throws InputError
/// if it asks for neither.
bool namesTable(const QString& path);

// These throw InputError, and leave no half-written file.

/// SVG, PNG, PDF or DOT. Several moments give a PDF a page each, and the others a numbered file.
void exportPictures(const Scene& scene, const Theme& theme, Moments moments, const QString& path);
/// Markdown, LaTeX or CSV, with a row for each change.
void exportTable(const Run& run, Moments steps, const QString& path);

std::string writeDot(const Scene& scene, const Theme& theme, Moment moment);
void writeFile(const QString& path, const QByteArray& bytes);

} // namespace fixscope
