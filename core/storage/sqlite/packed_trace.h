#pragma once

// A run's trace as rows and columns of a session.

#include "core/run/run.h"
#include "core/storage/sqlite/database.h"

namespace fixscope {

void packTrace(Database& database, std::uint32_t id, const Run& run);

/// `operations` gives the program's operation, if any, for each one that the session numbers.
/// The user's choices of tasks go into `options`. Throws InputError.
Trace unpackTrace(Database& database, std::uint32_t id, const Program& program,
                  std::span<const OperationId> operations, RunOptions& options);

/// The lists of words that belong to a module, a run or the session.
void packList(Database& database, std::uint32_t owner, std::string_view name,
              std::span<const std::string> items);
std::vector<std::string> unpackList(Database& database, std::uint32_t owner, std::string_view name);

} // namespace fixscope
