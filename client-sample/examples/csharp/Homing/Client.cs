using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Homing
{
    /// <summary>Null, false and zero are the defaults of homing_options.</summary>
    public sealed class ClientOptions
    {
        public string Server, Name, Room, Team, Token, CaFile, Fingerprint, Mode;
        public bool Insecure, Spectate, NoPrediction;
        public Transport Transport;
        public SnapshotEncoding Encoding;
        public float LatencyMs, JitterMs, LossPercent;
    }

    /// <summary>A connection to a server. Call Update() once a frame, from one thread, and then
    /// read the lists. Once they have grown to fit the game, a frame allocates nothing but
    /// its messages.</summary>
    public sealed class Client : IDisposable
    {
        public readonly NativeList<Ship> Ships = new NativeList<Ship>(Native.homing_ships, 64);
        public readonly NativeList<Missile> Missiles =
            new NativeList<Missile>(Native.homing_missiles, 1024);
        public readonly NativeList<RosterEntry> Roster =
            new NativeList<RosterEntry>(Native.homing_roster, 64);

        /// <summary>Those that came due since the previous Update().</summary>
        public readonly NativeList<GameEvent> Events =
            new NativeList<GameEvent>(Native.homing_events, 256);

        /// <summary>What became of the player's shots since the previous Update().</summary>
        public readonly NativeList<ShotNews> Shots =
            new NativeList<ShotNews>(Native.homing_shots, 64);

        /// <summary>What the room's rules have said since the previous Update().</summary>
        public readonly List<GameMessage> Messages = new List<GameMessage>();

        /// <summary>By ship and then by key, so the room's own come first.</summary>
        public readonly NativeList<Property> Properties =
            new NativeList<Property>(Native.homing_properties, 64);

        /// <summary>These three change only when Status.Restarts does.</summary>
        public readonly NativeList<Weapon> Weapons =
            new NativeList<Weapon>(Native.homing_weapons, 8);
        public readonly NativeList<Sphere> Spheres =
            new NativeList<Sphere>(Native.homing_spheres, 8);
        public readonly NativeList<Box> Boxes = new NativeList<Box>(Native.homing_boxes, 8);

        private readonly Native.Handle handle;
        private byte[] label = new byte[128];
        private Status status;
        private Room room;

        /// <summary>Starts to connect, and never blocks. Throws ArgumentException for options that
        /// cannot work; every later failure shows in Status.</summary>
        public Client(ClientOptions options)
        {
            var pins = new List<GCHandle>();
            try
            {
                Native.Options native = ToNative(options, pins);
                handle = Native.homing_connect(ref native, Native.SizeOf<Native.Options>.Bytes);
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
            if (handle.IsInvalid)
            {
                throw new ArgumentException(Native.LastError());
            }
        }

        public Status Status => status;
        public Room Room => room;

        /// <summary>Does the network's work, and moves every list on to the present.</summary>
        public void Update()
        {
            Check(Native.homing_poll(handle, 0));
            Check(Native.homing_sample(handle));
            Check(Native.homing_get_status(handle, out status, Native.SizeOf<Status>.Bytes));
            Check(Native.homing_get_room(handle, out room, Native.SizeOf<Room>.Bytes));
            Ships.Refill(handle);
            Missiles.Refill(handle);
            Roster.Refill(handle);
            Events.Refill(handle);
            Shots.Refill(handle);
            Weapons.Refill(handle);
            Spheres.Refill(handle);
            Boxes.Refill(handle);
            Properties.Refill(handle);
            TakeMessages();
        }

        /// <summary>Holds until the next call. The turns run from -1 to 1, with nose up, nose right
        /// and right wing down positive. The throttle runs from 0 to 1.</summary>
        public void Steer(float pitch, float yaw, float roll, float throttle) =>
            Check(Native.homing_steer(handle, pitch, yaw, roll, throttle));

        /// <summary>Returns the shot's id, or 0 if nothing was sent.</summary>
        public ulong Fire(uint weapon, Vec3 aim, uint target = 0) =>
            Native.homing_fire(handle, weapon, ref aim, target);

        /// <summary>Sends the room's rules a message, which arrives once and in order.</summary>
        public Rejection Send(string kind, byte[] data)
        {
            int result = Native.homing_send(handle, ToLabel(kind), data, (UIntPtr)data.Length);
            Check(result);
            return (Rejection)result;
        }

        public Rejection Send(string kind, string text) => Send(kind, Encoding.UTF8.GetBytes(text));

        /// <summary>A sentence that states the limit, for a person to read.</summary>
        public static string Explain(Rejection rejection) =>
            new NativeText { Pointer = Native.homing_rejection_text(rejection) }.ToString();

        /// <summary>One of the room's, or of a ship's. Its Type is Nothing if it is not set.
        /// </summary>
        public Property GetProperty(string key, uint ship = 0)
        {
            Check(Native.homing_get_property(
                handle, ship, ToLabel(key), out Property property, Native.SizeOf<Property>.Bytes));
            return property;
        }

        /// <summary>Leaves the room.</summary>
        public void Dispose()
        {
            handle.Dispose();
            status = new Status { State = ClientState.Closed };
            room = default(Room);
            Roster.Clear();
            Weapons.Clear();
            Shots.Clear();
            Properties.Clear();
        }

        private void TakeMessages()
        {
            Messages.Clear();
            UIntPtr size = Native.SizeOf<Native.Message>.Bytes;
            Native.Message taken;
            while (Native.homing_take_messages(handle, out taken, (UIntPtr)1, size) != UIntPtr.Zero)
            {
                Messages.Add(new GameMessage
                {
                    Tick = taken.Tick,
                    Kind = taken.Kind.ToString(),
                    Data = taken.Data.ToBytes((int)taken.DataSize),
                });
            }
        }

        // A kind or a key as C's text, in an array that is reused. C would cut it short at a 0, so
        // one that holds a 0 becomes empty, which is no label either.
        private byte[] ToLabel(string text)
        {
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            label = label.Length < most ? new byte[most] : label;
            int characters = text.IndexOf('\0') < 0 ? text.Length : 0;
            label[Encoding.UTF8.GetBytes(text, 0, characters, label, 0)] = 0;
            return label;
        }

        private static void Check(int result)
        {
            if (result < 0)
            {
                throw new InvalidOperationException(Native.LastError());
            }
        }

        private static Native.Options ToNative(ClientOptions options, List<GCHandle> pins)
        {
            return new Native.Options
            {
                Server = Pin(options.Server, pins),
                Name = Pin(options.Name, pins),
                Room = Pin(options.Room, pins),
                Team = Pin(options.Team, pins),
                Token = Pin(options.Token, pins),
                CaFile = Pin(options.CaFile, pins),
                Fingerprint = Pin(options.Fingerprint, pins),
                Insecure = options.Insecure ? 1u : 0u,
                Spectate = options.Spectate ? 1u : 0u,
                Transport = options.Transport,
                Encoding = options.Encoding,
                NoPrediction = options.NoPrediction ? 1u : 0u,
                LatencyMs = options.LatencyMs,
                JitterMs = options.JitterMs,
                LossPercent = options.LossPercent,
                Mode = Pin(options.Mode, pins),
            };
        }

        // .NET Standard 2.0 cannot marshal a string as UTF-8 by itself.
        private static IntPtr Pin(string text, List<GCHandle> pins)
        {
            GCHandle pin = GCHandle.Alloc(Encoding.UTF8.GetBytes(text + "\0"), GCHandleType.Pinned);
            pins.Add(pin);
            return pin.AddrOfPinnedObject();
        }
    }
}
