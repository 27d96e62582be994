#pragma once

// What `lint` found, as plain text that outlives the modules, and the ways to print it.

#include "core/results/finding.h"

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace fixscope {

struct LintReport {
    struct Remark {
        std::string file;
        std::uint32_t line = 0;
        std::uint32_t column = 0;
        /// Otherwise it is a line of the module's own listing.
        bool isInSource = false;
        std::string text;
    };
    struct Entry {
        std::string kind;
        std::string module;
        std::string scope;
        std::string id;
        Remark remark;
        std::vector<Remark> causes;
        std::string advice;
        std::uint64_t weight = 0;
        Severity severity = Severity::Warning;
    };

    std::vector<Entry> entries;
    std::set<std::string> subjects;
    std::size_t moduleCount = 0;
    /// Why a file could not be checked.
    std::vector<std::string> failures;

    void append(LintReport&& later);
    void printText() const;
    void printTsv() const;
    void printSarif() const;
};

} // namespace fixscope
