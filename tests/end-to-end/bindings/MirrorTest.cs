// Run with a file that holds homing.h and embed.h. Prints each struct, function and constant that
// the binding lacks or declares otherwise, and then fails.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Homing;

internal static class MirrorTest
{
    private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

    private static readonly Type[] Binding =
        typeof(Client).Assembly.GetTypes().Where(type => type.Namespace == "Homing").ToArray();

    private static readonly Dictionary<string, MethodInfo> Functions = Binding
        .SelectMany(type => type.GetMethods(Any | BindingFlags.Static))
        .Where(method => method.Name.StartsWith("homing_")).ToDictionary(method => method.Name);

    // Every other struct has its C name, without the prefix.
    private static readonly Dictionary<string, Type> Renamed = new Dictionary<string, Type>
    {
        ["points"] = typeof(NativePoints),
        ["class"] = typeof(ShipClass),
        ["mesh"] = typeof(LevelMesh),
        ["event"] = typeof(GameEvent),
        ["embedded_room_options"] = typeof(NativeEmbed.RoomOptions),
    };

    private static readonly Dictionary<string, uint> Constants = new Dictionary<string, uint>
    {
        ["BUTTON_BOOST"] = Controls.BoostButton,
        ["ALL_WEAPONS"] = Client.AllWeapons,
        ["OWN_SHIP"] = Client.OwnShip,
        ["MAX_PACKET_BYTES"] = EmbeddedRoom.MaxPacketBytes,
    };

    private static void Main(string[] arguments)
    {
        string header = Regex.Replace(File.ReadAllText(arguments[0]), @"(?s)/\*.*?\*/", "");
        int structs = Each(header, @"typedef struct homing_(\w+) \{([^}]*)\}", CheckStruct);
        int functions = Each(header, @"\nHOMING_API ([\w *]+) (homing_\w+)\(([^)]*)\)", CheckFunction);
        int enums = Each(header, @"enum \{([^}]*)\}", CheckEnum);
        Console.WriteLine($"{structs} structs, {functions} functions and {enums} enums");
        Expect("the count of functions", functions.ToString(), Functions.Count.ToString());
    }

    private static void CheckStruct(string[] parts)
    {
        var wanted = new List<string>();
        Each(parts[2], @"\s*([^;,]+) (\w+(?:, \w+)*);", field => wanted.AddRange(
            field[2].Split(',').Select(name => ShapeInC(field[1]) + " " + Plain(name))));
        IEnumerable<string> found = MirrorOf(parts[1])?.GetFields(Any | BindingFlags.Instance)
            .Select(field => Shape(field.FieldType) + " " + Plain(field.Name));
        Expect("homing_" + parts[1], Joined(wanted), Joined(found));
    }

    private static void CheckFunction(string[] parts)
    {
        IEnumerable<string> wanted = parts[3].Split(',').Where(each => each != "void")
            .Select(each => Regex.Replace(each, @" \w+$", "").Trim()).Prepend(parts[1]).Select(ShapeInC);
        Functions.TryGetValue(parts[2], out MethodInfo method);
        IEnumerable<string> found = method?.GetParameters().Select(each => each.ParameterType)
            .Prepend(method.ReturnType).Select(Shape);
        Expect(parts[2], Joined(wanted), Joined(found));
    }

    private static void CheckEnum(string[] parts)
    {
        if (Each(parts[1], @"HOMING_(\w+) = (\d+)", constant => Expect(constant[1], constant[2],
            Constants.TryGetValue(constant[1], out uint value) ? value.ToString() : "nothing")) > 0)
        {
            return;
        }
        string[] wanted = parts[1].Split(',').Select(Plain).ToArray();
        bool hasMirror = Binding.Any(type => type.IsEnum
            && Enum.GetNames(type).Length == wanted.Length
            && wanted.Select((name, i) => name.EndsWith(Plain(Enum.GetName(type, i) ?? "?"))).All(_ => _));
        Expect(parts[1].Split(',')[0].Trim(), "its enum", hasMirror ? "its enum" : "none that matches");
    }

    private static Type MirrorOf(string name) => Renamed.TryGetValue(name, out Type type)
        ? type : Binding.FirstOrDefault(each => each.IsValueType && Plain(each.Name) == Plain(name));

    // Fields of the same shapes in the same order have the same layout.
    private static string ShapeInC(string type)
    {
        if (type.EndsWith("*") || type == "size_t")
        {
            return "pointer";
        }
        if (type.StartsWith("homing_"))
        {
            return MirrorOf(type.Substring("homing_".Length))?.Name;
        }
        return type == "int" ? "int32" : Regex.Replace(type, "^u|_t$", "");
    }

    private static string Shape(Type type)
    {
        if (type == typeof(NativeText) || type == typeof(NativeFlag) || type.IsEnum)
        {
            return Shape(type.GetFields(Any | BindingFlags.Instance).Single().FieldType);
        }
        if (!type.IsValueType || type == typeof(IntPtr) || type == typeof(UIntPtr))
        {
            return "pointer";
        }
        return type.Namespace == "Homing" ? type.Name
            : type == typeof(float) ? "float" : Plain(type.Name).TrimStart('u');
    }

    private static string Plain(string name) => name.Trim().Replace("_", "").ToLowerInvariant();

    private static string Joined(IEnumerable<string> items) =>
        items == null ? "nothing" : string.Join(", ", items);

    private static int Each(string text, string pattern, Action<string[]> check)
    {
        MatchCollection matches = Regex.Matches(text, pattern);
        foreach (Match match in matches)
        {
            check(match.Groups.Cast<Group>().Select(group => group.Value).ToArray());
        }
        return matches.Count;
    }

    private static void Expect(string what, string inC, string inCSharp)
    {
        if (inC != inCSharp)
        {
            Console.WriteLine($"{what} differs.\n  C:  {inC}\n  C#: {inCSharp}");
            Environment.ExitCode = 1;
        }
    }
}
