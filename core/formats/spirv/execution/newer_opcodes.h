#pragma once

#include "core/formats/spirv/grammar.h"

/// Opcodes that the oldest SPIRV-Headers that we build with does not have.
namespace fixscope::spirv::newer {

constexpr Word opUntypedGroupAsyncCopyKHR = 4434;
constexpr Word opCooperativeMatrixLoadKHR = 4457;
constexpr Word opCooperativeMatrixMulAddKHR = 4459;
constexpr Word opCooperativeMatrixConvertNV = 5293;
constexpr Word opHitObjectReorderExecuteShaderEXT = 5310;
constexpr Word opHitObjectTraceReorderExecuteEXT = 5311;
constexpr Word opHitObjectTraceMotionReorderExecuteEXT = 5312;
constexpr Word opReorderThreadWithHintEXT = 5314;
constexpr Word opReorderThreadWithHitObjectEXT = 5315;
constexpr Word opHitObjectTraceRayEXT = 5316;
constexpr Word opHitObjectTraceRayMotionEXT = 5317;
constexpr Word opHitObjectExecuteShaderEXT = 5319;
constexpr Word opCooperativeMatrixReduceNV = 5366;
constexpr Word opCooperativeMatrixLoadTensorNV = 5367;
constexpr Word opCooperativeMatrixStoreTensorNV = 5368;
constexpr Word opCooperativeMatrixPerElementOpNV = 5369;
constexpr Word opCooperativeMatrixTransposeNV = 5390;
constexpr Word opSubgroup2DBlockLoadINTEL = 6231;
constexpr Word opSubgroup2DBlockStoreINTEL = 6235;
constexpr Word opSubgroupMatrixMultiplyAccumulateINTEL = 6237;

} // namespace fixscope::spirv::newer
