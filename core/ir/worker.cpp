#include "core/ir/worker.h"

#include <array>
#include <csignal>
#include <filesystem>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace fixscope {

Worker::Worker(std::string_view name) {
    std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const std::array<char*, 2> arguments{path.data(), nullptr};
    if (posix_spawn(&m_process, path.c_str(), &actions, nullptr, arguments.data(), environ) != 0) {
        m_process = 0;
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    m_socket = ends[0];
}

Worker::~Worker() {
    end();
    close(m_socket);
}

std::optional<std::string> Worker::ask(std::string line, const std::stop_token& stop) {
    // Shutting the socket down ends a call that is waiting on it.
    const std::stop_callback interrupt(stop, [this] { shutdown(m_socket, SHUT_RDWR); });
    const auto moved = [&](ssize_t count) {
        if (count == 0 || (count < 0 && errno != EINTR)) {
            end();
        }
        return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    };
    line += '\n';
    for (std::string_view unsent = line; isRunning() && !unsent.empty();) {
        unsent.remove_prefix(moved(send(m_socket, unsent.data(), unsent.size(), MSG_NOSIGNAL)));
    }
    std::string reply;
    std::array<char, 1U << 16U> buffer;
    while (isRunning() && !reply.ends_with('\n')) {
        reply.append(buffer.data(), moved(read(m_socket, buffer.data(), buffer.size())));
    }
    return isRunning() ? std::optional(std::move(reply)) : std::nullopt;
}

void Worker::end() {
    if (const int process = std::exchange(m_process, 0); process != 0) {
        kill(process, SIGKILL);
        waitpid(process, nullptr, 0);
    }
}

} // namespace fixscope
