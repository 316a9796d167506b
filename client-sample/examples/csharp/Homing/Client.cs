using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Homing
{
    /// <summary>Null, false and zero are the defaults of homing_options.</summary>
    public sealed class ClientOptions
    {
        public string Server, Name, Room, Team, Token, CaFile, Fingerprint;
        public string Mode, ShipClass, LevelCache;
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
        /// <summary>In place of one weapon, and in place of a class.</summary>
        public const uint AllWeapons = 256, OwnShip = 256;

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

        /// <summary>By weapon.</summary>
        public readonly NativeList<Magazine> Ammunition =
            new NativeList<Magazine>(Native.homing_ammunition, 8);

        /// <summary>One for each target given to Lock().</summary>
        public readonly NativeList<LockProgress> Locks =
            new NativeList<LockProgress>(Native.homing_locks, 16);

        /// <summary>Ships that are locking this one: the 8 furthest along.</summary>
        public readonly NativeList<LockProgress> Warnings =
            new NativeList<LockProgress>(Native.homing_warnings, 8);

        /// <summary>What the room's rules have said since the previous Update().</summary>
        public readonly List<GameMessage> Messages = new List<GameMessage>();

        /// <summary>By ship and then by key, so the room's own come first.</summary>
        public readonly NativeList<Property> Properties =
            new NativeList<Property>(Native.homing_properties, 64);

        /// <summary>These five change only with RoomChanged. Classes and teams count from 1, so
        /// class 1 is Classes.Items[0].</summary>
        public readonly NativeList<Weapon> Weapons =
            new NativeList<Weapon>(Native.homing_weapons, 8);
        public readonly NativeList<ShipClass> Classes =
            new NativeList<ShipClass>(Native.homing_classes, 8);
        public readonly NativeList<Team> Teams = new NativeList<Team>(Native.homing_teams, 8);
        public readonly NativeList<Sphere> Spheres =
            new NativeList<Sphere>(Native.homing_spheres, 8);
        public readonly NativeList<Box> Boxes = new NativeList<Box>(Native.homing_boxes, 8);

        private readonly Native.Handle handle;
        private byte[] label = new byte[128];
        private readonly uint[] oneTarget = new uint[1];
        private Status status;
        private Stats stats;
        private Room room;
        private LevelMesh mesh;
        private Cockpit cockpit;
        private ulong? restartsOfLevel;

        /// <summary>Starts to connect, and never blocks. Throws ArgumentException for options that
        /// cannot work; every later failure shows in Status.</summary>
        public Client(ClientOptions options)
        {
            using (var pins = new Pins())
            {
                Native.Options native = ToNative(options, pins);
                handle = Native.homing_connect(ref native, Native.SizeOf<Native.Options>.Bytes);
            }
            if (handle.IsInvalid)
            {
                throw new ArgumentException(Native.LastError());
            }
        }

        /// <summary>The library's, such as "1.0.0".</summary>
        public static string Version => Native.Text(Native.homing_version());

        public Status Status => status;
        public Stats Stats => stats;
        public Room Room => room;
        public LevelMesh Mesh => mesh;
        public Cockpit Cockpit => cockpit;

        /// <summary>True for the frame in which the client joined, or the room restarted. Build the
        /// level then, and forget all that is held by id.</summary>
        public bool RoomChanged { get; private set; }

        /// <summary>Does the network's work, and moves every list on to the present.</summary>
        public void Update() => Update(0);

        /// <summary>The same, after waiting at most this long for the network to have work.
        /// </summary>
        public void Update(uint waitMicroseconds)
        {
            Check(Native.homing_poll(handle, waitMicroseconds));
            Check(Native.homing_sample(handle));
            Check(Native.homing_get_status(handle, out status, Native.SizeOf<Status>.Bytes));
            Check(Native.homing_get_stats(handle, out stats, Native.SizeOf<Stats>.Bytes));
            Check(Native.homing_get_cockpit(handle, out cockpit, Native.SizeOf<Cockpit>.Bytes));
            Ships.Refill(handle);
            Missiles.Refill(handle);
            Roster.Refill(handle);
            Events.Refill(handle);
            Shots.Refill(handle);
            Ammunition.Refill(handle);
            Locks.Refill(handle);
            Warnings.Refill(handle);
            Properties.Refill(handle);
            ReadRoom();
            TakeMessages();
        }

        /// <summary>Writes the frame's missiles into an array of Matrix4x4, or of floats, for
        /// instanced drawing. Replaces an array that is too short. Returns how many there are.
        /// </summary>
        public int GetMissileTransforms<T>(ref T[] transforms, uint weapon = AllWeapons,
                                           TransformLayout layout = TransformLayout.Unity)
            where T : struct
        {
            long bytesEach = sizeof(float) * (layout == TransformLayout.Godot ? 12 : 16);
            long itemBytes = (long)Native.SizeOf<T>.Bytes;
            if (transforms == null || transforms.Length * itemBytes < Missiles.Count * bytesEach)
            {
                transforms = new T[2 * Missiles.Count * bytesEach / itemBytes + 1];
            }
            using (var pin = new Pin(transforms))
            {
                return (int)Native.homing_missile_transforms(
                    handle, layout, weapon, pin.Address, (UIntPtr)Missiles.Count);
            }
        }

        /// <summary>Classes count from 1, and 0 is the room's [ship]. OwnShip is the player's, as
        /// the rules have tuned it.</summary>
        public ShipSpec GetShipSpec(uint shipClass = OwnShip)
        {
            Check(Native.homing_get_ship_spec(
                handle, shipClass, out ShipSpec spec, Native.SizeOf<ShipSpec>.Bytes));
            return spec;
        }

        /// <summary>Asks for another class, which the ship gets while it is dead, if the rules
        /// allow it.</summary>
        public void ChooseClass(uint shipClass) =>
            Check(Native.homing_choose_class(handle, shipClass));

        /// <summary>Holds until the next call. The turns run from -1 to 1, with nose up, nose right
        /// and right wing down positive. The throttle runs from 0 to 1.</summary>
        public void Steer(float pitch, float yaw, float roll, float throttle) =>
            Check(Native.homing_steer(handle, pitch, yaw, roll, throttle));

        /// <summary>The same, with strafing and buttons. A button that is down in any call is down
        /// for at least one tick.</summary>
        public void Steer(Controls controls) =>
            Check(Native.homing_set_controls(handle, ref controls, Native.SizeOf<Controls>.Bytes));

        /// <summary>Says which ship the player is locking, or 0 for none. Holds until the next
        /// call.</summary>
        public void Lock(uint weapon, uint target)
        {
            oneTarget[0] = target;
            Lock(weapon, oneTarget, target == 0 ? 0 : 1);
        }

        /// <summary>The same for the first `count` targets, which a salvo shares out.</summary>
        public void Lock(uint weapon, uint[] targets, int count)
        {
            if (count < 0 || count > targets.Length)
            {
                throw new ArgumentOutOfRangeException(nameof(count));
            }
            Check(Native.homing_lock(handle, weapon, targets, (UIntPtr)count));
        }

        /// <summary>Returns the shot's id, or 0 if nothing was sent.</summary>
        public ulong Fire(uint weapon, Vec3 aim, uint target = 0) =>
            Native.homing_fire(handle, weapon, ref aim, target);

        /// <summary>The same at an enemy missile, for a weapon that intercepts.</summary>
        public ulong FireAtMissile(uint weapon, Vec3 aim, ulong target) =>
            Native.homing_fire_at_missile(handle, weapon, ref aim, target);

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
            Native.Text(Native.homing_rejection_text(rejection));

        /// <summary>The word that the server's logs and metrics use, such as "no_lock".</summary>
        public static string NameOf(Refusal value) => Native.Text(Native.homing_refusal_name(value));

        public static string NameOf(Rejection value) =>
            Native.Text(Native.homing_rejection_name(value));

        public static string NameOf(GameEventType value) =>
            Native.Text(Native.homing_event_name(value));

        /// <summary>One of the room's, or of a ship's. Its Type is Nothing if it is not set.
        /// </summary>
        public Property GetProperty(string key, uint ship = 0)
        {
            Check(Native.homing_get_property(
                handle, ship, ToLabel(key), out Property property, Native.SizeOf<Property>.Bytes));
            return property;
        }

        /// <summary>For testing a game: cuts the connection as a failing network would, and resumes
        /// after a pause.</summary>
        public void Drop(uint pauseMs = 0) => Check(Native.homing_drop(handle, pauseMs));

        /// <summary>Leaves the room.</summary>
        public void Dispose()
        {
            handle.Dispose();
            status = new Status { State = ClientState.Closed };
            room = default(Room);
            mesh = default(LevelMesh);
            RoomChanged = false;
            Roster.Clear();
            Weapons.Clear();
            Classes.Clear();
            Teams.Clear();
            Shots.Clear();
            Properties.Clear();
        }

        private void ReadRoom()
        {
            // These are small, and point into the library's memory, which a poll may move.
            Check(Native.homing_get_room(handle, out room, Native.SizeOf<Room>.Bytes));
            Check(Native.homing_get_mesh(handle, out mesh, Native.SizeOf<LevelMesh>.Bytes));
            Weapons.Refill(handle);
            Classes.Refill(handle);
            Teams.Refill(handle);

            bool hasJoined = Marshal.ReadByte(room.Name.Pointer) != 0;
            RoomChanged = hasJoined && restartsOfLevel != status.Restarts;
            if (RoomChanged)
            {
                restartsOfLevel = status.Restarts;
                Spheres.Refill(handle);
                Boxes.Refill(handle);
            }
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

        private static Native.Options ToNative(ClientOptions options, Pins pins)
        {
            return new Native.Options
            {
                Server = pins.Add(options.Server),
                Name = pins.Add(options.Name),
                Room = pins.Add(options.Room),
                Team = pins.Add(options.Team),
                Token = pins.Add(options.Token),
                CaFile = pins.Add(options.CaFile),
                Fingerprint = pins.Add(options.Fingerprint),
                Insecure = options.Insecure ? 1u : 0u,
                Spectate = options.Spectate ? 1u : 0u,
                Transport = options.Transport,
                Encoding = options.Encoding,
                NoPrediction = options.NoPrediction ? 1u : 0u,
                LatencyMs = options.LatencyMs,
                JitterMs = options.JitterMs,
                LossPercent = options.LossPercent,
                Mode = pins.Add(options.Mode),
                ShipClass = pins.Add(options.ShipClass),
                LevelCache = pins.Add(options.LevelCache),
            };
        }
    }
}
