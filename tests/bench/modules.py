"""Modules of any size, in ordinary and awkward shapes. `size` roughly counts instructions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

Lines = Iterator[str]

SPIRV_START = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in
OpExecutionMode %main OriginUpperLeft
OpDecorate %in Flat
OpDecorate %in Location 0
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%function = OpTypeFunction %void
%input = OpTypePointer Input %int
%one = OpConstant %int 1
%in = OpVariable %input Input
%main = OpFunction %void None %function
%b0 = OpLabel
%n = OpLoad %int %in
%test = OpSLessThan %bool %n %one
%v0 = OpIAdd %int %one %one"""
SPIRV_END = "OpReturn\nOpFunctionEnd"


def spirv_diamonds(size: int) -> Lines:
    yield SPIRV_START
    for i in range(size // 7):
        yield f"OpSelectionMerge %b{i + 1} None\nOpBranchConditional %test %t{i} %b{i + 1}"
        yield f"%t{i} = OpLabel\n%w{i} = OpIMul %int %v{i} %one\nOpBranch %b{i + 1}"
        yield f"%b{i + 1} = OpLabel\n%v{i + 1} = OpPhi %int %v{i} %b{i} %w{i} %t{i}"
    yield SPIRV_END


def spirv_chain(size: int) -> Lines:
    yield SPIRV_START
    yield from (f"%v{i + 1} = OpIAdd %int %v{i} %one" for i in range(size))
    yield SPIRV_END


def spirv_users(size: int) -> Lines:
    yield SPIRV_START
    yield from (f"%u{i} = OpIAdd %int %n %v0" for i in range(size))
    yield SPIRV_END


def spirv_switch(size: int) -> Lines:
    # An instruction has at most 65,535 words, so a million gives 30,000 cases.
    cases = range(size * 3 // 100)
    yield SPIRV_START
    yield "OpSelectionMerge %end None"
    yield "OpSwitch %n %end " + " ".join(f"{i} %c{i}" for i in cases)
    yield from (f"%c{i} = OpLabel\nOpBranch %end" for i in cases)
    yield "%end = OpLabel\n%p = OpPhi %int %one %b0 " + " ".join(f"%one %c{i}" for i in cases)
    yield SPIRV_END


def spirv_nest(size: int) -> Lines:
    depth = size // 5
    yield SPIRV_START
    for i in range(depth):
        yield f"OpSelectionMerge %m{i} None\nOpBranchConditional %test %t{i} %m{i}\n%t{i} = OpLabel"
    yield from (f"OpBranch %m{i}\n%m{i} = OpLabel" for i in reversed(range(depth)))
    yield SPIRV_END


def hlo_chain(size: int) -> Lines:
    yield "HloModule chain\nENTRY main {\nv0 = f32[8] parameter(0)"
    yield from (f"v{i + 1} = f32[8] add(v{i}, v{i // 2})" for i in range(size))
    yield f"ROOT result = f32[8] negate(v{size})\n}}"


def hlo_loop(size: int) -> Lines:
    """A loop that carries one element for each twenty instructions."""
    elements = range(size // 20)
    shape = "(" + ", ".join("f32[]" for _ in elements) + ")"
    yield f"HloModule loop\ntest {{\ns = {shape} parameter(0)\nROOT t = pred[] constant(true)\n}}"
    yield f"body {{\nold = {shape} parameter(0)"
    for i in elements:
        yield f"e{i} = f32[] get-tuple-element(old), index={i}\nn{i} = f32[] negate(e{i})"
    yield f"ROOT new = {shape} tuple({', '.join(f'n{i}' for i in elements)})\n}}"
    yield f"ENTRY main {{\np = {shape} parameter(0)"
    yield f"ROOT w = {shape} while(p), condition=test, body=body\n}}"


def mlir_islands(size: int) -> Lines:
    variables = range(size // 9)
    yield "!r = tensor<!tf_type.resource<tensor<f32>>>\n!t = tensor<f32>"
    yield f"func.func @main({', '.join(f'%a{i}: !r' for i in variables)}) {{\ntf_executor.graph {{"
    island = "tf_executor.island wraps"
    for i in variables:
        yield f'%r{i}:2 = {island} "tf.ReadVariableOp"(%a{i}) : (!r) -> !t'
        yield f'%n{i}:2 = {island} "tf.Neg"(%r{i}#0) : (!t) -> !t'
        yield f'%w{i} = {island} "tf.AssignVariableOp"(%a{i}, %n{i}#0) : (!r, !t) -> ()'
    yield "tf_executor.fetch\n}\nreturn\n}"


def mlir_loops(size: int) -> Lines:
    count = size // 8
    yield "func.func @main(%n: index) -> i32 {\n%v0 = arith.constant 1 : i32"
    for i in range(count):
        yield f"%v{i + 1} = scf.for %i = %n to %n step %n iter_args(%a = %v{i}) -> i32 {{"
        yield "%b = arith.muli %a, %a : i32\nscf.yield %b : i32\n}"
    yield f"return %v{count} : i32\n}}"


def mlir_custom_syntax(size: int) -> Lines:
    count = size // 2
    yield "func.func @main(%v0: i32) -> i32 {"
    for i in range(count):
        yield f"%w{i} = own.twist %v{i} by 3\n%v{i + 1} = arith.addi %w{i}, %v{i} : i32"
    yield f"return %v{count} : i32\n}}"


def stablehlo_chain(size: int) -> Lines:
    shape = "tensor<8x8xf32>"
    yield f"func.func @main(%v0: {shape}) -> {shape} {{"
    yield from (f"%v{i + 1} = stablehlo.add %v{i}, %v0 : {shape}" for i in range(size))
    yield f"return %v{size} : {shape}\n}}"


def llvm_diamonds(size: int) -> Lines:
    count = size // 6
    yield "define i32 @main(i1 %test) {\nb0:\n%v0 = add i32 1, 1"
    for i in range(count):
        yield f"br i1 %test, label %t{i}, label %b{i + 1}"
        yield f"t{i}:\n%w{i} = mul i32 %v{i}, 1\nbr label %b{i + 1}"
        yield f"b{i + 1}:\n%v{i + 1} = phi i32 [%v{i}, %b{i}], [%w{i}, %t{i}]"
    yield f"ret i32 %v{count}\n}}"


def bril_loops(size: int) -> Lines:
    yield "@main(n: int) {\none: int = const 1;\nsum: int = const 0;"
    for i in range(size // 9):
        yield f"i: int = const 0;\n.head{i}:\nmore: bool = lt i n;\nbr more .body{i} .done{i};"
        yield f".body{i}:\nsum: int = add sum i;\ni: int = add i one;\njmp .head{i};\n.done{i}:"
    yield "print sum;\n}"


@dataclass(frozen=True)
class Shape:
    file: str
    lines: Callable[[int], Lines]
    analyses: tuple[str, ...]


SHAPES = (
    Shape("diamonds.spvasm", spirv_diamonds, ("ccp", "divergence", "live-variables")),
    Shape("chain.spvasm", spirv_chain, ("ccp",)),
    Shape("users.spvasm", spirv_users, ("ccp", "divergence")),
    Shape("switch.spvasm", spirv_switch, ("ccp", "divergence")),
    Shape("nest.spvasm", spirv_nest, ("ccp", "divergence")),
    Shape("chain.hlo", hlo_chain, ("liveness", "dataflow")),
    Shape("loop.hlo", hlo_loop, ("liveness", "dataflow")),
    Shape("islands.mlir", mlir_islands, ("side-effects", "resource-aliases")),
    Shape("loops.mlir", mlir_loops, ("ccp", "live-variables")),
    Shape("custom-syntax.mlir", mlir_custom_syntax, ("ccp",)),
    Shape("stablehlo.mlir", stablehlo_chain, ("liveness",)),
    Shape("diamonds.ll", llvm_diamonds, ("ccp", "dominators")),
    Shape("loops.bril", bril_loops, ("live-variables", "reaching-definitions", "intervals")),
)
