#include "core/analyses/ccp/folding.h"

#include "core/analyses/ccp/constant_domain.h"

namespace fixscope {

spirv::Substituted foldConstants(const Program& program, const Trace& trace) {
    const auto* module = program.as<spirv::Module>();
    if (module == nullptr) {
        throw InputError("only SPIR-V can be folded");
    }
    const auto* domain = dynamic_cast<const ConstantDomain*>(&trace.mainDomain());
    if (domain == nullptr || !trace.converged) {
        throw InputError("folding needs the fixpoint of constant propagation");
    }
    Table<OperationId, ConstantId> values(program.operations.size());
    for (const CellId cell : trace.cells.ids()) {
        const CellRecord& record = trace.cells[cell];
        // Context 0 holds what is true in every call.
        if (record.domain == domain && record.anchor.context == 0 &&
            !module->globals().contains(record.anchor.operation)) {
            values[record.anchor.operation] =
                ConstantDomain::constant(ConstantDomain::element(trace.finalValues[cell]));
        }
    }
    return spirv::substitute(*module, spirv::constantsOf(domain->folder()), values);
}

} // namespace fixscope
