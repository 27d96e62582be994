#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace fixscope {

/// The path of one of Fixscope's other programs or plugins, which all stand in one folder.
std::string companionPath(std::string_view name);
/// Looks for a program in the absolute folders of the PATH.
std::optional<std::string> findOnPath(std::string_view name);
/// Replaces this process with one of Fixscope's other programs.
[[noreturn]] void handOver(std::string_view name, char** arguments);
/// Makes allocation fail once this process holds that much memory.
void limitMemory(std::size_t bytes);

/// When to give up waiting for another program: on request, or at a deadline.
struct WaitLimit {
    using Clock = std::chrono::steady_clock;

    WaitLimit(std::stop_token stop = {}, Clock::duration timeout = std::chrono::hours(24))
        : stop(std::move(stop)), deadline(Clock::now() + timeout) {}
    bool isOverdue() const { return Clock::now() >= deadline; }

    std::stop_token stop;
    Clock::time_point deadline;
};

/// Another program, for work that may hang or crash. It is killed when this object is destroyed,
/// and when a wait for it reaches its limit.
class Process {
public:
    /// Where the program's standard error goes.
    enum class Errors : std::uint8_t { WithOurs, WithOutput };

    explicit Process(std::string path, std::vector<std::string> arguments = {},
                     Errors errors = Errors::WithOurs);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// False if the program could not be started, or has failed to answer.
    bool isRunning() const { return m_id != 0; }
    /// Sends a request to a program that calls serveRequests(), and returns its reply, if any.
    std::optional<std::string> ask(std::string_view request, const WaitLimit& limit);
    /// Gives a program all of its standard input, and returns what it prints until it ends.
    std::string communicate(std::string_view input, const WaitLimit& limit);

private:
    bool waitFor(short event, const WaitLimit& limit);
    void send(std::string_view bytes, const WaitLimit& limit);
    std::string receive(std::size_t count, const WaitLimit& limit);
    std::size_t killIfClosed(std::ptrdiff_t transferred);
    void kill();

    int m_id = 0;
    /// The other end is the program's standard input and output.
    int m_socket = -1;
};

/// The main loop of a worker process: it answers each Process::ask(). The process exits as soon as
/// the one that asks has gone, even in the middle of a request.
void serveRequests(const std::function<std::string(const std::string& request)>& answer);

} // namespace fixscope
