// A safe wrapper over Native.cs. Everything is in Unity's space: metres, the model facing +Z.
// docs/csharp.md is the manual, and include/odori/*.h says what each call and option means.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using static Odori.Interop;
using static Odori.Native.Api;

namespace Odori {

public sealed class OdoriException : Exception {
    public readonly Status Status;
    public OdoriException(Status status, string message) : base(message) { Status = status; }
}

public sealed class Warning {
    public WarningKind Kind;
    public int Count;
    public bool IsRepair;
    public string Id, Message, Advice;
}

public struct LoadOptions {
    public string Name; // what messages call the input
    public bool Strict;
}

public struct PlayerOptions {
    public bool NoPhysics, NoIk, Loop;
    public Start Start;
    public float WarmUpSeconds, StepRate;
    public int SimdLanes, SnapshotFrames;

    internal unsafe Native.PlayerOptions For(Call call) => new Native.PlayerOptions {
        Host = call.Host, Space = Unity, NoPhysics = Flag(NoPhysics), NoIk = Flag(NoIk),
        Loop = Flag(Loop), Start = Start, WarmUpSeconds = WarmUpSeconds, StepRate = StepRate,
        SimdLanes = SimdLanes, SnapshotFrames = SnapshotFrames
    };
}

public struct ClipOptions {
    public PlayerOptions Player;
    public float Fps, ReduceMillimetres;
    public double FirstFrame, LastFrame;
    public bool Loop;
    public Func<string, float, bool> Progress; // the stage and its fraction; false cancels
}

// Owns native memory. Dispose in any order, or leave it to the finalizer.
public abstract class Resource : IDisposable {
    internal Handle Handle;
    public IReadOnlyList<Warning> Warnings { get; private set; } // from creating it

    internal Resource() {}
    public void Dispose() => Handle.Dispose();

    internal unsafe void Own(Call call, void* made, Action<IntPtr> free, params Resource[] needs) {
        Handle = new Handle((IntPtr)made, free, GetType().Name);
        Array.ForEach(needs, Handle.Keep);
        call.Check(made != null);
        call.Hold(this, GetType().Name); // constructors go on to read it
        Warnings = call.Warnings;
    }
}

public sealed class Bone {
    public string Name, EnglishName;
    public int Parent;    // or -1; may come later in the list
    public Vec3 Position; // at rest, in model space
}

public sealed class Morph {
    public string Name, EnglishName;
    public int Panel;
    public MorphType Type;
}

public sealed class Material {
    public string Name, EnglishName;
    public int Texture; // or -1
}

public sealed unsafe class Model : Resource {
    public readonly string Name, EnglishName, Comment, EnglishComment;
    public readonly int VertexCount, BodyCount;
    public readonly string[] Textures;
    public readonly Bone[] Bones;
    public readonly Morph[] Morphs;
    public readonly Material[] Materials;

    public static Model Load(byte[] data, LoadOptions options = default(LoadOptions)) =>
        new Model(NotNull(data, nameof(data)), null, options);
    public static Model LoadFile(string path, LoadOptions options = default(LoadOptions)) =>
        new Model(null, NotNull(path, nameof(path)), options);

    Model(byte[] data, string path, LoadOptions options) {
        using (var call = new Call(options.Strict))
        fixed (byte* bytes = data) {
            var given = new Native.LoadOptions { Host = call.Host, Name = call.Utf8(options.Name) };
            var loaded = data == null
                ? odori_model_load_file(call.Utf8(path), &given, call.Error)
                : odori_model_load(bytes, (UIntPtr)data.Length, &given, call.Error);
            Own(call, loaded, FreeModel);
            var space = new Native.SpaceOptions { Space = Unity };
            var m = odori_model_to_space(loaded, &space, call.Error);
            call.Borrow(m, FreeModel);
            Name = Text(m->Name);
            EnglishName = Text(m->EnglishName);
            Comment = Text(m->Comment);
            EnglishComment = Text(m->EnglishComment);
            VertexCount = m->VertexCount;
            BodyCount = m->BodyCount;
            Textures = Make(m->TextureCount, i => Text(m->Textures[i]));
            Bones = Make(m->BoneCount, i => new Bone {
                Name = Text(m->Bones[i].Name), EnglishName = Text(m->Bones[i].EnglishName),
                Parent = m->Bones[i].Parent, Position = m->Bones[i].Position
            });
            Morphs = Make(m->MorphCount, i => new Morph {
                Name = Text(m->Morphs[i].Name), EnglishName = Text(m->Morphs[i].EnglishName),
                Panel = m->Morphs[i].Panel, Type = m->Morphs[i].Type
            });
            Materials = Make(m->MaterialCount, i => new Material {
                Name = Text(m->Materials[i].Name), EnglishName = Text(m->Materials[i].EnglishName),
                Texture = m->Materials[i].Texture
            });
        }
    }

