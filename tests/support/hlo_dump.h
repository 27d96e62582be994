#pragma once

#include <QTemporaryDir>

namespace fixscope::test {

/// A small XLA dump folder. In its main module `jit_f.1234`, dce removes %waste, algsimp rewrites
/// %twice as %twice.1, and the last snapshot has a new %copy and a buffer assignment.
class HloDump {
public:
    explicit HloDump(bool hasPasses = true);

    std::string path() const { return m_folder.path().toStdString(); }
    void write(const QString& name, const QByteArray& bytes) const;

private:
    QTemporaryDir m_folder;
};

} // namespace fixscope::test
