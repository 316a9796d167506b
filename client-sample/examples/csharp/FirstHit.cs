// Joins a server, chases the nearest ship, fires until a missile hits, and leaves.
//
//   mcs -r:System.Numerics -out:FirstHit.exe FirstHit.cs Homing/*.cs
//   mono FirstHit.exe 127.0.0.1:7777 [FINGERPRINT]

using System;
using System.Diagnostics;
using System.Numerics;
using System.Threading;
using Homing;

internal static class FirstHit
{
    private static int Main(string[] arguments)
    {
        var options = new ClientOptions
        {
            Server = arguments.Length > 0 ? arguments[0] : null,
            Fingerprint = arguments.Length > 1 ? arguments[1] : null,
            Name = "csharp",
        };
        using (var client = new Client(options))
        {
            var sinceShot = Stopwatch.StartNew();
            while (client.Status.State != ClientState.Closed)
            {
                client.Update();
                if (ReportNews(client))
                {
                    return 0;
                }
                if (Hunt(client, mayFire: sinceShot.ElapsedMilliseconds > 500))
                {
                    sinceShot.Restart();
                }
                Thread.Sleep(16);
            }
            Console.Error.WriteLine(client.Status.Message);
            return 1;
        }
    }

    // Returns whether one of our missiles has hit.
    private static bool ReportNews(Client client)
    {
        foreach (ShotNews news in client.Shots)
        {
            string reason = news.Kind == ShotKind.Refused ? $" ({news.Refusal}) {news.Reason}" : "";
            Console.WriteLine($"shot {news.Shot}: {news.Kind}{reason}");
        }
        foreach (GameEvent happened in client.Events)
        {
            if (happened.Type == GameEventType.Hit && happened.By == client.Status.Ship)
            {
                Console.WriteLine($"missile {happened.Missile} hit ship {happened.Ship}");
                return true;
            }
        }
        return false;
    }

    // Turns toward the nearest ship. Returns whether it fired.
    private static bool Hunt(Client client, bool mayFire)
    {
        Ship own = default(Ship);
        foreach (Ship ship in client.Ships)
        {
            own = ship.Id == client.Status.Ship ? ship : own;
        }

        uint target = 0;
        Vector3 line = Vector3.Zero;
        foreach (Ship ship in client.Ships)
        {
            Vector3 to = ToVector(ship.Position) - ToVector(own.Position);
            if (ship.Id != own.Id && IsLockable(client, ship.Id)
                && (target == 0 || to.Length() < line.Length()))
            {
                target = ship.Id;
                line = to;
            }
        }
        if (own.Id == 0 || target == 0)
        {
            return false;
        }

        var inverse = new Quaternion(own.Rotation.X, own.Rotation.Y, own.Rotation.Z, -own.Rotation.W);
        Vector3 seen = Vector3.Normalize(Vector3.Transform(line, inverse));
        client.Steer(pitch: 3 * seen.Y, yaw: seen.Z < 0 ? 1 : 3 * seen.X, roll: 0,
                     throttle: line.Length() > 10 ? 1 : 0);
        client.Lock(0, target);
        return mayFire && seen.Z > 0.8f
            && client.Fire(0, new Vec3(line.X, line.Y, line.Z), target) != 0;
    }

    private static bool IsLockable(Client client, uint ship)
    {
        foreach (RosterEntry entry in client.Roster)
        {
            if (entry.Id == ship)
            {
                return entry.Lockable;
            }
        }
        return false;
    }

    private static Vector3 ToVector(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
}
