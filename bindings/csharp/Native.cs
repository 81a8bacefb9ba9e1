// The core library's records and calls, as include/odori/*.h declares and explains them.
//
// Every struct is blittable and a C bool is a byte. A type `FooBar` is C's `odori_foo_bar` and a
// field `FooBar` is `foo_bar`, unless [C] says otherwise. A nested struct stands for a C array.
using System;
using System.Runtime.InteropServices;

namespace Odori {

// The name in C: of a field or an enum's member, or the prefix of all an enum's members.
[AttributeUsage(AttributeTargets.Enum | AttributeTargets.Field)]
sealed class CAttribute : Attribute {
    public readonly string Name;
    public CAttribute(string name) { Name = name; }
}

// IL2CPP knows this attribute by its name alone.
[AttributeUsage(AttributeTargets.Method)]
sealed class MonoPInvokeCallbackAttribute : Attribute {
    public MonoPInvokeCallbackAttribute(Type signature) {}
}

[C("ODORI_ERROR_")]
public enum Status {
    [C("ODORI_OK")] Ok,
    Argument, Memory, Io, Format, Unsupported, Limit, Mismatch, Strict, Cancelled
}

[C("ODORI_WARNING_")]
public enum WarningKind {
    NotFinite, BadIndex, BadValue, BadText, RepeatedBone, WeightSum, Cycle, CutShort, Junk,
    MissingTexture, OutsideTexture, BadTexture, UnmatchedTrack, IkOverridesKeys, NotExported,
    KindCount
}

[C("ODORI_MORPH_")]
public enum MorphType {
    Group, Vertex, Bone, Uv, ExtraUv1, ExtraUv2, ExtraUv3, ExtraUv4, Material, Flip, Impulse
}

[C("ODORI_CHANNEL_")]
public enum ChannelKind {
    Position, Rotation, Angles, IkOn, Weight, Color, UvOffset, Visible, CameraPosition,
    CameraRotation, CameraZ, CameraFov, CameraOrthographic, LightDirection, LightColor, KindCount
}

// The names are those of Unity's HumanBodyBones; the values are not.
[C("ODORI_HUMANOID_")]
public enum HumanoidBone {
    Hips, Spine, Chest, UpperChest, Neck, Head, Jaw,
    LeftEye, LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes,
    LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand,
    LeftThumbProximal, LeftThumbIntermediate, LeftThumbDistal,
    LeftIndexProximal, LeftIndexIntermediate, LeftIndexDistal,
    LeftMiddleProximal, LeftMiddleIntermediate, LeftMiddleDistal,
    LeftRingProximal, LeftRingIntermediate, LeftRingDistal,
    LeftLittleProximal, LeftLittleIntermediate, LeftLittleDistal,
    RightEye, RightUpperLeg, RightLowerLeg, RightFoot, RightToes,
    RightShoulder, RightUpperArm, RightLowerArm, RightHand,
    RightThumbProximal, RightThumbIntermediate, RightThumbDistal,
    RightIndexProximal, RightIndexIntermediate, RightIndexDistal,
    RightMiddleProximal, RightMiddleIntermediate, RightMiddleDistal,
    RightRingProximal, RightRingIntermediate, RightRingDistal,
    RightLittleProximal, RightLittleIntermediate, RightLittleDistal,
    BoneCount
}

[C("ODORI_SPHERE_")] public enum SphereMode { Off, Multiply, Add, SubTexture }
[C("ODORI_ALPHA_")] public enum AlphaMode { Opaque, Mask, Blend }
[C("ODORI_SHADER_")] public enum UnityShader { Liltoon, UrpUnlit, BuiltInUnlit, Count }
[C("ODORI_PROPERTY_")] public enum PropertyType { Float, Color, Texture, Keyword }
[C("ODORI_INTERPOLATE_")] public enum Interpolation { Linear, Step, Bezier }
[C("ODORI_START_")] public enum Start { Warm, Reset, Cold }
[C("ODORI_OVERRIDE_")] public enum Override { None, Replace, Add }
[C("ODORI_IK_")] public enum IkSwitch { AsKeyed, On, Off }

public struct Vec2 { public float X, Y; }

public struct Vec3 {
    public float X, Y, Z;
    public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
}

public struct Vec4 { public float X, Y, Z, W; }

public struct Quat {
    public float X, Y, Z, W;
    public Quat(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
}

public struct Transform {
    public Quat Rotation;
    public Vec3 Position;
    public Transform(Quat rotation, Vec3 position) { Rotation = rotation; Position = position; }
}

public struct Colors {
    public Vec4 Diffuse;
    public Vec3 Specular;
    public float SpecularPower;
    public Vec3 Ambient;
    public Vec4 EdgeColor;
    public float EdgeSize;
}

public struct MaterialState {
    public Colors Colors;
    public Vec4 TextureMultiply, SphereMultiply, ToonMultiply, TextureAdd, SphereAdd, ToonAdd;
}

public struct Coverage {
    public int TexelCount, ClearCount, OpaqueCount, FaintCount, SoftCount;
    public float Mean;
}

public struct Submesh { public int Material, FirstVertex, VertexCount, FirstIndex, IndexCount; }
public struct Tangents { public float InSlope, InWeight, OutSlope, OutWeight; }

public struct Influences {
    public Bones4 Bones;
    public Weights4 Weights;
    public struct Bones4 { public ushort A, B, C, D; }
    public struct Weights4 { public float A, B, C, D; }
}

public struct HumanoidJoint {
    public int Parent, Source;
    public Quat TTurn;
    public Vec3 Position;
}

public struct CameraRig {
    public Transform Root;
    public float EyeZ, Fov;
    public byte Orthographic;
}

}

namespace Odori.Native {

[C("ODORI_SPACE_")] public enum Space { Mmd, Unity, Gltf }
[C("ODORI_FILE_")] public enum FileKind { Unknown, Pmx, Pmd, Vmd, Vpd, Zip }

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public unsafe delegate void Warn(void* user, Warning* warning);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public unsafe delegate byte Progress(void* user, byte* stage, float fraction);

public unsafe struct Error {
    public Status Status;
    public fixed byte Message[1024];
}

public unsafe struct Warning {
    public WarningKind Kind;
    public int Count;
    public byte IsRepair;
    public byte* Id, Message, Advice;
}

public unsafe struct Host {
    public void* User;
    public IntPtr Allocate, Release, Warn, Progress, RunTasks;
    public byte Strict;
}

public unsafe struct Bytes { public byte* Data; public UIntPtr Size; }
public unsafe struct Decoder { public IntPtr Decode; public void* User; }
public unsafe struct LoadOptions { public Host* Host; public byte* Name; public Decoder Decoder; }
public unsafe struct SpaceOptions { public Host* Host; public Space Space; }
public struct IndexWidths { public byte Vertex, Texture, Material, Bone, Morph, Body; }

public unsafe struct Material {
    public byte* Name, EnglishName, Memo;
    public Colors Colors;
    public uint Flags;
    public int Texture, Sphere;
    public SphereMode SphereMode;
    public byte SharedToon;
    public int Toon, FirstIndex, IndexCount;
}

public struct Ik {
    public int Effector, Loops;
    public float UnitAngle;
    public int LinkCount;
    public IntPtr Links;
}

public unsafe struct Bone {
    public byte* Name, EnglishName;
    public Vec3 Position;
    public int Parent, Layer;
    public uint Flags;
    public int TailBone;
    public Vec3 TailOffset;
    public int AppendSource;
    public float AppendRatio;
    public Vec3 FixedAxis, LocalX, LocalZ;
    public int ExternalKey;
    public Ik Ik;
}

public unsafe struct Morph {
    public byte* Name, EnglishName;
    public int Panel;
    public MorphType Type;
    public int OffsetCount;
    [C("offsets.any")] public void* Offsets;
}

public unsafe struct Model {
    public FileKind FileKind;
    public float Version;
    public byte Utf8;
    public IndexWidths IndexWidths;
    public byte* Name, EnglishName, Comment, EnglishComment;
    public int VertexCount, ExtraUvCount, IndexCount, TextureCount, MaterialCount, BoneCount;
    public int MorphCount, DisplayFrameCount, BodyCount, JointCount, SoftBodyCount;
    public IntPtr Vertices, Sdefs;
    public Vec4* ExtraUvs;
    public int* Indices;
    public byte** Textures;
    public Material* Materials;
    public Bone* Bones;
    public Morph* Morphs;
    public IntPtr DisplayFrames, Bodies, Joints, SoftBodies;
}

public struct Tracks { public int Count, KeyCount; public IntPtr Items; }

public unsafe struct Motion {
    public FileKind FileKind;
    public byte* ModelName, StoredModelName;
    public uint LastFrame;
    public Tracks Bones, Morphs, Iks;
    public int CameraKeyCount, LightKeyCount, ShadowKeyCount, VisibilityKeyCount;
    public IntPtr CameraKeys, LightKeys, ShadowKeys, VisibilityKeys;
}

public unsafe struct Binding {
    public Model* Model;
    public Motion* Motion;
    public IntPtr BoneTracks, IkTracks, MorphTracks;
    public int UnmatchedCount;
    public IntPtr Unmatched;
}

public struct Camera {
    public float Distance;
    public Vec3 Target, Angles;
    public float Fov;
    public byte Orthographic;
}

public unsafe struct BlendShape {
    public int Morph, Count;
    public uint* Vertices;
    public Vec3* Offsets;
}

public unsafe struct Mesh {
    public int MainMaterial, VertexCount, IndexCount, SubmeshCount, ShapeCount;
    public int* SourceVertices;
    public Vec3* Positions, Normals;
    public Vec2* Uvs;
    public Influences* Influences;
    public uint* Indices;
    public Submesh* Submeshes;
    public BlendShape* Shapes;
}

public unsafe struct Meshes { public int Count; public Mesh* Items; }
public unsafe struct Pixels { public int Width, Height; public byte* Rgba; }

public unsafe struct Property {
    public byte* Name;
    public PropertyType Type;
    public int Texture;
    public Vec4 Value;
}

public unsafe struct ShaderPlan {
    public byte* Shader;
    public int PropertyCount;
    public Property* Properties;
}

public struct MaterialPlan {
    public Vec4 Color;
    public int Texture, Sphere;
    public SphereMode SphereMode;
    public byte SharedToon;
    public int Toon;
    public byte Edge;
    public Vec4 EdgeColor;
    public float EdgeSize;
    public byte DoubleSided;
    public float Coverage;
    public byte Transparent, DepthWrite;
    public int Queue;
    public AlphaMode AlphaMode, TextureAlphaMode;
    public EachShader Shaders;
    public struct EachShader { public ShaderPlan Liltoon, UrpUnlit, BuiltInUnlit; }
}

public unsafe struct MaterialPlans { public int Count; public MaterialPlan* Items; }

public unsafe struct PlanOptions {
    public Host* Host;
    public float TransparentBelow, DepthWriteFrom;
    public byte** Names;
}

public unsafe struct HumanoidOptions {
    public Host* Host;
    public Space Space;
    public Bytes Map;
    public byte* MapName;
}

public unsafe struct Humanoid {
    public const int BoneCount = (int)HumanoidBone.BoneCount;

