// What does not move: obstacles, the ground and the arena's walls.

import type { Level, LevelMesh } from 'homing-client';
import {
  AdditiveBlending, BoxGeometry, BufferAttribute, BufferGeometry, DoubleSide, Group,
  IcosahedronGeometry, InstancedMesh, LineSegments, Matrix4, Mesh, Quaternion, ShaderMaterial,
  Vector3,
} from 'three';
import type { Moment } from '../moment.js';
import { AIR, NOISE } from './glsl.js';
import type { Brushes } from './stage.js';

const UNDERGROUND = new Vector3(0, -1e6, 0);

const VERTEX = /* glsl */ `
  varying vec3 world, local, extent;
  void main() {
    world = local = position;
    extent = vec3(1);
    #ifdef USE_INSTANCING
      world = (instanceMatrix * vec4(position, 1)).xyz;
      extent = vec3(length(instanceMatrix[0]), length(instanceMatrix[1]), length(instanceMatrix[2]));
    #endif
    gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * (world - cameraPosition), 1);
  }`;

/** Lights a flat face. `surface` sets its `paint`, and may add to its `shine`. */
const lit = (surface: string): string => /* glsl */ `
  ${NOISE} ${AIR}
  uniform float unit, size, haze, lowest, highest;
  uniform vec3 ship;
  varying vec3 world, local, extent;
  void main() {
    vec3 sight = world - cameraPosition, way = normalize(sight);
    vec3 normal = normalize(cross(dFdx(world), dFdy(world))), paint, shine = vec3(0);
    normal = faceforward(normal, way, normal);
    ${surface}
    // The sky's light comes a little from one side, so that faces in the shade differ.
    float skyward = 0.72 + 0.28 * dot(normal, vec3(-0.3, 0.7, -0.65));
    vec3 light = vec3(1.3, 0.92, 0.58) * max(dot(normal, SUN), 0.0) + vec3(0.52, 0.6, 0.84) * skyward;
    float fog = 1.0 - exp(-length(sight) * haze);
    gl_FragColor = vec4(mix(paint * light + shine, air(vec3(way.x, 0, way.z)), fog * fog), 1);
  }`;

const ROCK = lit(/* glsl */ `
  paint = mix(vec3(0.26, 0.27, 0.33), vec3(0.52, 0.5, 0.5), noise(local * 2.5 + extent) * 0.7 + noise(local * 9.0) * 0.3);
  shine = vec3(0.1, 0.2, 0.4) * pow(clamp(1.0 + dot(normal, way), 0.0, 1.0), 3.0);`);

const BLOCK = lit(/* glsl */ `
  vec3 toFaces = (0.5 - abs(local)) * extent / unit;
  float toEdge = max(min(toFaces.x, toFaces.y), min(max(toFaces.x, toFaces.y), toFaces.z));
  paint = vec3(0.36, 0.39, 0.47) * (0.85 + 0.25 * hash(floor(local * 0.999 * extent / unit / 4.0 + 0.5)));
  shine = vec3(0.15, 0.5, 0.8) * (1.0 - smoothstep(0.1, 0.1 + fwidth(toEdge), toEdge)) * 0.7;`);

const GROUND = lit(/* glsl */ `
  float patches = noise(world / unit / 14.0), height = (world.y - lowest) / (highest - lowest) + 0.1 * (patches - 0.5);
  paint = mix(vec3(0.17, 0.35, 0.22), vec3(0.46, 0.45, 0.24), smoothstep(0.05, 0.45, height));
  paint = mix(vec3(0.44, 0.36, 0.33) * (0.8 + 0.4 * noise(world / unit * vec3(0.02, 0.5, 0.02))), paint, smoothstep(0.72, 0.88, abs(normal.y)));
  paint = mix(paint, vec3(0.85, 0.87, 0.94), smoothstep(0.64, 0.72, height + 0.3 * (abs(normal.y) - 0.8)));
  paint *= 0.8 + 0.2 * patches + 0.2 * noise(world / unit / 2.0);
  // A shadow straight below the player's ship tells its height.
  float fromShadow = distance(world.xz, ship.xz) / unit + max(ship.y - world.y, 0.0) / unit / 40.0;
  paint *= world.y < ship.y ? mix(0.45, 1.0, smoothstep(0.4, 1.6, fromShadow)) : 1.0;`);

