#include "core/formats/hlo/jax_names.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace fixscope::hlo {
namespace {

/// Merged instructions list several names, with semicolons between them.
std::string_view firstName(const Module& module, OperationId operation) {
    const std::string_view names = module.operationName(operation);
    return names.substr(0, names.find(';'));
}

bool mentions(std::string_view name, std::string_view word) {
    return name.find(word) != std::string_view::npos;
}

/// Takes the text up to the first slash that is outside all brackets.
std::string_view takeScope(std::string_view& path) {
    std::size_t end = 0;
    for (int depth = 0; end < path.size() && (path[end] != '/' || depth > 0); ++end) {
        depth += path[end] == '(' || path[end] == '[' ? 1 : 0;
        depth -= path[end] == ')' || path[end] == ']' ? 1 : 0;
    }
    const std::string_view scope = path.substr(0, end);
    path.remove_prefix(std::min(end + 1, path.size()));
    return scope;
}

/// JAX adds scopes for control flow and calls, and names an einsum's after its subscripts.
bool isJaxScope(std::string_view scope) {
    constexpr auto own = std::to_array<std::string_view>(
        {"", "while", "body", "cond", "closed_call", "core_call", "checkpoint", "remat2",
         "rematted_computation", "custom_jvp_call", "custom_vjp_call", "shard_map", "main"});
    return std::ranges::find(own, scope) != own.end() || mentions(scope, "->") ||
           scope.starts_with("branch_") || scope.starts_with('_');
}

} // namespace

Sweep sweepOf(const Module& module, OperationId operation) {
    const std::string_view name = firstName(module, operation);
    return mentions(name, "transpose(") ? Sweep::Backward
           : mentions(name, "jvp(")     ? Sweep::Forward
                                        : Sweep::None;
}

bool isCheckpointed(const Module& module, OperationId operation) {
    const std::string_view name = firstName(module, operation);
    return mentions(name, "/checkpoint") || mentions(name, "rematted_computation");
}

std::string nameInLayer(const Module& module, OperationId operation) {
    const std::string_view scope = module.nameScope(operation);
    const std::string_view innermost = scope.substr(scope.rfind('/') + 1);
    return authorsScope(scope).append("/").append(mentions(innermost, "->") ? innermost : "") +
           primitiveName(module, operation);
}

std::string authorsScope(std::string_view scope) {
    if (scope.starts_with("jit(") || scope.starts_with("pjit(")) {
        takeScope(scope); // The whole module is inside this one.
    }
    std::string names;
    while (!scope.empty()) {
        std::string_view name = takeScope(scope);
        while (name.ends_with(')') && mentions(name, "(")) {
            name = name.substr(name.find('(') + 1, name.size() - name.find('(') - 2);
        }
        if (!isJaxScope(name)) {
            names.append(names.empty() ? "" : "/").append(name);
        }
    }
    return names;
}

std::string primitiveName(const Module& module, OperationId operation) {
    std::string_view path = firstName(module, operation);
    std::string_view name;
    for (takeScope(path); !path.empty();) {
        name = takeScope(path);
    }
    return isJaxScope(name) || mentions(name, "(") ? module.mnemonic(operation)
                                                   : std::string(name.substr(0, name.find('[')));
}

std::string callName(const Module& module, OperationId operation, std::string_view sourceLine) {
    const std::size_t column = module.source(operation).column;
    const std::string_view call = sourceLine.substr(
        column == 0 ? sourceLine.size() : std::min(column - 1, sourceLine.size()));
    const auto* end = std::ranges::find_if_not(call, [](char character) {
        return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' ||
               character == '.';
    });
    if (const std::string_view callee(call.begin(), end);
        !callee.empty() && end != call.end() && *end == '(') {
        return std::string(callee.substr(callee.rfind('.') + 1));
    }
    const std::string scope = module.scopeTitle(operation);
    const std::string primitive = primitiveName(module, operation);
    return scope.empty() ? primitive : scope.substr(scope.rfind('/') + 1) + ' ' + primitive;
}

std::string_view argumentName(const Module& module, OperationId parameter) {
    // XLA makes the id from the name, so a name that it does not begin with is something else.
    const std::string_view name = module.operationName(parameter);
    const std::string_view root = name.substr(0, name.find_first_of("[."));
    return !root.empty() && !mentions(name, "/") && module.nameOf(parameter).starts_with(root)
               ? name
               : module.nameOf(parameter);
}

std::string_view functionName(std::string_view qualified) {
    constexpr std::string_view call = ".__call__";
    qualified.remove_suffix(qualified.ends_with(call) ? call.size() : 0);
    const std::string_view name = qualified.substr(qualified.rfind('.') + 1);
    return name.starts_with('<') ? std::string_view() : name;
}

/// Only a scan can be differentiated in reverse, so a loop in either sweep is one.
std::string_view loopName(const Module& module, OperationId loop) {
    constexpr std::array<std::string_view, 3> names{"loop", "forward scan", "backward scan"};
    return names[static_cast<std::size_t>(sweepOf(module, loop))];
}

} // namespace fixscope::hlo
