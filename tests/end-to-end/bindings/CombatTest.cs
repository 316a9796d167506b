// Run with the address of a server that has the settings in combat.toml.

using System;
using System.Linq;
using System.Numerics;
using Homing;

internal static class CombatTest
{
    private const uint Lancer = 0, Mine = 1, Guard = 2;
    private static Client jet, mech;

    private static void Main(string[] arguments)
    {
        using (jet = new Client(new ClientOptions { Server = arguments[0], Team = "red" }))
        using (mech = new Client(
            new ClientOptions { Server = arguments[0], Team = "blue", ShipClass = "mech" }))
        {
            PlayUntil(() => jet.Ships.Count == 2 && mech.Ships.Count == 2 && jet.Roster.Count == 2);
            TheRoomIsDescribed();
            AMineIsDrawnAndShotDown();
            ALockedShotKillsAndTheFoeChangesClass();

            jet.Steer(new Controls { StrafeRight = -1, Buttons = Controls.BoostButton });
            PlayUntil(() => jet.Cockpit.BoostSeconds > 0 && jet.Ships.Items.Any(s => s.Position.X < -0.2));
            jet.Drop();
            PlayUntil(() => jet.Stats.Resumes == 1);
            Check(!jet.RoomChanged, "a resume keeps the room");
        }
    }

    private static void TheRoomIsDescribed()
    {
        Check(jet.Weapons.Items[Lancer].Muzzles.ToArray()[1].X == 1, "muzzles");
        Check(jet.Weapons.Items[Mine].Next.Weapon.ToString() == "guard", "the next stage");
        Check(jet.Classes.Items[1].Carries(Guard) && !jet.Classes.Items[1].Carries(Mine), "classes");
        Check(jet.Teams.Items[1].Name.ToString() == "blue", "teams");
        Check(mech.GetShipSpec().Radius == 1 && mech.GetShipSpec(1).StrafeSpeed == 3, "specs");
        Vec3[] vertices = jet.Mesh.CopyVertices();
        Check(jet.Mesh.CopyIndices().Sum(index => vertices[index].X) == -7, "the mesh");
        Check(Client.NameOf(Refusal.NoLock) == "no_lock", "names");
    }

    private static void AMineIsDrawnAndShotDown()
    {
        jet.Fire(Mine, new Vec3(0, 0, 1));
        PlayUntil(() => mech.Missiles.Count == 1);
        Missile mine = mech.Missiles.Items[0];
        Matrix4x4[] matrices = null;
        var floats = new float[11];
        Check(mech.GetMissileTransforms(ref matrices, Lancer) == 0, "another weapon's transforms");
        Check(mech.GetMissileTransforms(ref matrices) == 1 && matrices[0].M42 == mine.Position.Y, "a matrix");
        mech.GetMissileTransforms(ref floats, Mine, TransformLayout.Godot);
        Check(floats.Length >= 12 && floats[7] == mine.Position.Y, "a short array grows");

        mech.FireAtMissile(Guard, new Vec3(0, 0, -1), mine.Id);
        PlayUntil(() => mech.Events.Items.Any(each => each.Type == GameEventType.Intercepted));
    }

    private static void ALockedShotKillsAndTheFoeChangesClass()
    {
        uint foe = mech.Status.Ship;
        jet.Lock(Lancer, foe);
        PlayUntil(() => jet.Locks.Items[0].Progress == 1 && mech.Warnings.Items[0].Progress == 1);
        jet.Fire(Lancer, new Vec3(0, 0, 1), foe);
        jet.Lock(Lancer, 0);
        PlayUntil(() => mech.Events.Items.Any(each => each.Type == GameEventType.Destroyed));
        Check(jet.Ammunition.Items[Lancer].Shots == 1 && jet.Locks.Count == 0, "the cockpit");
        mech.ChooseClass(1);
        PlayUntil(() => jet.Roster.Items.Any(each => each.Id == foe && each.ShipClass == 1));
    }

    private static void PlayUntil(Func<bool> condition)
    {
        while (!condition())
        {
            foreach (Client client in new[] { jet, mech })
            {
                client.Update(5000);
                Check(client.Status.State != ClientState.Closed, "the connection holds");
            }
        }
    }

    private static void Check(bool passed, string what)
    {
        if (!passed)
        {
            throw new Exception("failed: " + what);
        }
    }
}
