// Which operations must wait for which?
//
// Money moves from one account to another. The two accounts are separate variables, so their
// updates could overlap, but for the print between them: it does not say what it touches.

!account = tensor<!tf_type.resource<tensor<f32>>>

func.func @transfer(%amount: tensor<f32>) -> tensor<f32> {
  %checking = "tf.VarHandleOp"() {container = "", shared_name = "checking"} : () -> !account
  %savings = "tf.VarHandleOp"() {container = "", shared_name = "savings"} : () -> !account

  %had = "tf.ReadVariableOp"(%checking) : (!account) -> tensor<f32>
  %saved = "tf.ReadVariableOp"(%savings) : (!account) -> tensor<f32>
  "tf.AssignSubVariableOp"(%checking, %amount) : (!account, tensor<f32>) -> ()

  %note = "tf.AsString"(%had) : (tensor<f32>) -> tensor<!tf_type.string>
  "tf.PrintV2"(%note) : (tensor<!tf_type.string>) -> ()

  %target = "tf.Identity"(%savings) : (!account) -> !account
  "tf.AssignAddVariableOp"(%target, %amount) : (!account, tensor<f32>) -> ()
  %left = "tf.ReadVariableOp"(%checking) : (!account) -> tensor<f32>
  %grown = "tf.ReadVariableOp"(%savings) : (!account) -> tensor<f32>
  "tf.AssignVariableOp"(%checking, %saved) : (!account, tensor<f32>) -> ()
  %total = "tf.AddV2"(%left, %grown) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %total : tensor<f32>
}
