#version 300 es
// Computes a pixel's coverage from its signed distance to the mark. The glyphs must match those of scene/raster.rs.
precision highp float;
uniform float pixelRatio;

in float glyphIndex;
in vec4 colour;
in float radius;
in vec2 offset;
out vec4 fragmentColour;

const uint LINE = 0u, DASHED = 1u, SQUARE = 3u, TRIANGLE = 4u, DIAMOND = 5u, RING = 6u, CROSS = 7u;

float computeSignedDistance() {
  uint glyph = uint(glyphIndex + 0.5);
  vec2 absOffset = abs(offset);
  float halfStroke = 0.75 * pixelRatio;
  if (glyph == LINE) return absOffset.y - radius;
  if (glyph == DASHED) return fract(offset.x / (6.0 * pixelRatio)) > 0.55 ? 1.0 : absOffset.y - radius;
  if (glyph == SQUARE) return max(absOffset.x, absOffset.y) - 0.88 * radius;
  if (glyph == TRIANGLE) return max(0.866 * absOffset.x - 0.5 * offset.y, offset.y) - 0.68 * radius;
  if (glyph == DIAMOND) return (absOffset.x + absOffset.y - 1.2 * radius) * 0.7071;
  if (glyph == RING) return abs(length(offset) - radius + halfStroke) - halfStroke;
  if (glyph == CROSS) return max(abs(absOffset.x - absOffset.y) * 0.7071 - halfStroke, length(offset) - radius);
  return length(offset) - radius;
}

void main() {
  fragmentColour = vec4(colour.rgb, 1) * colour.a * clamp(0.5 - computeSignedDistance(), 0.0, 1.0);
}
