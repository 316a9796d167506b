// What several shaders share.

export const NOISE = /* glsl */ `
  float hash(vec3 cell) {
    cell = fract(cell * vec3(0.1273, 0.1539, 0.1171));
    cell += dot(cell, cell.yzx + 23.17);
    return fract((cell.x + cell.y) * cell.z);
  }

  float noise(vec3 at) {
    vec3 cell = floor(at), share = smoothstep(0.0, 1.0, fract(at));
    vec2 side = vec2(0, 1);
    vec4 low = vec4(hash(cell), hash(cell + side.xyx), hash(cell + side.xxy), hash(cell + side.xyy));
    cell.x += 1.0;
    vec4 high = vec4(hash(cell), hash(cell + side.xyx), hash(cell + side.xxy), hash(cell + side.xyy));
    vec4 edges = mix(low, high, share.x);
    vec2 faces = mix(edges.xz, edges.yw, share.y);
    return mix(faces.x, faces.y, share.z);
  }

  float clouds(vec3 at) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.02; weight /= 2.0) {
      sum += weight * noise(at);
      at = at.yzx * 2.03 + 7.0;
    }
    return sum;
  }`;

/** Low, so that slopes and hulls have a bright side and a dark one. */
export const SUN = /* glsl */ `const vec3 SUN = normalize(vec3(0.9, 0.26, 0.2));`;

/** The colour of the evening air in a direction. The sky has it, and far ground fades into it. */
export const AIR = /* glsl */ `
  ${SUN}
  vec3 air(vec3 way) {
    float sunward = pow(dot(way, SUN) * 0.5 + 0.5, 4.0);
    vec3 horizon = mix(vec3(0.27, 0.25, 0.44), vec3(0.98, 0.56, 0.34), sunward);
    vec3 middle = mix(vec3(0.1, 0.14, 0.33), vec3(0.4, 0.27, 0.42), sunward);
    vec3 sky = mix(horizon, middle, smoothstep(0.0, 0.32, way.y));
    sky = mix(sky, vec3(0.03, 0.05, 0.16), smoothstep(0.15, 0.9, way.y));
    return mix(sky, vec3(0.12, 0.13, 0.25), smoothstep(0.0, 0.5, -way.y));
  }`;