    static void FreeModel(IntPtr model) => odori_model_free((Native.Model*)model);

    public Mesh[] CreateMeshes() {
        using (var call = new Call()) {
            var options = new Native.SpaceOptions { Host = call.Host, Space = Unity };
            var meshes = odori_meshes_create(call.Use(this), &options, call.Error);
            call.Borrow(meshes, p => odori_meshes_free((Native.Meshes*)p));
            return Make(meshes->Count, i => new Mesh(meshes->Items + i));
        }
    }

    // Four bytes a pixel, rows from the top; or from the foot, as Unity's textures have them.
    public Coverage MeasureCoverage(int material, int width, int height, byte[] rgba,
                                    bool rowsFromFoot = false) {
        if (NotNull(rgba, nameof(rgba)).Length % 4 != 0 || width < 1 || height < 1 ||
            rgba.Length / 4 != (long)width * height) {
            throw new ArgumentException($"{rgba.Length} bytes are not {width} by {height} pixels");
        }
        byte[] rows = rowsFromFoot ? new byte[rgba.Length] : rgba;
        for (int y = 0; rowsFromFoot && y < height; y++) {
            Buffer.BlockCopy(rgba, 4 * width * y, rows, 4 * width * (height - 1 - y), 4 * width);
        }
        using (var call = new Call())
        fixed (byte* first = rows) {
            var pixels = new Native.Pixels { Width = width, Height = height, Rgba = first };
            Coverage coverage;
            call.Check(odori_measure_coverage(call.Use(this), material, pixels, &coverage,
                                              call.Host, call.Error) != 0);
            return coverage;
        }
    }

    // `coverages` and `englishNames` have one item for each material, or are null.
    public MaterialPlan[] PlanMaterials(Coverage[] coverages, string[] englishNames = null,
                                        float transparentBelow = 0, float depthWriteFrom = 0) {
        CheckOptional(coverages, Materials.Length, nameof(coverages));
        CheckOptional(englishNames, Materials.Length, nameof(englishNames));
        using (var call = new Call())
        fixed (Coverage* first = coverages)
        fixed (IntPtr* names = englishNames == null ? null : Array.ConvertAll(
                   englishNames, name => (IntPtr)call.Utf8(name ?? ""))) {
            var options = new Native.PlanOptions {
                Host = call.Host, TransparentBelow = transparentBelow,
                DepthWriteFrom = depthWriteFrom, Names = (byte**)names
            };
            var plans = odori_plan_materials(call.Use(this), first, &options, call.Error);
            call.Borrow(plans, p => odori_material_plans_free((Native.MaterialPlans*)p));
            return Make(plans->Count, i => new MaterialPlan(plans->Items + i));
        }
    }
}

public sealed unsafe class Motion : Resource {
    public readonly string ModelName;
    public readonly uint LastFrame;
    public readonly bool HasCamera;

    public static Motion Load(byte[] data, LoadOptions options = default(LoadOptions)) =>
        Load(NotNull(data, nameof(data)), null, options);
    public static Motion LoadFile(string path, LoadOptions options = default(LoadOptions)) =>
        Load(null, NotNull(path, nameof(path)), options);

    static Motion Load(byte[] data, string path, LoadOptions options) {
        using (var call = new Call(options.Strict))
        fixed (byte* bytes = data) {
            var given = new Native.LoadOptions { Host = call.Host, Name = call.Utf8(options.Name) };
            return new Motion(call, data == null
                ? odori_motion_load_file(call.Utf8(path), &given, call.Error)
                : odori_motion_load(bytes, (UIntPtr)data.Length, &given, call.Error));
        }
    }

