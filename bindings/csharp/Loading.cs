// Models, motions, and the binding of one to the other.
using System;
using static Odori.Interop;
using static Odori.Native.Api;

namespace Odori {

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
            var m = data == null
                ? odori_model_load_file(call.Utf8(path), &given, call.Error)
                : odori_model_load(bytes, (UIntPtr)data.Length, &given, call.Error);
            Own(call, m, FreeModel);
            var space = new Native.SpaceOptions { Space = Unity };
            var skeleton = new Native.Model { BoneCount = m->BoneCount, Bones = m->Bones };
            var inUnity = odori_model_to_space(&skeleton, &space, call.Error); // copies no mesh
            call.Borrow(inUnity, FreeModel);
            Name = Text(m->Name);
            EnglishName = Text(m->EnglishName);
            Comment = Text(m->Comment);
            EnglishComment = Text(m->EnglishComment);
            VertexCount = m->VertexCount;
            BodyCount = m->BodyCount;
            Textures = Make(m->TextureCount, i => Text(m->Textures[i]));
            Bones = Make(m->BoneCount, i => new Bone {
                Name = Text(m->Bones[i].Name), EnglishName = Text(m->Bones[i].EnglishName),
                Parent = m->Bones[i].Parent, Position = inUnity->Bones[i].Position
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

}
