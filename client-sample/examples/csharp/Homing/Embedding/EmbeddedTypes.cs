// The structs of homing/embed.h. That header documents them.

using System;
using System.Runtime.InteropServices;

namespace Homing
{
    /// <summary>Sets the Share of each of the first `count` that your scenery stops.</summary>
    public delegate void SweepFunction(Sweep[] sweeps, int count);

    /// <summary>Null and zero are the defaults of homing_embedded_room_options.</summary>
    public sealed class EmbeddedRoomOptions
    {
        public int TickRate, SnapshotRate;
        public long FirstTick;
        public WeaponDefinition[] Weapons;
        public int Teams, MostMissiles;
        public Sphere[] Spheres;
        public Box[] Boxes;
        public Vec3[] Vertices;
        public int[] Indices;
        public SweepFunction Sweep;
        public Func<FireOrder, bool> AllowShot;
        public int BytesPerSecond;
        public float Size, ViewRadius, MaxRewindSeconds;
    }

    /// <summary>A weapon that homes, for you to change. Its text and points stand beside Fields,
    /// which cannot own them.</summary>
    public sealed class WeaponDefinition
    {
        public string Name, NextWeapon;
        public Vec3[] Muzzles;
        public Weapon Fields;

        public WeaponDefinition(string name)
        {
            Name = name;
            NativeEmbed.Check(
                NativeEmbed.homing_default_weapon(out Fields, Native.SizeOf<Weapon>.Bytes));
        }

        internal Weapon ToNative(Pins pins)
        {
            Weapon weapon = Fields;
            weapon.Name.Pointer = pins.Add(Name);
            weapon.Next.Weapon.Pointer = pins.Add(NextWeapon);
            weapon.Muzzles.items = pins.Add(Muzzles);
            weapon.Muzzles.count = (UIntPtr)(Muzzles?.Length ?? 0);
            return weapon;
        }
    }

    public struct Sweep
    {
        public Vec3 From, To;
        public ulong Missile;
        public float Share;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct FireOrder
    {
        public uint Ship, Weapon;
        public Vec3 Aim;
        public uint Target;
        public ulong TargetMissile;
        internal IntPtr otherTargets;
        internal UIntPtr otherTargetCount;

        /// <summary>These two are valid only within AllowShot.</summary>
        public int OtherTargetCount => (int)otherTargetCount;

        public uint OtherTarget(int index) => index >= 0 && index < OtherTargetCount
            ? (uint)Marshal.ReadInt32(otherTargets, sizeof(uint) * index)
            : throw new ArgumentOutOfRangeException(nameof(index));
    }

    public struct Target
    {
        public uint Id;
        public Vec3 Position;
        public Quat Rotation;
        public float Radius;
        public uint Team, Life;
    }

    public struct Hit
    {
        public ulong Missile;
        public uint Weapon, By, Ship, Team;
        public Vec3 Position;
        public NativeFlag Direct;
        public float Strength;
    }

    public struct FrameMoment
    {
        public double Tick, OwnTick;
        public NativeFlag HasOwn;
        public Vec3 OwnPosition;
        public Quat OwnRotation;
        public Vec3 OwnVelocity;
    }
}
