// Errors, options and ownership for the safe wrapper over Native.cs, which is this file and those
// beside it. Everything is in Unity's space: metres, the model facing +Z.
// docs/csharp.md is the manual, and include/odori/*.h says what each call and option means.
using System;
using static Odori.Interop;
using System.Collections.Generic;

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

}
