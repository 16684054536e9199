#version 300 es
// Six vertices form the bounding rectangle of one mark. Lengths are in device pixels, and the y axis points down.
uniform highp sampler2D positions;
uniform highp usampler2D marks;
uniform sampler2D palette;
uniform vec2 canvasSize;
// In scene units.
uniform vec2 cameraCentre;
uniform float pixelsPerUnit;
uniform float magnification;
uniform float pixelRatio;

// These three are equal at all six vertices. They are not `flat`, which is very slow to emulate on Apple's GPUs.
out float glyphIndex;
out vec4 colour;
out float radius;
// The offset from a symbol's centre, or the offsets along and across a line.
out vec2 offset;

const uint DOT = 2u, RING = 6u;
const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));

// The textures are 2,048 texels wide.
ivec2 getTexel(uint index) {
  return ivec2(index & 2047u, index >> 11);
}

// Returns the position with this index, in pixels from the centre of the canvas.
vec2 getPixel(uint index) {
  return (texelFetch(positions, getTexel(index), 0).xy - cameraCentre) * vec2(pixelsPerUnit, -pixelsPerUnit);
}

void main() {
  // As packed by `Mark::to_packed`: two position indices, then the bytes glyph, colour index, opacity and size.
  uvec3 mark = texelFetch(marks, getTexel(uint(gl_VertexID / 6)), 0).xyz;
  vec2 corner = CORNERS[gl_VertexID % 6];
  uint glyph = mark.z & 255u;
  bool isLine = glyph < DOT;
  glyphIndex = float(glyph);
  colour = vec4(texelFetch(palette, ivec2(mark.z >> 8 & 255u, 0), 0).rgb, float(mark.z >> 16 & 255u) / 255.0);
  // As in `Mark::pixel_radius`.
  float factor = glyph == RING ? clamp(magnification, 0.7, 1.6) : magnification;
  if (isLine) factor *= min(0.4 + 0.7 * factor, 1.0);
  radius = float(mark.z >> 24) / 20.0 * pixelRatio * factor;

  vec2 pixel = getPixel(mark.x);
  if (isLine) {
    // A line thinner than a pixel is drawn one pixel wide, with proportionally less opacity.
    colour.a *= min(2.0 * radius, 1.0);
    radius = max(radius, 0.5);
    vec2 segment = getPixel(mark.y) - pixel;
    vec2 tangent = segment / max(length(segment), 1e-6);
    offset = vec2(max(corner.x, 0.0) * length(segment), corner.y * (radius + 0.5));
    pixel += tangent * offset.x + vec2(-tangent.y, tangent.x) * offset.y;
  } else {
    offset = corner * (1.4 * radius + 0.5);
    pixel += offset;
  }
  gl_Position = vec4(pixel / canvasSize * vec2(2, -2), 0, 1);
}
