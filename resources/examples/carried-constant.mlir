// %scale goes round the loop, and is multiplied by itself only in a branch that it rules out. So it
// is 2 at every turn, which only an optimistic analysis can show.
func.func @scaled_sum(%values: memref<?xi32>, %count: index) -> i32 {
  %start = arith.constant 0 : index
  %stride = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %total, %last = scf.for %i = %start to %count step %stride
      iter_args(%sum = %zero, %scale = %two) -> (i32, i32) {
    %value = memref.load %values[%i] : memref<?xi32>
    %term = arith.muli %value, %scale : i32
    %more = arith.addi %sum, %term : i32
    %large = arith.cmpi sgt, %scale, %two : i32
    %next = scf.if %large -> i32 {
      %squared = arith.muli %scale, %scale : i32
      scf.yield %squared : i32
    } else {
      scf.yield %scale : i32
    }
    scf.yield %more, %next : i32, i32
  }
  %result = arith.divsi %total, %last : i32
  return %result : i32
}
