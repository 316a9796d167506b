// The functions of homing/homing.h. Every struct is blittable, so the runtime pins and never copies.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Homing
{
    /// <summary>Holds an array still for C. A null one has the address 0.</summary>
    internal struct Pin : IDisposable
    {
        private GCHandle handle;

        public Pin(Array array)
        {
            handle = GCHandle.Alloc(array, GCHandleType.Pinned);
        }

        public IntPtr Address => handle.AddrOfPinnedObject();

        public void Dispose() => handle.Free();
    }

    /// <summary>All that a struct of options points to.</summary>
    internal sealed class Pins : IDisposable
    {
        private readonly List<Pin> pins = new List<Pin>();

        public IntPtr Add(Array array)
        {
            pins.Add(new Pin(array));
            return pins[pins.Count - 1].Address;
        }

        // .NET Standard 2.0 cannot marshal a string as UTF-8 by itself.
        public IntPtr Add(string text) => Add(Encoding.UTF8.GetBytes(text + "\0"));

        public void Dispose() => pins.ForEach(pin => pin.Dispose());
    }

    internal static class Native
    {
        private const string Library = "homing-client";

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            public IntPtr Server, Name, Room, Team, Token, CaFile, Fingerprint;
            public uint Insecure, Spectate;
            public Transport Transport;
            public SnapshotEncoding Encoding;
            public uint NoPrediction;
            public float LatencyMs, JitterMs, LossPercent;
            private readonly ulong reserved;
            public IntPtr Mode, ShipClass, LevelCache;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Message
        {
            public long Tick;
            public NativeText Kind, Data;
            public ulong DataSize;
        }

        internal sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                homing_close(handle);
                return true;
            }
        }

        internal static class SizeOf<T> where T : struct
        {
            public static readonly UIntPtr Bytes = (UIntPtr)Marshal.SizeOf<T>();
        }

        internal static string Text(IntPtr text) => new NativeText { Pointer = text }.ToString();

        internal static string LastError() => Text(homing_last_error());

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_version();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_last_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern Handle homing_connect(ref Options options, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern void homing_close(IntPtr client);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_poll(Handle client, uint waitUs);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_status(Handle client, out Status item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_stats(Handle client, out Stats item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_drop(Handle client, uint pauseMs);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_room(Handle client, out Room item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_mesh(Handle client, out LevelMesh item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_ship_spec(
            Handle client, uint shipClass, out ShipSpec item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_choose_class(Handle client, uint shipClass);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_set_controls(
            Handle client, ref Controls controls, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_steer(
            Handle client, float pitch, float yaw, float roll, float throttle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_lock(
            Handle client, uint weapon, uint[] targets, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern ulong homing_fire(
            Handle client, uint weapon, ref Vec3 aim, uint target);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern ulong homing_fire_at_missile(
            Handle client, uint weapon, ref Vec3 aim, ulong target);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_refusal_name(Refusal refusal);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_event_name(GameEventType type);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_send(
            Handle client, byte[] kind, byte[] data, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_rejection_name(Rejection rejection);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr homing_rejection_text(Rejection rejection);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_take_messages(
            Handle client, out Message first, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_property(
            Handle client, uint ship, byte[] key, out Property item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_sample(Handle client);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int homing_get_cockpit(
            Handle client, out Cockpit item, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_missile_transforms(
            Handle client, TransformLayout layout, uint weapon, IntPtr floats, UIntPtr capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_ships(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_missiles(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_events(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_shots(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_ammunition(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_locks(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_warnings(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_properties(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_roster(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_weapons(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_classes(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_teams(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_spheres(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr homing_boxes(
            SafeHandle client, IntPtr items, UIntPtr capacity, UIntPtr size);
    }
}
