// An EmbeddedRoom and its client, on virtual time and a link that loses every seventh packet.

using System;
using System.Linq;
using Homing;

internal static class EmbeddingTest
{
    private const uint Tank = 7, Foe = 9;
    private static EmbeddedRoom room;
    private static EmbeddedClient client;
    private static double now;
    private static int packets;
    private static bool hasWall, mayFire = true, mustThrow;

    private static void Main()
    {
        var dart = new WeaponDefinition("dart") { Muzzles = new[] { new Vec3(0, 2, 0) } };
        dart.Fields.Speed = 30;
        dart.Fields.TurnRate = 720;
        dart.Fields.Magazine = 9;
        dart.Fields.LockSeconds = 0.2f;
        dart.Fields.BreakOrbit = true;
        var options = new EmbeddedRoomOptions
        {
            Weapons = new[] { dart },
            Vertices = new[] { new Vec3(-50, -5, -50), new Vec3(50, -5, -50), new Vec3(0, -5, 50) },
            Indices = new[] { 0, 1, 2 },
            Sweep = StopAtTheWall,
            AllowShot = order => mayFire && order.Ship == Tank,
        };
        using (room = new EmbeddedRoom(options))
        using (client = new EmbeddedClient())
        {
            room.AddPeer(1, Tank);
            PlayUntil(() => client.Targets.Count == 2);
            GC.Collect();
            Check(client.Weapons.Items[0].Muzzles.ToArray()[0].Y == 2, "the weapon is sent");
            ALockedShotHomesAndHits();
            TheGamesCallbacksAreObeyed();
            Check(Throws<InvalidOperationException>(() => room.Place(new Target())), "a mistake");
        }
        dart.Fields.Speed = -1;
        Check(Throws<ArgumentException>(() => new EmbeddedRoom(options)), "a bad weapon");
    }

    private static void ALockedShotHomesAndHits()
    {
        client.Lock(0, new[] { Foe }, 1);
        PlayUntil(() => client.Locks.Items[0].Progress == 1);
        client.Fire(now, new FireOrder { Aim = new Vec3(0, 1, 0), Target = Foe });
        PlayUntil(() => client.Missiles.Count == 1 && room.ListMissiles().Count == 1);
        long before = GC.GetAllocatedBytesForCurrentThread();
        while (room.Hits.Count == 0 && now < 60)
        {
            Step();
        }
        Check(GC.GetAllocatedBytesForCurrentThread() == before, "a frame allocates nothing");
        Hit hit = room.Hits.Items[0];
        Check(hit.Ship == Foe && hit.By == Tank && hit.Direct, "the hit");
        PlayUntil(() => client.Shots.Items.Any(news => news.Hits == 1));
        Check(client.Ammunition.Items[0].Shots == 8, "the magazine");
    }

    private static void TheGamesCallbacksAreObeyed()
    {
        mayFire = false;
        client.Fire(now, new FireOrder { Aim = new Vec3(0, 0, 1) });
        PlayUntil(() => client.Shots.Items.Any(news => news.Refusal == Refusal.Forbidden));

        hasWall = true;
        foreach (Vec3 aim in new[] { new Vec3(0, 0, 1), new Vec3(0, -1, 0) })
        {
            room.Launch(new FireOrder { Ship = Tank, Aim = aim });
            PlayUntil(() => room.Events.Count == 1 && room.Events.Items[0].Type == GameEventType.Blocked);
            Vec3 end = room.Events.Items[0].Position;
            Check(Math.Abs(aim.Z == 1 ? end.Z - 10 : end.Y + 5) < 0.1, "the wall, and the ground");
            Step();
        }

        mustThrow = true;
        room.Launch(new FireOrder { Ship = Tank, Aim = new Vec3(0, 0, 1) });
        Check(Throws<NotSupportedException>(() => PlayUntil(() => false)), "a callback's exception");
    }

    private static void StopAtTheWall(Sweep[] sweeps, int count)
    {
        if (mustThrow)
        {
            throw new NotSupportedException();
        }
        for (int i = 0; hasWall && i < count; i++)
        {
            float from = sweeps[i].From.Z, to = sweeps[i].To.Z;
            sweeps[i].Share = from < 10 && to >= 10 ? (10 - from) / (to - from) : -1;
        }
    }

    private static void Step()
    {
        now += 1.0 / 60;
        room.Place(new Target { Id = Tank, Radius = 1 });
        room.Place(new Target { Id = Foe, Radius = 1, Position = new Vec3(3, 0, 20) });
        room.Tick(now);
        ArraySegment<byte> packet;
        while (room.TakePacket(now, out ulong peer, out packet))
        {
            if (peer == 1 && ++packets % 7 != 0)
            {
                client.Receive(packet, now);
            }
        }
        client.Sample(now);
        while (client.TakePacket(now, out packet))
        {
            room.Receive(1, packet, now);
        }
    }

    private static void PlayUntil(Func<bool> condition)
    {
        while (!condition())
        {
            Step();
            Check(now < 60, "it happens within a minute");
        }
    }

    private static bool Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
            return false;
        }
        catch (T)
        {
            return true;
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
