#include "core/analyses/divergence/checks.h"

#include "core/analyses/divergence/fixpoint.h"
#include "core/analyses/divergence/rules.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace fixscope::divergence {
namespace {

/// In `message`, {0} is the instruction, {1} the group that must agree, and {2} what is accessed.
struct Complaint {
    Requirement::Kind requirement;
    std::string_view kind;
    std::string_view message;
    std::string_view advice;
};

constexpr std::string_view letAllReach =
    "let every invocation reach it, and put only the work under the condition";

constexpr auto complaints = std::to_array<Complaint>({
    {Requirement::Kind::Derivative, finding::derivative,
     "a derivative is taken in divergent control flow, where the neighbouring pixels that it needs "
     "may not be running",
     "take the derivative before the branch, and use its result here"},
    {Requirement::Kind::Sample, finding::derivative,
     "{2} is sampled with implicit derivatives in divergent control flow, where the neighbouring "
     "pixels that it needs may not be running",
     "sample before the branch, or take the derivatives there and use textureGrad or textureLod "
     "(SampleGrad or SampleLevel)"},
    {Requirement::Kind::Barrier, finding::barrier,
     "only some invocations of a {1} may reach this barrier",
     "let every invocation reach the barrier, and put only the work under the condition"},
    {Requirement::Kind::MeshOutput, finding::meshOutput,
     "only some invocations of a {1} may reach {0}",
     "let every invocation call it, once: the first invocation's arguments are the ones that "
     "count"},
    {Requirement::Kind::GroupOperation, finding::groupOperation,
     "{0} needs a whole {1}, but only some of it may get here", letAllReach},
    {Requirement::Kind::CooperativeMatrix, finding::cooperativeMatrix,
     "a whole {1} holds a cooperative matrix, but only some of it may reach this {0}", letAllReach},
    {Requirement::Kind::Operand, finding::operand,
     "an operand of {0} must be the same for a whole {1}, but may differ",
     "compute it from what they all share, such as gl_SubgroupID, or pass it through "
     "subgroupBroadcastFirst"},
    {Requirement::Kind::PushConstantIndex, finding::pushConstantIndex,
     "an array in push constants needs a uniform index, but the one in {2} may differ between "
     "invocations",
     "move the array to a uniform buffer, or copy it to a local array and index that"},
    {Requirement::Kind::DescriptorIndex, finding::descriptorIndex,
     "the descriptor {2} may differ between invocations, but is not marked non-uniform",
     "wrap the index in nonuniformEXT (NonUniformResourceIndex in HLSL); where a sampler is "
     "constructed or passed in, wrap that"},
    {Requirement::Kind::MisplacedNonUniform, finding::descriptorIndex,
     "the descriptor {2} may differ between invocations, and its mark NonUniform does not reach "
     "the operand that is accessed",
     "mark that operand itself, as in texture(nonuniformEXT(sampler2D(image, sampler)), uv)"},
});

/// Why a finding is undefined only on paper, and what else would make it go.
struct Excuse {
    std::string_view reason;
    std::string_view advice;
};

class ShaderSearch {
public:
    explicit ShaderSearch(const History& history)
        : m_fixpoint(history), m_model(*m_fixpoint.model) {}

    std::vector<Finding> find() && {
        for (const BlockId block : m_fixpoint.program.blocks.ids()) {
            if (m_fixpoint.runs(block)) {
                m_fixpoint.forEachOperation(block, [this](OperationId operation, CellId control) {
                    check(operation, m_model.controlRequirement(operation), control);
                    checkOperands(operation);
                });
            }
        }
        return std::move(m_findings);
    }

private:
    void checkOperands(OperationId operation) {
        const Requirement requirement = m_model.operandRequirement(operation);
        if (!requirement) {
            return;
        }
        CellId worst = m_fixpoint.worstOf(operation, operandsPart);
        for (const OperationId operand : requirement.operands) {
            worst = m_fixpoint.worse(worst, m_fixpoint.cellOf(operand));
        }
        // One pointer may be both read and written.
        const bool isNew = requirement.kind == Requirement::Kind::Operand ||
                           requirement.kind == Requirement::Kind::PushConstantIndex ||
                           !m_reported.contains(m_fixpoint.program.operands(operation).front());
        if (isNew && check(operation, requirement, worst)) {
            m_reported.insert(m_fixpoint.program.operands(operation).front());
        }
    }

