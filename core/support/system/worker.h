#pragma once

#include "core/support/system/process.h"

#include <optional>
#include <stop_token>
#include <string>

namespace fixscope {

/// Another of our programs, which answers each line that it is sent with one line. It does work
/// that may hang or crash, and is killed when this is destroyed.
class Worker {
public:
    /// `name` is that of a program which stands beside this one.
    explicit Worker(std::string_view name, std::vector<std::string> arguments = {})
        : m_process(companionPath(name), std::move(arguments)) {}

    bool isRunning() const { return m_process.isRunning(); }
    /// None if the program has ended or a stop was requested, and from then on.
    std::optional<std::string> ask(std::string line, const std::stop_token& stop);
    /// The same for a program that reads its input to the end before it answers.
    std::optional<std::string> askLast(std::string_view bytes, const std::stop_token& stop);

private:
    std::optional<std::string> exchange(std::string_view bytes, bool isLast,
                                        const std::stop_token& stop);

    Process m_process;
};

} // namespace fixscope
