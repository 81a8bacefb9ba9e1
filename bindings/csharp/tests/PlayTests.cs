// The sample through the wrapper, compared with the command and with its known shape.
using System;
using System.Collections.Generic;
using System.Linq;
using Odori;
using static Program;

static class PlayTests {
    const double Printed = 2e-7; // the command prints seven decimals
    const double Rounding = 1e-5;
    static readonly Model model = Dancer();
    static readonly Binding dance = Dance(model);
    static readonly uint LastFrame = dance.Motion.LastFrame;
    static readonly Quat Unturned = new Quat(0, 0, 0, 1);
    static readonly PlayerOptions NoPhysics = new PlayerOptions { NoPhysics = true };

    static int BoneNamed(string name) => Array.FindIndex(model.Bones, bone => bone.Name == name);
    static Vec3 VecAt(string[] row, int i) =>
        new Vec3(Number(row[i]), Number(row[i + 1]), Number(row[i + 2]));

    // Plays at 60 frames a second, and calls `compare` with the command's rows for each frame.
    static void AlongTheDance(string what, string frames, int rowCount,
                              Action<Player, string[][]> compare) {
        var table = Command("sample", $"--space unity --what {what} --frames {frames}").Skip(1);
        Check(table.Count() >= rowCount, "the command gave too few rows");
        using (var player = new Player(model, dance)) {
            foreach (var rows in table.GroupBy(row => Number(row[0]))) {
                while (player.Frame < rows.Key - 0.25) player.Advance(1.0 / 60);
                Check(rows.Count() == rowCount, "the number of rows");
                compare(player, rows.ToArray());
            }
        }
    }

    public static void BonesMatchTheCommandOnEveryFrame() =>
        AlongTheDance("bones", $"0-{LastFrame}", model.Bones.Length, (player, rows) => {
            Transform[] world = World(player);
            for (int i = 0; i < rows.Length; i++) {
                Check(rows[i][1] == model.Bones[i].Name, "a bone's name");
                Near(VecAt(rows[i], 2), world[i].Position, Printed);
                Vec3 q = VecAt(rows[i], 5);
                Near(new Quat(q.X, q.Y, q.Z, Number(rows[i][8])), world[i].Rotation, Printed);
            }
        });

    public static void MorphsMatchTheCommand() =>
        AlongTheDance("morphs", "0-120", model.Morphs.Length, (player, rows) => {
            var weights = new float[rows.Length];
            player.GetMorphs(weights);
            for (int i = 0; i < rows.Length; i++) {
                Check(rows[i][1] == model.Morphs[i].Name, "a morph's name");
                Near(Number(rows[i][2]), weights[i], Printed);
            }
        });

    public static void VerticesMatchTheCommand() =>
        AlongTheDance("vertices", "0,47.5,200", model.VertexCount, (player, rows) => {
            Vec3[] positions = new Vec3[rows.Length], normals = new Vec3[rows.Length];
            var skin = new Skin(model);
            skin.Pose(player);
            skin.Run(positions, normals, 0, 1001);
            skin.Run(positions, normals, 1001, rows.Length - 1001);
            for (int i = 0; i < rows.Length; i++) {
                Near(VecAt(rows[i], 2), positions[i], Printed);
                Near(VecAt(rows[i], 5), normals[i], Printed);
            }
        });