    // For each track the last motion that has it wins.
    public static Motion Merge(params Motion[] motions) {
        using (var call = new Call())
        fixed (IntPtr* list = Array.ConvertAll(motions, motion => (IntPtr)call.Use(motion))) {
            return new Motion(call, odori_motion_merge((Native.Motion**)list, motions.Length,
                                                       call.Host, call.Error));
        }
    }

    Motion(Call call, Native.Motion* motion) {
        Own(call, motion, p => odori_motion_free((Native.Motion*)p));
        ModelName = Text(motion->ModelName);
        LastFrame = motion->LastFrame;
        HasCamera = motion->CameraKeyCount > 0;
    }

    public CameraRig CameraAt(double frame) {
        using (var it = new Lease(Handle)) {
            return odori_camera_to_rig(odori_motion_camera(it.Motion, frame), Unity);
        }
    }
}

public sealed unsafe class Binding : Resource {
    public readonly Model Model;
    public readonly Motion Motion;

    public Binding(Model model, Motion motion) {
        Model = model;
        Motion = motion;
        using (var call = new Call()) {
            var options = new Native.LoadOptions { Host = call.Host };
            Own(call, odori_bind(call.Use(model), call.Use(motion), &options, call.Error),
                p => odori_binding_free((Native.Binding*)p), model, motion);
        }
    }
}

public sealed class BlendShape {
    public int Morph;
    public int[] Vertices; // of the mesh
    public Vec3[] Offsets;
}

public sealed unsafe class Mesh {
    public readonly int MainMaterial;
    public readonly int[] SourceVertices, Indices;
    public readonly Vec3[] Positions, Normals;
    public readonly Vec2[] Uvs;
    public readonly Influences[] Influences;
    public readonly Submesh[] Submeshes;
    public readonly BlendShape[] Shapes;

    internal Mesh(Native.Mesh* mesh) {
        int count = mesh->VertexCount;
        MainMaterial = mesh->MainMaterial;
        SourceVertices = Copy<int>(mesh->SourceVertices, count);
        Indices = Copy<int>(mesh->Indices, mesh->IndexCount);
        Positions = Copy<Vec3>(mesh->Positions, count);
        Normals = Copy<Vec3>(mesh->Normals, count);
        Uvs = Copy<Vec2>(mesh->Uvs, count);
        Influences = Copy<Influences>(mesh->Influences, count);
        Submeshes = Copy<Submesh>(mesh->Submeshes, mesh->SubmeshCount);
        Shapes = Make(mesh->ShapeCount, i => new BlendShape {
            Morph = mesh->Shapes[i].Morph,
            Vertices = Copy<int>(mesh->Shapes[i].Vertices, mesh->Shapes[i].Count),
            Offsets = Copy<Vec3>(mesh->Shapes[i].Offsets, mesh->Shapes[i].Count)
        });
    }
}

public sealed class Property {
    public string Name;
    public PropertyType Type;
    public int Texture;
    public Vec4 Value;
}

public sealed class ShaderPlan {
    public string Shader; // for Shader.Find()
    public Property[] Properties;
}

public sealed unsafe class MaterialPlan {
    public readonly Vec4 Color, EdgeColor;
    public readonly int Texture, Sphere, Toon, Queue;
    public readonly SphereMode SphereMode;
    public readonly bool SharedToon, Edge, DoubleSided, Transparent, DepthWrite;
    public readonly float EdgeSize, Coverage;
    public readonly AlphaMode AlphaMode, TextureAlphaMode;
    readonly ShaderPlan[] shaders;

    internal MaterialPlan(Native.MaterialPlan* p) {
        Color = p->Color; EdgeColor = p->EdgeColor; EdgeSize = p->EdgeSize; Edge = p->Edge != 0;
        Texture = p->Texture; Sphere = p->Sphere; SphereMode = p->SphereMode;
        Toon = p->Toon; SharedToon = p->SharedToon != 0; DoubleSided = p->DoubleSided != 0;
        Transparent = p->Transparent != 0; DepthWrite = p->DepthWrite != 0; Queue = p->Queue;
        Coverage = p->Coverage; AlphaMode = p->AlphaMode; TextureAlphaMode = p->TextureAlphaMode;
        shaders = Make((int)UnityShader.Count, i => Read((Native.ShaderPlan*)&p->Shaders + i));
    }

