// Runs every public method of the *Tests classes, from the project's root.
// Usage: mono Tests.exe BUILD_FOLDER [--bench MODEL MOTION]
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using Odori;

static class Program {
    public static string Build;
    public static string Sample(string name) => Path.Combine(Build, "sample", name);
    public static Model Dancer() => Model.LoadFile(Sample("dancer.pmx"));
    public static Binding Dance(Model m) => new Binding(m, Motion.LoadFile(Sample("dance.vmd")));

    static int Main(string[] arguments) {
        Build = arguments[0];
        if (arguments.Contains("--bench")) return Bench.Print(arguments[2], arguments[3]);
        int passed = 0, failed = 0;
        foreach (MethodInfo test in typeof(Program).Assembly.GetTypes()
                     .Where(type => type.Name.EndsWith("Tests"))
                     .SelectMany(t => t.GetMethods(BindingFlags.Public | BindingFlags.Static))) {
            try {
                test.Invoke(null, null);
                Console.WriteLine($"ok      {test.Name}");
                passed++;
            } catch (TargetInvocationException failure) {
                Console.WriteLine($"FAILED  {test.Name}: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return failed == 0 && passed > 0 ? 0 : 1;
    }

    public static void Check(bool condition, string what) {
        if (!condition) throw new Exception(what);
    }

    public static void Near(double expected, double actual, double tolerance) =>
        Check(Math.Abs(expected - actual) <= tolerance, $"expected {expected:R}, got {actual:R}");

    public static void Near(Vec3 expected, Vec3 actual, double tolerance) {
        Near(expected.X, actual.X, tolerance);
        Near(expected.Y, actual.Y, tolerance);
        Near(expected.Z, actual.Z, tolerance);
    }

    public static void Near(Quat a, Quat b, double tolerance) {
        float sign = a.X * b.X + a.Y * b.Y + a.Z * b.Z + a.W * b.W < 0 ? -1 : 1;
        Near(new Vec3(a.X, a.Y, a.Z), new Vec3(sign * b.X, sign * b.Y, sign * b.Z), tolerance);
        Near(a.W, sign * b.W, tolerance);
    }

    public static T Throws<T>(Action action) where T : Exception {
        try {
            action();
        } catch (T exception) {
            return exception;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static Transform[] World(Player player) {
        var bones = new Transform[player.Model.Bones.Length];
        player.GetWorld(bones);
        return bones;
    }

    // Returns what the program printed. Its errors go to ours.
    public static string Run(string program, string arguments) {
        using (var process = Process.Start(new ProcessStartInfo(program, arguments) {
            UseShellExecute = false, RedirectStandardOutput = true,
            StandardOutputEncoding = Encoding.UTF8
        })) {
            string output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Check(process.ExitCode == 0, $"{program} {arguments} failed");
            return output;
        }
    }

    // The command's lines about the sample, split into cells.
    public static string[][] Command(string verb, string options, string motion = "dance.vmd") =>
        Run(Path.Combine(Build, "odori"),
            $"{verb} \"{Sample("dancer.pmx")}\" \"{Sample(motion)}\" {options}")
            .TrimEnd('\n').Split('\n').Select(line => line.Split('\t')).ToArray();

    public static float Number(string cell) => float.Parse(cell, CultureInfo.InvariantCulture);
}
