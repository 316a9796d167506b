import type { Quat, Vec3 } from 'homing-client';
import {
  Color, DoubleSide, InstancedMesh, Matrix4, Quaternion, ShaderMaterial, Vector3,
} from 'three';
import { SUN } from './glsl.js';
import { type ModelName, MODELS } from './models.js';

const MAX_OF_A_MODEL = 4096;

const material = new ShaderMaterial({
  side: DoubleSide,
  vertexShader: /* glsl */ `
    attribute vec4 paint;
    varying vec3 sight, surface, shine, owner;
    void main() {
      // Relative to the eye, so that a hull far from the origin keeps its precision.
      sight = mat3(instanceMatrix) * position + (instanceMatrix[3].xyz - cameraPosition);
      surface = paint.rgb;
      owner = instanceColor;
      shine = owner * paint.a;
      gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * sight, 1);
    }`,
  fragmentShader: /* glsl */ `
    ${SUN}
    varying vec3 sight, surface, shine, owner;
    void main() {
      vec3 way = normalize(sight), normal = normalize(cross(dFdx(sight), dFdy(sight)));
      normal = faceforward(normal, way, normal);
      float facing = -dot(normal, way);
      vec3 light = vec3(1.0, 0.86, 0.72) * max(dot(normal, SUN), 0.0)
                 + vec3(0.36, 0.44, 0.62) * (0.62 + 0.38 * normal.y) + 0.22 * facing;
      float glint = pow(max(dot(reflect(way, normal), SUN), 0.0), 16.0);
      vec3 rim = owner * 0.22 * pow(max(1.0 - facing, 0.0), 3.0);
      gl_FragColor = vec4(surface * light + shine * (0.7 + 0.4 * light) + rim + 0.35 * glint, 1);
    }`,
});

const matrix = new Matrix4();
const position = new Vector3();
const turn = new Quaternion();
const scale = new Vector3();

/** Solid bodies, listed afresh in each frame. Each model is one instanced draw call. */
export class Hulls {
  private readonly batches = new Map(Object.entries(MODELS).map(([name, { geometry }]) => {
    const mesh = new InstancedMesh(geometry, material, MAX_OF_A_MODEL);
    mesh.setColorAt(0, new Color());
    mesh.frustumCulled = false;
    return [name, { mesh, count: 0 }];
  }));

  readonly meshes = [...this.batches.values()].map(({ mesh }) => mesh);

  add(model: ModelName, at: Vec3, rotation: Quat, radius: number, colour: Color): void {
    const batch = this.batches.get(model)!;
    if (batch.count === MAX_OF_A_MODEL) return;
    batch.mesh.setMatrixAt(batch.count, matrix.compose(position.copy(at), turn.copy(rotation), scale.setScalar(radius)));
    batch.mesh.setColorAt(batch.count++, colour);
  }

  flush(): void {
    for (const batch of this.batches.values()) {
      const { mesh, count } = batch;
      batch.count = 0;
      mesh.count = count;
      mesh.visible = count > 0;
      for (const attribute of mesh.visible ? [mesh.instanceMatrix, mesh.instanceColor!] : []) {
        attribute.addUpdateRange(0, count * attribute.itemSize);
        attribute.needsUpdate = true;
      }
    }
  }
}
