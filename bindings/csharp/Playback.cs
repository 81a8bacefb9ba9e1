// Playing and skinning, a frame at a time.
using static Odori.Interop;
using static Odori.Native.Api;

namespace Odori {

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

}
