#include "core/ir/source_names.h"

#include "core/ir/lookup.h"
#include "core/ir/storage.h"
#include "core/ir/variables.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace fixscope {
namespace {

bool isPartOf(std::string_view path, std::string_view variable) {
    return path.starts_with(variable) &&
           (path.size() == variable.size() || path[variable.size()] == '.' ||
            path[variable.size()] == '[');
}

/// The operation that has the name, if exactly one does.
OperationId onlyNamed(const Program& program, std::string_view name, FunctionId scope) {
    try {
        return findOperation(program, name, scope);
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

std::optional<Mention> mentionOf(const Program& program, OperationId operation) {
    if (const auto* names = program.as<SourceNames>()) {
        return names->mention(operation);
    }
    const auto* variables = program.as<Reassignable>();
    const VariableId variable =
        variables == nullptr ? VariableId() : variables->assigned(operation);
    if (!variable) {
        return {};
    }
    const bool isMeeting =
        program.operations[operation].kind == OperationKind::Phi && program.isImplicit(operation);
    return Mention{isMeeting ? Mention::Kind::Read : Mention::Kind::Assignment,
                   variables->variableName(variable), operation};
}

std::vector<OperationId> findMentions(const Program& program, std::string_view name,
                                      FunctionId scope) {
    if (program.as<SourceNames>() == nullptr && program.as<Reassignable>() == nullptr) {
        return {};
    }
    const OperationId named = onlyNamed(program, name, scope);
    if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
        scope = findFunction(program, name.substr(0, slash));
        name.remove_prefix(slash + 1);
    }
    name = withoutSigil(name);
    const auto* storage = program.as<Storage>();
    const bool isVariable =
        named && (program.operations[named].kind == OperationKind::Variable ||
                  (storage != nullptr && storage->role(named) == Storage::Role::Variable));
    if ((named && !isVariable) || name.find_first_not_of("0123456789") == std::string_view::npos) {
        return {};
    }
    std::vector<OperationId> found;
    for (const OperationId operation :
         scope ? program.functions[scope].operations : program.operations.ids()) {
        const auto mention = program.operations[operation].kind == OperationKind::Declaration
                                 ? std::nullopt
                                 : mentionOf(program, operation);
        if (mention && (named ? mention->declaration == named : isPartOf(mention->name, name))) {
            found.push_back(operation);
        }
    }
    return found;
}

} // namespace fixscope