    bool check(OperationId operation, const Requirement& requirement, CellId cell) {
        const Uniformity level = requirement ? m_fixpoint.levelOf(cell) : Uniformity();
        const Uniformity bound = requirement.bound;
        if (isWithin(level.promised, bound.promised)) {
            return false;
        }
        const Complaint& complaint =
            *std::ranges::find(complaints, requirement.kind, &Complaint::requirement);
        std::string name = m_model.accessedName(operation);
        if (complaint.kind == finding::descriptorIndex && name.find("].") != std::string::npos) {
            name.resize(name.find("].") + 1);
        }
        const std::string_view group = bound.promised == Level::Subgroup    ? "subgroup"
                                       : bound.promised == Level::Primitive ? "patch"
                                       : bound.promised == Level::Quad      ? "quad"
                                                                            : "workgroup";
        Finding found{complaint.kind, operation,
                      fmt::format(fmt::runtime(complaint.message),
                                  m_fixpoint.program.mnemonic(operation), group,
                                  !name.empty()                                   ? '`' + name + '`'
                                  : requirement.kind == Requirement::Kind::Sample ? "a texture"
                                                                                  : "used here"),
                      std::string(complaint.advice), cell};
        if (isWithin(level.actual, bound.actual)) {
            const Excuse excuse = excuseFor(requirement, cell);
            found.severity = Severity::Portability;
            found.message += fmt::format(" ({})", excuse.reason);
            if (!excuse.advice.empty()) {
                found.advice = fmt::format("{}, or else {}", excuse.advice, found.advice);
            }
        }
        m_findings.push_back(std::move(found));
        return true;
    }

    Excuse excuseFor(const Requirement& requirement, CellId cell) const {
        const Uniformity level = m_fixpoint.levelOf(cell);
        if (requirement.bound.actual == Level::Divergent) {
            return {
                "GLSL lets it wait for the active ones alone, but SPIR-V leaves that to the client",
                {}};
        }
        if (isWithin(level.promised, requirement.bound.actual)) {
            return requirement.operands.empty()
                       ? Excuse{"each quad stays together, but a derivative may span the primitive",
                                "ask for quad derivatives (`layout(quad_derivatives) in`)"}
                       : Excuse{"each subgroup agrees on it, but the whole draw must", {}};
        }
        const History& history = m_fixpoint.history;
        Question question{cell, history.horizonAt(history.trace().end())};
        for (int link = 0; link < 1000; ++link) {
            const Answer answer = explain(history, question);
            if (answer.rule->name == readsUnwritten.name) {
                return {"only if something else writes to the memory that decides it",
                        "declare that memory readonly"};
            }
            if (answer.rule->name == readsWritable.name &&
                m_fixpoint.levelOf(answer.cell) == readAtOnce) {
                return {"a subgroup reads one address at once, but nothing promises that no write "
                        "comes between",
                        "pass what is read through subgroupBroadcastFirst"};
            }
            if (answer.rule->name == discardKills.name) {
                return {"only because a discard was compiled as a kill",
                        "compile for Vulkan 1.3 or with SPV_EXT_demote_to_helper_invocation"};
            }
            if (answer.rule->name == callNotFollowed.name) {
                return {"only if a function outside the module parts them",
                        "link that function in"};
            }
            if (answer.causes.empty()) {
                break;
            }
            question = answer.causes.front();
        }
        return {"devices bring them together again first, but nothing promises that",
                m_model.isStructured ? "ask for maximal reconvergence (`[[maximally_reconverges]]`)"
                                     : ""};
    }

    const Fixpoint m_fixpoint;
    const ExecutionModel& m_model;
    std::set<OperationId> m_reported;
    std::vector<Finding> m_findings;
};

} // namespace

const Check check{"derivatives, barriers and other collective operations in divergent control "
                  "flow, and divergent indices",
                  [](const History& history) { return ShaderSearch(history).find(); }};

} // namespace fixscope::divergence
