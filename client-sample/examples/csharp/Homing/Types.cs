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
    /// client is next updated, steered, fired, sent from or disposed.</summary>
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

    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    public struct Quat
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
    }

    public struct Room
    {
        public NativeText Name;
        public int TickRate, SnapshotRate;
        public float Size;
        public int ScoreLimit;
    }

    public struct Weapon
    {
        public NativeText Name;
        public float Speed, Damage, Cooldown, LockRange, LockAngle, BlastRadius;
        public int Salvo;
        public float Lifetime;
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

    [StructLayout(LayoutKind.Sequential)]
    public struct RosterEntry
    {
        public NativeText Name, TeamName;
        public uint Id, Team;
        internal uint isPlayer, alive;
        public float Radius, Health, FullHealth;
        public int Score;
        public NativeText Kind;
        internal uint lockable, solid, listed, reserved;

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
