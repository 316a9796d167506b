// Stands in for the few parts of Unity that the sample and the manual's script use, and plays the
// script against a server with the fire button down. It shows that they compile and that their logic
// hits, not that Unity accepts them.

using System;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEngine;
using Numerics = System.Numerics;

internal static class FakeUnity
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    private static void Main(string[] arguments)
    {
        Type type = typeof(FakeUnity).Assembly.GetTypes().Single(
            each => each.BaseType == typeof(MonoBehaviour));
        object script = Activator.CreateInstance(type);
        Action<string> call = name => type.GetMethod(name, Private).Invoke(script, null);
        type.GetField("server").SetValue(script, arguments[0]);

        call("OnEnable");
        var client = (Homing.Client)type.GetField("client", Private).GetValue(script);
        while (!client.Events.Items.Take(client.Events.Count).Any(happened =>
            happened.Type == Homing.GameEventType.Hit && happened.By == client.Status.Ship))
        {
            Thread.Sleep(16);
            Graphics.Meshes = 0;
            call("Update");
        }
        call("OnDisable");
        Console.WriteLine($"hit; background {Application.runInBackground}, " +
                          $"meshes {Graphics.Meshes}, missiles {Graphics.HasDrawnInstances}");
    }
}

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public struct Vector3
    {
        public static readonly Vector3 one = new Vector3(1, 1, 1), forward = new Vector3(0, 0, 1);
        internal Numerics.Vector3 Value;

        public Vector3(float x, float y, float z) { Value = new Numerics.Vector3(x, y, z); }

        public float x => Value.X;
        public float y => Value.Y;
        public float z => Value.Z;
        public float magnitude => Value.Length();

        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Value + b.Value);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Value - b.Value);
        public static Vector3 operator *(Vector3 a, float b) => Of(a.Value * b);

        public static float Angle(Vector3 a, Vector3 b) => (float)(180 / Math.PI * Math.Atan2(
            Numerics.Vector3.Cross(a.Value, b.Value).Length(), Numerics.Vector3.Dot(a.Value, b.Value)));

        internal static Vector3 Of(Numerics.Vector3 value) => new Vector3 { Value = value };
    }

    public struct Quaternion
    {
        public static readonly Quaternion identity = new Quaternion(0, 0, 0, 1);
        private readonly Numerics.Quaternion value;

        public Quaternion(float x, float y, float z, float w)
        {
            value = new Numerics.Quaternion(x, y, z, w);
        }

        public float x => value.X;
        public float y => value.Y;
        public float z => value.Z;
        public float w => value.W;

        public static Vector3 operator *(Quaternion q, Vector3 v) =>
            Vector3.Of(Numerics.Vector3.Transform(v.Value, q.value));
    }

    public struct Matrix4x4
    {
        public static readonly Matrix4x4 identity = default(Matrix4x4);
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) => identity;
    }

    public struct RenderParams
    {
        public RenderParams(Material material) { }
    }

    public static class Graphics
    {
        internal static int Meshes;
        internal static bool HasDrawnInstances;

        public static void RenderMesh(RenderParams look, Mesh mesh, int part, Matrix4x4 at) => Meshes++;

        public static void RenderMeshInstanced(
            RenderParams look, Mesh mesh, int part, Matrix4x4[] all, int count, int first) =>
            HasDrawnInstances |= all[first + count - 1].m33 == 1;
    }

    public static class Input
    {
        public static float GetAxis(string name) => 0;
        public static bool GetButton(string name) => false;
        public static bool GetButtonDown(string name) => name == "Fire1";
    }

    public static class Application
    {
        public static bool runInBackground;
        public static string temporaryCachePath => "";
    }

    public static class Debug
    {
        // The scripts log only why they were closed.
        public static void Log(object message) => throw new Exception(message.ToString());
    }

    public static class Mathf
    {
        public static int Min(int a, int b) => Math.Min(a, b);
    }

    public class Object
    {
        public static void Destroy(Object what) { }
    }

    public class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices;
        public int[] triangles;

        public void RecalculateNormals() { }
    }

    public class Transform
    {
        public Vector3 localScale;

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { }
    }

    public class GameObject : Object
    {
        public readonly Transform transform = new Transform();

        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject();
    }

    public class MonoBehaviour : Object
    {
        public readonly Transform transform = new Transform();
        public bool enabled;
    }

    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    public class Material : Object { }

    public enum PrimitiveType { Sphere, Cube }
}
