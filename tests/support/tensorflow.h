#pragma once

// TensorFlow modules for tests, written without their types.

#include "tests/support/plugins.h"

#include <QRegularExpression>

namespace fixscope::test {

/// `!r` is a resource and `!t` a tensor. `READ %h`, `WRITE %h`, `PRINT`, `SEND key`, `VAR name`
/// and `OPAQUE` stand for whole operations; the last two return a handle.
inline std::string tensorflow(const std::string& shorthand) {
    static const std::vector<std::pair<QString, QString>> forms{
        {R"(READ (%[\w#]+))", R"("tf.ReadVariableOp"(\1) : (!r) -> !t)"},
        {R"(WRITE (%[\w#]+))", R"("tf.AssignVariableOp"(\1) : (!r) -> ())"},
        {"PRINT", R"("tf.PrintV2"() : () -> ())"},
        {R"(SEND (\w+))", R"("tf._XlaSendFromHost"() {key = "\1"} : () -> ())"},
        {R"(VAR (\w+))", R"("tf.VarHandleOp"() {shared_name = "\1"} : () -> !r)"},
        {"OPAQUE", R"("tf.TPUReplicatedOutput"() : () -> !r)"},
    };
    QString text = QString::fromStdString(shorthand);
    for (const auto& [pattern, operation] : forms) {
        text.replace(QRegularExpression(pattern), operation);
    }
    return "!r = tensor<!tf_type.resource> !t = tensor<f32> " + text.toStdString();
}

/// Each operation that has predecessors, as in "2<0,1 3<2", for the first function.
inline std::string orderOf(const Solved& solved) {
    QStringList edges;
    const QStringList rows = QString::fromStdString(solved.facts()).split('\n', Qt::SkipEmptyParts);
    for (const QString& row : rows) {
        QStringList columns = row.split('\t');
        if (columns[0] == rows[0].section('\t', 0, 0) && !columns[3].isEmpty()) {
            edges << QString(columns[1] + '<' + columns[3].replace(' ', ',')).remove('#');
        }
    }
    return edges.join(' ').toStdString();
}

} // namespace fixscope::test
