#include "core/support/system/file.h"

#include "core/support/error.h"

#include <cerrno>
#include <filesystem>
#include <iconv.h>
#include <memory>
#include <unistd.h>
#include <zlib.h>

namespace fixscope {
namespace {

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

std::string readBytes(const std::string& path) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
        path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
    if (!file) {
        throw InputError("cannot open the file: " + lastSystemError());
    }
    std::error_code hasNoSize;
    const std::uintmax_t size = std::filesystem::file_size(path, hasNoSize);
    // Asking for one byte more than the file has lets the first read find its end.
    std::size_t chunk = hasNoSize ? 1U << 16U : size + 1;
    std::string bytes;
    for (std::size_t filled = 0; filled == bytes.size(); chunk = filled) {
        if (std::max(filled, chunk - 1) > maxFileBytes) {
            throw InputError({1, maxFileBytes + 1}, "the file holds more than the limit of 1 GiB");
        }
        bytes.resize(std::min(filled + chunk, maxFileBytes + 1));
        filled += gzfread(&bytes[filled], 1, bytes.size() - filled, file.get());
        int status = Z_OK;
        gzerror(file.get(), &status);
        if (status == Z_ERRNO) {
            throw InputError("cannot read the file: " + lastSystemError());
        }
        if (status != Z_OK) {
            throw InputError({1, static_cast<std::size_t>(gzoffset(file.get())) + 1},
                             "the gzip data is damaged or cut off");
        }
        if (filled < bytes.size()) {
            bytes.resize(filled);
            break;
        }
    }
    return bytes;
}

/// Windows PowerShell saves a tool's redirected output as UTF-16.
std::string fromUtf16(std::string bytes) {
    const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", "UTF-16"),
                                                                  iconv_close);
    std::string text(bytes.size() / 2 * 3, '\0');
    char* input = bytes.data();
    char* output = text.data();
    std::size_t inputLeft = bytes.size();
    std::size_t outputLeft = text.size();
    iconv(converter.get(), &input, &inputLeft, &output, &outputLeft);
    if (inputLeft != 0) {
        throw InputError({1, bytes.size() - inputLeft + 1}, "the UTF-16 text is damaged");
    }
    text.resize(text.size() - outputLeft);
    return text;
}

} // namespace

std::string readFile(const std::string& path) {
    std::string bytes = readBytes(path);
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return fromUtf16(std::move(bytes));
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        bytes.erase(0, 3);
    }
    return bytes;
}

bool isSameFile(const std::string& first, const std::string& second) {
    const auto named = [](const std::string& path) { return path == "-" ? "/dev/stdin" : path; };
    std::error_code absent;
    return std::filesystem::is_regular_file(named(first), absent) &&
           std::filesystem::equivalent(named(first), named(second), absent);
}

bool isWithin(const std::string& path, const std::string& folder) {
    std::error_code unreadable;
    const std::filesystem::path relative = std::filesystem::relative(
        std::filesystem::absolute(path, unreadable), std::filesystem::absolute(folder), unreadable);
    return !relative.empty() && *relative.begin() != "..";
}

} // namespace fixscope
