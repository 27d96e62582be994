#pragma once

#include "core/debug/waiting.h"
#include "core/support/output.h"
#include "views/graph/line_rows.h"
#include "views/widgets/theme.h"

namespace fixscope {

/// The moments to export, both included.
struct Moments {
    Moment first = 0;
    Moment last = 0;
};

/// Whether the extension of `path` asks for a table of steps, not a picture. Throws InputError
/// if it asks for neither.
bool namesTable(const QString& path);

// These throw InputError, and leave no half-written file. After a stop they write no more.

/// SVG, PNG, PDF or DOT. Several moments give a PDF a page each, and the others a numbered file.
void exportPictures(const Scene& scene, const Theme& theme, Moments moments, const QString& path,
                    const OutputPolicy& policy, const std::stop_token& stop = {});
/// Markdown, LaTeX or CSV, with a row for each change.
void exportTable(const Run& run, Moments steps, const QString& path, const OutputPolicy& policy,
                 const std::stop_token& stop = {});

/// The first tasks on the worklists, between commas.
QString waitingNames(const Run& run, const Waiting& waiting, Moment moment, std::size_t most);
std::string writeDot(const Scene& scene, const Theme& theme, const Reading& reading);

} // namespace fixscope
