#include "core/support/system/process.h"

#include <array>
#include <csignal>
#include <filesystem>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace fixscope {

std::string companionPath(std::string_view name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name).string();
}

Process::Process(std::string path, std::vector<std::string> words) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    std::vector<char*> arguments{path.data()};
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    if (posix_spawn(&m_id, path.c_str(), &actions, nullptr, arguments.data(), environ) != 0) {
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

void Process::kill() {
    if (const int id = std::exchange(m_id, 0); id != 0) {
        ::kill(id, SIGKILL);
        waitpid(id, nullptr, 0);
    }
}

} // namespace fixscope