    public static void MeshesAndBonesAreTheModelAtRest() {
        Check(model.Name == "odoriの踊り子", model.Name);
        var player = new Player(model, null, NoPhysics);
        Transform[] world = World(player);
        for (int i = 0; i < world.Length; i++) {
            Near(world[i].Position, model.Bones[i].Position, Rounding);
        }
        var positions = new Vec3[model.VertexCount];
        var uvs = new Vec4[model.VertexCount];
        new Skin(model).Run(positions, null);
        player.GetUvs(0, uvs);
        Mesh[] meshes = model.CreateMeshes();
        Check(meshes.Sum(mesh => mesh.Submeshes.Length) == model.Materials.Length, "submeshes");
        foreach (Mesh mesh in meshes) {
            Check(mesh.Indices.Length == mesh.Submeshes.Sum(s => s.IndexCount), "indices");
            Check(mesh.Indices.Max() == mesh.Positions.Length - 1, "the highest index");
            for (int i = 0; i < mesh.Positions.Length; i++) {
                Near(positions[mesh.SourceVertices[i]], mesh.Positions[i], Rounding);
                Near(uvs[mesh.SourceVertices[i]].Y, mesh.Uvs[i].Y, Rounding);
                Influences.Weights4 w = mesh.Influences[i].Weights;
                Near(1, w.A + w.B + w.C + w.D, Rounding);
            }
        }
    }

    public static void ABlendShapeMovesWhatItsMorphMoves() {
        Mesh face = model.CreateMeshes().First(mesh => mesh.Shapes.Length > 0);
        BlendShape shape = face.Shapes[0];
        var player = new Player(model, null, NoPhysics);
        player.SetMorph(shape.Morph, Override.Replace, 1);
        player.Advance(0);
        var skin = new Skin(model);
        var moved = new Vec3[model.VertexCount];
        skin.Pose(player);
        skin.Run(moved, null);
        for (int i = 0; i < shape.Vertices.Length; i++) {
            Vec3 p = face.Positions[shape.Vertices[i]], by = shape.Offsets[i];
            Near(new Vec3(p.X + by.X, p.Y + by.Y, p.Z + by.Z),
                 moved[face.SourceVertices[shape.Vertices[i]]], Rounding);
        }
    }

    public static void CoverageDecidesThePlan() {
        int index = Array.FindIndex(model.Materials, material => material.Texture >= 0);
        var coverages = new Coverage[model.Materials.Length];
        coverages[index] = model.MeasureCoverage(index, 8, 4, Interop.Make(128, i => (byte)51));
        Near(0.2, coverages[index].Mean, Rounding);
        Check(!model.PlanMaterials(null)[index].Transparent, "opaque without coverage");
        string[] names = Interop.Make(coverages.Length, i => "eye");
        MaterialPlan plan = model.PlanMaterials(coverages, names)[index];
        Check(plan.Transparent && !plan.DepthWrite && plan.AlphaMode == AlphaMode.Blend, "blends");
        ShaderPlan urp = plan.For(UnityShader.UrpUnlit);
        Check(urp.Shader == "Universal Render Pipeline/Unlit", urp.Shader);
        Check(urp.Properties.Single(p => p.Name == "_BaseMap").Texture ==
              model.Materials[index].Texture, "the texture");
        Check(plan.For(UnityShader.BuiltInUnlit).Shader == "Unlit/Transparent", "the last shader");
        Near(0.1, plan.For(UnityShader.Liltoon).Properties.Single(p => p.Name == "_ShadowBorder")
                      .Value.X, Rounding);
        Check(MaterialPlan.PaintSharedToon(0).Distinct().Count() > 1, "a toon has a shadow");
    }

    public static void RowsFromTheFootAreTurnedOver() {
        int index = Array.FindIndex(model.Materials, material => material.Texture >= 0);
        byte[] down = Interop.Make(4 * 64 * 64, i => (byte)(i / 256));
        byte[] up = down.Reverse().ToArray();
        float mean = model.MeasureCoverage(index, 64, 64, down).Mean;
        Check(mean == model.MeasureCoverage(index, 64, 64, up, rowsFromFoot: true).Mean, "turned");
        Check(mean != model.MeasureCoverage(index, 64, 64, up).Mean, "the order matters");
    }

