#pragma once

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope {

struct Format {
    std::string_view name;
    std::string_view title;
    /// A file's content decides its format. Its name never does.
    bool (*recognises)(std::string_view bytes);
    std::unique_ptr<Program> (*read)(Input&& input);
};

std::span<const Format> formats();

// These throw InputError.
std::unique_ptr<Program> readProgram(Input input);
std::unique_ptr<Program> openProgram(const std::string& path, const ReadOptions& options = {});

} // namespace fixscope
