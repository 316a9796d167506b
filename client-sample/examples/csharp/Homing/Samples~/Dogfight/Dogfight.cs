// Put this on the camera, and give it two meshes and a material. The arrows steer, Space boosts, and
// a click fires at the enemy that is nearest to the nose.

using System.Collections.Generic;
using Homing;
using UnityEngine;

public sealed class Dogfight : MonoBehaviour
{
    public string server = "127.0.0.1:7777";
    public string playerName = "unity";
    public uint weapon;

    [Tooltip("Their noses point along +Z. The ship's is 1 m across.")]
    public Mesh shipMesh, missileMesh;

    [Tooltip("With GPU instancing enabled.")]
    public Material material;

    // The most instances that Unity draws at once with its default shaders.
    private const int BatchSize = 511;

    private readonly Dictionary<uint, RosterEntry> roster = new Dictionary<uint, RosterEntry>();
    private readonly List<GameObject> obstacles = new List<GameObject>();
    private Mesh levelMesh;
    private Matrix4x4[] missiles;
    private Client client;

    private void OnEnable()
    {
        // Unity would stop calling Update when the window loses focus, and the ship would time out.
        Application.runInBackground = true;
        client = new Client(new ClientOptions
        {
            Server = server,
            Name = playerName,
            LevelCache = Application.temporaryCachePath,
        });
    }

    private void OnDisable()
    {
        client?.Dispose();
        ClearLevel();
    }

    private void Update()
    {
        client.Steer(new Controls
        {
            Pitch = Input.GetAxis("Vertical"),
            Yaw = Input.GetAxis("Horizontal"),
            Throttle = 1,
            Buttons = Input.GetButton("Jump") ? Controls.BoostButton : 0,
        });
        client.Update();
        if (client.Status.State == ClientState.Closed)
        {
            Debug.Log(client.Status.Message.ToString());
            enabled = false;
            return;
        }
        if (client.RoomChanged)
        {
            BuildLevel();
        }

        roster.Clear();
        foreach (RosterEntry entry in client.Roster)
        {
            roster[entry.Id] = entry;
        }
        Draw();
        foreach (Ship ship in client.Ships)
        {
            if (ship.Id == client.Status.Ship && roster.ContainsKey(ship.Id))
            {
                Pilot(ship);
            }
        }
    }

    private void Pilot(Ship own)
    {
        Quaternion rotation = own.Rotation;
        Vector3 behind = rotation * new Vector3(0, 3, -10) * roster[own.Id].Radius;
        transform.SetPositionAndRotation((Vector3)own.Position + behind, rotation);

        Vector3 nose = rotation * Vector3.forward;
        uint target = ChooseTarget(own, nose);
        client.Lock(weapon, target);
        if (Input.GetButtonDown("Fire1"))
        {
            client.Fire(weapon, nose, target);
        }
    }

    // Returns 0 if the weapon can lock nobody.
    private uint ChooseTarget(Ship own, Vector3 nose)
    {
        Weapon spec = client.Weapons.Items[weapon];
        uint team = roster[own.Id].Team;
        uint target = 0;
        float least = spec.LockAngle;
        foreach (Ship ship in client.Ships)
        {
            bool isEnemy = ship.Id != own.Id && roster.TryGetValue(ship.Id, out RosterEntry entry)
                && entry.Lockable && (team == 0 || entry.Team != team);
            Vector3 line = (Vector3)ship.Position - (Vector3)own.Position;
            float angle = Vector3.Angle(nose, line);
            if (isEnemy && line.magnitude <= spec.LockRange && angle <= least)
            {
                target = ship.Id;
                least = angle;
            }
        }
        return target;
    }

    private void Draw()
    {
        var look = new RenderParams(material);
        foreach (Ship ship in client.Ships)
        {
            roster.TryGetValue(ship.Id, out RosterEntry entry);
            Vector3 size = Vector3.one * (2 * entry.Radius);
            Graphics.RenderMesh(look, shipMesh, 0, Matrix4x4.TRS(ship.Position, ship.Rotation, size));
        }

        int count = client.GetMissileTransforms(ref missiles);
        for (int first = 0; first < count; first += BatchSize)
        {
            int batch = Mathf.Min(BatchSize, count - first);
            Graphics.RenderMeshInstanced(look, missileMesh, 0, missiles, batch, first);
        }
        if (levelMesh != null)
        {
            Graphics.RenderMesh(look, levelMesh, 0, Matrix4x4.identity);
        }
    }

    private void BuildLevel()
    {
        ClearLevel();
        foreach (Sphere sphere in client.Spheres)
        {
            Vector3 size = Vector3.one * (2 * sphere.Radius);
            AddObstacle(PrimitiveType.Sphere, sphere.Centre, Quaternion.identity, size);
        }
        foreach (Box box in client.Boxes)
        {
            AddObstacle(PrimitiveType.Cube, box.Centre, box.Rotation, box.Size);
        }
        levelMesh = client.Mesh.TriangleCount > 0 ? client.Mesh.ToUnityMesh() : null;
    }

    private void AddObstacle(PrimitiveType shape, Vector3 centre, Quaternion rotation, Vector3 size)
    {
        GameObject obstacle = GameObject.CreatePrimitive(shape);
        obstacle.transform.SetPositionAndRotation(centre, rotation);
        obstacle.transform.localScale = size;
        obstacles.Add(obstacle);
    }

    private void ClearLevel()
    {
        obstacles.ForEach(Destroy);
        obstacles.Clear();
        Destroy(levelMesh);
    }
}
