// What is infinitely far away. Clouds are slow to compute, so they are painted once, into a cube.

import {
  AdditiveBlending, BoxGeometry, BufferGeometry, CubeCamera, DoubleSide, FrontSide, Group, MathUtils,
  Mesh, Points, RingGeometry, ShaderMaterial, SphereGeometry, Vector3, WebGLCubeRenderTarget, type WebGLRenderer,
} from 'three';
import { AIR, NOISE, SUN } from './glsl.js';

/** Puts a point behind everything else, wherever the eye is. */
const AT_INFINITY = /* glsl */ `
  varying vec3 local, sight;
  void main() {
    local = position;
    sight = (modelMatrix * vec4(position, 1)).xyz;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * sight, 1)).xyww;
    gl_Position.z *= 0.999999;
    gl_PointSize = 2.0;
  }`;

const NEBULA = /* glsl */ `
  ${SUN}
  vec3 paint(vec3 way) {
    float warp = clouds(way * 2.3 + 5.0);
    float gas = clouds(way * 3.1 + warp * 1.8);
    float dust = smoothstep(0.42, 0.7, clouds(way * 5.5 + warp * 2.5 + 20.0));
    // Two bands that cross, so that there is something to see in every direction.
    vec2 offBands = vec2(dot(way, vec3(0.3, 0.95, 0.1)), dot(way, vec3(-0.62, 0.35, 0.7))) + (warp - 0.5) * 0.7;
    vec2 bands = exp(-7.0 * offBands * offBands) * smoothstep(0.25, 0.8, gas);
    vec3 hue = mix(vec3(0.04, 0.34, 0.58), vec3(0.2, 0.17, 0.62), smoothstep(0.3, 0.7, noise(way * 1.7 + 3.0)));
    vec3 glow = hue * (0.2 * gas + 0.75 * bands.x) + vec3(0.42, 0.1, 0.4) * bands.y * 0.6
              + vec3(0.3, 0.26, 0.22) * pow(max(bands.x, bands.y), 3.0) * 0.6;
    float sunward = max(dot(way, SUN), 0.0);
    return vec3(0.014, 0.02, 0.055) + glow * (1.0 - 0.7 * dust)
         + vec3(1.0, 0.7, 0.45) * (0.16 * pow(sunward, 30.0) + 0.6 * pow(sunward, 500.0) + 2.0 * pow(sunward, 4000.0));
  }`;

const EVENING = /* glsl */ `
  ${AIR}
  vec3 paint(vec3 way) {
    float sunward = max(dot(way, SUN), 0.0);
    vec3 onLayer = vec3(way.xz / (abs(way.y) + 0.14), 3.0) * vec3(0.9, 1.7, 1);
    float cloud = smoothstep(0.5, 0.78, clouds(onLayer)) * smoothstep(0.02, 0.2, way.y);
    vec3 lit = mix(vec3(0.4, 0.3, 0.48), vec3(1.0, 0.66, 0.46), sunward * sunward);
    return mix(air(way), lit, cloud * 0.7)
         + vec3(1.0, 0.75, 0.45) * (0.35 * pow(sunward, 60.0) + 1.5 * pow(sunward, 1500.0));
  }`;

const PLANET = /* glsl */ `
  ${SUN}
  void main() {
    vec3 normal = normalize(sight - CENTRE);
    float latitude = local.y / RADIUS + 0.035 * noise(local * vec3(30, 90, 30));
    float band = 0.6 * noise(vec3(latitude * 7.0, 1, 2)) + 0.4 * noise(vec3(latitude * 23.0, 5, 2));
    vec3 ground = mix(vec3(0.08, 0.2, 0.42), vec3(0.5, 0.66, 0.78), band);
    float day = dot(normal, SUN), edge = pow(clamp(1.0 + dot(normal, normalize(sight)), 0.0, 1.0), 3.0);
    gl_FragColor = vec4(vec3(0.012, 0.02, 0.05) + ground * (0.05 + 0.8 * smoothstep(-0.1, 0.9, day))
                        + vec3(0.25, 0.5, 0.9) * edge * (0.12 + smoothstep(-0.4, 0.5, day)), 1);
  }`;