    static ShaderPlan Read(Native.ShaderPlan* plan) => new ShaderPlan {
        Shader = Text(plan->Shader),
        Properties = Make(plan->PropertyCount, i => new Property {
            Name = Text(plan->Properties[i].Name), Type = plan->Properties[i].Type,
            Texture = plan->Properties[i].Texture, Value = plan->Properties[i].Value
        })
    };

    public ShaderPlan For(UnityShader shader) => shaders[(int)shader];

    // One of MMD's ten toon ramps: 32 by 32 RGBA pixels, rows from the top.
    public static byte[] PaintSharedToon(int index) {
        Require(index >= 0 && index < SharedToonCount, "shared toons run from 0 to 9");
        var rgba = new byte[4 * SharedToonSize * SharedToonSize];
        fixed (byte* first = rgba) odori_shared_toon(index, first);
        return rgba;
    }
}

public sealed unsafe class Humanoid : Resource {
    public const int BoneCount = (int)HumanoidBone.BoneCount;
    public readonly Model Model;
    public readonly bool Complete;
    public readonly string Missing;
    public readonly int[] Bones; // the model's bone for each HumanoidBone, or -1
    public readonly HumanoidJoint[] Joints;
    public readonly int Pelvis;
    public readonly float SoleHeight;
    public readonly Transform[] TPose; // each model bone relative to its parent; null if incomplete

    // `map` replaces the built-in table of bone names.
    public Humanoid(Model model, string map = null) {
        Model = model;
        using (var call = new Call()) {
            var options = new Native.HumanoidOptions { Host = call.Host, Space = Unity };
            options.Map.Data = call.Utf8(map);
            options.Map.Size = (UIntPtr)Encoding.UTF8.GetByteCount(map ?? "");
            var made = odori_humanoid_create(call.Use(model), &options, call.Error);
            Own(call, made, p => odori_humanoid_free((Native.Humanoid*)p), model);
            Complete = made->Complete != 0;
            Missing = Text(made->Missing);
            Bones = Copy<int>(made->Bones, BoneCount);
            Joints = Copy<HumanoidJoint>(&made->Joints, BoneCount);
            Pelvis = made->Pelvis;
            SoleHeight = made->SoleHeight;
            TPose = Complete ? Copy<Transform>(made->TPose, model.Bones.Length) : null;
        }
    }

    // Fills a rotation for each HumanoidBone, and returns the position of the hips.
    public Vec3 Retarget(Player player, Quat[] rotations) {
        CheckSameModel(Model, NotNull(player, nameof(player)).Model);
        using (var it = new Lease(Handle))
        using (var posed = new Lease(player.Handle)) {
            Native.HumanoidPose pose;
            odori_humanoid_retarget(it.Humanoid, odori_player_world(posed.Player), &pose);
            Fill(rotations, &pose.Rotations, BoneCount, nameof(rotations));
            return pose.HipsPosition;
        }
    }
}

public sealed unsafe class Channel {
    public readonly ChannelKind Kind;
    public readonly int Target, Width;
    public readonly Interpolation Interpolation;
    public readonly float[] Times, Values; // `Width` values for each time
    public readonly Tangents[] Tangents;   // one for each value if Bézier, else null

    internal Channel(Native.Channel* channel) {
        Kind = channel->Kind;
        Target = channel->Target;
        Width = channel->Width;
        Interpolation = channel->Interpolation;
        Times = Copy<float>(channel->Times, channel->KeyCount);
        Values = Copy<float>(channel->Values, Width * Times.Length);
        Tangents = channel->Tangents == null ? null
                                             : Copy<Tangents>(channel->Tangents, Values.Length);
    }

    public void Sample(float seconds, float[] values) {
        CheckLength(values, Width, nameof(values));
        fixed (float* times = Times, keys = Values, result = values)
        fixed (Tangents* tangents = Tangents) {
            var channel = new Native.Channel {
                Kind = Kind, Interpolation = Interpolation, Width = Width, KeyCount = Times.Length,
                Times = times, Values = keys, Tangents = tangents
            };
            odori_channel_sample(&channel, seconds, result);
        }
    }
}

public sealed unsafe class Clip {
    public readonly float Fps, Duration;
    public readonly Channel[] Channels;
    public readonly IReadOnlyList<Warning> Warnings;

