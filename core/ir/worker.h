#pragma once

#include "core/ir/process.h"

#include <optional>
#include <stop_token>
#include <string>

namespace fixscope {

/// Another of our programs, which answers each line that it is sent with one line. It does work
/// that may hang or crash, and is killed when this is destroyed.
class Worker {
public:
    /// `name` is that of a program which stands beside this one.
    explicit Worker(std::string_view name) : m_process(companionPath(name)) {}

    bool isRunning() const { return m_process.isRunning(); }
    /// None if the program has ended or a stop was requested, and from then on.
    std::optional<std::string> ask(std::string line, const std::stop_token& stop);

private:
    Process m_process;
};

} // namespace fixscope
