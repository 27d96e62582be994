// Which variable does a handle name after a loop?
//
// Each iteration moves three handles along by one place, so it takes a few rounds to find that
// each result may be any of them. The fourth stays where it is, and stays apart.

!buffer = tensor<!tf_type.resource<tensor<f32>>>

func.func @main(%front: !buffer, %middle: !buffer, %back: !buffer, %count: !buffer,
                %zero: tensor<f32>) {
  %after:4 = "tf.While"(%front, %middle, %back, %count)
      {cond = @unfinished, body = @rotate, is_stateless = false}
      : (!buffer, !buffer, !buffer, !buffer) -> (!buffer, !buffer, !buffer, !buffer)
  %shown = "tf.ReadVariableOp"(%after#0) : (!buffer) -> tensor<f32>
  "tf.AssignVariableOp"(%back, %zero) : (!buffer, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%after#3, %zero) : (!buffer, tensor<f32>) -> ()
  return
}

func.func @rotate(%a: !buffer, %b: !buffer, %c: !buffer, %count: !buffer)
    -> (!buffer, !buffer, !buffer, !buffer) {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  "tf.AssignSubVariableOp"(%count, %one) : (!buffer, tensor<f32>) -> ()
  return %b, %c, %a, %count : !buffer, !buffer, !buffer, !buffer
}

func.func @unfinished(%a: !buffer, %b: !buffer, %c: !buffer, %count: !buffer) -> tensor<f32> {
  %left = "tf.ReadVariableOp"(%count) : (!buffer) -> tensor<f32>
  return %left : tensor<f32>
}
