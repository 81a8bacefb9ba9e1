// Times the sample as `odori bench` does, and prints the two side by side.
using System;
using System.Diagnostics;
using System.Linq;
using Odori;
using static Program;

static class Bench {
    const int Rounds = 3, SkinFrames = 60;
    const double SecondsPerFigure = 0.3;

    static double PoseMicroseconds(Binding dance, bool noPhysics) {
        var bones = new Transform[dance.Model.Bones.Length];
        var options = new PlayerOptions { NoPhysics = noPhysics };
        using (var player = new Player(dance.Model, dance, options)) {
            var clock = Stopwatch.StartNew();
            for (uint frame = 0; frame < dance.Motion.LastFrame; frame++) {
                player.Advance(1.0 / 30);
                player.GetWorld(bones);
            }
            return clock.Elapsed.TotalSeconds * 1e6 / dance.Motion.LastFrame;
        }
    }

    static double SkinNanoseconds(Binding dance) {
        int count = dance.Model.VertexCount;
        Vec3[] positions = new Vec3[count], normals = new Vec3[count];
        var clock = new Stopwatch();
        using (var player = new Player(dance.Model, dance, new PlayerOptions { NoPhysics = true }))
        using (var skin = new Skin(dance.Model)) {
            for (int i = 0; i <= SkinFrames; i++) {
                player.Seek((double)dance.Motion.LastFrame * i / SkinFrames);
                if (i > 0) clock.Start(); // the first touches fresh memory
                skin.Pose(player);
                skin.Run(positions, normals);
                clock.Stop();
            }
        }
        return clock.Elapsed.TotalSeconds * 1e9 / SkinFrames / count;
    }

    static double BestOf(Func<double> trial) {
        double best = double.PositiveInfinity;
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < SecondsPerFigure;) {
            best = Math.Min(best, trial());
        }
        return best;
    }

    public static int Print() {
        Binding dance = Dance(Dancer());
        string[] names = { "pose_us", "pose_physics_us", "skin_ns_per_vertex" };
        Func<double>[] trials = {
            () => PoseMicroseconds(dance, true), () => PoseMicroseconds(dance, false),
            () => SkinNanoseconds(dance)
        };
        var rounds = Enumerable.Range(0, Rounds).Select(round => new {
            C = Command("bench", "").Select(row => row[0].Split(' '))
                    .ToDictionary(words => words[0], words => Number(words.Last())),
            Managed = Array.ConvertAll(trials, BestOf)
        }).ToList();
        Console.WriteLine($"{"",-20}{"C",10}{"C#",10}");
        for (int i = 0; i < names.Length; i++) {
            double c = rounds.Min(r => r.C[names[i]]), managed = rounds.Min(r => r.Managed[i]);
            Console.WriteLine($"{names[i],-20}{c,10:F3}{managed,10:F3}");
        }
        return 0;
    }
}
