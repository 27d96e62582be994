#include "core/analyses/divergence/checks.h"
#include "tests/support/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

using namespace fixscope;

/// Each row is a shader and its findings: the kind without "divergent-", and "?" for portability.
class ShaderFindingsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("glslang is not installed");
        }
    }

    void fragmentShaders_data() {
        addColumns();
        row("a vote before a derivative",
            "void main() { if (subgroupAny(uv.x > 0)) o = texture(map, uv); }", "derivative?");
        row("a flat input before one", "void main() { if (kind > 0) o = texture(map, uv); }", "");
        row("a continue",
            "void main() { for (int i = 0; i < n; ++i) { o += texture(map, uv); if (o.a < 1) "
            "continue; o *= 2; } }",
            "derivative?");
        row("a break",
            "void main() { for (int i = 0; i < n; ++i) { o += texture(map, uv); if (o.a < 1) "
            "break; } }",
            "derivative");
        row("an early return in a helper",
            "float f() { if (uv.x > 0) return 1; return 2; } void main() { o = f() * texture(map, "
            "uv); }",
            "derivative?");
        row("a discard", "void main() { if (uv.x > 0) discard; o = texture(map, uv); }",
            "derivative");
        row("a discard that is switched off",
            "void f(bool on) { if (on) { if (uv.x > 0) discard; } } void main() { f(false); o = "
            "texture(map, uv); }",
            "");
        row("a counter beside a break",
            "void main() { for (int i = 0; i < n; ++i) { o += textureLod(maps[i], uv, 0); if (o.a "
            "< 1) break; } }",
            "descriptor-index?");
        row("a counter after it",
            "void main() { int i = 0; while (uv.x > i) ++i; o = textureLod(maps[i], uv, 0); }",
            "descriptor-index");
        row("a marked index",
            "void main() { o = texture(maps[nonuniformEXT(kind)], uv) + "
            "texelFetch(maps[nonuniformEXT(kind)], ivec2(0), 0); }",
            "");
        row("a mark that a constructor drops",
            "void main() { o = texture(sampler2D(images[nonuniformEXT(kind)], smoothly), uv); }",
            "descriptor-index");
        row("a marked constructor",
            "void main() { o = texture(nonuniformEXT(sampler2D(images[kind], smoothly)), uv); }",
            "");
        row("a mark that a call drops",
            "vec4 f(sampler2D s) { return texture(s, uv); } void main() { o = "
            "f(maps[nonuniformEXT(kind)]); }",
            "descriptor-index");
        row("a mark inside the callee",
            "vec4 f(sampler2D s) { return texture(nonuniformEXT(s), uv); } void main() { o = "
            "f(maps[kind]); }",
            "");
        row("a buffer array", "void main() { o = buffers[kind].data[0]; }", "descriptor-index");
        row("a marked one", "void main() { o = buffers[nonuniformEXT(kind)].data[0]; }", "");
        row("an index within a buffer", "void main() { o = buffers[n].data[kind]; }", "");
        row("a subgroup's index",
            "void main() { o = texture(maps[subgroupBroadcastFirst(kind)], uv); }", "");
        row("one component of a product",
            "void main() { if ((vec2(uv.x, n) * 2).y > 1) o = texture(map, uv); }", "");
        row("a product with a scalar",
            "void main() { if ((vec2(n) * uv.x).y > 1) o = texture(map, uv); }", "derivative");
        row("the length of a marked buffer",
            "void main() { o = vec4(buffers[nonuniformEXT(kind)].data.length()); }", "");
        row("a push constant array", "void main() { o = tints[kind]; }", "push-constant-index");
        row("a vector in it", "void main() { o = vec4(tints[n][kind]); }", "");
        row("a struct returned and passed",
            "struct S { vec2 a; int b; }; S make() { return S(uv, n); } bool on(S s) { return s.b "
            "> 0; }"
            "void main() { S s = make(); S t = s; if (on(t)) o = texture(map, t.a); }",
            "");
        row("its other member",
            "struct S { vec2 a; int b; }; S make() { return S(uv, n); } void main() { if "
            "(make().a.y > 0) o = texture(map, uv); }",
            "derivative");
        row("a choice of structs",
            "struct S { int a; int b; }; S make() { if (uv.x > 0) return S(n, 1); return S(n, 2); }"
            "void main() { S s = make(); o = textureLod(maps[s.b], uv, 0); }",
            "descriptor-index");
    }
    void fragmentShaders() {
        check("a.frag", R"(layout(binding = 0) uniform sampler2D map;
            layout(binding = 1) uniform sampler2D maps[4];
            layout(binding = 2) uniform texture2D images[];
            layout(binding = 3) uniform sampler smoothly;
            layout(binding = 4) readonly buffer B { vec4 data[]; } buffers[];
            layout(push_constant) uniform P { int n; vec4 tints[4]; };
            layout(location = 0) in vec2 uv; layout(location = 1) flat in int kind;
            layout(location = 0) out vec4 o;)");
    }

    void computeShaders_data() {
        addColumns();
        row("a row of the dispatch",
            "void main() { uvec3 id = gl_GlobalInvocationID; if (id.y > 3 || "
            "gl_LocalInvocationID.z > 0) return; barrier(); }",
            "");
        row("a column of it",
            "void main() { uvec3 id = gl_GlobalInvocationID; if (id.x > 3) return; barrier(); }",
            "barrier");
        row("a member that is only read",
            "void main() { if (count > 0) barrier(); data[lane] = 1; }", "barrier?");
        row("one that is written", "void main() { if (data[0] > 0) barrier(); data[lane] = 1; }",
            "barrier");
        row("one that an atomic writes",
            "void main() { atomicAdd(count, 1); if (count > 0) barrier(); }", "barrier");
        row("a subgroup's barrier", "void main() { if (lane < 3) subgroupBarrier(); }", "barrier?");
        row("a vote on a uniform value",
            "void main() { if (subgroupAll(gl_WorkGroupID.x > 0)) barrier(); }", "");
        row("a vote on another", "void main() { if (subgroupAll(lane > 0)) barrier(); }",
            "barrier");
        row("an absorbed operand", "void main() { if (lane * 0 == gl_WorkGroupID.x) barrier(); }",
            "");
        row("two constants",
            "void main() { int k = 1; if (lane < 4) k = 2; if (k == 2) barrier(); }", "barrier");
        row("barriers two calls deep",
            "void wait() { barrier(); } void sync() { wait(); }"
            "void main() { sync(); if (lane == 0) flag = data[0]; sync(); if (flag > 0) return; "
            "sync(); }",
            "");
        row("a write that races",
            "void sync() { barrier(); } void main() { sync(); if (flag > 0) return; flag = lane; "
            "sync(); }",
            "barrier");
    }
    void computeShaders() {
        check("a.comp", R"(layout(local_size_x = 64) in;
            layout(binding = 0) buffer B { uint count; uint data[]; };
            shared uint flag;
            #define lane gl_LocalInvocationIndex
            )");
    }

    void rayShaders_data() {
        addColumns();
        row("a broadcast after the call", "void main() { trace(); use(first()); }", "");
        row("one before a call in a helper", "void main() { uint i = first(); trace(); use(i); }",
            "descriptor-index");
        row("a call in the other arm",
            "void main() { uint i = first(); if (gl_LaunchSizeEXT.x > 9) trace(); else use(i); }",
            "");
        row("a call later in a loop",
            "void main() { uint i = first(); for (uint k = 0; k < gl_LaunchSizeEXT.x; ++k) { "
            "use(i); trace(); } }",
            "descriptor-index");
        row("a uniform value", "void main() { uint i = gl_LaunchSizeEXT.x; trace(); use(i); }", "");
    }
    void rayShaders() {
        check("a.rgen", R"(#extension GL_EXT_ray_tracing : require
            layout(binding = 0) uniform accelerationStructureEXT scene;
            layout(binding = 1) uniform sampler2D maps[];
            layout(location = 0) rayPayloadEXT vec4 colour;
            uint first() { return subgroupBroadcastFirst(gl_LaunchIDEXT.x); }
            void trace() { traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0); }
            void use(uint i) { colour = textureLod(maps[i], vec2(0), 0); })");
    }

    void taskShaders_data() {
        addColumns();
        row("a settled payload",
            "void main() { if (gl_LocalInvocationIndex == 0) job = 1; barrier(); if (job > 0) "
            "EmitMeshTasksEXT(1, 1, 1); }",
            "");
        row("an early return",
            "void main() { if (gl_LocalInvocationIndex > 0) return; EmitMeshTasksEXT(1, 1, 1); }",
            "mesh-output");
    }
    void taskShaders() {
        check("a.task", "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 32) in; "
                        "taskPayloadSharedEXT uint job;");
    }

    void matrices_data() {
        addColumns();
        row("a tile for each subgroup",
            "void main() { if (gl_SubgroupID < 2) coopMatLoadNV(m, data, gl_SubgroupID * 256, 16, "
            "false); }",
            "");
        row("one for each invocation",
            "void main() { coopMatLoadNV(m, data, gl_LocalInvocationIndex, 16, false); }",
            "operand");
        row("arithmetic for some", "void main() { if (gl_LocalInvocationIndex < 2) m = m + m; }",
            "cooperative-matrix");
    }
    void matrices() {
        check("a.comp", R"(#extension GL_NV_cooperative_matrix : require
            #extension GL_KHR_memory_scope_semantics : require
            #pragma use_vulkan_memory_model
            layout(local_size_x = 64) in; layout(binding = 0) buffer B { float data[]; };
            fcoopmatNV<32, gl_ScopeSubgroup, 16, 16> m;)");
    }

    void hlslDiscardsAreMeantToDemote() {
        const auto after = [](const std::string& statement) {
            return findingsIn("a.frag.hlsl",
                              "Texture2D t; SamplerState s; void test(float a) { clip(a); }"
                              "float4 main(float2 uv : TEXCOORD0) : SV_Target {" +
                                  statement + "return t.Sample(s, uv); }");
        };
        COMPARE_TEXT(after("test(uv.x);"), "derivative?");
        COMPARE_TEXT(after("for (int i = 0; i < 3; ++i) { if (uv.x > i) discard; }"),
                     "derivative?");
        COMPARE_TEXT(after("if (uv.x > 0) discard; if (uv.y > 0) return 0;"), "derivative");
    }

    void aTessellationBarrierNeedsItsPatch() {
        const auto under = [](const std::string& builtIn) {
            return findingsIn("a.spvasm", R"(OpCapability Tessellation OpMemoryModel Logical GLSL450
                OpEntryPoint TessellationControl %main "main" %in OpDecorate %in BuiltIn )" +
                                              builtIn + R"(
                %void = OpTypeVoid %bool = OpTypeBool %int = OpTypeInt 32 1 %two = OpConstant %int 2
                %action = OpTypeFunction %void %input = OpTypePointer Input %int %in = OpVariable %input Input
                %main = OpFunction %void None %action %entry = OpLabel %n = OpLoad %int %in
                %few = OpSLessThan %bool %n %two OpSelectionMerge %end None OpBranchConditional %few %wait %end
                %wait = OpLabel OpControlBarrier %two %two %two OpBranch %end %end = OpLabel OpReturn OpFunctionEnd)");
        };
        COMPARE_TEXT(under("PrimitiveId"), "");
        COMPARE_TEXT(under("InvocationId"), "barrier");
    }

private:
    static void addColumns() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
    }
    static void row(const char* name, const char* body, const char* expected) {
        QTest::newRow(name) << body << expected;
    }

    static std::string findingsIn(const std::string& name, std::string text) {
        const auto run = test::runOnFile(name, std::move(text), {.analysis = "divergence"});
        std::string kinds;
        for (const Finding& finding : divergence::check.find(run->history)) {
            kinds += (kinds.empty() ? "" : " ") +
                     std::string(finding.kind.substr(finding.kind.find('-') + 1)) +
                     (finding.severity == Severity::Portability ? "?" : "");
        }
        return kinds;
    }

    static void check(const std::string& name, const std::string& declarations) {
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        const std::string header = R"(#version 460
            #extension GL_EXT_nonuniform_qualifier : require
            #extension GL_KHR_shader_subgroup_ballot : require
            #extension GL_KHR_shader_subgroup_vote : require
            )";
        COMPARE_TEXT(findingsIn(name, header + declarations + '\n' + body.toStdString()),
                     expected.toStdString());
    }
};

FIXSCOPE_TEST(ShaderFindingsTest)
#include "shader_findings_test.moc"