    delegate Native.Clip* Maker(Call call, Native.ClipOptions* options);

    public static Clip Bake(Binding binding, ClipOptions options = default(ClipOptions)) =>
        new Clip(options, (call, given) => odori_clip_bake(call.Use(binding), given, call.Error));
    public static Clip Sparse(Binding binding) => new Clip(new ClipOptions(), (call, given) =>
        odori_clip_sparse(call.Use(binding), given, call.Error));
    public static Clip Scene(Motion motion, ClipOptions options = default(ClipOptions)) =>
        new Clip(options, (call, given) => odori_clip_scene(call.Use(motion), given, call.Error));

    public static Clip Retargeted(Binding binding, Humanoid humanoid,
                                  ClipOptions options = default(ClipOptions)) {
        CheckSameModel(NotNull(binding, nameof(binding)).Model,
                       NotNull(humanoid, nameof(humanoid)).Model);
        return new Clip(options, (call, given) =>
            odori_clip_humanoid(call.Use(binding), call.Use(humanoid), given, call.Error));
    }

    Clip(ClipOptions options, Maker make) {
        using (var call = new Call(progress: options.Progress)) {
            var given = new Native.ClipOptions {
                Player = options.Player.For(call), Fps = options.Fps, Loop = Flag(options.Loop),
                FirstFrame = options.FirstFrame, LastFrame = options.LastFrame,
                ReduceMillimetres = options.ReduceMillimetres
            };
            var clip = make(call, &given);
            call.Borrow(clip, p => odori_clip_free((Native.Clip*)p));
            Fps = clip->Fps;
            Duration = clip->Duration;
            Channels = Make(clip->ChannelCount, i => new Channel(clip->Channels + i));
            Warnings = call.Warnings;
        }
    }
}

// Belongs to one thread at a time. Arrays must have exactly one item for each of the model's.
public sealed unsafe class Player : Resource {
    public readonly Model Model;
    readonly Native.Model* records; // alive for as long as the handle is

    // A null binding leaves the model at rest.
    public Player(Model model, Binding binding, PlayerOptions options = default(PlayerOptions)) {
        Model = NotNull(model, nameof(model));
        CheckSameModel(model, binding?.Model ?? model);
        using (var call = new Call()) {
            var given = options.For(call);
            records = call.Use(model);
            var bound = binding == null ? null : call.Use(binding);
            Own(call, odori_player_create(records, bound, &given, call.Error),
                p => odori_player_free((Native.Player*)p), model, binding);
        }
    }

    Lease Use() => new Lease(Handle);

    static void Took(byte accepted) =>
        Require(accepted != 0, "an index or a value is out of range, or is not finite");

    public double Frame { get { using (var it = Use()) return odori_player_frame(it.Player); } }
    public bool Visible {
        get { using (var it = Use()) return odori_player_visible(it.Player) != 0; }
    }

    public void Advance(double seconds) {
        using (var it = Use()) odori_player_advance(it.Player, seconds);
    }

    public void Seek(double frame) {
        Native.Error error;
        using (var it = Use()) {
            if (odori_player_seek(it.Player, frame, &error) == 0) throw Failure(&error);
        }
    }

    public void GetWorld(Transform[] bones) {
        using (var it = Use())
            Fill(bones, odori_player_world(it.Player), Model.Bones.Length, nameof(bones));
    }

    public void GetLocal(Transform[] bones) {
        using (var it = Use())
            Fill(bones, odori_player_local(it.Player), Model.Bones.Length, nameof(bones));
    }

    public void GetBodies(Transform[] bodies) {
        using (var it = Use())
            Fill(bodies, odori_player_bodies(it.Player), Model.BodyCount, nameof(bodies));
    }

    public void GetMorphs(float[] weights) {
        using (var it = Use())
            Fill(weights, odori_player_morphs(it.Player), Model.Morphs.Length, nameof(weights));
    }

