// Lifetimes, misuse, errors and warnings. MALLOC_PERTURB_ makes a use after free show.
using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using Odori;
using static Program;

static class SafetyTests {
    static Transform[] PoseAfterASecond(Player player) {
        player.Advance(1);
        return World(player);
    }

    public static void ObjectsCanBeDisposedInAnyOrder() {
        var options = new PlayerOptions { Start = Start.Reset };
        Model reference = Dancer();
        Transform[] expected = PoseAfterASecond(new Player(reference, Dance(reference), options));
        var random = new Random(1);
        for (int round = 0; round < 20; round++) {
            Model model = Dancer();
            Binding dance = Dance(model);
            var player = new Player(model, dance, options);
            Resource[] all =
                { model, dance.Motion, dance, player, new Skin(model), new Humanoid(model) };
            foreach (Resource next in all.OrderBy(item => random.Next()).ToList()) {
                if (next == player) {
                    Check(all.Take(3).All(item => !item.Handle.IsClosed), "freed while in use");
                    Check(PoseAfterASecond(player).SequenceEqual(expected), "the pose");
                }
                next.Dispose();
                next.Dispose();
            }
            Check(all.All(item => item.Handle.IsClosed), "something was never freed");
        }
    }

    public static void APlayerKeepsTheBindingThatItFadesTo() {
        Model model = Dancer();
        var options = new PlayerOptions { NoPhysics = true };
        var player = new Player(model, null, options);
        Binding dance = Dance(model);
        player.FadeTo(dance, 0, 0.1);
        dance.Motion.Dispose();
        dance.Dispose();
        Check(PoseAfterASecond(player).SequenceEqual(
                  PoseAfterASecond(new Player(model, Dance(model), options))), "the pose");
        player.Dispose();
        Check(dance.Motion.Handle.IsClosed, "the motion was never freed");
    }

    public static void FinalizersReleaseWhatWasNotDisposed() {
        Model model = Dancer();
        // Mono scans stacks conservatively, so the forgotten objects get a thread of their own.
        var thread = new Thread(() => {
            new Player(model, Dance(model)).Advance(1);
            GC.KeepAlive(new Skin(model));
            model.Dispose();
        });
        thread.Start();
        thread.Join();
        for (int i = 0; i < 100 && !model.Handle.IsClosed; i++) {
            Thread.Sleep(i);
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Check(model.Handle.IsClosed, "the model was never freed");
    }

    public static void DisposedObjectsThrow() {
        Model model = Dancer();
        var player = new Player(model, null);
        var skin = new Skin(model);
        model.Dispose();
        Throws<ObjectDisposedException>(() => model.CreateMeshes());
        Throws<ObjectDisposedException>(() => new Skin(model).Dispose());
        player.Dispose();
        Throws<ObjectDisposedException>(() => player.Advance(1));
        Throws<ObjectDisposedException>(() => skin.Pose(player));
    }

    public static void MisuseIsRefused() {
        Model model = Dancer(), other = Dancer();
        var player = new Player(model, null);
        var skin = new Skin(model);
        var vertices = new Vec3[model.VertexCount];
        Action[] misuses = {
            () => player.GetWorld(new Transform[1]), () => player.GetLocal(null),
            () => player.GetBodies(new Transform[1]), () => player.GetMorphs(new float[1]),
            () => player.GetMaterials(new MaterialState[1]), () => player.GetUvs(0, new Vec4[1]),
            () => player.SetLocal(new Transform[0]), () => player.SetRest(new Vec3[1]),
            () => player.SetMorph(model.Morphs.Length, Override.Add, 1),
            () => player.SetGravity(new Vec3(0, float.NaN, 0)),
            () => player.FadeTo(Dance(other), 0, 1),
            () => new Player(model, Dance(other)).Dispose(),
            () => new Skin(other).Pose(player), () => new Skin(null).Dispose(),
            () => skin.Run(vertices, new Vec3[1]), () => skin.Run(new Vec2[vertices.Length], null),
            () => skin.Run(vertices, null, 1, int.MaxValue), () => skin.Run(vertices, null, -1, 1),
            () => model.MeasureCoverage(0, 65536, 65536, new byte[0]),
            () => model.MeasureCoverage(0, -1, -1, new byte[4]),
            () => model.PlanMaterials(new Coverage[1]),
            () => model.PlanMaterials(null, new string[1]),
            () => new Humanoid(model).Retarget(player, new Quat[1]),
            () => new Humanoid(other).Retarget(player, new Quat[Humanoid.BoneCount]),
            () => Clip.Sparse(Dance(model)).Channels[0].Sample(0, new float[1]),
            () => MaterialPlan.PaintSharedToon(10), () => Motion.Merge(new Motion[1]),
            () => Model.Load(null), () => Model.LoadFile(Sample("dancer.pmx") + "\0.txt")
        };
        foreach (Action misuse in misuses) Throws<ArgumentException>(misuse);
    }

    public static void ErrorsCarryTheLibrarysSentence() {
        byte[] cut = File.ReadAllBytes(Sample("dancer.pmx")).Take(5000).ToArray();
        var error = Throws<OdoriException>(() => Model.Load(cut, new LoadOptions { Name = "踊り子" }));
        Check(error.Status == Status.Format && error.Message.StartsWith("踊り子: "), error.Message);
        error = Throws<OdoriException>(() => Motion.LoadFile("нет.vmd"));
        Check(error.Status == Status.Io && error.Message.Contains("нет.vmd"), error.Message);
        error = Throws<OdoriException>(() => Model.Load(new byte[0]));
        Check(error.Status == Status.Format, error.Message);
        error = Throws<OdoriException>(() => new Player(Dancer(), null).Seek(1e9));
        Check(error.Status == Status.Limit, error.Message);
        error = Throws<OdoriException>(() => Dancer().MeasureCoverage(-1, 1, 1, new byte[4]));
        Check(error.Status == Status.Argument, error.Message);
    }

    public static void WarningsAreCollected() {
        const int FirstName = 54, FirstX = FirstName + 15 + 4; // in a VMD
        byte[] vmd = File.ReadAllBytes(Sample("dance.vmd"));
        Check(Motion.Load(vmd).Warnings.Count == 0, "the sample is sound");
        Encoding.ASCII.GetBytes("tail\0").CopyTo(vmd, FirstName);
        BitConverter.GetBytes(float.NaN).CopyTo(vmd, FirstX);
        BitConverter.GetBytes(1f).CopyTo(vmd, FirstX + 4);
        Motion motion = Motion.Load(vmd);
        Warning repair = motion.Warnings.Single();
        Check(repair.Kind == WarningKind.NotFinite && repair.Id == "not-finite" &&
              repair.IsRepair && repair.Count == 1 && repair.Advice != "", repair.Message);
        Warning unmatched = new Binding(Dancer(), motion).Warnings.Single();
        Check(!unmatched.IsRepair && unmatched.Message.Contains("tail"), unmatched.Message);
        var strict = new LoadOptions { Strict = true };
        var error = Throws<OdoriException>(() => Motion.Load(vmd, strict));
        Check(error.Status == Status.Strict, error.Message);
    }

    public static void ProgressCanCancelOrThrow() {
        Binding dance = Dance(Dancer());
        var options = new ClipOptions { Progress = (stage, fraction) => fraction < 0.5f };
        var error = Throws<OdoriException>(() => Clip.Bake(dance, options));
        Check(error.Status == Status.Cancelled, error.Message);
        options.Progress = (stage, fraction) => { throw new TimeoutException(); };
        Throws<TimeoutException>(() => Clip.Bake(dance, options));
    }
}