    public static void TheHumanoidIsMappedAndRetargets() {
        var humanoid = new Humanoid(model);
        Check(humanoid.Complete && humanoid.TPose.Length == model.Bones.Length, humanoid.Missing);
        Check(humanoid.Bones[(int)HumanoidBone.RightHand] == BoneNamed("右手首"), "the hand");
        Check(humanoid.Pelvis == BoneNamed("下半身"), "the pelvis");
        Vec3 shoulder = humanoid.Joints[(int)HumanoidBone.RightUpperArm].Position;
        Vec3 elbow = humanoid.Joints[(int)HumanoidBone.RightLowerArm].Position;
        Check(elbow.X > shoulder.X && shoulder.X > 0, "the right arm points along +X");
        Near(shoulder.Y, elbow.Y, Rounding);

        var player = new Player(model, dance, NoPhysics);
        var rotations = new Quat[Humanoid.BoneCount];
        player.Seek(75);
        Vec3 hips = humanoid.Retarget(player, rotations);
        Channel[] channels = Clip.Retargeted(dance, humanoid).Channels;
        Near(Vec3Of(channels[0], 2.5f), hips, Rounding);
        foreach (Channel channel in channels.Where(c => c.Kind == ChannelKind.Rotation)) {
            Near(QuatOf(channel, 2.5f), rotations[channel.Target], Rounding);
        }
        var unmapped = new Humanoid(model, "");
        Check(!unmapped.Complete && unmapped.TPose == null && unmapped.Missing != "", "no map");
    }

    static Vec3 Vec3Of(Channel channel, float seconds) {
        var v = new float[3];
        channel.Sample(seconds, v);
        return new Vec3(v[0], v[1], v[2]);
    }

    static Quat QuatOf(Channel channel, float seconds) {
        var v = new float[4];
        channel.Sample(seconds, v);
        return new Quat(v[0], v[1], v[2], v[3]);
    }

    public static void ClipsHoldThePlayersPose() {
        var player = new Player(model, dance);
        var local = new Transform[model.Bones.Length];
        player.Seek(75);
        player.GetLocal(local);
        Clip baked = Clip.Bake(dance, new ClipOptions { Fps = 60 });
        Near(60, baked.Fps, 0);
        Near(LastFrame / 30.0, baked.Duration, Rounding);
        var turns = baked.Channels.Where(c => c.Kind == ChannelKind.Rotation).ToList();
        Check(turns.Any(c => c.Target == BoneNamed("左髪2")), "the hair is baked");
        turns.ForEach(c => Near(local[c.Target].Rotation, QuatOf(c, 2.5f), Rounding));
        Channel centre = Clip.Sparse(dance).Channels.Single(
            c => c.Kind == ChannelKind.Position && c.Target == BoneNamed("センター"));
        Check(centre.Tangents.Length == centre.Values.Length, "tangents");
        Near(local[centre.Target].Position, Vec3Of(centre, 2.5f), Rounding);
    }

    public static void TheCameraIsInUnitysSpace() {
        Motion both = Motion.Merge(dance.Motion, Motion.LoadFile(Sample("camera.vmd")));
        Check(both.HasCamera && !dance.Motion.HasCamera, "the camera is merged in");
        string[] row = Command("sample", "--what camera --frames 45", "camera.vmd")[1];
        Vec3 mmd = VecAt(row, 2), target = new Vec3(-0.08f * mmd.X, 0.08f * mmd.Y, -0.08f * mmd.Z);
        Near(target, both.CameraAt(45).Root.Position, Rounding);
        Near(0.08 * Number(row[1]), both.CameraAt(45).EyeZ, Rounding);
        Near(target, Vec3Of(Clip.Scene(both).Channels[0], 1.5f), Rounding);
    }