    public void GetMaterials(MaterialState[] states) {
        CheckLength(states, Model.Materials.Length, nameof(states));
        using (var it = Use())
        fixed (MaterialState* first = states)
            odori_morph_materials(records, odori_player_morphs(it.Player), first);
    }

    // Set 0 is the usual one, with its origin at the foot as in a Mesh; 1 to 4 are the extra UVs.
    public void GetUvs(int set, Vec4[] uvs) {
        CheckLength(uvs, Model.VertexCount, nameof(uvs));
        Require(set >= 0 && set <= 4, "UV sets run from 0 to 4");
        using (var it = Use())
        fixed (Vec4* first = uvs)
            odori_morph_uvs(records, odori_player_morphs(it.Player), set, first);
        for (int i = 0; set == 0 && i < uvs.Length; i++) uvs[i].Y = 1 - uvs[i].Y;
    }

    public void SetBone(int bone, Override mode, Transform motion) {
        using (var it = Use()) Took(odori_player_set_bone(it.Player, bone, mode, motion));
    }

    public void SetMorph(int morph, Override mode, float weight) {
        using (var it = Use()) Took(odori_player_set_morph(it.Player, morph, mode, weight));
    }

    // Bone -1 means every chain.
    public void SetIk(int bone, IkSwitch value) {
        using (var it = Use()) Took(odori_player_set_ik(it.Player, bone, value));
    }

    // Null means the rest pose. The player keeps each binding for as long as it lives itself.
    public void FadeTo(Binding binding, double frame, double seconds) {
        CheckSameModel(Model, binding?.Model ?? Model);
        using (var it = Use())
        using (var next = binding == null ? new Lease() : new Lease(binding.Handle)) {
            Handle.Keep(binding);
            Took(odori_player_fade_to(it.Player, next.Binding, frame, seconds));
        }
    }

    // Null goes back to the keys.
    public void SetLocal(Transform[] bones) {
        CheckOptional(bones, Model.Bones.Length, nameof(bones));
        using (var it = Use())
        fixed (Transform* first = bones) Took(odori_player_set_local(it.Player, first));
    }

    // Null restores the model's own.
    public void SetRest(Vec3[] positions) {
        CheckOptional(positions, Model.Bones.Length, nameof(positions));
        using (var it = Use())
        fixed (Vec3* first = positions) Took(odori_player_set_rest(it.Player, first));
    }

    public void SetRoot(Transform root, bool teleport = false) {
        using (var it = Use()) Took(odori_player_set_root(it.Player, root, Flag(teleport)));
    }

    public void SetGravity(Vec3 gravity) {
        using (var it = Use()) Took(odori_player_set_gravity(it.Player, gravity));
    }

    public void SetGround(bool on, float height) {
        using (var it = Use()) Took(odori_player_set_ground(it.Player, Flag(on), height));
    }

    public void SetStepRate(float stepsPerSecond) {
        using (var it = Use()) Took(odori_player_set_step_rate(it.Player, stepsPerSecond));
    }
}

public sealed unsafe class Skin : Resource {
    public readonly Model Model;

    public Skin(Model model) {
        Model = model;
        using (var call = new Call()) {
            var options = new Native.SkinOptions { Host = call.Host, Space = Unity };
            Own(call, odori_skin_create(call.Use(model), &options, call.Error),
                p => odori_skin_free((Native.Skin*)p), model);
        }
    }

    public void Pose(Player player) {
        CheckSameModel(Model, NotNull(player, nameof(player)).Model);
        using (var it = new Lease(Handle))
        using (var posed = new Lease(player.Handle)) odori_skin_pose(it.Skin, posed.Player);
    }

    // T is any struct of three floats, such as Unity's Vector3. Either array may be null.
    public void Run<T>(T[] positions, T[] normals) where T : struct =>
        Run(positions, normals, 0, Model.VertexCount);

