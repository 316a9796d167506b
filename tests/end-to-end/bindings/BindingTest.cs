// Run with the address of a server that has the settings in bindings_test.cpp.

using System;
using System.Threading;
using Homing;

internal static class BindingTest
{
    private static float[] transforms = new float[16 * 100000];

    private static void Main(string[] arguments)
    {
        BadOptionsThrow();
        using (var client = new Client(new ClientOptions { Server = arguments[0], Name = "Зоя" }))
        {
            while (client.Ships.Count < 2 || client.Roster.Count < 2)
            {
                Frame(client);
            }
            TheRoomIsDescribed(client);
            client.Spheres.Items[0].Radius = 7;
            FramesDoNotAllocate(client);
            Check(client.Spheres.Items[0].Radius == 7, "the level is not copied again");
        }
    }

    private static void BadOptionsThrow()
    {
        string message = "";
        try
        {
            new Client(new ClientOptions { Server = "127.0.0.1:port" }).Dispose();
        }
        catch (ArgumentException error)
        {
            message = error.Message;
        }
        Check(message.Contains("port"), "a bad address is named");
    }

    private static void TheRoomIsDescribed(Client client)
    {
        Check(client.Room.Name.ToString() == "default" && client.Room.Size == 50, "the room");
        Check(client.Weapons.Items[1].Salvo == 64, "the weapons");
        Check(client.Spheres.Items[0].Radius == 2 && client.Boxes.Items[0].Size.Z == 3, "the level");
        RosterEntry own = client.Roster.Items[1];
        Check(own.Name.ToString() == "Зоя" && own.IsPlayer && own.Health == 100, "the roster");
    }

    private static void FramesDoNotAllocate(Client client)
    {
        // These salvos outgrow the first array, which shows that allocations are being counted.
        Missile[] firstArray = client.Missiles.Items;
        long before = GC.GetAllocatedBytesForCurrentThread();
        while (Frame(client) <= firstArray.Length)
        {
            client.Fire(1, new Vec3(0, 1, 0));
            Frame(client);
        }
        Check(GC.GetAllocatedBytesForCurrentThread() > before, "growth is counted");
        for (int frame = 0; frame < 50; frame++)
        {
            Frame(client);
        }

        int seen = 0;
        before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 100; frame++)
        {
            client.Fire(0, new Vec3(0, 0, 1));
            seen += Frame(client);
        }
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Check(allocated == 0, $"100 frames allocated {allocated} bytes");
        Check(seen > 50 * firstArray.Length, "every missile was read");
    }

    // Returns how many of our missiles the server has confirmed.
    private static int Frame(Client client)
    {
        Thread.Sleep(10);
        client.Steer(0, 0, 0, 0);
        client.Update();
        client.GetProperty("looking one up allocates nothing");
        Check(client.Status.State != ClientState.Closed, "the connection holds");
        client.Lock(0, 1);
        Check(client.GetMissileTransforms(ref transforms) == client.Missiles.Count, "the transforms");
        int own = 0;
        foreach (Missile missile in client.Missiles)
        {
            own += missile.Owner == client.Status.Ship && missile.Id < 1UL << 62 ? 1 : 0;
        }
        return own;
    }

    private static void Check(bool passed, string what)
    {
        if (!passed)
        {
            throw new Exception("failed: " + what);
        }
    }
}
