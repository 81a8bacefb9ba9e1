// Animation as curves.
using System.Collections.Generic;
using static Odori.Interop;
using static Odori.Native.Api;

namespace Odori {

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

}