    public static void LiveControlsMoveTheBones() {
        var player = new Player(model, dance, NoPhysics);
        int head = BoneNamed("頭"), ankle = BoneNamed("左足首");
        Vec3 rest = model.Bones[head].Position;
        Func<int, Transform> after = bone => { player.Advance(0); return World(player)[bone]; };
        player.FadeTo(null, 0, 0.5);
        player.Advance(1);
        Near(rest, after(head).Position, Rounding);

        var local = new Transform[model.Bones.Length];
        player.GetLocal(local);
        local[head].Position.Z += 0.5f;
        player.SetLocal(local);
        Near(rest.Z + 0.5, after(head).Position.Z, Rounding);
        player.SetLocal(null);
        player.SetRest(Array.ConvertAll(model.Bones, b => new Vec3(
            2 * b.Position.X, 2 * b.Position.Y, 2 * b.Position.Z)));
        Near(2 * rest.Y, after(head).Position.Y, Rounding);
        player.SetRest(null);

        var nod = new Quat(0.6f, 0, 0, 0.8f);
        player.SetBone(head, Override.Replace, new Transform(nod, new Vec3()));
        player.SetRoot(new Transform(Unturned, new Vec3(1, 0, 3)), teleport: true);
        Near(nod, after(head).Rotation, Rounding);
        Near(new Vec3(rest.X + 1, rest.Y, rest.Z + 3), after(head).Position, Rounding);

        var lift = new Transform(Unturned, new Vec3(0, 0.2f, 0));
        player.SetBone(BoneNamed("左足ＩＫ"), Override.Add, lift);
        Check(after(ankle).Position.Y > model.Bones[ankle].Position.Y + 0.1, "IK lifts the foot");
        player.SetIk(-1, IkSwitch.Off);
        Near(model.Bones[ankle].Position.Y, after(ankle).Position.Y, Rounding);
    }

    public static void LiveControlsMoveTheHair() {
        Func<Action<Player>, float> tipHeight = change => {
            var player = new Player(model, dance);
            change(player);
            player.Advance(2);
            return World(player)[BoneNamed("左髪先")].Position.Y;
        };
        float usual = tipHeight(player => {});
        Check(tipHeight(p => p.SetGravity(new Vec3(0, 30, 0))) > usual + 0.05, "gravity");
        Check(tipHeight(p => p.SetGround(true, usual + 0.1f)) > usual, "the ground");
        Check(tipHeight(p => p.SetStepRate(120)) != usual, "the step rate");
    }

    public static void AFrameMakesNoGarbage() {
        var player = new Player(model, dance);
        var skin = new Skin(model);
        var humanoid = new Humanoid(model);
        Transform[] bones = World(player), bodies = new Transform[model.BodyCount];
        Vec3[] positions = new Vec3[model.VertexCount], normals = new Vec3[model.VertexCount];
        var uvs = new Vec4[model.VertexCount];
        var weights = new float[model.Morphs.Length];
        var states = new MaterialState[model.Materials.Length];
        var rotations = new Quat[Humanoid.BoneCount];
        Action frame = () => {
            player.Seek(player.Frame + 0.25);
            player.SetRoot(new Transform(Unturned, new Vec3()));
            player.SetMorph(0, Override.Add, player.Visible ? 0.5f : 0);
            player.Advance(1.0 / 60);
            player.GetWorld(bones);
            player.GetLocal(bones);
            player.SetLocal(bones);
            player.GetBodies(bodies);
            player.GetMorphs(weights);
            player.GetMaterials(states);
            player.GetUvs(0, uvs);
            humanoid.Retarget(player, rotations);
            dance.Motion.CameraAt(1);
            skin.Pose(player);
            skin.Run(positions, normals);
        };
        frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 100; i++) frame();
        long made = GC.GetAllocatedBytesForCurrentThread() - before;
        Check(made == 0, $"{made} bytes of garbage");
        GC.KeepAlive(new List<int>());
        Check(GC.GetAllocatedBytesForCurrentThread() > before, "the counter sees one small object");
        Check(states.All(state => state.TextureMultiply.W == 1), "material states are filled");
        Check(bodies.All(body => body.Position.Y != 0), "bodies are filled");
    }
}
