// Run with the address of a server that has the settings in echo_game.hpp.

using System;
using System.Collections.Generic;
using System.Threading;
using Homing;

internal static class GameTest
{
    private static readonly List<GameMessage> Heard = new List<GameMessage>();
    private static Client client;

    private static void Main(string[] arguments)
    {
        using (client = new Client(new ClientOptions { Server = arguments[0], Mode = "wide" }))
        {
            PlayUntil(() => Heard.Count == 1 && client.Properties.Count == 5 && client.Roster.Count == 2);
            PropertiesAndTraitsAreRead();
            MessagesComeBackOnce();
            AForbiddenShotHasItsReason();
            TheListsFollowARestart();
        }
    }

    private static void PropertiesAndTraitsAreRead()
    {
        Check(client.GetProperty("flag").Flag && client.GetProperty("number").Number == 1.5, "values");
        Check(client.GetProperty("text").ToBytes()[2] == 'b', "text that holds a 0");
        Check(client.GetProperty("ammo", client.Status.Ship).Whole == 3, "the ship's property");
        Check(client.GetProperty("ammo").Type == PropertyType.Nothing, "one that is not set");
        RosterEntry zone = client.Roster.Items[0];
        Check(zone.Kind.ToString() == "zone" && !zone.Solid && client.Roster.Items[1].Solid, "traits");
    }

    private static void MessagesComeBackOnce()
    {
        Heard.Clear();
        Rejection tooLarge = client.Send("big", new byte[4097]);
        Check(tooLarge == Rejection.TooLarge && Client.Explain(tooLarge).Contains("4096"), "a limit");
        Check(client.Send("a\0b", "") == Rejection.BadLabel, "a kind that holds a 0");

        client.Send("чат", "привет");
        client.Send("raw", new byte[] { 0, 255, 0 });
        client.Send("empty", "");
        PlayUntil(() => Heard.Count >= 3);
        Check(Heard[0].Kind == "чат" && Heard[0].Text == "привет", "text");
        Check(BitConverter.ToString(Heard[1].Data) == "00-FF-00" && Heard[2].Text == "", "bytes");
    }

    private static void AForbiddenShotHasItsReason()
    {
        client.Fire(0, new Vec3(0, 0, 1));
        PlayUntil(() => client.Shots.Count > 0);
        Check(client.Shots.Items[0].Reason.ToString() == "no ammo", "the reason");
        Check(Heard.Count == 3, "no message came twice");
    }

    private static void TheListsFollowARestart()
    {
        Check(client.Boxes.Count == 1 && client.Weapons.Count == 1, "the first room");
        Check(!client.RoomChanged, "a change is announced for one frame");
        client.Send("mode", "brief");
        PlayUntil(() => client.Status.Restarts == 1);
        Check(client.Status.Mode.ToString() == "brief" && client.Room.Size == 50, "the new mode");
        Check(client.RoomChanged, "the change is announced");
        Check(client.Boxes.Count == 0 && client.Weapons.Count == 2, "the new room");
    }

    private static void PlayUntil(Func<bool> condition)
    {
        while (!condition())
        {
            Thread.Sleep(5);
            client.Update();
            Heard.AddRange(client.Messages);
            Check(client.Status.State != ClientState.Closed, "the connection holds");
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
