#pragma once

#include <string_view>

namespace fixscope::test {

/// As LLVM prints it. %n becomes a constant once the first pass has promoted it.
constexpr std::string_view llvmPassLog = R"(f.c:1:1: warning: something else
*** IR Dump At Start ***
source_filename = "f.c"
%pair = type { i32, i32 }
@table = constant %pair { i32 1, i32 2 }, comdat
define i32 @main() !dbg !4 {
entry:
  %slot = alloca i32
  store i32 2, ptr %slot
  %0 = load i32, ptr %slot
  %n = add i32 %0, 3
  %1 = call i32 @other(i32 %n)
  ret i32 %1
}
define i32 @other(i32 %x) {
  ret i32 %x
}
*** IR Dump After EarlyCSEPass on main omitted because no change ***
*** IR Dump After SROAPass on main ***
define i32 @main() #0 !dbg !4 {
entry:
    #dbg_value(i32 2, !9, !DIExpression(), !8)
  %n = add i32 2, 3, !dbg !8
  %0 = call i32 @other(i32 %n)
  ret i32 %0
}
*** IR Dump After LICMPass on loop %<unnamed loop> in function main ***
; Loop:
  br label %entry
*** IR Dump After SCCPPass on main ***
define i32 @main() {
entry:
  %second = load i32, ptr getelementptr (%pair, ptr @table, i32 0, i32 1)
  %0 = call i32 @other(i32 5)
  ret i32 %0
}
# *** IR Dump After Machine Sinking (machine-sink) ***:
# Machine code for function main
)";

} // namespace fixscope::test