    public byte Complete;
    public byte* Missing;
    public fixed int Bones[BoneCount];
    public int Pelvis;
    public Transform* TPose;
    public EachJoint Joints;
    public float SoleHeight;

    [StructLayout(LayoutKind.Sequential, Size = 36 * BoneCount)]
    public struct EachJoint { public HumanoidJoint First; }
}

public struct HumanoidPose {
    public Vec3 HipsPosition;
    public EachRotation Rotations;

    [StructLayout(LayoutKind.Sequential, Size = 16 * Humanoid.BoneCount)]
    public struct EachRotation { public Quat First; }
}

public unsafe struct PlayerOptions {
    public Host* Host;
    public Space Space;
    public byte NoPhysics, NoIk, Loop;
    public Start Start;
    public float WarmUpSeconds, StepRate;
    public int SimdLanes, SnapshotFrames;
}

public struct ClipOptions {
    public PlayerOptions Player;
    public float Fps;
    public double FirstFrame, LastFrame;
    public float ReduceMillimetres;
    public byte Loop;
}

public unsafe struct Channel {
    public ChannelKind Kind;
    public int Target;
    public Interpolation Interpolation;
    public int Width, KeyCount;
    public float* Times, Values;
    public Tangents* Tangents;
}

public unsafe struct Clip {
    public Space Space;
    public float Fps, Duration;
    public int ChannelCount;
    public Channel* Channels;
}

public unsafe struct SkinOptions { public Host* Host; public Space Space; public int SimdLanes; }

public unsafe struct SkinOutput {
    public float* Positions, Normals;
    public UIntPtr PositionStride, NormalStride;
}

// Opaque.
public struct Player {}
public struct Skin {}

public static unsafe class Api {
    public const string Version = "0.1.0";
    public const int FramesPerSecond = 30, None = -1, SharedToonCount = 10, SharedToonSize = 32;

#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Dll = "__Internal";
#else
    const string Dll = "odori";
#endif
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte* odori_version();
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern int odori_simd_lanes();
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Model* odori_model_load(
        void* data, UIntPtr size, LoadOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Model* odori_model_load_file(
        byte* path, LoadOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Model* odori_model_to_space(
        Model* model, SpaceOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_model_free(Model* model);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Motion* odori_motion_load(
        void* data, UIntPtr size, LoadOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Motion* odori_motion_load_file(
        byte* path, LoadOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Motion* odori_motion_merge(
        Motion** motions, int count, Host* host, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_motion_free(Motion* motion);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Camera odori_motion_camera(Motion* motion, double frame);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern CameraRig odori_camera_to_rig(Camera camera, Space space);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Binding* odori_bind(
        Model* model, Motion* motion, LoadOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_binding_free(Binding* binding);

    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Meshes* odori_meshes_create(
        Model* model, SpaceOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_meshes_free(Meshes* meshes);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_measure_coverage(
        Model* model, int material, Pixels texture, Coverage* coverage, Host* host, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern MaterialPlans* odori_plan_materials(
        Model* model, Coverage* coverages, PlanOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_material_plans_free(MaterialPlans* plans);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_shared_toon(int index, byte* rgba);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_morph_materials(
        Model* model, float* weights, MaterialState* states);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Humanoid* odori_humanoid_create(
        Model* model, HumanoidOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_humanoid_retarget(
        Humanoid* humanoid, Transform* world, HumanoidPose* pose);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte* odori_humanoid_unity_name(HumanoidBone bone);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_humanoid_free(Humanoid* humanoid);

    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Clip* odori_clip_bake(
        Binding* binding, ClipOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Clip* odori_clip_sparse(
        Binding* binding, ClipOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Clip* odori_clip_scene(Motion* motion, ClipOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Clip* odori_clip_humanoid(
        Binding* binding, Humanoid* humanoid, ClipOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_clip_free(Clip* clip);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_channel_sample(Channel* channel, float seconds, float* values);

    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Player* odori_player_create(
        Model* model, Binding* binding, PlayerOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_player_free(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_player_advance(Player* player, double seconds);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_seek(Player* player, double frame, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern double odori_player_frame(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Transform* odori_player_world(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Transform* odori_player_local(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern float* odori_player_morphs(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Transform* odori_player_bodies(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_visible(Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_bone(
        Player* player, int bone, Override mode, Transform motion);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_morph(
        Player* player, int morph, Override mode, float weight);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_ik(Player* player, int bone, IkSwitch value);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_fade_to(
        Player* player, Binding* binding, double frame, double seconds);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_local(Player* player, Transform* local);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_root(Player* player, Transform root, byte teleport);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_rest(Player* player, Vec3* positions);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_gravity(Player* player, Vec3 gravity);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_ground(Player* player, byte on, float height);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern byte odori_player_set_step_rate(Player* player, float stepsPerSecond);

    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern Skin* odori_skin_create(Model* model, SkinOptions* options, Error* error);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_skin_free(Skin* skin);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_skin_pose(Skin* skin, Player* player);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_skin_run(Skin* skin, int first, int count, SkinOutput* output);
    [DllImport(Dll, CallingConvention = Cdecl)]
    public static extern void odori_morph_uvs(Model* model, float* weights, int set, Vec4* uvs);
}

}
