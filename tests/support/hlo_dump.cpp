#include "tests/support/hlo_dump.h"

#include <QFile>

namespace fixscope::test {

HloDump::HloDump(bool hasPasses) {
    const QByteArray begin =
        "HloModule jit_f.1234\n\nENTRY %main {\n  %x = f32[256] parameter(0)\n";
    const QByteArray waste = "  %waste = f32[256] negate(%x)\n";
    const QByteArray origin = ", metadata={op_name=\"jit(f)/double\"}\n";
    const QByteArray sum = "  %twice = f32[256] add(%x, %x)" + origin +
                           "  ROOT %out = f32[256] exponential(%twice)\n}\n";
    const QByteArray product = "  %twice.1 = f32[256] multiply(%x, %x)" + origin +
                               "  ROOT %out = f32[256] exponential(%twice.1)\n}\n";
    const QString stem = "module_0007.jit_f.1234.";
    write(stem + "before_optimizations.txt", QByteArray(begin + waste + sum).replace("%", ""));
    if (hasPasses) {
        write(stem + "0000.clean.after_pipeline-start.before_dce.txt", begin + waste + sum);
        write(stem + "9999.clean.after_dce.before_algsimp.txt", begin + sum);
        write(stem + "10000.clean.after_algsimp.before_pipeline-end.txt", begin + product);
    }
    write(stem + "sm_8.0_gpu_after_optimizations.txt",
          begin + "  %copy = f32[256] copy(%x)\n" + QByteArray(product).replace("%x)", "%copy)"));
    write(stem + "sm_8.0_gpu_after_optimizations-buffer-assignment.txt",
          "BufferAssignment:\n"
          "allocation 0: size 4, constant:\n value: <3 tiny{1} (phi) @0> (size=4,offset=0): s32[]\n"
          "allocation 1: size 2048, preallocated-temp:\n"
          " value: <1 copy @0> (size=1024,offset=512): f32[256]{0}\n");
    write(stem + "ir-no-opt.ll", "define void @kernel() {\n  ret void\n}\n");
    write("module_0002.jit_tiny.before_optimizations.txt",
          "HloModule jit_tiny\nENTRY e { ROOT k = f32[] constant(1) }\n");
    QDir(m_folder.path()).mkdir("jit_f_17");
    write("jit_f_17/module.mlir",
          "module @jit_f {\n  %0 = stablehlo.iota dim = 0 : tensor<2xf32>\n}\n");
    write("notes.txt", "Not HLO.\n");
}

void HloDump::write(const QString& name, const QByteArray& bytes) const {
    QFile file(m_folder.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
        qFatal("cannot write %s", qPrintable(name));
    }
}

} // namespace fixscope::test
