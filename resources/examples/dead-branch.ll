; Constant propagation on LLVM IR. The C for it is:
;
;     int scaled(int n) {
;         int factor = 4, sum = 0;
;         for (int i = 0; i < n; i++) {
;             if (factor != 4) factor = factor + i;
;             sum += factor * 2;
;         }
;         return sum;
;     }
;
; `factor` is constant only if the branch is dead, and the branch is dead only if it is constant.

define i32 @scaled(i32 %n) {
entry:
  br label %header

header:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %factor = phi i32 [ 4, %entry ], [ %factor.next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit

body:
  %differs = icmp ne i32 %factor, 4
  br i1 %differs, label %grow, label %latch

grow:
  %grown = add nsw i32 %factor, %i
  br label %latch

latch:
  %factor.next = phi i32 [ %grown, %grow ], [ %factor, %body ]
  %step = mul nsw i32 %factor.next, 2
  %sum.next = add nsw i32 %sum, %step
  %i.next = add nsw i32 %i, 1
  br label %header

exit:
  ret i32 %sum
}