    // Threads may run different ranges of the same arrays at once.
    public void Run<T>(T[] positions, T[] normals, int first, int count) where T : struct {
        Require(Layout<T>.IsThreeFloats, "vertices must be structs of three floats");
        Require(first >= 0 && count >= 0 && count <= Model.VertexCount - first,
                "the range is not within the model's vertices");
        CheckOptional(positions, Model.VertexCount, nameof(positions));
        CheckOptional(normals, Model.VertexCount, nameof(normals));
        using (var it = new Lease(Handle))
        using (Pin p = new Pin(positions), n = new Pin(normals)) {
            var output = new Native.SkinOutput {
                Positions = (float*)p.Address, Normals = (float*)n.Address
            };
            odori_skin_run(it.Skin, first, count, &output);
        }
    }
}

// ---- Plumbing ----

// A native object. It counts as a user of those it points into, so they are freed after it.
sealed class Handle : SafeHandle {
    readonly Action<IntPtr> free;
    readonly string name;
    readonly List<Handle> kept = new List<Handle>();
    volatile bool disposed; // IsClosed stays false while another handle keeps this one

    public Handle(IntPtr pointer, Action<IntPtr> free, string name) : base(IntPtr.Zero, true) {
        this.free = free;
        this.name = name;
        SetHandle(pointer);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    public IntPtr Acquire() {
        if (disposed) throw new ObjectDisposedException(name);
        bool added = false;
        DangerousAddRef(ref added);
        return handle;
    }

    public void Keep(Resource other) {
        if (other == null || IsInvalid || kept.Contains(other.Handle)) return;
        bool added = false;
        other.Handle.DangerousAddRef(ref added);
        kept.Add(other.Handle);
    }

    protected override void Dispose(bool disposing) {
        if (disposed) return;
        disposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle() {
        free(handle);
        foreach (Handle other in kept) other.DangerousRelease();
        return true;
    }
}

// Keeps a native object from being freed, by any thread, while it is in use.
unsafe struct Lease : IDisposable {
    readonly Handle handle;
    readonly IntPtr pointer;

    public Lease(Handle handle) { this.handle = handle; pointer = handle.Acquire(); }
    public void Dispose() => handle?.DangerousRelease();

    public Native.Model* Model => (Native.Model*)pointer;
    public Native.Motion* Motion => (Native.Motion*)pointer;
    public Native.Binding* Binding => (Native.Binding*)pointer;
    public Native.Humanoid* Humanoid => (Native.Humanoid*)pointer;
    public Native.Player* Player => (Native.Player*)pointer;
    public Native.Skin* Skin => (Native.Skin*)pointer;
}

struct Pin : IDisposable {
    GCHandle pinned;

    public Pin(Array array) {
        pinned = array == null ? new GCHandle() : GCHandle.Alloc(array, GCHandleType.Pinned);
    }

    public IntPtr Address => pinned.IsAllocated ? pinned.AddrOfPinnedObject() : IntPtr.Zero;
    public void Dispose() { if (pinned.IsAllocated) pinned.Free(); }
}

static class Layout<T> where T : struct {
    static readonly FieldInfo[] Fields =
        typeof(T).GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
    public static readonly bool IsThreeFloats =
        Fields.Length == 3 && Array.TrueForAll(Fields, field => field.FieldType == typeof(float)) &&
        Marshal.SizeOf(typeof(T)) == 3 * sizeof(float);
}

// One call that can fail: its host, error and warnings, and all that must last until it ends.
sealed unsafe class Call : IDisposable {
    // Static, because native code holds no reference that the collector can see.
    static readonly Native.Warn WarnHook = OnWarning;
    static readonly Native.Progress ProgressHook = OnProgress;

    public readonly List<Warning> Warnings = new List<Warning>();
    public readonly Native.Host* Host;
    public readonly Native.Error* Error;
    readonly Stack<IDisposable> held = new Stack<IDisposable>();
    readonly Func<string, float, bool> progress;
    ExceptionDispatchInfo thrown; // by `progress`; it must not unwind native frames

    public Call(bool strict = false, Func<string, float, bool> progress = null) {
        string found = Text(odori_version());
        if (found != Native.Api.Version) {
            throw new OdoriException(Status.Mismatch,
                $"these bindings are for odori {Native.Api.Version}, but the library is {found}");
        }
        this.progress = progress;
        Error = (Native.Error*)Hold(new byte[sizeof(Native.Error)]);
        Host = (Native.Host*)Hold(new byte[sizeof(Native.Host)]);
        Host->Warn = Marshal.GetFunctionPointerForDelegate(WarnHook);
        if (progress != null) Host->Progress = Marshal.GetFunctionPointerForDelegate(ProgressHook);
        Host->Strict = Flag(strict);
        Host->User = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(this));
    }

    public void Dispose() {
        GCHandle.FromIntPtr((IntPtr)Host->User).Free();
        while (held.Count > 0) held.Pop().Dispose();
    }

    static Call Of(void* user) => (Call)GCHandle.FromIntPtr((IntPtr)user).Target;

    [MonoPInvokeCallback(typeof(Native.Warn))]
    static void OnWarning(void* user, Native.Warning* w) => Of(user).Warnings.Add(new Warning {
        Kind = w->Kind, Count = w->Count, IsRepair = w->IsRepair != 0, Id = Text(w->Id),
        Message = Text(w->Message), Advice = Text(w->Advice)
    });

    [MonoPInvokeCallback(typeof(Native.Progress))]
    static byte OnProgress(void* user, byte* stage, float fraction) {
        try {
            return Flag(Of(user).progress(Text(stage), fraction));
        } catch (Exception exception) {
            Of(user).thrown = ExceptionDispatchInfo.Capture(exception);
            return 0;
        }
    }

    byte* Hold(byte[] bytes) {
        var pin = new Pin(bytes);
        held.Push(pin);
        return (byte*)pin.Address;
    }

    public byte* Utf8(string text) {
        if (text == null) return null;
        Require(text.IndexOf('\0') < 0, "a path or name cannot hold a NUL");
        return Hold(Encoding.UTF8.GetBytes(text + "\0"));
    }

    public Lease Hold(Resource resource, string name) {
        var lease = new Lease(NotNull(resource, name).Handle);
        held.Push(lease);
        return lease;
    }

    public Native.Model* Use(Model model) => Hold(model, nameof(model)).Model;
    public Native.Motion* Use(Motion motion) => Hold(motion, nameof(motion)).Motion;
    public Native.Binding* Use(Binding binding) => Hold(binding, nameof(binding)).Binding;
    public Native.Humanoid* Use(Humanoid humanoid) => Hold(humanoid, nameof(humanoid)).Humanoid;

    // For a result that is only copied from: it is freed when the call ends.
    public void Borrow(void* made, Action<IntPtr> free) {
        held.Push(new Handle((IntPtr)made, free, null));
        Check(made != null);
    }

    public void Check(bool succeeded) {
        thrown?.Throw();
        if (!succeeded) throw Failure(Error);
    }
}

static unsafe class Interop {
    public const Native.Space Unity = Native.Space.Unity;