const RINGS = /* glsl */ `
  ${SUN}
  void main() {
    vec3 way = normalize(sight), fromCentre = sight - CENTRE;
    if (length(cross(way, CENTRE)) < RADIUS && dot(fromCentre, way) > 0.0) discard;
    float shadow = dot(fromCentre, SUN) < 0.0 ? smoothstep(0.95, 1.03, length(cross(fromCentre, SUN)) / RADIUS) : 1.0;
    float out_ = length(local) / RADIUS;
    float ice = noise(vec3(out_ * 9.0, 3, 1)) * (0.6 + 0.4 * noise(vec3(out_ * 45.0, 1, 1)));
    ice *= smoothstep(1.3, 1.4, out_) * (1.0 - smoothstep(2.0, 2.2, out_));
    gl_FragColor = vec4(vec3(0.5, 0.55, 0.66) * (0.1 + 0.9 * shadow), ice * 0.75);
  }`;

const STARS = /* glsl */ `
  void main() {
    float brightness = 0.12 + pow(hash(local * 900.0), 7.0);
    gl_FragColor = vec4(mix(vec3(0.65, 0.78, 1), vec3(1, 0.85, 0.7), hash(local * 500.0)) * brightness, 1);
  }`;

function farMaterial(fragment: string): ShaderMaterial {
  return new ShaderMaterial({
    vertexShader: AT_INFINITY,
    fragmentShader: `varying vec3 local, sight; ${NOISE} ${fragment}`,
    side: DoubleSide,
    depthWrite: false,
  });
}

function dome(renderer: WebGLRenderer, paint: string): Mesh {
  const cube = new WebGLCubeRenderTarget(MathUtils.clamp(renderer.domElement.height >> 1, 64, 512), { depthBuffer: false });
  const painted = farMaterial(`${paint} void main() { gl_FragColor = vec4(sqrt(paint(normalize(local))), 1); }`);
  new CubeCamera(0.1, 10, cube).update(renderer, new Mesh(new BoxGeometry(), painted));
  painted.dispose();

  // The cube holds square roots, which spends more of its 8 bits on dark colours.
  const shown = farMaterial(/* glsl */ `
    uniform samplerCube cube;
    void main() {
      vec3 root = texture(cube, local).rgb;
      gl_FragColor = vec4(root * root + (hash(gl_FragCoord.xyy) - 0.5) / 255.0, 1);
    }`);
  shown.uniforms.cube = { value: cube.texture };
  return new Mesh(new BoxGeometry(), shown);
}

function stars(): Points {
  const places = Array.from({ length: 5000 }, () => new Vector3().randomDirection());
  const material = farMaterial(STARS);
  material.blending = AdditiveBlending;
  return new Points(new BufferGeometry().setFromPoints(places), material);
}

function planet(): Mesh[] {
  const [centre, radius] = [new Vector3(-0.62, 0.1, 0.78), 0.19];
  const place = `const vec3 CENTRE = vec3(${centre.toArray().join()}); const float RADIUS = ${radius};`;
  const ball = new Mesh(new SphereGeometry(radius, 64, 32), farMaterial(place + PLANET));
  const rings = new Mesh(new RingGeometry(1.3 * radius, 2.2 * radius, 64).rotateX(Math.PI / 2), farMaterial(place + RINGS));
  ball.material.side = FrontSide;
  rings.material.transparent = true;
  for (const mesh of [ball, rings]) {
    mesh.position.copy(centre);
    mesh.rotation.set(-0.1, 0, 0.42);
  }
  return [ball, rings];
}

/** Space, or for a level with ground an evening sky. */
export function makeSky(renderer: WebGLRenderer, hasGround: boolean): Group {
  const layers = hasGround ? [dome(renderer, EVENING)] : [dome(renderer, NEBULA), stars(), ...planet()];
  layers.forEach((layer, order) => {
    layer.frustumCulled = false;
    layer.renderOrder = 1 + order; // After the solids, which spares the pixels that they cover.
  });
  return new Group().add(...layers);
}
