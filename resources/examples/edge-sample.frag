#version 450
// One of these two texture reads is undefined. Findings tells which, and why.
// Move it above its `if` here, and watch the finding go.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Settings {
    float glow;
    float margin;
};
layout(constant_id = 0) const bool outlines = true;

bool exceeds(float value, float limit) {
    return value > limit;
}

void main() {
    colour = vec4(0.0);
    float gain = 2.0 * 0.25;
    if (exceeds(glow, gain)) {
        colour += gain * texture(image, uv);
    }
    if (outlines) {
        bool edge = exceeds(uv.x, margin);
        if (edge) {
            colour += texture(image, 1.0 - uv);
        }
    }
}
