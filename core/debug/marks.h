#pragma once

// What a user leaves on a run. It is all plain data that names things by key, so it carries over
// to another run, and to an edited module. A mark whose key names nothing there is *detached*.

#include "core/debug/keys.h"

namespace fixscope {

struct Breakpoint {
    enum class Kind : std::uint8_t {
        Task,    ///< A task at `where` runs.
        Change,  ///< A cell at `where` changes.
        Reaches, ///< It changes to the state or value `text`.
        Rule,    ///< The rule named `text` fires, at `where` if that is given.
        Descent, ///< Any cell changes to a value that is not above its last.
    };

    Kind kind = Kind::Change;
    /// With no part it stands for every part, and with no context for every context.
    Key where;
    std::string text;
    /// The hits before this one, counted from the start of the run, do not stop it.
    std::uint32_t firstHit = 1;
    bool enabled = true;

    bool operator==(const Breakpoint&) const = default;
};

/// Words on a step or on a node. One on a step that has no words is a bookmark.
struct Note {
    std::optional<Moment> step;
    Key where;
    std::string text;

    bool operator==(const Note&) const = default;
};

struct Marks {
    std::vector<Breakpoint> breakpoints;
    std::vector<Key> watches;
    std::vector<Note> notes;
    /// Pins, as ID=VALUE, that are switched off or detached. Those in force are a run's options.
    std::vector<std::string> idlePins;

    bool operator==(const Marks&) const = default;
};

} // namespace fixscope
