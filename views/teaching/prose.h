#pragma once

#include <QString>

class QLabel;

namespace fixscope {

struct Theme;

/// Shows Markdown in a label, in the theme's type. Any HTML in it stays text.
void showMarkdown(QLabel& label, const QString& markdown, const Theme& theme);

} // namespace fixscope
