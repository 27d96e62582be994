#pragma once

#include <cstdlib>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <mutex>

namespace fixscope {

/// LLVM's and MLIR's readers trust their input in places, above all those of binary files, and may
/// crash on a damaged one. That must not take the window with it. After a false result, what `read`
/// was building is not safe to take apart, and must be leaked. `read` must not throw.
inline bool survives(::llvm::function_ref<void()> read) {
    static std::mutex signalHandlers;
    const std::scoped_lock held(signalHandlers);
    const ::llvm::ScopedFatalErrorHandler giveUp([](void*, const char*, bool) { std::abort(); });
    ::llvm::CrashRecoveryContext::Enable();
    const bool hasSurvived = ::llvm::CrashRecoveryContext().RunSafely(read);
    ::llvm::CrashRecoveryContext::Disable();
    return hasSurvived;
}

} // namespace fixscope
