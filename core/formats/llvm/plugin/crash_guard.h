#pragma once

#include <csignal>
#include <cstdlib>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <mutex>
#include <vector>

namespace fixscope {

/// LLVM's and MLIR's readers trust their input in places, above all those of binary files, and may
/// crash on a damaged one, or run out of stack on a long chain of references. That must not take
/// the window with it. After a false result, what `read` was building is not safe to take apart,
/// and must be leaked. `read` must not throw.
inline bool survives(::llvm::function_ref<void()> read) {
    static std::mutex signalHandlers;
    const std::scoped_lock held(signalHandlers);
    const ::llvm::ScopedFatalErrorHandler giveUp([](void*, const char*, bool) { std::abort(); });
    ::llvm::CrashRecoveryContext::Enable();
    // Its handler needs a stack of its own when the usual one has overflowed.
    static std::vector<char> spare(std::size_t{1} << 18U);
    const stack_t own{.ss_sp = spare.data(), .ss_flags = 0, .ss_size = spare.size()};
    stack_t usual{};
    sigaltstack(&own, &usual);
    struct sigaction action{};
    sigaction(SIGSEGV, nullptr, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
    const bool hasSurvived = ::llvm::CrashRecoveryContext().RunSafely(read);
    ::llvm::CrashRecoveryContext::Disable();
    sigaltstack(&usual, nullptr);
    return hasSurvived;
}

} // namespace fixscope
