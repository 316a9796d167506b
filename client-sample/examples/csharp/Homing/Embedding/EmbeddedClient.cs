using System;
using static Homing.NativeEmbed;

namespace Homing
{
    /// <summary>The twin of an EmbeddedRoom, inside your own client. Each frame: Receive(), Sample(),
    /// read the lists, Fire(), and send every packet. homing/embed.h documents each call.</summary>
    public sealed class EmbeddedClient : IDisposable
    {
        public readonly NativeList<Missile> Missiles = ListOf<Missile>(ListKind.Missiles);
        public readonly NativeList<GameEvent> Events = ListOf<GameEvent>(ListKind.Events);
        public readonly NativeList<Ship> Targets = ListOf<Ship>(ListKind.Targets);
        public readonly NativeList<ShotNews> Shots = ListOf<ShotNews>(ListKind.Shots);
        public readonly NativeList<Weapon> Weapons = ListOf<Weapon>(ListKind.Weapons);
        public readonly NativeList<Magazine> Ammunition = ListOf<Magazine>(ListKind.Ammunition);
        public readonly NativeList<LockProgress> Locks = ListOf<LockProgress>(ListKind.Locks);
        public readonly NativeList<LockProgress> Warnings = ListOf<LockProgress>(ListKind.Warnings);

        private readonly byte[] buffer = new byte[EmbeddedRoom.MaxPacketBytes];
        private readonly Callbacks callbacks;
        private readonly ClientHandle handle;
        private Status status;

        /// <summary>`sweep` hides missiles that are drawn ahead of the server when they reach your
        /// scenery.</summary>
        public EmbeddedClient(SweepFunction sweep = null)
        {
            callbacks = new Callbacks(sweep, null);
            var options = new EmbeddedClientOptions { Sweep = callbacks.SweepPointer, Context = callbacks.Context };
            handle = homing_embedded_client_create(ref options, Native.SizeOf<EmbeddedClientOptions>.Bytes);
            Check(handle.IsInvalid ? -1 : 0);
        }

        /// <summary>As of the last Sample().</summary>
        public Status Status => status;

        /// <summary>`now` is in seconds, on any steady clock.</summary>
        public void Receive(ArraySegment<byte> packet, double now)
        {
            if (packet.Count > 0)
            {
                Check(homing_embedded_client_receive(
                    handle, ref packet.Array[packet.Offset], (UIntPtr)packet.Count, now));
            }
        }

        /// <summary>Empty it at least 30 times a second. The bytes are valid until the next call.
        /// </summary>
        public bool TakePacket(double now, out ArraySegment<byte> packet)
        {
            UIntPtr size = Native.SizeOf<Packet>.Bytes;
            bool any = Check(homing_embedded_client_take_packet(handle, now, out Packet taken, size)) == 1;
            packet = any ? taken.CopyTo(buffer) : default(ArraySegment<byte>);
            return any;
        }

        /// <summary>Moves every list on to the moment that your game is drawing.</summary>
        public void Sample(double now, FrameMoment moment = default(FrameMoment))
        {
            Check(homing_embedded_client_sample(
                handle, now, ref moment, Native.SizeOf<FrameMoment>.Bytes));
            Check(homing_embedded_client_status(handle, out status, Native.SizeOf<Status>.Bytes));
            Missiles.Refill(handle);
            Events.Refill(handle);
            Targets.Refill(handle);
            Shots.Refill(handle);
            Weapons.Refill(handle);
            Ammunition.Refill(handle);
            Locks.Refill(handle);
            Warnings.Refill(handle);
            callbacks.Rethrow();
        }

        /// <summary>Returns the shot's id, or 0 if nothing was sent.</summary>
        public ulong Fire(double now, FireOrder order) =>
            homing_embedded_client_fire(handle, now, ref order, Native.SizeOf<FireOrder>.Bytes);

        /// <summary>Says whom the player is locking, and holds until the next call.</summary>
        public void Lock(uint weapon, uint[] targets, int count)
        {
            if (count < 0 || count > targets.Length)
            {
                throw new ArgumentOutOfRangeException(nameof(count));
            }
            Check(homing_embedded_client_lock(handle, weapon, targets, (UIntPtr)count));
        }

        public void Dispose()
        {
            handle.Dispose();
            callbacks.Dispose();
            status = new Status { State = ClientState.Closed };
            Shots.Clear();
            Weapons.Clear();
        }

        private static NativeList<T> ListOf<T>(ListKind list) where T : struct => new NativeList<T>(
            (client, items, capacity, size) =>
                homing_embedded_client_list(client, list, items, capacity, size),
            64);
    }
}
