// What an engine imports from a model: meshes, materials and the humanoid map.
using System;
using System.Text;
using static Odori.Interop;
using static Odori.Native.Api;

namespace Odori {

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

}
