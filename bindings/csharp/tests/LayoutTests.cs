// Turns the declarations of Native.cs into C assertions, and compiles them against the headers.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Odori;
using Odori.Native;
using static Program;

static class LayoutTests {
    // C# has no const, and declares bool and char as byte. None of that changes a layout or a call.
    const string LooseTypes =
        "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n" +
        "#undef bool\n#define bool uint8_t\n#define char uint8_t\n#define const";

    static readonly Dictionary<Type, string> Primitives = new Dictionary<Type, string> {
        [typeof(void)] = "void", [typeof(byte)] = "uint8_t", [typeof(ushort)] = "uint16_t",
        [typeof(int)] = "int32_t", [typeof(uint)] = "uint32_t", [typeof(float)] = "float",
        [typeof(double)] = "double", [typeof(UIntPtr)] = "size_t"
    };

    static readonly MethodInfo[] Functions =
        typeof(Api).GetMethods(BindingFlags.Public | BindingFlags.Static);

    // Every struct and enum that a function or a hook can reach.
    static readonly HashSet<Type> Types = new HashSet<Type>();

    static LayoutTests() {
        foreach (MethodInfo function in Functions.Append(typeof(Warn).GetMethod("Invoke"))) {
            Visit(function.ReturnType);
            foreach (ParameterInfo parameter in function.GetParameters()) {
                Visit(parameter.ParameterType);
            }
        }
    }

    static void Visit(Type type) {
        while (type.IsPointer) type = type.GetElementType();
        if (type.Assembly != typeof(Api).Assembly || !Types.Add(type)) return;
        foreach (FieldInfo field in Fields(type)) Visit(field.FieldType);
    }

    static FieldInfo[] Fields(Type type) =>
        type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
    static IEnumerable<Type> Structs =>
        Types.Where(type => !type.IsEnum && !type.IsNested && Fields(type).Length > 0);

    static string Snake(string name) =>
        Regex.Replace(name, "(?<!^)[A-Z]", "_$0").ToLowerInvariant();
    static string Given(MemberInfo member) => member.GetCustomAttribute<CAttribute>()?.Name;
    static string NameInC(FieldInfo field) => Given(field) ?? Snake(field.Name);

    static int Size(Type type) =>
        type.IsPointer ? IntPtr.Size
                       : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

    static string TypeInC(Type type) {
        if (type.IsPointer) return TypeInC(type.GetElementType()) + "*";
        if (Primitives.ContainsKey(type)) return Primitives[type];
        if (!type.IsNested) return "odori_" + Snake(type.Name);
        Type element = Fields(type)[0].FieldType;
        return $"{TypeInC(element)}[{Size(type) / Size(element)}]";
    }

    static string Signature(MethodInfo function, string declarator) {
        var parameters = function.GetParameters().Select(p => TypeInC(p.ParameterType));
        return $"{TypeInC(function.ReturnType)}{declarator}" +
               $"({string.Join(", ", parameters.DefaultIfEmpty("void"))})";
    }

    static string Assert(string condition) => $"_Static_assert({condition}, \"differs in C#\");";
    static string HasType(string value, string type) =>
        Assert($"__builtin_types_compatible_p(__typeof__({value}), {type})");
    static string Member(Type type, FieldInfo field) => $"(({TypeInC(type)}*)0)->{NameInC(field)}";

    static void Compile(string name, string prelude, IEnumerable<string> lines) {
        string path = Path.Combine(Build, "csharp", name + ".c");
        File.WriteAllLines(path, new[] { prelude, "#include <odori/odori.h>" }.Concat(lines));
        Run("cc", "-std=c11 -fsyntax-only -Iinclude -Werror=switch " +
                  $"-Werror=missing-field-initializers \"{path}\"");
    }

    static IEnumerable<string> Layout(Type type) {
        string name = TypeInC(type);
        yield return Assert($"sizeof({name}) == {Size(type)}");
        foreach (FieldInfo field in Fields(type)) {
            long offset = (long)Marshal.OffsetOf(type, field.Name);
            yield return Assert($"offsetof({name}, {NameInC(field)}) == {offset}");
            yield return Assert($"sizeof {Member(type, field)} == {Size(field.FieldType)}");
        }
        // A field that only C has, even one that fits in the padding, lacks a value here.
        var zeros = Fields(type).Select(field => Types.Contains(field.FieldType) &&
                                                 !field.FieldType.IsEnum ? "{}" : "0");
        yield return $"{name} every_field_of_{name} = {{{string.Join(", ", zeros)}}};";
    }

    public static void StructsHaveTheSizesAndOffsetsOfC() {
        Check(Structs.Contains(typeof(HumanoidJoint)), "structs within arrays were not found");
        Compile("structs", "", Structs.SelectMany(Layout));
    }

    public static void EnumsHaveAllTheValuesOfC() {
        var lines = new List<string>();
        foreach (Type type in Types.Where(t => t.IsEnum)) {
            string cases = "";
            foreach (FieldInfo member in type.GetFields().Where(field => field.IsLiteral)) {
                string name = Given(member) ?? Given(type) + Snake(member.Name).ToUpperInvariant();
                lines.Add(Assert($"{name} == {member.GetRawConstantValue()}"));
                cases += $"case {name}: ";
            }
            lines.Add($"void every_{type.Name}({TypeInC(type)} v) {{ switch (v) {{ {cases}; }} }}");
        }
        Check(lines.Count > 0, "no enums were found");
        Compile("enums", "", lines.Concat(typeof(Api).GetFields()
            .Where(constant => constant.FieldType == typeof(int))
            .Select(c => Assert(
                $"ODORI_{Snake(c.Name).ToUpperInvariant()} == {c.GetValue(null)}"))));
    }

    public static void FunctionsHooksAndFieldsHaveTheTypesOfC() {
        var functions = Functions.Select(f => HasType(f.Name, Signature(f, "")));
        var hooks = new[] { typeof(Warn), typeof(Progress) }.Select(hook => HasType(
            $"((odori_host*)0)->{Snake(hook.Name)}", Signature(hook.GetMethod("Invoke"), "(*)")));
        var fields = Structs.SelectMany(type => Fields(type)
            .Where(field => field.FieldType != typeof(IntPtr)) // never followed
            .Select(field => HasType(Member(type, field), TypeInC(field.FieldType))));
        Compile("types", LooseTypes, functions.Concat(hooks).Concat(fields));
    }

    public static void TheLibraryExportsEveryFunction() => Marshal.PrelinkAll(typeof(Api));

    public static unsafe void HumanoidBonesHaveUnitysNames() {
        for (HumanoidBone bone = 0; bone < HumanoidBone.BoneCount; bone++) {
            Check(Interop.Text(Api.odori_humanoid_unity_name(bone)) == bone.ToString(), $"{bone}");
        }
    }
}
