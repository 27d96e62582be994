#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fixscope {

/// The path of one of Fixscope's other programs or plugins, which all stand in one folder.
std::string companionPath(std::string_view name);

/// A program whose standard input and output are one socket. It is killed when this is destroyed.
class Process {
public:
    explicit Process(std::string path, std::vector<std::string> words = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// False if it could not be started, or has been killed.
    bool isRunning() const { return m_id != 0; }
    int socket() const { return m_socket; }
    void kill();

private:
    int m_id = 0;
    int m_socket = -1;
};

} // namespace fixscope
