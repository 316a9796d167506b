// Everything that shines is a glow or a ribbon. Both are listed afresh in each frame, and drawn
// additively in one call each.

import type { Quat, Vec3 } from 'homing-client';
import {
  AdditiveBlending, BufferAttribute, BufferGeometry, type Color, DoubleSide, DynamicDrawUsage,
  InterleavedBuffer, InterleavedBufferAttribute, Mesh, ShaderMaterial, Sphere, Vector3,
} from 'three';
import type { Camera } from './camera.js';

/** Enough for 30,000 missiles. What does not fit is not drawn. */
const MAX_VERTICES = 160_000;

const GLOW_VERTEX = /* glsl */ `
  uniform float focalLength;
  attribute float size;
  attribute vec3 tint;
  varying vec3 colour;
  varying vec2 corner;
  void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0;
    vec4 view = viewMatrix * vec4(position, 1);
    float pixel = max(-view.z, 1e-4) / focalLength;
    float radius = clamp(size, 2.5 * pixel, 0.6 * focalLength * pixel);
    colour = tint * clamp(size / radius, 0.5, 1.0);
    view.xy += corner * radius;
    // It slides toward the eye, so that the hull which it sits on does not cut it.
    view.xyz *= 1.0 - min(0.4 * radius / length(view.xyz), 0.5);
    gl_Position = projectionMatrix * view;
  }`;

const GLOW_FRAGMENT = /* glsl */ `
  varying vec3 colour;
  varying vec2 corner;
  void main() {
    float fall = max(1.0 - length(corner), 0.0);
    float halo = fall * fall, core = halo * halo;
    gl_FragColor = vec4(colour * halo + core * core * dot(colour, vec3(0.6)), 1);
  }`;

const RIBBON_VERTEX = /* glsl */ `
  uniform float focalLength;
  attribute float size;
  attribute vec3 tint;
  attribute vec3 way;
  varying vec3 colour;
  varying float across;
  void main() {
    across = float(gl_VertexID & 1) * 2.0 - 1.0;
    vec4 view = viewMatrix * vec4(position, 1);
    float pixel = length(view.xyz) / focalLength;
    float width = clamp(size, 1.2 * pixel, 16.0 * pixel);
    // Thinner than a pixel it is dimmer, and right at the eye it fades rather than fill the screen.
    colour = tint * clamp(min(size / width, 3.0 * width / size), 0.4, 1.0);
    view.xyz += normalize(cross(mat3(viewMatrix) * way, view.xyz) + 1e-9) * across * width;
    gl_Position = projectionMatrix * view;
  }`;

const RIBBON_FRAGMENT = /* glsl */ `
  varying vec3 colour;
  varying float across;
  void main() {
    float fall = max(1.0 - across * across, 0.0);
    float halo = fall * fall, core = halo * halo;
    gl_FragColor = vec4(colour * halo + core * core * dot(colour, colour) * 0.22, 1);
  }`;

/** Quads, as two vertices at each end. The shaders tell the corners apart by their numbers. */
class Quads {
  readonly mesh: Mesh<BufferGeometry, ShaderMaterial>;
  private readonly vertices = new InterleavedBuffer(new Float32Array(MAX_VERTICES * 10), 10);
  private readonly indices = new BufferAttribute(new Uint32Array(MAX_VERTICES * 3), 1);
  private vertexCount = 0;
  private indexCount = 0;

  constructor(vertexShader: string, fragmentShader: string, focalLength: { value: number }) {
    const geometry = new BufferGeometry().setIndex(this.indices.setUsage(DynamicDrawUsage));
    this.vertices.setUsage(DynamicDrawUsage);
    for (const [name, size, offset] of [['position', 3, 0], ['size', 1, 3], ['tint', 3, 4], ['way', 3, 7]] as const) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.vertices, size, offset));
    }
    this.mesh = new Mesh(geometry, new ShaderMaterial({
      vertexShader, fragmentShader, uniforms: { focalLength },
      blending: AdditiveBlending, transparent: true, depthWrite: false, side: DoubleSide,
    }));
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = 10; // After the sky.
    geometry.boundingSphere = new Sphere();
  }

  /** Adds two vertices. If `joined`, they make a quad with the two before them. */
  addEnd(at: Vec3, size: number, colour: Color, strength: number, way: Vec3, joined: boolean): void {
    const first = this.vertexCount;
    if (first === MAX_VERTICES) return;
    this.vertexCount += 2;
    const data = this.vertices.array;
    for (let i = first * 10; i < this.vertexCount * 10; i += 10) {
      data[i] = at.x;
      data[i + 1] = at.y;
      data[i + 2] = at.z;
      data[i + 3] = size;
      data[i + 4] = colour.r * strength;
      data[i + 5] = colour.g * strength;
      data[i + 6] = colour.b * strength;
      data[i + 7] = way.x;
      data[i + 8] = way.y;
      data[i + 9] = way.z;
    }
    if (!joined) return;
    this.indices.setXYZ(this.indexCount, first - 2, first - 1, first);
    this.indices.setXYZ(this.indexCount + 3, first - 1, first + 1, first);
    this.indexCount += 6;
  }

  flush(): void {
    this.mesh.visible = this.indexCount > 0;
    this.mesh.geometry.setDrawRange(0, this.indexCount);
    if (this.mesh.visible) {
      this.vertices.addUpdateRange(0, this.vertexCount * 10);
      this.indices.addUpdateRange(0, this.indexCount);
      this.vertices.needsUpdate = this.indices.needsUpdate = true;
    }
    this.vertexCount = this.indexCount = 0;
  }
}

const point = new Vector3();
const way = new Vector3();

export class Lights {
  private readonly focalLength = { value: 1 };
  private readonly glows = new Quads(GLOW_VERTEX, GLOW_FRAGMENT, this.focalLength);
  private readonly ribbons = new Quads(RIBBON_VERTEX, RIBBON_FRAGMENT, this.focalLength);
  readonly meshes = [this.glows.mesh, this.ribbons.mesh];

  glow(at: Vec3, radius: number, colour: Color, strength = 1): void {
    this.glows.addEnd(at, radius, colour, strength, at, false);
    this.glows.addEnd(at, radius, colour, strength, at, true);
  }

  /** One point of a ribbon, which runs along `direction` there. */
  ribbon(at: Vec3, direction: Vec3, width: number, colour: Color, strength: number, first: boolean): void {
    this.ribbons.addEnd(at, width, colour, strength, direction, !first);
  }

  /** A straight ribbon that fades out `length` behind its head. */
  streak(head: Vec3, direction: Vec3, length: number, width: number, colour: Color, strength = 1): void {
    this.ribbon(head, direction, width, colour, strength, true);
    this.ribbon(point.copy(head).addScaledVector(direction, -length), direction, width / 2, colour, 0, false);
  }

  /** A circle around the nose of `rotation`. */
  ring(centre: Vec3, rotation: Quat, radius: number, width: number, colour: Color, strength = 1, sides = 40): void {
    for (let side = 0; side <= sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      point.set(Math.cos(angle), Math.sin(angle), 0);
      way.set(-point.y, point.x, 0).applyQuaternion(rotation);
      point.applyQuaternion(rotation).multiplyScalar(radius).add(centre);
      this.ribbon(point, way, width, colour, strength, side === 0);
    }
  }

  /** Hands this frame's lights to the renderer, and starts the next frame's. */
  flush(camera: Camera): void {
    this.focalLength.value = camera.focalLength;
    this.glows.flush();
    this.ribbons.flush();
  }
}
