import type { Room } from 'homing-client';
import { Euler, type Group, Quaternion, Scene, Vector3, WebGLRenderer } from 'three';
import type { Moment } from '../moment.js';
import { Camera } from './camera.js';
import { drawDust } from './dust.js';
import { Explosions } from './explosions.js';
import { Hulls } from './hulls.js';
import { LevelModel } from './level.js';
import { Lights } from './lights.js';
import { MissilePainter } from './missiles.js';
import type { Rig } from './rig.js';
import { drawGhosts, ShipPainter } from './ships.js';
import { makeSky } from './sky.js';

/** A dense screen is drawn at less than its own resolution, which the eye hardly sees. */
const MAX_PIXELS = 3_000_000;

/** What a painter draws with. */
export interface Brushes {
  camera: Camera;
  hulls: Hulls;
  lights: Lights;
}

/** The picture of the world. */
export class Stage implements Brushes {
  readonly camera = new Camera();
  readonly hulls = new Hulls();
  readonly lights = new Lights();

  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene().add(...this.hulls.meshes, ...this.lights.meshes);
  /** By whether the level has ground. */
  private readonly skies = new Map<boolean, Group>();
  private shown?: { room: Room; level: LevelModel; painters: { draw(brushes: Brushes, moment: Moment): void }[] };

  /** Throws without WebGL 2. */
  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, powerPreference: 'high-performance' });
    // A phone may take the GPU away from a hidden tab, and with it the skies that were painted there.
    canvas.addEventListener('webglcontextrestored', () => {
      this.scene.remove(...this.skies.values());
      this.skies.clear();
    });
  }

  draw(moment: Moment, rig: Rig, withGhosts = false): void {
    const { room } = moment;
    if (this.shown?.room !== room) {
      this.shown?.level.discard();
      const level = new LevelModel(room.level, moment.unit);
      const painters = [level, new ShipPainter(), new MissilePainter(), new Explosions(), { draw: drawDust }];
      this.shown = { room, level, painters };
      this.scene.add(level);
    }
    this.fit();
    rig.place(this.camera, moment);
    for (const painter of this.shown.painters) painter.draw(this, moment);
    if (withGhosts) drawGhosts(this, moment, moment.client.newestShips());
    this.render(room.level.mesh !== undefined);
  }

  /** For when there is no room to show. */
  drawSky(): void {
    this.shown?.level.discard();
    this.shown = undefined;
    this.fit();
    this.camera.place(new Vector3(), new Quaternion().setFromEuler(new Euler(-0.1, -0.3)), 0.1, 10);
    this.render(false);
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width * height === 0 || this.camera.size.equals({ x: width, y: height })) return;
    this.camera.size.set(width, height);
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2, Math.sqrt(MAX_PIXELS / (width * height))));
  }

  private render(hasGround: boolean): void {
    if (!this.skies.has(hasGround)) {
      const sky = makeSky(this.renderer, hasGround);
      this.skies.set(hasGround, sky);
      this.scene.add(sky);
    }
    for (const [ground, sky] of this.skies) sky.visible = ground === hasGround;
    this.hulls.flush();
    this.lights.flush(this.camera);
    this.renderer.render(this.scene, this.camera.lens);
  }
}
