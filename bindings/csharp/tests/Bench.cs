// Times the wrapper's calls as `odori bench` times the library's, and prints the two side by side.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Odori;
using static Program;

static class Bench {
    const int Rounds = 3, SkinFrames = 60, Calls = 1000;
    const double SecondsPerFigure = 0.3;

    // Seconds for each run.
    static double Time(Action work, long runs = 1) {
        long start = Stopwatch.GetTimestamp();
        for (long i = 0; i < runs; i++) work();
        return (double)(Stopwatch.GetTimestamp() - start) / Stopwatch.Frequency / runs;
    }

    static double Play(Binding dance, bool noPhysics) {
        var bones = new Transform[dance.Model.Bones.Length];
        var options = new PlayerOptions { NoPhysics = noPhysics };
        using (var player = new Player(dance.Model, dance, options)) {
            return Time(() => {
                player.Advance(1.0 / 30);
                player.GetWorld(bones);
            }, Math.Max(dance.Motion.LastFrame, 1));
        }
    }

    static double SkinVertex(Player player, uint lastFrame) {
        int count = player.Model.VertexCount;
        Vec3[] positions = new Vec3[count], normals = new Vec3[count];
        double seconds = 0;
        using (var skin = new Skin(player.Model)) {
            for (int i = 0; i <= SkinFrames; i++) {
                player.Seek((double)lastFrame * i / SkinFrames);
                double once = Time(() => {
                    skin.Pose(player);
                    skin.Run(positions, normals);
                });
                if (i > 0) seconds += once; // the first touches fresh memory
            }
        }
        return seconds / SkinFrames / count;
    }

    static double BestOf(Func<double> trial) {
        double best = double.PositiveInfinity;
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < SecondsPerFigure;) {
            best = Math.Min(best, trial());
        }
        return best;
    }

    static Dictionary<string, Func<double>> Trials(byte[] modelFile, byte[] motionFile) {
        Model model = Model.Load(modelFile);
        var dance = new Binding(model, Motion.Load(motionFile));
        var player = new Player(model, dance, new PlayerOptions { NoPhysics = true });
        var bones = new Transform[model.Bones.Length];
        return new Dictionary<string, Func<double>> {
            ["model_load_ms"] = () => 1e3 * Time(() => Model.Load(modelFile).Dispose()),
            ["motion_load_ms"] = () => 1e3 * Time(() => {
                using (var motion = Motion.Load(motionFile)) new Binding(model, motion).Dispose();
            }),
            ["pose_us"] = () => 1e6 * Play(dance, true),
            ["pose_physics_us"] = () => 1e6 * Play(dance, false),
            ["skin_ns_per_vertex"] = () => 1e9 * SkinVertex(player, dance.Motion.LastFrame),
            ["read_world_us"] = () => 1e6 * Time(() => player.GetWorld(bones), Calls),
            ["meshes_ms"] = () => 1e3 * Time(() => model.CreateMeshes()),
            ["bake_ms"] = () => 1e3 * Time(() => Clip.Bake(dance))
        };
    }

    public static int Print(string model, string motion) {
        var trials = Trials(File.ReadAllBytes(model), File.ReadAllBytes(motion));
        var rounds = Enumerable.Range(0, Rounds).Select(round => new {
            C = Run(Path.Combine(Build, "odori"), $"bench -q {Quoted(model)} {Quoted(motion)}")
                    .TrimEnd('\n').Split('\n').Select(line => line.Split(' '))
                    .ToLookup(words => words[0], words => (float?)Number(words.Last())),
            Managed = trials.ToDictionary(trial => trial.Key, trial => BestOf(trial.Value))
        }).ToList();
        Console.WriteLine($"{"",-20}{"C",10}{"C#",10}");
        foreach (string name in trials.Keys) {
            float? c = rounds.SelectMany(round => round.C[name]).Min();
            Console.WriteLine($"{name,-20}{c,10:F3}{rounds.Min(r => r.Managed[name]),10:F3}");
        }
        return 0;
    }

    static string Quoted(string path) => $"'{path.Replace("'", "'\\''")}'"; // Mono splits as sh does
}
