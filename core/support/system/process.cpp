#include "core/support/system/process.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace fixscope {
namespace {

/// A request or a reply is this number, and then that many bytes.
using MessageLength = std::uint32_t;

std::string framed(std::string_view message) {
    const auto length = static_cast<MessageLength>(message.size());
    return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

} // namespace

std::string companionPath(std::string_view name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name).string();
}

std::optional<std::string> findOnPath(std::string_view name) {
    const char* variable = std::getenv("PATH");
    for (std::string_view folders = variable == nullptr ? "" : variable; !folders.empty();) {
        auto path = std::filesystem::path(folders.substr(0, folders.find(':'))) / name;
        folders.remove_prefix(std::min(folders.find(':'), folders.size() - 1) + 1);
        if (std::error_code absent; path.is_absolute() &&
                                    std::filesystem::is_regular_file(path, absent) &&
                                    access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    return {};
}

void handOver(std::string_view name, char** arguments) {
    const std::string path = companionPath(name);
    execv(path.c_str(), arguments);
    throw std::system_error(errno, std::generic_category(), "cannot start " + path);
}

void limitMemory([[maybe_unused]] std::size_t bytes) {
#ifndef FIXSCOPE_SANITIZED
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_DATA, &limit);
#endif
}

Process::Process(std::string path, std::vector<std::string> arguments, Errors errors) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (errors == Errors::WithOutput) {
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    }
    std::vector<char*> words{path.data()};
    for (std::string& argument : arguments) {
        words.push_back(argument.data());
    }
    words.push_back(nullptr);
    if (posix_spawn(&m_id, path.c_str(), &actions, nullptr, words.data(), environ) != 0) {
        m_id = 0;
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    m_socket = ends[0];
}

Process::~Process() {
    kill();
    close(m_socket);
}

std::optional<std::string> Process::ask(std::string_view request, const WaitLimit& limit) {
    send(framed(request), limit);
    MessageLength length = 0;
    receive(sizeof length, limit).copy(reinterpret_cast<char*>(&length), sizeof length);
    std::string reply = receive(length, limit);
    return isRunning() ? std::optional(std::move(reply)) : std::nullopt;
}

std::string Process::communicate(std::string_view input, const WaitLimit& limit) {
    send(input, limit);
    shutdown(m_socket, SHUT_WR);
    return receive(std::string::npos, limit);
}

bool Process::waitFor(short event, const WaitLimit& limit) {
    // Shutting the socket down wakes a call that is waiting on it.
    const std::stop_callback interrupt(limit.stop, [this] { shutdown(m_socket, SHUT_RDWR); });
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(limit.deadline - WaitLimit::Clock::now());
    pollfd socket{m_socket, event, 0};
    if (isRunning() && (poll(&socket, 1, std::max(0, static_cast<int>(left.count()))) == 0 ||
                        limit.stop.stop_requested())) {
        kill();
    }
    return isRunning();
}

void Process::send(std::string_view bytes, const WaitLimit& limit) {
    while (!bytes.empty() && waitFor(POLLOUT, limit)) {
        bytes.remove_prefix(killIfClosed(
            ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
    }
}

std::string Process::receive(std::size_t count, const WaitLimit& limit) {
    std::string bytes;
    std::array<char, 1U << 16U> buffer;
    while (bytes.size() < count && waitFor(POLLIN, limit)) {
        const std::size_t wanted = std::min(buffer.size(), count - bytes.size());
        bytes.append(buffer.data(),
                     killIfClosed(recv(m_socket, buffer.data(), wanted, MSG_DONTWAIT)));
    }
    return bytes;
}

std::size_t Process::killIfClosed(std::ptrdiff_t transferred) {
    if (transferred == 0 || (transferred < 0 && errno != EINTR && errno != EAGAIN)) {
        kill();
    }
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(transferred, 0));
}

void Process::kill() {
    if (const int id = std::exchange(m_id, 0); id != 0) {
        ::kill(id, SIGKILL);
        waitpid(id, nullptr, 0);
    }
}

void serveRequests(const std::function<std::string(const std::string&)>& answer) {
    std::thread([] {
        for (pollfd input{STDIN_FILENO, 0, 0}; poll(&input, 1, -1) <= 0;) {
        }
        std::_Exit(EXIT_SUCCESS);
    }).detach();
    for (MessageLength length = 0; std::fread(&length, sizeof length, 1, stdin) == 1;) {
        std::string request(length, '\0');
        if (std::fread(request.data(), 1, length, stdin) == length) {
            const std::string reply = framed(answer(request));
            std::fwrite(reply.data(), 1, reply.size(), stdout);
            std::fflush(stdout);
        }
    }
}

} // namespace fixscope
