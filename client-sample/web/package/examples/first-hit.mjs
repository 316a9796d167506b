// Turns toward the nearest ship, and fires until a missile hits it.
//   node first-hit.mjs [ws://127.0.0.1:7777/play]
import { connect } from "homing-client";

const client = await connect({ url: process.argv[2] ?? "ws://127.0.0.1:7777/play", name: "ada" });
const between = (a, b) => ({ x: b.x - a.x, y: b.y - a.y, z: b.z - a.z });
const length = ({ x, y, z }) => Math.hypot(x, y, z);

while (client.status.state !== "closed") {
  await new Promise((resolve) => setTimeout(resolve, 100)); // A game would wait for its next frame.
  const { own, ships, missiles, events } = client.frame();
  const hit = events.find((event) => event.type === "hit" && event.by === client.shipId);
  if (hit) {
    console.log(`hit ${client.roster().get(hit.ship)?.name}`);
    client.leave();
  }
  if (hit || !own) continue;

  const distanceTo = (ship) => length(between(own.position, ship.position));
  const [target] = [...ships].filter((ship) => ship.id !== own.id).sort((a, b) => distanceTo(a) - distanceTo(b));
  if (!target) continue;
  const way = between(own.position, target.position);
  const yaw = (way.z * own.nose.x - way.x * own.nose.z) / length(way);
  client.steer({ yaw: 4 * yaw, pitch: 4 * (way.y / length(way) - own.nose.y), throttle: 0.5 });
  client.fire({ weapon: 1, target: target.id }); // The lance. The server refuses what it cannot lock.

  const row = missiles.owners.indexOf(own.id);
  if (row >= 0) console.log("a missile is at", ...missiles.matrices.subarray(16 * row + 12, 16 * row + 15));
}
if (client.status.closeReason !== "left") throw new Error(client.status.message);