    public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

    public static OdoriException Failure(Native.Error* error) =>
        new OdoriException(error->Status, Text(error->Message));

    public static string Text(byte* utf8) {
        int length = 0;
        while (utf8 != null && utf8[length] != 0) length++;
        return length == 0 ? "" : Encoding.UTF8.GetString(utf8, length);
    }

    public static void Require(bool condition, string message) {
        if (!condition) throw new ArgumentException(message);
    }

    public static T NotNull<T>(T value, string name) where T : class {
        if (value == null) throw new ArgumentNullException(name);
        return value;
    }

    public static void CheckSameModel(Model one, Model other) =>
        Require(one == other, "the objects belong to different models");

    public static void CheckLength(Array array, int length, string name) =>
        CheckOptional(NotNull(array, name), length, name);

    public static void CheckOptional(Array array, int length, string name) {
        if (array != null && array.Length != length) {
            throw new ArgumentException($"needs {length} items, but has {array.Length}", name);
        }
    }

    public static T[] Make<T>(int count, Func<int, T> item) {
        var items = new T[count];
        for (int i = 0; i < count; i++) items[i] = item(i);
        return items;
    }

    public static T[] Copy<T>(void* source, int count) where T : struct {
        var items = new T[count];
        Fill(items, source, count, nameof(items));
        return items;
    }

    // Only for the blittable structs of Native.cs, and numbers.
    public static void Fill<T>(T[] items, void* source, int count, string name) where T : struct {
        CheckLength(items, count, name);
        long size = (long)count * Size<T>.Bytes;
        using (var pin = new Pin(items)) Buffer.MemoryCopy(source, (void*)pin.Address, size, size);
    }

    static class Size<T> { public static readonly int Bytes = Marshal.SizeOf(typeof(T)); }
}

}
