#include "tests/support/hlo_programs.h"

#include <QString>

namespace fixscope::test {

std::string scanGradient(bool isCheckpointed, bool donates) {
    QString text = R"hlo(HloModule jit_step, is_scheduled=true$ALIAS
FileNames
1 "model.py"
FunctionNames
1 "step"
2 "Model.block"
FileLocations
1 {file_name_id=1 function_name_id=1 line=12 column=8}
2 {file_name_id=1 function_name_id=2 line=7 column=8}
3 {file_name_id=1 function_name_id=2 line=8 column=11}
4 {file_name_id=1 function_name_id=1 line=13 column=11}
StackFrames
1 {file_location_id=1 parent_frame_id=1}
2 {file_location_id=2 parent_frame_id=2}
3 {file_location_id=3 parent_frame_id=2}
4 {file_location_id=4 parent_frame_id=1}
stack { all = $STACK parameter(0)  one = f32[1024,1024] parameter(1)  at = s32[] parameter(2)
  flat = f32[1,1024,1024] bitcast(one), metadata={op_name="$FORWARD/broadcast_in_dim" stack_frame_id=1}
  ROOT put = $STACK dynamic-update-slice(all, flat, at, at, at),
    metadata={op_name="$FORWARD/dynamic_update_slice" stack_frame_id=1} }
more { c = $STATE parameter(0)  n = get-tuple-element(c), index=0  eight = s32[] constant(8)
  ROOT go = pred[] compare(n, eight), direction=LT }
forward { s = $STATE parameter(0)
  i = get-tuple-element(s), index=0  h = get-tuple-element(s), index=1
  scores = get-tuple-element(s), index=2  carries = get-tuple-element(s), index=3
  kept = f32[8,1024,256] dynamic-update-slice(carries, h, i, i, i),
    metadata={op_name="$FORWARD/dynamic_update_slice" stack_frame_id=1}
  logits = f32[1024,1024] dot(h, h), lhs_contracting_dims={1}, rhs_contracting_dims={1},
    metadata={op_name="$FORWARD/attention/dot_general" stack_frame_id=2}
  weights = f32[1024,1024] exponential(logits), metadata={op_name="$FORWARD/attention/exp" stack_frame_id=2}
  stacked = $STACK fusion(scores, weights, i), kind=kLoop, calls=stack,
    metadata={op_name="$FORWARD/dynamic_update_slice" stack_frame_id=1}
  mixed = f32[1024,256] slice(weights), metadata={op_name="$FORWARD/slice" stack_frame_id=3}
  out = f32[1024,256] add(h, mixed), metadata={op_name="$FORWARD/add" stack_frame_id=3}
  unit = s32[] constant(1)  next = s32[] add(i, unit)
  ROOT t = tuple(next, out, stacked, kept) }
again { c2 = $STATE parameter(0)  ROOT go2 = pred[] constant(true) }
backward { b = $STATE parameter(0)
  j = get-tuple-element(b), index=0  g = get-tuple-element(b), index=1
  saved = get-tuple-element(b), index=2  inputs = get-tuple-element(b), index=3
  score = f32[1024,256] dynamic-slice(saved, j, j, j), metadata={op_name="$BACKWARD/dynamic_slice" stack_frame_id=1}
  input = f32[1024,256] dynamic-slice(inputs, j, j, j), metadata={op_name="$BACKWARD/dynamic_slice" stack_frame_id=1}
  both = f32[1024,256] multiply(score, input), metadata={op_name="$BACKWARD/attention/mul" stack_frame_id=2}
  sum = f32[1024,256] add(g, both), metadata={op_name="$BACKWARD/attention/add_any" stack_frame_id=2}
  ROOT u = tuple(j, sum, saved, inputs) }
ENTRY main { params__w__.1 = f32[1024,256] parameter(0), metadata={op_name="params[\'w\']"}
  zero = f32[] constant(0)  start = s32[] constant(0)
  blank = $STACK broadcast(zero)  blank2 = f32[8,1024,256] broadcast(zero)
  first = s32[] copy(start)  h0 = f32[1024,256] sine(params__w__.1)
  state = tuple(first, h0, blank, blank2)
  up = $STATE while(state), condition=more, body=forward, metadata={op_name="jit(step)/jvp()/while" stack_frame_id=1}
  down = $STATE while(up), condition=again, body=backward, backend_config={"known_trip_count":{"n":"8"}},
    metadata={op_name="jit(step)/transpose(jvp())/while" stack_frame_id=1}
  gradient = get-tuple-element(down), index=1
  ROOT updated = f32[1024,256] subtract(params__w__.1, gradient), metadata={op_name="jit(step)/sub" stack_frame_id=4} }
)hlo";
    return text.replace("$STATE", "(s32[], f32[1024,256], $STACK, f32[8,1024,256])")
        .replace("$STACK", isCheckpointed ? "f32[8,1,1]" : "f32[8,1024,1024]")
        .replace("$FORWARD", "jit(step)/jvp()/while/body")
        .replace("$BACKWARD", "jit(step)/transpose(jvp())/while/body")
        .replace("$ALIAS", donates ? ", input_output_alias={ {}: (0, {}, may-alias) }" : "")
        .toStdString();
}

} // namespace fixscope::test
