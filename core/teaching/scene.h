#pragma once

#include "core/debug/history.h"
#include "core/teaching/lesson.h"

namespace fixscope {

/// A page of a lesson, found in its run.
struct LessonScene {
    Moment moment = 0;
    /// What the page is about, if it names a fact.
    CellId cell;
    /// The page's Markdown, with its numbers filled in.
    std::string text;
    std::string answer;
};

/// `history` is of the run that the page asks for. Throws InputError if the moment never comes, or
/// a fact is not what the page says, so a lesson cannot quietly drift from its program.
LessonScene findScene(const Lesson& lesson, const LessonPage& page, const History& history);

} // namespace fixscope
