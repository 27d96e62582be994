#pragma once

#include "core/run/run.h"

#include <QWidget>
#include <functional>

namespace fixscope {

/// A form for how a file is compiled, prepared and specialized. An extension supplies it, since the
/// settings are those of a format.
class SettingsForm : public QWidget {
public:
    // These fill the form in, and return false if there is nothing to set.
    virtual bool presentRun(const Run& run) = 0;
    /// For a text that did not open.
    virtual bool presentText(std::string_view text, const ReadOptions& options) = 0;

    virtual ReadOptions readOptions() const = 0;
    /// Returns the constants that the user has set, each as ID=VALUE.
    virtual std::vector<std::string> specializations() const = 0;

    /// Called when the user has finished changing a field.
    std::function<void()> readOptionsEdited = [] {};
    std::function<void()> specializationsEdited = [] {};
};

using SettingsFormMaker = SettingsForm* (*)();

} // namespace fixscope
