// Unity's axes are the library's, so its types convert as they are.

#if UNITY_5_3_OR_NEWER
using System;
using UnityEngine;

namespace Homing
{
    public partial struct Vec3
    {
        public static implicit operator Vector3(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
        public static implicit operator Vec3(Vector3 v) => new Vec3(v.x, v.y, v.z);
    }

    public partial struct Quat
    {
        public static implicit operator Quaternion(Quat q) => new Quaternion(q.X, q.Y, q.Z, q.W);
        public static implicit operator Quat(Quaternion q) =>
            new Quat { X = q.x, Y = q.y, Z = q.z, W = q.w };
    }

    public static class UnityExtensions
    {
        /// <summary>A copy for a MeshFilter or a MeshCollider, which the caller must destroy.
        /// </summary>
        public static Mesh ToUnityMesh(this LevelMesh level)
        {
            var mesh = new Mesh { indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 };
            mesh.vertices = Array.ConvertAll(level.CopyVertices(), vertex => (Vector3)vertex);
            mesh.triangles = level.CopyIndices();
            mesh.RecalculateNormals();
            return mesh;
        }
    }
}
#endif
