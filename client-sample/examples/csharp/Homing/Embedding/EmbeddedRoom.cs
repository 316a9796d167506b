using System;
using static Homing.NativeEmbed;

namespace Homing
{
    /// <summary>Missiles inside your own server. Each tick: Receive(), Place() every target, Tick(),
    /// read Hits, and send every packet. homing/embed.h documents each call. A mistake throws
    /// InvalidOperationException, and changes nothing.</summary>
    public sealed class EmbeddedRoom : IDisposable
    {
        public const int MaxPacketBytes = 1200;

        /// <summary>Those of the last Tick().</summary>
        public readonly NativeList<Hit> Hits = ListOf<Hit>(ListKind.Hits);
        public readonly NativeList<GameEvent> Events = ListOf<GameEvent>(ListKind.Events);

        private readonly NativeList<Missile> missiles = ListOf<Missile>(ListKind.Missiles);
        private readonly byte[] buffer = new byte[MaxPacketBytes];
        private readonly Callbacks callbacks;
        private readonly RoomHandle handle;

        /// <summary>Throws ArgumentException for options that cannot work.</summary>
        public EmbeddedRoom(EmbeddedRoomOptions options)
        {
            if (options.Indices != null && options.Indices.Length % 3 != 0)
            {
                throw new ArgumentException("Indices must have three for each triangle");
            }
            callbacks = new Callbacks(options.Sweep, options.AllowShot);
            using (var pins = new Pins())
            {
                RoomOptions native = ToNative(options, pins);
                handle = homing_embedded_room_create(ref native, Native.SizeOf<RoomOptions>.Bytes);
            }
            if (handle.IsInvalid)
            {
                callbacks.Dispose();
                throw new ArgumentException(LastError());
            }
        }

        /// <summary>`peer` is your own number for the connection. It fires from `target`, or with 0
        /// watches.</summary>
        public void AddPeer(ulong peer, uint target) =>
            Check(homing_embedded_room_add_peer(handle, peer, target));

        public void RemovePeer(ulong peer) => Check(homing_embedded_room_remove_peer(handle, peer));

        /// <summary>`now` is in seconds, on any steady clock.</summary>
        public void Receive(ulong peer, ArraySegment<byte> packet, double now)
        {
            if (packet.Count > 0)
            {
                Check(homing_embedded_room_receive(
                    handle, peer, ref packet.Array[packet.Offset], (UIntPtr)packet.Count, now));
                callbacks.Rethrow();
            }
        }

        /// <summary>Where it will be at the end of the next tick. One that is left out is gone.
        /// </summary>
        public void Place(Target target) =>
            Check(homing_embedded_room_place(handle, ref target, Native.SizeOf<Target>.Bytes));

        /// <summary>Fires at the end of the next tick, free of cooldown, ammunition and lock.
        /// </summary>
        public void Launch(FireOrder order, uint[] otherTargets = null)
        {
            using (var pin = new Pin(otherTargets))
            {
                order.otherTargets = pin.Address;
                order.otherTargetCount = (UIntPtr)(otherTargets?.Length ?? 0);
                Check(homing_embedded_room_launch(handle, ref order, Native.SizeOf<FireOrder>.Bytes));
            }
        }

        public void Detonate(ulong missile) => Check(homing_embedded_room_detonate(handle, missile));

        /// <summary>Returns the tick's number. If a callback threw, the tick is finished with its
        /// sweeps clear or its shot forbidden, and then the exception is thrown again.</summary>
        public long Tick(double now)
        {
            long tick = Check(homing_embedded_room_tick(handle, now));
            Hits.Refill(handle);
            Events.Refill(handle);
            callbacks.Rethrow();
            return tick;
        }

        /// <summary>Copied only when asked for, since few servers need them.</summary>
        public NativeList<Missile> ListMissiles()
        {
            missiles.Refill(handle);
            return missiles;
        }

        /// <summary>After every tick, call it until it gives false. The bytes are valid until the
        /// next call.</summary>
        public bool TakePacket(double now, out ulong peer, out ArraySegment<byte> packet)
        {
            UIntPtr size = Native.SizeOf<Packet>.Bytes;
            bool any = Check(homing_embedded_room_take_packet(handle, now, out Packet taken, size)) == 1;
            peer = taken.Peer;
            packet = any ? taken.CopyTo(buffer) : default(ArraySegment<byte>);
            return any;
        }

        public void Dispose()
        {
            handle.Dispose();
            callbacks.Dispose();
        }

        private static NativeList<T> ListOf<T>(ListKind list) where T : struct => new NativeList<T>(
            (room, items, capacity, size) => homing_embedded_room_list(room, list, items, capacity, size),
            64);

        private static IntPtr CountOf(Array array) => (IntPtr)(array?.Length ?? 0);

        private RoomOptions ToNative(EmbeddedRoomOptions options, Pins pins)
        {
            Weapon[] weapons = Array.ConvertAll(
                options.Weapons ?? new WeaponDefinition[0], weapon => weapon.ToNative(pins));
            return new RoomOptions
            {
                TickRate = options.TickRate,
                SnapshotRate = options.SnapshotRate,
                FirstTick = options.FirstTick,
                Weapons = pins.Add(weapons),
                WeaponCount = CountOf(weapons),
                WeaponSize = (IntPtr)(long)Native.SizeOf<Weapon>.Bytes,
                Teams = options.Teams,
                MostMissiles = options.MostMissiles,
                Spheres = pins.Add(options.Spheres),
                SphereCount = CountOf(options.Spheres),
                SphereSize = (IntPtr)(long)Native.SizeOf<Sphere>.Bytes,
                Boxes = pins.Add(options.Boxes),
                BoxCount = CountOf(options.Boxes),
                BoxSize = (IntPtr)(long)Native.SizeOf<Box>.Bytes,
                Vertices = pins.Add(options.Vertices),
                VertexCount = CountOf(options.Vertices),
                Indices = pins.Add(options.Indices),
                TriangleCount = (IntPtr)((int)CountOf(options.Indices) / 3),
                Sweep = callbacks.SweepPointer,
                AllowShot = callbacks.AllowShotPointer,
                Context = callbacks.Context,
                Size = options.Size,
                BytesPerSecond = options.BytesPerSecond,
                ViewRadius = options.ViewRadius,
                MaxRewindSeconds = options.MaxRewindSeconds,
            };
        }
    }
}
