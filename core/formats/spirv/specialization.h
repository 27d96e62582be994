#pragma once

#include "core/formats/spirv/constants.h"

namespace fixscope::spirv {

/// A constant that the application may set.
struct SpecializationConstant {
    OperationId operation;
    Word specId = 0;
    /// The value that it has unless it is set.
    std::string usualValue;

    /// Whether a user means this one by `id`: its SpecId, its name or its %id.
    bool isNamed(const Module& module, std::string_view id) const;
};

/// In the order of the module.
std::vector<SpecializationConstant> specializationConstants(const Module& module);

/// Gives `constants` the values that the settings name, and those that follow from them. Each is
/// ID=VALUE, where ID is a SpecId, a name or an %id. Throws InputError.
void applySpecializations(const Module& module, std::span<const std::string> settings,
                          Constants& constants, Folder& folder);

} // namespace fixscope::spirv
