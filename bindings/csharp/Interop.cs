// Lifetimes, errors and marshalling across the native boundary.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using static Odori.Interop;
using static Odori.Native.Api;

namespace Odori {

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
