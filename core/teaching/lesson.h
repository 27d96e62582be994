#pragma once

// A lesson is a Markdown file whose pages are tied to moments in runs. docs/teaching.md has the
// format.

#include "core/analyses/registry.h"
#include "core/formats/input.h"

#include <memory>

namespace fixscope {

struct LessonPage {
    /// A setting, with its line for the message if it does not fit the run.
    struct Setting {
        std::string text;
        std::size_t line = 0;
    };

    std::string title;
    /// Markdown, in which `{step}` and `{steps}` stand for the moment and the length of the run.
    std::string text;
    /// Pages that show the same program share one copy of it.
    std::shared_ptr<const Input> program;
    RunOptions options;
    Setting at{"start"};
    Setting select;
    /// What to show once the reader has predicted the step. Empty if the page asks nothing.
    std::string answer;

    bool asks() const { return !answer.empty(); }
};

struct Lesson {
    std::string path;
    std::string title;
    /// What stands between the title and the first page.
    std::string summary;
    std::vector<LessonPage> pages;
};

/// Files that the lesson names must be in the folder of `path`, or below it. Throws InputError.
Lesson parseLesson(std::string_view text, const std::string& path);

} // namespace fixscope
