#pragma once

// The .fixscope file of docs/session-format.md.

#include "core/run/run.h"
#include "core/support/output.h"

namespace fixscope {

constexpr std::uint32_t sessionApplicationId = 0x46495853; // "FIXS"
constexpr std::uint32_t sessionVersion = 2;

/// Someone else has saved to the file since it was read.
class SaveConflict : public InputError {
public:
    using InputError::InputError;
};

/// True of any SQLite database, so that one of another program gets a message of its own.
bool isSession(std::string_view bytes);

// These throw InputError.

Session readSession(std::string bytes);
/// Returns the new revision. With `expectedRevision`, throws SaveConflict if the file has another.
/// A file that is not a session, or that a later release wrote, counts as another kind of file.
std::string saveSession(const Session& session, const std::string& path,
                        const std::optional<std::string>& expectedRevision = {},
                        const OutputPolicy& policy = {});
/// The paths of the files whose content goes into a session, and so reaches whoever is sent it.
std::vector<std::string> filesIn(const Session& session);

class Database;
/// Checks that the database is a session of a version that we know, and gives its revision.
std::string revisionOf(Database& database);

} // namespace fixscope