/** The walls show where they are near. */
const WALL = /* glsl */ `
  uniform float size, haze;
  varying vec3 world;
  void main() {
    float nearness = exp(-distance(world, cameraPosition) / size * (haze > 0.0 ? 14.0 : 3.5));
    gl_FragColor = vec4(vec3(0.1, 0.36, 0.6) * nearness * 0.8, 1);
  }`;

function wallLines(size: number): BufferGeometry {
  const cells = 12;
  const ends: Vector3[] = [];
  for (let cell = 0; cell <= cells; cell++) {
    const across = cell / cells - 0.5;
    for (const wall of [-0.5, 0.5]) {
      for (const [a, b] of [[across, wall], [wall, across]] as const) {
        ends.push(new Vector3(a, b, -0.5), new Vector3(a, b, 0.5), new Vector3(a, -0.5, b), new Vector3(a, 0.5, b), new Vector3(-0.5, a, b), new Vector3(0.5, a, b));
      }
    }
  }
  return new BufferGeometry().setFromPoints(ends).scale(size, size, size);
}

function groundGeometry({ positions, indices }: LevelMesh): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  geometry.setIndex(new BufferAttribute(indices, 1)).computeBoundingBox();
  return geometry;
}

export class LevelModel extends Group {
  private readonly ship = { value: new Vector3() };

  constructor(level: Level, unit: number) {
    super();
    const ground = level.mesh && groundGeometry(level.mesh);
    const uniforms = {
      ship: this.ship,
      unit: { value: unit },
      size: { value: level.size },
      haze: { value: ground ? 2 / level.size : 0 },
      lowest: { value: ground?.boundingBox?.min.y ?? 0 },
      highest: { value: (ground?.boundingBox?.max.y ?? 0) + unit },
    };
    const material = (fragmentShader: string): ShaderMaterial => new ShaderMaterial({ vertexShader: VERTEX, fragmentShader, uniforms });
    const repeat = (shape: BufferGeometry, shader: string, places: Matrix4[]): void => {
      const mesh = new InstancedMesh(shape, material(shader), places.length);
      places.forEach((place, i) => mesh.setMatrixAt(i, place));
      if (places.length > 0) this.add(mesh);
    };

    repeat(new IcosahedronGeometry(1, level.spheres.length > 200 ? 2 : 5), ROCK, level.spheres.map(({ centre, radius }) =>
      new Matrix4().makeScale(radius, radius, radius).setPosition(centre.x, centre.y, centre.z)));
    repeat(new BoxGeometry(), BLOCK, level.boxes.map(({ centre, rotation, size }) =>
      new Matrix4().compose(new Vector3().copy(centre), new Quaternion().copy(rotation), new Vector3().copy(size))));
    if (ground) this.add(new Mesh(ground, Object.assign(material(GROUND), { side: DoubleSide })));
    this.add(new LineSegments(wallLines(level.size), Object.assign(material(WALL), { blending: AdditiveBlending, transparent: true, depthWrite: false })));
  }

  draw(_: Brushes, { own }: Moment): void {
    this.ship.value.copy(own?.position ?? UNDERGROUND);
  }

  /** Frees what it holds on the GPU. */
  discard(): void {
    this.removeFromParent();
    for (const part of this.children as Mesh<BufferGeometry, ShaderMaterial>[]) {
      part.geometry.dispose();
      part.material.dispose();
      if (part instanceof InstancedMesh) part.dispose();
    }
  }
}
