// The structs and enumerations of homing/homing.h, field for field. That header documents them.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Homing
{
    public enum Transport : uint { Auto, Udp, Tcp }
    public enum SnapshotEncoding : uint { Compact, Plain }
    public enum ClientState : uint { Connecting, Playing, Resuming, Closed }
    public enum ShotKind : uint { Accepted, Refused, Ended }
    public enum Law : uint { Slerp, Pursuit, Lead, Proportional }
    public enum OnTargetLost : uint { Coast, Hover, Retarget, Detonate }
    public enum TransformLayout : uint { Unity, Three, Godot }

    public enum GameEventType : uint
    {
        Launch, Hit, Expired, Blocked, Detonated, LeftView, Spawned, Destroyed, Won, Draw,
        Split, Intercepted, Decoyed,
    }

    public enum Refusal : uint
    {
        None, BadAim, UnknownWeapon, UnknownTarget, NotAlive, Cooldown, OutOfRange, OutOfAngle,
        Obstructed, TooManyMissiles, Forbidden, Stale, NoLock, Empty, NotCarried,
    }

    public enum Rejection : int
    {
        None, BadLabel, TooLarge, TooManyMessages, BadValue, TooManyProperties, NoShip, Unsupported,
    }

    public enum PropertyType : uint { Nothing, Flag, Whole, Number, Text }

    /// <summary>UTF-8 that the library owns. ToString() allocates, and is valid only until the
    /// client is next updated, commanded or disposed.</summary>
    public struct NativeText
    {
        internal IntPtr Pointer;

        public override string ToString()
        {
            int length = 0;
            while (Pointer != IntPtr.Zero && Marshal.ReadByte(Pointer, length) != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(ToBytes(length));
        }

        internal byte[] ToBytes(int length)
        {
            var bytes = new byte[length];
            if (length > 0)
            {
                Marshal.Copy(Pointer, bytes, 0, length);
            }
            return bytes;
        }
    }

    /// <summary>C's 0 or 1, which converts to and from a bool.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct NativeFlag
    {
        private uint value;

        public static implicit operator NativeFlag(bool flag) =>
            new NativeFlag { value = flag ? 1u : 0u };

        public static implicit operator bool(NativeFlag flag) => flag.value != 0;
    }

    /// <summary>Points that the library owns. They are valid for as long as a NativeText.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct NativePoints
    {
        internal IntPtr items;
        internal UIntPtr count;

        public int Count => (int)count;

        public Vec3[] ToArray()
        {
            var floats = new float[3 * Count];
            if (Count > 0)
            {
                Marshal.Copy(items, floats, 0, floats.Length);
            }
            var points = new Vec3[Count];
            for (int i = 0; i < points.Length; i++)
            {
                points[i] = new Vec3(floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]);
            }
            return points;
        }
    }

    public partial struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    public partial struct Quat
    {
        public float X, Y, Z, W;
    }

    public struct Status
    {
        public NativeText Message, CloseReason;
        public ulong BytesReceived, BytesSent;
        public ClientState State;
        public uint Ship;
        public Transport Transport;
        public SnapshotEncoding Encoding;
        public float RoundTripMs, JitterMs, LossPercent, DelayMs;
        public NativeText Mode;
        public ulong Restarts;
        public long Tick;
        public float TickFraction, LevelProgress;
    }

    public struct Stats
    {
        public ulong RoundTrips, Snapshots, Frames, StarvedFrames;
        public ulong ClockResyncs, ChecksumFailures, Resumes, DroppedMessages;
        public float LastRoundTripMs, CorrectionMetres;
        public ulong Checksums;
    }

    public struct Room
    {
        public NativeText Name;
        public int TickRate, SnapshotRate;
        public float Size;
        public int ScoreLimit;
    }

    public struct Team
    {
        public NativeText Name;
    }

    public struct NextStage
    {
        public NativeText Weapon;
        public int Count;
        public float Spread, AfterSeconds, Within;
    }

    public struct Weapon
    {
        public NativeText Name;
        public float Speed, Damage, Cooldown, LockRange, LockAngle, BlastRadius;
        public int Salvo;
        public float Lifetime;
        // From weapon_fields.def:
        public Law Law;
        public float TurnRate;
        public float Radius;
        public OnTargetLost OnTargetLost;
        public NativeFlag BreakOrbit;
        public float Acceleration;
        public float TopSpeed;
        public float HomingDelay;
        public float Spread;
        public float NavigationGain;
        public NativePoints Muzzles;
        public float InheritVelocity;
        public float Gravity;
        public Vec3 AimOffset;
        public float SpiralRadius;
        public float SeekerAngle;
        public float ArmingSeconds;
        public NativeFlag PassesTeammates;
        public float BlastFalloff;
        public NativeFlag BlastShelter;
        public NativeFlag Intercepts;
        public float DecoyRange;
        public float DecoyChance;
        public NextStage Next;
        public float LockSeconds;
        public int Locks;
        public int Magazine;
        public float ReloadSeconds;
        // End of weapon_fields.def.
    }

    public struct ShipSpec
    {
        // From ship_fields.def:
        public float Radius;
        public float Speed;
        public float TurnRate;
        public float Health;
        public float Acceleration;
        public float StrafeSpeed;
        public float Gravity;
        public float BoostSpeed;
        public float BoostSeconds;
        public float BoostCooldown;
        public float CrashDamage;
        // End of ship_fields.def.
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ShipClass
    {
        public NativeText Name;
        internal IntPtr weapons;
        internal UIntPtr weaponCount;

        /// <summary>Valid for as long as a NativeText.</summary>
        public bool Carries(uint weapon)
        {
            for (int i = 0; i < (int)weaponCount; i++)
            {
                if (Marshal.ReadByte(weapons, i) == weapon)
                {
                    return true;
                }
            }
            return false;
        }
    }

    public struct Sphere
    {
        public Vec3 Centre;
        public float Radius;
    }

    public struct Box
    {
        public Vec3 Centre, Size;
        public Quat Rotation;
    }

    /// <summary>The level's triangles, where the library keeps them. They are valid for as long as
    /// a NativeText, so copy them when Hash changes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LevelMesh
    {
        public ulong Hash;
        public IntPtr Vertices, Indices;
        public int VertexCount, TriangleCount;

        public Vec3[] CopyVertices() =>
            new NativePoints { items = Vertices, count = (UIntPtr)VertexCount }.ToArray();

        public int[] CopyIndices()
        {
            var indices = new int[3 * TriangleCount];
            if (TriangleCount > 0)
            {
                Marshal.Copy(Indices, indices, 0, indices.Length);
            }
            return indices;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct RosterEntry
    {
        public NativeText Name, TeamName;
        public uint Id, Team;
        internal uint isPlayer, alive;
        public float Radius, Health, FullHealth;
        public int Score;
        public NativeText Kind;
        internal uint lockable, solid, listed;
        public uint ShipClass;

        public bool IsPlayer => isPlayer != 0;
        public bool Alive => alive != 0;
        public bool Lockable => lockable != 0;
        public bool Solid => solid != 0;
        public bool Listed => listed != 0;
    }

    public struct Ship
    {
        public uint Id, Life;
        public Vec3 Position;
        public Quat Rotation;
        public Vec3 Velocity;
    }

    public struct Missile
    {
        public ulong Id, Shot;
        public uint Owner, Target;
        public Vec3 Position;
        public Quat Rotation;
        public float Speed, Opacity;
        public uint Weapon;
        public long Launched;
        public ulong TargetMissile, Ancestor;
    }

    public struct Controls
    {
        public const uint BoostButton = 1;

        public float Pitch, Yaw, Roll, Throttle, StrafeRight, StrafeUp;
        public uint Buttons;
    }

    public struct Cockpit
    {
        public float BoostSeconds, BoostCooldown;
    }

    public struct Magazine
    {
        public int Shots;
        public float ReloadSeconds;
    }

    public struct LockProgress
    {
        public uint Ship, Weapon;
        public float Progress;
    }

    public struct GameEvent
    {
        public long Tick;
        public ulong Missile;
        public GameEventType Type;
        public uint Weapon, Ship, By;
        public Vec3 Position, Offset;
    }

    public struct ShotNews
    {
        public ulong Shot, FirstMissile;
        public ShotKind Kind;
        public Refusal Refusal;
        public int Missiles, Hits;
        public NativeText Reason;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Property
    {
        public NativeText Key, Text;
        internal ulong textSize;
        public long Whole;
        public double Number;
        public uint Ship;
        public PropertyType Type;

        public bool Flag => Type == PropertyType.Flag && Whole != 0;

        /// <summary>A copy of the whole text, which need not be UTF-8.</summary>
        public byte[] ToBytes() => Text.ToBytes((int)textSize);
    }

    /// <summary>A copy of a homing_message, so it may be kept.</summary>
    public struct GameMessage
    {
        public long Tick;
        public string Kind;
        public byte[] Data;

        public string Text => Encoding.UTF8.GetString(Data);
    }
}
