// The functions of homing/embed.h, and the structs that only they see.

using System;
using System.Runtime.InteropServices;

namespace Homing
{
    internal static class NativeEmbed
    {
        private const string Library = "homing-embed";

        internal enum ListKind : uint
        {
            Missiles, Events, Hits, Targets, Shots, Weapons, Ammunition, Locks, Warnings,
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Packet
        {
            public ulong Peer;
            public IntPtr Bytes;
            public UIntPtr Size;

            public ArraySegment<byte> CopyTo(byte[] buffer)
            {
                Marshal.Copy(Bytes, buffer, 0, (int)Size);
                return new ArraySegment<byte>(buffer, 0, (int)Size);
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct RoomOptions
        {
            public int TickRate, SnapshotRate;
            public long FirstTick;
            public IntPtr Weapons, WeaponCount, WeaponSize;
            public int Teams, MostMissiles;
            public IntPtr Spheres, SphereCount, SphereSize, Boxes, BoxCount, BoxSize;
            public IntPtr Vertices, VertexCount, Indices, TriangleCount;
            public IntPtr Sweep, AllowShot, Context;
            public float Size;
            public int BytesPerSecond;
            public float ViewRadius, MaxRewindSeconds;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct EmbeddedClientOptions
        {
            public IntPtr Sweep, Context;
        }

        internal sealed class RoomHandle : SafeHandle
        {
            public RoomHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                homing_embedded_room_destroy(handle);
                return true;
            }
        }

        internal sealed class ClientHandle : SafeHandle
        {
            public ClientHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                homing_embedded_client_destroy(handle);
                return true;
            }
        }

        internal static string LastError() => Native.Text(homing_embedded_error());

        internal static long Check(long result) =>
            result >= 0 ? result : throw new InvalidOperationException(LastError());

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_embedded_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_default_weapon(out Weapon weapon, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern RoomHandle homing_embedded_room_create(
            ref RoomOptions options, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern void homing_embedded_room_destroy(IntPtr room);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_add_peer(
            SafeHandle room, ulong peer, uint target);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_remove_peer(SafeHandle room, ulong peer);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_receive(
            SafeHandle room, ulong peer, ref byte first, UIntPtr size, double now);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_place(
            SafeHandle room, ref Target target, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_launch(
            SafeHandle room, ref FireOrder order, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_detonate(SafeHandle room, ulong missile);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern long homing_embedded_room_tick(SafeHandle room, double now);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_embedded_room_list(
            SafeHandle room, ListKind list, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_room_take_packet(
            SafeHandle room, double now, out Packet packet, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern ClientHandle homing_embedded_client_create(
            ref EmbeddedClientOptions options, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern void homing_embedded_client_destroy(IntPtr client);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_client_receive(
            SafeHandle client, ref byte first, UIntPtr size, double now);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_client_take_packet(
            SafeHandle client, double now, out Packet packet, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_client_sample(
            SafeHandle client, double now, ref FrameMoment moment, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_embedded_client_list(
            SafeHandle client, ListKind list, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern ulong homing_embedded_client_fire(
            SafeHandle client, double now, ref FireOrder order, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_client_lock(
            SafeHandle client, uint weapon, uint[] targets, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_embedded_client_status(
            SafeHandle client, out Status status, UIntPtr size);
    }
}
